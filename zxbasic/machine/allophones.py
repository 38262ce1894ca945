"""The 64 sounds of the Currah MicroSpeech, and the notation in which `s$` spells them.

The notation is from the unit's 1983 manual, the codes from the disassembly at
pobtastic/currah-microspeech, and the lengths from Thomas Busse's measurements at maziac/currah_uspeech_tests.
"""

import re
from typing import NamedTuple

from zxbasic.errors import ZXBasicError

RAISED = 64
"""Added to a code whose intonation is raised."""


class Allophone(NamedTuple):
    """One sound or pause of the SP0256-AL2 chip."""

    code: int
    name: str
    milliseconds: float
    spellings: tuple[str, ...]


ALLOPHONES = (
    Allophone(0, "PA1", 6.4, ()),
    Allophone(1, "PA2", 25.6, ("'",)),
    Allophone(2, "PA3", 44.8, ()),
    Allophone(3, "PA4", 96.0, (" ",)),
    Allophone(4, "PA5", 198.4, (",",)),
    Allophone(5, "OY", 291.2, ("(oy)",)),
    Allophone(6, "AY", 172.9, ("(ii)",)),
    Allophone(7, "EH", 54.6, ("e",)),
    Allophone(8, "KK3", 76.8, ("c",)),
    Allophone(9, "PP", 147.2, ("p",)),
    Allophone(10, "JH", 98.4, ("j",)),
    Allophone(11, "NN1", 172.9, ("n",)),
    Allophone(12, "IH", 45.5, ("i",)),
    Allophone(13, "TT2", 96.0, ("(tt)",)),
    Allophone(14, "RR1", 127.4, ("(rr)",)),
    Allophone(15, "AX", 54.6, ("u",)),
    Allophone(16, "MM", 182.0, ("m",)),
    Allophone(17, "TT1", 76.8, ("t",)),
    Allophone(18, "DH1", 136.5, ("(dth)",)),
    Allophone(19, "IY", 172.9, ("(ee)",)),
    Allophone(20, "EY", 200.2, ("(aa)", "(ay)")),
    Allophone(21, "DD1", 45.5, ("d",)),
    Allophone(22, "UW1", 63.7, ("(ou)",)),
    Allophone(23, "AO", 72.8, ("o",)),
    Allophone(24, "AA", 63.7, ("a",)),
    Allophone(25, "YY2", 127.4, ("(yy)",)),
    Allophone(26, "AE", 81.9, ("(eh)",)),
    Allophone(27, "HH1", 89.6, ("h",)),
    Allophone(28, "BB1", 36.4, ("b",)),
    Allophone(29, "TH", 128.0, ("(th)",)),
    Allophone(30, "UH", 72.8, ("(uh)",)),
    Allophone(31, "UW2", 172.9, ("(ouu)",)),
    Allophone(32, "AW", 254.8, ("(ow)",)),
    Allophone(33, "DD2", 72.1, ("(dd)",)),
    Allophone(34, "GG3", 110.5, ("(ggg)",)),
    Allophone(35, "VV", 127.4, ("v",)),
    Allophone(36, "GG1", 72.1, ("g",)),
    Allophone(37, "SH", 198.4, ("(sh)",)),
    Allophone(38, "ZH", 134.1, ("(zh)",)),
    Allophone(39, "RR2", 81.9, ("r",)),
    Allophone(40, "FF", 108.8, ("f",)),
    Allophone(41, "KK2", 134.4, ("(gg)", "(ck)")),
    Allophone(42, "KK1", 115.2, ("k",)),
    Allophone(43, "ZZ", 148.6, ("z",)),
    Allophone(44, "NG", 200.2, ("(ng)",)),
    Allophone(45, "LL", 81.9, ("l",)),
    Allophone(46, "WW", 145.6, ("w",)),
    Allophone(47, "XR", 245.7, ("(aer)",)),
    Allophone(48, "WH", 145.2, ("(wh)",)),
    Allophone(49, "YY1", 91.0, ("y",)),
    Allophone(50, "CH", 147.2, ("(ch)",)),
    Allophone(51, "ER1", 109.2, ("(er)",)),
    Allophone(52, "ER2", 209.3, ("(err)",)),
    Allophone(53, "OW", 172.9, ("(oo)", "(eau)")),
    Allophone(54, "DH2", 182.0, ()),
    Allophone(55, "SS", 64.0, ("s",)),
    Allophone(56, "NN2", 136.5, ("(nn)",)),
    Allophone(57, "HH2", 126.0, ("(hh)",)),
    Allophone(58, "OR", 236.6, ("(or)",)),
    Allophone(59, "AR", 200.2, ("(ar)",)),
    Allophone(60, "YR", 245.7, ("(ear)",)),
    Allophone(61, "GG2", 69.4, ()),
    Allophone(62, "EL", 136.5, ("(ll)",)),
    Allophone(63, "BB2", 50.2, ("(bb)",)),
)

_CODES: dict[bytes, tuple[int, ...]] = {
    spelling.encode(): (allophone.code,) for allophone in ALLOPHONES for spelling in allophone.spellings
}
_CODES[b"."] = _CODES[b","] * 2

# The unit reads a bracketed name up to the first character that no name can hold, and only then judges it.
_SPELLING = rb"(?is)\([a-pr-wyz]*.?|."


class BadSpeech(ZXBasicError):
    """Text that the unit refuses. `offset`, from 0, is the character at which it finds the mistake."""

    def __init__(self, spelling: str, offset: int) -> None:
        super().__init__(spelling, offset)
        self.spelling, self.offset = spelling, offset

    def __str__(self) -> str:
        return f"{self.spelling!r} is not an allophone (at character {self.offset + 1})"


def parse(text: bytes) -> tuple[int, ...]:
    """The codes that `text` spells, each plus `RAISED` if its last letter is a capital."""
    codes: list[int] = []
    for match in re.finditer(_SPELLING, text):
        spelling = match[0]
        if spelling.lower() not in _CODES:
            raise BadSpeech(spelling.decode("latin-1"), match.end() - 1)
        intonation = RAISED if spelling.rstrip(b")")[-1:].isupper() else 0
        codes.extend(code + intonation for code in _CODES[spelling.lower()])
    return tuple(codes)
