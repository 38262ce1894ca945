"""The files that people have: listings in every dialect, tapes, snapshots and screens."""

from importlib import import_module
from typing import TYPE_CHECKING

from zxbasic.formats.files import Loaded, Screen, program_of, read, read_bytes
from zxbasic.formats.snapshot import Snapshot
from zxbasic.formats.tape import Tape, program_blocks
from zxbasic.formats.tape.tap import tap_bytes
from zxbasic.source.escapes import characters
from zxbasic.source.listing import Listing, read_listing
from zxbasic.source.tokeniser import tokenise

if TYPE_CHECKING:
    from zxbasic.formats.conversion import convert
    from zxbasic.source.lister import list_program
else:
    _WRITERS = {
        "convert": "formats.conversion",
        "list_program": "source.lister",
    }

    def __getattr__(name):
        """Running a program writes no file, so the writers are imported on first use."""
        if name not in _WRITERS:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"zxbasic.{_WRITERS[name]}"), name)


__all__ = [
    "Listing",
    "Loaded",
    "Screen",
    "Snapshot",
    "Tape",
    "characters",
    "convert",
    "list_program",
    "program_blocks",
    "program_of",
    "read",
    "read_bytes",
    "read_listing",
    "tap_bytes",
    "tokenise",
]
