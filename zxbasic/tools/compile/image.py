"""Putting a whole program together: the chosen statements, the tables, the data and the runtime."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import groupby
from typing import NamedTuple

from zxbasic.analysis.dataflow import DataFlow
from zxbasic.language.keywords import CODES
from zxbasic.machine.clock import FRAME_SECONDS
from zxbasic.runtime.usr.compiled_text import TEXT_POINTS, TEXT_TABLE
from zxbasic.source.lister import list_line
from zxbasic.tools.compile import ir
from zxbasic.tools.compile.hazards import STEERING_ADDRESSES, SYSTEM_PAGE
from zxbasic.tools.compile.linker import runtime_library
from zxbasic.tools.compile.statements import END_LABEL, StatementCode, StatementCoder
from zxbasic.tools.compile.symbols import Site, SymbolTable, record_rows
from zxbasic.z80.assembler import AsmBlock, AsmRow, measure
from zxbasic.z80.names import PREDEFINED
from zxbasic.z80.parser import parse_row

_LAST_KEY = 0xFFFF
_LAST_LINE_NUMBER = 0x3FFF
_LONGEST_COMMENT = 200


class Image(NamedTuple):
    """The rows of a compiled program, and at most how many bytes each part makes."""

    rows: list[str]
    own_size: int
    runtime_size: int

    @property
    def size(self) -> int:
        return self.own_size + self.runtime_size


class ImageBuilder:
    """Builds a program with any choice of its statements compiled. `pace` is by the line's number."""

    def __init__(
        self,
        values: DataFlow,
        sites: Sequence[Site],
        symbols: SymbolTable,
        actions: Sequence[list[ir.Action]],
        coder: StatementCoder,
        first_line: int,
        pace: Mapping[int, float],
    ) -> None:
        self._statements, self._flow, self._sites = values.statements, values.flow, sites
        self._symbols, self._actions, self._coder = symbols, actions, coder
        self._first_line = first_line
        self._paces = {self._flow.start_of(line): rate for line, rate in pace.items()}
        self._paces.pop(self._flow.end, None)
        self._code = cache(coder.code)
        texts = (list_line(line, stored).strip() for line, stored, _ in self._statements)
        self._comments = [f"; {text[:_LONGEST_COMMENT]}" for text in texts]

    def build(self, chosen: Mapping[int, bool]) -> Image:
        """`chosen` has the statements to compile, and says of each whether it is to have quick paths."""
        codes = {index: self._code(index, is_quick) for index, is_quick in chosen.items()}
        entries = self._entries(chosen)
        has_computed_jumps = any(
            isinstance(action, ir.Transfer) and not isinstance(action.target, int)
            for index in chosen
            for action in self._actions[index]
        )
        lines = self._line_targets(chosen) if has_computed_jumps else {}
        wanted = {*entries, *(index for index in lines.values() if index is not None)}
        wanted.update(target for code in codes.values() for target in code.targets)

        rows = ["\tjp start_program", "\tjp continue_program", "start_program:"]
        rows += [f"\tld hl,{self._first_line}", "\txor a", "\tjp start_at_line"]
        rows += self._statement_rows(codes, wanted)
        rows += _table(
            "entry_table", ((self._sites[at].place, self._coder.label(at)) for at in sorted(entries))
        )
        if has_computed_jumps:
            labels = (
                (line, "interpret_line" if at is None else self._coder.label(at))
                for line, at in lines.items()
            )
            runs = [[*run][-1] for _, run in groupby(labels, key=lambda row: row[1])]
            rows += _table("line_table", [*runs, (_LAST_LINE_NUMBER, "end_run")], "interpret_line")
        return self._linked(rows)

    def _statement_rows(self, codes: Mapping[int, StatementCode], wanted: set[int]) -> Iterator[str]:
        """A statement that is not compiled has code only if compiled code may come to it."""
        aside: list[str] = []
        for index, comment in enumerate(self._comments):
            yield comment
            if index not in codes and index not in wanted:
                continue
            yield f"{self._coder.label(index)}:"
            if index in self._paces:
                due = f"{self._coder.label(index)}_due"
                period = round(256 / FRAME_SECONDS / self._paces[index])  # in 256ths of a frame
                yield from (f"\tld hl,{due}", f"\tld de,{period}", "\tcall keep_pace")
                aside += f"{due}:", "\tdefw 0"
            if self._actions[index]:
                code = codes.get(index) or self._coder.handover(index)
                yield from code.rows
                aside += code.aside
            else:
                wanted.add(index + 1)
        yield from (f"{END_LABEL}:", f"\tld hl,{self._sites[-1].place}", "\tld (place),hl", "\tjp end_run")
        yield from (
            "",
            "; The general paths, for numbers that are not shorts; and the statements' data",
            *aside,
        )

    def _first_busy(self, index: int) -> int:
        """The statement that is reached from one that may do nothing."""
        while index < self._flow.end and not self._actions[index] and index not in self._paces:
            index += 1
        return index

    def _needs_code(self, index: int) -> bool:
        """Whether the ROM must not simply run a statement that it comes to."""
        match self._actions[index]:
            case [ir.LeaveToRom(_, is_for_good, is_delay)] if is_for_good or is_delay:
                return True
        return index in self._paces

    def _entries(self, chosen: Collection[int]) -> set[int]:
        """Where the ROM hands the run back: after whatever it may run, and somewhere in every loop."""
        flow = self._flow
        starts = {flow.start_of(self._first_line)}
        interpreted = {at for at, actions in enumerate(self._actions) if actions and at not in chosen}
        has_returns = any(self._statements[index].keyword == "RETURN" for index in interpreted)
        for index, statement in enumerate(self._statements):
            if index in interpreted and not flow.is_computed(index):
                starts.update(flow.successors(index))
            elif statement.keyword == "GO TO" and not flow.is_computed(index):
                starts.update(target for target in flow.named_by(index) if target <= index)
            elif statement.keyword in ("GO TO", "GO SUB") and flow.is_computed(index):
                starts.update((index, index + 1))
            elif statement.keyword in ("FOR", "STOP") or (statement.keyword == "GO SUB" and has_returns):
                starts.add(index + 1)
        entries = {index for index in map(self._first_busy, starts) if index in chosen}
        return entries | set(filter(self._needs_code, range(flow.end)))

    def _line_targets(self, chosen: Collection[int]) -> dict[int, int | None]:
        """The statement that a jump to each line reaches, or None if the ROM is to find it."""
        targets: dict[int, int | None] = {}
        for start in self._flow.line_starts[:-1]:
            index = self._first_busy(start)
            has_code = index in chosen or index == self._flow.end or self._needs_code(index)
            targets[self._sites[start].line] = index if has_code else None
        return targets

    def _linked(self, rows: list[str]) -> Image:
        """Add the constants, functions, records and routines that the rows need."""
        names, library = _names_in(rows), runtime_library()
        shared = dict(self._coder.shared)
        if names & {"read_number", "read_string"}:
            data = (at for at, each in enumerate(self._statements) if each.keyword == "DATA")
            shared["data_table"] = _table("data_table", ((self._keyword_address(at), "0") for at in data))
            names |= {"data_table", "write_data_variables"}
        while found := sorted(names & shared.keys()):
            for label in found:
                names |= _names_in(shared[label])
                rows += shared.pop(label)
        rows += ["", "; The variables"]
        rows += record_rows(record for label, record in self._symbols.records.items() if label in names)
        runtime = library.link({*names, "NOT_SHORT"})
        bits = sum(1 << address - SYSTEM_PAGE for address in STEERING_ADDRESSES)
        rows += ["steering_bytes:", f"\tdefb {','.join(map(str, bits.to_bytes(32, 'little')))}"]
        texts = [row.text for row in runtime]
        rows += _text_table({text.partition(":")[0] for text in texts})
        return Image(
            [*rows, "", "; The runtime", *texts], sum(map(_size, rows)), _runtime_size(tuple(runtime))
        )

    def _keyword_address(self, index: int) -> int:
        return self._sites[index].address + self._statements[index].stored.index(CODES["DATA"])


def _table(label: str, rows: Iterable[tuple[int, str]], otherwise: str = "0") -> list[str]:
    """A table for the runtime's `search_table`. Its keys are in ascending order."""
    texts = [f"\tdefw {key},{value}" for key, value in rows]
    return [f"{label}:", f"\tdefw {4 * len(texts)}", *texts, f"\tdefw {_LAST_KEY},{otherwise}"]


def _text_table(linked: Collection[str]) -> list[str]:
    """The table from which zxbasic learns what the program prints. A Spectrum makes no use of it."""
    points = (label if label.partition(".")[0] in linked else "0" for label in TEXT_POINTS)
    return ["text_table:", f'\tdefm "{TEXT_TABLE.decode()}"', f"\tdefw {','.join(points)}"]


def _names_in(rows: Iterable[str]) -> set[str]:
    return {name.text for row in set(rows) if row.startswith("\t") for name in parse_row(row).names}


def _size(row: str) -> int:
    if row.startswith("\tdefs"):
        return int(row.split()[1])
    return parse_row(row).size if row.startswith("\t") else 0


@lru_cache(maxsize=64)
def _runtime_size(rows: tuple[AsmRow, ...]) -> int:
    return measure([AsmBlock(rows)], lambda name: None if name in PREDEFINED else 0)[0].size
