"""Turns a Liberty file, plain or gzipped, into text, and refuses what cannot be one."""

import gzip
import zlib
from pathlib import Path

MAX_BYTES = 512 * 2**20
"""The most that one file may hold once unpacked."""

_CHUNK = 2**16
# Real libraries pack to about a sixth.
_MAX_PACKING, _ANY_PACKING_BYTES = 200, 16 * 2**20


class LibertyError(ValueError):
    """A file that cannot be used, with the line (when there is one) and the cause."""

    def __init__(self, file: str, line: int | None, cause: str) -> None:
        super().__init__(file, line, cause)
        self.file, self.line, self.cause = file, line, cause

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}, line {self.line}"
        return f"{place}: {self.cause}"


def read_text(path: Path, max_bytes: int = MAX_BYTES) -> str:
    """The file's text. Gzip is known by its content, whatever the file is called."""
    data = bytearray()

    def refuse(cause: str, offset: int) -> LibertyError:
        return LibertyError(path.name, data.count(b"\n", 0, offset) + 1, cause)

    too_large = f"the file is larger than the limit of {max_bytes / 2**20:g} MiB"
    try:
        with path.open("rb") as raw:
            packed = raw.read(2) == b"\x1f\x8b"
            raw.seek(0)
            if (size := path.stat().st_size) > max_bytes:
                raise LibertyError(path.name, None, too_large)
            stream = gzip.GzipFile(fileobj=raw) if packed else raw
            while chunk := stream.read1(_CHUNK):
                if not data and chunk.startswith((b"\xff\xfe", b"\xfe\xff")):
                    raise refuse("the file is UTF-16; save it as UTF-8", 0)
                data += chunk
                if b"\0" in chunk:
                    raise refuse("not a Liberty file: it holds binary data", data.index(b"\0"))
                if len(data) > max_bytes:
                    raise refuse(f"{too_large} once unpacked", max_bytes)
                if len(data) > max(_MAX_PACKING * size, _ANY_PACKING_BYTES):
                    cause = f"it unpacks to more than {_MAX_PACKING} times its size, as no library does"
                    raise LibertyError(path.name, None, cause)
    except EOFError:
        raise refuse("the gzip data is truncated", len(data)) from None
    except (zlib.error, gzip.BadGzipFile) as error:
        raise refuse(f"the gzip data is damaged ({error})", len(data)) from None
    except OSError as error:
        raise LibertyError(path.name, None, f"cannot be read: {error.strerror}") from None
    return data.decode("utf-8-sig", errors="replace")
