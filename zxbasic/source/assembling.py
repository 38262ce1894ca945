"""Assembles a listing's `#asm` blocks and `.asm` files together, and finds a place for those with no address.

It is imported only for a listing that seems to have some assembly.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, count

from zxbasic.errors import Diagnostic, ZXBasicError
from zxbasic.source.assets import (
    PROGRAM_ADDRESS,
    UDG_ADDRESS,
    AssemblyMap,
    AssemblySource,
    Asset,
)
from zxbasic.source.defines import Defines
from zxbasic.source.includes import CannotUse, ListingText, path_named_in
from zxbasic.source.rows import split_rows
from zxbasic.z80.assembler import AsmBlock, AsmRow, AssembledBlock, assemble, measure
from zxbasic.z80.lexer import pieces_of
from zxbasic.z80.parser import parse_row

_TRIAL_ORIGIN, _TRIAL_SHIFT = 32768, 1024
_ROWS_TO_JUDGE = 500
_EXACT_TRIES = 3  # after these, a block whose size depends on its address is given more and more room


class ListingAssembly:
    """All the assembly of one listing. `taken` are the assets that have their places already.

    `known` has the labels of code that is in memory already, for rows that are typed at the prompt.
    """

    def __init__(
        self,
        listing: ListingText,
        defines: Defines,
        sources: Sequence[AssemblySource],
        taken: Sequence[Asset],
        known: Mapping[str, int],
    ) -> None:
        self._listing, self._defines, self._known = listing, defines, known
        self._rows = [[AsmRow(row.text, row.file, row.row) for row in source.rows] for source in sources]
        self.binaries: dict[str, bytes] = {}
        self._unusable_words: dict[str, str] = {}
        self._words: dict[str, int] = {}
        self._no_room: Diagnostic | None = None
        origins = self._origins(sources, taken)
        self.program = assemble(self._blocks(origins), self._value_of, self._read_binary)
        self.sources = [
            source if _places_itself(source, block) else source._replace(address=origin)
            for source, origin, block in zip(sources, origins, self.program.blocks, strict=True)
        ]
        mistakes = [
            *self.program.diagnostics,
            *self._word_mistakes(),
            *self._moved_labels(),
            *self._unused_addresses(sources),
        ]
        self.diagnostics = [self._no_room] if self._no_room else mistakes  # it would cause some of them

    @property
    def assets(self) -> Iterator[Asset]:
        """An asset for each stretch of bytes."""
        for source, block in zip(self.sources, self.program.blocks, strict=True):
            for address, data in () if self._no_room else block.segments:
                yield Asset("code", address, bytes(data), source.directive, None, source.name, True)

    @property
    def map(self) -> AssemblyMap:
        labels = {name: label for name, label in self.program.labels.items() if " " not in name}
        return AssemblyMap(
            {name: label.value or 0 for name, label in labels.items()},
            frozenset(name for name, label in labels.items() if label.is_constant),
            self.program.rows,
        )

    @property
    def whole_sources(self) -> tuple[AssemblySource, ...]:
        """The sources, and before them a block that defines the names that they take from outside."""
        directive = self.sources[0].directive
        rows = tuple(directive._replace(text=f"{word} equ {value}") for word, value in self._words.items())
        return (*[AssemblySource(directive, rows, is_written=False)] * bool(rows), *self.sources)

    def _blocks(self, origins: Sequence[int]) -> list[AsmBlock]:
        return [AsmBlock(rows, origin) for rows, origin in zip(self._rows, origins, strict=True)]

    def _value_of(self, name: str) -> int | None:
        if name not in self._defines.words and name not in self._known:
            return None
        try:
            is_defined = name in self._defines.words
            self._words[name] = self._defines.number(name) if is_defined else self._known[name]
        except CannotUse as reason:
            self._unusable_words[name] = str(reason)
        return self._words.get(name, 0)

    def _read_binary(self, name: str, file: str) -> bytes:
        path = path_named_in(file, name)
        try:
            if path not in self.binaries:
                self.binaries[path] = self._listing.read_bytes(path)
        except CannotUse as reason:
            raise ZXBasicError(f"cannot use {name}: {reason}") from None
        return self.binaries[path]

    def _word_mistakes(self) -> Iterator[Diagnostic]:
        for word, reason in self._unusable_words.items():
            yield from (Diagnostic(reason, span, "error") for span in self.program.outside_uses[word])
        for word in self._defines.definitions.keys() & self.program.labels.keys():
            cause = f"{word} is also a defined word, but in assembly it means this label"
            yield Diagnostic(cause, self.program.labels[word].definition)

    def _moved_labels(self) -> Iterator[Diagnostic]:
        for name, label in self.program.labels.items():
            if self._known.get(name, label.value) != label.value and "." not in name:
                cause = f"{name} has a new value, but lines that were entered before keep the old one"
                yield Diagnostic(cause, label.definition)

    def _unused_addresses(self, sources: Sequence[AssemblySource]) -> Iterator[Diagnostic]:
        """An error where a directive gives one address, and an ORG at once gives another."""
        for source, block in zip(sources, self.program.blocks, strict=True):
            starts = [section.start for section in block.sections[1:]]
            if source.address is not None and _places_itself(source, block) and source.address not in starts:
                cause = f"this says {source.address}, but an ORG puts the code at {starts[0]}"
                yield source.directive.diagnostic(cause, "error")

    def _sections(self, origins: Sequence[int]) -> list[list[range]]:
        return [block.sections for block in measure(self._blocks(origins), self._value_of, self._read_binary)]

    def _origins(self, sources: Sequence[AssemblySource], taken: Sequence[Asset]) -> list[int]:
        """Each source's address. Those that have none follow one another, as high in memory as they fit."""
        given = [source.address for source in sources]
        origins = [_TRIAL_ORIGIN if address is None else address for address in given]
        if None not in given:
            return origins
        sections = self._sections(origins)
        shifted = self._sections([_TRIAL_ORIGIN + _TRIAL_SHIFT if at is None else at for at in given])
        # The rows after an ORG move with their block only if it is like `org $+10`.
        moving = [
            [one.start != other.start for one, other in zip(*pair, strict=True)]
            for pair in zip(sections, shifted, strict=True)
        ]
        used = [range(asset.address, asset.end) for asset in taken]
        for block, moves in zip(sections, moving, strict=True):
            used += (section for section, move in zip(block, moves, strict=True) if section and not move)
        sizes = [0] * len(sources)
        for tries in count():
            needed = [
                _room_needed(block, moves, origin) if address is None else 0
                for block, moves, origin, address in zip(sections, moving, origins, given, strict=True)
            ]
            if all(need <= size for need, size in zip(needed, sizes, strict=True)):
                break
            spare = 1 << tries if tries > _EXACT_TRIES else 0
            sizes = [size if need <= size else need + spare for need, size in zip(needed, sizes, strict=True)]
            if (start := _highest_place(sum(sizes), used)) is None:
                cause = f"there is no room in memory for {sum(sizes):,} bytes of assembled code"
                self._no_room = sources[given.index(None)].directive.diagnostic(cause, "error")
                break
            places = accumulate(sizes, initial=start)
            origins = [place if at is None else at for at, place in zip(given, places, strict=False)]
            sections = self._sections(origins)
        return origins


def _places_itself(source: AssemblySource, block: AssembledBlock) -> bool:
    """Whether an ORG comes before any bytes, and does not count from `$`."""
    if block.sections[0] or not block.has_org:
        return False
    org = next(row.text for row in source.rows if parse_row(row.text).command == "org")
    return all(piece.text != "$" for piece in pieces_of(org))


def _room_needed(sections: list[range], moving: list[bool], origin: int) -> int:
    ends = (section.stop for section, moves in zip(sections, moving, strict=True) if moves and section)
    return max(ends, default=origin) - origin


def _highest_place(size: int, used: list[range]) -> int | None:
    """Where this many bytes can start, between the program and the graphics."""
    start = UDG_ADDRESS - size
    for other in sorted(used, key=lambda other: -other.start):
        if other.start < start + size and start < other.stop:
            start = other.start - size
    return start if start > PROGRAM_ADDRESS else None


def is_assembly(text: str) -> bool:
    """Whether most of the rows that have more than a label or a comment are good assembly."""
    rows = [row for row in map(parse_row, split_rows(text)[:_ROWS_TO_JUDGE]) if row.command or row.mistake]
    return 2 * sum(not row.mistake for row in rows) > len(rows)
