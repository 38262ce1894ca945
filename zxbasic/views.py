"""A Spectrum's memory, variables and expressions, as Python values."""

import re
from collections.abc import Iterable, Iterator, MutableMapping, Sequence
from math import isfinite, prod
from typing import Any, TypeAlias, overload

from zxbasic import formats
from zxbasic.arithmetic import Number, pack, unpack
from zxbasic.arithmetic.number import MAX_INTEGER, SMALLEST, TOO_BIG
from zxbasic.arithmetic.operators import SPLITTER
from zxbasic.errors import EvaluationError, ListingError, ZXBasicError
from zxbasic.language.charset import FIRST_BLOCK, encode, from_unicode, to_unicode
from zxbasic.language.keywords import KEYWORDS
from zxbasic.language.parser import BadSyntax, check_expression
from zxbasic.machine.memory import SIZE
from zxbasic.reports import BasicError, Code, Report
from zxbasic.runtime.compiler.expressions import Compiler, Environment
from zxbasic.runtime.execution.recursion import deep_recursion
from zxbasic.runtime.routines.strings import Strings
from zxbasic.runtime.state.addresses import WatchedAddresses
from zxbasic.runtime.state.progress import Progress
from zxbasic.runtime.state.variables import NUMBER_SIZE, Array, Scalar, Text, Variable, Variables
from zxbasic.runtime.suspension import Interruption

Value: TypeAlias = "int | float | str | list[Value]"

_NAME = re.compile(r"[a-z][a-z0-9]*|[a-z]\$?(\(\))?")


class Memory:
    """The 64K map, always current. Reading is PEEK, and writing is POKE."""

    def __init__(self, addresses: WatchedAddresses) -> None:
        self._addresses = addresses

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
        for address, byte in zip(addresses, values, strict=True):
            self._addresses.poke(address, byte)


def _address(index: int) -> int:
    if not -SIZE <= index < SIZE:
        raise IndexError(f"there is no address {index}: they run from 0 to {SIZE - 1}")
    return index % SIZE


_NOT_IN_UNICODE = frozenset((*range(32), FIRST_BLOCK, *KEYWORDS))


def to_text(codes: bytes | bytearray) -> str:
    """A BASIC string for Python. Control codes, keywords and the blank block keep their own code points."""
    return "".join(_kept(code) if code in _NOT_IN_UNICODE else to_unicode(code) for code in codes)


def to_codes(text: str) -> bytes:
    kept = {_kept(code): code for code in _NOT_IN_UNICODE}
    return bytes(kept[c] if c in kept and from_unicode(c) is None else encode(c)[0] for c in text)


def _kept(code: int) -> str:
    return chr(code) if code < 32 else chr(0xE000 + code)  # the private use area


def to_number(value: Any) -> Number:
    """The nearest number that a Spectrum can hold."""
    if not isinstance(value, int | float):
        raise TypeError(f"expected a number, not {type(value).__name__}")
    if not (abs(value) < TOO_BIG * (1 - 2**-33) and isfinite(value)):
        raise ValueError(f"{value} is too big for a Spectrum")
    if abs(value) <= MAX_INTEGER and value == int(value):
        return int(value)
    split = value * SPLITTER  # Veltkamp's way of rounding to 32 bits
    return unpack(pack(split - (split - value))) if abs(value) >= SMALLEST else 0


def evaluate(environment: Environment, progress: Progress, expression: str) -> int | float | str:
    try:
        node = check_expression(formats.tokenise(expression, environment.variables.names))
    except BadSyntax as error:
        raise ListingError("<expression>", 1, 1, error.cause, expression, error.hint) from None
    depth, stray_values = len(progress.calls), progress.stray_values
    try:
        with deep_recursion, environment.clock.stopped(), environment.journal.set_aside():
            value = Compiler(environment).expression(node).closure(environment.clock)()
    except (BasicError, RecursionError, Interruption) as error:
        raise EvaluationError(Report.numbered(getattr(error, "code", Code.OUT_OF_MEMORY), 0, 1)) from None
    finally:
        progress.calls[depth:], progress.stray_values = [], stray_values
    return to_text(value) if isinstance(value, bytes) else value


class VariablesView(MutableMapping[str, Value]):
    """BASIC's variables by name: "a", "total", "a$", and "a()" or "a$()" for arrays, which are lists."""

    def __init__(self, variables: Variables, strings: Strings) -> None:
        self._variables, self._strings = variables, strings

    def __iter__(self) -> Iterator[str]:
        keys = map(_key, self._variables.order)
        return iter([key for key in keys if _NAME.fullmatch(key)])  # a POKE can make any other name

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
        try:
            if isinstance(variable, Scalar):
                number = to_number(value)
                if variable.value is None:
                    self._variables.create_number(variable)
                variable.value = number
            elif key.endswith(")"):
                self._set_array(variable, value)
            elif isinstance(variable, Text):
                self._strings.assign(variable, _string(value), has_joined=False)
        except BasicError:
            raise ZXBasicError(f"4 Out of memory: there is no room for {key}") from None

    def __delitem__(self, key: str) -> None:
        self._variables.remove(self._existing(key))

    def _set_array(self, variable: Array | Text, value: Value) -> None:
        sizes, leaves = _flattened(value)
        if isinstance(variable, Array):
            numbers = [to_number(leaf) for leaf in leaves]
            if not sizes:
                raise TypeError("a numeric array takes a list")
            self._dimension(variable, sizes, NUMBER_SIZE * len(numbers))
            variable.values = numbers
        else:
            rows = [_string(leaf) for leaf in leaves]
            width = max(1, *map(len, rows))
            self._dimension(variable, (*sizes, width), width * len(rows))
            variable.cells[:] = b"".join(row.ljust(width) for row in rows)

    def _dimension(self, variable: Array | Text, sizes: tuple[int, ...], data_size: int) -> None:
        self._variables.need(data_size + 4 * len(sizes) + 20 - variable.size)  # before the old one is lost
        self._variables.remove(variable)
        self._variables.dimension(variable, sizes)

    def _variable(self, key: str) -> Scalar | Array | Text:
        name = key.replace(" ", "").lower()
        if not _NAME.fullmatch(name):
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


def _key(variable: Variable) -> str:
    return variable.name + "()" if isinstance(variable, Array | Text) and variable.sizes else variable.name


def _string(value: Value) -> bytes:
    if not isinstance(value, str):
        raise TypeError(f"expected a string, not {type(value).__name__}")
    return to_codes(value)


def _nested(values: list[Value], sizes: Sequence[int]) -> list[Value]:
    for size in reversed(sizes[1:]):
        values = [values[at : at + size] for at in range(0, len(values), size)]
    return values


def _flattened(value: Value) -> tuple[tuple[int, ...], list[Value]]:
    """The sizes of nested lists, and their leaves in order."""
    sizes: list[int] = []
    leaves = [value]
    while isinstance(leaves[0], list | tuple):
        sizes.append(len(leaves[0]))
        rows = [row for row in leaves if isinstance(row, list | tuple) and len(row) == sizes[-1]]
        leaves = [leaf for row in rows for leaf in row]
        if not leaves or len(leaves) != prod(sizes):
            raise ValueError("an array's rows must all be the same length, and not empty")
    return tuple(sizes), leaves
