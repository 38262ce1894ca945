"""Finds constant subscripts that fit none of their array's DIMs."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from zxbasic.analysis.constants import whole_constant
from zxbasic.language import ast


class Subscripts(NamedTuple):
    """The brackets after an array's name, in a DIM or an element. A value is None if it is not a constant."""

    name: str
    values: tuple[int | None, ...]
    nodes: tuple[ast.Expression | ast.Range, ...]


def subscripts_of(node: ast.Dim | ast.Element) -> Subscripts:
    nodes = node.sizes if isinstance(node, ast.Dim) else node.subscripts
    values = (None if isinstance(each, ast.Range) else whole_constant(each) for each in nodes)
    return Subscripts(node.name, tuple(values), nodes)


def misfits(element: Subscripts, dims: Sequence[Subscripts]) -> Iterator[tuple[ast.Node, str]]:
    """Each subscript that is wrong whichever of the `dims` was the last to run, with a message."""
    name, count = element.name, len(element.values)
    # An element of a string array is a whole string without its last subscript.
    counts = (count, count + 1) if name.endswith("$") else (count,)
    fitting = [dim for dim in dims if len(dim.values) in counts]
    if not fitting and element.nodes != (ast.Range(None, None),):
        yield element.nodes[0], f"{name}(): its DIM has {_subscripts(len(dims[0].values))}, not {count}"
    for place, (value, node) in enumerate(zip(element.values, element.nodes, strict=True)):
        sizes = [size for dim in fitting if (size := dim.values[place]) is not None]
        if value is not None and sizes and len(sizes) == len(fitting) and value > (most := max(sizes)):
            yield node, f"{name}(): the subscript must be 1 to {most}, not {value}"


def _subscripts(count: int) -> str:
    return f"{count} subscript{'s' * (count != 1)}"
