"""The Currah MicroSpeech as a program sees it: the * or ? that it puts in `s$`, its queue, and key names."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from zxbasic.machine import sysvars as sv
from zxbasic.machine.allophones import ALLOPHONES, RAISED, BadSpeech, parse
from zxbasic.machine.memory import set_word, word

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
        """The queue reaches down to RAMTOP, so CLEAR can make it longer."""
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
