"""LET and DIM."""

from dataclasses import dataclass

from zxbasic.language import ast
from zxbasic.language.traits import Rounding
from zxbasic.reports import BasicError, Code
from zxbasic.runtime.compiler.expressions import Compiler
from zxbasic.runtime.compiler.plans import Plan, Steps
from zxbasic.runtime.compiler.statements.registry import plans
from zxbasic.runtime.compiler.terms import Apply, Constant, failure, pure
from zxbasic.runtime.state.addresses import WatchedAddresses
from zxbasic.runtime.state.program import Statement
from zxbasic.runtime.state.variables import Array, Text, Variables

_MOST_DIMENSIONS = 255
_LARGEST_SIZE = 0xFFFE  # the ROM's limit lies somewhere above 0xFF00, by chance; all such sizes fail


@dataclass(eq=False, repr=False)
class Assignment:
    """The statements that make variables."""

    variables: Variables
    addresses: WatchedAddresses

    @plans("LET")
    def plan_let(self, compiler: Compiler, _: Statement, node: ast.Let) -> Plan:
        if isinstance(node.target, ast.Variable) and ast.is_string(node.target):
            compiler.workspace_moves = 2  # up to make room for a new string, and down over the old one
        return Steps(compiler.assignment(node.target, compiler.expression(node.value)))

    @plans("DIM")
    def plan_dim(self, compiler: Compiler, _: Statement, node: ast.Dim) -> Plan:
        variables = self.variables
        variable = Constant(variables.get(Text if node.name.endswith("$") else Array, node.name))
        sizes = [
            failure(Code.NONSENSE)
            if isinstance(size, ast.Range)
            else pure(_size, compiler.rounded(size, Rounding.WORD))
            for size in node.sizes
        ]
        return Steps(Apply(variables.remove, variable), Apply(self.dim, variable, *sizes))

    def dim(self, variable: Array | Text, *sizes: int) -> None:
        if len(sizes) > _MOST_DIMENSIONS:
            raise BasicError(Code.OUT_OF_MEMORY)
        self.variables.dimension(variable, sizes)
        self.addresses.note_layout()


def _size(size: int) -> int:
    if not 0 < size <= _LARGEST_SIZE:
        raise BasicError(Code.SUBSCRIPT_WRONG)
    return size
