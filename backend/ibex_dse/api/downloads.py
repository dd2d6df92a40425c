"""Replies that a browser saves as a file."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import IO, Any
from urllib.parse import quote

from fastapi.responses import Response, StreamingResponse

_LINES_AT_ONCE = 100

ZIP: dict[int | str, dict[str, Any]] = {
    200: {"content": {"application/zip": {"schema": {"type": "string", "format": "binary"}}}}
}


def _attachment(name: str, ending: str) -> dict[str, str]:
    """The header that names the file after a study, whatever that is called."""
    file = ("-".join(re.findall(r"\w+", name))[:80] or "study") + ending
    plain = file.encode("ascii", "replace").decode().replace("?", "_")
    return {"Content-Disposition": f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(file)}"}


def zip_download(content: bytes, name: str) -> Response:
    return Response(content, media_type="application/zip", headers=_attachment(name, ".zip"))


def zip_file_download(file: IO[bytes], name: str) -> StreamingResponse:
    """Closes the file."""

    def pieces() -> Iterator[bytes]:
        with file:
            while piece := file.read(2**20):
                yield piece

    return StreamingResponse(pieces(), media_type="application/zip", headers=_attachment(name, ".zip"))


def download(lines: Iterable[str], media_type: str, name: str, ending: str) -> StreamingResponse:
    return StreamingResponse(_chunks(iter(lines)), media_type=media_type, headers=_attachment(name, ending))


def _chunks(lines: Iterator[str]) -> Iterator[str]:
    """Each piece costs a hop between threads, so a line at a time would be slow."""
    while chunk := list(islice(lines, _LINES_AT_ONCE)):
        yield "".join(chunk)
