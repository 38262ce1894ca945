"""The 128K's RAM disc: files in the five banks of memory that BASIC does not otherwise use.

Their contents lie end to end from the start of bank 1. The catalogue grows down from near the top of
bank 7, with 20 bytes for each file: its name, its start, its length and its end, and a byte of flags.
"""

from collections.abc import Mapping

from zxbasic.formats.snapshot import BANK_SIZE
from zxbasic.formats.tape import NAME_LENGTH
from zxbasic.machine.memory import set_word, word
from zxbasic.reports import BasicError, Code
from zxbasic.sysvars import SFNEXT, SFSPACE

BANKS = (1, 3, 4, 6, 7)
_BANK_ADDRESS = 0xC000  # where a bank is when it is paged in
_FIRST_ENTRY = 0xEBEC  # in bank 7
_ENTRY_SIZE = 20
_LAST_BANK = (len(BANKS) - 1) * BANK_SIZE
CAPACITY = _LAST_BANK + _FIRST_ENTRY - _BANK_ADDRESS
MOST_FILES = (_FIRST_ENTRY - _BANK_ADDRESS) // _ENTRY_SIZE


class RamDisc:
    """The RAM disc. `files` has the contents of each file by its name of ten characters, oldest first."""

    def __init__(self, memory: bytearray) -> None:
        self._memory = memory
        self.files: dict[bytes, bytes] = {}

    @property
    def space(self) -> int:
        return CAPACITY - _ENTRY_SIZE * len(self.files) - sum(map(len, self.files.values()))

    def save(self, name: bytes, contents: bytes) -> None:
        """Add a file. The ROM makes its entry first, so one that does not fit leaves an empty file."""
        if name in self.files:
            raise BasicError(Code.FILE_ALREADY_EXISTS)
        if len(self.files) == MOST_FILES or self.space < _ENTRY_SIZE:
            raise BasicError(Code.OUT_OF_MEMORY)
        fits = _ENTRY_SIZE + len(contents) <= self.space
        self.files[name] = contents if fits else b""
        self.write_variables()
        if not fits:
            raise BasicError(Code.OUT_OF_MEMORY)

    def contents(self, name: bytes) -> bytes:
        if name not in self.files:
            raise BasicError(Code.FILE_DOES_NOT_EXIST)
        return self.files[name]

    def erase(self, name: bytes) -> int:
        """Delete a file. Returns how many bytes the ROM would move down to close the gap."""
        self.contents(name)
        later = list(self.files.values())[list(self.files).index(name) + 1 :]
        del self.files[name]
        self.write_variables()
        return sum(map(len, later))

    def write_variables(self) -> None:
        set_word(self._memory, SFNEXT, _FIRST_ENTRY - _ENTRY_SIZE * len(self.files))
        self._memory[SFSPACE : SFSPACE + 3] = self.space.to_bytes(3, "little")

    def as_banks(self) -> dict[int, bytes]:
        """The disc as the ROM lays it out. One more entry, with only a start, marks the free space."""
        image, start = bytearray(len(BANKS) * BANK_SIZE), 0
        for index, (name, contents) in enumerate([*self.files.items(), (bytes(NAME_LENGTH), b"")]):
            end, entry = start + len(contents), CAPACITY - _ENTRY_SIZE * index
            image[start:end] = contents
            fields = name + _pointer(start) + len(contents).to_bytes(3, "little") + _pointer(end)
            kept = slice(None) if index < len(self.files) else slice(NAME_LENGTH + 3)
            image[entry : entry + len(fields[kept])] = fields[kept]
            start = end
        return {bank: bytes(image[n * BANK_SIZE :][:BANK_SIZE]) for n, bank in enumerate(BANKS)}

    def read_banks(self, banks: Mapping[int, bytes]) -> None:
        """Take the files from a snapshot, as far as its catalogue makes sense."""
        image, end = b"".join(banks[bank] for bank in BANKS), 0
        count = min((_FIRST_ENTRY - word(self._memory, SFNEXT)) // _ENTRY_SIZE, MOST_FILES)
        self.files = {}
        for index in range(count):
            entry = image[CAPACITY - _ENTRY_SIZE * index :][:_ENTRY_SIZE]
            name, pointer, length = entry[:NAME_LENGTH], entry[NAME_LENGTH:][:3], entry[NAME_LENGTH + 3 :][:3]
            start, end = end, end + int.from_bytes(length, "little")
            if pointer != _pointer(start) or end - start + _ENTRY_SIZE > self.space:
                break
            self.files[name] = image[start:end]


def _pointer(offset: int) -> bytes:
    """A place on the disc as the catalogue has it: an address, and the index of its bank."""
    index, within = divmod(offset, BANK_SIZE)
    return (_BANK_ADDRESS + within).to_bytes(2, "little") + bytes([index])
