"""Which tool's escapes a listing uses, and whether it is for another BASIC altogether."""

import re
from typing import NamedTuple

from zxbasic.source.escapes import BACKSLASH, BRACES, backslash_escape, bas2tap_escape, skoolkit_escape
from zxbasic.source.words import without_text

DIALECTS = ("plain", "zmakebas", "basin", "bas2tap", "listbasic", "skoolkit")

_STATEMENT = r"(?:^|:|\bTHEN)[ \t0-9]*"
_OTHER_BASICS = {
    "ZX81 BASIC": _STATEMENT + r"(SCROLL|FAST|SLOW|UNPLOT)\b(?![ \t]*[=$])",
    "Boriel's ZX BASIC, a compiler": r"\b(AS[ \t]+(?:U?BYTE|U?INTEGER|U?LONG|FIXED|FLOAT|STRING))\b"
    r"|^[ \t0-9]*(END[ \t]+(?:SUB|FUNCTION|ASM)|#include|#define)\b",
    "NextBASIC": _STATEMENT
    + r"(LAYER|SPRITE|DEFPROC|ENDPROC|PROC|BANK|PALETTE|TILE|REPEAT|RUN AT)\b(?![ \t]*[=$])|[ =,](%[a-z])\b",
    "128K BASIC": _STATEMENT + r"(PLAY\b(?![ \t]*=)|SPECTRUM\b(?![ \t]*=)|(?:SAVE|LOAD|CAT)[ \t]*!)",
}


class Guess(NamedTuple):
    """A dialect. If the text could be read another way, `doubt` says so, about the line at `line`."""

    dialect: str
    doubt: str | None = None
    line: int = 0


def detect(lines: list[str]) -> Guess:
    """The dialect of these lines of BASIC. One reader serves zmakebas, BASin and listbasic."""
    text = "\n".join(lines)
    braces = re.findall(r"(?<!\\)" + BRACES, text) if "{" in text else []
    if any(map(skoolkit_escape, braces)) or (braces and re.search(r"[0-9]\{-?[0-9.]+\}", without_text(text))):
        return Guess("skoolkit")
    backslashes = [found for line in lines if "\\" in line for found in re.findall(BACKSLASH, line)]
    good = [escape for escape in backslashes if backslash_escape(escape)]
    bad = [escape for escape in backslashes if not backslash_escape(escape)]
    bas2tap = [escape for escape in braces if bas2tap_escape(escape)]
    if len(bas2tap) > len(good):
        return _braces_or_text(lines, bas2tap, len(braces))
    if bad and len(bad) >= len(good) and not any(len(escape) > 3 for escape in backslashes):
        doubt = f"{bad[0]} is not an escape, so backslashes were read as text"
        return _doubted("plain", doubt, "zmakebas", lines, bad[0]) if good else Guess("plain")
    if bas2tap:
        doubt = f"{bas2tap[0]} was read as text, as the listing has backslash escapes"
        return _doubted("zmakebas", doubt, "bas2tap", lines, bas2tap[0])
    return Guess("zmakebas")


def _braces_or_text(lines: list[str], escapes: list[str], all_braces: int) -> Guess:
    """`{(C)}` and `{INK 2}` can only be escapes, but `{a}` and `{10}` may be what they seem."""
    graphics = re.search(r'USR\s*"[a-u{]', "\n".join(lines), re.I)
    if any(len(escape) > 4 or escape[1] in "+-" or (len(escape) == 3 and graphics) for escape in escapes):
        return Guess("bas2tap")
    first = escapes[0]
    if len(escapes) == all_braces and not all(escape.islower() for escape in escapes):
        return _doubted("bas2tap", f"{first} was read as an escape of bas2tap", "plain", lines, first)
    return _doubted("zmakebas", f"{first} was read as text", "bas2tap", lines, first)


def _doubted(dialect: str, doubt: str, other: str, lines: list[str], sample: str) -> Guess:
    index = next((index for index, line in enumerate(lines) if sample in line), 0)
    return Guess(dialect, f"{doubt}; if that is wrong, use --dialect {other}", index)


def other_basic(text: str) -> str | None:
    """A remark for text that shows signs of a BASIC other than the 48K Spectrum's."""
    code = without_text(text)
    for name, signs in _OTHER_BASICS.items():
        if found := re.search(signs, code, re.I | re.M):
            sign = found[found.lastindex or 0]
            return f"{sign} suggests {name}; zxbasic runs the BASIC of the 48K Spectrum"
    return None
