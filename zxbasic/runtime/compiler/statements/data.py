"""READ and RESTORE. DATADD, in memory, holds the address of the character before the next item."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from zxbasic.language import ast
from zxbasic.language.lines import split_items
from zxbasic.language.parser import BadSyntax, parse_expression, parse_statement
from zxbasic.machine.clock import Clock
from zxbasic.machine.memory import set_word
from zxbasic.machine.sysvars import DATADD
from zxbasic.reports import BasicError, Code
from zxbasic.runtime.compiler.expressions import Compiler, Environment
from zxbasic.runtime.compiler.plans import Plan, Steps
from zxbasic.runtime.compiler.statements.registry import command, plans
from zxbasic.runtime.compiler.terms import Apply, Constant, Evaluator, failure
from zxbasic.runtime.state.lines import Statement
from zxbasic.runtime.state.program import Program
from zxbasic.runtime.timing import costs


class Item:
    """One item of a DATA statement. `end` is the address of the character after it."""

    __slots__ = ("cost", "end", "evaluate", "is_string")

    def __init__(
        self, environment: Environment, node: ast.Expression | None, end: int, search: float
    ) -> None:
        compiler = Compiler(environment)
        term = compiler.expression(node) if node else failure(Code.NONSENSE)
        if node and compiler.needs_journal:
            term = Compiler(environment, is_journaled=True).expression(node)
        self.evaluate: Evaluator = term.closure(environment.clock)
        self.is_string = node is not None and ast.is_string(node)
        self.end, self.cost = end, search + costs.DATA_ITEM + compiler.cost


@dataclass(eq=False, repr=False)
class Data:
    """Each item is compiled when READ first comes to its statement."""

    memory: bytearray
    clock: Clock
    program: Program
    environment: Environment

    @plans("READ")
    def plan_read(self, compiler: Compiler, _: Statement, node: ast.Read) -> Plan:
        compiler.compiles_when_run = True
        items = (Apply(self.read, Constant(ast.is_string(each))) for each in node.targets)
        return Steps(*map(compiler.assignment, node.targets, items))

    def read(self, wants_string: bool) -> Any:
        memory = self.memory
        address = memory[DATADD] | memory[DATADD + 1] << 8
        item = self.program.compiled_data.get(address) or self._find_item(address)
        self.clock.work += item.cost
        value = item.evaluate()
        if item.is_string != wants_string:
            raise BasicError(Code.NONSENSE)
        memory[DATADD], memory[DATADD + 1] = item.end & 255, item.end >> 8
        return value

    @command("RESTORE")
    def restore(self, number: int) -> None:
        self.clock.work += self.program.finding_cost(number)
        set_word(self.memory, DATADD, self.program.address_of(number) - 1)

    def _find_item(self, address: int) -> Item:
        """Compile the DATA statement that holds the item after `address`, and note where each of them is."""
        for statement, search in self.program.search_from("DATA", address):
            before, cost = address, costs.DATA_SOUGHT + search  # only the first item has to be sought
            for node, end in _items(statement):
                if end > address:
                    self.program.compiled_data[before] = Item(self.environment, node, end, cost)
                    before = end
                cost = 0.0
            first: Item = self.program.compiled_data[address]
            return first
        raise BasicError(Code.OUT_OF_DATA)


def _items(statement: Statement) -> Iterator[tuple[ast.Expression | None, int]]:
    """Each item's tree, or None if it makes no sense, and the address of its end."""
    tokens, spans = statement.tokens, split_items(statement.tokens)
    start_address = statement.end_address - len(tokens)
    nodes = _parsed_together(tokens)
    if len(nodes) != len(spans):
        nodes = [_parsed(tokens[start:end]) for start, end in spans]
    return zip(nodes, (start_address + end for _, end in spans), strict=True)


def _parsed_together(tokens: bytes) -> Sequence[ast.Expression | None]:
    """For speed: a listing's statements have been parsed already."""
    try:
        node = parse_statement(tokens)
    except BadSyntax:
        return ()
    return node.arguments if isinstance(node, ast.Command) else ()


def _parsed(item: bytes) -> ast.Expression | None:
    try:
        return parse_expression(item)
    except BadSyntax:
        return None
