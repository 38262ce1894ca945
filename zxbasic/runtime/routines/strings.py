"""Strings at run time: slicing, joining, and the rows and parts of string variables.

A range comes as its two ends, with None for one that was left out; `a$(n)` has n for both.
"""

from typing import TypeAlias

from zxbasic.machine.clock import Clock
from zxbasic.reports import BasicError, Code
from zxbasic.runtime import MachinePart
from zxbasic.runtime.state.variables import Text, Variables
from zxbasic.runtime.timing import costs
from zxbasic.runtime.timing.formulas import row_cost

Extent: TypeAlias = tuple[int, int]  # a start and an end, as Python counts


_STACK_FOR_JOIN = 43  # how deep the two stacks are when the ROM makes room for the result
_SHORT = 200  # bytes; less than LITTLE_ROOM, so a shorter string needs no test for room


def narrow(span: Extent, *ends: int | None) -> Extent:
    """The part of a span that a range or an index names. A backward range is empty, wherever it lies."""
    (start, end), first, last = span, ends[0], ends[-1]
    first = 1 if first is None else first
    last = end - start if last is None else last
    if last < first:
        return start, start
    if first < 1 or last > end - start:
        raise BasicError(Code.SUBSCRIPT_WRONG)
    return start + first - 1, start + last


def cut(text: bytes, first: int | None, last: int | None) -> bytes:
    if first and first <= (len(text) if last is None else last) <= len(text):  # for speed: the usual case
        return text[first - 1 : last]
    start, end = narrow((0, len(text)), first, last)
    return text[start:end]


def character(text: bytes, index: int) -> bytes:
    return text[index - 1 : index] if 0 < index <= len(text) else cut(text, index, index)


def whole(variable: Text) -> bytes:
    """A string variable without subscripts."""
    if variable.value is not None:
        return variable.value
    if len(variable.sizes) == 1:  # for speed: a string of fixed length
        return bytes(variable.cells[: variable.sizes[0]])
    return read(variable, locate(variable))


def element(variable: Text, index: int) -> bytes:
    """`a$(n)`: a character of a string, or a row of an array."""
    text = variable.value
    if text is None or not 0 < index <= len(text):
        return read(variable, locate_row(variable, index))
    return text[index - 1 : index]


def part(variable: Text, first: int | None, last: int | None) -> bytes:
    """`a$(first TO last)`."""
    if variable.value is None:
        return read(variable, locate(variable, first, last, has_range=True))
    return cut(variable.value, first, last)


def checked_row(variable: Text, position: int, index: int) -> int:
    """The ROM checks each row's subscript before it evaluates the next."""
    if position < len(variable.sizes) - 1 and not 0 < index <= variable.sizes[position]:
        raise BasicError(Code.SUBSCRIPT_WRONG)
    return index


def locate_row(variable: Text, row: int) -> Extent:
    """For speed: `locate` for `a$(row)`, the usual way to keep a list of words."""
    sizes = variable.sizes
    if len(sizes) == 1 and 0 < row <= len(variable.cells):  # each row of such an array is one character
        return row - 1, row
    if len(sizes) != 2 or not 0 < row <= sizes[0]:
        return locate(variable, row)
    return (row - 1) * sizes[1], row * sizes[1]


def locate_cell(variable: Text, row: int, column: int) -> Extent:
    """For speed: `locate` for `a$(row,column)`, the usual way to keep a map."""
    match variable.sizes:
        case (rows, columns) if 0 < row <= rows and 0 < column <= columns:
            end = (row - 1) * columns + column
            return end - 1, end
    return locate(variable, row, column)


def locate_in_row(variable: Text, row: int, first: int | None, last: int | None) -> Extent:
    """For speed: `locate` for `a$(row,first TO last)`, the usual way to scroll a row."""
    if len(variable.sizes) != 2:
        return locate(variable, row, first, last, has_range=True)
    return narrow(locate_row(variable, row), first, last)


def locate(variable: Text, *subscripts: int | None, has_range: bool = False) -> Extent:
    """The characters that a variable's subscripts name. With `has_range`, the last two are its ends."""
    if len(variable.sizes) < 2 and len(subscripts) == 1 + has_range:  # for speed: a plain slice
        return narrow((0, len(variable.value or variable.cells)), *subscripts)
    *rows, length = variable.sizes or (len(variable.value or b""),)
    indices = subscripts[:-2] if has_range else subscripts

    row = 0
    for size, index in zip(rows, indices, strict=False):
        if not index or index > size:
            raise BasicError(Code.SUBSCRIPT_WRONG)
        row = row * size + index - 1
    if len(indices) < len(rows):
        nothing_to_read = has_range and subscripts[-2] is None
        raise BasicError(Code.NONSENSE if nothing_to_read else Code.SUBSCRIPT_WRONG)
    if len(indices) + has_range > len(rows) + 1:
        raise BasicError(Code.NONSENSE)

    span = row * length, (row + 1) * length
    if has_range:
        return narrow(span, *subscripts[-2:])
    return narrow(span, indices[-1]) if len(indices) > len(rows) else span


def read(variable: Text, span: Extent) -> bytes:
    start, end = span
    return bytes(variable.cells[start:end]) if variable.value is None else variable.value[start:end]


def fitted(text: bytes, length: int) -> bytes:
    """Cut short or padded with spaces: what the manual calls Procrustean assignment."""
    return text[:length].ljust(length)


class Strings(MachinePart):
    """The operations that copy characters, and so need room and take time by their length."""

    clock: Clock
    variables: Variables

    def join(self, copies: int, is_first: bool, left: bytes, right: bytes) -> bytes:
        """`left + right`. Each result stays in the workspace, after the statement's earlier ones."""
        joined, variables = left + right, self.variables
        length = len(joined)
        self.clock.work += variables.byte_cost * (copies * length)
        variables.workspace = used = length if is_first else length + variables.workspace
        if used > _SHORT:
            variables.need(used + _STACK_FOR_JOIN)
        return joined

    def assign(self, variable: Text, text: bytes, has_joined: bool) -> None:
        """LET a$=text. What the statement has joined is still in the workspace, taking up room."""
        if variable.sizes:
            self.clock.work += variable.search_cost + row_cost(len(variable.sizes), 0)
            self.overwrite(variable, locate(variable), text)
        else:
            self.variables.set_string(variable, text, self.variables.workspace if has_joined else 0)

    def overwrite(self, variable: Text, span: Extent, text: bytes) -> None:
        """LET a$(first TO last)=text. The variable keeps its length."""
        start, end = span
        length = end - start
        self.clock.work += costs.SLICE_ASSIGNMENT + self.variables.byte_cost * (
            2 * length + min(len(text), length)
        )
        if length > _SHORT:
            self.variables.need(length + _STACK_FOR_JOIN)
        if variable.value is None:
            variable.cells[start:end] = fitted(text, length)
        else:
            variable.value = variable.value[:start] + fitted(text, length) + variable.value[end:]
