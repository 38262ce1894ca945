"""The loudspeaker, as a stream of events. Turning them into samples is a front end's job."""

from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

if TYPE_CHECKING:
    from zxbasic.machine.speech import Utterance

RECORD_LENGTH = 100_000


class Tone(NamedTuple):
    """A square wave. Times are in seconds."""

    start: float
    duration: float
    hertz: float


class Edge(NamedTuple):
    """The speaker's cone moving out or in, because of an OUT."""

    time: float
    level: bool


Sound: TypeAlias = "Tone | Edge | Utterance"


class Beeper:
    def __init__(self) -> None:
        self.tones: deque[Tone] = deque(maxlen=RECORD_LENGTH)
        self.listeners: list[Callable[[Sound], None]] = []
        self._level = False

    def emit(self, sound: Sound) -> None:
        for listener in self.listeners:
            listener(sound)

    def set_level(self, time: float, level: bool) -> None:
        if level != self._level:
            self._level = level
            self.emit(Edge(time, level))
