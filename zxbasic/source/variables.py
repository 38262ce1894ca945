"""Saved variables as bytes, and as text in the notation of BASin's `Var` lines: `a$: Str = "text"`."""

import math
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from zxbasic.source.escapes import characters
from zxbasic.source.numbers import SIZE, parse_number, show_number

# The top three bits of a variable's first byte give its kind, and the rest its first letter.
_KINDS = {"Str": 0x40, "Num": 0x60, "NumArray": 0x80, "StrArray": 0xC0, "NumFOR": 0xE0}
_LONG_NAME = 0xA0
_END_MARK = 0x80
_LETTER = 0x1F
_LAST_LETTER = 0x80  # is added to the last character of a long name
_FOR_SIZE = 3 * SIZE + 3
_DEFINITION = r"([A-Za-z][A-Za-z0-9 ]*)\$? *: *(\w+) *(?:\(([0-9, ]+)\))? *= *(.*)"


def _word(value: int) -> bytes:
    if not 0 <= value <= 0xFFFF:
        raise ValueError(f"{value} does not fit in two bytes")
    return value.to_bytes(2, "little")


def _with_length(data: bytes) -> bytes:
    return _word(len(data)) + data


def _string(text: str) -> bytes:
    if len(text) < 2 or text[0] != '"' or text[-1] != '"':
        raise ValueError("its text is not in quotes")
    return characters(text[1:-1])


def _string_elements(text: str, count: int) -> bytes:
    """The characters of a string array, given as one string or as several with commas between them."""
    whole = _string(text)
    return whole if len(whole) == count else _string(re.sub(r'"\s*,\s*"', "", text))


def _array(shape: list[int], elements: bytes, size: int) -> bytes:
    if not shape or len(elements) != math.prod(shape) * size:
        raise ValueError(f"it has {len(elements) // size} elements, which do not fit its dimensions")
    return _with_length(bytes([len(shape)]) + b"".join(map(_word, shape)) + elements)


def _value(kind: str, shape: list[int], text: str) -> bytes:
    match kind:
        case "Num":
            return parse_number(text)
        case "Str":
            return _with_length(_string(text))
        case "NumArray":
            return _array(shape, b"".join(map(parse_number, text.split(","))), SIZE)
        case "StrArray":
            return _array(shape, _string_elements(text, math.prod(shape)), 1)
    if text.count(",") != 4:
        raise ValueError("it needs a value, a limit, a step, a line and a statement")
    *numbers, line, statement = text.split(",")
    return b"".join(map(parse_number, numbers)) + _word(int(line)) + bytes([int(statement)])


def parse_variable(text: str) -> bytes:
    """One variable as it lies in the variables area. Raises ValueError."""
    found = re.fullmatch(_DEFINITION, text.strip())
    kind = next((kind for kind in _KINDS if found and kind.lower() == found[2].lower()), None)
    if not found or not kind:
        raise ValueError("it is not of the form name: Kind = value")
    name = found[1].replace(" ", "").lower().encode()
    value = _value(kind, [int(size) for size in re.findall("[0-9]+", found[3] or "")], found[4])
    if len(name) == 1:
        return bytes([_KINDS[kind] | name[0] & _LETTER]) + value
    if kind != "Num":
        raise ValueError("only a number may have a long name")
    return bytes([_LONG_NAME | name[0] & _LETTER, *name[1:-1], name[-1] | _LAST_LETTER]) + value


class VariableFields(NamedTuple):
    """One variable of a variables area, taken apart."""

    name: str  # with the $ of a string
    kind: str  # as BASin calls it, such as "NumArray"
    shape: tuple[int, ...]  # an array's sizes
    contents: bytes  # its characters, or its numbers. A FOR variable has a value, a limit and a step
    loop: tuple[int, ...]  # the line and the statement that a FOR variable's NEXT goes back to
    stored: bytes  # all of its bytes

    @property
    def numbers(self) -> list[bytes]:
        """The five bytes of each number in `contents`."""
        return [self.contents[at : at + SIZE].ljust(SIZE) for at in range(0, len(self.contents), SIZE)]


def split_variables(area: bytes) -> Iterator[VariableFields]:
    """Each variable in a variables area, up to an end mark or a byte that begins no kind of variable."""
    while area and area[0] != _END_MARK and area[0] >= _KINDS["Str"]:
        yield (variable := _first_variable(area))
        area = area[len(variable.stored) :]


def _first_variable(area: bytes) -> VariableFields:
    def word(at: int) -> int:
        return int.from_bytes(area[at : at + 2], "little")

    bits, name = area[0] & ~_LETTER, chr(area[0] & _LETTER | 0x60)
    kind = next((kind for kind in _KINDS if _KINDS[kind] == bits), "Num")
    if kind == "NumFOR":
        loop = word(1 + 3 * SIZE), int.from_bytes(area[_FOR_SIZE : 1 + _FOR_SIZE])
        return VariableFields(name, kind, (), area[1 : 1 + 3 * SIZE], loop, area[: 1 + _FOR_SIZE])
    if kind == "Num":
        start = 1
        if bits == _LONG_NAME:
            start += next((at for at, code in enumerate(area) if at and code & _LAST_LETTER), 0)
            name += bytes(code & ~_LAST_LETTER for code in area[1:start]).decode()
        return VariableFields(name, kind, (), area[start : start + SIZE], (), area[: start + SIZE])
    start, end = 3 if kind == "Str" else 4 + 2 * int.from_bytes(area[3:4]), 3 + word(1)
    name += "" if kind == "NumArray" else "$"
    return VariableFields(name, kind, tuple(map(word, range(4, start, 2))), area[start:end], (), area[:end])


def _describe(variable: VariableFields, show_text: Callable[[bytes], str]) -> str:
    """A variable as text. If it is damaged, the text does not read back as the same bytes."""
    if variable.name.endswith("$"):
        value = f'"{show_text(variable.contents)}"'
    else:
        value = ", ".join([*map(show_number, variable.numbers), *map(str, variable.loop)])
    shape = f"({', '.join(map(str, variable.shape))})" if variable.shape else ""
    return f"{variable.name}: {variable.kind}{shape} = {value}"


def describe_variables(area: bytes, show_text: Callable[[bytes], str]) -> Iterator[str | bytes]:
    """The text of each variable, and then the bytes of any remainder that text cannot express."""
    described = 0
    for variable in split_variables(area):
        text = _describe(variable, show_text)
        try:
            if parse_variable(text) != variable.stored:
                break
        except ValueError:
            break
        yield text
        described += len(variable.stored)
    if remainder := area[described:]:
        yield remainder
