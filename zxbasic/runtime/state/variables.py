"""BASIC's variables, held as Python values but in the ROM's order and at the ROM's sizes.

Translated code keeps a variable's object, so the object is never deleted: a variable that does not exist
is just empty. `variable_area` turns them into bytes and back when a program looks.
"""

from collections import Counter, defaultdict
from itertools import accumulate
from math import prod
from typing import TypeVar

from zxbasic.arithmetic import Number
from zxbasic.machine.clock import Clock
from zxbasic.machine.memory import END_MARK
from zxbasic.reports import BasicError, Code
from zxbasic.runtime.state.program import Destination
from zxbasic.runtime.timing import costs

NUMBER_SIZE = 5
LOOP_SIZE = 13  # a control variable's limit, step, line and statement
HEADER_SIZE = 3  # a string's or array's letter and length

LITTLE_ROOM = 250  # bytes; with less than this free, the run loop tests for room before each statement
SPARE_AFTER_LOAD = 5  # bytes that the ROM wants free beyond what it loads
_LETTERS_COMPARED = 32  # the most of a name that counts towards the cost of a search

# How deep the machine stack is when the ROM tests for room, in bytes
_STACK_FOR_NEW_NUMBER = 15
_STACK_FOR_STRING = 20
_STACK_FOR_DIM = 14


class StoredVariable:
    """A variable of any kind. `rank` counts those before it in the area, or is -1 if it does not exist.

    The ROM spends `search_cost` to find it, and `passing_cost` to pass it on the way to a later one.
    """

    __slots__ = ("name", "odd_bytes", "passing_cost", "rank", "search_cost", "size")

    def __init__(self, name: str) -> None:
        self.name = name
        self.passing_cost = costs.ARRAY_PASSED
        self.forget()

    def forget(self) -> None:
        self.rank, self.size, self.search_cost = -1, 0, 0.0
        # The bytes of any numbers that POKE has left in a form that `pack` never makes, by their offsets
        self.odd_bytes: dict[int, bytes] = {}


class Scalar(StoredVariable):
    """A number. If it controls a FOR loop, `loop` is where NEXT goes back to."""

    __slots__ = ("highest", "limit", "loop", "lowest", "step", "value")

    def __init__(self, name: str) -> None:
        super().__init__(name)
        long_name = costs.LONG_NAME_PASSED + costs.NAME_LETTER_PASSED * len(name)
        self.passing_cost = long_name if len(name) > 1 else costs.NUMBER_PASSED

    def forget(self) -> None:
        super().forget()
        self.value: Number | None = None
        self.set_loop(0, 0, None)

    def set_loop(self, limit: Number, step: Number, loop: Destination | None) -> None:
        self.limit, self.step, self.loop = limit, step, loop
        # For speed: NEXT needs no other test while the value is an int between these.
        self.lowest, self.highest = 1, 0
        if type(limit) is int and limit != -65536:
            self.lowest, self.highest = (limit, 65535) if step < 0 else (-65535, limit)


class Array(StoredVariable):
    """An array of numbers. `values` has its elements in the order in which the ROM stores them."""

    __slots__ = ("sizes", "values")

    def forget(self) -> None:
        super().forget()
        self.sizes: tuple[int, ...] = ()
        self.values: list[Number] = []


class Text(StoredVariable):
    """A string in `value`, or else an array of characters in `cells`: the two share a name."""

    __slots__ = ("cells", "sizes", "value")

    def forget(self) -> None:
        super().forget()
        self.value: bytes | None = None
        self.sizes: tuple[int, ...] = ()
        self.cells = bytearray()


V = TypeVar("V", bound=StoredVariable)


class Variables:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._named: defaultdict[type, dict[str, StoredVariable]] = defaultdict(dict)
        self.order: list[StoredVariable] = []
        self.size = 0
        self.end_mark = END_MARK  # the byte after them, which a POKE may have changed
        self.displacement = 0  # from the byte after that to E_LINE: not 0 if VARS has been POKEd beyond it
        self.capacity = 0  # the most that `size` and the GO SUB stack can come to
        self.workspace = 0  # bytes, after the latest join of two strings
        self.gosub_stack: list[Destination] = []
        self.search_cost = 0.0  # what it costs to find that a variable is not there
        self.byte_cost = costs.BYTE_COPIED  # of moving a byte, which depends on where the area ends
        self._prefixes: Counter[str] = Counter()  # of the long names
        self.layout_version = 0  # goes up when a number or array is removed or moves, for generated code

    def get(self, kind: type[V], name: str) -> V:
        variable = self._named[kind].get(name)
        if not isinstance(variable, kind):
            variable = self._named[kind][name] = kind(name)
        return variable

    def all_named(self) -> list[StoredVariable]:
        """Each variable that the program has named, whether or not it exists."""
        return [variable for named in self._named.values() for variable in named.values()]

    @property
    def names(self) -> list[str]:
        return [variable.name for variable in self.order]

    @property
    def room(self) -> int:
        return self.capacity - self.size - 3 * len(self.gosub_stack)

    def need(self, size: int) -> None:
        """Report 4 unless `size` bytes are free. If little is left, make the run loop check too."""
        spare = self.capacity - self.size - 3 * len(self.gosub_stack) - size
        if spare < LITTLE_ROOM:
            self._clock.ring()
            if spare <= 0:
                raise BasicError(Code.OUT_OF_MEMORY)

    def append(self, variable: StoredVariable, size: int) -> None:
        variable.rank, variable.size, variable.search_cost = len(self.order), size, self.search_cost
        self.order.append(variable)
        self.size += size
        self.search_cost += variable.passing_cost
        if len(variable.name) > 1 and type(variable) is Scalar:
            variable.search_cost += self._note_long_name(variable.name)

    def remove(self, variable: StoredVariable) -> None:
        if variable.rank >= 0:
            self._clock.work += costs.RECLAIM + self.byte_cost * variable.size
            self._close_gap(variable)
            variable.forget()
            self._note_new_layout()

    def clear(self) -> None:
        for variable in self.order:
            variable.forget()
        self.order.clear()
        self._prefixes.clear()
        self.end_mark, self.displacement = END_MARK, 0
        self.size, self.search_cost = 0, 0.0
        self._note_new_layout()

    def create_number(self, variable: Scalar) -> None:
        size = len(variable.name) + NUMBER_SIZE
        self.need(size + _STACK_FOR_NEW_NUMBER)
        self._clock.work += self.search_cost + costs.NEW_VARIABLE
        self.append(variable, size)

    def make_control(self, variable: Scalar) -> None:
        """Give a number room, where it stands, for a loop's limit and step."""
        self.need(LOOP_SIZE + _STACK_FOR_NEW_NUMBER)
        self._clock.work += costs.NEW_CONTROL + self.byte_cost * self._size_after(variable)
        variable.size += LOOP_SIZE
        self.size += LOOP_SIZE

    def set_string(self, variable: Text, value: bytes, workspace: int = 0) -> None:
        """Assign a string. The ROM adds the new one at the end, and only then reclaims the old one."""
        size, old_size = HEADER_SIZE + len(value), variable.size
        needed = size + workspace + _STACK_FOR_STRING
        if self.capacity - self.size - 3 * len(self.gosub_stack) - needed < LITTLE_ROOM:  # for speed
            self.need(needed)
        variable.value = value
        if not old_size:
            self._clock.work += self.search_cost + costs.STRING_ASSIGNMENT + self.byte_cost * size
            self.append(variable, size)
            return
        moved = size + size + old_size  # in reclaiming, the ROM moves as many bytes again as it frees
        self._clock.work += variable.search_cost + costs.STRING_ASSIGNMENT + costs.RECLAIM
        self._clock.work += self.byte_cost * moved
        if variable is self.order[-1]:
            self.size += size - old_size
            variable.size = size
        else:
            self._close_gap(variable)
            self.append(variable, size)

    def dimension(self, variable: Array | Text, sizes: tuple[int, ...]) -> None:
        """Make an array of zeros or spaces. Any old one must be gone already."""
        count = prod(sizes)
        size = HEADER_SIZE + 1 + 2 * len(sizes) + count * (NUMBER_SIZE if isinstance(variable, Array) else 1)
        self.need(size + _STACK_FOR_DIM + 2 * len(sizes))
        self._clock.work += self.search_cost + costs.DIMENSION * len(sizes) + self.byte_cost * size
        variable.sizes = sizes
        if isinstance(variable, Array):
            variable.values = [0] * count
        else:
            variable.cells = bytearray(b" " * count)
        self.append(variable, size)

    def _note_long_name(self, name: str) -> float:
        """Record a long name. Returns what the ROM spends to compare it with earlier, similar ones."""
        prefixes = [*accumulate(name[:_LETTERS_COMPARED])]
        namesakes, *letters = (self._prefixes[prefix] for prefix in prefixes)
        self._prefixes.update(prefixes)
        return costs.NAMESAKE_PASSED * namesakes + costs.NAME_LETTER_MATCHED * sum(letters)

    def _size_after(self, variable: StoredVariable) -> int:
        return sum(later.size for later in self.order[variable.rank + 1 :])

    def _close_gap(self, variable: StoredVariable) -> None:
        del self.order[variable.rank]
        self.size -= variable.size
        self.search_cost -= variable.passing_cost
        for later in self.order[variable.rank :]:
            later.rank -= 1
            later.search_cost -= variable.passing_cost
            self._clock.work += self.byte_cost * later.size
            if type(later) is not Text:
                self._note_new_layout()

    def _note_new_layout(self) -> None:
        self.layout_version += 1
        self._clock.ring()
