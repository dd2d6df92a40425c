"""Replies that a browser saves as a file."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from urllib.parse import quote

from fastapi.responses import StreamingResponse

_LINES_AT_ONCE = 100


def attachment(name: str, ending: str) -> dict[str, str]:
    """The header that names the file after a study, whatever that is called."""
    file = ("-".join(re.findall(r"\w+", name))[:80] or "study") + ending
    plain = file.encode("ascii", "replace").decode().replace("?", "_")
    return {"Content-Disposition": f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(file)}"}


def download(lines: Iterable[str], media_type: str, name: str, ending: str) -> StreamingResponse:
    return StreamingResponse(_chunks(iter(lines)), media_type=media_type, headers=attachment(name, ending))


def _chunks(lines: Iterator[str]) -> Iterator[str]:
    """Each piece costs a hop between threads, so a line at a time would be slow."""
    while chunk := list(islice(lines, _LINES_AT_ONCE)):
        yield "".join(chunk)
