"""Turning files of any kind that can be read into one of a kind that can be written.

To add a kind, write a function from a `Conversion` to bytes, and give it a row in `WRITERS`.
"""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from zxbasic.errors import Diagnostic, FileError, Span, ZXBasicError, printable, refusal
from zxbasic.formats.files import (
    LISTING_ENDINGS,
    Loaded,
    bytes_as_tape,
    program_of,
    read,
    read_data,
    screen_of,
    tape_name,
)
from zxbasic.formats.folder import blocks_of
from zxbasic.formats.snapshot import Snapshot
from zxbasic.formats.snapshot.sna import sna_bytes
from zxbasic.formats.snapshot.szx import szx_bytes
from zxbasic.formats.snapshot.z80 import z80_bytes
from zxbasic.formats.tape import Header, Tape, first_program, tape_files
from zxbasic.formats.tape.tap import tap_bytes
from zxbasic.formats.tape.tzx import tzx_bytes
from zxbasic.language.lines import LAST_LINE
from zxbasic.source.allowed import Allowed, NotAllowed, allowed_folders, check_allowed
from zxbasic.source.lister import listing_text
from zxbasic.source.listing import Listing
from zxbasic.writing import write_output

AnyPath = str | os.PathLike[str]

SCREEN_ENDINGS = (".scr", ".png")  # of the outputs that hold a screen, and no program

_CODE_AT = re.compile(r"(.+)@(?:([0-9]{1,9})|(?:0x|\$)([0-9a-f]{1,8}))", re.I | re.S)


class Input(NamedTuple):
    file: str
    loaded: Loaded


@dataclass
class Conversion:
    """What a writer has to work from. It may add to the warnings, and to `packed`."""

    inputs: list[Input]
    output: str
    autostart: int | None
    warnings: list[Diagnostic]
    allow: tuple[str, ...] = ()  # the folders that a listing may read, besides its own
    packed: list[str] = field(default_factory=list)  # files in the output that the user did not name

    def blocks(self) -> list[bytes]:
        """All the inputs as one tape."""
        blocks: list[bytes] = []
        autostart = self.autostart
        for file, loaded in self.inputs:
            if isinstance(loaded, Listing) and autostart is not None and first_program(blocks) is None:
                loaded, autostart = loaded._replace(autostart=autostart), None  # and not its loader's
            blocks += blocks_of(loaded, tape_name(self.output if file == "-" else file), file)
            self._note_snapshot(file, loaded)
            if isinstance(loaded, Tape) and loaded.has_turbo_blocks:
                self.warn(
                    file, "turbo blocks were slowed to the ROM's speed, which their loader may not read"
                )
        if autostart is not None:
            index = first_program(blocks)
            if index is None or not (header := Header.parse(blocks[index])):
                raise refusal(self.output, "there is no program to give an autostart line")
            blocks[index] = header._replace(first=autostart).block()
        return blocks

    def only_input(self) -> Input:
        if len(self.inputs) > 1:
            raise refusal(self.output, "give one file to convert, or several for a tape")
        return self.inputs[0]

    def program(self) -> Listing:
        """The first program of the only input."""
        file, loaded = self.only_input()
        listing = program_of(loaded, file)
        self._note_snapshot(file, loaded)
        if isinstance(loaded, Tape) and len(loaded.blocks) > 2:
            self.warn(file, f"only the first program was taken, of {len(loaded.blocks):,} blocks")
        return listing if self.autostart is None else listing._replace(autostart=self.autostart)

    def warn(self, file: str, message: str) -> None:
        self.warnings.append(Diagnostic(message, Span(file)))

    def _note_snapshot(self, file: str, loaded: Loaded) -> None:
        if isinstance(loaded, Snapshot):
            self.warn(file, "only the program and its variables were taken, not UDGs or machine code")


def _listing(conversion: Conversion) -> bytes:
    listing, folder = conversion.program(), os.path.dirname(conversion.output)
    conversion.warnings += assets_out_of_reach(listing, folder, conversion.allow)
    return listing_text(listing, folder).encode()


def assets_out_of_reach(listing: Listing, folder: AnyPath, allow: Allowed = ()) -> Iterator[Diagnostic]:
    """Warnings for a listing that is to go in `folder`, where it will still name its assets' files."""
    for asset in listing.assets.items:
        if asset.kind == "udg" or not asset.path:
            continue
        if not os.path.exists(asset.path):
            yield asset.directive.diagnostic("the new listing needs this file to be unzipped")
            continue
        try:
            check_allowed(asset.path, folder, allow)
        except NotAllowed as error:
            yield asset.directive.diagnostic(f"the new listing needs this file, but {error}")


def _screen(conversion: Conversion) -> bytes:
    file, loaded = conversion.only_input()
    if screen := screen_of(loaded):
        return screen.data
    raise FileError(printable(f"{file} holds no screen"))


def _picture(conversion: Conversion) -> bytes:
    from zxbasic.pictures.rendering import screen_png

    return screen_png(_screen(conversion))


def _sound(conversion: Conversion) -> bytes:
    from zxbasic.formats.tape.wav import wav_bytes

    return wav_bytes(conversion.blocks())


SNAPSHOT_WRITERS: dict[str, Callable[[Snapshot], bytes]] = {
    ".z80": z80_bytes,
    ".szx": szx_bytes,
    ".sna": sna_bytes,
}


def snapshot_bytes(snapshot: Snapshot, path: str | os.PathLike[str]) -> bytes:
    """The contents for a snapshot file, in the format that the ending of its name asks for."""
    writer = SNAPSHOT_WRITERS.get(os.path.splitext(path)[1].lower())
    if writer is None:
        raise refusal(path, "a snapshot's name must end in .z80, .szx or .sna")
    try:
        return writer(snapshot)
    except ValueError as error:
        raise refusal(path, f"cannot be written: {error}") from None


Writer = Callable[[Conversion], bytes]

WRITERS: dict[str, Writer] = {
    ".tap": lambda conversion: tap_bytes(conversion.blocks()),
    ".tzx": lambda conversion: tzx_bytes(conversion.blocks()),
    ".wav": _sound,
    **dict.fromkeys(LISTING_ENDINGS, _listing),
    ".scr": _screen,
    ".png": _picture,
}


def convert(
    paths: Iterable[AnyPath],
    output: AnyPath,
    autostart: int | str | None = None,
    dialect: str | None = None,
    program: int | None = None,
    *,
    allow: Allowed = (),
    writers: Mapping[str, Writer] = WRITERS,
) -> list[Diagnostic]:
    """Write the files as the kind that the ending of `output` names, and return any warnings.

    Several files make one tape, in order. A path such as "code.bin@60000" is bytes to load at that address.
    `autostart` is a line or a label of the first program. `program` takes one program from the first file,
    by its number in the catalogue, with the files that follow it up to the next program.
    `allow` has the folders, besides its own, from which a listing may take its includes and assets.
    The last warning names any other files that went into the output.
    """
    ending = os.path.splitext(output)[1].lower()
    writer = writers.get(ending)
    if writer is None:
        *others, last = writers
        raise refusal(output, f"the name must end in {', '.join(others)} or {last}")
    if isinstance(autostart, int) and not 0 <= autostart <= LAST_LINE:
        raise FileError(f"the autostart line must be from 0 to {LAST_LINE}, not {autostart}")
    files = [os.fspath(path) for path in paths]
    if not files:
        raise refusal(output, "give a file to convert")
    allow = allowed_folders(allow)
    inputs = [
        _read_input(file, dialect, None if place else program, allow) for place, file in enumerate(files)
    ]
    warnings = [
        each for _, loaded in inputs if isinstance(loaded, Listing | Tape) for each in loaded.warnings
    ]
    if isinstance(autostart, str):
        autostart = _line_of_label(autostart, inputs)
    conversion = Conversion(inputs, os.fspath(output), autostart, warnings, allow)
    conversion.packed += _parts_packed(inputs, ending)
    is_source = _is_source(output, inputs)  # first, since a writer may replace the inputs
    data = writer(conversion)
    if is_source and read_data(output) != data:
        conversion.warn(conversion.output, "this was a source of the program; it is kept as a backup")
    write_output(output, data)
    if conversion.packed:
        conversion.warn(conversion.output, f"packed {', '.join(dict.fromkeys(conversion.packed))}")
    return conversion.warnings


def _parts_packed(inputs: list[Input], ending: str) -> Iterator[str]:
    """The includes and assets whose contents go into an output with this ending."""
    for listing in (loaded for _, loaded in inputs if isinstance(loaded, Listing)):
        kinds = {asset.path: asset.kind for asset in listing.assets.items}
        parts = [file for file in listing.source_map.files[1:] if os.path.isfile(file)]  # so not in a zip
        if ending in LISTING_ENDINGS:
            parts = [file for file in parts if kinds.get(file) in (None, "udg")]
        elif ending in SCREEN_ENDINGS:
            parts = [file for file in parts if kinds.get(file) == "screen"]
        yield from parts


def _is_source(path: AnyPath, inputs: list[Input]) -> bool:
    """Whether a file is a listing that was read, one that it includes, or one of its assets."""
    listings = (loaded for _, loaded in inputs if isinstance(loaded, Listing))
    sources = (file for listing in listings for file in listing.source_map.files if os.path.isfile(file))
    return os.path.isfile(path) and any(os.path.samefile(file, path) for file in sources)


def _line_of_label(label: str, inputs: list[Input]) -> int:
    """The line of a label in the first program, which must be from a listing."""
    for file, loaded in inputs:
        if isinstance(loaded, Listing):
            try:
                return loaded.source_map.line_of(label)
            except ZXBasicError as error:
                raise refusal(file, str(error)) from None
        if isinstance(loaded, Snapshot) or (
            isinstance(loaded, Tape) and first_program(loaded.blocks) is not None
        ):
            break
    raise FileError(printable(f"there is no label {label}: the first program is not from a listing"))


def _read_input(file: str, dialect: str | None, program: int | None, allow: Allowed) -> Input:
    if (code := _CODE_AT.fullmatch(file)) and not os.path.lexists(file):
        return Input(code[1], bytes_as_tape(code[1], int(code[2]) if code[2] else int(code[3], 16)))
    loaded = read(file, dialect, program, allow=allow)
    if program is not None and isinstance(loaded, Tape):
        later_programs = (each.start for each in tape_files(loaded.blocks) if each.is_program and each.start)
        del loaded.blocks[next(later_programs, len(loaded.blocks)) :]
    return Input(file, loaded)
