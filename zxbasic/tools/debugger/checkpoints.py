"""Copies of a machine from its recent past, within a bound on memory. They are what going back uses."""

from collections import deque
from collections.abc import Iterator
from typing import Generic, TypeVar

from zxbasic.spectrum import Spectrum

MOST_MEMORY = 64 << 20
"""Bytes. A copy of a game takes about 120K."""


class Checkpoint:
    """A machine as it was. `size` is in bytes."""

    def __init__(self, zx: Spectrum) -> None:
        self.machine, self.size = zx.copy_with_size()


Kept = TypeVar("Kept", bound=Checkpoint)


class Checkpoints(Generic[Kept]):
    """Copies of a machine, oldest first. The oldest are dropped to stay within `memory`, but one is kept."""

    def __init__(self, memory: int = MOST_MEMORY) -> None:
        self.memory = memory
        self.size = 0
        self._kept: deque[Kept] = deque()

    def __len__(self) -> int:
        return len(self._kept)

    def __iter__(self) -> Iterator[Kept]:
        return iter(self._kept)

    def __getitem__(self, index: int) -> Kept:
        return self._kept[index]

    def add(self, checkpoint: Kept) -> None:
        self._kept.append(checkpoint)
        self._grow(checkpoint.size)

    def enlarge_latest(self, size: int) -> None:
        """Count so many more bytes that are kept with the latest."""
        self._kept[-1].size += size
        self._grow(size)

    def drop_oldest(self) -> None:
        self.size -= self._kept.popleft().size

    def drop_latest(self) -> Kept:
        self.size -= self._kept[-1].size
        return self._kept.pop()

    def clear(self) -> None:
        self._kept.clear()
        self.size = 0

    def _grow(self, size: int) -> None:
        self.size += size
        while self.size > self.memory and len(self._kept) > 1:
            self.drop_oldest()


def go_back_to(zx: Spectrum, earlier: Spectrum) -> None:
    """Restore a machine. What it had printed by then is not given by `read_output` a second time."""
    zx.restore(earlier)
    zx.read_output()
