"""The symbol table: where each statement is, and each variable's record (see runtime/variables.asm)."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from zxbasic.analysis.bounds import COMPARISONS
from zxbasic.analysis.constants import constant, expression_in
from zxbasic.analysis.dataflow import DataFlow
from zxbasic.analysis.statements import array_name, assigned_names, statements_in, variable_name, variable_of
from zxbasic.language import ast
from zxbasic.language.lines import HEADER_SIZE, split_program
from zxbasic.source.assets import PROGRAM_ADDRESS
from zxbasic.source.numbers import SIZE

LONGEST_NAME = 63
CONTROL_SIZE = 18  # of the contents of a FOR loop's variable

_LOOP_RECORD_SIZE = CONTROL_SIZE + 3
_HAS_LOOP = _LAST_LETTER = 0x80
_LETTERS = _HASHES = 32
_WHOLE_FUNCTIONS = ("INT", "SGN", "NOT", "LEN", "CODE", "PEEK", "IN", "USR", "VAL")
_MOST_DIMENSIONS = 63
_DEEPEST = 50


class Site(NamedTuple):
    """Where a statement is: its line and its number there, and the addresses of the line and of its text."""

    line: int
    number: int
    line_address: int
    address: int

    @property
    def place(self) -> int:
        """The one word by which the runtime knows it."""
        return self.line_address + self.number

    @property
    def label(self) -> str:
        return f"line{self.line}" if self.number == 1 else f"line{self.line}_{self.number}"


def sites_of(program: bytes) -> list[Site]:
    """The site of each statement, in the order of `statements_of`."""
    return [
        Site(line, number, PROGRAM_ADDRESS + offset, PROGRAM_ADDRESS + offset + HEADER_SIZE + start)
        for offset, line, body in split_program(program)
        for number, (start, _, _) in enumerate(statements_in(body), 1)
    ]


@dataclass(frozen=True)
class VariableRecord:
    """A variable, or a parameter of DEF FN. `name` is as `variable_name` gives it."""

    name: str
    label: str
    is_whole: bool = False  # it seems to be given only whole numbers
    dimensions: int = 0  # a simple string counts as 1
    has_loop: bool = False
    is_parameter: bool = False

    @property
    def stored_name(self) -> bytes:
        """The name as the variables area has it, but with bit 7 of the first byte clear."""
        letter, rest = ord(self.name[0]) % _LETTERS, self.name[1:].encode()
        if self.dimensions:
            return bytes([letter | 0x40 if rest == b"$" else letter])
        return bytes([letter | 0x20, *rest[:-1], rest[-1] | _LAST_LETTER] if rest else [letter | 0x60])

    def rows(self, following: "VariableRecord | None" = None) -> list[str]:
        """Its assembly, with a link to the `following` record with the same hash."""
        if self.dimensions:
            facts, contents = self.dimensions, f"defs {2 + 2 * self.dimensions}"
        else:
            facts = len(self.name) | _HAS_LOOP * self.has_loop
            contents = "defb NOT_SHORT" + ",0" * (_LOOP_RECORD_SIZE if self.has_loop else SIZE)
        if self.is_parameter:
            return [f"{self.label}:", f"\t{contents}"]
        name = ",".join(map(str, [*self.stored_name, facts]))
        link = f"{following.label}_link" if following else 0
        return [f"{self.label}_link:", f"\tdefw {link}", f"\tdefb {name}", f"{self.label}:", f"\t{contents}"]


def record_rows(records: Iterable[VariableRecord]) -> Iterator[str]:
    """The assembly of some variables' records, and of the index by which the runtime finds them."""
    firsts: dict[int, VariableRecord] = {}
    for record in sorted(records, key=lambda each: each.name, reverse=True):
        key = sum(record.stored_name) % _HASHES
        yield from record.rows(firsts.get(key))
        firsts[key] = record
    yield "record_index:"
    yield "\tdefw " + ",".join(f"{firsts[at].label}_link" if at in firsts else "0" for at in range(_HASHES))


class SymbolTable:
    """Gives each variable its record. What it guesses of their values affects only speed."""

    def __init__(self, values: DataFlow) -> None:
        self._trees = [statement.tree for statement in values.statements if statement.tree]
        self._functions = values.declarations.functions
        self._looped = {tree.name for tree in self._trees if isinstance(tree, ast.For | ast.Next)}
        self._dimensions = self._count_dimensions(values)
        self._fractional: set[str] = set()
        self._find_fractional()
        self.records: dict[str, VariableRecord] = {}  # by their labels

        names = {name for tree in self._trees for name in assigned_names(tree)}
        numbers = (name for name in names if name[-1] not in "$)")
        self.size_of_numbers = sum(
            len(each) + (CONTROL_SIZE if each in self._looped else SIZE) for each in numbers
        )

    def record(self, name: str) -> VariableRecord | None:
        """A variable's record, or None unless it has one modest count of dimensions."""
        counts = self._dimensions.get(name, {0})
        if len(counts) > 1 or max(counts) > _MOST_DIMENSIONS:
            return None
        kind = "string" if name.endswith("$") else "array" if name.endswith(")") else "var"
        label = f"the_{kind}_{name.rstrip('$()')}"
        is_whole = kind != "string" and name not in self._fractional
        record = VariableRecord(name, label, is_whole, max(counts), name in self._looped)
        return self.records.setdefault(label, record)

    def _count_dimensions(self, values: DataFlow) -> dict[str, set[int]]:
        """How many subscripts each array may have: by its DIMs, or else by its uses, as LOAD may make it."""
        counts = defaultdict(set, {name: each - {0} for name, each in values.declarations.dimensions.items()})
        used = defaultdict(set)
        for tree in self._trees:
            parameters = tree.parameters if isinstance(tree, ast.DefFn) else ()
            for node in ast.walk(tree):
                if isinstance(node, ast.Variable) and node.name.endswith("$") and node.name not in parameters:
                    counts[node.name].add(1)
                elif isinstance(node, ast.Element):
                    used[array_name(node.name)].add(len(node.subscripts))
        for name, uses in used.items():
            counts[name] = counts[name] or {max(uses)}
        return {name: each for name, each in counts.items() if each}

    def _find_fractional(self) -> None:
        """Spread "may be a fraction" from each assignment's value to its variable, until nothing changes."""
        assignments: list[tuple[str, ast.Expression]] = []
        for tree in self._trees:
            if isinstance(tree, ast.Let) and not ast.is_string(tree.value):
                assignments.append((variable_name(variable_of(tree.target)), tree.value))
            elif isinstance(tree, ast.For):
                assignments += [(tree.name, each) for each in (tree.first, tree.step) if each]
        while found := {
            name
            for name, value in assignments
            if name not in self._fractional and not self._seems_whole(value)
        }:
            self._fractional |= found

    def _seems_whole(self, node: ast.Expression, depth: int = _DEEPEST) -> bool:
        match node:
            case _ if not depth:
                return False
            case ast.Number(value):
                return type(value) is int
            case ast.Variable() | ast.Element():
                return variable_name(node) not in self._fractional
            case ast.Brackets(inner) | ast.Unary("-" | "ABS", inner) | ast.Binary("AND" | "OR", inner):
                return self._seems_whole(inner, depth - 1)
            case ast.Binary("+" | "-" | "*", left, right):
                return self._seems_whole(left, depth - 1) and self._seems_whole(right, depth - 1)
            case ast.Binary(symbol):
                return symbol in COMPARISONS
            case ast.Unary("VAL") if held := expression_in(node):
                return self._seems_whole(held, depth // 2)
            case ast.Unary(word):
                return word in _WHOLE_FUNCTIONS or type(constant(node)) is int
            case ast.Call(word):
                return word not in ("RND", "PI")
            case ast.FnCall(name) if name in self._functions:
                return self._seems_whole(self._functions[name].body, depth // 2)
        return False
