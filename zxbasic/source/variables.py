"""Saved variables as text, in the notation of BASin's `Var` lines: `a$: Str = "text"`."""

import math
import re
from collections.abc import Callable, Iterator

from zxbasic.source.escapes import characters
from zxbasic.source.numbers import SIZE, parse_number, show_number

# The top three bits of a variable's first byte give its kind, and the rest its first letter.
_KINDS = {"Str": 0x40, "Num": 0x60, "NumArray": 0x80, "StrArray": 0xC0, "NumFOR": 0xE0}
_LONG_NAME = 0xA0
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


def _numbers(data: bytes) -> str:
    return ", ".join(show_number(data[at : at + SIZE].ljust(SIZE)) for at in range(0, len(data), SIZE))


def _describe(area: bytes, show_text: Callable[[bytes], str]) -> tuple[str, int]:
    """The text of the first variable in `area`, and its size. Damage gives text that does not read back."""
    kind, name = area[0] & ~_LETTER, chr(area[0] & _LETTER | 0x60)
    end = 3 + int.from_bytes(area[1:3], "little")
    if kind == _KINDS["Str"]:
        return f'{name}$: Str = "{show_text(area[3:end])}"', end
    if kind == _KINDS["NumFOR"]:
        line, statement = (int.from_bytes(field, "little") for field in (area[16:18], area[18:19]))
        return f"{name}: NumFOR = {_numbers(area[1:16])}, {line}, {statement}", 1 + _FOR_SIZE
    if kind in (_KINDS["NumArray"], _KINDS["StrArray"]):
        start = 4 + 2 * int.from_bytes(area[3:4], "little")
        shape = ", ".join(str(int.from_bytes(area[at : at + 2], "little")) for at in range(4, start, 2))
        if kind == _KINDS["NumArray"]:
            return f"{name}: NumArray({shape}) = {_numbers(area[start:end])}", end
        return f'{name}$: StrArray({shape}) = "{show_text(area[start:end])}"', end
    start = 1
    if kind == _LONG_NAME:
        start += next((at for at, code in enumerate(area) if at and code & _LAST_LETTER), 0)
        name += bytes(code & ~_LAST_LETTER for code in area[1:start]).decode()
    return f"{name}: Num = {_numbers(area[start : start + SIZE])}", start + SIZE


def describe_variables(area: bytes, show_text: Callable[[bytes], str]) -> Iterator[str | bytes]:
    """The text of each variable, and then the bytes of any remainder that text cannot express."""
    while area:
        text, size = _describe(area, show_text)
        try:
            if parse_variable(text) != area[:size]:
                break
        except ValueError:
            break
        yield text
        area = area[size:]
    if area:
        yield area
