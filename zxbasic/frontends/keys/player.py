"""Plays a key script on the Spectrum's clock, so that it does the same at any speed."""

from collections.abc import Iterator, Sequence

from zxbasic.frontends.keys.names import Keys, hold, text_of
from zxbasic.frontends.keys.script import At, Enter, Press, Step, Wait
from zxbasic.machine.clock import FRAME_SECONDS
from zxbasic.spectrum import Spectrum

TAP = 0.1
"""Seconds that a pressed key is down, and then up: the ROM needs five frames to forget a key."""

INPUT_POLL_FRAMES = 5000  # it can be long, since an INPUT that waits calls the front end anyway


class KeyPlayer:
    """Call `frame` from a front end's frame hook."""

    def __init__(self, zx: Spectrum, steps: Sequence[Step], kempston: bool = False) -> None:
        self._zx, self._steps, self._kempston = zx, steps, kempston
        self.restart()

    def restart(self) -> None:
        self._start = self._due = self._zx.seconds_played
        self.finished = self._wants_input = False
        self._playback = self._play()
        self._hold(())

    @property
    def has_keys(self) -> bool:
        """Whether the script may yet end a wait. One that is at an `enter` step can end only an INPUT."""
        is_stuck = self._wants_input and self._zx.idle and not self._zx.editing
        return not self.finished and not is_stuck

    def frame(self) -> int | None:
        """Do what is due. Returns the frames until there is more to do, or None at the end of the script."""
        frames = next(self._playback, None)
        self.finished = frames is None
        return frames

    def _play(self) -> Iterator[int]:
        for step in self._steps:
            match step:
                case Wait(seconds):
                    yield from self._wait(seconds)
                case At(seconds):
                    yield from self._wait(max(0.0, self._start + seconds - self._due))
                case Press(keys, seconds):
                    yield from self._press(keys, seconds)
                case Enter(text):
                    yield from self._enter(text)

    def _wait(self, seconds: float) -> Iterator[int]:
        """Each wait counts from when the last should have ended, so that roundings do not add up."""
        self._due += seconds
        while (frames := round((self._due - self._zx.seconds_played) / FRAME_SECONDS)) > 0:
            yield frames

    def _press(self, keys: Keys, seconds: float | None) -> Iterator[int]:
        if keys == ("BREAK",):
            self._zx.press_break()
        elif self._zx.editing:
            self._zx.type(text_of(keys))
        else:
            self._hold(keys)
        yield from self._wait(TAP if seconds is None else seconds)
        self._hold(())
        yield from self._wait(TAP if seconds is None else 0)

    def _enter(self, text: str) -> Iterator[int]:
        self._wants_input = True
        while not self._zx.editing:
            yield INPUT_POLL_FRAMES
        self._wants_input = False
        self._zx.type(text + "\n")
        self._due = self._zx.seconds_played
        yield from self._wait(TAP)

    def _hold(self, keys: Keys) -> None:
        hold(self._zx, keys, self._kempston)
