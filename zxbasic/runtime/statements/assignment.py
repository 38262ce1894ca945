"""LET and DIM."""

from math import prod
from typing import TYPE_CHECKING

from zxbasic.language import ast
from zxbasic.machine.memory import SIZE
from zxbasic.reports import BasicError, Code
from zxbasic.runtime.compiler.expressions import Compiler
from zxbasic.runtime.compiler.plans import Plan, Steps
from zxbasic.runtime.compiler.terms import WORD, Apply, Constant, bound, failure
from zxbasic.runtime.program import Statement
from zxbasic.runtime.statements.registry import plans
from zxbasic.runtime.variables import NUMBER_SIZE, Array, Text

if TYPE_CHECKING:
    from zxbasic.runtime.runtime import Runtime

_LARGEST_DIMENSION = 0xFEFF


@plans("LET")
def plan_let(compiler: Compiler, _: Statement, node: ast.Let) -> Plan:
    if isinstance(node.target, ast.Variable) and ast.is_string(node.target):
        compiler.workspace_moves = 2  # up to make room for a new string, and down over the old one
    is_joined = isinstance(node.value, ast.Binary) and node.value.operator == "+"
    return Steps(compiler.assignment(node.target, compiler.expression(node.value), in_workspace=is_joined))


@plans("DIM")
def plan_dim(compiler: Compiler, _: Statement, node: ast.Dim) -> Plan:
    variables = compiler.rt.variables
    variable = Constant(variables.get(Text if node.name.endswith("$") else Array, node.name))
    sizes = [
        failure(Code.NONSENSE) if isinstance(size, ast.Range) else compiler.whole(size, WORD)
        for size in node.sizes
    ]
    return Steps(Apply(variables.remove, variable), bound(dim, compiler.rt, variable, *sizes, looks=True))


def dim(rt: "Runtime", variable: Array | Text, *sizes: int) -> None:
    element_size = NUMBER_SIZE if isinstance(variable, Array) else 1
    for count, size in enumerate(sizes, 1):
        if not 0 < size <= _LARGEST_DIMENSION:
            raise BasicError(Code.SUBSCRIPT_WRONG)
        if element_size * prod(sizes[:count]) >= SIZE or count > 255:
            raise BasicError(Code.OUT_OF_MEMORY)
    rt.variables.dimension(variable, sizes)
    rt.addresses.note_layout()
