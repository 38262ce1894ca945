"""LET and DIM."""

from dataclasses import dataclass

from zxbasic.language import ast
from zxbasic.language.traits import Rounding
from zxbasic.reports import BasicError, Code
from zxbasic.runtime.compiler.expressions import Compiler
from zxbasic.runtime.compiler.plans import Plan, Steps
from zxbasic.runtime.compiler.statements.registry import plans
from zxbasic.runtime.compiler.terms import Apply, Constant, Term, failure, pure
from zxbasic.runtime.state.addresses import WatchedAddresses
from zxbasic.runtime.state.lines import Statement
from zxbasic.runtime.state.variables import Array, Text, Variables

_MOST_DIMENSIONS = 255
_LARGEST_SIZE = 0xFFFE  # the ROM's own limit varies above 0xFF00, but no such array fits anyway


@dataclass(eq=False, repr=False)
class Assignment:
    """The statements that make variables."""

    variables: Variables
    addresses: WatchedAddresses

    @plans("LET")
    def plan_let(self, compiler: Compiler, _: Statement, node: ast.Let) -> Plan:
        if isinstance(node.target, ast.Variable) and ast.is_string(node.target):
            compiler.workspace_moves = 2  # up as the new string is added, and down as the old one goes
        return Steps(compiler.assignment(node.target, compiler.expression(node.value)))

    @plans("DIM")
    def plan_dim(self, compiler: Compiler, _: Statement, node: ast.Dim) -> Plan:
        """Any old array of that name is deleted before the new sizes are evaluated."""
        variable = Constant(self.variables.get(Text if node.name.endswith("$") else Array, node.name))
        sizes = [_size(compiler, size) for size in node.sizes]
        return Steps(Apply(self.variables.remove, variable), Apply(self.dim, variable, *sizes))

    def dim(self, variable: Array | Text, *sizes: int) -> None:
        if len(sizes) > _MOST_DIMENSIONS:
            raise BasicError(Code.OUT_OF_MEMORY)
        self.variables.dimension(variable, sizes)
        self.addresses.note_layout()


def _size(compiler: Compiler, node: ast.Expression | ast.Range) -> Term:
    if isinstance(node, ast.Range):
        return failure(Code.NONSENSE)
    return pure(_checked_size, compiler.rounded(node, Rounding.WORD))


def _checked_size(size: int) -> int:
    if not 0 < size <= _LARGEST_SIZE:
        raise BasicError(Code.SUBSCRIPT_WRONG)
    return size
