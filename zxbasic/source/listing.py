"""Reading a whole listing, or lines typed at the prompt, as the bytes that the Spectrum stores."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from zxbasic.errors import Diagnostic
from zxbasic.source import directives
from zxbasic.source.allowed import Allowed
from zxbasic.source.assets import NO_ASSETS, Assets
from zxbasic.source.includes import FileReader, reader_for
from zxbasic.source.scanner import Scan, Scanner, in_file_order
from zxbasic.source.source_map import SourceMap


class Listing(NamedTuple):
    """A program: its program area, and its variables area without the end marker.

    The fields from `source_map` on are set only for a program that was read from text.
    """

    program: bytes
    variables: bytes
    autostart: int | None
    warnings: list[Diagnostic]
    source_map: SourceMap = SourceMap()
    assets: Assets = NO_ASSETS
    needs_its_variables: bool = False  # so it must not be started with RUN, even with no autostart line
    use_of_128k: Diagnostic | None = None  # its first statement that the 48K's editor would refuse
    paces: Mapping[int, int] = {}  # by line, the most times a second that compiled code may reach it


class TypedLine(NamedTuple):
    """A typed line. With no number it is a direct command; with no body it deletes its line."""

    number: int | None
    body: bytes


class TypedText(NamedTuple):
    """All that was entered at the prompt at one time."""

    entries: list[TypedLine]
    warnings: list[Diagnostic]
    source_map: SourceMap  # of the numbered lines
    assets: Assets
    use_of_128k: Diagnostic | None  # its first statement that the 48K's editor would refuse


def read_typed(
    text: str,
    file: str = "<text>",
    names: Iterable[str] = (),
    source_map: SourceMap | None = None,
    assets: Assets = NO_ASSETS,
    allow: Allowed = (),
) -> TypedText:
    """Lines as typed at the prompt, beside a program that is there already. Raises ListingError.

    They may use its variables' `names`, its `assets`, and the labels and defined words in its `source_map`.
    """
    source_map = source_map or SourceMap()
    read_file, labels = reader_for(file, allow), source_map.labels if "@" in text else None
    addresses, words = source_map.assembly.labels, source_map.words
    scan = Scanner(
        text, file, "zmakebas", read_file, None, True, names, labels, addresses, assets, words
    ).scan_strictly()
    lines = [TypedLine(line.number, line.body or b"") for line in scan.lines]
    return TypedText(
        lines, scan.diagnostics, SourceMap.of(scan), scan.assets, scan.use_of_128k(is_typed=True)
    )


def read_listing(
    text: str,
    file: str = "<text>",
    dialect: str | None = None,
    read_file: FileReader | None = None,
    *,
    allow: Allowed = (),
) -> Listing:
    """The program in a listing. Raises ListingError at the first mistake.

    Its includes and assets must be in the folder of `file`, or in one of `allow`. If `read_file` is given,
    that is asked for each of them instead, and decides for itself what may be read.
    """
    scanner = Scanner(text, file, dialect, read_file or reader_for(file, allow))
    scan = scanner.scan_strictly()
    warnings = in_file_order([*scan.diagnostics, *_numbering_warning(scanner, scan)], scan.files)
    has_loader = bool(scan.assets.items)  # so its tape always starts itself, which keeps the variables
    needs_its_variables = directives.declares_variables_to_run_with(scan.comments) or (
        has_loader and bool(scan.variables)
    )
    return Listing(
        scanner.program(scan),
        scan.variables,
        scan.autostart,
        warnings,
        SourceMap.of(scan),
        scan.assets,
        needs_its_variables,
        scan.use_of_128k(is_typed=False),
        scan.paces,
    )


def _numbering_warning(scanner: Scanner, scan: Scan) -> list[Diagnostic]:
    """A warning that the lines were given numbers, unless labels, `#autoline` or `#include` ask for it."""
    if not scan.lines or scan.labels or scanner.numbers.has_autoline or len(scan.files) > 1:
        return []
    first, step = scan.lines[0], scanner.numbers.step
    if first.digits or first.number is None or scanner.listing.numbered_files:
        return []
    numbers = ", ".join(str(first.number + count * step) for count in range(3))
    return [Diagnostic(f"no line numbers: lines were numbered {numbers}...", first.origin.span())]
