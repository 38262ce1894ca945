"""What a rule of the checker is given, and what it gives back."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from zxbasic.analysis.statements import StoredStatement
from zxbasic.errors import Severity
from zxbasic.language import ast
from zxbasic.source.assets import Assets


class CheckedProgram(NamedTuple):
    statements: list[StoredStatement]
    variables: bytes  # the area that was saved with it
    autostart: int | None
    assets: Assets
    model: str | None  # "48" or "128", if the user has chosen

    @property
    def merges(self) -> bool:
        """Whether it has a MERGE, so that whatever it lacks may yet arrive."""
        return any(
            isinstance(each.tree, ast.Tape) and each.tree.keyword == "MERGE" for each in self.statements
        )


class Mistake(NamedTuple):
    statement: int  # an index into the program's statements
    message: str
    offset: int = 0  # of the byte to point at, in that statement
    severity: Severity = "warning"


Rule = Callable[[CheckedProgram], Iterable[Mistake]]


def offset_of(operand: ast.Node) -> int:
    """The offset of an operand's first number, or else 0. No other node records its place."""
    return next((node.start for node in ast.walk(operand) if isinstance(node, ast.Number)), 0)
