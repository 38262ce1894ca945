"""An innermost FOR loop that only calculates, run as a Python `for`.

In such a loop, NEXT and the bookkeeping take longer than the body. So the number of turns that can be made
before anything needs attention is worked out first, and their fixed cost is charged afterwards, all at once.
"""

from collections.abc import Container, Iterable
from dataclasses import dataclass

from zxbasic.runtime.expressions import terms
from zxbasic.runtime.expressions.calls import Invocation, Parameter
from zxbasic.runtime.state.lines import Statement
from zxbasic.runtime.state.program import Destination
from zxbasic.runtime.state.variables import Scalar
from zxbasic.runtime.statements.plans import Branch, NextPlan, Steps

_FEWEST_TURNS = 6  # on average; starting the Python loop takes about as long as a few NEXTs
_SMALL = 16383  # a control variable within this can be doubled, or added to, with no test for overflow


@dataclass(eq=False, repr=False)
class CountedLoop:
    """`statements` run from the one after FOR to the NEXT. The code assumes an int within ±`largest`."""

    statements: list[Statement]
    plan: NextPlan
    destination: Destination
    largest: int
    most_work: float = 0.0  # in one turn
    is_too_long: bool = False  # it must look at the alarm in each turn

    def turns(self, count: int) -> range | None:
        """The control variable's next values, for about `count` statements. None if it is not as assumed."""
        plan, largest = self.plan, self.largest
        variable, clock = plan.variable, plan.jumps.clock
        first, step, last = variable.value, variable.step, variable.limit
        is_usual = variable.loop is self.destination and step != 0 and -largest <= last <= largest
        is_usual = is_usual and -largest <= (first or 0) <= largest
        if is_usual and type(first) is int and type(step) is int and type(last) is int:
            more = (last - first) // step
            if more * len(self.statements) > count or clock.work + more * self.most_work > clock.soon:
                time_allows = (clock.soon - clock.work) / self.most_work
                more = int(max(0, min(more, count // len(self.statements), time_allows)))
            return range(first, first + step * (1 if more < 0 or self.is_too_long else more + 1), step)
        plan.may_be_counted = False
        plan.jumps.variables.layout_version += 1  # so that the region's assumptions are checked
        return None


def counted_loop(
    first: Statement, members: Container[Statement], leaders: Container[Statement]
) -> CountedLoop | None:
    """The loop whose body begins with `first`, if it can be counted. Nothing may jump in or out."""
    statements = [first]
    while not isinstance(plan := statements[-1].plan, NextPlan):
        following = statements[-1].following
        if following not in members or following in leaders:
            return None
        statements.append(following)
    *body, end = statements
    variable, destination = plan.variable, plan.last_destination
    if not (destination and destination.target is first and plan.may_be_counted):
        return None
    numbers = variable.value or 0, variable.limit, variable.step
    if end.visits < _FEWEST_TURNS * plan.endings or any(type(number) is not int for number in numbers):
        return None
    if not all(_stays_in_loop(statement, end, variable) for statement in body):
        return None
    return CountedLoop(statements, plan, destination, _SMALL if max(map(abs, numbers)) <= _SMALL else 65535)


def _stays_in_loop(statement: Statement, end: Statement, variable: Scalar) -> bool:
    match statement.plan:
        case Steps(steps=steps):
            return _only_calculate(steps, variable)
        case Branch(condition=condition):
            return statement.line is not end.line and _only_calculate([condition], variable)
    return False


def _only_calculate(some_terms: Iterable[terms.Term], variable: Scalar) -> bool:
    """Whether they take a limited time, and change only numbers other than the control variable."""
    pending = list(some_terms)
    while pending:
        match term := pending.pop():
            case terms.Constant() | terms.Load() | Parameter():
                pass
            case terms.Arithmetic() | terms.Comparison() | terms.Logic():
                pending += term.left, term.right
            case terms.Rounded():
                pending.append(term.number)
            case terms.ArrayElement():
                pending += filter(None, (*term.subscripts, term.value))
            case terms.Store() if term.variable is not variable:
                pending.append(term.value)
            case terms.Apply() if term.inline == "floor" or not (term.effects or term.cost):
                pending += term.operands
            case Invocation() if term.function.is_simple:
                pending += *term.arguments, term.function.body
            case _:
                return False
    return True
