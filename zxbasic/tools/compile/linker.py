"""The linker: it picks, from the library in `runtime/*.asm`, just the routines that a program reaches.

A routine begins with its comment and a global label in column 1, and lasts until the next one. Its inner
labels are `.local`. It needs each routine and EQU that it names, and also the routine after it, unless its
last instruction is an unconditional jump or return, or RST 8. A table has no instructions, and stands alone.
Routines keep the order that they have in their files, so a JR that reaches there reaches in any program.

>>> library = AsmLibrary({"a.asm": "one: inc a\\ntwo: ret\\nthree: jr one"})
>>> [row.text for row in library.link(["one"])]
['one: inc a', 'two: ret']
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files

from zxbasic.z80.assembler import AsmRow, rows_of
from zxbasic.z80.lexer import SHORTEST_JUMP
from zxbasic.z80.names import ROM_ROUTINES
from zxbasic.z80.parser import ParsedRow, parse_row

_GLOBAL_LABEL = re.compile(r"(?P<label>[a-z_]\w*):?(?P<equ>\s+equ\b)?", re.IGNORECASE)
_JUMPS = ("jp", "jr", SHORTEST_JUMP)


@dataclass(eq=False)
class _Routine:
    """A routine, a table or an EQU. For speed, its rows are parsed only if it is reached."""

    label: str
    rows: list[AsmRow]
    following: "_Routine | None" = None

    @cached_property
    def needs(self) -> set[str]:
        """The global names that it uses, and that of the next routine if it runs on into that."""
        parsed = [parse_row(row.text) for row in self.rows]
        names = {name.text.partition(".")[0] for row in parsed for name in row.names}
        if self.following and _runs_on(parsed):
            names.add(self.following.label)
        return names


class AsmLibrary:
    """The routines in some files of assembly, which are given as their texts by their names."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self._routines: dict[str, _Routine] = {}
        for file, text in texts.items():
            for routine in _routines_of(rows_of(text, file)):
                if (first := self._routines.setdefault(routine.label, routine)) is not routine:
                    raise ValueError(f"{routine.label} is defined in {first.rows[0].file} and in {file}")

    @property
    def labels(self) -> list[str]:
        """Every global label and EQU."""
        return list(self._routines)

    def link(self, wanted: Iterable[str]) -> list[AsmRow]:
        """The rows of all that the wanted labels reach. Names from elsewhere are left to the assembler."""
        reached: set[str] = set()
        waiting = list(wanted)
        while waiting:
            label = waiting.pop()
            if label in self._routines and label not in reached:
                reached.add(label)
                waiting += self._routines[label].needs
        return [row for label, routine in self._routines.items() if label in reached for row in routine.rows]


@cache
def runtime_library() -> AsmLibrary:
    """The routines that compiled programs call."""
    folder = files("zxbasic.tools.compile") / "runtime"
    paths = sorted((path for path in folder.iterdir() if path.name.endswith(".asm")), key=str)
    return AsmLibrary({path.name: path.read_text(encoding="utf-8") for path in paths})


def _routines_of(rows: list[AsmRow]) -> Iterator[_Routine]:
    """Divide up a file. What comes before the first routine and its comment belongs to none."""
    current = _Routine("", [])
    for row in rows:
        if not (found := _GLOBAL_LABEL.match(row.text)):
            current.rows.append(row)
            continue
        routine = _Routine(found["label"], [row])
        while current.rows and current.rows[-1].text.startswith(";"):
            routine.rows.insert(0, current.rows.pop())
        if not found["equ"]:
            current.following, current = routine, routine
        yield routine


def _runs_on(rows: list[ParsedRow]) -> bool:
    """Whether the processor can go past the end of these rows."""
    instructions = [row for row in rows if row.encodings]
    if not instructions:
        return not any(row.command for row in rows)  # a label alone is another name for what follows it
    last = instructions[-1]
    operands = last.encodings[0].operands
    if last.command == "rst":
        return last.values[0].expression != ROM_ROUTINES["ERROR_1"] and last.values[0].piece.text != "ERROR_1"
    return not (last.command == "ret" and not operands or last.command in _JUMPS and len(operands) == 1)
