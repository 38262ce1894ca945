"""Leaving a statement in the middle, in such a way that it can be carried on later, even by a copy.

Whatever has to stop raises `Suspended`. As that passes outwards, each routine adds what it still had to do,
as a `Task`, so the exception reaches the run loop with the rest of the work as a list of plain data. A
routine that ends with the call that stopped has nothing to add. `expressions/journal.py` records how far the
expression and the statement around those routines have got.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple, Self, TypeAlias

from zxbasic.runtime.state.lines import Statement

Status: TypeAlias = Literal["finished", "limit", "waiting", "reset"]
Evaluated: TypeAlias = tuple[Any, Sequence[Any]]  # a term's value, and any stray values that it left


class Task:
    """A call that is still to be made. `action` is a named function or a method, never a closure."""

    __slots__ = ("action", "arguments")

    def __init__(self, action: Callable[..., Any], *arguments: Any) -> None:
        self.action, self.arguments = action, arguments


class Unfinished(NamedTuple):
    """A statement that has been left in the middle.

    `journal` has an entry for each step or term that was begun, outermost first: what it gave, or None if it
    is unfinished. The last is the one that stopped, and `tasks` will give its value. With an empty journal,
    the tasks belong to no statement, as an error routine's do, and give the statement to run next.
    """

    tasks: Sequence[Task]
    journal: Sequence[Evaluated | None] = ()
    tokens: bytes = b""  # the statement as it was, in case it has since been POKEd
    defadd_poked: bool = False
    arguments: Mapping[str, Sequence[Any]] = {}  # what the parameters of each FN held

    @classmethod
    def at_step(cls, statement: Statement, step: int, tasks: Sequence[Task]) -> "Unfinished":
        """A statement whose steps are done up to this one, of which `tasks` are the rest."""
        return cls(tasks, [*[(None, ())] * step, None], statement.tokens)

    @property
    def step(self) -> int:
        """How many of the statement's steps are done. An item of PRINT or INPUT is one step."""
        return self.journal.index(None) if self.journal else 0


class Interruption(Exception):
    """Anything but a report that takes control from the statement that is running."""


class Ended(Interruption):
    """The run is over without a report, and cannot be resumed."""

    def __init__(self, status: Status) -> None:
        self.status = status


class Diverted(Interruption):
    """BASIC is to go on from another statement, as when machine code has sent it there."""

    def __init__(self, statement: Statement, unfinished: Unfinished | None = None) -> None:
        self.statement, self.unfinished = statement, unfinished


class Suspended(Interruption):
    """Leaves the statement until `tasks` are done.

    With the status "limit", the run loop goes straight on with them, unless a limit has really been reached.
    """

    def __init__(self, status: Status = "limit") -> None:
        self.status = status
        self.tasks: list[Task] = []
        self.step: int | None = 0  # which of the statement's steps raised it; None if no statement did

    def then(self, action: Callable[..., Any], *arguments: Any) -> Self:
        """Add a task, after those that are there."""
        self.tasks.append(Task(action, *arguments))
        return self


@contextmanager
def if_suspended(action: Callable[..., Any], *arguments: Any) -> Iterator[None]:
    """If the block is suspended, add `action(*arguments)` as the task that finishes the caller's work."""
    try:
        yield
    except Suspended as suspension:
        suspension.then(action, *arguments)
        raise


def in_turn(*tasks: Task) -> Any:
    """Do the tasks, and give the last one's result. If one is suspended, the others wait behind it."""
    result, remaining = None, iter(tasks)
    try:
        for task in remaining:
            result = task.action(*task.arguments)
    except Suspended as suspension:
        suspension.tasks += remaining
        raise
    return result
