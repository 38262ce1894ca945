"""Help on keywords, reports and basics, read from the language page of the manual."""

import difflib
import re
import textwrap
from dataclasses import dataclass
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
_PLACES = (_PACKAGE / "docs" / "language.md", _PACKAGE.parent / "docs" / "language.md")  # wheel, checkout
_REPORTS = "Reports"
_FIRST_PROGRAM = "A first program"
_OTHER_WORDS = {  # that people ask for, by the entry that answers them
    "Lines": "programs syntax",
    "Strings": "text slices slicing",
    "Numbers": "maths math arithmetic",
    "Priorities": "precedence",
    "Screen": "display coordinates scroll",
    "Colours": "colors attributes",
    "Characters": "ascii charset symbols",
    "Graphics": "drawing pixels pictures blocks",
    "UDGs": "sprites",
    "Sound": "sounds music audio noise",
    "Keyboard": "keys joystick kempston gamepad",
    "Streams": "channels",
    "CONTINUE": "cont",
    "DIM": "arrays",
    "FOR": "loops while repeat until",
    "GO SUB": "subroutines procedures",
    "IF": "else conditions",
    "LOAD": "loading tapes files",
    "LPRINT": "printer",
    "PAUSE": "wait sleep delay time timer",
    "RANDOMIZE": "rand randomise",
    "REM": "comments",
    "RND": "random",
    "SAVE": "saving",
    "SQR": "sqrt",
    "STOP": "end",
    "USR": "machinecode assembler z80",
}
_ALIASES = {word.upper(): title for title, words in _OTHER_WORDS.items() for word in words.split()}
_INDENT = "    "
_MOST_SUGGESTIONS = 3


@dataclass(frozen=True)
class Entry:
    """What stands under one heading. `text` is Markdown."""

    section: str
    title: str
    text: str

    @property
    def names(self) -> list[str]:
        """What it can be looked up by: its keywords, or a report's code and message."""
        if self.section == _REPORTS:
            return [*self.title.split(" ", 1), self.title]
        return self.title.split(", ")

    @property
    def syntax(self) -> str:
        """A keyword's forms on one line, or "" for any other entry."""
        first = self.text.partition("\n")[0]
        return first.replace("`", "") if first.startswith("`") else ""

    @property
    def listing(self) -> str:
        """The lines of BASIC that it shows."""
        return "".join(re.findall(r"^```basic\n(.*?)^```", self.text, re.MULTILINE | re.DOTALL))

    def plain(self, width: int = 80) -> str:
        """The entry as text for a terminal of that width."""
        blocks = self.text.split("\n\n")
        heading = self.syntax.replace(" / ", "\n") or self.title
        return "\n\n".join([heading, *(_plain(block, width) for block in blocks[bool(self.syntax) :])])


def page_path() -> Path:
    return next(place for place in _PLACES if place.exists())


def entries() -> list[Entry]:
    """All that can be looked up."""
    return [entry for entry in _all_entries() if entry.section != _FIRST_PROGRAM]


def first_program() -> list[Entry]:
    """The steps of the lesson that the page starts with."""
    return [entry for entry in _all_entries() if entry.section == _FIRST_PROGRAM]


@cache
def _all_entries() -> list[Entry]:
    page = page_path().read_text(encoding="utf-8")
    return [
        Entry(section, title, text.strip())
        for section, body in _parts(page, "##")
        for title, text in _parts(body, "###")
    ]


def look_up(topic: str, model: str = "48") -> Entry | None:
    """The entry for a keyword, a basic topic, or a report given by its code or as it was shown.

    Letters may be in either case, except on the 128K, which has reports both a and A.
    """
    if model == "128" and (exact := [entry for entry in entries() if entry.names[0] == topic]):
        return exact[0]
    key = _key(re.sub(r",\s*\d+:\d+\s*$", "", topic))
    forms = [key, key + "S", key + "$"]
    forms += [_key(_ALIASES[form]) for form in forms if form in _ALIASES]
    return next((_index()[form] for form in forms if form in _index()), None)


def search(query: str) -> list[Entry]:
    """The entries that have all of a query's words. The one that it names is first."""
    named, words = look_up(query) if query.strip() else None, query.lower().split()
    found = [each for each in entries() if all(word in f"{each.title} {each.text}".lower() for word in words)]
    found.sort(key=lambda each: not all(word in each.title.lower() for word in words))
    if not found and not named:
        return [entry for title in similar(query) for entry in entries() if entry.title == title]
    return list(dict.fromkeys([named, *found])) if named else found


def similar(topic: str) -> list[str]:
    """The titles of up to three entries that mention `topic`, or else whose names are near to it."""
    word = re.compile(rf"\b{re.escape(topic)}\b", re.IGNORECASE)
    mentions = {entry.title: len(word.findall(f"{entry.title} {entry.text}")) for entry in entries()}
    if titles := sorted(filter(mentions.get, mentions), key=lambda title: -mentions[title]):
        return titles[:_MOST_SUGGESTIONS]
    keys = difflib.get_close_matches(_key(topic), _index(), _MOST_SUGGESTIONS)
    return list(dict.fromkeys(_index()[key].title for key in keys))


@cache
def _index() -> dict[str, Entry]:
    return {_key(name): entry for entry in reversed(entries()) for name in entry.names}  # the first wins


def _key(name: str) -> str:
    return re.sub(r"[\s#]", "", name).upper()


def _parts(page: str, marker: str) -> list[tuple[str, str]]:
    """The title and text under each heading of one level."""
    pieces = re.split(rf"^{marker} (.+)\n", page, flags=re.MULTILINE)
    return list(zip(pieces[1::2], pieces[2::2], strict=True))


def _plain(block: str, width: int) -> str:
    rows = block.splitlines()
    if block.startswith("```"):
        return "\n".join(_INDENT + row for row in rows[1:-1])
    if block.startswith("|"):
        return _table([row.replace("`", "").strip("| ").split(" | ") for row in (rows[0], *rows[2:])])
    return textwrap.fill(block, width, break_on_hyphens=False)


def _table(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join((_INDENT + "  ".join(map(str.ljust, row, widths))).rstrip() for row in rows)
