"""The one place where a user's file becomes text."""

import re

from bs4.dammit import UnicodeDammit


def decode_text(data: bytes) -> str:
    """UTF-8, UTF-16 with its byte-order mark, or Windows-1252, with any line ends."""
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    return re.sub(r"\r+\n?", "\n", text)
