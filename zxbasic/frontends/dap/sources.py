"""Between the editor's files, rows and breakpoints, and BASIC's statements and machine code's addresses."""

import os
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from zxbasic.analysis.sharing import file_identity
from zxbasic.errors import ZXBasicError
from zxbasic.frontends.dap.connection import Arguments, Json
from zxbasic.frontends.uris import file_of
from zxbasic.source.lister import list_line
from zxbasic.source.source_map import Location
from zxbasic.spectrum import Spectrum
from zxbasic.tools.debugger import Debugger, Place
from zxbasic.tools.debugger.code import CodeView

_AT_INSTRUCTIONS = 0  # in place of a source, for the breakpoints that are set in a disassembly
_LISTING = {"name": "Program in memory.bas"}


class Conventions(NamedTuple):
    """How the editor counts rows and columns and names files, and what it has said that it understands."""

    first_row: int = 1
    first_column: int = 1
    uses_uris: bool = False
    shows_types: bool = False
    can_invalidate: bool = False

    @classmethod
    def of(cls, arguments: Arguments) -> "Conventions":
        return cls(
            first_row=int(arguments.get("linesStartAt1", True)),
            first_column=int(arguments.get("columnsStartAt1", True)),
            uses_uris=arguments.get("pathFormat", "path") == "uri",
            shows_types=arguments.get("supportsVariableType", False),
            can_invalidate=arguments.get("supportsInvalidatedEvent", False),
        )

    def path(self, name: str) -> str:
        if "\0" in (path := file_of(name) if self.uses_uris else name):
            raise ZXBasicError("a file's name cannot have a null character in it")
        return path


class Sources:
    """Describes the program as it is now. Make another after it has run.

    A line that comes from no file, such as one from a tape, is shown in a listing of the program in memory.
    `listings` holds each that the editor has been told of, as its lines, in the order of their references.
    """

    def __init__(self, zx: Spectrum, conventions: Conventions, listings: list[dict[int, bytes]]) -> None:
        self._zx, self._conventions, self._listings = zx, conventions, listings
        self.map = zx.source_map

    @cached_property
    def code(self) -> CodeView:
        return CodeView(self._zx)

    def frame(self, place: Place | int) -> Json:
        """A row of the call stack, for a statement or for an instruction's address."""
        if isinstance(place, int):
            name = f"{self.code.name_of(place)}  {self.code.row_at(place).text}"
            return {"name": name, "instructionPointerReference": reference_to(place)} | self.describe(place)
        label = self.map.label_of(place[0])
        return {"name": f"@{label} " * bool(label) + f"{max(0, place[0])}:{place[1]}"} | self.describe(place)

    def describe(self, place: Place | int) -> Json:
        """The source, line and column of a statement or an instruction, and its end if that is known."""
        first_row, first_column, *_ = self._conventions
        if isinstance(place, int):
            if not (written := self.map.assembly.rows.get(place)):
                return {"line": 0, "column": 0}
            return {
                "source": self._file(written.file),
                "line": written.row - 1 + first_row,
                "column": first_column,
            }
        if not (location := self.map.locate(*place)):
            if place[0] not in self._lines:
                return {"line": 0, "column": 0}
            row = list(self._lines).index(place[0]) + first_row
            return {
                "source": _LISTING | {"sourceReference": self._reference},
                "line": row,
                "column": first_column,
            }
        span = location.span
        start, end = self._columns(place[0], location)
        return {
            "source": self._file(span.file),
            "line": span.row - 1 + first_row,
            "column": start + first_column,
            "endLine": span.end_row - 1 + first_row,
            "endColumn": end + first_column,
        }

    def _file(self, name: str) -> Json:
        path = Path(name).absolute()
        return {
            "name": path.name,
            "path": path.as_uri() if self._conventions.uses_uris else os.path.normpath(path),
        }

    def place_at(self, source: str | int, row: int, column: int | None) -> Place | int:
        """The statement or instruction at a place in a source, or the next after it. Raises ZXBasicError."""
        row += 1 - self._conventions.first_row
        if isinstance(source, int):
            place = next(((line, 1) for line in list(self._listing(source))[max(0, row - 1) :]), None)
        else:
            file = self._file_named(source)
            if self.map.assembly.rows and (address := self.code.address_of_row(file, row)) is not None:
                return address
            place = self.map.statement_at(file, row)
            if place and column is not None:
                place = self._statement_at_column(place, row - 1 + self._conventions.first_row, column)
        if not place:
            raise ZXBasicError("there is no statement here or below")
        return place

    def listing_text(self, reference: int) -> str:
        return "".join(list_line(*line) + "\n" for line in self._listing(reference).items())

    @cached_property
    def _lines(self) -> dict[int, bytes]:
        return self._zx.lines

    @cached_property
    def _reference(self) -> int:
        if self._lines not in self._listings:
            self._listings.append(self._lines)
        return self._listings.index(self._lines) + 1

    def _listing(self, reference: int) -> dict[int, bytes]:
        if not 0 < reference <= len(self._listings):
            raise ZXBasicError("there is no such listing")
        return self._listings[reference - 1]

    def _file_named(self, path: str) -> str:
        """The source map's name for a file."""
        wanted = file_identity(path)
        for file in self.map.files:
            if file_identity(file) == wanted:
                return file
        raise ZXBasicError("this file is no part of the program")

    def _statement_at_column(self, place: Place, row: int, column: int) -> Place:
        """The last statement of the line that starts at or before this row and column of the editor's."""
        while self.map.locate(*(following := (place[0], place[1] + 1))):
            start = self.describe(following)
            if (start["line"], start["column"]) > (row, column):
                break
            place = following
        return place

    def _columns(self, line: int, location: Location) -> tuple[int, int]:
        """Where a statement starts and ends, from 0. Editors count in UTF-16, where an emoji takes two."""
        span, origin = location.span, self.map.lines[line].origin
        wide = [origin.span(at, at + 1) for at, character in enumerate(origin.text) if character > "\uffff"]

        def counted(row: int, column: int) -> int:
            return column - 1 + sum(each.row == row and each.column < column for each in wide)

        return counted(span.row, span.column), counted(span.end_row, span.end_column)


class Breakpoint(NamedTuple):
    """A breakpoint at a row of `source` (a path, or a listing's reference), or at a name or an address."""

    number: int
    condition: str | None
    source: str | int = ""
    row: int = 0
    column: int | None = None
    name: str | None = None
    address: int | None = None


class Breakpoints:
    """All the editor's breakpoints. They may come before a program does, so `place_all` is a later step."""

    def __init__(self) -> None:
        self._numbers = count(1)
        self._by_source: dict[str | int | None, list[Breakpoint]] = {}  # None for those that are named
        self._placed: dict[Place | int, list[Breakpoint]] = {}
        self._descriptions: dict[int, Json] = {}

    def __iter__(self) -> Iterator[Breakpoint]:
        return chain(*self._by_source.values())

    def set_in(self, source: str | int, wanted: list[Arguments]) -> list[Breakpoint]:
        """Replace the breakpoints of one source."""
        found = [
            self._new(each)._replace(source=source, row=each.need("line", int), column=_column(each))
            for each in wanted
        ]
        self._by_source = {
            other: each for other, each in self._by_source.items() if not _is_same_file(other, source)
        }
        self._by_source[source] = found
        return found

    def set_named(self, wanted: list[Arguments]) -> list[Breakpoint]:
        self._by_source[None] = [
            self._new(each)._replace(name=each.need("name", str).strip()) for each in wanted
        ]
        return self._by_source[None]

    def set_at_instructions(self, wanted: list[Arguments]) -> list[Breakpoint]:
        self._by_source[_AT_INSTRUCTIONS] = [
            self._new(each)._replace(address=address_in(each, "instructionReference")) for each in wanted
        ]
        return self._by_source[_AT_INSTRUCTIONS]

    def place_all(self, debugger: Debugger, sources: Sources) -> None:
        """Give the breakpoints to the debugger. Where several fall on one statement, any of them stops it."""
        debugger.breakpoints.clear()
        debugger.code_breakpoints.clear()
        self._placed, self._descriptions = {}, {}
        for each in self:
            try:
                if isinstance(place := _place_of(each, sources, debugger), int):
                    debugger.break_at_address(place, each.condition)
                else:
                    debugger.break_at(*place, each.condition)
            except ZXBasicError as error:
                self._descriptions[each.number] = {
                    "verified": False,
                    "reason": "failed",
                    "message": str(error),
                }
                continue
            self._placed.setdefault(place, []).append(each)
            kept = ("source", "line") if each.column is None else ("source", "line", "column")
            where = {name: value for name, value in sources.describe(place).items() if name in kept}
            if isinstance(place, int):
                where = (where if "source" in where else {}) | {"instructionReference": reference_to(place)}
            self._descriptions[each.number] = {"verified": True} | where
        for place, together in self._placed.items():
            if len(together) > 1:
                either = " OR ".join(f"({each.condition})" for each in together)
                condition = either if all(each.condition for each in together) else None
                if isinstance(place, int):
                    debugger.code_breakpoints[place] = condition
                else:
                    debugger.breakpoints[place] = condition

    def describe(self, each: Breakpoint) -> Json:
        pending = {"verified": False, "reason": "pending", "message": "the program has not been launched"}
        return {"id": each.number} | self._descriptions.get(each.number, pending)

    def numbers_at(self, place: Place | int) -> list[int]:
        return [each.number for each in self._placed.get(place, ())]

    def _new(self, wanted: Arguments) -> Breakpoint:
        return Breakpoint(next(self._numbers), wanted.get("condition", "").strip() or None)


def _is_same_file(one: str | int | None, other: str | int) -> bool:
    return isinstance(one, str) and isinstance(other, str) and file_identity(one) == file_identity(other)


def _column(wanted: Arguments) -> int | None:
    return column if (column := wanted.get("column", -1)) >= 0 else None


def reference_to(address: int) -> str:
    """An address as the editor is given it."""
    return f"0x{address:04X}" if address >= 0 else f"-0x{-address:04X}"


def address_in(arguments: Arguments, name: str) -> int:
    """The address that a reference and its offset give. It may be outside memory."""
    try:
        return int(arguments.need(name, str), 0) + arguments.get("offset", 0)
    except ValueError:
        raise ZXBasicError(f'"{name}" must be an address') from None


def _place_of(each: Breakpoint, sources: Sources, debugger: Debugger) -> Place | int:
    if each.address is not None:
        return each.address
    if each.name is None:
        return sources.place_at(each.source, each.row, each.column)
    name = each.name if each.name.isdecimal() else "@" + each.name.removeprefix("@")
    if each.name.startswith(("*", "$")) or debugger.names_code(name):
        return debugger.address_of(each.name.removeprefix("*") if each.name[0] in "*$" else name)
    is_number = each.name.isdecimal() and len(each.name) <= len("65535")
    return (int(each.name) if is_number else sources.map.line_of(each.name)), 1
