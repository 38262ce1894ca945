"""Where the user's drafts and the REPL's history are kept."""

import os
from contextlib import suppress
from pathlib import Path

import platformdirs

from zxbasic.errors import FileError
from zxbasic.writing import write_safely


def state_folders() -> list[Path]:
    """The system's usual folder, which is written to; then version 0.1.0's, where that is another."""
    usual = platformdirs.user_state_path("zxbasic", appauthor=False)
    named = os.environ.get("XDG_STATE_HOME") or os.environ.get("LOCALAPPDATA")
    older = Path(named or os.path.expanduser("~/.local/state")) / "zxbasic"
    return [usual] if os.path.realpath(usual) == os.path.realpath(older) else [usual, older]


def history_file() -> Path:
    """The REPL's history. It begins as a copy of the one in the older folder, if there is one."""
    history, *others = (folder / "history" for folder in state_folders())
    for older in others:
        if os.path.isfile(older) and not os.path.exists(history):
            with suppress(OSError, FileError):
                history.parent.mkdir(parents=True, exist_ok=True)
                write_safely(history, older.read_bytes(), backup=False)
    return history
