"""Strings at run time: slicing, joining, and the rows and parts of string variables.

A range comes as its two ends, with None for one that was left out; `a$(n)` has n for both.
"""

from collections.abc import Callable
from os.path import commonprefix
from typing import TYPE_CHECKING, TypeAlias

from zxbasic.reports import BasicError, Code
from zxbasic.runtime.state.variables import Text
from zxbasic.runtime.timing import costs

if TYPE_CHECKING:
    from zxbasic.runtime.execution.runtime import Runtime

Span: TypeAlias = tuple[int, int]  # a start and an end, as Python counts

BRIEF = 4  # characters, too few to be worth counting in a comparison

_STACK_FOR_JOIN = 43  # how deep the two stacks are when the ROM makes room for the result
_SHORT = 200  # so short a string cannot use up LITTLE_ROOM


def narrow(span: Span, *ends: int | None) -> Span:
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
    if first and last and first <= last <= len(text):  # for speed: the usual case of `narrow`
        return text[first - 1 : last]
    start, end = narrow((0, len(text)), first, last)
    return text[start:end]


def character(text: bytes, index: int) -> bytes:
    return cut(text, index, index)


def compare(rt: "Runtime", test: Callable[[bytes, bytes], bool], left: bytes, right: bytes) -> int:
    """A comparison that is charged for each character that the two strings begin with in common."""
    if left == right:
        rt.clock.work += costs.BYTE_COMPARED * len(left)
    elif left[:BRIEF] == right[:BRIEF]:
        rt.clock.work += costs.BYTE_COMPARED * len(commonprefix((left, right)))
    return 1 if test(left, right) else 0


def join(rt: "Runtime", copies: int, is_first: bool, left: bytes, right: bytes) -> bytes:
    """Each result stays in the workspace, after those that the statement has made before it."""
    joined, variables = left + right, rt.variables
    rt.clock.work += variables.byte_cost * (copies * len(joined))
    variables.workspace = used = len(joined) if is_first else len(joined) + variables.workspace
    if used > _SHORT:
        variables.need(used + _STACK_FOR_JOIN)
    return joined


def found(variable: Text) -> Text:
    if variable.rank < 0:
        raise BasicError(Code.VARIABLE_NOT_FOUND)
    return variable


def whole(rt: "Runtime", variable: Text) -> bytes:
    """A string variable without subscripts."""
    if variable.value is None:
        return read(variable, locate(rt, found(variable), False))
    rt.clock.work += variable.search
    return variable.value


def element(rt: "Runtime", variable: Text, index: int) -> bytes:
    """`a$(n)`: a character of a string, or a row of an array."""
    text = variable.value
    if text is None or not 0 < index <= len(text):
        return read(variable, locate_row(rt, variable, index))
    rt.clock.work += variable.search
    return text[index - 1 : index]


def part(rt: "Runtime", variable: Text, first: int | None, last: int | None) -> bytes:
    """`a$(first TO last)`."""
    if variable.value is None:
        return read(variable, locate(rt, variable, True, first, last))
    rt.clock.work += variable.search
    return cut(variable.value, first, last)


def checked_row(variable: Text, position: int, index: int) -> int:
    """The ROM checks each row's subscript before it evaluates the next."""
    if position < len(variable.sizes) - 1 and not 0 < index <= variable.sizes[position]:
        raise BasicError(Code.SUBSCRIPT_WRONG)
    return index


def locate_row(rt: "Runtime", variable: Text, row: int) -> Span:
    """For speed: `locate` for `a$(row)`, the usual way to keep a list of words."""
    sizes = variable.sizes
    if len(sizes) != 2 or not 0 < row <= sizes[0]:
        return locate(rt, variable, False, row)
    rt.clock.work += variable.search + costs.CHARACTER_ROW + costs.WHOLE_ROW
    return (row - 1) * sizes[1], row * sizes[1]


def locate_cell(rt: "Runtime", variable: Text, row: int, column: int) -> Span:
    """For speed: `locate` for `a$(row,column)`, the usual way to keep a map."""
    match variable.sizes:
        case (rows, columns) if 0 < row <= rows and 0 < column <= columns:
            rt.clock.work += variable.search + costs.CHARACTER_ROW
            end = (row - 1) * columns + column
            return end - 1, end
    return locate(rt, variable, False, row, column)


def locate(rt: "Runtime", variable: Text, has_range: bool, *subscripts: int | None) -> Span:
    """The characters that a variable's subscripts name. With `has_range`, the last two are its ends."""
    rt.clock.work += variable.search
    if len(variable.sizes) < 2 and len(subscripts) == 1 + has_range:  # for speed: a plain slice
        return narrow((0, len(variable.value or variable.cells)), *subscripts)
    *rows, length = variable.sizes or (len(variable.value or b""),)
    indices = subscripts[:-2] if has_range else subscripts
    if rows:
        is_sliced = len(subscripts) > len(rows)
        rt.clock.work += costs.CHARACTER_ROW * len(rows) + (0.0 if is_sliced else costs.WHOLE_ROW)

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


def read(variable: Text, span: Span) -> bytes:
    start, end = span
    return bytes(variable.cells[start:end]) if variable.value is None else variable.value[start:end]


def fitted(text: bytes, length: int) -> bytes:
    """Cut short or padded with spaces: what the manual calls Procrustean assignment."""
    return text[:length].ljust(length)


def overwrite(rt: "Runtime", variable: Text, span: Span, text: bytes) -> None:
    start, end = span
    rt.clock.work += costs.SLICE_ASSIGNMENT + rt.variables.byte_cost * (
        2 * (end - start) + min(len(text), end - start)
    )
    if end - start > _SHORT:
        rt.variables.need(end - start + _STACK_FOR_JOIN)
    if variable.value is None:
        variable.cells[start:end] = fitted(text, end - start)
    else:
        variable.value = variable.value[:start] + fitted(text, end - start) + variable.value[end:]


def assign(rt: "Runtime", variable: Text, text: bytes, has_joined: bool) -> None:
    """LET a$=text. What the statement has joined is still in the workspace, taking up room."""
    if variable.sizes:
        overwrite(rt, variable, locate(rt, variable, False), text)
    else:
        rt.variables.set_string(variable, text, rt.variables.workspace if has_joined else 0)
