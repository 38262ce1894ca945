"""From the bytes of a text file to its text, whichever system saved it."""

import codecs
import math
import re
from contextlib import suppress

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp437", "mac_roman"]
_PLAIN_ASCII = b"\t\n\r" + bytes(range(0x20, 0x7F))
_CONTROLS = bytes((*range(0x01, 0x09), *range(0x0E, 0x1A), *range(0x1B, 0x20)))
_NOT_THE_TEXT = r"\x1b\[[0-9;]*m|\x1a[^\n]{0,127}\s*\Z"  # a terminal's colours, and CP/M's padding
_RAW_LISTING = re.compile(rb" *[0-9]+ .*?[\x10-\x15][\x00-\x09]", re.DOTALL)
_RAW_CODES = re.compile(rb"[\x10-\x15].|[\x16\x17]..|[\x7f-\xff]", re.DOTALL)


def decode(data: bytes) -> str | None:
    """The text in a file, or None if it does not hold text."""
    if not data.translate(None, _PLAIN_ASCII):  # for speed: the usual file needs none of what follows
        return data.decode("ascii")
    if _RAW_LISTING.match(data):  # some listers write the Spectrum's own colour codes and graphics
        data = _RAW_CODES.sub(lambda codes: b"".join(b"\\{%d}" % code for code in codes[0]), data)
    if _is_binary(data):
        return None
    text = re.sub(_NOT_THE_TEXT, "", _as_text(data)).rstrip("\0")
    if "\0" in text:
        return None
    return text if text.isascii() else _composed(_undo_double_encoding(text))


def _is_binary(data: bytes) -> bool:
    """Text has a byte order mark, or else few control codes and no NULs but UTF-16's alternate ones."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)):
        return False
    data = re.sub(_NOT_THE_TEXT.encode(), b"", data).rstrip(b"\0")
    controls = len(data) - len(data.translate(None, _CONTROLS))
    nuls = sorted(data[start::2].count(0) for start in (0, 1))
    return controls > 2 + len(data) // 10 or 0 < nuls[1] < nuls[0] + len(data) / 3


def _as_text(data: bytes) -> str:
    with suppress(UnicodeDecodeError):  # for speed: plain UTF-8 is spared the library's import
        if b"\0" not in data.rstrip(b"\0"):
            return data.decode("utf-8-sig")
    from charset_normalizer import from_bytes

    # A listing is not prose in any language, and its one pound sign may be anywhere in it.
    readings = from_bytes(
        data,
        steps=1,
        chunk_size=len(data),
        threshold=math.inf,
        language_threshold=math.inf,
        cp_isolation=_ENCODINGS,
    )
    return str(readings.best())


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
