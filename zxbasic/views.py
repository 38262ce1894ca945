"""What `Spectrum.memory`, `.variables` and `.evaluate` give: BASIC's state as Python values."""

import re
from collections.abc import Callable, Iterable, Iterator, MutableMapping, Sequence
from math import isfinite, prod
from typing import Any, TypeAlias, overload

from zxbasic import formats
from zxbasic.arithmetic import Number, pack, unpack
from zxbasic.arithmetic.number import MAX_INTEGER, SMALLEST, TOO_BIG
from zxbasic.arithmetic.operators import SPLITTER
from zxbasic.errors import EvaluationError, ListingError, ZXBasicError
from zxbasic.language.charset import FIRST_BLOCK, encode, from_unicode, to_unicode
from zxbasic.language.keywords import KEYWORDS
from zxbasic.language.parser import check_expression
from zxbasic.language.syntax_error import BadSyntax
from zxbasic.machine.memory import SIZE
from zxbasic.reports import BasicError, Code, Report
from zxbasic.runtime.execution.loop import deep_recursion
from zxbasic.runtime.expressions.translator import Environment, Translator
from zxbasic.runtime.routines.strings import Strings
from zxbasic.runtime.state.addresses import WatchedAddresses
from zxbasic.runtime.state.progress import Progress
from zxbasic.runtime.state.variables import NUMBER_SIZE, Array, Scalar, StoredVariable, Text, Variables
from zxbasic.runtime.suspension import Interruption
from zxbasic.source.escapes import Escapes
from zxbasic.source.source_map import SourceMap

Value: TypeAlias = "int | float | str | list[Value]"

_PRIVATE_USE = 0xE000  # Unicode's area for characters that have no standard meaning
_STACK_FOR_DIM = 20  # bytes: enough for the machine stack during a DIM
_KEY = re.compile(r"[a-z][a-z0-9]*|[a-z]\$?(\(\))?")


class Memory:
    """All 65,536 addresses, always up to date. Reading an index or a slice is PEEK, and writing is POKE."""

    def __init__(self, addresses: WatchedAddresses, on_edit: Callable[[], None]) -> None:
        self._addresses, self._on_edit = addresses, on_edit

    def __len__(self) -> int:
        return SIZE

    def __bytes__(self) -> bytes:
        return self._addresses.look(0, SIZE)

    def __iter__(self) -> Iterator[int]:
        return iter(bytes(self))

    @overload
    def __getitem__(self, index: int) -> int: ...
    @overload
    def __getitem__(self, index: slice) -> bytes: ...
    def __getitem__(self, index: int | slice) -> int | bytes:
        if not isinstance(index, slice):
            return self._addresses.look(_address(index), 1)[0]
        wanted = range(SIZE)[index]
        return self._addresses.look(wanted.start, len(wanted)) if wanted.step == 1 else bytes(self)[index]

    def __setitem__(self, index: int | slice, value: int | Iterable[int]) -> None:
        addresses = range(SIZE)[index] if isinstance(index, slice) else [_address(index)]
        values = bytes(value if isinstance(value, Iterable) else [value])
        if len(values) != len(addresses):
            raise ValueError(f"{len(values)} bytes cannot fill {len(addresses)} addresses")
        self._on_edit()
        for address, byte in zip(addresses, values, strict=True):
            self._addresses.poke(address, byte)


def _address(index: int) -> int:
    """A negative index counts down from the top of memory, as in any sequence."""
    if not -SIZE <= index < SIZE:
        raise IndexError(f"there is no address {index}: they run from 0 to {SIZE - 1}")
    return index % SIZE


_NOT_IN_UNICODE = frozenset((*range(32), FIRST_BLOCK, *KEYWORDS))


def to_text(codes: bytes | bytearray) -> str:
    """A BASIC string as a Python one, with a different character for each code so that nothing is lost."""
    return "".join(_stand_in(code) if code in _NOT_IN_UNICODE else to_unicode(code) for code in codes)


def to_codes(text: str) -> bytes:
    """The reverse of `to_text`."""
    stand_ins = {_stand_in(code): code for code in _NOT_IN_UNICODE}
    return bytes(stand_ins[c] if c in stand_ins and from_unicode(c) is None else encode(c)[0] for c in text)


def _stand_in(code: int) -> str:
    """The character for a code that has none of its own: a control code, a keyword or the blank block."""
    return chr(code) if code < 32 else chr(_PRIVATE_USE + code)


def to_number(value: Any) -> Number:
    """The nearest number that a Spectrum can hold."""
    if not isinstance(value, int | float):
        raise TypeError(f"expected a number, not {type(value).__name__}")
    if not (abs(value) < TOO_BIG * (1 - 2**-33) and isfinite(value)):
        raise ValueError(f"{value} is too big for a Spectrum")
    if abs(value) <= MAX_INTEGER and value == int(value):
        return int(value)
    split = value * SPLITTER  # the next line then rounds to 32 bits, by Veltkamp's method
    return unpack(pack(split - (split - value))) if abs(value) >= SMALLEST else 0


def evaluate(
    environment: Environment, progress: Progress, expression: str, source_map: SourceMap | None = None
) -> int | float | str:
    """The value of an expression. The clock, and any statement that has stopped half-way, are undisturbed."""
    escapes = Escapes(labels=source_map.labels, addresses=source_map.assembly.labels) if source_map else None
    try:
        node = check_expression(formats.tokenise(expression, environment.variables.names, escapes))
    except BadSyntax as error:
        raise ListingError("<expression>", 1, 1, error.cause, expression, error.hint) from None
    depth, stray_values = len(progress.calls), progress.stray_values
    try:
        with deep_recursion, environment.clock.stopped(), environment.journal.set_aside():
            value = Translator(environment).expression(node).closure(environment.clock)()
    except (BasicError, RecursionError, Interruption) as error:
        raise EvaluationError(Report.numbered(getattr(error, "code", Code.OUT_OF_MEMORY), 0, 1)) from None
    finally:
        progress.calls[depth:], progress.stray_values = [], stray_values
    return to_text(value) if isinstance(value, bytes) else value


class VariablesView(MutableMapping[str, Value]):
    """BASIC's variables by name: "a", "total", "a$", and "a()" or "a$()" for arrays, which are lists.

    A defined word that stands for a variable's name may be used for it. One that stands for anything else
    is no key, so that no variable is made which the program could never see.
    """

    def __init__(
        self,
        variables: Variables,
        strings: Strings,
        on_edit: Callable[[], None],
        expand_words: Callable[[str], str],
    ) -> None:
        self._expand_words = expand_words
        self._variables, self._strings, self._on_edit = variables, strings, on_edit

    def __iter__(self) -> Iterator[str]:
        keys = map(_key, self._variables.order)
        # A POKE may have made a name that BASIC cannot spell.
        return iter([key for key in keys if _KEY.fullmatch(key)])

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        return repr(dict(self))

    def __getitem__(self, key: str) -> Value:
        variable = self._existing(key)
        if isinstance(variable, Scalar):
            return variable.value or 0
        if isinstance(variable, Array):
            return _nested(list(variable.values), variable.sizes)
        if variable.value is not None:
            return to_text(variable.value)
        *sizes, width = variable.sizes
        rows: list[Value] = [
            to_text(variable.cells[at : at + width]) for at in range(0, len(variable.cells), width)
        ]
        return _nested(rows, sizes) if sizes else rows[0]

    def __setitem__(self, key: str, value: Value) -> None:
        variable = self._variable(key)
        self._on_edit()
        try:
            if isinstance(variable, Scalar):
                number = to_number(value)
                if variable.value is None:
                    self._variables.create_number(variable)
                variable.value = number
            elif self._expand_words(key).endswith(")"):
                self._set_array(variable, value)
            elif isinstance(variable, Text):
                self._strings.assign(variable, _codes_of_string(value), has_joined=False)
        except BasicError:
            raise ZXBasicError(f"4 Out of memory: there is no room for {key}") from None

    def __delitem__(self, key: str) -> None:
        self._on_edit()
        self._variables.remove(self._existing(key))

    def set_element(self, key: str, subscripts: Sequence[int], value: Value) -> None:
        """Set one number or string of an array, as LET does. Subscripts count from 1. Raises IndexError."""
        array = self._existing(key)
        if isinstance(array, Scalar) or not array.sizes:
            raise KeyError(key)
        sizes = array.sizes if isinstance(array, Array) else array.sizes[:-1]
        if len(subscripts) != len(sizes) or not all(
            0 < at <= size for at, size in zip(subscripts, sizes, strict=True)
        ):
            raise IndexError(f"{key} has no such element")
        index = sum((at - 1) * prod(sizes[place + 1 :]) for place, at in enumerate(subscripts))
        self._on_edit()
        if isinstance(array, Array):
            array.values[index] = to_number(value)
        else:
            width = array.sizes[-1]
            array.cells[index * width : (index + 1) * width] = _codes_of_string(value)[:width].ljust(width)

    def _set_array(self, variable: Array | Text, value: Value) -> None:
        sizes, elements = _flattened(value)
        if isinstance(variable, Array):
            numbers = [to_number(element) for element in elements]
            if not sizes:
                raise TypeError("a numeric array takes a list")
            self._dimension(variable, sizes, NUMBER_SIZE * len(numbers))
            variable.values = numbers
        else:
            rows = [_codes_of_string(element) for element in elements]
            width = max(1, *map(len, rows))
            self._dimension(variable, (*sizes, width), width * len(rows))
            variable.cells[:] = b"".join(row.ljust(width) for row in rows)

    def _dimension(self, variable: Array | Text, sizes: tuple[int, ...], data_size: int) -> None:
        """Make a new array in place of the old one, which is kept if there is no room."""
        self._variables.need(data_size + 4 * len(sizes) + _STACK_FOR_DIM - variable.size)
        self._variables.remove(variable)
        self._variables.dimension(variable, sizes)

    def _variable(self, key: str) -> Scalar | Array | Text:
        """The variable that a key names, whether or not BASIC has made it yet."""
        name = self._expand_words(key).replace(" ", "").lower()
        if not _KEY.fullmatch(name):
            raise KeyError(key)
        if "$" in name:
            return self._variables.get(Text, name[:2])
        return (
            self._variables.get(Array, name[0]) if name.endswith(")") else self._variables.get(Scalar, name)
        )

    def _existing(self, key: str) -> Scalar | Array | Text:
        variable = self._variable(key)
        if variable.rank < 0:
            raise KeyError(key)
        return variable


def _key(variable: StoredVariable) -> str:
    """Its name in a `VariablesView`."""
    return variable.name + "()" if isinstance(variable, Array | Text) and variable.sizes else variable.name


def _codes_of_string(value: Value) -> bytes:
    if not isinstance(value, str):
        raise TypeError(f"expected a string, not {type(value).__name__}")
    return to_codes(value)


def _nested(values: list[Value], sizes: Sequence[int]) -> list[Value]:
    """An array's elements as lists within lists, with one level for each of its sizes."""
    for size in reversed(sizes[1:]):
        values = [values[at : at + size] for at in range(0, len(values), size)]
    return values


def _flattened(value: Value) -> tuple[tuple[int, ...], list[Value]]:
    """The reverse of `_nested`: the sizes of lists within lists, and their elements in order."""
    sizes: list[int] = []
    elements = [value]
    while isinstance(elements[0], list | tuple):
        sizes.append(len(elements[0]))
        rows = [row for row in elements if isinstance(row, list | tuple) and len(row) == sizes[-1]]
        elements = [element for row in rows for element in row]
        if not elements or len(elements) != prod(sizes):
            raise ValueError("an array's rows must all be the same length, and not empty")
    return tuple(sizes), elements
