"""Room on Python's stack: FN can nest some 4,000 deep before the Spectrum's memory is full."""

import sys
from threading import Lock

_FRAMES = 200_000


class _DeepRecursion:
    """Raises the recursion limit while any machine, in any thread, is running."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._runs = self._usual_limit = 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._runs:
                self._usual_limit = sys.getrecursionlimit()
                sys.setrecursionlimit(max(self._usual_limit, _FRAMES))
            self._runs += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._runs -= 1
            if not self._runs:
                sys.setrecursionlimit(self._usual_limit)


deep_recursion = _DeepRecursion()
