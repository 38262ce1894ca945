"""Assets: what a listing puts in memory besides its program, and the directives that say so.

Graphics may be drawn in the listing itself, below a `#udg`, with `X` for ink and `.` for paper.
"""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Literal, NamedTuple

from zxbasic.errors import Diagnostic, ListingError, printable
from zxbasic.source.directives import ASM, CODE, END_ASM, TAPE_NAME, UDG
from zxbasic.source.line_text import Comment

if TYPE_CHECKING:
    from zxbasic.z80.assembler import AsmRow

# The memory of a Spectrum that has just been switched on
SCREEN_ADDRESS, PRINTER_BUFFER, SYSTEM_VARIABLES, PROGRAM_ADDRESS = 16384, 23296, 23552, 23755
UDG_ADDRESS, MEMORY_END = 65368, 65536

SCREEN_SIZE = PRINTER_BUFFER - SCREEN_ADDRESS
FONT_SIZE = 768

_LOADER_SIZE = 320  # at most. The loader has the program's place until the program is loaded
_WORKING_ROOM = 200  # that the ROM needs below RAMTOP, for its stacks and the line being typed

AssetKind = Literal["screen", "udg", "font", "code"]

CELL = 8  # pixels across and down, and so bytes in a graphic

_DRAWN_ROW = r"\s*(?:[.Xx][.Xx\s]*|[^\s#@0-9]*\.\.[^\s\"]*\s*)"  # the second kind has a slip in it
_TO_BITS, _FROM_BITS = str.maketrans(".Xx", "011"), str.maketrans("01", ".X")


class Asset(NamedTuple):
    kind: AssetKind
    address: int
    data: bytes
    directive: Comment
    path: str | None = None  # of its file, unless it is drawn in the listing
    name: str | None = None  # on a tape, if the author gave one
    is_assembled: bool = False

    @property
    def end(self) -> int:
        return self.address + len(self.data)

    @property
    def is_on_screen(self) -> bool:
        return self.address < PRINTER_BUFFER

    def overlaps(self, start: int, end: int) -> bool:
        return self.address < end and start < self.end

    def describe(self) -> str:
        if self.kind == "udg":
            first, last = udg_letter(self.address), udg_letter(self.end - 1)
            return f"the graphic {first}" if first == last else f"the graphics {first} to {last}"
        return f"the {self.kind} at {self.address} to {self.end - 1}"


class AssemblySource(NamedTuple):
    """An `#asm` block, or the `.asm` file at `path`."""

    directive: Comment
    rows: tuple[Comment, ...]
    address: int | None = None
    name: str | None = None  # on a tape
    path: str | None = None
    is_written: bool = True  # or else its rows were made up, to give the values of defined words


class AssemblyMap(NamedTuple):
    """What is known of assembled code: the value of each label, and each instruction's row by its address.

    A local label has its full name, such as `scroll.loop`. `constants` are the labels that EQU defines.
    """

    labels: Mapping[str, int] = {}
    constants: frozenset[str] = frozenset()
    rows: Mapping[int, "AsmRow"] = {}

    @property
    def names(self) -> dict[int, str]:
        """The label of each address that has one, in order. Of several, it is the first to be defined."""
        labels = reversed([*self.labels.items()])
        return dict(sorted({at: name for name, at in labels if name not in self.constants}.items()))

    def label_at(self, address: int) -> str | None:
        """An address's label, as "@scroll"; or for any instruction, the label before it, as "@scroll+3"."""
        names = self.names
        if address in names:
            return f"@{names[address]}"
        start = address
        while start in self.rows and start not in names:  # back through the instructions, of 4 bytes at most
            start = next((at for at in range(start - 1, start - 5, -1) if at in self.rows), -1)
        return f"@{names[start]}+{address - start}" if start in names else None

    def followed_by(self, later: "AssemblyMap") -> "AssemblyMap":
        if not (later.labels or later.rows):
            return self
        constants = self.constants.difference(later.labels) | later.constants
        return AssemblyMap({**self.labels, **later.labels}, constants, {**self.rows, **later.rows})


class Assets(NamedTuple):
    """All of a listing's assets.

    `tape_names` is from `#tapename`: the name of the tape's first file, and perhaps that of the program.
    `assembly` is the source of all the items that were assembled, or else is empty, and `binary_files` are
    the path and the bytes of each that its INCBINs read.
    """

    items: tuple[Asset, ...] = ()
    tape_names: tuple[str, ...] = ()
    assembly: tuple[AssemblySource, ...] = ()
    binary_files: tuple[tuple[str, bytes], ...] = ()

    @property
    def ramtop(self) -> int | None:
        """Just below the lowest asset that BASIC could otherwise overwrite, if there is one."""
        starts = (each.address for each in self.items if PROGRAM_ADDRESS <= each.address < UDG_ADDRESS)
        return min((start - 1 for start in starts), default=None)

    @property
    def font(self) -> Asset | None:
        return next((each for each in self.items if each.kind == "font"), None)

    @property
    def chars(self) -> int | None:
        """What CHARS must hold, if there is a font. It points to where character 0 would be."""
        return self.font.address - CELL * ord(" ") if self.font else None

    @property
    def contents(self) -> set[tuple[int, bytes]]:
        return {(each.address, each.data) for each in self.items}

    def followed_by(self, later: "Assets") -> "Assets":
        """These assets and the later ones, which replace any asset, or single graphic, that they overlap."""
        kept = []
        for old in self.items:
            is_hit = any(new.overlaps(old.address, old.end) for new in later.items)
            for part in _each_graphic(old) if is_hit and old.kind == "udg" else [old]:
                if not any(new.overlaps(part.address, part.end) for new in later.items):
                    kept.append(part)
        items, assembled = (*kept, *later.items), [each for each in kept if each.is_assembled]
        # Sources that were assembled at different times may not give the same bytes when read together.
        whole = later if not assembled else self
        if [each for each in items if each.is_assembled] != [
            each for each in whole.items if each.is_assembled
        ]:
            whole = NO_ASSETS
        return Assets(items, self.tape_names, whole.assembly, whole.binary_files)

    def overlaps_with_program(self, size: int) -> Iterator[Diagnostic]:
        """An error for each asset that leaves too little room for a program of this many bytes."""
        lowest = PROGRAM_ADDRESS + max(size, _LOADER_SIZE) + _WORKING_ROOM
        for each in self.items:
            if each.overlaps(PROGRAM_ADDRESS, lowest) and each.address < UDG_ADDRESS:
                cause = f"{each.describe()} overlaps the program, which needs the memory below {lowest}"
                yield each.directive.diagnostic(cause, "error")

    def directives(self, folder: str | os.PathLike[str] | None) -> str:
        """Rows for a listing in `folder` that give the same assets. With None, paths are absolute."""
        names = " ".join(f'"{name}"' for name in self.tape_names)
        rows = [f"{TAPE_NAME.name} {names}"] if names else []
        for each in (each for each in self.items if not each.is_assembled):
            name = _as_name(each.name)
            if each.kind == "udg" or each.path is None:
                rows += [f"#udg {udg_letter(each.address)}{name}", *drawn_rows(each.data)]
            else:
                address = f" {each.address}" if each.kind == "code" else ""
                rows.append(f'#{each.kind} "{_path_from(folder, each.path)}"{address}{name}')
        if any(each.is_assembled for each in self.items):
            rows += self._assembly_directives(folder)
        return "".join(row + "\n" for row in rows)

    def _assembly_directives(self, folder: str | os.PathLike[str] | None) -> Iterator[str]:
        """Each has its address, since the lines that are listed after it may have numbers for its labels."""
        from zxbasic.z80.disassembler import source_of

        for source in self.assembly:
            after = ("" if source.address is None else f" {source.address}") + _as_name(source.name)
            if source.path:
                yield f'{CODE.name} "{_path_from(folder, source.path)}"{after}'
            else:
                yield from (ASM.name + after, *(_row_for(folder, row) for row in source.rows), END_ASM.name)
        for each in self.items:
            if each.is_assembled and not self.assembly:
                yield from (ASM.name + _as_name(each.name), *source_of(each.data, each.address), END_ASM.name)


NO_ASSETS = Assets()


def udg_letter(address: int) -> str:
    return chr(ord("a") + (address - UDG_ADDRESS) // CELL)


def _each_graphic(graphics: Asset) -> list[Asset]:
    return [
        graphics._replace(address=graphics.address + at, data=graphics.data[at : at + CELL])
        for at in range(0, len(graphics.data), CELL)
    ]


def _row_for(folder: str | os.PathLike[str] | None, row: Comment) -> str:
    """A row of assembly for a listing in `folder`, from which an INCBIN must still find its file."""
    from zxbasic.source.includes import path_named_in
    from zxbasic.z80.parser import binary_name

    if not (name := binary_name(row.text)):
        return row.text
    path = _path_from(folder, path_named_in(row.file, name.text[1:-1]))
    return f'{row.text[: name.column - 1]}"{path}"{row.text[name.end_column - 1 :]}'


def _as_name(name: str | None) -> str:
    return f' as "{name}"' if name else ""


def _path_from(folder: str | os.PathLike[str] | None, path: str) -> str:
    path = os.path.abspath(path)
    if folder is not None:
        with suppress(ValueError):  # on Windows, there is no relative path to another drive
            path = os.path.relpath(path, os.path.abspath(folder))
    # A quote or a line end in a folder's name must not end the directive, and so name some other file.
    return re.sub('["”]', "?", printable(path.replace(os.sep, "/")))


def take_drawings(file: str, rows: list[str]) -> dict[Comment, list[Comment]]:
    """The drawn rows that follow each `#udg`. They are blanked in `rows`, since they are not BASIC."""
    drawings: dict[Comment, list[Comment]] = {}
    drawing = None
    for index, text in enumerate(rows):
        if drawing is not None and re.fullmatch(_DRAWN_ROW, text):
            drawing.append(Comment(file, index + 1, text))
            rows[index] = ""
        elif UDG.name in text and (found := UDG.match(row := Comment(file, index + 1, text))):
            drawing = None if found["file"] else drawings.setdefault(row, [])
        elif drawing or text.strip():
            drawing = None
    return drawings


def drawn_bytes(directive: Comment, rows: list[Comment]) -> bytes:
    """The graphics in a drawing, in reading order. Raises ListingError."""
    bits = ["".join(row.text.split()).translate(_TO_BITS) for row in rows]
    width = len(bits[0])
    for row, pixels in zip(rows, bits, strict=True):
        if stray := re.search(r"[^.Xx\s]", row.text):
            cause = f"a drawing has only . and X, not {stray[0]}"
        elif len(pixels) % CELL:
            cause = f"this row of the drawing is {len(pixels)} wide, which is not a multiple of {CELL}"
        elif len(pixels) != width:
            cause = f"this row of the drawing is {len(pixels)} wide, but the first is {width}"
        else:
            continue
        raise ListingError.of(row.diagnostic(cause, "error"))
    if len(rows) % CELL:
        cause = f"the drawing is {len(rows)} high, which is not a multiple of {CELL}"
        raise ListingError.of(directive.diagnostic(cause, "error"))
    return bytes(
        int(pixels[left : left + CELL], 2)
        for top in range(0, len(rows), CELL)
        for left in range(0, width, CELL)
        for pixels in bits[top : top + CELL]
    )


def drawn_rows(graphics: bytes) -> list[str]:
    """The rows of `.` and `X` that draw these graphics side by side."""
    rows = (" ".join(f"{byte:08b}" for byte in graphics[row::CELL]) for row in range(CELL))
    return [row.translate(_FROM_BITS) for row in rows]
