"""The one thing that synthesis takes from LEF: the size of each cell."""

import re

_NUMBER = r"(\d++\.?+\d*+|\.\d++)"
_STATEMENT = re.compile(
    rf"(?<!\S)(?:(MACRO|SITE)\s+(\S+)(\s*;)?|SIZE\s+{_NUMBER}\s+BY\s+{_NUMBER}\s*;)", re.I
)


def cell_areas(text: str) -> dict[str, float]:
    """In square micrometres."""
    areas: dict[str, float] = {}
    macro: str | None = None
    for statement in _STATEMENT.finditer(re.sub(r"#.*", "", text)):
        keyword, name, ended, width, height = statement.groups("")
        if keyword.upper() == "MACRO":
            macro = name
        elif keyword and not ended and not name.endswith(";"):
            macro = None  # A site's definition has a size too; a macro only names its site.
        elif width and macro:
            areas[macro] = round(float(width) * float(height), 9)
            macro = None
    return areas


def is_lef(text: str) -> bool:
    return re.search(r"^[^\S\n]*+(MACRO|LAYER|SITE)\s+\S+", text, re.I | re.M) is not None
