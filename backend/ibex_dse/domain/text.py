"""The one place where a user's file becomes text."""

from bs4.dammit import UnicodeDammit


def decode_text(data: bytes) -> str:
    """UTF-8, UTF-16 with its byte-order mark, or Windows-1252, with any line ends."""
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    return with_unix_line_ends(text.encode(errors="surrogatepass")).decode(errors="surrogatepass")


def with_unix_line_ends(data: bytes) -> bytes:
    """Any run of CRs, with the LF after it, is one LF. `re.sub` would take 30 times the room of the text."""
    while b"\r\r" in data:
        data = data.replace(b"\r\r", b"\r")
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
