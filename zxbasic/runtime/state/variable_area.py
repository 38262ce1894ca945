"""The variables as bytes in memory, in the ROM's format.

The top three bits of a variable's first byte give its kind, and the other five its first letter:

    011 number           five bytes
    101 long name        the other letters, the last with its top bit set; five bytes
    111 control          value, limit and step; line; statement
    100 array            length; number of dimensions; each size; five bytes an element
    010 string           length; characters
    110 character array  length; number of dimensions; each size; characters
"""

import struct
from collections.abc import Callable
from functools import lru_cache
from math import prod

from zxbasic.arithmetic import Number, pack, unpack
from zxbasic.machine.memory import END_MARK, SIZE, word, write
from zxbasic.runtime.state.program import Destination
from zxbasic.runtime.state.variables import (
    HEADER_SIZE,
    LOOP_SIZE,
    NUMBER_SIZE,
    Array,
    Scalar,
    StoredVariable,
    Text,
    Variables,
)
from zxbasic.sysvars import E_LINE, VARS

STRING, NUMBER, ARRAY, LONG_NAME, CHARACTER_ARRAY, CONTROL = range(0x40, 0x100, 0x20)
_KIND, _LETTER, _LAST_LETTER = 0xE0, 0x1F, 0x80  # bits
_LIMIT, _STEP, _LINE, _STATEMENT = 6, 11, 16, 18  # offsets in a control variable


class Unreadable(StoredVariable):
    """Bytes among the variables that BASIC cannot reach, such as a second variable of one name."""

    __slots__ = ("image",)

    def __init__(self, image: bytes) -> None:
        super().__init__("")
        self.image = image


def first_byte(kind: int, name: str) -> int:
    """The byte with which a variable begins in memory."""
    return kind | ord(name[0]) & _LETTER


def split_area(area: bytes) -> list[bytes]:
    """Each variable's bytes, up to the end of `area` or an end mark. The ROM takes 0 for one, too."""
    images, at = [], 0
    while at < len(area) and area[at] & ~END_MARK:
        size = _size_at(area, at)
        images.append(area[at : at + size])
        at += size
    return images


def name_bytes(image: bytes) -> bytes:
    """The part of a variable's bytes that holds its kind and its name."""
    return image[:-NUMBER_SIZE] if image[0] & _KIND == LONG_NAME else image[:1]


def _size_at(area: bytes, at: int) -> int:
    """How many bytes the variable at an offset says that it has."""
    kind = area[at] & _KIND
    if kind == NUMBER:
        return 1 + NUMBER_SIZE
    if kind == CONTROL:
        return 1 + NUMBER_SIZE + LOOP_SIZE
    if kind == LONG_NAME:
        last = next((n for n in range(at + 1, len(area)) if area[n] & _LAST_LETTER), len(area))
        return last + 1 - at + NUMBER_SIZE
    return HEADER_SIZE + int.from_bytes(area[at + 1 : at + HEADER_SIZE], "little")


def _words(*values: int) -> bytes:
    return struct.pack(f"<{len(values)}H", *values)


def _packed(variable: StoredVariable, offset: int, value: Number) -> bytes:
    """A number's five bytes: those that were POKEd at this offset in the variable, if they still hold it."""
    normal = pack(value)
    odd = variable.odd_bytes.get(offset)
    return odd if odd and pack(unpack(odd)) == normal else normal


def _unpacked(variable: StoredVariable, offset: int, five: bytes) -> Number:
    """The value of five bytes. If the ROM would not have written it that way, the variable keeps them."""
    value = unpack(five)
    if five[0] or pack(value) == five:
        variable.odd_bytes.pop(offset, None)
    else:
        variable.odd_bytes[offset] = five
    return value


def _header(variable: Array | Text) -> bytes:
    """All that comes before the elements or characters."""
    kind = ARRAY if isinstance(variable, Array) else CHARACTER_ARRAY if variable.sizes else STRING
    header = bytes([first_byte(kind, variable.name)]) + _words(variable.size - HEADER_SIZE)
    return header + bytes([len(variable.sizes)]) + _words(*variable.sizes) if variable.sizes else header


def _scalar_image(variable: Scalar) -> bytes:
    loop, value = variable.loop, variable.value or 0
    start = _scalar_name(variable.name, loop is not None)
    start += _packed(variable, len(start), value) if variable.odd_bytes else pack(value)
    if loop is None:
        return start
    start += _packed(variable, _LIMIT, variable.limit) + _packed(variable, _STEP, variable.step)
    return start + struct.pack("<HB", loop.line, loop.statement)


@lru_cache(maxsize=1024)
def _scalar_name(name: str, is_control: bool) -> bytes:
    if len(name) == 1:
        return bytes([first_byte(CONTROL if is_control else NUMBER, name)])
    rest = name[1:-1].encode("latin-1") + bytes([ord(name[-1]) | _LAST_LETTER])
    return bytes([first_byte(LONG_NAME, name)]) + rest


def image(variable: StoredVariable, start: int = 0, end: int = SIZE) -> bytes:
    """A variable's bytes, from offset `start` to `end`. Only the elements in that range are packed."""
    if isinstance(variable, Scalar):
        return _scalar_image(variable)[start:end]
    if isinstance(variable, Unreadable):
        return variable.image[start:end]
    assert isinstance(variable, Array | Text)
    header = _header(variable)
    first, last = max(0, start - len(header)), max(0, end - len(header))
    if isinstance(variable, Text):
        return header[start:end] + (variable.value or variable.cells)[first:last]
    skipped = first // NUMBER_SIZE
    values = variable.values[skipped : -(-last // NUMBER_SIZE)]
    if variable.odd_bytes:
        offsets = range(len(header) + NUMBER_SIZE * skipped, SIZE, NUMBER_SIZE)
        packed = [_packed(variable, offset, value) for offset, value in zip(offsets, values, strict=False)]
    else:
        packed = list(map(pack, values))
    return header[start:end] + b"".join(packed)[first - NUMBER_SIZE * skipped : last - NUMBER_SIZE * skipped]


class VariableArea:
    """Writes the variables to memory when something looks there, and reads them again when it changes."""

    def __init__(
        self, memory: bytearray, variables: Variables, destination: Callable[[int, int], Destination]
    ) -> None:
        self._memory, self._variables, self._destination = memory, variables, destination

    def contents(self) -> bytes:
        """The bytes of all the variables, without the end mark."""
        return b"".join(map(image, self._variables.order))

    def write_back(self, start: int = 0, end: int = SIZE) -> None:
        """Bring the part of memory from `start` to `end` up to date."""
        address = word(self._memory, VARS)
        if end <= address or start > address + self._variables.size:
            return
        for variable in self._variables.order:
            if address >= end:
                return
            if address + variable.size > start:
                skipped = max(0, start - address)
                write(self._memory, address + skipped, image(variable, skipped, end - address))
            address += variable.size
        write(self._memory, address, bytes([self._variables.end_mark]))

    def take_back(self) -> None:
        """Read the variables again from memory, which must hold all of them and the right E_LINE.

        A POKE may have put an end mark among them, or moved VARS. What then lies between the end mark and
        E_LINE is kept as it is, and so is E_LINE itself.
        """
        memory, variables = self._memory, self._variables
        start, end = word(memory, VARS), word(memory, E_LINE) - 1
        self.replace(bytes(memory[start : end if start <= end else SIZE]))
        if hidden := memory[start + variables.size : max(0, end)]:
            variables.append(Unreadable(bytes(hidden)), len(hidden))
        variables.end_mark = memory[start + variables.size & 0xFFFF]
        variables.displacement = end - start - variables.size

    def replace(self, area: bytes) -> None:
        """Make the variables those that these bytes describe."""
        self._variables.clear()
        for stored in split_area(area):
            self._variables.append(self._read(stored) or Unreadable(stored), len(stored))

    def poke_contents(self, offset: int, value: int) -> bool:
        """Change the value that has a byte at this offset from VARS, but not the memory itself.

        Returns False, and changes nothing, if the byte is part of a name, a length or the end mark.
        """
        for variable in self._variables.order:
            if offset < variable.size:
                return self._poke_variable(variable, offset, value)
            offset -= variable.size
        return False

    def _poke_variable(self, variable: StoredVariable, offset: int, value: int) -> bool:
        if isinstance(variable, Scalar) and offset >= len(variable.name):
            stored = bytearray(image(variable))
            stored[offset] = value
            self._fill_scalar(variable, bytes(stored))
            return True
        if not isinstance(variable, Array | Text) or (index := offset - len(_header(variable))) < 0:
            return False
        if isinstance(variable, Array):
            element, within = divmod(index, NUMBER_SIZE)
            five = bytearray(image(variable, offset - within, offset - within + NUMBER_SIZE))
            five[within] = value
            variable.values[element] = _unpacked(variable, offset - within, bytes(five))
        elif variable.value is None:
            variable.cells[index] = value
        else:
            variable.value = variable.value[:index] + bytes([value]) + variable.value[index + 1 :]
        return True

    def _read(self, stored: bytes) -> StoredVariable | None:
        """The variable that these bytes describe. None if they make no sense, or its name is taken."""
        kind, name = stored[0] & _KIND, chr(0x60 | stored[0] & _LETTER)
        if kind < STRING or len(stored) != _size_at(stored, 0):
            return None
        if kind == LONG_NAME:
            name += "".join(chr(code & ~_LAST_LETTER) for code in name_bytes(stored)[1:])
        if kind == ARRAY:
            variable: StoredVariable = self._variables.get(Array, name)
        elif kind in (STRING, CHARACTER_ARRAY):
            variable = self._variables.get(Text, name + "$")
        else:
            variable = self._variables.get(Scalar, name)
        if variable.rank >= 0:
            return None
        if isinstance(variable, Scalar):
            self._fill_scalar(variable, stored)
        elif isinstance(variable, Text) and kind == STRING:
            variable.value = stored[HEADER_SIZE:]
        elif isinstance(variable, Array | Text) and not _fill_array(variable, stored):
            return None
        return variable

    def _fill_scalar(self, variable: Scalar, stored: bytes) -> None:
        def number(offset: int) -> Number:
            return _unpacked(variable, offset, stored[offset : offset + NUMBER_SIZE])

        variable.value = number(len(variable.name))
        if stored[0] & _KIND == CONTROL:
            loop = self._destination(word(stored, _LINE), stored[_STATEMENT])
            variable.set_loop(number(_LIMIT), number(_STEP), loop)


def _fill_array(variable: Array | Text, stored: bytes) -> bool:
    """Give an array its sizes and elements. Returns False if the sizes do not agree with its length."""
    dimensions = stored[HEADER_SIZE] if len(stored) > HEADER_SIZE else 0
    start = HEADER_SIZE + 1 + 2 * dimensions
    if not dimensions or start > len(stored):
        return False
    sizes = tuple(word(stored, at) for at in range(HEADER_SIZE + 1, start, 2))
    if len(stored) - start != prod(sizes) * (NUMBER_SIZE if isinstance(variable, Array) else 1):
        return False
    variable.sizes = sizes
    if isinstance(variable, Text):
        variable.cells = bytearray(stored[start:])
    else:
        offsets = range(start, len(stored), NUMBER_SIZE)
        variable.values = [_unpacked(variable, at, stored[at : at + NUMBER_SIZE]) for at in offsets]
    return True
