"""Looks through a program for all that limits shrinking."""

import math
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from zxbasic.language import ast
from zxbasic.language.keywords import CODES
from zxbasic.language.lexer import first_code, names_in, shortened
from zxbasic.language.lines import MAX_STATEMENTS, THEN, join_line, split_program, split_statements
from zxbasic.source.listing import Listing
from zxbasic.source.numbers import SIZE
from zxbasic.tools.constants import constant, expression_in, line_operand, walk_into_val, whole_constant
from zxbasic.tools.flow import Flow, StoredStatement, statements_of
from zxbasic.tools.saved import saved_variables
from zxbasic.tools.shrink.assignments import ANYWHERE, START
from zxbasic.tools.shrink.bounds import ANY_VALUE, Bounds, of_operation
from zxbasic.tools.shrink.limits import Keep, Limits
from zxbasic.tools.shrink.memory import FIRST_RAMTOP, PROGRAM_START, MemoryUse
from zxbasic.tools.shrink.values import Values

_ROOM_FOR_VARIABLES = 1024  # allowed for all but arrays and saved variables
_SPEECH_UNITS_VARIABLE = "keys"  # the Currah MicroSpeech looks for it by name


def _any_of(*words: str) -> bytes:
    return b"[%b]" % bytes(CODES[word] for word in words)


# The ROM's searches know nothing of REM, so they find these in its text.
_HIDDEN_IN_REMARK = rb"(?::|%b)[\x00-\x20]*%b" % (THEN, _any_of("DATA", "NEXT", "DEF FN"))
_USES_MEMORY = _any_of("PEEK", "USR")
_MAY_DO_ANYTHING = _any_of("PEEK", "USR", "POKE", "VAL", "VAL$", "LIST", "LLIST", "MERGE", "INPUT")


class Survey(NamedTuple):
    flow: Flow
    limits: Limits
    needed: set[int]  # the statements that may run, or that the ROM may search for


def survey(listing: Listing, is_merged: bool = False) -> Survey:
    """`is_merged` says that another program may take this one in with MERGE."""
    statements = statements_of(listing.program)
    flow = Flow(statements, listing.autostart)
    if oddity := _oddity(listing.program):
        limits = Limits()
        limits.keep(Keep.EVERYTHING, *oddity)
        return Survey(flow, limits, set())

    # The values of computed line numbers are first found as if each could be any line.
    values = Values(flow, saved_variables(listing.variables))
    flow = Flow(statements, listing.autostart, lambda index, operand: values.at(index, operand).whole())
    found = _Surveyor(listing, flow, flow.reachable, any_order=False).survey()
    if is_merged or (Keep.LINES in found.limits.kept and Keep.BYTES not in found.limits.kept):
        any_order = is_merged or found.limits.has_unknown_jumps
        found = _Surveyor(listing, flow, set(range(flow.end)), any_order).survey()
    if is_merged:
        found.limits.keep(Keep.LINES | Keep.NAMES, None, "another program on the tape may MERGE this one")
    return found


def _oddity(program: bytes) -> tuple[int | None, str] | None:
    """The line and the cause, if the program is not laid out as the ROM's editor would have it."""
    lines = [(number, body) for _, number, body in split_program(program)]
    if b"".join(join_line(*line) for line in lines) != program:
        return None, "the program holds bytes that are not lines of BASIC"
    for (earlier, _), (later, _) in pairwise(lines):
        if earlier >= later:
            return later, "the lines are out of order"
    for number, body in lines:
        statements = [body[start:end] for start, end in split_statements(body)]
        if len(statements) > MAX_STATEMENTS or (
            len(statements) == MAX_STATEMENTS and re.search(_any_of("FOR", "NEXT", "GO SUB"), statements[-1])
        ):
            return number, f"the ROM cannot count past statement {MAX_STATEMENTS} of a line"
        if first_code(statements[-1]) == CODES["REM"] and re.search(_HIDDEN_IN_REMARK, statements[-1]):
            return number, "the ROM's searches may find a DATA, a NEXT or a DEF FN inside a REM"
    return None


class _Surveyor:
    """`running` are the statements that may run. With `any_order`, each may follow any other."""

    def __init__(self, listing: Listing, flow: Flow, running: set[int], any_order: bool) -> None:
        self._listing, self._flow, self._limits = listing, flow, Limits()
        self._saved = saved_variables(listing.variables)
        self._values = Values(flow, self._saved, any_order)
        has_read = any(flow.statements[index].keyword == "READ" for index in running)
        sought = ("DEF FN", "DATA") if has_read else ("DEF FN",)
        self._needed = {index for index in running if not flow.statements[index].does_nothing}
        for index, statement in enumerate(flow.statements):
            if statement.keyword in sought or (statement.keyword == "NEXT" and not statement.tree):
                self._needed.add(index)
        self._memory = MemoryUse(listing.program, flow, self._variables_end(), self._limits)
        self._evaluates_any_string = False

    def survey(self) -> Survey:
        limits = self._limits
        limits.names |= {_SPEECH_UNITS_VARIABLE, *(variable.name for variable in self._saved)}
        if any(len(variable.name.rstrip("$")) > 1 for variable in self._saved):
            limits.note("some names were kept", None, "variables were saved with the program")
        for index in sorted(self._needed):
            self._statement(index, self._flow.statements[index])
        if self._memory.runs_machine_code:
            self._memory.protect_code_in_remarks()
        if self._evaluates_any_string:
            self._strings_as_expressions()
        return Survey(self._flow, limits, self._needed)

    def _variables_end(self) -> int:
        end: float = PROGRAM_START + len(self._listing.program) + len(self._listing.variables)
        end += _ROOM_FOR_VARIABLES
        ramtops = []
        for index in self._needed:
            match self._flow.statements[index].tree:
                case ast.Dim(name, sizes):
                    counts = (
                        self._bounds(index, each).high for each in sizes if not isinstance(each, ast.Range)
                    )
                    end += math.prod(max(1, count) for count in counts) * (1 if name.endswith("$") else SIZE)
                case ast.Command("CLEAR", (top,)):
                    ramtops.append(self._bounds(index, top).high)
        return int(min(end, max(0, max(ramtops, default=FIRST_RAMTOP)) + 1, FIRST_RAMTOP + 1))

    def _bounds(self, index: int, node: ast.Expression) -> Bounds:
        statement = self._flow.statements[index]
        parameters = statement.tree.parameters if isinstance(statement.tree, ast.DefFn) else ()
        if isinstance(statement.tree, ast.Read) or statement.keyword == "INPUT":
            index = ANYWHERE  # an earlier item may have changed a variable
        return self._values.at(ANYWHERE if statement.does_nothing else index, node, parameters)

    def _statement(self, index: int, statement: StoredStatement) -> None:
        line, stored, tree = statement
        limits = self._limits
        if tree is None or len(split_statements(stored + b":")) != 2 + isinstance(tree, ast.If):
            limits.fixed_lines.add(line)
            limits.note("some lines were kept as they are", line, "a statement has bad syntax")
            if re.search(_MAY_DO_ANYTHING, stored):
                limits.keep(Keep.EVERYTHING, line, "there is no telling what a bad statement reads")
        if tree is None:
            return
        if (named := line_operand(tree)) and whole_constant(named[1]) is None:
            limits.keep(Keep.LINE_NUMBERS, line, f"{named[0]} has a computed line number")
        for node in walk_into_val(tree):
            self._node(index, line, node)

    def _node(self, index: int, line: int, node: ast.Node) -> None:
        limits, memory = self._limits, self._memory
        match node:
            case ast.List(keyword):
                limits.keep(Keep.EVERYTHING, line, f"{keyword} shows the program's text")
            case ast.Tape("MERGE"):
                limits.has_unknown_jumps = True
                limits.keep(Keep.LINES | Keep.NAMES, line, "MERGE brings in lines that may use them")
            case ast.Command("CONTINUE"):
                limits.has_unknown_jumps = True
                limits.keep(Keep.LINES, line, "CONTINUE goes to a line and a statement by number")
            case ast.Next(name) if any(each.name == name and each.is_loop for each in self._saved):
                if START in self._values.assignments.loops_of(index, name):
                    limits.has_unknown_jumps = True
                    limits.keep(Keep.LINES, line, f"NEXT {name} may go on with a loop that was saved")
            case ast.Command("RANDOMIZE", seeds) if not seeds or constant(seeds[0]) == 0:
                limits.note("results may differ with the speed", line, "it reads the clock")
            case ast.Ask(target) if not ast.is_string(target):
                limits.keep(Keep.NAMES, line, "an answer to INPUT may name a variable")
            case ast.Unary("VAL" | "VAL$" as keyword, operand):
                self._val(line, keyword, node, operand)
            case ast.Unary("PEEK", address):
                memory.reads(self._bounds(index, address).whole(), line, "PEEK")
            case ast.Unary("USR", address) if not ast.is_string(address):
                memory.calls(self._bounds(index, address).whole(), line)
            case ast.Command("POKE", (address, value)):
                values = self._bounds(index, value)
                poked = (ANY_VALUE if values.low < 0 else values).whole()
                changed = ANY_VALUE if self._values.may_displace(value) else self._bounds(index, address)
                memory.writes(changed.whole(), line, "POKE", poked)
            case ast.Tape(keyword, form="CODE", arguments=(address, *length), on_disc=on_disc):
                start = self._bounds(index, address)
                size = self._bounds(index, length[0]) if length else Bounds(1, 1)
                addresses = of_operation("+", start, Bounds(0, size.high - 1)).whole()
                loads = keyword == "LOAD" or (keyword == "VERIFY" and on_disc)
                (memory.writes if loads else memory.reads)(addresses, line, f"{keyword} CODE")

    def _val(self, line: int, keyword: str, node: ast.Node, operand: ast.Expression) -> None:
        if not isinstance(operand, ast.String):
            self._evaluates_any_string = True
            self._limits.keep(Keep.NAMES, line, f"{keyword} is given a string that may name a variable")
        elif expression_in(node):
            for _, name in names_in(operand.value):
                self._limits.names.add(name)
                if len(name.rstrip("$")) > 1:
                    self._limits.note(f"the name {shortened(name)} was kept", line, f"it is inside {keyword}")

    def _strings_as_expressions(self) -> None:
        """Any string in the program may end up in VAL."""
        for index in sorted(self._needed):
            line, _, tree = self._flow.statements[index]
            if tree and any(re.search(_USES_MEMORY, text) for text in _strings(tree)):
                self._limits.keep(Keep.EVERYTHING, line, "VAL may be given a string with PEEK or USR in it")


def _strings(tree: ast.Statement) -> Iterator[bytes]:
    """The strings in a statement, except those that are only there to give a number to CODE."""
    for node in ast.walk(tree):
        if not (isinstance(node, ast.Unary) and node.operator == "CODE"):
            yield from (child.value for child in ast.children(node) if isinstance(child, ast.String))
