"""Writing assembly: rows, labels, the depth of the stack, and code that is tried on shorts first.

Most numbers in most programs are shorts, but that can seldom be proved. So a hot expression is compiled
twice. Its *quick path* works in 16-bit registers, and leaves as soon as a variable is no short, a sum
overflows, or a subscript is wrong. Its *general path*, out of the way after the program, then starts the
expression again in five-byte arithmetic, and gives any report.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

Emit = Callable[[], None]

_MARK = (
    "mark"  # stands for the rows that note which statement is running, until it is known if they are needed
)


@dataclass
class _QuickPath:
    label: str  # of its general path
    depth: int  # of the stack as it began
    variables: dict[str, None] = field(default_factory=dict)  # the records that must hold shorts
    exit_depths: set[int] = field(default_factory=set)  # the words to drop at each way out


class Emitter:
    """The code of one statement or function. Its own labels begin with `label`."""

    def __init__(self, label: str, has_quick_paths: bool) -> None:
        self.rows: list[str] = []
        self.aside: list[str] = []  # general paths and data
        self.has_quick_paths = has_quick_paths
        self.may_report = False  # whether `rows` may give a report
        self._label, self._labels, self._depth = label, 0, 0
        self._path: _QuickPath | None = None

    def emit(self, *instructions: str) -> None:
        self.rows += (f"\t{each}" for each in instructions)

    def call(self, routine: str, pops: int = 0) -> None:
        """Call a routine that may give a report, and that takes `pops` words from the stack."""
        self.emit(f"call {routine}")
        self.may_report, self._depth = True, self._depth - pops

    def push(self, *pairs: str) -> None:
        self.emit(*(f"push {pair}" for pair in pairs))
        self._depth += len(pairs)

    def pop(self, *pairs: str) -> None:
        self.emit(*(f"pop {pair}" for pair in pairs))
        self._depth -= len(pairs)

    def new_label(self) -> str:
        self._labels += 1
        return f"{self._label}__{self._labels}"

    def put(self, label: str) -> None:
        self.rows.append(f"{label}:")

    def data(self, *directives: str) -> str:
        """The label of some new data."""
        label = self.new_label()
        self.aside += [f"{label}:", *(f"\t{each}" for each in directives)]
        return label

    @property
    def is_on_quick_path(self) -> bool:
        return self._path is not None

    def with_quick_path(self, quick: Emit, general: Emit) -> None:
        """Emit `quick`, and aside from it `general`, which does the same job whenever `quick` leaves."""
        start, path = len(self.rows), _QuickPath(self.new_label(), self._depth)
        self._path = path
        quick()
        self._path = None
        if path.variables:
            first, *others = path.variables
            tags = [f"ld a,({first})", *(row for each in others for row in (f"ld hl,{each}", "or (hl)"))]
            self.rows[start:start] = (f"\t{row}" for row in (*tags, "rra", f"jp c,{path.label}"))
        elif not path.exit_depths:
            return
        self.put(after := self.new_label())

        rows, may_report = self.rows, self.may_report
        self.rows, self._depth, self.has_quick_paths = [], path.depth, False
        for depth in range(max(path.exit_depths, default=0), 0, -1):
            self.put(f"{path.label}_{depth}")
            self.emit("pop af")
        self.put(path.label)
        self.rows.append(_MARK)
        general()
        self.emit(f"jp {after}")
        self.aside += self.rows
        self.rows, self.may_report, self.has_quick_paths = rows, may_report, True

    def rely_on_short(self, record: str) -> None:
        """Have the quick path test, before it begins, that a variable is a short."""
        assert self._path
        self._path.variables[record] = None

    def leave_if(self, condition: str) -> None:
        """Leave the quick path if a flag is set."""
        assert self._path
        self._path.exit_depths.add(depth := self._depth - self._path.depth)
        self.emit(f"jp {condition},{self._path.label}{f'_{depth}' if depth else ''}")

    def finish(self, place: int | None) -> tuple[list[str], list[str]]:
        """The rows and those aside. Each path that may give a report notes the statement's `place`."""
        mark = [] if place is None else [f"\tld hl,{place}", "\tld (place),hl"]
        first, later = (mark, []) if self.may_report else ([], mark)
        return first + self.rows, [row for each in self.aside for row in (later if each == _MARK else [each])]
