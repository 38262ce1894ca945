"""The items of a PRINT or INPUT, each with its place in the text and among the statement's steps.

The ROM keeps its place in such a statement as an address, in CH_ADD. zxbasic keeps it as a count of steps.
"""

import re
from contextlib import suppress
from typing import NamedTuple

from zxbasic.language import ast
from zxbasic.language.parser import BadSyntax, parse_statement

_BESIDE_SEPARATOR = re.compile(rb"(?=[;,'])|(?<=[;,'])|\Z")


class Item(NamedTuple):
    """`start` and `end` are offsets in the statement. A semicolon has no `steps`."""

    node: ast.Item
    start: int
    end: int
    steps: range

    @property
    def is_separator(self) -> bool:
        return isinstance(self.node, ast.Control) and not self.node.arguments


def items_of(tokens: bytes) -> list[Item]:
    """The items of a statement. There are none unless it is a good PRINT, LPRINT or INPUT."""
    nodes = _nodes(tokens)
    items: list[Item] = []
    start, step = _after_keyword(tokens), 1  # step 0 opens the channel
    for found in _BESIDE_SEPARATOR.finditer(tokens):
        count = len(items) + 1
        if count <= len(nodes) and _nodes(tokens[: found.start()]) == nodes[:count]:
            steps = range(step, step + _step_count(nodes[count - 1]))
            items.append(Item(nodes[count - 1], start, found.start(), steps))
            start, step = found.start(), steps.stop
    return items


def _nodes(tokens: bytes) -> tuple[ast.Item, ...]:
    with suppress(BadSyntax):
        if isinstance(statement := parse_statement(tokens), ast.Print):
            return statement.items
    return ()


def _after_keyword(tokens: bytes) -> int:
    return next((offset for offset, code in enumerate(tokens, 1) if code > 127), 0)


def _step_count(node: ast.Item) -> int:
    if isinstance(node, ast.Group):
        return sum(map(_step_count, node.items))
    return int(node != ast.Control(";"))
