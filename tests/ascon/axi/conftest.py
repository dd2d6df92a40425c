import tomllib

import pytest

from tests.ascon.axi.bench import HW, Bench, build


@pytest.fixture(scope="session")
def axi_library(tmp_path_factory):
    folder = HW / "ext/ascon-coproc"
    sources = tomllib.loads((folder / "extension.toml").read_text())["sources"]
    return build(tmp_path_factory.mktemp("axi"), [folder / name for name in sources])


@pytest.fixture
def bench(axi_library):
    return Bench(axi_library)
