"""The table from a statement's keyword to the function that plans it, and the two ways into that table."""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

from zxbasic.language import ast
from zxbasic.runtime.compiler.expressions import Compiler
from zxbasic.runtime.compiler.plans import Plan, Steps, Transfer
from zxbasic.runtime.compiler.terms import Constant, Rounding, bound
from zxbasic.runtime.state.program import Statement

Planner: TypeAlias = Callable[[Compiler, Statement, Any], Plan]
F = TypeVar("F", bound=Callable[..., Any])

PLANNERS: dict[str, Planner] = {}


def plans(*keywords: str) -> Callable[[F], F]:
    """Marks a function that makes the plan for a statement from its syntax tree."""

    def register(planner: F) -> F:
        PLANNERS.update(dict.fromkeys(keywords, planner))
        return planner

    return register


def command(keyword: str, *roundings: Rounding, jumps: bool = False) -> Callable[[F], F]:
    """Marks a function that is a statement: it gets the runtime, and then the statement's arguments.

    They come rounded as `roundings` say, with 0 for one that was left out. If the statement `jumps`,
    the function returns the next one.
    """

    def register(action: F) -> F:
        def planner(compiler: Compiler, _: Statement, node: ast.Command) -> Plan:
            arguments = compiler.arguments(node.arguments, roundings)
            arguments += [Constant(0)] * (len(roundings) - len(arguments))
            term = bound(action, compiler.rt, *arguments, reads_clock=True)
            return Transfer(term) if jumps else Steps(term)

        PLANNERS[keyword] = planner
        return action

    return register
