"""Terms for the elements of arrays and the parts of strings."""

from typing import TYPE_CHECKING

from zxbasic.language import ast
from zxbasic.reports import Code
from zxbasic.runtime.compiler import poked_arguments
from zxbasic.runtime.compiler.terms import WORD, Apply, Constant, Element, Term, bound, failure
from zxbasic.runtime.routines import strings
from zxbasic.runtime.state.variables import Array, Text
from zxbasic.runtime.timing import costs

if TYPE_CHECKING:
    from zxbasic.runtime.compiler.expressions import Compiler

Subscript = ast.Expression | ast.Range


def array_element(compiler: "Compiler", node: ast.Element, value: Term | None = None) -> Term:
    """`a(i,j)`, to be read, or else to be given `value`."""
    compiler.cost += costs.ELEMENT_ASSIGNMENT if value else costs.ELEMENT
    compiler.cost += costs.SUBSCRIPT * len(node.subscripts)
    indices = [compiler.whole(each, WORD) for each in node.subscripts if not isinstance(each, ast.Range)]
    return Element(compiler.rt.variables.get(Array, node.name), indices, value)


def string_element(compiler: "Compiler", node: ast.Element) -> Term:
    """`a$(i)`, `a$(i TO j)`, `a$(i,j)` and so on, to be read."""
    rt, (first, *others) = compiler.rt, node.subscripts
    if node.name in compiler.parameters:
        return failure(Code.NONSENSE) if others else sliced(compiler, compiler.variable(node.name), first)
    if others:
        return Apply(strings.read, *span(compiler, node))
    read = strings.part if isinstance(first, ast.Range) else strings.element
    ends = _ends(compiler, first)
    term = bound(read, rt, _found(compiler, node.name), *ends)
    return poked_arguments.load_part(rt, node.name, ends, term) if compiler.defadd_poked else term


def sliced(compiler: "Compiler", text: Term, subscript: Subscript) -> Term:
    compiler.cost += costs.SLICE
    cut = strings.cut if isinstance(subscript, ast.Range) else strings.character
    return Apply(cut, text, *_ends(compiler, subscript))


def span(compiler: "Compiler", node: ast.Expression) -> tuple[Term, Term]:
    """Terms for a string variable, and for the span of its characters that `node` names."""
    if isinstance(node, ast.Slice):
        variable, outer = span(compiler, node.text)
        return variable, Apply(strings.narrow, outer, *_ends(compiler, node.subscript))
    assert isinstance(node, ast.Element | ast.Variable)
    rt = compiler.rt
    variable = Constant(rt.variables.get(Text, node.name))
    if isinstance(node, ast.Variable):
        return variable, bound(strings.locate, rt, _found(compiler, node.name), Constant(False))
    subscripts, terms = node.subscripts, list[Term]()
    for position, subscript in enumerate(subscripts):
        terms += _ends(compiler, subscript)
        if not all(isinstance(each, ast.Number | ast.Variable) for each in subscripts[position + 1 :]):
            terms[-1] = Apply(strings.checked_row, variable, Constant(position), terms[-1])
    has_range = isinstance(subscripts[-1], ast.Range)
    if len(subscripts) <= 2 and not has_range:
        locate = strings.locate_row if len(subscripts) == 1 else strings.locate_cell
        return variable, bound(locate, rt, _found(compiler, node.name), *terms)
    return variable, bound(strings.locate, rt, _found(compiler, node.name), Constant(has_range), *terms)


def _found(compiler: "Compiler", name: str) -> Term:
    """The ROM looks for a variable before it evaluates any subscript."""
    compiler.charge_name(name)
    return Apply(strings.found, Constant(compiler.rt.variables.get(Text, name)))


def _ends(compiler: "Compiler", subscript: Subscript) -> list[Term]:
    """Terms for a subscript's one index, or for its range's two ends."""
    if not isinstance(subscript, ast.Range):
        compiler.cost += costs.STRING_INDEX
        return [compiler.whole(subscript, WORD)]
    ends = (subscript.first, subscript.last)
    compiler.cost += costs.STRING_RANGE + costs.RANGE_END * sum(map(bool, ends))
    return [compiler.whole(end, WORD) if end else Constant(None) for end in ends]
