"""The folder that SAVE and LOAD use. It is in memory, so the page keeps its tapes between visits."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from zxbasic import formats
from zxbasic.errors import ZXBasicError
from zxbasic.formats.saving import file_to_replace
from zxbasic.formats.tape import PROGRAM, Header


class SaveFolder:
    """It starts with only these files in it."""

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


def brought_up_to_date(tape: formats.Tape, saved: Mapping[str, bytes]) -> formats.Tape:
    """LOAD tries the tape first, so a table of scores that came on it must give way to a saved one."""
    blocks = list(tape.blocks)
    for name, data in saved.items():
        with suppress(ZXBasicError):
            if isinstance(newer := formats.read_bytes(data, name), formats.Tape):
                for header_block, data_block in zip(newer.blocks, newer.blocks[1:], strict=False):
                    _replace_file(blocks, header_block, data_block)
    return tape._replace(blocks=blocks)


def _replace_file(blocks: list[bytes], header_block: bytes, data_block: bytes) -> None:
    header = Header.parse(header_block)
    if header and header.kind != PROGRAM:  # a saved program would hide a later edition of the game
        at = file_to_replace(enumerate(map(Header.parse, blocks)), header, ())
        if at is not None:
            blocks[at : at + 2] = header_block, data_block
