"""Signal handlers that last for a `with` block."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from types import FrameType

_KILLED = 128  # by convention, a killed process exits with this plus the signal's number


def terminate(number: int, frame: FrameType | None) -> None:
    """A handler that leaves by unwinding, so that the terminal is restored and files are finished."""
    sys.exit(_KILLED + number)


@contextmanager
def handling(handler: Callable[[int, FrameType | None], object], *names: str) -> Iterator[None]:
    """Use `handler` for the named signals, except any that this system lacks or nohup has turned off."""
    with ExitStack() as restore:
        for number in (getattr(signal, name) for name in names if hasattr(signal, name)):
            if signal.getsignal(number) != signal.SIG_IGN:
                with suppress(ValueError):  # only the main thread has signals
                    restore.callback(signal.signal, number, signal.signal(number, handler))
        yield
