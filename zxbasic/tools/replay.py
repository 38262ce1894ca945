"""A stretch of a run that can be run again, on a copy that nobody sees or hears."""

import warnings
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from zxbasic.errors import ZXBasicError, ZXBasicWarning
from zxbasic.runtime.driver import HostInput
from zxbasic.runtime.execution.loop import Tracer
from zxbasic.spectrum import Spectrum
from zxbasic.tools.checkpoints import Checkpoint

_NEVER = 1 << 40  # frames


class Company(NamedTuple):
    """What a front end tells the machine of itself, which decides whether INPUT and "scroll?" wait."""

    has_keys: bool
    has_viewer: bool

    @classmethod
    def of(cls, zx: Spectrum) -> "Company":
        return cls(zx.front_end.has_keys, zx.front_end.has_viewer) if zx.front_end else cls(False, False)


class Stretch(Checkpoint):
    """A copy from between two statements, and all that reached the machine in the `length` that followed.

    The last of them is never replayed, as there is no need to pass it. So it may be one that cannot be.
    """

    def __init__(self, zx: Spectrum) -> None:
        super().__init__(zx)
        self.company = Company.of(zx)
        self.length = 0
        self.ends = zx.seconds
        self.controls: list[tuple[int, HostInput]] = []  # each change by the front end, with its frame
        self.answers: list[str | None] = []  # what `inputs` gave each time; None if it had nothing


class Inputs(Iterator[str]):
    """A machine's `inputs` that gives those `waiting` first. None among them means nothing, for that once."""

    def __init__(self, source: Iterator[str] | None = None) -> None:
        self._source = iter(()) if source is None else source
        self.waiting: deque[str | None] = deque()
        self.given: list[str | None] | None = None
        """If this is a list, each answer is added to it."""

    def __next__(self) -> str:
        answer = self.waiting.popleft() if self.waiting else next(self._source, None)
        if self.given is not None:
            self.given.append(answer)
        if answer is None:
            raise StopIteration
        return answer


class Replay:
    """The front end of `zx`, which is a new copy of the machine at the start of a stretch."""

    def __init__(self, stretch: Stretch) -> None:
        self._stretch = stretch
        self.has_keys, self.has_viewer = stretch.company
        self.controls_left = deque(stretch.controls)
        self.inputs = Inputs()
        self.inputs.waiting.extend(stretch.answers)
        self.zx = stretch.machine.copy()
        self.zx.inputs = self.inputs
        self.zx.attach(self)

    def frame(self) -> int:
        left = self.controls_left
        while left and left[0][0] <= self.zx.frames:
            self.zx.controls = left.popleft()[1]
        return left[0][0] - self.zx.frames if left else _NEVER

    def run_to(self, count: int, tracer: Tracer | None = None) -> None:
        """Run until so many of the stretch's statements are done."""
        zx, last = self.zx, self._stretch.machine.statements + count
        zx.tracer = tracer
        if zx.statements < last:
            with warnings.catch_warnings(action="ignore", category=ZXBasicWarning):
                zx.resume(last - zx.statements, self._stretch.ends - zx.seconds + 1)
        if zx.statements != last or zx.position is None:
            raise ZXBasicError("cannot go back: something changed the machine while it ran, unrecorded")
