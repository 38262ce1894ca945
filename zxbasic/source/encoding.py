"""From the bytes of a text file to its text, whichever system saved it."""

import codecs
import math
import re
from contextlib import suppress

_BYTE_ORDER_MARKS = {  # UTF-32's little-endian mark begins with UTF-16's, so it comes first
    (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE): "utf-32",
    (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE): "utf-16",
    (codecs.BOM_UTF8,): "utf-8-sig",
}
_WITHOUT_A_MARK = ["cp1252", "cp437", "mac_roman", "utf_16_le", "utf_16_be"]
_CONTROLS = bytes((*range(0x01, 0x09), *range(0x0E, 0x1A), *range(0x1B, 0x20)))
_NOT_THE_TEXT = r"\x1b\[[0-9;]*m|\x1a[^\n]{0,127}\s*\Z"  # a terminal's colours, and CP/M's padding
_RAW_LISTING = re.compile(rb" *[0-9]+ .*?[\x10-\x15][\x00-\x09]", re.DOTALL)
_RAW_CODES = re.compile(rb"[\x10-\x15].|[\x16\x17]..|[\x7f-\xff]", re.DOTALL)

_SIGNS = "|".join(  # those that listings use, each where it would stand and a letter would not
    (
        r"[£©█▌▐\xa0]",
        r"(?<![A-Za-z])(?:▀|▄(?![a-z]))|(?<![a-z])[▀▄](?![A-Za-z])|[░▒▓]{2,}",
        r"(?<![A-Za-z])[“‘π–—](?![à-ÿ])|[”’…](?![A-Za-z])|’(?=[a-z])",
        r"(?<![A-Za-z])[¡¿](?=\w)|(?<=[0-9])[ºª°]|œ(?=[ui])",
        r"(?<![a-z]{2})[≤≥≠×÷](?![a-z]{2})(?= ?[\w(])",
    )
)
_LETTERS = r"[à-öø-ÿ²]|(?<=[^\W\d])ß|(?<![a-z])[À-ÖØ-Þ]|(?<![A-Za-z])[€•µ]"


def decode(data: bytes) -> str | None:
    """The text in a file, or None if it does not hold text."""
    if _RAW_LISTING.match(data):  # some listers write the Spectrum's own colour codes and graphics
        data = _RAW_CODES.sub(lambda codes: b"".join(b"\\{%d}" % code for code in codes[0]), data)
    for marks, encoding in _BYTE_ORDER_MARKS.items():
        if data.startswith(marks):
            data = data.decode(encoding, "replace").encode()
    if _is_binary(data):
        return None
    text = re.sub(_NOT_THE_TEXT, "", _as_text(data)).rstrip("\0")
    if "\0" in text or text.count("\ufffd") > 2 + len(text) // 10:
        return None
    return text if text.isascii() else _composed(_undo_double_encoding(text))


def _is_binary(data: bytes) -> bool:
    """Text has few control codes, and no NULs but those of UTF-16, which are about every other byte."""
    data = re.sub(_NOT_THE_TEXT.encode(), b"", data).rstrip(b"\0")
    controls = len(data) - len(data.translate(None, _CONTROLS))
    return controls > 2 + len(data) // 10 or 0 < data.count(0) < len(data) / 3 or b"\0\0\0" in data


def _as_text(data: bytes) -> str:
    """Plain UTF-8 does without the library, which is slow to import.

    The library judges by prose, and a lone £ or block graphic is too little for it. So of its readings, the
    one taken is the first that is most like a listing.
    """
    with suppress(UnicodeDecodeError):
        if b"\0" not in data.rstrip(b"\0"):
            return data.decode()
    from charset_normalizer import from_bytes

    readings = from_bytes(data, cp_isolation=_WITHOUT_A_MARK, threshold=math.inf)
    return min([*map(str, readings), data.decode(errors="replace")], key=_unlikeness_to_a_listing)


def _unlikeness_to_a_listing(text: str) -> int:
    """A sign counts 0 like ASCII, a letter or a NUL 1, a bad byte 6, and anything else 3."""
    text, letters = re.subn(_LETTERS, "a", re.sub(_SIGNS, " ", text))
    others = len(text) - len(text.encode("ascii", "ignore"))
    return letters + text.count("\0") + 3 * (others + text.count("\ufffd"))


def _composed(text: str) -> str:
    """macOS may save é as an e and an accent."""
    import unicodedata

    return unicodedata.normalize("NFC", text)


def _undo_double_encoding(text: str) -> str:
    """Mend UTF-8 that was once opened as Windows-1252 and saved again, which turns £ into Â£."""
    if "Â" not in text and "â" not in text:
        return text
    try:
        return text.encode("cp1252").decode("utf-8")
    except UnicodeError:
        return text
