"""A game as a page holds it: the program, the files that it LOADs, and what to attach to the machine."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from zxbasic import formats
from zxbasic.analysis import needs
from zxbasic.analysis.statements import StoredStatement, statements_of
from zxbasic.errors import FileError, ListingError
from zxbasic.formats.files import listing_of
from zxbasic.formats.folder import TapeFolder, file_name
from zxbasic.formats.tape import Header, tape_files
from zxbasic.formats.tape.tap import tap_bytes
from zxbasic.frontends.host.options import HostOptions
from zxbasic.frontends.web.pad import pad_keys
from zxbasic.machine.memory import RAM, genuine_rom
from zxbasic.source.allowed import Allowed
from zxbasic.source.line_text import Comment
from zxbasic.source.source_map import SourceMap

_MOST_LINES_NAMED = 5
_NEEDS_EXTRA = 'install zxbasic with the extra "rom", and make the page again'
_NOT_PACKED = "until it has been saved, the page will offer to go on without it"


class Choices(NamedTuple):
    """What the author has said. Anything left as None is told from the program."""

    currah: bool | None = None
    kempston: bool | None = None
    pad: tuple[str, ...] | None = None
    model: str | None = None


class Game(NamedTuple):
    contents: formats.Loaded
    tapes: dict[str, bytes]
    """The files that LOAD is to find, by their names in a folder."""
    options: HostOptions
    pad: tuple[str, ...]
    """The keys for up, down, left, right and fire, and perhaps for a second button."""
    saves: tuple[needs.TapeUse, ...]
    """The SAVE statements of all its parts."""

    def for_sharing(self) -> "Game":
        """A copy of the game without the author's comments, warnings and paths."""
        contents = self.contents
        if isinstance(contents, formats.Listing | formats.Tape):
            contents = contents._replace(warnings=[])
        if isinstance(contents, formats.Listing):
            items = (each._replace(directive=Comment("", 0, ""), path=None) for each in contents.assets.items)
            assets = contents.assets._replace(items=tuple(items), assembly=(), binary_files=())
            contents = contents._replace(source_map=SourceMap(), assets=assets, use_of_128k=None)
        return self._replace(contents=contents)

    def programs(self) -> list[formats.Listing]:
        """Its own, and those of all the files that it LOADs."""
        parts = (formats.read_bytes(data, name) for name, data in self.tapes.items())
        return [program for each in (self.contents, *parts) for program in _programs(each)]


def takes_rom(game: Game, warn: Callable[[str], None]) -> bool:
    """Whether its page is to hold the ROM and the Z80. With no ROM to take, it warns of machine code."""
    programs, is_snapshot = game.programs(), isinstance(game.contents, formats.Snapshot)
    if genuine_rom():
        is_alone = all(use.keyword != "MERGE" for use in needs.tape_uses(_statements(programs)))
        # A snapshot may have stopped anywhere, and it is the ROM that finishes a half-done statement.
        return is_snapshot or any(needs.may_need_rom(each, is_alone) for each in programs)
    if lines := list(
        dict.fromkeys(line for each in programs for line in needs.lines_with_machine_code(each))
    ):
        named = ", ".join(map(str, lines[:_MOST_LINES_NAMED])) + "..." * (len(lines) > _MOST_LINES_NAMED)
        place = f"lines {named} have" if len(lines) > 1 else f"line {named} has"
        warn(f"{place} a USR, where the page will stop: {_NEEDS_EXTRA}")
    elif isinstance(game.contents, formats.Snapshot) and game.contents.registers["pc"] >= RAM:
        warn(f"the snapshot was taken in machine code, so the page will stop at once: {_NEEDS_EXTRA}")
    return False


def make_game(
    contents: formats.Loaded,
    folder: str,
    choices: Choices,
    warn: Callable[[str], None],
    allow: Allowed = (),
    note_packed: Callable[[Iterable[str]], None] = lambda files: None,
) -> Game:
    """`folder` is where LOAD would look for files. Those that the program names are taken along."""
    use_of_128k = contents.use_of_128k if isinstance(contents, formats.Listing) else None
    if use_of_128k and choices.model == "48":
        raise ListingError.of(use_of_128k)
    programs, tapes = list(_programs(contents)), dict[str, list[bytes]]()
    on_tape = _files_on(contents.blocks if isinstance(contents, formats.Tape) else [])
    looked_for, unread = set(on_tape), _loads(programs)
    while unread:
        line, keyword, kind, name, _ = unread.pop(0)
        if name is None and not on_tape:
            warn(f"line {line} works out the name of a file to {keyword}: to take it along, convert it too")
        if name is None or (kind, name) in looked_for or (not name and (on_tape or tapes)):
            continue
        looked_for.add((kind, name))
        tape = f"{file_name(name)}.tap"
        if (kind, name) in _files_on(tapes.get(tape, [])):
            continue
        if found := TapeFolder(folder, allow).find(name, kind, chained=True, keyword=keyword):
            note_packed(found.sources or [found.file])
            tapes.setdefault(tape, []).extend(found.blocks)
            programs += (more := list(_programs(formats.Tape(found.blocks, []))))
            unread += _loads(more)
        else:
            wanted = Header(kind, name, 0, 0, 0).describe()
            warn(f"line {line} has a {keyword} of {wanted}, which is not beside the program: {_NOT_PACKED}")
    statements = _statements(programs)
    return Game(
        contents,
        {name: tap_bytes(blocks) for name, blocks in tapes.items()},
        HostOptions(
            model="128" if use_of_128k else choices.model,
            currah=needs.speaks(statements) if choices.currah is None else choices.currah,
            kempston=needs.reads_joystick(statements) if choices.kempston is None else choices.kempston,
        ),
        choices.pad or pad_keys(statements),
        tuple(use for use in needs.tape_uses(statements) if use.keyword == "SAVE"),
    )


def _loads(programs: list[formats.Listing]) -> list[needs.TapeUse]:
    return [use for use in needs.tape_uses(_statements(programs)) if use.keyword in ("LOAD", "MERGE")]


def _files_on(blocks: list[bytes]) -> set[tuple[int, bytes]]:
    """The kind and the name of each."""
    return {(each.header.kind, each.header.name.rstrip(b" ")) for each in tape_files(blocks) if each.header}


def _statements(programs: list[formats.Listing]) -> list[StoredStatement]:
    return [statement for each in programs for statement in statements_of(each.program)]


def _programs(contents: formats.Loaded) -> Iterator[formats.Listing]:
    if isinstance(contents, formats.Tape):
        files = tape_files(contents.blocks)
        yield from (listing_of(each) for each in files if each.is_program and not each.faults)
        return
    try:
        yield formats.program_of(contents)
    except FileError:  # a screen, or a snapshot of machine code
        return
