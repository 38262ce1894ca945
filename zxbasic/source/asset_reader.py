"""Reading the assets that a listing's directives name, and finding a place in memory for each."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING

from zxbasic.errors import Diagnostic, FileError, ListingError
from zxbasic.pictures import is_picture
from zxbasic.source import directives
from zxbasic.source.assets import (
    CELL,
    FONT_SIZE,
    MEMORY_END,
    PROGRAM_ADDRESS,
    SCREEN_ADDRESS,
    SCREEN_SIZE,
    SYSTEM_VARIABLES,
    UDG_ADDRESS,
    AssemblySource,
    Asset,
    AssetKind,
    Assets,
    drawn_bytes,
    udg_letter,
)
from zxbasic.source.defines import Defines
from zxbasic.source.encoding import decode
from zxbasic.source.includes import CannotUse, ListingText, path_named_in
from zxbasic.source.line_text import Comment

if TYPE_CHECKING:
    from zxbasic.source.assembling import ListingAssembly

MOST_ASSETS = 200

_LONGEST_NAME = 10
_START_OF_TAPE = rb"ZXTape!\x1a|PZXT|\x13\0\0[\0-\3].{19}\xff"  # the last is a header, and then data
_SIGN_OF_ASSEMBLY = rb"(?i)\b(?:ld|ret|jp|jr|call|org|def[bw]|d[bw])\b"
_PAGE = 256  # A font starts on a multiple of this, so that one POKE of 23607 switches to it.
_DIRECTIVES: list[tuple[AssetKind, directives.Directive]] = [
    ("screen", directives.SCREEN),
    ("udg", directives.UDG),
    ("code", directives.CODE),
    ("code", directives.ASM),
    ("font", directives.FONT),
]


class AssetReader:
    """Reads a listing's assets. `assets` has the usable ones, and `diagnostics` the faults of the rest.

    For text that is typed at the prompt, `present` are the assets and `known` the assembly labels that exist.
    """

    def __init__(
        self, listing: ListingText, defines: Defines, present: Assets, known: Mapping[str, int]
    ) -> None:
        self._listing, self._defines = listing, defines
        self._items: list[Asset] = []
        self._sources: list[AssemblySource] = []
        self.diagnostics: list[Diagnostic] = []
        self.assembly: ListingAssembly | None = None
        uses = [(kind, *use) for kind, each in _DIRECTIVES for use in each.uses(listing.comments)]
        order = {comment: index for index, comment in enumerate(listing.comments)} if uses else {}
        uses.sort(key=lambda use: (use[0] == "font", order[use[1]]))  # a font takes a place that is left over
        self._add_each(use for use in uses[:MOST_ASSETS] if use[0] != "font")
        if self._sources:
            self._assemble(present, known)
        self._add_each(use for use in uses[:MOST_ASSETS] if use[0] == "font")
        beyond = [comment for _, comment, _ in uses[MOST_ASSETS:]]
        for comment in (beyond or [each.directive for each in self._items[MOST_ASSETS:]])[:1]:
            cause = f"a listing may have at most {MOST_ASSETS} assets"
            self.diagnostics.append(comment.diagnostic(cause, "error"))
        self.assets = Assets(tuple(self._items), self._tape_names())
        if self.assembly:
            self.assets = self.assets._replace(
                assembly=self.assembly.whole_sources, binary_files=tuple(self.assembly.binaries.items())
            )

    def _add_each(self, uses: Iterable[tuple[AssetKind, Comment, re.Match[str]]]) -> None:
        for kind, comment, found in uses:
            file = found.groupdict().get("file")
            try:
                if comment in self._listing.assembly:
                    self._add_source(comment, file, found)
                elif kind != "code" or (file and not directives.is_assembly_file(file)):
                    self._add(kind, comment, found)
            except CannotUse as reason:
                subject = f"cannot use {file}: " if file else ""
                self.diagnostics.append(comment.diagnostic(f"{subject}{reason}", "error"))
            except ListingError as error:
                self.diagnostics.append(error.diagnostic)

    def _add_source(self, comment: Comment, file: str | None, found: re.Match[str]) -> None:
        name = found["name"] and self._checked_name(comment, found["name"])
        path = path_named_in(comment.file, file) if file else None
        source = AssemblySource(comment, tuple(self._listing.assembly[comment]), None, name, path)
        self._sources.append(source)  # even if its address is wrong, so that its labels are known
        if found["address"]:
            self._sources[-1] = source._replace(address=_code_address(self._number(found["address"]), 1))

    def _assemble(self, present: Assets, known: Mapping[str, int]) -> None:
        from zxbasic.source.assembling import ListingAssembly

        taken = [*present.items, *self._items]
        self.assembly = ListingAssembly(self._listing, self._defines, self._sources, taken, known)
        self.diagnostics += self.assembly.diagnostics
        for asset in islice(self.assembly.assets, MOST_ASSETS + 1):
            try:
                _code_address(asset.address, len(asset.data))
                self._place(asset)
            except CannotUse as reason:
                self.diagnostics.append(
                    asset.directive.diagnostic(f"cannot place the code: {reason}", "error")
                )

    def _number(self, written: str) -> int:
        if written[0] not in "$0123456789":
            return self._defines.number(written)
        return int(written) if written.isdigit() else int(written.removeprefix("$"), 16)

    def _add(self, kind: AssetKind, comment: Comment, found: re.Match[str]) -> None:
        word = found["address"] if kind == "code" else ""
        if re.fullmatch(directives.DEFINED_WORD, word) and word not in self._defines.words:
            warning = f"this row was read as a comment, since {word} is not a defined word"
            self.diagnostics.append(comment.diagnostic(warning))
            return
        path = path_named_in(comment.file, found["file"]) if found["file"] else None
        if path:
            data = _contents(kind, self._listing.read_bytes(path))
            if kind == "code" and (doubt := _why_not_code(data)):
                self.diagnostics.append(
                    Diagnostic(f"{found['file']} {doubt[0]}", comment.span, hint=doubt[1])
                )
        elif drawing := self._listing.drawings.get(comment):
            data = drawn_bytes(comment, drawing)
        else:
            warning = "this row was read as a comment, since it has no file and no rows of . and X below it"
            self.diagnostics.append(comment.diagnostic(warning))
            return
        name = found["name"] and self._checked_name(comment, found["name"])
        self._place(Asset(kind, self._address(kind, found, len(data)), data, comment, path, name))

    def _place(self, asset: Asset) -> None:
        for other in self._items:
            if other.overlaps(asset.address, asset.end):
                raise CannotUse(f"{asset.describe()} would overlap {other.describe()}, {_origin(other)}")
        self._items.append(asset)

    def _address(self, kind: AssetKind, found: re.Match[str], size: int) -> int:
        if kind == "udg":
            return _udg_address(found["letter"].lower(), size // CELL)
        if kind == "code":
            return _code_address(self._number(found["address"]), size)
        return self._font_address() if kind == "font" else SCREEN_ADDRESS

    def _font_address(self) -> int:
        """The highest place below the graphics that is free."""
        for other in self._items:
            if other.kind == "font":
                raise CannotUse(f"there is a font already, {_origin(other)}; use #code for another")
        for address in range((UDG_ADDRESS - FONT_SIZE) // _PAGE * _PAGE, PROGRAM_ADDRESS, -_PAGE):
            if not any(other.overlaps(address, address + FONT_SIZE) for other in self._items):
                return address
        raise CannotUse("the other assets leave no room for a font")

    def _tape_names(self) -> tuple[str, ...]:
        for comment, found in directives.TAPE_NAME.uses(self._listing.comments):
            return tuple(self._checked_name(comment, name) for name in found.groups() if name)
        return ()

    def _checked_name(self, comment: Comment, name: str) -> str:
        if len(name) > _LONGEST_NAME:
            cause = f"a name on a tape has at most {_LONGEST_NAME} characters, and {name} has {len(name)}"
            self.diagnostics.append(comment.diagnostic(cause, "error"))
        return name


def _origin(asset: Asset) -> str:
    return f"from {asset.directive.file}:{asset.directive.row}"


def _udg_address(letter: str, count: int) -> int:
    address = UDG_ADDRESS + CELL * (ord(letter) - ord("a"))
    if address + CELL * count > MEMORY_END:
        these = (
            f"there is no graphic {letter}" if count == 1 else f"{count:,} graphics from {letter} do not fit"
        )
        raise CannotUse(f"{these}, since the last is {udg_letter(MEMORY_END - 1)}")
    return address


def _code_address(address: int, size: int) -> int:
    if address < SCREEN_ADDRESS:
        raise CannotUse(f"{address} is in the ROM, which ends at {SCREEN_ADDRESS - 1}")
    if address + size > MEMORY_END:
        raise CannotUse(f"{size:,} bytes do not fit at {address}, since the last address is {MEMORY_END - 1}")
    if address < PROGRAM_ADDRESS and address + size > SYSTEM_VARIABLES:
        raise CannotUse(
            f"it would overlap the system variables, at {SYSTEM_VARIABLES} to {PROGRAM_ADDRESS - 1}"
        )
    return address


def _contents(kind: AssetKind, data: bytes) -> bytes:
    """What a file puts in memory."""
    if not data:
        raise CannotUse("the file is empty")
    if kind == "code":
        return data
    if is_picture(data):
        data = _from_picture(data, as_screen=kind == "screen")
        if kind == "font" and len(data) != FONT_SIZE:
            raise CannotUse(
                f"a font has {FONT_SIZE // CELL} characters, but the picture has {len(data) // CELL:,}"
            )
    elif kind == "udg":
        if len(data) % CELL:
            raise CannotUse(f"it is not a picture, and its {len(data):,} bytes are not a multiple of {CELL}")
    elif len(data) != (size := SCREEN_SIZE if kind == "screen" else FONT_SIZE):
        raise CannotUse(f"a {kind} is a picture or {size:,} bytes, but this file has {len(data):,}")
    return data


def _why_not_code(data: bytes) -> tuple[str, str] | None:
    """A warning and its hint, for a file whose own bytes are unlikely to be what was wanted in memory."""
    if re.match(_START_OF_TAPE, data, re.DOTALL):
        hint = "use the file of bytes that it was made from, or put both on one tape with zxbasic convert"
        return "is a tape, so its headers and checksums go into memory too", hint
    if re.search(_SIGN_OF_ASSEMBLY, data.replace(b"\0", b"")):  # for speed: most files need no closer look
        from zxbasic.source.assembling import is_assembly

        if is_assembly(decode(data) or ""):
            return "is assembly, but its text goes into memory", "to have it assembled, end its name in .asm"
    return None


@lru_cache(maxsize=8)  # an editor reads the listing again at each keystroke
def _from_picture(data: bytes, as_screen: bool) -> bytes:
    from zxbasic.pictures.reading import read_glyphs, read_screen

    try:
        return (read_screen if as_screen else read_glyphs)(data, "")
    except FileError as error:
        raise CannotUse(str(error).removeprefix(": ")) from None
