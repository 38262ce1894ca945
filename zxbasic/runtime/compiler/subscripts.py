"""Terms for the elements of arrays and the parts of strings."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from zxbasic.language import ast
from zxbasic.language.traits import Rounding
from zxbasic.reports import Code
from zxbasic.runtime.compiler.terms import Constant, Element, StringAccess, Term, failure, pure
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
    plain = (each for each in node.subscripts if not isinstance(each, ast.Range))
    indices = [compiler.rounded(each, Rounding.WORD) for each in plain]
    return Element(compiler.variables.get(Array, node.name), indices, value)


def string_element(compiler: "Compiler", node: ast.Element) -> Term:
    """`a$(i)`, `a$(i TO j)`, `a$(i,j)` and so on, to be read."""
    first, *others = node.subscripts
    if node.name in compiler.parameters:
        return failure(Code.NONSENSE) if others else sliced(compiler, compiler.variable(node.name), first)
    if others:
        return pure(strings.read, *span(compiler, node))
    read = strings.part if isinstance(first, ast.Range) else strings.element
    ends = _ends(compiler, first)
    term = _access(compiler, read, node.name, *ends)
    return compiler.environment.poked_arguments.load(node.name, term, ends) if compiler.defadd_poked else term


def sliced(compiler: "Compiler", text: Term, subscript: Subscript) -> Term:
    compiler.cost += costs.SLICE
    cut = strings.cut if isinstance(subscript, ast.Range) else strings.character
    return pure(cut, text, *_ends(compiler, subscript))


def span(compiler: "Compiler", node: ast.Expression) -> tuple[Term, Term]:
    """Terms for a string variable, and for the span of its characters that `node` names."""
    if isinstance(node, ast.Slice):
        variable, outer = span(compiler, node.text)
        return variable, pure(strings.narrow, outer, *_ends(compiler, node.subscript))
    assert isinstance(node, ast.Element | ast.Variable)
    variable = Constant(compiler.variables.get(Text, node.name))
    if isinstance(node, ast.Variable):
        return variable, _access(compiler, strings.locate, node.name)
    subscripts, terms = node.subscripts, list[Term]()
    for position, subscript in enumerate(subscripts):
        terms += _ends(compiler, subscript)
        if not all(isinstance(each, ast.Number | ast.Variable) for each in subscripts[position + 1 :]):
            terms[-1] = pure(strings.checked_row, variable, Constant(position), terms[-1])
    has_range = isinstance(subscripts[-1], ast.Range)
    if len(subscripts) <= 2 and not has_range:
        locate = strings.locate_row if len(subscripts) == 1 else strings.locate_cell
        return variable, _access(compiler, locate, node.name, *terms)
    if len(subscripts) == 2 and not isinstance(subscripts[0], ast.Range):
        return variable, _access(compiler, strings.locate_in_row, node.name, *terms)
    return variable, _access(compiler, partial(strings.locate, has_range=has_range), node.name, *terms)


def _access(compiler: "Compiler", function: Callable[..., Any], name: str, *subscripts: Term) -> Term:
    compiler.charge_name(name)
    return StringAccess(function, compiler.variables.get(Text, name), *subscripts)


def _ends(compiler: "Compiler", subscript: Subscript) -> list[Term]:
    """Terms for a subscript's one index, or for its range's two ends."""
    if not isinstance(subscript, ast.Range):
        compiler.cost += costs.STRING_INDEX
        return [compiler.rounded(subscript, Rounding.WORD)]
    ends = (subscript.first, subscript.last)
    compiler.cost += costs.STRING_RANGE + costs.RANGE_END * sum(map(bool, ends))
    return [compiler.rounded(end, Rounding.WORD) if end else Constant(None) for end in ends]
