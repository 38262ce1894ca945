"""What the speech unit is saying, as text."""

from collections import deque

from zxbasic.machine.speech import Utterance

LINGER = 1.5
"""Seconds that a caption stays after its last sound, unless another takes its place."""

BACKLOG = 256
"""The most captions that may be waiting. The unit's queue holds fewer, unless CLEAR has enlarged it."""

_NOTATION = str.maketrans("'", " ", "()")


class Captions:
    """Give `hear` to `Spectrum.listen`."""

    def __init__(self) -> None:
        self._coming: deque[Utterance] = deque(maxlen=BACKLOG)
        self._current: Utterance | None = None
        self._expires = self._seconds = 0.0

    def hear(self, sound: object) -> None:
        if isinstance(sound, Utterance):
            self._coming.append(sound)

    def text(self, seconds: float, wall: float) -> str:
        """The caption at `seconds` on the Spectrum's clock. It expires by `wall`, which is real time."""
        if seconds < self._seconds:  # the machine has been put back
            self._coming.clear()
            self._current = None
        self._seconds = seconds
        while self._coming and self._coming[0].start <= seconds:
            self._current = self._coming.popleft()
            self._expires = wall + self._current.duration + LINGER
        if not self._current or wall >= self._expires:
            return ""
        return self._current.text.translate(_NOTATION)
