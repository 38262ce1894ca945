"""Reading any file, told by its content. A name's ending counts only when the content is damaged."""

import os
import struct
import sys
from typing import NamedTuple

from zxbasic.errors import FileError, printable, refusal
from zxbasic.formats import snapshot, tape
from zxbasic.formats.snapshot import Snapshot
from zxbasic.formats.tape import Header, Tape
from zxbasic.language.charset import encode
from zxbasic.language.lines import NO_AUTOSTART
from zxbasic.source.encoding import decode
from zxbasic.source.extensions import remark_on_128k
from zxbasic.source.listing import Listing, read_listing
from zxbasic.source.rows import is_statement, split_rows

LARGEST_FILE = 16 * 1024 * 1024
SCREEN_SIZE = 6912
SCREEN_ADDRESS = 16384
ENDINGS = (".tap", ".tzx", ".bas", ".basic", ".z80", ".sna", ".szx", ".scr", ".txt")  # the best first
LISTING_ENDINGS = (".bas", ".basic", ".txt")

_VARS, _PROG, _E_LINE = 23627, 23635, 23641
_PLUS3_HEADER = 128
_OTHER_FILES = {
    b"PZXT": "a PZX tape",
    b"RIFF": "a sound recording",
    b"Compressed Square Wave": "a CSW recording",
    b"MV - CPC": "a disk image",
    b"EXTENDED CPC": "a disk image",
    b"SINCLAIR\x01": "a disk image",
    b"RZX!": "an RZX recording",
    b"%PDF": "a PDF document",
    b"{\\rtf": "a word processor's document",
    b"\xd0\xcf\x11\xe0": "a word processor's document",
    b"\x89PNG": "a picture",
    b"GIF8": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"\x1f\x8b": "packed with gzip",
    b"7z\xbc\xaf": "packed with 7-Zip",
    b"Rar!": "packed with RAR",
    b"<!DOCTYPE": "a web page",
    b"<!doctype": "a web page",
    b"<html": "a web page",
    b"version https://git-lfs": "a Git LFS pointer",
}


class Screen(NamedTuple):
    """The display file and the attributes."""

    data: bytes


Loaded = Listing | Tape | Snapshot | Screen


def read_data(path: str | os.PathLike[str]) -> bytes:
    """The bytes of a file, or of standard input for "-", within the size limit."""
    try:
        if path == "-":
            data = sys.stdin.buffer.read(LARGEST_FILE + 1)
        else:
            with open(path, "rb") as stream:
                data = stream.read(LARGEST_FILE + 1)
    except (OSError, ValueError) as error:
        raise refusal(path, f"cannot be read: {getattr(error, 'strerror', error)}") from None
    _check_size(data, os.fspath(path))
    return data


def _check_size(data: bytes, file: str) -> None:
    if len(data) > LARGEST_FILE:
        raise refusal(file, f"the file is larger than the limit of {LARGEST_FILE >> 20} MB")


def shown_name(path: str | os.PathLike[str]) -> str:
    """What messages call a file."""
    return "<stdin>" if path == "-" else os.fspath(path)


def read(path: str | os.PathLike[str], dialect: str | None = None) -> Loaded:
    """Whatever a file holds. Raises FileError or ListingError."""
    return read_bytes(read_data(path), shown_name(path), dialect)


def read_bytes(data: bytes, name: str, dialect: str | None = None) -> Loaded:
    """The same for a file's bytes. `name` is for messages."""
    _check_size(data, name)
    if data.startswith((b"PK\3\4", b"PK\5\6")):
        from zxbasic.formats.archive import unpack

        return unpack(data, name, dialect)
    if not data:
        raise refusal(name, "the file is empty")
    loaded = _read_signed(data, name) or _read_unsigned(data, name, dialect)
    if isinstance(loaded, Tape):
        remarks = map(remark_on_128k, tape.programs(loaded.blocks))
        loaded.warnings.extend(printable(f"{name}: {remark}") for remark in remarks if remark)
    return loaded


def _read_unsigned(data: bytes, name: str, dialect: str | None) -> Loaded:
    text = decode(data)
    if text is None or (len(data) == SCREEN_SIZE and not _has_statement(text)):
        return _read_binary(data, name)
    listing = read_listing(text, name, dialect)
    if not listing.program and not listing.variables:
        raise refusal(name, "the file holds no lines of BASIC")
    return listing


def _has_statement(text: str) -> bool:
    """Tells a listing from bytes that only happen to pass for text, as a screen's may."""
    return any(is_statement(row.lstrip(" \t0123456789")) for row in split_rows(text))


def _read_signed(data: bytes, file: str) -> Loaded | None:
    if data.startswith(b"ZXTape!"):
        from zxbasic.formats.tzx import read_tzx

        return read_tzx(data, file)
    if data.startswith(b"PLUS3DOS\x1a"):
        return _read_plus3(data, file)
    if data.startswith(snapshot.SZX_SIGNATURE):
        return snapshot.read_szx(data, file)
    if data.startswith(b"\x13\0\0") and data[23:24] == b"\xff" and Header.parse(data[2:21]):
        return tape.read_tap(data, file)
    for signature, what in _OTHER_FILES.items():
        if data.startswith(signature):
            raise refusal(file, f"this is {what}, not a listing, a tape or a snapshot that zxbasic reads")
    return None


def _read_binary(data: bytes, file: str) -> Loaded:
    ending = os.path.splitext(file)[1].lower()
    if len(data) in (snapshot.SNA_SIZE, *snapshot.SNA_128K_SIZES) and ending not in (".z80", ".tap"):
        return snapshot.read_sna(data, file)
    if len(data) == SCREEN_SIZE and ending not in (".z80", ".tap", ".sna"):
        return Screen(data)
    if tape.is_tap(data):
        return tape.read_tap(data, file)
    if snapshot.is_z80(data) or ending == ".z80":
        return snapshot.read_z80(data, file)
    if ending == ".sna":
        return snapshot.read_sna(data, file)
    if ending == ".tap":
        return tape.read_tap(data, file)
    if ending == ".scr":
        raise refusal(file, f"a screen has {SCREEN_SIZE:,} bytes, but this file has {len(data):,}")
    if ending in (".p", ".81", ".p81"):
        raise refusal(file, "this is a ZX81 program; zxbasic runs the BASIC of the 48K Spectrum")
    if _is_bare_program(data):
        return Listing(data, b"", None, [])
    if 0 < data.count(0) < len(data) // 50 and _has_statement(decode(data.replace(b"\0", b"")) or ""):
        row = data.count(b"\n", 0, data.index(0)) + 1
        raise refusal(file, f"line {row} holds a NUL byte, so the text is damaged")
    raise refusal(file, "this is not a listing, a tape, a snapshot or a screen")


def _is_bare_program(data: bytes) -> bool:
    """Whether a file is a program area with no header, as `zmakebas -r` writes."""
    start = 0
    while start < len(data) and data[start] < 0x40:
        start += 4 + int.from_bytes(data[start + 2 : start + 4], "little")
        if data[start - 1 : start] != b"\r":
            return False
    return start == len(data)


def _read_plus3(data: bytes, file: str) -> Tape:
    if len(data) < _PLUS3_HEADER:
        raise refusal(file, "the +3DOS header is cut short")
    kind, length, first, second = struct.unpack_from("<BHHH", data, 15)
    if sum(data[: _PLUS3_HEADER - 1]) % 256 != data[_PLUS3_HEADER - 1] or kind > tape.CODE:
        raise refusal(file, "the +3DOS header is damaged: it has a bad checksum or kind")
    contents = data[_PLUS3_HEADER : _PLUS3_HEADER + length]
    if len(contents) < length:
        raise refusal(file, f"the file is cut short: it ends after {len(contents):,} of {length:,} bytes")
    return Tape([Header(kind, tape_name(file), length, first, second).block(), tape.data_block(contents)], [])


def tape_name(path: str | os.PathLike[str]) -> bytes:
    """The name under which a file goes on a tape: its stem, cut to ten characters."""
    stem = os.path.splitext(os.path.basename(path))[0]
    return encode(stem)[: tape.NAME_LENGTH].ljust(tape.NAME_LENGTH)


def program_of(loaded: Loaded, file: str = "the file") -> Listing:
    """The first program in anything that `read` gives. Raises FileError if there is none."""
    if isinstance(loaded, Listing):
        return loaded
    if isinstance(loaded, Snapshot):
        return _snapshot_program(loaded, file)
    index = tape.first_program(loaded.blocks[:-1]) if isinstance(loaded, Tape) else None
    if isinstance(loaded, Screen) or index is None or not (header := Header.parse(loaded.blocks[index])):
        raise FileError(printable(f"{file} holds no BASIC program"))
    data = loaded.blocks[index + 1][1:-1][: header.length]
    autostart = header.first if header.first < NO_AUTOSTART else None
    return Listing(data[: header.second], data[header.second :], autostart, loaded.warnings)


def _snapshot_program(loaded: Snapshot, file: str) -> Listing:
    program, variables, edit_line = (
        struct.unpack_from("<H", loaded.ram, address - snapshot.RAM_START)[0] - snapshot.RAM_START
        for address in (_PROG, _VARS, _E_LINE)
    )
    if not _E_LINE - snapshot.RAM_START < program <= variables < edit_line:
        raise FileError(printable(f"{file} holds no BASIC program: its system variables are overwritten"))
    return Listing(loaded.ram[program:variables], loaded.ram[variables : edit_line - 1], None, [])
