"""Terms for the elements of arrays and the parts of strings."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from zxbasic.language import ast
from zxbasic.language.keywords import Rounding
from zxbasic.reports import Code
from zxbasic.runtime.expressions.terms import ArrayElement, Constant, StringAccess, Term, failure, pure
from zxbasic.runtime.routines import strings
from zxbasic.runtime.state.variables import Array, Text
from zxbasic.runtime.timing import costs

if TYPE_CHECKING:
    from zxbasic.runtime.expressions.translator import Translator

Subscript = ast.Expression | ast.Range


def array_element(translator: "Translator", node: ast.Element, value: Term | None = None) -> Term:
    """`a(i,j)`, to be read, or else to be given `value`."""
    translator.cost += costs.ELEMENT_ASSIGNMENT if value else costs.ELEMENT
    translator.cost += costs.SUBSCRIPT * len(node.subscripts)
    plain = (each for each in node.subscripts if not isinstance(each, ast.Range))
    indices = [translator.rounded(each, Rounding.WORD) for each in plain]
    return ArrayElement(translator.variables.get(Array, node.name), indices, value)


def string_element(translator: "Translator", node: ast.Element) -> Term:
    """`a$(i)`, `a$(i TO j)`, `a$(i,j)` and so on, to be read."""
    first, *others = node.subscripts
    if node.name in translator.parameters:
        return failure(Code.NONSENSE) if others else sliced(translator, translator.variable(node.name), first)
    if others:
        return pure(strings.read, *span(translator, node))
    read = strings.part if isinstance(first, ast.Range) else strings.element
    ends = _ends(translator, first)
    term = _access(translator, read, node.name, *ends)
    return (
        translator.environment.poked_arguments.load(node.name, term, ends)
        if translator.defadd_poked
        else term
    )


def sliced(translator: "Translator", text: Term, subscript: Subscript) -> Term:
    translator.cost += costs.SLICE
    cut = strings.cut if isinstance(subscript, ast.Range) else strings.character
    return pure(cut, text, *_ends(translator, subscript))


def span(translator: "Translator", node: ast.Expression) -> tuple[Term, Term]:
    """Terms for a string variable, and for the span of its characters that `node` names."""
    if isinstance(node, ast.Slice):
        variable, outer = span(translator, node.text)
        return variable, pure(strings.narrow, outer, *_ends(translator, node.subscript))
    assert isinstance(node, ast.Element | ast.Variable)
    variable = Constant(translator.variables.get(Text, node.name))
    if isinstance(node, ast.Variable):
        return variable, _access(translator, strings.locate, node.name)
    subscripts, terms = node.subscripts, list[Term]()
    for position, subscript in enumerate(subscripts):
        terms += _ends(translator, subscript)
        if not all(isinstance(each, ast.Number | ast.Variable) for each in subscripts[position + 1 :]):
            terms[-1] = pure(strings.checked_row, variable, Constant(position), terms[-1])
    has_range = isinstance(subscripts[-1], ast.Range)
    if len(subscripts) <= 2 and not has_range:
        locate = strings.locate_row if len(subscripts) == 1 else strings.locate_cell
        return variable, _access(translator, locate, node.name, *terms)
    if len(subscripts) == 2 and not isinstance(subscripts[0], ast.Range):
        return variable, _access(translator, strings.locate_in_row, node.name, *terms)
    return variable, _access(translator, partial(strings.locate, has_range=has_range), node.name, *terms)


def _access(translator: "Translator", function: Callable[..., Any], name: str, *subscripts: Term) -> Term:
    translator.charge_name(name)
    return StringAccess(function, translator.variables.get(Text, name), *subscripts)


def _ends(translator: "Translator", subscript: Subscript) -> list[Term]:
    """Terms for a subscript's one index, or for its range's two ends."""
    if not isinstance(subscript, ast.Range):
        translator.cost += costs.STRING_INDEX
        return [translator.rounded(subscript, Rounding.WORD)]
    ends = (subscript.first, subscript.last)
    translator.cost += costs.STRING_RANGE + costs.RANGE_END * sum(map(bool, ends))
    return [translator.rounded(end, Rounding.WORD) if end else Constant(None) for end in ends]
