"""Any text as ASCII LaTeX that prints it and runs no command from it."""

import re
import unicodedata

_REPLACEMENTS = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': "{''}",
    "`": "{`}",
    # After a row's end, LaTeX would read these as arguments of the line break.
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "×": r"$\times$",
    "·": r"$\cdot$",
    "†": r"$^\dagger$",
    "²": "$^2$",
    "³": "$^3$",
    "µ": r"$\mu$",
    "\N{GREEK SMALL LETTER MU}": r"$\mu$",
    "±": r"$\pm$",
    "≤": r"$\leq$",
    "≥": r"$\geq$",
    "°": r"$^\circ$",
    "−": "$-$",
    "–": "--",
    "—": "---",
    "…": r"\dots{}",
    "\N{LEFT SINGLE QUOTATION MARK}": "{`}",
    "\N{RIGHT SINGLE QUOTATION MARK}": "'",
    "“": "{``}",
    "”": "{''}",
    "ß": r"\ss{}",
    "æ": r"\ae{}",
    "Æ": r"\AE{}",
    "ø": r"\o{}",
    "Ø": r"\O{}",
    "ł": r"\l{}",
    "Ł": r"\L{}",
}

# The accents that LaTeX's default fonts have.
_ACCENTS = {
    "\u0300": "`",
    "\u0301": "'",
    "\u0302": "^",
    "\u0303": "~",
    "\u0304": "=",
    "\u0306": "u",
    "\u0307": ".",
    "\u0308": '"',
    "\u030a": "r",
    "\u030b": "H",
    "\u030c": "v",
    "\u0327": "c",
}


def tex(text: str) -> str:
    return "".join(map(_escape, re.sub(r"\s+", " ", unicodedata.normalize("NFC", text))))


def _escape(character: str) -> str:
    if character in _REPLACEMENTS:
        return _REPLACEMENTS[character]
    if " " <= character <= "~":
        return character
    match list(unicodedata.normalize("NFD", character)):
        case [letter, accent] if letter.isascii() and letter.isalpha() and accent in _ACCENTS:
            return f"\\{_ACCENTS[accent]}{{{letter}}}"
    # pdfLaTeX stops at a character that it has no font for, so name it instead.
    return f"(U+{ord(character):04X})"
