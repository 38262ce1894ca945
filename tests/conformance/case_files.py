"""Reads the programs in `cases/`. Each is written like this, with all but the first and last lines optional:

== its name
10 INPUT n: PRINT n*2     the listing
< 21                      an answer for INPUT
^ CAPS p                  keys that are held down
> 42                      a row of the screen, from the top
= 0 OK, 10:2              the report, or else the status
"""

from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).parent / "cases"


class Case(NamedTuple):
    name: str
    listing: str
    inputs: list[str]
    keys: list[str]
    rows: list[str]
    ending: str


def _case(feature, text):
    name, *lines = text.splitlines()

    def marked(mark):
        return [line[2:] for line in lines if line.startswith(mark)]

    listing = "".join(line + "\n" for line in lines if line[:1].isdigit())
    (ending,) = marked("=")
    return Case(
        f"{feature}: {name}", listing, marked("<"), " ".join(marked("^")).split(), marked(">"), ending
    )


CASES = [
    _case(path.stem, text)
    for path in sorted(FOLDER.glob("*.txt"))
    for text in ("\n" + path.read_text(encoding="utf-8")).split("\n== ")[1:]
]
