"""The folder that SAVE and LOAD use. It is in memory, so the page keeps the player's files between visits."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from zxbasic import formats
from zxbasic.errors import ZXBasicError
from zxbasic.formats.folder import file_name, file_to_replace
from zxbasic.formats.tape import CODE, PROGRAM, Header, tape_files
from zxbasic.formats.tape.tap import tap_bytes
from zxbasic.frontends.web.game import Game


class SaveFolder:
    """A folder for SAVE and LOAD, which is emptied and then given `files`."""

    def __init__(self, path: Path, files: Mapping[str, bytes]) -> None:
        self.path = path
        path.mkdir(parents=True, exist_ok=True)
        for old in path.iterdir():
            old.unlink()
        for name, data in files.items():
            (path / os.path.basename(name)).write_bytes(data)
        self._stamps = self._read_stamps()

    def take_changed(self) -> dict[str, bytes]:
        """The tapes that SAVE has written since the last call."""
        old, self._stamps = self._stamps, self._read_stamps()
        changed = (name for name, stamp in self._stamps.items() if old.get(name) != stamp)
        return {name: (self.path / name).read_bytes() for name in changed}

    def _read_stamps(self) -> dict[str, tuple[int, int]]:
        tapes = (entry for entry in os.scandir(self.path) if entry.name.endswith(".tap"))
        return {entry.name: (entry.inode(), entry.stat().st_mtime_ns) for entry in tapes}


class _SavedFile(NamedTuple):
    header: Header
    block: bytes

    @property
    def blocks(self) -> list[bytes]:
        return [self.header.block(), self.block]

    @property
    def lines(self) -> bytes:
        """Of a program: all but its variables."""
        return self.block[1 : 1 + self.header.second]


def with_saved_files(game: Game, saved: Mapping[str, bytes]) -> Game:
    """The game with the tapes that the player has saved. Their files take the place of the game's own."""
    tapes, own = dict(game.tapes), list[_SavedFile]()
    packed_names = {name.lower(): name for name in game.tapes}
    for name, data in saved.items():
        files = _files(_blocks(data))
        if packed_name := packed_names.get(name.lower()):
            name, blocks = packed_name, _blocks(tapes[packed_name])
            packed = _files(blocks)
            files = [each for each in files if _belongs_to_player(each, name, len(files) == 1, packed, game)]
            for file in files:
                blocks = _replaced(blocks, file) or blocks + file.blocks
            data = tap_bytes(blocks)
        tapes[name] = data
        own += files
    contents = game.contents
    if isinstance(contents, formats.Tape):  # LOAD looks there first
        for file in own:
            if file.header.kind != PROGRAM:  # or else Restart would start the saved program
                contents = contents._replace(blocks=_replaced(contents.blocks, file) or contents.blocks)
    return game._replace(contents=contents, tapes=tapes)


def without_packed_files(game: Game, tapes: Mapping[str, bytes]) -> dict[str, bytes]:
    """Tapes that SAVE has written to, less what came with the game, which its next edition may change."""
    own = dict(tapes)
    for name in own.keys() & game.tapes.keys():
        packed = _files(_blocks(game.tapes[name]))
        files = (file for file in _files(_blocks(own[name])) if file not in packed)
        own[name] = tap_bytes([block for file in files for block in file.blocks])
    return own


def _belongs_to_player(
    file: _SavedFile, tape: str, is_alone: bool, packed: list[_SavedFile], game: Game
) -> bool:
    """Whether a file on a saved tape is to be used, where the game has a `packed` tape of the same name.

    A saved program is used only if it has this edition's lines. Pages from version 0.2.0 stored the game's
    own files with the player's, so a file among several is the player's only if the game could have saved it.
    """
    header = file.header
    if f"{file_name(header.name)}.tap".lower() != tape.lower():
        return False
    namesakes = [each for each in packed if each.header[:2] == header[:2]]
    if not namesakes:
        return True
    if header.kind == PROGRAM and file.lines not in (each.lines for each in namesakes):
        return False
    return is_alone or any(
        save.kind == header.kind
        and save.name in (None, header.name.rstrip(b" "))
        and (header.kind != CODE or save.address in (None, header.first))
        for save in game.saves
    )


def _replaced(blocks: list[bytes], file: _SavedFile) -> list[bytes] | None:
    """The blocks with `file` in place of the one that it stands for, if they have one."""
    headers = [(at, each.header) for at, each in _places(blocks) if _may_replace(file, each)]
    at = file_to_replace(headers, file.header, ())
    return None if at is None else blocks[:at] + file.blocks + blocks[at + 2 :]


def _may_replace(new: _SavedFile, old: _SavedFile) -> bool:
    """A program's loader may have the same name as the program."""
    return new.header.kind != PROGRAM or new.lines == old.lines


def _blocks(data: bytes) -> list[bytes]:
    with suppress(ZXBasicError):
        if isinstance(tape := formats.read_bytes(data, ".tap"), formats.Tape):
            return tape.blocks
    return []


def _places(blocks: list[bytes]) -> list[tuple[int, _SavedFile]]:
    """Each whole file, with the index of its header."""
    files = tape_files(blocks)
    return [(each.start, _SavedFile(each.header, each.block)) for each in files if each.header and each.block]


def _files(blocks: list[bytes]) -> list[_SavedFile]:
    return [file for _, file in _places(blocks)]
