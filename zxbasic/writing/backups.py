"""Where a replaced file is kept. However often it is replaced, it has at most nine backups.

NAME.bak, NAME.bak2, NAME.bak3   the first three versions; a file of such a name is never touched again
NAME.bak-1 to NAME.bak-5         after those, the latest five; NAME.bak-1 is the newest
NAME.bak-last                    the latest of a series by one writer, so that a SAVE in a loop
                                 cannot push out what was there before it began
"""

import os
from contextlib import suppress
from pathlib import Path

_FIRST = (".bak", ".bak2", ".bak3")
_LATEST = (".bak-1", ".bak-2", ".bak-3", ".bak-4", ".bak-5")
_LAST_OF_SERIES = ".bak-last"


def make_room(target: Path, in_series: bool) -> str:
    """The name for the next backup of `target`. `in_series` says that the same writer wrote that file."""
    for ending in _FIRST:
        if not os.path.lexists(name := f"{target}{ending}"):
            return name
    if in_series:
        return f"{target}{_LAST_OF_SERIES}"
    names = [f"{target}{ending}" for ending in _LATEST]
    for index in reversed(range(1, len(names))):
        with suppress(FileNotFoundError):
            os.replace(names[index - 1], names[index])
    return names[0]
