"""The loudspeaker, as a stream of events. Turning them into samples is a front end's job."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from zxbasic.copying import RECORD_LENGTH, Record
from zxbasic.machine.sound_chip import ChipState

if TYPE_CHECKING:
    from zxbasic.machine.speech import Utterance


class Tone(NamedTuple):
    """A square wave. Times are in seconds."""

    start: float
    duration: float
    hertz: float


class Edge(NamedTuple):
    """The speaker's cone moving out or in, because of an OUT."""

    time: float
    level: bool


Sound: TypeAlias = "Tone | Edge | Utterance | ChipState"


class Beeper:
    """Keeps a record of the BEEPs, and tells `listeners` of each sound as it begins."""

    def __init__(self) -> None:
        self.tones: Record[Tone] = Record(RECORD_LENGTH)
        self.listeners: list[Callable[[Sound], None]] = []
        self._level = False

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"listeners": []}

    def emit(self, sound: Sound) -> None:
        for listener in self.listeners:
            listener(sound)

    def set_level(self, time: float, level: bool) -> None:
        if level != self._level:
            self._level = level
            self.emit(Edge(time, level))
