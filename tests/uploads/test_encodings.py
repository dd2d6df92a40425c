"""A manifest means the same however an editor saved it."""

import codecs

import pytest

from ibex_dse import assets
from ibex_dse.catalog.manifests import read_toml
from ibex_dse.catalog.technologies.manifest import read_manifest
from ibex_dse.catalog.uploads import local, store
from ibex_dse.catalog.uploads.files import gather
from ibex_dse.settings import Settings
from tests.support import lwc

HELP = "Größe in µm² for 5 €"
SAVED = {
    "UTF-8": lambda text: text.encode(),
    "UTF-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16 LE": lambda text: codecs.BOM_UTF16_LE + text.encode("utf-16-le"),
    "UTF-16 BE": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "Windows-1252": lambda text: text.encode("cp1252"),
}
MAIN = "int main(void) { return 0; }\n"


@pytest.fixture(params=SAVED)
def saved(request):
    return lambda text: SAVED[request.param](text.replace("\n", "\r\n"))


@pytest.fixture
def stored(tmp_path):
    """`stored(files)` is the upload as a later process finds it."""

    def add(files):
        settings, files = Settings(home=tmp_path), gather(files.items())
        upload = local.add(settings, local.describe_files(files, "fallback"), files)
        return store.load(settings, upload.id)

    return add


def test_firmware(saved, stored):
    manifest = f'name = "named"\nalgorithm = "ascon-128"\nhelp = "{HELP}"\n'
    files = lwc.package(kat=False) | {"implementation.toml": manifest}
    upload = stored({name: saved(text) for name, text in files.items()})
    assert (upload.name, upload.claims, upload.implementation.help) == ("named", "ascon-128", HELP)


def test_an_extension(saved, stored):
    manifest = f"""name = "named"
help = "{HELP}"
module = "ext_named"
sources = ["ext_named.sv"]
seam = "bus"
base = 0x50000
size = 32
"""
    upload = stored({"extension.toml": saved(manifest), "ext_named.sv": saved("// µ\n")})
    assert (upload.name, upload.extension.help) == ("named", HELP)


def test_known_answers_are_recognised_by_their_shape(saved, stored):
    files = {name: text.encode() for name, text in lwc.package(kat=False).items()}
    upload = stored(files | {"vectors.txt": saved(f"# {HELP}\nCount = 1\nCT = 00\n")})
    assert upload.algorithm.implementations["fallback"].known_answers["encrypt"].path.endswith("/vectors.txt")


def test_a_technology_and_a_built_in_manifest(saved, tmp_path):
    path = tmp_path / "manifest.toml"
    path.write_bytes(
        saved(f'advice = "{HELP}"\n' + assets.asset("technologies/xc7/technology.toml").read_text())
    )
    assert read_manifest(path).advice == read_toml(path)["advice"] == HELP


@pytest.mark.parametrize(
    ("encoding", "version"),
    [
        ("UTF-8", "ecaceb708830"),
        ("UTF-8 with a mark", "ecaceb708830"),
        ("UTF-16 LE", "ecaceb708830"),
        ("UTF-16 BE", "ecaceb708830"),
        ("Windows-1252", "09b72b94a82d"),
    ],
)
def test_a_version_is_the_one_that_the_last_release_gave(stored, encoding, version):
    """A source in Windows-1252 keeps its bytes, and so is another program."""
    files = {"main.c": f'const char *text = "{HELP}";\r\n{MAIN}', "empty.h": ""}
    upload = stored({name: SAVED[encoding](text) for name, text in files.items()})
    assert upload.id == f"fallback@{version}"
