"""Which of its own line numbers, names and bytes a program can observe.

A tool that changes a program keeps its behaviour by leaving alone all that is observed. Some things are
taken to observe nothing: a report, LIST's line numbers, what SAVE writes, and a PEEK that a person types.
"""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import Flag, auto
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from zxbasic import sysvars as sv
from zxbasic.analysis.bounds import BYTE, Bounds, bounds_of_operation, within
from zxbasic.analysis.constants import joined_parts, number_constant, read_as_expression, whole_constant
from zxbasic.analysis.dataflow import SAVED_LOOP, DataFlow, Entries
from zxbasic.analysis.dependences import names_read
from zxbasic.analysis.evaluation import Access
from zxbasic.analysis.flow import ANY_LINE
from zxbasic.analysis.parts import Part, Parts
from zxbasic.analysis.statements import (
    any_keyword,
    array_name,
    assigned_names,
    irregularity,
    line_operand,
    variable_name,
)
from zxbasic.analysis.texts import Texts
from zxbasic.arithmetic import unpack
from zxbasic.language import ast
from zxbasic.language.keywords import CODES
from zxbasic.language.lexer import names_in
from zxbasic.language.lines import HEADER_SIZE, HIDDEN, split_program
from zxbasic.source.assets import MEMORY_END, PROGRAM_ADDRESS
from zxbasic.source.listing import Listing
from zxbasic.source.numbers import SIZE


class Aspect(Flag):
    """Something that a tool might change, and that most programs do not depend on."""

    NOTHING = 0
    LINE_NUMBERS = auto()  # which line each of some `lines` reaches
    STATEMENTS = auto()  # how the statements are divided among the lines
    NAMES = auto()  # those for which `may_name` is true
    QUOTED_NAMES = auto()  # names in a string that is the whole operand of VAL, where a tool could find them
    ANSWERS = auto()  # any name that a person types as the answer to INPUT
    ADDRESSES = auto()  # where each byte is, up to the last of the `addresses`
    BYTES = auto()  # what is at the `addresses`
    TEXT = auto()  # the program as LIST shows it
    CLOCK = auto()  # how long its statements take
    MACHINE_CODE = auto()  # the lines in which machine code may look for its data
    UNTRUSTED = auto()  # beside other aspects: they would not be observed if machine code were trusted
    EVERYTHING = LINE_NUMBERS | STATEMENTS | NAMES | ADDRESSES | BYTES


TRUST_HINT = "if the machine code does not look at the BASIC, say so with --trust-code"

_USUAL_FIRST_LINE = 10
_ALL_MEMORY = range(MEMORY_END)
_PLACES = Aspect.LINE_NUMBERS | Aspect.STATEMENTS


class Observation(NamedTuple):
    """`statement` is the index of the one that observes, if any does. `cause` is a clause for a message."""

    aspects: Aspect
    statement: int | None
    cause: str
    lines: Sequence[int] = ANY_LINE  # in ascending order
    may_name: Callable[[str], bool] = lambda name: True  # of a name as `variable_name` gives it
    addresses: Sequence[int] = _ALL_MEMORY  # in ascending order
    diverts: bool = False  # it may send the run to any statement


class Observations(NamedTuple):
    values: DataFlow
    found: list[Observation]

    def of(self, aspects: Aspect) -> list[Observation]:
        return [each for each in self.found if each.aspects & aspects]


def observe(listing: Listing, parts: Parts, entries: Entries = Entries.UNUSED_LINES) -> Observations:
    """All that a program can observe of itself, and that its other parts can observe of it."""
    if odd := irregularity(listing.program):
        values = DataFlow(listing, Entries.ANY_STATEMENT)
        place = None if odd[0] is None else [each.line for each in values.statements].index(odd[0])
        return Observations(values, [Observation(Aspect.EVERYTHING, place, odd[1])])
    observer = _Observer(listing, parts, Entries.ANY_LINE if parts.merged else entries)
    found = observer.observations()
    if diversions := [each for each in found if each.diverts]:
        observer = _Observer(listing, parts, Entries.ANY_STATEMENT)
        found = diversions + observer.observations()
    for part in parts.merged:
        found += _observed_by(part, observer.values, parts)
    return Observations(observer.values, found)


def sign_of_being_a_part(values: DataFlow) -> Observation | None:
    """What suggests that a program is only a part, for some other to MERGE, even though none was found."""
    statements, aspects = values.statements, _PLACES | Aspect.NAMES
    keywords = [statement.keyword for statement in statements]
    if all(statement.does_nothing for statement in statements) and {"DATA", "DEF FN"} & {*keywords}:
        return Observation(aspects, None, "it only defines things, so it seems a part of another program")
    returns = [index for index in sorted(values.flow.reachable) if keywords[index] == "RETURN"]
    if returns and "GO SUB" not in keywords and statements[0].line > _USUAL_FIRST_LINE:
        return Observation(aspects, returns[0], "it has RETURN but no GO SUB, so another program may call it")
    return None


# Statements

_may_reach_memory = any_keyword("PEEK", "USR", "POKE", "VAL", "VAL$", "MERGE", "LIST", "LLIST").search
_may_name_line = any_keyword("GO TO", "GO SUB", "RESTORE", "RUN", "LINE").search


class _Observer:
    def __init__(self, listing: Listing, parts: Parts, entries: Entries) -> None:
        self.values = DataFlow(listing, entries, parts.ramtops)
        self._parts = parts
        self._memory = _Memory(listing, self.values, parts)

    def observations(self) -> list[Observation]:
        found: list[Observation] = []
        for index, statement in enumerate(self.values.statements):
            if statement.does_nothing and not statement.tree:  # READ or FN may yet come to it
                found += _bad_statement(index, statement.stored)
            elif index in self.values.reached and not statement.does_nothing:
                found += self._statement(index)
                for access in self.values.accesses(index):
                    found += self._access(index, access)
            for access in self.values.accesses_for_other_parts(index):
                found += self._access(index, access)
        if self._parts.merged and not self._parts.is_complete and not any(each.diverts for each in found):
            cause = f"it may be merged with {self._parts.merged[0]}, and so with a part that was not found"
            found.append(Observation(_PLACES | Aspect.NAMES, None, cause))
        return found

    def _statement(self, index: int) -> Iterator[Observation]:
        values, memory = self.values, self._memory
        _, stored, tree = values.statements[index]
        if index in values.computed and (named := line_operand(tree)):
            cause = f"{named[0]} has a computed line number"
            yield Observation(Aspect.LINE_NUMBERS, index, cause, values.computed[index])
        match tree:
            case None:
                yield from _bad_statement(index, stored)
            case ast.List(keyword):
                yield Observation(Aspect.TEXT, index, f"{keyword} shows the program's text")
            case ast.Tape("MERGE") if not self._parts.is_complete:
                cause = "MERGE brings in lines that were not found, and that may use any line or name"
                yield Observation(_PLACES | Aspect.NAMES, index, cause, diverts=True)
            case ast.Command("CONTINUE"):
                yield Observation(Aspect.STATEMENTS, index, "CONTINUE goes to a statement by its number")
            case ast.Next(name) if SAVED_LOOP in values.loops(index, name):
                cause = f"NEXT {name} may go on with a loop that was saved"
                yield Observation(_PLACES, index, cause, [values.saved[name].loop_line or 0])
            case ast.Command("RANDOMIZE", seeds) if not seeds or number_constant(seeds[0]) == 0:
                yield Observation(Aspect.CLOCK, index, "it reads the clock")
            case ast.Print("INPUT") if not all(map(ast.is_string, ast.targets(tree))):
                yield Observation(Aspect.ANSWERS, index, "an answer to INPUT may name a variable")
            case ast.Command("POKE", arguments):
                address, byte = values.evaluation(index).operands(arguments)
                yield from memory.writes(index, "POKE", address.rounded(), BYTE if byte.low < 0 else byte)
            case ast.Tape(keyword, form="CODE"):
                for addresses in self._code_addresses(index, tree):
                    if keyword == "LOAD" or (keyword == "VERIFY" and tree.on_disc):
                        yield from memory.writes(index, f"{keyword} CODE", addresses, BYTE)
                    else:
                        yield from memory.reads(index, f"{keyword} CODE", addresses)

    def _code_addresses(self, index: int, statement: ast.Tape) -> Iterator[Sequence[int]]:
        """The addresses that LOAD or SAVE CODE may use. Missing operands come from the file's header."""
        given = self.values.evaluation(index).operands(statement.arguments)
        headers = self._parts.code if statement.keyword == "LOAD" and len(given) < 2 else ()
        extents = [(Bounds.of([each.first]), Bounds.of([each.length])) for each in headers]
        for extent in extents or ([(given[0], Bounds.of([1]))] if given else []):
            start, length = [*given, *extent[len(given) :]][:2]
            if not length.is_empty:
                yield bounds_of_operation("+", start, Bounds(0, max(0, length.high - 1))).rounded()

    def _access(self, index: int, access: Access) -> Iterator[Observation]:
        keyword, operand, is_quoted = access
        if keyword == "PEEK":
            yield from self._memory.reads(index, keyword, operand.rounded())
        elif keyword == "USR":
            yield from self._memory.calls(index, operand.rounded())
        elif operand.listed is not None:
            if names := _names_in_strings(operand.listed, keyword):
                aspect = Aspect.QUOTED_NAMES if is_quoted else Aspect.NAMES
                cause = f"it is inside {keyword}" if is_quoted else _may_name_variable(keyword)
                yield Observation(aspect, index, cause, may_name=names.__contains__)
        elif operand.reaches_far:
            cause = f"{keyword} may be given a string with a keyword such as PEEK or USR in it"
            yield Observation(Aspect.EVERYTHING, index, cause)
        elif operand.codes & _LETTERS:
            yield Observation(Aspect.NAMES, index, _may_name_variable(keyword), may_name=_spelled_by(operand))


_LETTERS = frozenset(code for code in range(128) if chr(code).isalpha())


def _may_name_variable(keyword: str) -> str:
    return f"{keyword} is given a string that may name a variable"


@lru_cache(maxsize=256)
def _spelled_by(text: Texts) -> Callable[[str], bool]:
    """The test for a name that a string may hold. Cached, as many VALs may be given the same strings."""
    return cache(lambda name: text.may_spell(name.replace("FN ", chr(CODES["FN"])).encode("latin-1")))


def _names_in_strings(strings: Iterable[bytes], keyword: str) -> frozenset[str]:
    expressions = filter(None, (read_as_expression(text, keyword) for text in strings))
    return frozenset(name for expression in expressions for name in names_read(expression))


def _bad_statement(index: int, stored: bytes) -> Iterator[Observation]:
    """What a bad statement may observe. The ROM runs it up to its mistake, and an add-on may run it all."""
    if _may_reach_memory(stored):
        yield Observation(Aspect.EVERYTHING, index, "there is no telling what a bad statement reads")
    elif _may_name_line(stored):
        numbers = Bounds.of(unpack(hidden[1:]) for hidden in re.findall(HIDDEN, stored, re.DOTALL))
        yield Observation(Aspect.LINE_NUMBERS, index, "a bad statement may name a line", numbers.rounded())


# Other parts


def _observed_by(part: Part, own: DataFlow, parts: Parts) -> Iterator[Observation]:
    """What a part whose lines may be in memory with the program's own can observe of those."""
    values, found = observe(part.listing, parts._replace(merged=(), is_complete=True), Entries.ANY_LINE)
    theirs = sorted({statement.line for statement in values.statements})
    lines, names = {*theirs, part.listing.autostart or 0}, set(values.saved)
    names.update(f"FN {name}" for name in values.declarations.functions)
    lines.update(each.loop_line for each in values.saved.values() if each.loop_line)
    for _, stored, tree in values.statements:
        names.update(names_read(tree) if tree else (), assigned_names(tree))
        for _, name in names_in(stored) if tree is None else ():
            names.update((name, array_name(name)))
        if (named := line_operand(tree)) and (line := whole_constant(named[1])) is not None:
            lines.add(line)
    for _, _, tree in own.statements:  # a jump of its own may land in the other part
        if (named := line_operand(tree)) and (line := whole_constant(named[1])) is not None:
            start = own.flow.start_of(line)
            end = own.statements[start].line if start < own.flow.end else MEMORY_END
            lines.update([line] if any(line <= each <= end for each in theirs) else [])
    aspects = _PLACES | Aspect.NAMES
    yield Observation(aspects, None, f"MERGE may join it to {part}", sorted(lines - {0}), names.__contains__)
    for each in found:
        cause = f"in {part}, which MERGE may join it to, {each.cause}"
        if Aspect.ADDRESSES in each.aspects:  # MERGE gives every byte another address
            yield Observation(Aspect.EVERYTHING | each.aspects & Aspect.UNTRUSTED, None, cause)
        else:
            aspects = Aspect.NAMES if each.aspects == Aspect.QUOTED_NAMES else each.aspects
            yield each._replace(aspects=aspects, statement=None, cause=cause)


# Memory

HARMLESS_ROM_ROUTINES = (0, 3190, 3280, 3330, 3435, 3582, 3583, 3652)  # reset, scrolling and clearing
_FREE_MEMORY_ROUTINE = 7962
_ROM = range(0x4000)
_FONT_SIZE = 1024  # CHARS is 256 below the 768 bytes
_ROOM_FOR_VARIABLES = 1024  # allowed for all but arrays, saved variables and strings that grow
_ROOM_FOR_MACHINE_STACK = 64
_GOSUB_SIZE = 3

# The system variables whose values depend on the program's text: what a PEEK of each observes
_SYSTEM_VARIABLES = (
    (range(sv.DEFADD, sv.DEFADD + 2), Aspect.ADDRESSES, "DEFADD"),
    (range(sv.ERR_SP, sv.ERR_SP + 2), _PLACES, "ERR SP, which leads to the GO SUB stack"),
    (range(sv.NEWPPC, sv.SUBPPC + 1), _PLACES, "the line and statement numbers in NEWPPC or PPC"),
    (range(sv.OLDPPC, sv.OSPPC + 1), _PLACES, "the line and statement numbers in OLDPPC"),
    (range(sv.E_PPC, sv.E_PPC + 2), _PLACES, "the line number in E PPC"),
    (range(sv.VARS, sv.CHANS), Aspect.ADDRESSES, "VARS or DEST, which point to the variables"),
    (range(sv.NXTLIN, sv.STKEND + 2), Aspect.ADDRESSES, "the pointers to the program, from NXTLIN to STKEND"),
    (range(sv.STRLEN, sv.SEED), Aspect.EVERYTHING, "STRLEN or T ADDR"),
    (range(sv.MEMBOT, sv.MEMBOT + 30), Aspect.ADDRESSES, "the calculator's memory"),
)
# Those through which a POKE can lead the ROM anywhere
_DIVERSIONS = (
    range(sv.ERR_SP + 1, sv.ERR_SP + 2),
    range(sv.CHANS, sv.NXTLIN),
    range(sv.CHANNELS, PROGRAM_ADDRESS),
)
# The high bytes of the pointers through which the ROM reads or writes memory
_POINTERS = {
    sv.CHARS + 1: "CHARS",
    sv.UDG + 1: "UDG",
    sv.PR_CC + 1: "PR CC",
    sv.DF_CC + 1: "DF CC",
    sv.DF_CCL + 1: "DF CCL",
}


class _Memory:
    """What is observed by a use of memory, according to what may be at its addresses."""

    def __init__(self, listing: Listing, values: DataFlow, parts: Parts) -> None:
        self._listing, self._values, self._trusts_code = listing, values, parts.trusts_code
        self._size = sum(
            len(each.program + each.variables) for each in (listing, *(p.listing for p in parts.merged))
        )
        # The addresses at which it is known what text lies. After a MERGE there are none.
        is_merged = parts.merged or any(each.keyword == "MERGE" for each in values.statements)
        self._program = range(PROGRAM_ADDRESS, PROGRAM_ADDRESS + (0 if is_merged else len(listing.program)))

    def reads(self, index: int, keyword: str, addresses: Sequence[int]) -> Iterator[Observation]:
        action = f"{keyword} may read"
        if within(addresses, range(sv.FRAMES, sv.FRAMES + 3)):
            yield Observation(Aspect.CLOCK, index, "it reads the clock")
        if own := self._own_bytes(index, action, addresses):
            yield own
            if own.aspects == Aspect.EVERYTHING:
                return
        for area, aspects, name in _SYSTEM_VARIABLES:
            if within(addresses, area):
                is_own_line = len(within(addresses, range(sv.PPC, sv.SUBPPC + 1))) == len(addresses)
                statement = self._values.statements[index]  # a DEF FN or DATA sees the line that uses it
                lines = [statement.line] if is_own_line and not statement.does_nothing else ANY_LINE
                yield Observation(aspects, index, f"{action} {name}", lines)
        if within(addresses, self._gosub_stack(index)):
            yield Observation(_PLACES, index, f"{action} the GO SUB stack")

    def writes(
        self, index: int, keyword: str, addresses: Sequence[int], byte: Bounds
    ) -> Iterator[Observation]:
        action = f"{keyword} may change"
        if own := self._own_bytes(index, action, addresses):
            if own.aspects == Aspect.EVERYTHING or not self._is_remark_text(own.addresses):
                yield Observation(Aspect.EVERYTHING, index, f"{action} the program or its variables")
                return
            yield own
        for area, aspects, name in _SYSTEM_VARIABLES[:-1]:  # all but the calculator's memory
            if within(addresses, area):
                observed = _PLACES if aspects == _PLACES else Aspect.EVERYTHING
                yield Observation(observed, index, f"{action} {name}", diverts=observed == _PLACES)
        if any(within(addresses, area) for area in _DIVERSIONS):
            yield Observation(
                Aspect.EVERYTHING, index, f"{action} the ROM's way to its channels or the program"
            )
        if within(addresses, self._gosub_stack(index)):
            yield Observation(_PLACES, index, f"{action} the GO SUB stack", diverts=True)
        for pointer, name in _POINTERS.items():
            if pointer in addresses and (pages := byte.rounded()):
                pointed_at = range(256 * pages[0], 256 * pages[-1] + 255 + _FONT_SIZE)
                yield from filter(None, [self._own_bytes(index, f"{name} may point at", pointed_at)])

    def calls(self, index: int, addresses: Sequence[int]) -> Iterator[Observation]:
        """What machine code observes. Code that is trusted observes only its own place, if it is in a REM.

        A listing's assets may look at anything, until their author vouches for them. Any other code is taken
        to find lines by number and variables by name, but not to read other text.
        """
        if all(address in HARMLESS_ROM_ROUTINES for address in addresses):
            return
        if [*addresses[:2]] == [_FREE_MEMORY_ROUTINE]:
            yield Observation(Aspect.ADDRESSES, index, f"USR {_FREE_MEMORY_ROUTINE} measures the free memory")
        elif self._trusts_code:
            if own := self._own_bytes(index, "USR may run code in", addresses):
                yield own._replace(aspects=own.aspects | Aspect.MACHINE_CODE)
        elif any(within(addresses, range(each.address, each.end)) for each in self._listing.assets.items):
            cause = "USR runs machine code, which may look at the program"
            yield Observation(Aspect.EVERYTHING | Aspect.UNTRUSTED, index, cause)
        elif within(addresses, _ROM):
            yield Observation(
                Aspect.EVERYTHING | Aspect.UNTRUSTED,
                index,
                "USR may call a ROM routine that looks at the program",
            )
        else:
            aspects = _PLACES | Aspect.NAMES | Aspect.MACHINE_CODE | Aspect.UNTRUSTED
            yield Observation(aspects, index, "USR runs machine code, which may use any line or name")
            yield from filter(None, [self._own_bytes(index, "USR may run code in", addresses)])

    def _own_bytes(self, index: int, action: str, addresses: Sequence[int]) -> Observation | None:
        if not addresses or addresses[-1] < self._program.start:
            return None
        top = max(0, self._values.ramtop(index).high)
        if within(addresses, range(self._program.stop, int(min(self._variables_end, top, MEMORY_END)))):
            return Observation(Aspect.EVERYTHING, index, f"{action} the program or its variables")
        if own := within(addresses, self._program):
            return Observation(
                Aspect.BYTES | Aspect.ADDRESSES, index, f"{action} its own text", addresses=own
            )
        return None

    def _is_remark_text(self, addresses: Sequence[int]) -> bool:
        """Whether the addresses are all in the text of one line that is a REM."""
        for offset, _, body in split_program(self._listing.program):
            start = PROGRAM_ADDRESS + offset + HEADER_SIZE
            if start < addresses[0] and addresses[-1] < start + len(body):
                return body[0] == CODES["REM"]
        return False

    def _gosub_stack(self, index: int) -> range:
        """Where the lines that RETURN goes back to may be kept, which is just below RAMTOP."""
        top, depth = self._values.ramtop(index), self._values.deepest_gosub
        if top.is_empty or not depth:
            return range(0)
        bottom = max(self._program.stop, top.low - _GOSUB_SIZE * depth - _ROOM_FOR_MACHINE_STACK)
        return range(int(bottom), int(top.high))

    @cached_property
    def _variables_end(self) -> float:
        """The highest address that the variables area may grow to."""
        sizes: dict[str, float] = {}
        for index in self._values.reached:
            match tree := self._values.statements[index].tree:
                case ast.Dim(name, subscripts):
                    nodes = (each for each in subscripts if not isinstance(each, ast.Range))
                    count = math.prod(max(1, self._values.value(index, each).high) for each in nodes)
                    size = count if name.endswith("$") else count * SIZE
                    sizes[variable_name(tree)] = max(size, sizes.get(variable_name(tree), 0))
                case ast.Let(ast.Variable(name), value) if name.endswith("$"):
                    parts = [*joined_parts(value)]
                    if len(parts) > 1 and ast.Variable(name) in parts:
                        sizes[name] = max(self._values.value(index, value).longest, sizes.get(name, 0))
        return PROGRAM_ADDRESS + self._size + _ROOM_FOR_VARIABLES + sum(sizes.values())
