"""What SAVE does to a tape that has files on it already: it replaces one of them, or adds one."""

from collections.abc import Container, Iterable
from contextlib import suppress
from typing import TypeAlias

from zxbasic.errors import ZXBasicError
from zxbasic.formats.files import read_bytes
from zxbasic.formats.tape import CODE, PROGRAM, Header, Tape, is_tap, tap_bytes
from zxbasic.source.assets import SCREEN_ADDRESS, SCREEN_SIZE

Identity: TypeAlias = tuple[int, bytes, int]


def identity(header: Header) -> Identity:
    """What tells files on a tape apart: the kind, the name, and the address of bytes or an array's letter."""
    if header.kind == PROGRAM:
        return header.kind, header.name, 0
    return header.kind, header.name, header.first if header.kind == CODE else header.first >> 8


def file_to_replace(
    headers: Iterable[tuple[int, Header | None]], new: Header, just_saved: Container[Identity]
) -> int | None:
    """The position of the header that `new` replaces, among (position, header) pairs, if there is one.

    Games often give one name to a screen and several blocks of code, so the same identity comes first.
    Failing that, it is the only file of that name and kind, unless this machine has `just_saved` it.
    A screen counts as a kind of its own.
    """
    namesakes = [(at, old) for at, old in headers if old and (old.kind, old.name) == (new.kind, new.name)]
    for at, old in namesakes:
        if identity(old) == identity(new):
            return at
    alike = [(at, old) for at, old in namesakes if _is_screen(old) == _is_screen(new)]
    return alike[0][0] if len(alike) == 1 and identity(alike[0][1]) not in just_saved else None


def _is_screen(header: Header) -> bool:
    return (header.kind, header.first, header.length) == (CODE, SCREEN_ADDRESS, SCREEN_SIZE)


def tap_with_file(tap: bytes, header: Header, data: bytes, just_saved: Container[Identity]) -> bytes:
    """A TAP file after a SAVE. Its other blocks stay byte for byte, even damaged ones."""
    records, is_cut_short = _split(tap)
    if tap and (tap.startswith(b"ZXTape!") or (is_cut_short and not is_tap(tap))):
        records, is_cut_short = _split(_as_tap(tap))
    headers = [Header.parse(record[2:]) for record in records]
    start = file_to_replace(enumerate(headers), header, just_saved)
    if start is not None:
        has_data = start + 1 < len(records) and not headers[start + 1]
        end = start + 1 + has_data
    elif is_cut_short:  # the last block would swallow whatever came after it
        has_header = len(records) > 1 and headers[-2] is not None
        start = end = len(records) - 1 - has_header
    else:
        start = end = len(records)
    records[start:end] = [tap_bytes([header.block(), data])]
    return b"".join(records)


def _split(tap: bytes) -> tuple[list[bytes], bool]:
    """Each block with its length before it, and whether the last is cut short."""
    records, start = [], 0
    while start < len(tap):
        end = start + 2 + int.from_bytes(tap[start : start + 2], "little")
        records.append(tap[start:end])
        start = end
    return records, start > len(tap)


def _as_tap(data: bytes) -> bytes:
    """For a .tap that is really some other file. If that is no tape, it is left to its backup."""
    with suppress(ZXBasicError):
        if isinstance(loaded := read_bytes(data, ".tap"), Tape):
            return tap_bytes(loaded.blocks)
    return b""
