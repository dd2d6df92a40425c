"""Different code never gets one name by accident."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ibex_dse.catalog.catalog import catalog_with, load_catalog
from ibex_dse.catalog.shelf import Shelf
from ibex_dse.catalog.uploads import local, store
from ibex_dse.catalog.uploads.naming import name_for, name_from_path
from ibex_dse.domain.study_file import validate_study
from ibex_dse.flow.toolchain import detect
from ibex_dse.planning.expand import expand
from ibex_dse.planning.plan.point import plan


@pytest.fixture
def home(settings, tmp_path):
    return settings.model_copy(update={"home": tmp_path / "home"})


def folder_with(path, number):
    path.mkdir(parents=True, exist_ok=True)
    (path / "main.c").write_text(f"int main(void) {{ return 0; }} /* {number} */\n")
    return [path]


@given(st.text())
def test_a_name_is_its_own_name(text):
    name = name_for(text)
    assert name_for(name) == name
    assert name[0].isalpha() and name.isascii() and len(name) <= 51


def test_texts_whose_letters_are_lost_stay_apart():
    texts = [
        "шифр",
        "хеш",
        "密码",
        "哈希",
        "шифр 2",
        "хеш 2",
        "aes-密码",
        "aes-哈希",
        "🔑",
        "🔒",
        "a" * 60,
        "a" * 61,
    ]
    assert len(set(map(name_for, texts))) == len(texts)
    assert [name_for(text) for text in ("Café Crypto", "3des", "My_Loop")] == [
        "cafe-crypto",
        "my-3des",
        "my-loop",
    ]


def test_a_study_names_an_upload_as_its_owner_typed_it(home, tmp_path):
    ids = [local.add_paths(home, folder_with(tmp_path / name, name)).id for name in ("шифр", "хеш")]
    study = validate_study({"sweep": {"algorithm": ["шифр", "хеш"], "measure": "cycles"}})
    assert [point.uploads for point in expand(load_catalog(home), study).points] == [(each,) for each in ids]


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("isap/opt_32", "isap-opt-32"),
        ("crypto_aead/ascon128v12/asm_rv32i", "ascon128v12-asm-rv32i"),
        ("gift/src/ref", "gift-src-ref"),
        ("ascon/bi32_lowsize", "ascon-bi32-lowsize"),
        ("work/chacha", "chacha"),
        ("work/reflector", "reflector"),
        ("opt32", "opt32-123456"),
    ],
)
def test_a_folder_that_every_package_has_is_named_with_more(path, name):
    assert name_from_path(path.split("/"), "123456789abc") == name


def test_two_folders_called_ref_are_two_uploads_and_an_edit_is_a_version(home, tmp_path):
    paths = ("first/ref", "second/ref", "first/ref")
    names = [
        local.add_paths(home, folder_with(tmp_path / path, number)).name for number, path in enumerate(paths)
    ]
    assert names == ["first-ref", "second-ref", "first-ref"]


def test_the_packages_whose_folders_clashed_are_both_taken(home, shared):
    case = shared / "cases/firmware/upload-name-clash"
    uploads = [local.add_paths(home, [case / path]) for path in ("first/opt_32", "second/opt32")]
    assert load_catalog(home).current == {each.name: each.id for each in uploads}
    assert len(uploads) == len(load_catalog(home).current)


def stored_before_its_name_was_built_in(home, name, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(store, "is_built_in", lambda name: False)
        return local.add_paths(home, folder_with(home.home.parent / name, 1), name=name)


def uploads_of(catalog, algorithm):
    (point,) = expand(
        catalog, validate_study({"sweep": {"algorithm": algorithm, "measure": "cycles"}})
    ).points
    assert plan(catalog, point, detect())["compile"].spec["uploaded"] == bool(point.uploads)
    return point.uploads


def test_an_upload_keeps_a_name_that_has_since_become_built_in_for_its_owner_alone(home, monkeypatch):
    exact = stored_before_its_name_was_built_in(home, "shake128", monkeypatch)
    alike = stored_before_its_name_was_built_in(home, "sha256", monkeypatch)
    own = load_catalog(home)
    assert uploads_of(own, "shake128") == (exact.id,)
    assert (uploads_of(own, "sha256"), uploads_of(own, "sha-256")) == ((alike.id,), ())

    for shared in (False, True):
        holdings = [each.model_copy(update={"owner": "ada", "shared": shared}) for each in own.shelf.holdings]
        others = catalog_with(home, Shelf(viewer="bo", holdings=holdings))
        assert uploads_of(others, "shake128") == uploads_of(others, "sha256") == ()
    assert uploads_of(others, "ada/shake128") == (exact.id,)


def test_an_archive_with_such_an_upload_opens_and_leaves_the_name_built_in(home, monkeypatch, tmp_path):
    upload = stored_before_its_name_was_built_in(home, "shake128", monkeypatch)
    elsewhere = home.model_copy(update={"home": tmp_path / "elsewhere"})
    local.add_from_archive(elsewhere, local.pack(home, [upload.id]))
    assert uploads_of(load_catalog(elsewhere), "shake128") == ()
    assert uploads_of(load_catalog(elsewhere), upload.id) == (upload.id,)
