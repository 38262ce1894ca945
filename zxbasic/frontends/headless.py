"""No screen at all: printed text goes to standard output, and INPUT is answered from standard input."""

import signal
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Self

from zxbasic.errors import printable
from zxbasic.frontends.host.options import HostOptions
from zxbasic.frontends.host.pace import Pace
from zxbasic.frontends.host.runner import Runner
from zxbasic.frontends.host.signals import handling
from zxbasic.machine.clock import FRAME_SECONDS
from zxbasic.spectrum import Result, Spectrum

LONGEST_ANSWER = 65536  # characters; more than the Spectrum has room for


class InputAnswers(Iterator[str]):
    """A machine's `inputs`: those given, and then whatever `ask` returns. It may give more after a None."""

    def __init__(self, given: Sequence[str]) -> None:
        self.ask: Callable[[], str | None] = lambda: None
        self._given = given
        self.restart()

    def restart(self) -> None:
        self._remaining = iter(self._given)

    def __next__(self) -> str:
        answer = next(self._remaining, None)
        if answer is None and (answer := self.ask()) is None:
            raise StopIteration
        return answer


class Headless(Runner):
    """Streams a machine's text for the length of a `with` block.

    `quiet` drops the text. Standard input is not read until any key script is over.
    """

    has_keys = has_viewer = False

    def __init__(self, zx: Spectrum, options: HostOptions, *, quiet: bool = False) -> None:
        super().__init__(zx, options)
        self._pace, self._quiet = Pace(options.speed_in("headless")), quiet
        self._mid_line = False
        self._script_answers = False  # the latest INPUT was left for the key script to answer

    def __enter__(self) -> Self:
        self.zx.attach(self)
        return self

    def __exit__(self, *exception: object) -> None:
        self.zx.attach(None)

    def notify(self, text: str) -> None:
        """Write a message to standard error, after all that has been printed so far."""
        self._end_line()
        print(text, file=sys.stderr, flush=True)

    def ask(self) -> str | None:
        """The next line of standard input, if there is one. Ctrl-C while it waits is BREAK."""
        self._script_answers = self.zx.steps_to_play > 0
        if self._script_answers:
            return None
        try:
            with handling(signal.default_int_handler, "SIGINT"):
                self._show_question()
                line = _read_line()
        except KeyboardInterrupt:
            line = ""
            self.zx.press_break()
        if sys.stdin.isatty() and not line.endswith("\n"):
            print(file=sys.stderr)
        return line.rstrip("\r\n") if line else None

    def _show_question(self) -> None:
        self._write_output()
        if sys.stdin.isatty():
            self._end_line()
            print(printable(self.zx.question) or "? ", end="", file=sys.stderr, flush=True)

    def _write_output(self) -> None:
        if (text := self.zx.read_output()) and not self._quiet:
            sys.stdout.write(text)
            sys.stdout.flush()
            self._mid_line = not text.endswith("\n")

    def _end_line(self) -> None:
        """On a terminal, start a new row without adding to the program's own text."""
        self._write_output()
        if self._mid_line and sys.stdout.isatty():
            print(file=sys.stderr)
        self._mid_line = False

    def _run(self) -> Result:
        self._pace.restart()
        limit = self.options.seconds
        result = self.zx.run(max_seconds=limit)
        if result.status == "waiting" and self._script_answers and not self.zx.steps_to_play:
            left = None if limit is None else max(0.0, limit - result.seconds)
            result = self.zx.resume(max_seconds=left)
        self._end_line()
        return result

    def _do_frame(self) -> int:
        self._write_output()
        self._pace.is_fast_forwarding = self.fast_forward.is_on()
        return self._pace.wait(self.zx.seconds)

    def _between_runs(self) -> None:
        time.sleep(FRAME_SECONDS)
        for callback in self._callbacks:
            callback()


def _read_line() -> str:
    try:
        return sys.stdin.readline(LONGEST_ANSWER)
    except OSError:  # it is not open for reading, as under nohup
        return ""
