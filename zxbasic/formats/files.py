"""Reading any file, told by its content. A name's ending counts only when the content is damaged."""

import io
import os
import struct
import sys
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from typing import BinaryIO, NamedTuple

from zxbasic.errors import Diagnostic, FileError, Span, printable, refusal
from zxbasic.formats import snapshot, tape, trdos
from zxbasic.formats.snapshot import SZX_SIGNATURE, Snapshot
from zxbasic.formats.tape import Header, Tape, TapeFile, tap, tape_files
from zxbasic.formats.tape.playback import Playback, Unplayable, summary
from zxbasic.language.charset import encode
from zxbasic.language.lines import NO_AUTOSTART
from zxbasic.pictures import PICTURE_ENDINGS, is_picture
from zxbasic.source.allowed import Allowed
from zxbasic.source.assets import MEMORY_END, SCREEN_ADDRESS, SCREEN_SIZE
from zxbasic.source.encoding import decode
from zxbasic.source.extensions import remark_on_timex
from zxbasic.source.includes import LARGEST_FILE, FileReader, reader_for
from zxbasic.source.listing import Listing, read_listing
from zxbasic.source.rows import is_statement, split_rows
from zxbasic.sysvars import E_LINE, PROG, VARS

LARGEST_RECORDING = 2048 << 20  # an hour in stereo at 96 kHz and 24 bits
_BASIN_ENDINGS = (".bsc", ".bsd")  # of bytes, and of an array
# In a zip or a folder, the earlier ending is preferred.
_OWN_ENDINGS = (
    ".tap",
    ".tzx",
    ".pzx",
    ".bas",
    ".basic",
    ".z80",
    ".sna",
    ".szx",
    ".csw",
    ".trd",
    ".scl",
    ".scr",
    ".txt",
    ".wav",
    *_BASIN_ENDINGS,
)
ENDINGS = (*_OWN_ENDINGS, *PICTURE_ENDINGS)
LISTING_ENDINGS = (".bas", ".basic", ".txt")

_PLUS3_HEADER, _BASIN_HEADER = 128, 17

_NOT_READ = "not a listing, a tape or a snapshot that zxbasic reads"
_FROM_DISC = "zxbasic has no disc drive, so copy the program to a tape in an emulator"
_TO_WAV = "convert it to WAV first"

_PLUS3_DISC = f"a +3 disc image; {_FROM_DISC}"

# Files that zxbasic does not read, so that a refusal can say what they are
_FOREIGN_BY_SIGNATURE = {
    (b"MV - CPC", b"EXTENDED CPC"): _PLUS3_DISC,
    (
        b"FDI\0",
        b"FDI\1",
        b"UDI!\0",
        b"udi!\0",
    ): "a TR-DOS disc image that zxbasic does not read; save it as TRD in an emulator",
    (b"ID3\2", b"ID3\3", b"ID3\4", b"\xff\xfb"): f"an MP3 recording; {_TO_WAV}",
    (b"fLaC",): f"a FLAC recording; {_TO_WAV}",
    (b"OggS",): f"an Ogg recording; {_TO_WAV}",
    (b"Creative Voice File",): f"a VOC recording; {_TO_WAV}",
    (b"RZX!",): f"an RZX recording, {_NOT_READ}",
    (b"RIFX",): "a big-endian recording; save it as an ordinary (PCM) WAV file",
    (b"RIFF",): f"a video or a picture, {_NOT_READ}",
    (b"%PDF",): f"a PDF document, {_NOT_READ}",
    (b"{\\rtf", b"\xd0\xcf\x11\xe0"): f"a word processor's document, {_NOT_READ}",
    (b"\x1f\x8b",): "packed with gzip; unpack it first",
    (b"7z\xbc\xaf",): "packed with 7-Zip; unpack it first",
    (b"Rar!",): "packed with RAR; unpack it first",
    (b"<!DOCTYPE", b"<!doctype", b"<html"): f"a web page, {_NOT_READ}",
    (b"version https://git-lfs",): f"a Git LFS pointer, {_NOT_READ}",
}
_FOREIGN_BY_ENDING = {
    (".p", ".81", ".p81"): "a ZX81 program; zxbasic runs the BASIC of the Spectrum",
    (".dsk",): _PLUS3_DISC,
    (".mgt",): f"a DISCiPLE or +D disc image; {_FROM_DISC}",
    (".mdr",): "a Microdrive cartridge; copy the program to a tape in an emulator",
    (".dck",): "a Timex cartridge; zxbasic runs the BASIC of the Spectrum",
}


class Screen(NamedTuple):
    """The display file and the attributes."""

    data: bytes


Loaded = Listing | Tape | Snapshot | Screen
_Contents = Listing | Playback | Snapshot | Screen  # a tape here is not yet checked for damage


def read_data(path: str | os.PathLike[str]) -> bytes:
    """The bytes of a file, or of standard input for "-", within the size limit."""
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as stream:
            data = stream.read(LARGEST_FILE + 1)
            if len(data) > LARGEST_FILE and _is_wav(data):
                _check_size(data, 0 if path == "-" else os.path.getsize(path), os.fspath(path))
                data = _whole_recording(data, stream)
    except (OSError, ValueError) as error:
        raise refusal(path, f"cannot be read: {getattr(error, 'strerror', error)}") from None
    except MemoryError:
        raise refusal(path, "cannot be read: there is not enough memory") from None
    _check_size(data, len(data), os.fspath(path))
    return data


def _whole_recording(start: bytes, stream: BinaryIO) -> bytes:
    whole = io.BytesIO()
    whole.write(start)
    while whole.tell() <= LARGEST_RECORDING and (more := stream.read(LARGEST_FILE)):
        whole.write(more)
    return whole.getvalue()


def _is_wav(data: bytes) -> bool:
    return data.startswith((b"RIFF", b"RF64")) and data[8:12] == b"WAVE"


def _check_size(start: bytes, size: int, file: str) -> None:
    """Refuse a file that is too large. The limit depends on its kind, which its first bytes tell."""
    limit = LARGEST_RECORDING if _is_wav(start) else LARGEST_FILE
    if size > limit:
        kind = None if _is_wav(start) else _foreign_by_content(start)
        cause = f"this is {kind}" if kind else f"the file is larger than the limit of {limit >> 20:,} MB"
        raise refusal(file, cause)


def shown_name(path: str | os.PathLike[str]) -> str:
    """What messages call a file."""
    return "<stdin>" if path == "-" else os.fspath(path)


def read(
    path: str | os.PathLike[str],
    dialect: str | None = None,
    program: int | None = None,
    *,
    allow: Allowed = (),
    allow_damage: bool = False,
) -> Loaded:
    """Whatever a file holds. Raises FileError or ListingError.

    With `program`, a tape starts at the program that has this number in its catalogue.
    `allow` has the folders, besides its own, from which a listing may take its includes and assets.
    With `allow_damage`, a tape whose first program is damaged gets a warning, and is not refused.
    """
    return read_bytes(
        read_data(path), shown_name(path), dialect, program, allow=allow, allow_damage=allow_damage
    )


def read_bytes(
    data: bytes,
    name: str,
    dialect: str | None = None,
    program: int | None = None,
    *,
    allow: Allowed = (),
    allow_damage: bool = False,
    read_file: FileReader | None = None,
) -> Loaded:
    """Whatever a file's bytes hold. `name` is for messages. Raises FileError or ListingError.

    `read` explains the options, but for `read_file`, which gives a listing's includes and assets.
    """
    _check_size(data, len(data), name)
    if data.startswith((b"PK\3\4", b"PK\5\6")):
        from zxbasic.formats.archive import unpack

        return unpack(
            data, name, partial(read_bytes, dialect=dialect, program=program, allow_damage=allow_damage)
        )
    if not data:
        raise refusal(name, "the file is empty")
    read_file = read_file or reader_for(name, allow)
    try:
        contents = _read_by_signature(data, name) or _read_text_or_binary(data, name, dialect, read_file)
    except Unplayable as error:
        raise refusal(name, str(error)) from None
    if not isinstance(contents, Playback):
        if program not in (None, 1):
            raise refusal(name, f"this is not a tape, so it has no program {program}")
        return contents
    loaded = contents.tape(name, program, allow_damage)
    loaded.warnings.extend(Diagnostic(remark, Span(name)) for remark in _remarks_on_keywords(loaded))
    return loaded


def _remarks_on_keywords(loaded: Tape) -> list[str]:
    """A warning for each program on a tape that was written for another machine."""
    programs = (each for each in tape_files(loaded.blocks) if each.is_program and not each.faults)
    areas = (listing_of(each).program for each in programs)
    return summary([remark for area in areas if (remark := remark_on_timex(area))])


def _read_text_or_binary(data: bytes, name: str, dialect: str | None, read_file: FileReader) -> _Contents:
    text = decode(data)
    if text is None or (len(data) == SCREEN_SIZE and not _has_statement(text)):
        return _read_binary(data, name)
    listing = read_listing(text, name, dialect, read_file)
    if not listing.program and not listing.variables:
        raise refusal(name, "the file holds no lines of BASIC")
    return listing


def _has_statement(text: str) -> bool:
    """Tells a listing from bytes that only happen to pass for text, as a screen's may."""
    return any(is_statement(row.lstrip(" \t0123456789")) for row in split_rows(text))


def _read_by_signature(data: bytes, file: str) -> _Contents | None:
    """Read a file whose first bytes say what it is."""
    if reader := _signal_reader(data):
        return reader(data)
    if data.startswith(b"PLUS3DOS\x1a"):
        return _read_plus3(data, file)
    if data.startswith(SZX_SIGNATURE):
        from zxbasic.formats.snapshot.szx import read_szx

        return read_szx(data, file)
    if tap.is_surely_tap(data):
        return tap.read_tap(data)
    if trdos.is_scl(data):
        return trdos.read_scl(data)
    if trdos.is_trd(data):
        return trdos.read_trd(data)
    if is_picture(data):
        from zxbasic.pictures.reading import read_screen

        return Screen(read_screen(data, file))
    if other := _foreign_by_content(data):
        raise refusal(file, f"this is {other}")
    return None


def _signal_reader(data: bytes) -> Callable[[bytes], Playback] | None:
    """The reader for a file that describes a tape's signal, if this is one. No other is imported."""
    if data.startswith(b"ZXTape!"):
        from zxbasic.formats.tape.tzx import read_tzx

        return read_tzx
    if data.startswith(b"PZXT"):
        from zxbasic.formats.tape.pzx import read_pzx

        return read_pzx
    if data.startswith(b"Compressed Square Wave"):
        from zxbasic.formats.tape.csw import read_csw

        return read_csw
    if _is_wav(data):
        from zxbasic.formats.tape.wav import read_wav

        return read_wav
    return None


def _read_binary(data: bytes, file: str) -> _Contents:
    """Read a file that has no signature, going by its size and shape, and last by its name."""
    from zxbasic.formats.snapshot import sna, z80

    ending = os.path.splitext(file)[1].lower()
    if ending == ".trd":
        return trdos.read_trd(data)
    if ending in _BASIN_ENDINGS and data[0] <= tape.CODE:
        return _read_basin(data, file)
    if len(data) in (sna.SNA_SIZE, *sna.SNA_128K_SIZES) and ending not in (".z80", ".tap"):
        return sna.read_sna(data, file)
    if len(data) == SCREEN_SIZE and ending not in (".z80", ".tap", ".sna"):
        return Screen(data)
    if tap.is_tap(data):
        return tap.read_tap(data)
    if z80.is_z80(data) or ending == ".z80":
        return z80.read_z80(data, file)
    if ending == ".sna":
        return sna.read_sna(data, file)
    if ending == ".tap":
        return tap.read_tap(data)
    if ending == ".scl":
        raise refusal(file, "the disc image is damaged: an SCL file starts with SINCLAIR and a catalogue")
    if ending == ".scr":
        raise refusal(file, f"a screen has {SCREEN_SIZE:,} bytes, but this file has {len(data):,}")
    if other := _foreign_by_name(file):
        raise refusal(file, f"this is {other}")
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


def _read_plus3(data: bytes, file: str) -> Playback:
    """A file from a +3 disc, whose first 128 bytes hold what a tape's header would."""
    if len(data) < _PLUS3_HEADER:
        raise refusal(file, "the +3DOS header is cut short")
    kind, length, first, second = struct.unpack_from("<BHHH", data, 15)
    if sum(data[: _PLUS3_HEADER - 1]) % 256 != data[_PLUS3_HEADER - 1] or kind > tape.CODE:
        raise refusal(file, "the +3DOS header is damaged: it has a bad checksum or kind")
    return _one_file(Header(kind, tape_name(file), length, first, second), data[_PLUS3_HEADER:], file)


def _read_basin(data: bytes, file: str) -> Playback:
    """BASin saves bytes or an array as a tape's header and then the data, with no flags or checksums."""
    if len(data) < _BASIN_HEADER:
        raise refusal(file, "the file is cut short: it ends in its header")
    return _one_file(Header(*struct.unpack_from("<B10sHHH", data)), data[_BASIN_HEADER:], file)


def _one_file(header: Header, data: bytes, file: str) -> Playback:
    if len(data) < header.length:
        raise refusal(file, f"the file is cut short: it ends after {len(data):,} of {header.length:,} bytes")
    return Playback([header.block(), tape.data_block(data[: header.length])])


def bytes_as_tape(file: str | os.PathLike[str], address: int) -> Tape:
    """A file's bytes, whatever they are, as SAVE CODE would write them."""
    data = read_data(file)
    if not data:
        raise refusal(shown_name(file), "the file is empty")
    if address + len(data) > MEMORY_END or len(data) == MEMORY_END:
        cause = f"{len(data):,} bytes do not fit at {address}, since the last address is {MEMORY_END - 1}"
        raise refusal(shown_name(file), cause)
    return Tape(
        [Header(tape.CODE, tape_name(file), len(data), address, tape.UNUSED).block(), tape.data_block(data)],
        [],
    )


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
    if isinstance(loaded, Tape):
        start = tape.first_program(loaded.blocks)
        for each in tape_files(loaded.blocks):
            if each.start == start and each.block is not None:
                return listing_of(each)._replace(warnings=loaded.warnings)
    raise FileError(printable(f"{file} holds no BASIC program"))


def listing_of(file: TapeFile) -> Listing:
    """The program in a file on a tape."""
    data = file.data
    size, line = (file.header.second, file.header.first) if file.header else (len(data), NO_AUTOSTART)
    return Listing(data[:size], data[size:], line if line < NO_AUTOSTART else None, [])


def screen_of(loaded: Loaded) -> Screen | None:
    """A snapshot's or listing's screen, or a tape's first. Longer bytes count if they load at its address."""
    if isinstance(loaded, Screen):
        return loaded
    if isinstance(loaded, Listing):
        return next((Screen(each.data) for each in loaded.assets.items if each.kind == "screen"), None)
    if isinstance(loaded, Snapshot):
        return Screen(loaded.ram[:SCREEN_SIZE])
    for each in tape_files(loaded.blocks) if isinstance(loaded, Tape) else ():
        is_for_display = each.header and (each.header.kind, each.header.first) == (tape.CODE, SCREEN_ADDRESS)
        size = len(each.data)
        if (size == SCREEN_SIZE and not each.is_program) or (size > SCREEN_SIZE and is_for_display):
            return Screen(each.data[:SCREEN_SIZE])
    return None


def _snapshot_program(loaded: Snapshot, file: str) -> Listing:
    program, variables, edit_line = (
        struct.unpack_from("<H", loaded.ram, address - snapshot.RAM_START)[0] - snapshot.RAM_START
        for address in (PROG, VARS, E_LINE)
    )
    if not E_LINE - snapshot.RAM_START < program <= variables < edit_line:
        raise FileError(printable(f"{file} holds no BASIC program: its system variables are overwritten"))
    return Listing(loaded.ram[program:variables], loaded.ram[variables : edit_line - 1], None, [])


def _foreign_by_content(data: bytes) -> str | None:
    """For a file that zxbasic does not read, the end of a sentence that begins "this is"."""
    if data.startswith(b"FORM") and data[8:11] == b"AIF":
        return f"an AIFF recording; {_TO_WAV}"
    if data[4:11] == b"ftypM4A":
        return f"an M4A recording; {_TO_WAV}"
    return next(
        (kind for signatures, kind in _FOREIGN_BY_SIGNATURE.items() if data.startswith(signatures)), None
    )


def _foreign_by_name(file: str) -> str | None:
    """What a file that zxbasic does not read is, going by its ending, if its content has told nothing."""
    ending = os.path.splitext(file)[1].lower()
    return next((kind for endings, kind in _FOREIGN_BY_ENDING.items() if ending in endings), None)
