"""objdump's disassembly, by address."""

import re
from pathlib import Path

LISTING = "firmware.dis"
_LINE = re.compile(r"^ *([0-9a-f]+):\t[0-9a-f ]+\t(\S+)\t?(.*)$", re.MULTILINE)


def read_listing(path: Path) -> dict[int, str]:
    """Each instruction as `mnemonic operands`."""
    text = path.read_text(errors="replace")
    return {int(address, 16): f"{name} {operands}".strip() for address, name, operands in _LINE.findall(text)}
