"""The ways in which text stands for Spectrum characters that a keyboard lacks."""

import re
from collections.abc import Mapping

from zxbasic.language.charset import FIRST_BLOCK, FIRST_UDG, NUMBER_MARK, from_unicode
from zxbasic.language.keywords import CODES
from zxbasic.source.numbers import parse_number

# BASin gives TAB only its low byte, and writes the high byte as the next character: \{t5}\#000.
_ESCAPE_STARTS = frozenset("\\{@")
_BASIN_TAB = r"\\\{[^{}\"]{0,200}[Tt] ?[0-9]{1,3}\}\\#[0-9]{3}"

# Patterns for whatever may be an escape in each style, and for a label that is used.
BACKSLASH = _BASIN_TAB + r"|\\(?:\{[^{}\"]{1,200}\}|#[0-9]{3}|[012][0-9]{2}|[ .':]{2}|[^\"]|(?=\")|$)"
BRACES = r"\{[^{}\"]{1,40}\}"
_AFTER_LABEL = r"\s:;,()\"+*/=<>"
LABEL = f"@[^{_AFTER_LABEL}]+"
ASSEMBLY_LABEL = r"@[\w.?@]+"

COPYRIGHT = 127
_CONTROLS = ("INK", "PAPER", "FLASH", "BRIGHT", "INVERSE", "OVER", "AT", "TAB")
_CONTROL_CODES = {name: code for code, name in enumerate(_CONTROLS, 16)}
_BASIN_CODES = dict(zip("ipfbvoat", _CONTROL_CODES.values(), strict=True))
_BASIN_ITEM = r"[ipfbo] ?[0-9]|v[in01]|at? ?[0-9]+, ?[0-9]+|t ?[0-9]+"
_BLOCK_HALVES = " '.:"
_KEYWORDS = {word.replace(" ", ""): code for word, code in CODES.items()}

# What word processors put in place of plain characters. These pass without a warning.
_TYPOGRAPHY = {
    **dict.fromkeys("‘’‚′´", b"'"),
    **dict.fromkeys("‐‑‒–—−", b"-"),
    **dict.fromkeys("\u00a0\u2007\u2009\u202f", b" "),
    **dict.fromkeys("\u00ad\u200b\u2060\ufeff", b""),
    "…": b"...",
}


def _control(code: int, operands: list[int]) -> bytes:
    """A control code with its operands. AT and TAB take two, and the others one."""
    count = 2 if code >= _CONTROL_CODES["AT"] else 1
    return bytes([code, *operands, 0][: 1 + count])


def _basin_controls(text: str) -> bytes:
    """The codes for a run of BASin's colour and position items, such as `i6p1`."""
    codes = b""
    for item in re.findall(_BASIN_ITEM, text):
        digits = {"vi": "1", "vn": "0"}.get(item, item)
        codes += _control(_BASIN_CODES[item[0]], [int(n) for n in re.findall("[0-9]+", digits)])
    return codes


def _braced(text: str) -> bytes:
    r"""What `\{text}` stands for. Raises ValueError."""
    if text.startswith("="):
        return bytes([NUMBER_MARK]) + parse_number(text[1:])
    if code := _KEYWORDS.get(text.replace(" ", "").upper()):
        return bytes([code])
    if re.fullmatch(f"(?:(?:{_BASIN_ITEM}) ?)+", text.lower()):
        return _basin_controls(text.lower())
    is_octal = re.fullmatch("0[0-7]+", text)  # zmakebas reads numbers as C does
    return bytes([int(text, 8 if is_octal else 16 if "x" in text.lower() else 10)])


def backslash_escape(escape: str) -> bytes | None:
    """The codes for an escape of zmakebas or BASin, or None if it is not one."""
    text = escape[1:]
    try:
        if "}\\#" in escape and re.fullmatch(_BASIN_TAB, escape):
            controls, _, high_byte = text[1:].rpartition("}\\#")
            return _braced(controls)[:-1] + bytes([int(high_byte)])
        if len(text) > 2:
            return _braced(text[1:-1]) if text[0] == "{" else bytes([int(text.lstrip("#"))])
    except ValueError:
        return None
    if len(text) == 2:
        left, right = map(_BLOCK_HALVES.index, text)
        return bytes([FIRST_BLOCK + (0, 2, 8, 10)[left] + (0, 1, 4, 5)[right]])
    if "a" <= text <= "u" or "A" <= text <= "U":
        return bytes([FIRST_UDG + ord(text.upper()) - ord("A")])
    if text == "*":
        return bytes([COPYRIGHT])
    return text.encode() if text in ("\\", "@", "`") else None


def bas2tap_escape(escape: str) -> bytes | None:
    """The codes for an escape such as `{A}`, `{+1}`, `{7F}` or `{INK 2}`, or None if it is not one."""
    text = escape[1:-1].upper()
    if text == "(C)":
        return bytes([COPYRIGHT])
    if text in ("CODE", "CAT"):
        return bytes([CODES[text]])
    if re.fullmatch("[A-U]", text):
        return backslash_escape("\\" + text)
    if re.fullmatch("[0-9A-F]{2}", text):
        return bytes.fromhex(text)
    if re.fullmatch("[-+][1-8]", text):  # the graphics key, and with "+" its inverse
        return bytes([FIRST_BLOCK + (int(text[1]) % 8 ^ 15 * (text[0] == "+"))])
    if (control := re.fullmatch("([A-Z]+) *([0-9]+)(?:, *([0-9]+))?", text)) and control[1] in _CONTROLS:
        operands = [int(number) for number in control.groups()[1:] if number]
        return _control(_CONTROL_CODES[control[1]], operands) if max(operands) < 256 else None
    return None


def skoolkit_escape(escape: str) -> bytes | None:
    """The codes for an escape such as `{UDG-A}` or `{0x1002}`, or None if it is not one."""
    if re.fullmatch(r"\{UDG-[A-U]\}", escape):
        return backslash_escape("\\" + escape[-2])
    if re.fullmatch(r"\{0x(?:[0-9A-Fa-f]{2})+\}", escape):
        return bytes.fromhex(escape[3:-1])
    return None


def split_at(pattern: str, text: str) -> list[str]:
    """Plain text and a pattern's matches by turns. The first and the last are plain, and may be empty."""
    return re.split(f"({pattern})", text)


class Escapes:
    """Turns text in one dialect into character codes.

    `pattern` matches anything that may be an escape or a label. `guesses` gathers a warning for each piece
    of text that had to be replaced. `labels` are those of lines, and hide any `addresses` of the same names.
    """

    def __init__(
        self,
        dialect: str = "zmakebas",
        labels: Mapping[str, int] | None = None,
        addresses: Mapping[str, int] = {},
    ) -> None:
        self.guesses: dict[str, str] = {}
        self.dialect = dialect
        labels = labels or {}
        self._labels = {**addresses, **labels}
        self.addresses = addresses.keys() - labels.keys()
        self.pattern = {"plain": "(?!)", "bas2tap": BRACES, "skoolkit": BRACES}.get(dialect, BACKSLASH)
        for name in sorted(self.addresses):  # unlike a line's label, these end at any operator
            if not any(label.startswith(name + "-") for label in labels):
                self.pattern += f"|(?-i:@{re.escape(name)})(?=[-^'])"
        if self._labels:
            self.pattern += "|" + _label_pattern(labels)

    def decode(self, text: str) -> bytes:
        """The codes for the text of a string or a REM."""
        if text.isascii() and text.isprintable() and _ESCAPE_STARTS.isdisjoint(text):
            return text.encode()
        return b"".join(
            (self.escape(piece) or self._literal(piece)) if index % 2 else self._characters(piece)
            for index, piece in enumerate(split_at(self.pattern, text))
        )

    def escape(self, text: str) -> bytes | None:
        """The codes for one escape or label, or None if `text` is neither."""
        if text[0] == "@" and text[1:] in self._labels:
            return b"%d" % self._labels[text[1:]]
        if len(text) == 1 or text[0] not in "\\{":
            return None
        if text[0] == "\\":
            return backslash_escape(text)
        return bas2tap_escape(text) if self.dialect == "bas2tap" else skoolkit_escape(text)

    def escape_in_code(self, text: str) -> bytes | None:
        """The codes for an escape outside strings and REMs, where SkoolKit's `{12.5}` is a hidden number."""
        if self.dialect == "skoolkit" and re.fullmatch(r"\{-?[0-9][-+.e0-9]*\}", text):
            return backslash_escape("\\{=" + text[1:])
        return self.escape(text)

    def _literal(self, text: str) -> bytes:
        """The codes for text that is no escape, even if it looks like one."""
        if text[0] == "\\" and len(text) > 1:
            self.guesses[text] = f"{text} is not an escape, so its backslash was dropped (write \\\\ for one)"
            text = text[1:]
        return self._characters(text)

    def _characters(self, text: str) -> bytes:
        return b"".join(map(self._character, text))

    def _character(self, char: str) -> bytes:
        if (code := from_unicode(char)) is not None:
            return bytes([code])
        if char in _TYPOGRAPHY:
            return _TYPOGRAPHY[char]
        if char == "\t" and self.dialect == "bas2tap":
            return b"\x06"  # the PRINT comma
        if char != "\t" and char.isascii():
            return char.encode()
        nearest = _nearest(char)
        self.guesses[char] = f"the Spectrum has no {char!r}, so it became {nearest!r}"
        return nearest.encode()


def _label_pattern(labels: Mapping[str, int]) -> str:
    """A label ends at an operator or a bracket, unless a label with that in its name is defined."""
    unusual = sorted((name for name in labels if not re.fullmatch(LABEL, "@" + name)), key=len, reverse=True)
    return "|".join([*(f"(?-i:@{re.escape(name)})(?![^{_AFTER_LABEL}])" for name in unusual), LABEL])


def _nearest(char: str) -> str:
    """The ASCII text that is most like a character."""
    import unicodedata

    if char.isspace():
        return " "
    plain = unicodedata.normalize("NFKD", char).encode("ascii", "ignore").decode()
    return {"×": "x", "÷": "/"}.get(char, plain.strip().replace('"', "'") or "?")


def characters(text: str) -> bytes:
    """The codes for text that may hold zmakebas escapes and Unicode. Keywords stay as letters."""
    return Escapes().decode(text)
