"""LET and DIM."""

from typing import TYPE_CHECKING

from zxbasic.language import ast
from zxbasic.reports import BasicError, Code
from zxbasic.runtime.compiler.expressions import Compiler
from zxbasic.runtime.compiler.plans import Plan, Steps
from zxbasic.runtime.compiler.statements.registry import plans
from zxbasic.runtime.compiler.terms import WORD, Apply, Constant, bound, failure
from zxbasic.runtime.state.program import Statement
from zxbasic.runtime.state.variables import Array, Text

if TYPE_CHECKING:
    from zxbasic.runtime.execution.runtime import Runtime

_MOST_DIMENSIONS = 255
_LARGEST_SIZE = 0xFFFE  # the ROM's limit lies somewhere above 0xFF00, by chance; all such sizes fail


@plans("LET")
def plan_let(compiler: Compiler, _: Statement, node: ast.Let) -> Plan:
    if isinstance(node.target, ast.Variable) and ast.is_string(node.target):
        compiler.workspace_moves = 2  # up to make room for a new string, and down over the old one
    return Steps(compiler.assignment(node.target, compiler.expression(node.value)))


@plans("DIM")
def plan_dim(compiler: Compiler, _: Statement, node: ast.Dim) -> Plan:
    variables = compiler.rt.variables
    variable = Constant(variables.get(Text if node.name.endswith("$") else Array, node.name))
    sizes = [
        failure(Code.NONSENSE) if isinstance(size, ast.Range) else Apply(_size, compiler.whole(size, WORD))
        for size in node.sizes
    ]
    return Steps(
        Apply(variables.remove, variable), bound(dim, compiler.rt, variable, *sizes, reads_clock=True)
    )


def _size(size: int) -> int:
    if not 0 < size <= _LARGEST_SIZE:
        raise BasicError(Code.SUBSCRIPT_WRONG)
    return size


def dim(rt: "Runtime", variable: Array | Text, *sizes: int) -> None:
    if len(sizes) > _MOST_DIMENSIONS:
        raise BasicError(Code.OUT_OF_MEMORY)
    rt.variables.dimension(variable, sizes)
    rt.addresses.note_layout()
