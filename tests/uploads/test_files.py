import io
import stat
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ibex_dse.catalog.uploads.files import MAX_BYTES, from_paths, gather
from ibex_dse.domain.errors import InputError

CLEAN = {"api.h": b"#define A 1\n", "src/a.c": b"int a;\n", "table.bin": b"\r\n\xef\xbb\xbf"}


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return [("upload.zip", buffer.getvalue())]


def test_a_folder_a_zip_and_loose_files_are_the_same_upload(tmp_path):
    for name, content in (CLEAN | {".git/config": b"", "a.c~": b""}).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    assert from_paths([tmp_path]) == gather(zipped(CLEAN)) == gather(CLEAN.items()) == CLEAN


def test_what_windows_and_finder_add_makes_no_difference():
    members = {
        "My Cipher/api.h": b"\xef\xbb\xbf#define A 1\r\n",
        "My Cipher\\src\\a.c": "int a;\r\n".encode("utf-16"),
        "My Cipher/table.bin": CLEAN["table.bin"],
        "My Cipher/src/": b"",
        "My Cipher/.DS_Store": b"",
        "My Cipher/Thumbs.db": b"",
        "__MACOSX/My Cipher/._api.h": b"\0\5",
    }
    assert gather(zipped(members)) == CLEAN


def link():
    member = zipfile.ZipInfo("a.c")
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return member


@pytest.mark.parametrize(
    ("members", "words"),
    [
        ({"../a.c": b""}, "leads outside"),
        ({"a/../../a.c": b""}, "leads outside"),
        ({"/a.c": b""}, "leads outside"),
        ({"C:\\a.c": b""}, "leads outside"),
        ({link(): b"elsewhere"}, "is a link"),
        ({"-o.c": b""}, "rename"),
        ({"a;b.c": b""}, "rename"),
        ({"a": b"", "a/b.c": b""}, "both a file and a folder"),
        ({"a/b.c": b"", "a\\b.c": b""}, "two files"),
        ({".DS_Store": b""}, "no files"),
        ({f"{n}.c": b"" for n in range(2001)}, "at most 2,000 files"),
    ],
)
def test_a_bad_archive_is_refused_with_the_cause(members, words):
    with pytest.raises(InputError, match=words):
        gather(zipped(members))


def test_an_archive_that_unpacks_too_large_is_refused():
    with pytest.raises(InputError, match="64 MiB"):
        gather(zipped({"a.c": bytes(MAX_BYTES + 1)}))


@given(st.integers(0, 10_000), st.integers(0, 255))
def test_a_damaged_archive_is_read_or_refused(position, value):
    ((name, content),) = zipped(CLEAN)
    at = position % len(content)
    try:
        assert set(gather([(name, content[:at] + bytes([value]) + content[at + 1 :])]).values()) <= set(
            CLEAN.values()
        )
    except InputError as error:
        assert error.field == "files"
