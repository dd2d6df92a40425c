import pytest

from ibex_dse.catalog.catalog import load_catalog
from ibex_dse.catalog.technologies.install import install
from ibex_dse.flow.layout.program import OPENROAD
from ibex_dse.flow.tools import version


@pytest.fixture(scope="session")
def openroad():
    if not version(OPENROAD):
        pytest.skip("OpenROAD is not on PATH, and IBEX_DSE_OPENROAD does not name it")


@pytest.fixture(scope="session")
def foundry(settings, shared, tmp_path_factory):
    """Settings whose home has the three open libraries."""
    own = settings.model_copy(update={"home": tmp_path_factory.mktemp("foundry")})
    for name in ("nangate45", "sky130hd", "ihp-sg13g2"):
        install(own, name, str(shared / "pdk" / name))
    return own


@pytest.fixture(scope="session")
def technologies(foundry):
    return load_catalog(foundry).technologies
