"""READ and RESTORE. DATADD, in memory, holds the address of the character before the next item."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from zxbasic.language import ast
from zxbasic.language.lines import split_items
from zxbasic.language.parser import BadSyntax, parse_expression, parse_statement
from zxbasic.machine.memory import set_word, word
from zxbasic.machine.sysvars import DATADD, VARS
from zxbasic.reports import BasicError, Code
from zxbasic.runtime.compiler.expressions import Compiler
from zxbasic.runtime.compiler.plans import Plan, Steps
from zxbasic.runtime.compiler.statements.registry import command, plans
from zxbasic.runtime.compiler.terms import WORD, Constant, Thunk, bound, failure
from zxbasic.runtime.state.program import Statement
from zxbasic.runtime.timing import costs

if TYPE_CHECKING:
    from zxbasic.runtime.execution.runtime import Runtime


class Item:
    """One item of a DATA statement. `end` is the address of the character after it."""

    __slots__ = ("cost", "end", "evaluate", "is_string")

    def __init__(self, rt: "Runtime", node: ast.Expression | None, end: int, search: float) -> None:
        compiler = Compiler(rt)
        term = compiler.expression(node) if node else failure(Code.NONSENSE)
        self.evaluate: Thunk = term.closure(rt.clock)
        self.is_string = node is not None and ast.is_string(node)
        self.end, self.cost = end, search + costs.DATA_ITEM + compiler.cost


@plans("READ")
def plan_read(compiler: Compiler, _: Statement, node: ast.Read) -> Plan:
    items = (
        bound(read, compiler.rt, Constant(ast.is_string(each)), reads_clock=True) for each in node.targets
    )
    return Steps(*map(compiler.assignment, node.targets, items))


def read(rt: "Runtime", wants_string: bool) -> Any:
    memory = rt.memory
    address = memory[DATADD] | memory[DATADD + 1] << 8
    item = rt.data_items.get(address) or _find_item(rt, address)
    rt.clock.work += item.cost
    value = item.evaluate()
    if item.is_string != wants_string:
        raise BasicError(Code.NONSENSE)
    memory[DATADD], memory[DATADD + 1] = item.end & 255, item.end >> 8
    return value


@command("RESTORE", WORD)
def restore(rt: "Runtime", number: int) -> None:
    line = rt.program.find(number)
    rt.clock.work += rt.program.finding_cost(number)
    set_word(rt.memory, DATADD, (line.address if line else word(rt.memory, VARS)) - 1)


def _find_item(rt: "Runtime", address: int) -> Item:
    """Compile the DATA statement that holds the item after `address`, and note where each of them is."""
    line = rt.program.line_at(address + 1)
    passed = sum(statement.end_address <= address for statement in line.statements) if line else 0
    for statement, search in rt.program.search("DATA", line, passed):
        before = None
        for node, end in _items(statement):
            if end > address:
                rt.data_items[before or address] = Item(
                    rt, node, end, 0.0 if before else costs.DATA_SOUGHT + search
                )
                before = end
        return rt.data_items[address]
    raise BasicError(Code.OUT_OF_DATA)


def _items(statement: Statement) -> Iterator[tuple[ast.Expression | None, int]]:
    """Each item's tree, or None if it makes no sense, and the address of its end."""
    source, spans = statement.source, split_items(statement.source)
    start_address = statement.end_address - len(source)
    nodes = _parsed_together(source)
    if len(nodes) != len(spans):
        nodes = [_parsed(source[start:end]) for start, end in spans]
    return zip(nodes, (start_address + end for _, end in spans), strict=True)


def _parsed_together(source: bytes) -> Sequence[ast.Expression | None]:
    """For speed: a listing's statements have been parsed already."""
    try:
        node = parse_statement(source)
    except BadSyntax:
        return ()
    return node.arguments if isinstance(node, ast.Command) else ()


def _parsed(item: bytes) -> ast.Expression | None:
    try:
        return parse_expression(item)
    except BadSyntax:
        return None
