"""The start of a run that `--from` skips: it runs flat out, unseen and unheard."""

from collections.abc import Callable

from zxbasic.machine.clock import FRAME_SECONDS
from zxbasic.spectrum import Spectrum


class Hurry:
    """`has_scripted_keys` says whether a key script may yet end a wait, so that the user need not."""

    def __init__(self, zx: Spectrum, has_scripted_keys: Callable[[], bool] = lambda: False) -> None:
        self._zx, self._has_scripted_keys = zx, has_scripted_keys
        self._end = 0.0  # on the clock of `seconds_played`

    def begin(self, seconds: float) -> None:
        """Hurry through so many seconds from now."""
        self._end = self._zx.seconds_played + seconds

    def cancel(self) -> None:
        self._end = 0.0

    @property
    def frames_left(self) -> int:
        return max(0, round((self._end - self._zx.seconds_played) / FRAME_SECONDS))

    def is_on(self, is_waiting: bool = False) -> bool:
        """A wait for the user is shown, and is not hurried."""
        return self.frames_left > 0 and (not is_waiting or self._has_scripted_keys())
