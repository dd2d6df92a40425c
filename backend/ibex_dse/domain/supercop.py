"""The building blocks that a SUPERCOP package may call, which lie in folders of their own."""

import re
from dataclasses import dataclass
from pathlib import PurePath

_FOLDER = re.compile(r"(?:.*/)?(crypto_core|crypto_hashblocks)/([A-Za-z0-9]+)/[^/]+")


@dataclass(frozen=True)
class Primitive:
    operation: str
    """The function that its own sources define."""
    name: str

    @property
    def function(self) -> str:
        """As its callers know it."""
        return f"{self.operation}_{self.name}"


def primitive_of(path: str | PurePath) -> Primitive | None:
    """That of a file in `crypto_core/NAME/IMPLEMENTATION`, or in the same under `crypto_hashblocks`."""
    match = _FOLDER.match(PurePath(path).parent.as_posix())
    return Primitive(match[1], match[2]) if match else None
