"""The editor's breakpoints, and the statements that they fall on."""

from collections.abc import Iterator
from itertools import chain, count
from typing import NamedTuple

from zxbasic.analysis.sharing import file_identity
from zxbasic.errors import ZXBasicError
from zxbasic.frontends.dap.connection import Arguments, Json
from zxbasic.frontends.dap.sources import Sources
from zxbasic.tools.debugger import Debugger, Place


class Breakpoint(NamedTuple):
    """It is at a row of `source`, which is a path or a listing's reference; or else at a label or line."""

    number: int
    condition: str | None
    source: str | int = ""
    row: int = 0
    column: int | None = None
    name: str | None = None


class Breakpoints:
    """They may be set before there is a program, so `place_all` is a separate step."""

    def __init__(self) -> None:
        self._numbers = count(1)
        self._by_source: dict[str | int | None, list[Breakpoint]] = {}  # None for those that are named
        self._placed: dict[Place, list[Breakpoint]] = {}
        self._descriptions: dict[int, Json] = {}

    def __iter__(self) -> Iterator[Breakpoint]:
        return chain(*self._by_source.values())

    def set_in(self, source: str | int, wanted: list[Arguments]) -> list[Breakpoint]:
        """Replace those of one source."""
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

    def place_all(self, debugger: Debugger, sources: Sources) -> None:
        """Give them to the debugger. Where several fall on one statement, any of them stops it."""
        debugger.breakpoints.clear()
        self._placed, self._descriptions = {}, {}
        for each in self:
            try:
                place = _place_of(each, sources)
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
            self._descriptions[each.number] = {"verified": True} | where
        for place, together in self._placed.items():
            if len(together) > 1:
                either = " OR ".join(f"({each.condition})" for each in together)
                debugger.breakpoints[place] = either if all(each.condition for each in together) else None

    def describe(self, each: Breakpoint) -> Json:
        pending = {"verified": False, "reason": "pending", "message": "the program has not been launched"}
        return {"id": each.number} | self._descriptions.get(each.number, pending)

    def numbers_at(self, place: Place) -> list[int]:
        return [each.number for each in self._placed.get(place, ())]

    def _new(self, wanted: Arguments) -> Breakpoint:
        return Breakpoint(next(self._numbers), wanted.get("condition", "").strip() or None)


def _is_same_file(one: str | int | None, other: str | int) -> bool:
    return isinstance(one, str) and isinstance(other, str) and file_identity(one) == file_identity(other)


def _column(wanted: Arguments) -> int | None:
    return column if (column := wanted.get("column", -1)) >= 0 else None


def _place_of(each: Breakpoint, sources: Sources) -> Place:
    if each.name is None:
        return sources.place_at(each.source, each.row, each.column)
    is_number = each.name.isdecimal() and len(each.name) <= len("65535")
    return (int(each.name) if is_number else sources.map.line_of(each.name)), 1
