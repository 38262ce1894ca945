"""The statements that make variables and give them values: LET, DIM, READ and RESTORE."""

from collections.abc import Iterator, Sequence
from typing import Any

from zxbasic.language import ast
from zxbasic.language.keywords import Rounding
from zxbasic.language.lines import split_items
from zxbasic.language.parser import parse_expression, parse_statement
from zxbasic.language.syntax_error import BadSyntax
from zxbasic.machine.clock import Clock
from zxbasic.machine.memory import set_word
from zxbasic.reports import BasicError, Code
from zxbasic.runtime import MachinePart
from zxbasic.runtime.expressions.terms import Apply, Constant, Evaluator, Term, failure, pure
from zxbasic.runtime.expressions.translator import Environment, Translator
from zxbasic.runtime.state.addresses import WatchedAddresses
from zxbasic.runtime.state.lines import Statement
from zxbasic.runtime.state.program import Program
from zxbasic.runtime.state.variables import Array, Text, Variables
from zxbasic.runtime.statements.plans import Plan, Steps, command, plans
from zxbasic.runtime.timing import costs
from zxbasic.sysvars import DATADD

_MOST_DIMENSIONS = 255
_LARGEST_SIZE = 0xFFFE  # the ROM's own limit varies above 0xFF00, but no such array fits anyway


class AssignmentStatements(MachinePart):
    """LET and DIM."""

    variables: Variables
    addresses: WatchedAddresses

    @plans("LET")
    def plan_let(self, translator: Translator, _: Statement, node: ast.Let) -> Plan:
        if isinstance(node.target, ast.Variable) and ast.is_string(node.target):
            translator.workspace_moves = 2  # up as the new string is added, and down as the old one goes
        return Steps(translator.assignment(node.target, translator.expression(node.value)))

    @plans("DIM")
    def plan_dim(self, translator: Translator, _: Statement, node: ast.Dim) -> Plan:
        """Any old array of that name is deleted before the new sizes are evaluated."""
        variable = Constant(self.variables.get(Text if node.name.endswith("$") else Array, node.name))
        sizes = [_size(translator, size) for size in node.sizes]
        return Steps(Apply(self.variables.remove, variable), Apply(self.dim, variable, *sizes))

    def dim(self, variable: Array | Text, *sizes: int) -> None:
        if len(sizes) > _MOST_DIMENSIONS:
            raise BasicError(Code.OUT_OF_MEMORY)
        self.variables.dimension(variable, sizes)
        self.addresses.note_layout()


def _size(translator: Translator, node: ast.Expression | ast.Range) -> Term:
    if isinstance(node, ast.Range):
        return failure(Code.NONSENSE)
    return pure(_checked_size, translator.rounded(node, Rounding.WORD))


def _checked_size(size: int) -> int:
    if not 0 < size <= _LARGEST_SIZE:
        raise BasicError(Code.SUBSCRIPT_WRONG)
    return size


# READ and RESTORE
#
# DATADD, in memory, holds the address of the character before the next item.


class DataItem:
    """One item of a DATA statement. `end` is the address of the character after it."""

    __slots__ = ("cost", "end", "evaluate", "is_string")

    def __init__(
        self, environment: Environment, node: ast.Expression | None, end: int, search: float
    ) -> None:
        translator = Translator(environment)
        term = translator.expression(node) if node else failure(Code.NONSENSE)
        if node and translator.needs_journal:
            term = Translator(environment, is_journaled=True).expression(node)
        self.evaluate: Evaluator = term.closure(environment.clock)
        self.is_string = node is not None and ast.is_string(node)
        self.end, self.cost = end, search + costs.DATA_ITEM + translator.cost


class DataStatements(MachinePart):
    """READ and RESTORE. Each item is translated when READ first comes to its statement."""

    memory: bytearray
    clock: Clock
    program: Program
    environment: Environment

    @plans("READ")
    def plan_read(self, translator: Translator, _: Statement, node: ast.Read) -> Plan:
        translator.translates_when_run = True
        items = (Apply(self.read, Constant(ast.is_string(each))) for each in node.targets)
        return Steps(*map(translator.assignment, node.targets, items))

    def read(self, wants_string: bool) -> Any:
        memory = self.memory
        address = memory[DATADD] | memory[DATADD + 1] << 8
        item = self.program.translated_data.get(address) or self._find_item(address)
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

    def _find_item(self, address: int) -> DataItem:
        """Translate the DATA statement that holds the item after `address`, and note where each item is."""
        for statement, search in self.program.search_from("DATA", address):
            before, cost = address, costs.DATA_SOUGHT + search  # only the first item has to be sought
            for node, end in _items(statement):
                if end > address:
                    self.program.translated_data[before] = DataItem(self.environment, node, end, cost)
                    before = end
                cost = 0.0
            first: DataItem = self.program.translated_data[address]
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
