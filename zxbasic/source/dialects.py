"""Which tool's escapes a listing uses, and whether it is for another BASIC altogether."""

import re
from functools import lru_cache
from typing import NamedTuple

from zxbasic.source.escapes import (
    BACKSLASH,
    BRACES,
    backslash_escape,
    bas2tap_escape,
    skoolkit_escape,
    split_at,
)
from zxbasic.source.words import without_text

DIALECTS = ("plain", "zmakebas", "basin", "bas2tap", "listbasic", "skoolkit")

_STATEMENT = r"(?:^|:|\bTHEN)[ \t0-9]*"
_USES_GRAPHICS = r'USR\s*\(?\s*(?:"|CHR\$|[a-z]\$)|\b(?:2367[56]|65368)\b|LOAD[^:\n]*CODE|[▀-▟Ⓐ-Ⓤ]'
_OTHER_BASICS = {
    "ZX81 BASIC": _STATEMENT + r"(SCROLL|FAST|SLOW|UNPLOT)\b(?![ \t]*[=$])",
    "Boriel's ZX BASIC, a compiler": r"\b(AS[ \t]+(?:U?BYTE|U?INTEGER|U?LONG|FIXED|FLOAT|STRING))\b"
    r"|^[ \t0-9]*(END[ \t]+(?:SUB|FUNCTION|ASM)|#include(?= *<))\b",
    "NextBASIC": _STATEMENT
    + r"(LAYER|SPRITE|DEFPROC|ENDPROC|PROC|BANK|PALETTE|TILE|REPEAT|RUN AT)\b(?![ \t]*[=$])|[ =,](%[a-z])\b",
}


class Guess(NamedTuple):
    """A dialect. If the text could be read another way, `doubt` says so, about the text `sample`."""

    dialect: str
    doubt: str | None = None
    sample: str = ""


def detect(lines: list[str], expects_escapes: bool = False) -> Guess:
    """The dialect of these lines of BASIC. One reader serves zmakebas, BASin and listbasic.

    `expects_escapes` says that the listing has other signs of those tools, such as labels.
    """
    text = "\n".join(lines)
    braces = re.findall(r"(?<!\\)" + BRACES, text) if "{" in text else []
    if any(map(skoolkit_escape, braces)) or (braces and re.search(r"[0-9]\{-?[0-9.]+\}", without_text(text))):
        return Guess("skoolkit")
    backslashes = [found for line in lines if "\\" in line for found in split_at(BACKSLASH, line)[1::2]]
    good = [escape for escape in backslashes if backslash_escape(escape)]
    bad = [escape for escape in backslashes if not backslash_escape(escape)]
    bas2tap = [escape for escape in braces if bas2tap_escape(escape)]
    if len(bas2tap) > len(good):
        return _braces_or_text(lines, bas2tap, len(braces))
    if bad and len(bad) >= len(good) and not any(len(escape) > 3 for escape in backslashes):
        doubt = f"{bad[0]} is not an escape, so backslashes were read as text"
        return _doubtful_guess("plain", doubt, "zmakebas", bad[0]) if good else Guess("plain")
    if bas2tap:
        doubt = f"{bas2tap[0]} was read as text, as the listing has backslash escapes"
        return _doubtful_guess("zmakebas", doubt, "bas2tap", bas2tap[0])
    if backslashes and not expects_escapes and (sample := _unintended_udg(text, backslashes)):
        doubt = f"{sample} was read as a user-defined graphic (write \\\\ for a backslash)"
        return _doubtful_guess("zmakebas", doubt, "plain", sample)
    return Guess("zmakebas")


def _unintended_udg(text: str, escapes: list[str]) -> str | None:
    r"""The first escape that may be plain text, as in `\o/`, if nothing shows that escapes are meant."""
    for udgs in re.finditer(r"(?:\\[A-Ua-u])+", text):
        neighbours = text[udgs.start() - 1 : udgs.start()] + text[udgs.end() : udgs.end() + 1]
        if neighbours.strip('" \n') or udgs[0] in (r"\n", r"\t"):
            letters = all(re.fullmatch(r"\\[A-Za-z]?", escape) for escape in escapes)
            return udgs[0][:2] if letters and not re.search(_USES_GRAPHICS, text, re.I) else None
    return None


def _braces_or_text(lines: list[str], escapes: list[str], all_braces: int) -> Guess:
    """Whether braces are bas2tap's escapes. `{INK 2}` can only be one, but `{a}` may be plain text."""
    graphics = re.search(r'USR\s*"[a-u{]', "\n".join(lines), re.I)
    if any(len(escape) > 4 or escape[1] in "+-" or (len(escape) == 3 and graphics) for escape in escapes):
        return Guess("bas2tap")
    first = escapes[0]
    if len(escapes) == all_braces and not all(escape.islower() for escape in escapes):
        return _doubtful_guess("bas2tap", f"{first} was read as an escape of bas2tap", "plain", first)
    return _doubtful_guess("zmakebas", f"{first} was read as text", "bas2tap", first)


def _doubtful_guess(dialect: str, doubt: str, other: str, sample: str) -> Guess:
    return Guess(dialect, f"{doubt}; if that is wrong, use --dialect {other}", sample)


@lru_cache(maxsize=4096)  # in an editor, most keystrokes leave a mistake, and most lines stay the same
def shows_other_basic(line: str) -> bool:
    return other_basic(line) is not None


def other_basic(text: str) -> str | None:
    """A hint for text that shows signs of a BASIC other than the Spectrum's."""
    code = without_text(text)
    for name, signs in _OTHER_BASICS.items():
        if found := re.search(signs, code, re.I | re.M):
            sign = found[found.lastindex or 0]
            return f"{sign} suggests {name}; zxbasic runs the BASIC of the 48K and 128K Spectrums"
    return None
