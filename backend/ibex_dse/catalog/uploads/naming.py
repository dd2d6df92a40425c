"""Names for uploads, from what users type and what they call their files."""

import re
import unicodedata
from collections.abc import Sequence

from ibex_dse.domain.values import digest

_LONGEST = 48

# What SUPERCOP and LWC packages call the folder of one implementation, whatever the cipher.
_COMMON_FOLDER = re.compile(
    r"(ref|reference|opt|optimi[sz]ed|asm|bi|rv|riscv|armv|generic|portable|src|source)"
    r"(-?\d+[a-z]*)?(-(ref|opt|asm|bi|rv|riscv|armv|fsr|lowsize|lowreg|c)?\d*[a-z]?)*"
)


def name_for(text: str) -> str:
    """Where letters are lost, a hash of the text keeps different texts apart."""
    spelled = unicodedata.normalize("NFKD", text).lower()
    name = "-".join(re.findall(r"[a-z0-9]+", spelled.encode("ascii", "ignore").decode()))
    is_whole = 0 < len(name.removeprefix("my-")) <= _LONGEST and all(
        c.isascii() or not c.isalnum() for c in spelled
    )
    if not is_whole:
        name = f"{name[: _LONGEST - 10].strip('-') or 'my'}-{digest(spelled)[:6]}"
    return name if name[0].isalpha() else f"my-{name}"


def name_from_path(parts: Sequence[str], version: str) -> str:
    """`ref` or `opt32` says nothing of the code, so it takes the folder above, or else the content's hash."""
    telling = [place for place, part in enumerate(parts) if not _COMMON_FOLDER.fullmatch(name_for(part))]
    if not telling:
        return name_for(f"{parts[-1]}-{version[:6]}")
    return name_for("-".join(parts[telling[-1] :]))
