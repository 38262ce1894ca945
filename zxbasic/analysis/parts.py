"""Finds the other parts of a program: what it LOADs or MERGEs, and the programs that take it in.

They are looked for where LOAD would look: on the program's own tape, and in the files beside it.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from zxbasic.analysis.constants import string_constant, whole_constant
from zxbasic.analysis.dataflow import FIRST_RAMTOP, DataFlow, Entries
from zxbasic.analysis.statements import any_keyword, statements_in
from zxbasic.analysis.texts import Texts
from zxbasic.errors import ZXBasicError
from zxbasic.formats.files import LISTING_ENDINGS, Loaded, listing_of, read_bytes, tape_name
from zxbasic.formats.folder import file_name
from zxbasic.formats.tape import CODE, NAME_LENGTH, Header, Tape, tape_files
from zxbasic.language import ast
from zxbasic.language.lines import split_program
from zxbasic.source.includes import FileReader, reader_for
from zxbasic.source.listing import Listing

MOST_NEIGHBOURS, LARGEST_NEIGHBOUR = 2000, 1 << 20  # files in the folder, and bytes in each

_ENDINGS = (*LISTING_ENDINGS, ".tap", ".tzx", ".pzx")
_may_merge = any_keyword("MERGE").search
_may_involve_parts = any_keyword("MERGE", "LOAD", "CLEAR").search


class Part(NamedTuple):
    """A program, with the file that it is in and its name on a tape."""

    listing: Listing
    file: str
    name: bytes

    def __str__(self) -> str:
        file = os.path.basename(self.file)
        return file if file.lower().endswith(LISTING_ENDINGS) else f'"{file_name(self.name)}" in {file}'


class Parts(NamedTuple):
    """All that is known of what surrounds a program. By default, nothing is."""

    merged: tuple[Part, ...] = ()  # those whose lines may be in memory with its own, whichever does the MERGE
    is_complete: bool = False  # each part that it or any of those MERGEs was found
    code: tuple[Header, ...] = ()  # the files that its LOAD ... CODE may read
    ramtops: tuple[int, ...] = ()  # where RAMTOP may be when it starts, if a loader may have moved it
    trusts_code: bool = False  # the author says that its machine code does not look at the BASIC


class _Contents(NamedTuple):
    programs: list[Part]
    code: list[Header]


class Neighbours:
    """The files around `file`, each read once. `read_file` is as for a listing's includes.

    `tape` is what has been read of the file already. It is needed only for standard input.
    `trusts_code` is passed on to the `Parts`.
    """

    def __init__(
        self,
        file: str,
        read_file: FileReader | None = None,
        tape: Tape | None = None,
        trusts_code: bool = False,
    ) -> None:
        self._trusts_code = trusts_code
        self._file, self._read_file = file, read_file or reader_for(file)
        self._contents: dict[str, _Contents] = {}
        if tape and file.startswith("<"):
            self._contents[file] = _contents_of(tape, file)
        elif file.lower().endswith(LISTING_ENDINGS):
            self._contents[file] = _Contents([], [])  # its text is the program itself, or an older form of it

    def parts_of(self, listing: Listing) -> Parts:
        """The parts around a program, which is the file's own, or one of those on it if it is a tape."""
        on_tape = self._read(self._file).programs
        own = next((each for each in on_tape if each.listing.program == listing.program), None)
        if own is None:
            on_tape.append(own := Part(listing, self._file, tape_name(self._file)))
        others = [
            *on_tape,
            *(each for file in self._files_that_may_load for each in self._read(file).programs),
        ]

        merged, is_complete = [own], True
        for part in merged:  # the list grows by each program that merges one in it
            merged += [each for each in others if each not in merged and _takes_in(each, part, "MERGE")]
        for part in merged:  # and then by each that one in it merges
            for statement in _tape_statements(part.listing, "MERGE", ""):
                found = [each for each in self._named_by(statement, part).programs if each != part]
                is_complete &= bool(found)
                merged += [each for each in found if each not in merged]

        loads = _tape_statements(listing, "LOAD", "CODE")
        code = [header for statement in loads for header in self._named_by(statement, own).code]
        loaders = [each for each in others if each != own and _takes_in(each, own, "LOAD")]
        ramtops = [top for each in (*loaders, *merged[1:]) for top in _ramtops(each.listing)]
        ramtops += [listing.assets.ramtop or FIRST_RAMTOP] if ramtops else []
        return Parts(tuple(merged[1:]), is_complete, tuple(code), tuple(ramtops), self._trusts_code)

    def _named_by(self, statement: ast.Tape, asker: Part) -> _Contents:
        """What a LOAD or a MERGE may find. It is nothing if the name is computed, or is on the RAM disc."""
        name = string_constant(statement.name)
        if name is None or statement.on_disc:
            return _Contents([], [])
        programs, code = self._read(asker.file)
        programs = [each for each in programs if not name or _is_same_name(each.name, name)]
        code = [each for each in code if not name or _is_same_name(each.name, name)]
        for file in (self._file, *self._files) if name else ():
            if (
                _is_same_name(tape_name(file), name)
                or os.path.basename(file).lower() == file_name(name).lower()
            ):
                programs, code = programs + self._read(file).programs, code + self._read(file).code
        return _Contents(programs, code)

    @cached_property
    def _files(self) -> list[str]:
        """The other files in the folder, except any that differ only in their ending, which are copies."""
        folder, own = os.path.split(self._file)
        names = []
        with suppress(OSError, ValueError):
            names = [] if own.startswith("<") else sorted(os.listdir(folder or os.curdir))
        wanted = (name for name in names if name.lower().endswith(_ENDINGS))
        stem = os.path.splitext(own)[0]
        paths = [os.path.join(folder, name) for name in wanted if os.path.splitext(name)[0] != stem]
        return paths[:MOST_NEIGHBOURS]

    @cached_property
    def _files_that_may_load(self) -> list[str]:
        """For speed, a file is parsed only if it seems to have a MERGE, or this file's name in quotes."""
        quoted = b'"' + tape_name(self._file).rstrip().lower()

        def may_load(file: str) -> bool:
            data = self._data(file).replace(b"\0", b"").lower()
            is_listing = file.lower().endswith(LISTING_ENDINGS)
            return quoted in data or (b"merge" in data if is_listing else bool(_may_merge(data)))

        return [*filter(may_load, self._files)]

    def _data(self, file: str) -> bytes:
        with suppress(OSError, ValueError):
            if os.path.getsize(file) <= LARGEST_NEIGHBOUR or file == self._file:
                content = self._read_file(file)
                return content.encode(errors="replace") if isinstance(content, str) else content
        return b""

    def _read(self, file: str) -> _Contents:
        """A file that cannot be read holds nothing, as LOAD could not read it either."""
        if file not in self._contents:
            self._contents[file] = _Contents([], [])
            with suppress(ZXBasicError):
                loaded = read_bytes(self._data(file), file, read_file=self._read_file)
                self._contents[file] = _contents_of(loaded, file)
        return self._contents[file]


def _contents_of(loaded: Loaded, file: str) -> _Contents:
    if isinstance(loaded, Listing):
        return _Contents([Part(loaded, file, tape_name(file))], [])
    files = list(tape_files(loaded.blocks)) if isinstance(loaded, Tape) else []
    return _Contents(
        [Part(listing_of(each), file, each.header.name) for each in files if each.header and each.is_program],
        [each.header for each in files if each.header and each.header.kind == CODE],
    )


def _is_same_name(first: bytes, second: bytes) -> bool:
    return file_name(first).lower() == file_name(second).lower()


def _trees(listing: Listing) -> Iterator[ast.Statement | None]:
    """The statements of the lines that may have to do with other parts."""
    for _, _, body in split_program(listing.program):
        yield from (tree for _, _, tree in statements_in(body)) if _may_involve_parts(body) else ()


def _tape_statements(listing: Listing, keyword: str, form: str) -> list[ast.Tape]:
    tapes = (tree for tree in _trees(listing) if isinstance(tree, ast.Tape))
    return [tree for tree in tapes if (tree.keyword, tree.form) == (keyword, form)]


def _ramtops(listing: Listing) -> Iterator[int]:
    for tree in _trees(listing):
        match tree:
            case ast.Command("CLEAR", (operand,)) if top := whole_constant(operand):
                yield top


def _takes_in(taker: Part, part: Part, keyword: str) -> bool:
    """Whether a program may LOAD, or may MERGE, another. An empty name looks only on the same tape."""
    names = (part.name, tape_name(part.file), os.path.basename(part.file).encode(errors="replace"))
    for asked in _names_asked_for(taker.listing, keyword):
        if taker.file == part.file and (asked.listed is None or b"" in asked.listed):
            return True
        if asked.listed is None and any(asked.may_spell(name[:NAME_LENGTH].rstrip()) for name in names):
            return True
        if any(_is_same_name(each, name) for each in asked.listed or () if each for name in names):
            return True
    return False


def _names_asked_for(listing: Listing, keyword: str) -> Iterator[Texts]:
    statements = _tape_statements(listing, keyword, "")
    names = [string_constant(statement.name) for statement in statements]
    if None not in names:
        yield Texts.of(names)
        return
    values = DataFlow(listing, Entries.UNUSED_LINES)
    for index, (_, _, tree) in enumerate(values.statements):
        if isinstance(tree, ast.Tape) and tree in statements:
            yield values.value(index, tree.name)
