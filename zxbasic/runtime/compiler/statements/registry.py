"""The two ways to mark a method as the meaning of a statement, and the table of all that are marked."""

from collections.abc import Callable, Sequence
from functools import partial
from types import MethodType
from typing import Any, TypeAlias, TypeVar

from zxbasic.runtime.compiler.expressions import Compiler
from zxbasic.runtime.compiler.plans import ComputedJump, Plan, Steps
from zxbasic.runtime.compiler.terms import Apply, Constant, Cost
from zxbasic.runtime.state.lines import Statement

StatementPlanner: TypeAlias = Callable[[Compiler, Statement, Any], Plan]
Method = TypeVar("Method", bound=Callable[..., Any])


def command(*keywords: str, cost: Cost | None = None) -> Callable[[Method], Method]:
    """Marks a method that carries out a statement. `cost` is any time that depends on its operands.

    It gets the operands rounded as the keyword's row says, with 0 for one that was left out.
    If the row's effects include JUMPS, as they do by default, it returns the statement to jump to, or None.
    """
    return lambda method: _marked(method, keywords, lambda action: partial(_plan_command, action, cost))


def plans(*keywords: str) -> Callable[[Method], Method]:
    """Marks a method that makes a statement's plan from its syntax tree, where `command` will not do."""
    return lambda method: _marked(method, keywords, lambda planner: planner)


def planner_table(*families: object) -> dict[str, StatementPlanner]:
    """The planner for each keyword that the methods of these objects are marked with."""
    return {
        keyword: method.to_planner(MethodType(method, family))
        for family in families
        for method in vars(type(family)).values()
        for keyword in getattr(method, "keywords", ())
    }


def _marked(method: Method, keywords: Sequence[str], to_planner: Callable[[Any], StatementPlanner]) -> Method:
    vars(method).update(keywords=keywords, to_planner=to_planner)
    return method


def _plan_command(action: Any, cost: Cost | None, compiler: Compiler, where: Statement, node: Any) -> Plan:
    keyword = where.traits
    operands = compiler.operands(keyword, node.arguments)
    operands += [Constant(0)] * (len(keyword.operands) - len(operands))
    term = Apply(action, *operands, effects=keyword.effects, cost=cost)
    return ComputedJump(term) if keyword.may_jump else Steps(term)
