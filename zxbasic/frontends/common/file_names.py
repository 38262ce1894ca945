"""Names for the files that a key saves, which never replace one that is there."""

import os
from itertools import count, filterfalse
from pathlib import Path


def first_free(stem: str | Path, ending: str) -> Path:
    """The first of STEM-001.ENDING, STEM-002.ENDING and so on that nothing has."""
    return next(filterfalse(os.path.lexists, (Path(f"{stem}-{number:03}{ending}") for number in count(1))))
