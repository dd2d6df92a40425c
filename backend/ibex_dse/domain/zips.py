"""Reads a user's zip file in no more memory than its members say that they take."""

import io
import zipfile

from ibex_dse.domain.errors import InputError

MAX_ENTRIES = 50_000

_ENTRY_SIGNATURE = b"PK\x01\x02"


def open_zip(content: bytes, name: str) -> zipfile.ZipFile:
    """`ZipFile` makes an object for each entry that it finds, whatever count the file states."""
    if content.count(_ENTRY_SIGNATURE) > MAX_ENTRIES:
        raise InputError(f"{name} has more than the limit of {MAX_ENTRIES:,} entries")
    return zipfile.ZipFile(io.BytesIO(content))


def require_deflate(member: zipfile.ZipInfo, name: str) -> None:
    """`zipfile` unpacks the other kinds without any bound."""
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(f"{name} uses an unusual compression: zip it with Deflate")


def read_member(zipped: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """`ZipFile.read` would unpack all of a member that understates its size before it cuts it short."""
    with zipped.open(member) as file:
        return file.read(member.file_size + 1)
