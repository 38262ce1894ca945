"""The REPL's front end through a pipe, where nobody watches or presses keys."""

from collections.abc import Iterator

from zxbasic.frontends.common.pace import Pace
from zxbasic.frontends.repl.console import Console
from zxbasic.spectrum import Spectrum


class PipeFrontEnd:
    """Passes on text as it is printed, and gives INPUT the rows that follow."""

    has_keys = has_viewer = False

    def __init__(self, console: Console) -> None:
        self._console, self._pace = console, Pace(None)

    def connect(self, zx: Spectrum) -> None:
        self._zx = zx
        zx.attach(self)

    def frame(self) -> int:
        self._pass_on_text()
        return self._pace.wait(self._zx.seconds)

    def answers(self) -> Iterator[str]:
        """The answers for INPUT. Printed text is sent first, as the other end may be waiting to read it."""
        while True:
            self._pass_on_text()
            if (row := self._console.read()) is None:
                return
            yield row

    def _pass_on_text(self) -> None:
        self._console.write(self._zx.read_output())
