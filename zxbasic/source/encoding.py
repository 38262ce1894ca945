"""From the bytes of a text file to its text, whichever system saved it."""

import codecs
import re

from zxbasic.language.charset import from_unicode

_BYTE_ORDER_MARKS = {  # UTF-32's little-endian mark begins with UTF-16's, so it comes first
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_OLD_ENCODINGS = ("cp1252", "cp437", "mac_roman")
_PUNCTUATION = "“”‘’–—…\u00a0"
_TERMINAL_COLOUR = r"\x1b\[[0-9;]*m"
_NOT_TEXT = "".join(map(chr, (*range(0x09), *range(0x0E, 0x1A), *range(0x1B, 0x20), 0xFFFD)))
_RAW_LISTING = re.compile(rb" *[0-9]+ .*?[\x10-\x15][\x00-\x09]", re.DOTALL)
_RAW_CODES = re.compile(rb"[\x10-\x15].|[\x16\x17]..|[\x7f-\xff]", re.DOTALL)


def decode(data: bytes) -> str | None:
    """The text in a file, or None if it does not hold text."""
    text = _decode(data)
    text = re.sub(_TERMINAL_COLOUR, "", text) if "\x1b" in text else text
    text = re.sub("\x1a[^\n]{0,127}\\s*\\Z", "", text) if "\x1a" in text else text  # CP/M pads after Ctrl-Z
    text = text.rstrip("\0")
    if "\0" in text or sum(map(text.count, _NOT_TEXT)) > 2 + len(text) // 10:
        return None
    return text if text.isascii() else _composed(_undo_double_encoding(text))


def _decode(data: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    for encoding, high_bytes in (("utf-16-le", data[1:200:2]), ("utf-16-be", data[:200:2])):
        if high_bytes.count(0) > 0.8 * len(high_bytes):
            return data.decode(encoding, "replace")
    if _RAW_LISTING.match(data):  # some listers write the Spectrum's own colour codes and graphics
        return _RAW_CODES.sub(lambda codes: b"".join(b"\\{%d}" % code for code in codes[0]), data).decode()
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        guesses = [data.decode(encoding, "replace") for encoding in ("utf-8", *_OLD_ENCODINGS)]
        return min(guesses, key=_strangeness)


def _composed(text: str) -> str:
    """macOS may save é as an e and an accent."""
    import unicodedata

    return unicodedata.normalize("NFC", text)


def _strangeness(text: str) -> int:
    """How much of the text a Spectrum could not show. A letter counts for less than a stray symbol."""
    strange = (char for char in re.findall("[^\0-\x7f]", text) if char not in _PUNCTUATION)
    return sum(3 if char == "\ufffd" else 2 - char.isalpha() for char in strange if not from_unicode(char))


def _undo_double_encoding(text: str) -> str:
    """Mend UTF-8 that was once opened as Windows-1252 and saved again, which turns £ into Â£."""
    if "Â" not in text and "â" not in text:
        return text
    try:
        return text.encode("cp1252").decode("utf-8")
    except UnicodeError:
        return text
