"""What the front ends of `zxbasic run` share: running a program, callbacks at each frame, and reloading."""

import os
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path

from zxbasic.errors import ZXBasicError
from zxbasic.frontends.host.options import HostOptions
from zxbasic.machine.clock import FRAME_SECONDS
from zxbasic.spectrum import Result, Spectrum

FrameCallback = Callable[[], int | None]


class FastForward:
    """The start of a run that `--from` skips, which runs flat out, unseen and unheard."""

    def __init__(self, zx: Spectrum) -> None:
        self._zx = zx
        self._end = 0.0  # on the clock of `seconds_played`

    def begin(self, seconds: float) -> None:
        """Skip this many seconds from now."""
        self._end = self._zx.seconds_played + seconds

    def cancel(self) -> None:
        self._end = 0.0

    @property
    def frames_left(self) -> int:
        return max(0, round((self._end - self._zx.seconds_played) / FRAME_SECONDS))

    def is_on(self, is_waiting: bool = False) -> bool:
        """Whether to skip the present frame. A wait that only the user can end is shown."""
        return self.frames_left > 0 and (not is_waiting or self._zx.has_scripted_keys)


class Runner(ABC):
    """A front end that also starts the program: the window, the terminal display, or headless."""

    def __init__(self, zx: Spectrum, options: HostOptions) -> None:
        self.zx, self.options = zx, options
        self.closed = False
        self.load: Callable[[Path], object] = zx.load
        """Loads a file for `reload`. Replace it to do more."""
        self.check: Callable[[Path], object] = lambda path: Spectrum(allow=zx.allow).load(path)
        """Tries such a file first, on a spare machine, since this one may be in the middle of a statement."""
        self.file: Path | None = None
        """The file that the machine was loaded from, if that is known. `reload` changes it."""
        self.fast_forward = FastForward(zx)
        self._callbacks: list[FrameCallback] = []
        self._next_file: Path | None = None

    def on_frame(self, callback: FrameCallback) -> None:
        """Call this whenever the front end is called. It may return the most frames until its next call."""
        self._callbacks.append(callback)

    def quit(self) -> None:
        """Stop the run, and make `play` return."""
        self.closed = True

    def reload(self, path: str | os.PathLike[str]) -> ZXBasicError | None:
        """Stop, load a file and run it. If it is bad, return the error and change nothing."""
        try:
            with warnings.catch_warnings(action="ignore"):
                self.check(Path(path))
        except ZXBasicError as error:
            return error
        self._next_file = Path(path)
        return None

    def play(
        self, on_result: Callable[[Result], object] = lambda result: None, run: bool = True
    ) -> Result | None:
        """Run the program, unless told not to, and stay until `quit`. Returns the last result."""
        step: Callable[[], Result | None] = self._run if run else self._between_runs
        last = None
        while not self.closed:
            if result := step():
                on_result(last := result)
            step = self._run if self._load_next_file() else self._between_runs
        return last

    def frame(self) -> int:
        """The frame hook. Returns how many frames may pass before the next call."""
        limits = [callback() for callback in self._callbacks]
        limits += self._do_frame(), self.fast_forward.frames_left or None
        if self._must_stop:
            self.zx.stop()
        return max(1, min(limit for limit in limits if limit is not None))

    @abstractmethod
    def notify(self, text: str) -> None:
        """Show a message from zxbasic itself."""

    @abstractmethod
    def _run(self) -> Result:
        """Run the program."""

    @abstractmethod
    def _do_frame(self) -> int:
        """The front end's own part of `frame`."""

    @abstractmethod
    def _between_runs(self) -> Result | None:
        """Called over and over once the program has ended. Returns the result of anything that it runs."""

    @property
    def _must_stop(self) -> bool:
        return self.closed or self._next_file is not None

    def _load_next_file(self) -> bool:
        path, self._next_file = self._next_file, None
        try:
            if path:
                self.load(path)
                self.file = path
        except ZXBasicError as error:  # the file has changed again since it was tried
            self.notify(str(error))
            return False
        return path is not None
