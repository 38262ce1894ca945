"""Signal handlers that last for a `with` block."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from types import FrameType

_KILLED = 128  # a shell adds the signal's number


def terminate(number: int, frame: FrameType | None) -> None:
    """A handler that leaves by unwinding, so that the terminal is restored and files are finished."""
    sys.exit(_KILLED + number)


@contextmanager
def handling(handler: Callable[[int, FrameType | None], object], *names: str) -> Iterator[None]:
    """Signals that this system lacks are passed over, and so are those ignored on purpose, as by nohup."""
    with ExitStack() as restore:
        for number in (getattr(signal, name) for name in names if hasattr(signal, name)):
            if signal.getsignal(number) != signal.SIG_IGN:
                with suppress(ValueError):  # only the main thread has signals
                    restore.callback(signal.signal, number, signal.signal(number, handler))
        yield
