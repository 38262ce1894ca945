"""The Currah MicroSpeech as a program sees it: its sounds, its notation, its queue and its key names."""

import re
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from zxbasic import sysvars as sv
from zxbasic.errors import ZXBasicError
from zxbasic.machine.memory import set_word, word

# The sounds and their notation
#
# The 64 sounds of the Currah MicroSpeech, and the notation in which `s$` spells them.
#
# The notation is from the unit's 1983 manual, the codes from the disassembly at pobtastic/currah-microspeech,
# and the lengths from Thomas Busse's measurements at maziac/currah_uspeech_tests.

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


# The unit: its answer in `s$`, its queue, and the names of keys

ACCEPTED, REFUSED = b"*", b"?"

# The queue grows down from QUEUE_TOP, under a header of six bytes that ends just below the UDGs.
QUEUE_TOP = 65361
QUEUE_POINTER = 65364
UNIT_FLAGS = 65367
KEY_VOICES_ON = 0b10

KEY_BACKLOG = 1.0
"""Seconds that a key's name may wait behind others. The real unit keeps up by cutting the last one short."""

# fmt: off
KEY_NAMES = {
    "a": "(ay)", "b": "(bb)(ee)", "c": "ss(ee)", "d": "(dd)(ee)", "e": "(ee)", "f": "eef", "g": "j(ee)",
    "h": "(ay)(ch)", "i": "(ii)", "j": "j(ay)", "k": "k(ay)", "l": "eel", "m": "eem", "n": "een", "o": "(oo)",
    "p": "p(ee)", "q": "ky(ouu)", "r": "(ar)", "s": "eess", "t": "(tt)(ee)", "u": "(yy)(ouu)", "v": "v(ee)",
    "w": "(dd)ub(ll)y(ouu)", "x": "eekss", "y": "w(ii)", "z": "zeed",
    "0": "z(ear)r(oo)", "1": "wuun", "2": "(tt)(ouu)", "3": "(th)r(ee)", "4": "f(or)", "5": "f(ii)v",
    "6": "ssiikss", "7": "sseevin", "8": "(ay)(tt)", "9": "(nn)(ii)n",
    " ": "sp(ay)ss", "!": "ekscl(eh)m(ay)(sh)un", '"': "cw(oo)t", "#": "h(eh)(sh)", "$": "(dd)ol(er)",
    "%": "p(er)sent", "&": "(eh)mp(er)s(eh)nd", "'": "upostruf(ee)", "(": "(oo)pun'(bb)r(eh)kit",
    ")": "cl(oo)z'(bb)r(eh)kit", "*": "st(ar)", "+": "pluss", ",": "comu", "-": "m(ii)nuss",
    ".": "f(uh)l'stop", "/": "sl(eh)(sh)", ":": "c(oo)lon", ";": "sem(ee)c(oo)lon", "<": "less'(dth)(eh)n",
    "=": "(ee)cwulz", ">": "gr(ay)t(er)'(dth)(eh)n", "?": "cw(ear)r(ee)", "@": "(eh)(tt)",
    "[": "(oo)pun'scw(aer)", "\\": "(bb)(eh)csl(eh)(sh)", "]": "cl(oo)z'scw(aer)", "^": "p(ow)(er)",
    "_": "und(er)l(ii)n", "`": "p(ow)nd", "{": "(oo)pun'(bb)r(ay)ss", "|": "(bb)(ar)",
    "}": "cl(oo)z'(bb)r(ay)ss", "\x7f": "cop(ee)r(ii)t",
    "\x07": "edit", "\x0c": "(dd)il(ee)t", "\r": "ent(er)",
    **dict.fromkeys("\x08\x09\x0a\x0b", "c(err)s(er)"),
    # The keywords that SYMBOL SHIFT gives: AT, NOT, OR, AND, <=, >=, <>, THEN, TO, STEP and STOP.
    "\xac": "(eh)(tt)", "\xc3": "(nn)ot", "\xc5": "(or)", "\xc6": "(eh)nd", "\xc7": "less'(or)'(ee)cwul",
    "\xc8": "gr(ay)t(er)'(or)'(ee)cwul", "\xc9": "(nn)ot'(ee)cwul", "\xcb": "(dth)en", "\xcc": "(tt)(ouu)",
    "\xcd": "step", "\xe2": "stop",
}
# fmt: on


class Utterance(NamedTuple):
    """One `s$` or key name. `start` is when it begins to sound, in seconds, after all that is ahead of it."""

    start: float
    text: str
    codes: tuple[int, ...]
    raised: tuple[bool, ...]

    @classmethod
    def from_text(cls, text: str, start: float = 0.0) -> "Utterance":
        """What the unit makes of `text`. Raises `BadSpeech` if it would refuse it."""
        codes = parse(text.encode("latin-1", "replace"))
        return cls(start, text, tuple(c % RAISED for c in codes), tuple(c >= RAISED for c in codes))

    @property
    def duration(self) -> float:
        """Its length in seconds."""
        return sum(ALLOPHONES[code].milliseconds for code in self.codes) / 1000


class SpeechUnit:
    """The unit's queue. Each utterance goes to `emit` as it is accepted; `now` is the machine's time."""

    RAMTOP = 65111

    def __init__(self, memory: bytearray, emit: Callable[[Utterance], None]) -> None:
        self._memory = memory
        self._emit = emit
        self._ends: deque[float] = deque()  # when each allophone in the queue will have been said
        self._text_ends = 0.0  # when the last s$ will have been said

    def power_up(self) -> None:
        """Empty the queue and write its header."""
        self._ends.clear()
        self._text_ends = 0.0
        self._memory[QUEUE_TOP + 1 : UNIT_FLAGS + 1] = bytes(UNIT_FLAGS - QUEUE_TOP)
        self._memory[UNIT_FLAGS] = KEY_VOICES_ON
        self.sync(0.0)

    @staticmethod
    def has_work(text: bytes) -> bool:
        """Whether this `s$` is still to be dealt with: it is not empty, and bears no mark."""
        return text[:1] not in (b"", ACCEPTED, REFUSED)

    def offer(self, text: bytes, now: float) -> bytes:
        """Queue this value of `s$` if it is good and there is room. Returns `s$` as the unit leaves it."""
        if not self.has_work(text):
            return text
        try:
            utterance = Utterance.from_text(text.decode("latin-1"), self._next_start(now))
        except BadSpeech as mistake:
            return _marked_bad(text, mistake.offset)
        if not self._enqueue(utterance, now):
            return text
        self._text_ends = self._ends[-1]
        return ACCEPTED + text[1:]

    def say_key(self, code: int, now: float) -> None:
        """Speak the name of the key with this character code. A key never interrupts or follows an `s$`."""
        name = KEY_NAMES.get(bytes([code]).lower().decode("latin-1"))
        start = self._next_start(now)
        if name and now >= self._text_ends and start - now <= KEY_BACKLOG:
            self._enqueue(Utterance.from_text(name, start), now)

    def sync(self, now: float) -> None:
        """Drop what has been said, and bring the queue pointer at 65364 up to date."""
        while self._ends and self._ends[0] <= now:
            self._ends.popleft()
        set_word(self._memory, QUEUE_POINTER, QUEUE_TOP - len(self._ends))

    def _next_start(self, now: float) -> float:
        return max(now, self._ends[-1]) if self._ends else now

    def _capacity(self) -> int:
        """How many allophones the queue holds. It reaches down to RAMTOP, so CLEAR can make it longer."""
        return QUEUE_TOP - min(word(self._memory, sv.RAMTOP), self.RAMTOP)

    def _enqueue(self, utterance: Utterance, now: float) -> bool:
        """Queue the whole utterance or none of it, and say which."""
        self.sync(now)
        if len(self._ends) + len(utterance.codes) > self._capacity():
            return False
        end = utterance.start
        for code in utterance.codes:
            end += ALLOPHONES[code].milliseconds / 1000
            self._ends.append(end)
        self.sync(now)
        self._emit(utterance)
        return True


def _marked_bad(text: bytes, mistake: int) -> bytes:
    """`text` with a "?" at its start, and another just after the mistake or on its last character."""
    marked = bytearray(text)
    marked[0] = marked[min(mistake + 1, len(text) - 1)] = ord(REFUSED)
    return bytes(marked)
