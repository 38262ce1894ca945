"""TR-DOS discs, as TRD and SCL images. Their files are read as the blocks of a tape.

The layouts are those that the Sinclair Wiki gives, under "TR-DOS filesystem".
"""

import math
import struct
from collections.abc import Iterable, Iterator
from typing import NamedTuple, NoReturn

from zxbasic.errors import notify
from zxbasic.formats.tape import (
    CHARACTER_ARRAY,
    CODE,
    DATA_FLAG,
    FLAG_AND_CHECKSUM,
    NUMBER_ARRAY,
    PROGRAM,
    UNUSED,
    Header,
    data_block,
)
from zxbasic.formats.tape.playback import Playback, Unplayable
from zxbasic.language.lines import LAST_LINE, NO_AUTOSTART
from zxbasic.reports import BasicError, Code

# The Beta Disk interface pages in its own ROM at these: for its prompt, a command, a routine's number, and
# any address. The first two are where its earliest versions did so.
ENTRY_POINTS = (15360, 15363, 15616, 15619, 15635, 15663, 15664)

_SECTOR, _SECTORS_PER_TRACK = 256, 16
_ENTRY = struct.Struct("<8scHHB")  # in a TRD, the file's first sector and track follow
_TRD_ENTRY_SIZE, _CATALOGUE_SIZE = 16, 0x800
_DISC_TYPE, _MARK = 0x8E3, 0x8E7  # offsets, in the sector that describes the disc
_END_OF_CATALOGUE, _DELETED = 0, 1  # as the first byte of a name
_SCL_SIGNATURE = b"SINCLAIR"
_BEFORE_AUTOSTART = b"\x80\xaa"
_ARRAYS = {5: (NUMBER_ARRAY, 0x8100), 1: (CHARACTER_ARRAY, 0xC100)}  # a() and a$(), by an element's size


class _DiscFile(NamedTuple):
    """An entry in a disc's catalogue.

    For a program, `first` is its length with its variables, and `second` that without them.
    For any other file they are its address and its length.
    """

    name: bytes
    type: bytes
    first: int
    second: int
    sectors: int
    offset: int  # in the image


def explain_call(address: int) -> str:
    """The message for a call of one of `ENTRY_POINTS`."""
    return (
        f"the call to {address} is for TR-DOS, and zxbasic has no disc drive: "
        "a disc's files are read as a tape's, with plain LOAD"
    )


def refuse_call(address: int) -> NoReturn:
    """End a run that calls TR-DOS. With no disc interface, the Z80 would run the ROM's font as code."""
    notify(explain_call(address))
    raise BasicError(Code.INVALID_ARGUMENT)


def is_trd(data: bytes) -> bool:
    return len(data) % _SECTOR == 0 and _has_mark(data)


def _has_mark(data: bytes) -> bool:
    """The catalogue ends with a zero, and the sector after it has a mark and one of four disc types."""
    return (
        len(data) > _MARK
        and (data[_CATALOGUE_SIZE], data[_MARK]) == (0, 0x10)
        and 0x16 <= data[_DISC_TYPE] <= 0x19
    )


def is_scl(data: bytes) -> bool:
    """A listing's title may start with the same word, but it has no control codes after it."""
    return data.startswith(_SCL_SIGNATURE) and min(data[:_CATALOGUE_SIZE]) < ord("\t")


def read_trd(data: bytes) -> Playback:
    """An image may stop after its last file, as many do. Raises Unplayable if it has none."""
    playback = Playback()
    files = list(_trd_files(data, playback.remarks))
    if len(playback.remarks) > len(files) and not _has_mark(data):
        raise Unplayable("this is not a TR-DOS disc image, or its catalogue is lost")
    return _play(files, data, playback)


def _trd_files(data: bytes, remarks: list[str]) -> Iterator[_DiscFile]:
    for number, at in enumerate(range(0, _CATALOGUE_SIZE, _TRD_ENTRY_SIZE), 1):
        entry = data[at : at + _TRD_ENTRY_SIZE]
        if len(entry) < _TRD_ENTRY_SIZE:
            raise Unplayable("the disc image is cut short: it ends in its catalogue")
        if entry[0] == _END_OF_CATALOGUE:
            return
        sector, track = entry[_ENTRY.size :]
        file = _DiscFile._make((*_ENTRY.unpack_from(entry), (track * _SECTORS_PER_TRACK + sector) * _SECTOR))
        if sector < _SECTORS_PER_TRACK and file.offset > _CATALOGUE_SIZE:
            yield file
        elif file.sectors and entry[0] != _DELETED:
            remarks.append(f"entry {number} of the disc's catalogue is damaged, and was skipped")


def read_scl(data: bytes) -> Playback:
    """A count, the catalogue, the files' sectors and a checksum. Raises Unplayable if it has no files."""
    start = len(_SCL_SIGNATURE) + 1
    end = start + _ENTRY.size * data[start - 1]
    if len(data) < end:
        raise Unplayable("the disc image is cut short: it ends in its catalogue")
    files, playback = [], Playback()
    for fields in _ENTRY.iter_unpack(data[start:end]):
        files.append(_DiscFile._make((*fields, end)))
        end += files[-1].sectors * _SECTOR
    if len(data) >= end + 4 and int.from_bytes(data[end : end + 4], "little") != sum(data[:end]):
        playback.remarks.append("the disc image has a bad checksum, so any of its files may be damaged")
    return _play(files, data, playback)


def _play(files: Iterable[_DiscFile], image: bytes, playback: Playback) -> Playback:
    """A disc's files as blocks. The program "boot" goes first, since it is the one that TR-DOS starts."""
    kept = (file for file in files if file.sectors and file.name[0] != _DELETED)
    for file in sorted(kept, key=lambda file: (file.name, file.type) != (b"boot    ", b"B")):
        size = file.sectors * _SECTOR
        header = _header(file, image[file.offset : file.offset + size + _SECTOR])
        data = image[file.offset : file.offset + min(size, header.length)]
        playback.add(header.block())
        if len(data) == header.length:
            playback.add(data_block(data))
        else:
            playback.add_cut_short(bytes([DATA_FLAG]) + data, header.length + FLAG_AND_CHECKSUM)
    if not playback.blocks and not playback.remarks:
        raise Unplayable("the disc holds no files")
    return playback


def _header(file: _DiscFile, contents: bytes) -> Header:
    """`contents` goes on past the file's end, where a program's autostart line is kept."""
    if file.type == b"B":
        mark = contents.find(_BEFORE_AUTOSTART, max(0, file.first - 1), file.first + len(_BEFORE_AUTOSTART))
        if mark < 0:
            return Header(PROGRAM, file.name, file.first, NO_AUTOSTART, min(file.first, file.second))
        line = int.from_bytes(contents[mark + len(_BEFORE_AUTOSTART) :][:2], "little")
        autostart = line if 0 < line <= LAST_LINE else NO_AUTOSTART  # SAVE with no LINE writes 0
        return Header(PROGRAM, file.name, mark, autostart, min(mark, file.second))
    if file.type == b"D" and (array := _ARRAYS.get(_element_size(contents, file.second))):
        return Header(array[0], file.name, file.second, array[1], UNUSED)
    # Programs that make their own types of file may keep anything in the place of the length.
    has_length = file.type in b"CD" or 0 < file.second <= file.sectors * _SECTOR
    return Header(CODE, file.name, file.second if has_length else file.sectors * _SECTOR, file.first, UNUSED)


def _element_size(array: bytes, length: int) -> int:
    """5 for numbers or 1 for characters, which only an array's dimensions and length tell. 0 if neither."""
    start = 1 + 2 * sum(array[:1])
    count = math.prod(int.from_bytes(array[at : at + 2], "little") for at in range(1, start, 2))
    return next((size for size in _ARRAYS if start + size * count == length), 0)
