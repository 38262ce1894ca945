"""Python source as it is being generated, with the objects that it names and the time not yet charged."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from math import frexp
from types import CodeType
from typing import Any, NamedTuple

from zxbasic.arithmetic import Number
from zxbasic.arithmetic.number import MAX_INTEGER
from zxbasic.runtime.state.lines import Statement


class Uncharged(NamedTuple):
    """Work and statements that are done, but not yet added to the clock and the count."""

    work: float = 0.0
    statements: int = 0


class PythonCode:
    """The body of `region(at, n, last)`: `at` is the label to run, and `n` counts statements up to `last`.

    It returns the next statement, the last that ran, the count, and the work that it has not charged.
    """

    def __init__(self) -> None:
        self._lines: list[str] = []
        self._objects: dict[int, tuple[str, object]] = {}
        self._notes: list[tuple[Statement | None, Uncharged, int | None]] = []
        self._temporaries = 0
        self.depth = 1
        self.statement: Statement | None = None
        self.step: int | None = 0  # of that statement; None if its own closure is running it
        self.uncharged = Uncharged()
        self.unchecked = 0.0  # the most work that can have been done since the code last looked at the alarm
        self.has_set_current = False  # whether `progress.current` is `statement` at this point

    def line(self, text: str) -> None:
        self._lines.append(" " * self.depth + text)
        self._notes.append((None if self.has_set_current else self.statement, self.uncharged, self.step))

    def note_for(self, line_number: int) -> tuple[Statement | None, Uncharged, int | None]:
        """For an exception at this line: the statement to make current, what is uncharged, and the step."""
        return self._notes[line_number - 2]

    @contextmanager
    def block(self, header: str) -> Iterator[None]:
        """An indented block. What is uncharged after it is what was uncharged before."""
        self.line(header)
        uncharged, length = self.uncharged, len(self._lines)
        self.depth += 1
        yield
        if len(self._lines) == length:
            self.line("pass")
        self.depth -= 1
        self.uncharged = uncharged

    def name(self, value: object) -> str:
        """How the code refers to a value."""
        if value is None or type(value) in (int, float, bytes, bool):
            return repr(value)
        return self._objects.setdefault(id(value), (f"o{len(self._objects)}", value))[0]

    def temporary(self) -> str:
        self._temporaries += 1
        return f"t{self._temporaries}"

    def assign(self, expression: str) -> str:
        """Put a value in a new local, and return its name."""
        name = self.temporary()
        self.line(f"{name} = {expression}")
        return name

    def replace_if(self, tests: list[str], result: str, general: str, cost: float = 0.0) -> None:
        """If any of the tests holds, the quick result is replaced by the general one."""
        if tests:
            charge = f"clock.work += {cost!r}; " if cost else ""
            self.line(f"if {' or '.join(tests)}: {charge}{result} = {general}")
            self.unchecked += cost

    def begin(self, statement: Statement) -> None:
        self.statement, self.has_set_current, self.step, self._temporaries = statement, False, 0, 0
        self.uncharged = Uncharged(self.uncharged.work, self.uncharged.statements + 1)
        self.charge_later(statement.cost)

    def charge_later(self, work: float) -> None:
        self.uncharged = Uncharged(self.uncharged.work + work, self.uncharged.statements)
        self.unchecked += work

    def charge(self, leaving: Uncharged = Uncharged()) -> None:  # noqa: B008
        """Add to the clock and the count until only `leaving` is uncharged."""
        work, statements = self.uncharged.work - leaving.work, self.uncharged.statements - leaving.statements
        if work:
            self.line(f"clock.work += {work!r}")
        if statements:
            self.line(f"n += {statements}")
        self.uncharged = leaving

    def build(self, **named: object) -> Callable[..., Any]:
        named |= dict(self._objects.values())
        namespace: dict[str, Any] = {}
        exec(_compiled("\n".join([f"def region(at, n, last, {', '.join(named)}):", *self._lines])), namespace)
        region: Callable[..., Any] = namespace["region"]
        region.__defaults__ = tuple(named.values())  # locals are the quickest names to read
        return region


@lru_cache(maxsize=32)
def _compiled(text: str) -> CodeType:
    """A program that is RUN again, or that keeps changing itself, asks for the same source again."""
    return compile(text, "<BASIC>", "exec")


# Known ranges
#
# What is known of a value while code is being generated. The more is known, the fewer tests it needs.

ANY_INT = (-65536, MAX_INTEGER)


class Value(NamedTuple):
    """The Python for a literal or a local. With `bounds`, it is known to be an int within them."""

    text: str
    bounds: tuple[int, int] | None = None
    is_truth: bool = False  # it is a Python truth value, where BASIC has 1 or 0
    constant: Number | None = None
    is_likely_float: bool = False  # a guess, from what its variables hold now, that affects only speed

    def not_int(self) -> list[str]:
        return [] if self.bounds else [f"type({self.text}) is not int"]

    def is_minus_65536(self) -> list[str]:
        is_ruled_out = self.bounds and self.bounds[0] > -65536
        return [] if is_ruled_out else [f"{self.text} == {self.minus_65536}"]

    @property
    def minus_65536(self) -> str:
        """-65536 as a literal of this value's likely type, since Python compares like with like faster."""
        return "-65536.0" if self.is_likely_float else "-65536"


def outside(text: str, bounds: tuple[int, int], lowest: int, highest: int) -> list[str]:
    """The tests, if any are needed, for an int within `bounds` being out of a range."""
    return [f"{text} > {highest}"] * (bounds[1] > highest) + [f"{text} < {lowest}"] * (bounds[0] < lowest)


def is_power_of_two(number: Number | None) -> bool:
    return number is not None and number >= 1 and frexp(number)[0] == 0.5
