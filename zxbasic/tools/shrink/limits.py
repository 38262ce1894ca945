"""What must stay as it is if a shrunk program is to do the same, and why."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from enum import Flag, auto

from zxbasic.analysis.dataflow import Entries
from zxbasic.analysis.observations import TRUST_HINT, Aspect, Observation, observe, sign_of_being_a_part
from zxbasic.analysis.parts import Parts
from zxbasic.analysis.statements import line_operand, positions
from zxbasic.language import ast
from zxbasic.language.lexer import names_in, shortened
from zxbasic.language.lines import MAX_STATEMENTS, split_program, split_statements
from zxbasic.source.assets import PROGRAM_ADDRESS
from zxbasic.source.listing import Listing

_SPEECH_UNITS_VARIABLE = "keys"  # the Currah MicroSpeech looks for it by name
_MOST_NAMES_TOLD = 3


class Keep(Flag):
    NOTHING = 0
    NAMES = auto()
    LINE_NUMBERS = auto()  # though lines may still be dropped and joined
    STATEMENT_NUMBERS = auto()
    BYTES = auto()
    LINES = LINE_NUMBERS | STATEMENT_NUMBERS  # every statement stays where it is
    EVERYTHING = NAMES | LINES | BYTES


_IN_WORDS = {
    Keep.NAMES: "names were kept",
    Keep.LINE_NUMBERS: "line numbers were kept",
    Keep.LINES: "lines were not dropped, joined or renumbered",
    Keep.LINES | Keep.NAMES: "names were kept, and lines were not dropped, joined or renumbered",
    Keep.EVERYTHING: "nothing was changed",
}


class Limits:
    """Turns what a program observes into what the shrinker keeps. A statement is known by its index."""

    def __init__(self, listing: Listing, parts: Parts) -> None:
        values, found = observe(listing, parts, Entries.USUAL)
        is_part = None if parts.merged else sign_of_being_a_part(values)
        keeps_lines = is_part or any(Aspect.STATEMENTS in each.aspects for each in found)
        if keeps_lines and len(values.reached) < values.flow.end:  # then no line is dropped, and any may run
            values, found = observe(listing, parts, Entries.UNUSED_LINES)

        self.flow = values.flow
        self.kept = Keep.NOTHING
        self.fixed_lines: set[int] = set()  # those whose bytes must stay
        self.needed = self._needed(set(range(self.flow.end)) if keeps_lines else self.flow.reachable)
        self._lines = list(split_program(listing.program))
        self._distrusts_code = any(Aspect.UNTRUSTED in each.aspects for each in found)
        self._size = len(listing.program)
        self._names = {_SPEECH_UNITS_VARIABLE, *values.saved}
        self._name_tests: set[Callable[[str], bool]] = set()
        self._causes: dict[str, dict[str, list[int]]] = {}  # the lines, by effect and then by cause

        used = (name for index in self.needed for _, name in names_in(values.statements[index].stored))
        self._long_names = sorted({name for name in used if len(name.rstrip("$")) > 1})
        if values.saved.keys() & self._long_names:
            self._note("some names were kept", None, "variables were saved with the program")
        for observation in filter(None, (*found, is_part)):
            self._allow_for(observation)
        self._allow_for_odd_statements()
        if any(Aspect.MACHINE_CODE in each.aspects for each in found):
            self._protect_code_in_remarks()
        self.paced_lines = self._keep_paced_lines(listing.paces)
        self._allow_for_fixed_lines()

    def keeps_name(self, name: str) -> bool:
        """Whether a variable must keep this name if it has it, and must not be given it if it has not."""
        return Keep.NAMES in self.kept or name in self._names or any(test(name) for test in self._name_tests)

    def reasons(self) -> list[str]:
        """A sentence for each cause, with the first line that has it."""
        effects = [_IN_WORDS[Keep.EVERYTHING]] if Keep.BYTES in self.kept else list(self._causes)
        reasons = [
            f"{effect}: {cause}{_places(lines)}"
            for effect in effects
            for cause, lines in self._causes[effect].items()
            if self._long_names or effect != _IN_WORDS[Keep.NAMES]
        ]
        return reasons + [TRUST_HINT] * self._distrusts_code

    def _needed(self, running: set[int]) -> set[int]:
        """The statements that may run, or that the ROM may search for."""
        statements = self.flow.statements
        has_read = any(statements[index].keyword == "READ" for index in running)
        sought = ("DEF FN", "DATA") if has_read else ("DEF FN",)
        return {index for index in running if not statements[index].does_nothing} | {
            index
            for index, statement in enumerate(statements)
            if statement.keyword in sought or (statement.keyword == "NEXT" and not statement.tree)
        }

    def _allow_for(self, observation: Observation) -> None:
        aspects, index, cause = observation[:3]
        line = None if index is None else self.flow.statements[index].line
        last_byte = observation.addresses[-1] - PROGRAM_ADDRESS
        if Aspect.TEXT in aspects or (Aspect.ADDRESSES in aspects and last_byte >= self._size):
            self._keep(Keep.EVERYTHING, line, cause)
        elif Aspect.ADDRESSES in aspects:
            place = bisect_right(self._lines, last_byte, key=lambda each: each[0]) - 1
            self._fix_lines(self._lines[place][1], line, cause)
        elif Aspect.STATEMENTS in aspects:
            self._keep(Keep.LINES | Keep.NAMES if Aspect.NAMES in aspects else Keep.LINES, line, cause)
        elif Aspect.LINE_NUMBERS in aspects:
            self._keep(Keep.LINE_NUMBERS, line, cause)
        elif Aspect.ANSWERS in aspects:
            self._keep(Keep.NAMES, line, cause)
        elif Aspect.CLOCK in aspects:
            self._note("results may differ with the speed", line, cause)
        else:
            self._name_tests.add(observation.may_name)
            names = [*filter(observation.may_name, self._long_names)]
            effects = [f"the name {shortened(name)} was kept" for name in names]
            for effect in effects if len(names) <= _MOST_NAMES_TOLD else [_IN_WORDS[Keep.NAMES]]:
                self._note(effect, line, cause)
        if Aspect.MACHINE_CODE in aspects and line is not None:
            self.fixed_lines.add(line)  # some routines read what follows the USR

    def _allow_for_odd_statements(self) -> None:
        """Keep the statements that the ROM would read differently if the rest of their line changed."""
        for index, (_, number) in enumerate(positions(self.flow.statements)):
            statement = line, stored, tree = self.flow.statements[index]
            if number + (statement.keyword in ("FOR", "NEXT", "GO SUB")) > MAX_STATEMENTS:
                cause = f"the ROM cannot count past statement {MAX_STATEMENTS} of a line"
                self._keep(Keep.EVERYTHING, line, cause)
            if index not in self.needed:
                continue
            if tree is None or len(split_statements(stored + b":")) != 2 + isinstance(tree, ast.If):
                self.fixed_lines.add(line)
                self._note("some lines were kept as they are", line, "a statement has bad syntax")

    def _protect_code_in_remarks(self) -> None:
        """With machine code about, a REM may hold more of it, or its data, or a command for it."""
        is_leading, last = True, None
        for statement in self.flow.statements:
            line, is_remark = statement.line, statement.keyword == "REM"
            is_leading &= is_remark
            if is_leading or (is_remark and re.search(rb"\xea.*[^ -\x7f]", statement.stored, re.DOTALL)):
                last = line
            if is_remark or statement.keyword == "DEF FN":
                self.fixed_lines.add(line)
                self._note("lines with REM or DEF FN were kept", None, "machine code may read them")
        if last is not None:
            self._fix_lines(last, None, "a REM may hold machine code or its data")

    def _keep_paced_lines(self, lines: Iterable[int]) -> list[int]:
        """The lines with a `#pace` that may run. Even a REM stays, or the next line would get its pace."""
        running = [line for line in lines if self.flow.start_of(line) in self.flow.reachable]
        self.fixed_lines |= set(running) - {self.flow.statements[index].line for index in self.needed}
        return running

    def _allow_for_fixed_lines(self) -> None:
        """The names and line numbers in a line that stays as it is must keep their meanings."""
        for line, stored, tree in (self.flow.statements[index] for index in sorted(self.needed)):
            if line in self.fixed_lines:
                self._names.update(name for _, name in names_in(stored))
                if (named := line_operand(tree)) and Keep.LINE_NUMBERS not in self.kept:
                    self._keep(Keep.LINE_NUMBERS, line, f"{named[0]} is in a line that was kept as it is")

    def _fix_lines(self, last: int, line: int | None, cause: str) -> None:
        """Keep the start of the program byte for byte, so that its addresses stay the same."""
        self.fixed_lines.update(number for _, number, _ in self._lines if number <= last)
        self.kept |= Keep.LINE_NUMBERS
        self._note(f"line numbers, and all up to the end of line {last}, were kept", line, cause)

    def _keep(self, what: Keep, line: int | None, cause: str) -> None:
        self.kept |= what
        self._note(_IN_WORDS[what], line, cause)

    def _note(self, effect: str, line: int | None, cause: str) -> None:
        lines = self._causes.setdefault(effect, {}).setdefault(cause, [])
        if line is not None and line not in lines:
            lines.append(line)


def _places(lines: list[int]) -> str:
    others = f" and {len(lines) - 1} more" if len(lines) > 1 else ""
    return f" (line {min(lines)}{others})" if lines else ""
