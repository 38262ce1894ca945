"""Statements as lines of Python: a loop round a choice of blocks, one for each target of a jump."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from zxbasic.runtime.compiler.plans import Branch, Jump, Next, Return, Steps, Transfer
from zxbasic.runtime.hot.expressions import ExpressionWriter
from zxbasic.runtime.hot.python_code import PythonCode
from zxbasic.runtime.routines import flow
from zxbasic.runtime.state.program import Ending, Place, Statement

if TYPE_CHECKING:
    from zxbasic.runtime.execution.runtime import Runtime

_IN_TIME = "clock.work < clock.soon and n < last"


class StatementWriter:
    def __init__(self, rt: "Runtime", members: set[Statement]) -> None:
        self._rt, self._members = rt, members
        self.source = PythonCode()
        self.expressions = ExpressionWriter(rt, self.source)
        leaders = sorted(self._leaders(), key=lambda each: (each.line.address, each.number))
        self.labels = {statement: label for label, statement in enumerate(leaders)}
        backs = (each.plan.back for each in members if isinstance(each.plan, Jump))
        self._returns = {
            back: self.labels[back.target] for back in backs if back and back.target in self.labels
        }
        self._label = 0

    def write(self) -> None:
        source, leaders = self.source, list(self.labels)
        with source.block("while True:"):  # Python 3.11 optimises a running loop only if it has this form
            source.line(f"if not ({_IN_TIME}): return {source.name(leaders)}[at], n, 0.0")
            self._choose(leaders)

    def build(self) -> Callable[[int, int, int], tuple[Statement, int, float]]:
        """The function. It returns the next statement, the count, and the work that it has not charged."""
        rt = self._rt
        return self.source.build(rt=rt, clock=rt.clock, program=rt.program, stack=rt.variables.gosub_stack)

    def _leaders(self) -> set[Statement]:
        """The members that start a block: those that are not reached just by going on from the one before."""
        reached = set()
        for statement in self._members:
            if isinstance(statement.plan, Branch):
                reached.add(statement.line.skip_rest(statement.number))
            if not isinstance(statement.plan, Jump | Return):
                reached.add(statement.following)
        targets = self._rt.program.jump_targets
        leaders = {each for each in self._members if each in targets or each not in reached}
        for leader in list(leaders):  # an IF before a leader makes two blocks that go on to the next line
            if any(isinstance(each.plan, Branch) for each in leader.line.statements[: leader.number - 1]):
                leaders |= {leader.line.skip_rest(leader.number)} & self._members
        return leaders

    def _choose(self, leaders: list[Statement]) -> None:
        """Find the block for `at` by halving. A jump forwards falls through to its block."""
        source = self.source
        if len(leaders) > 3:
            half = len(leaders) // 2
            with source.block(f"if at < {self.labels[leaders[half]]}:"):
                self._choose(leaders[:half])
            self._choose(leaders[half:])
            return
        for leader in leaders:
            self._label = self.labels[leader]
            with source.block(f"while at == {self._label}:"):
                following = self._rest_of_line(leader, is_start=True)
                while following:
                    following = self._rest_of_line(following)

    def _rest_of_line(self, statement: Statement, is_start: bool = False) -> Statement | None:
        """Write statements to the end of their line. Returns the next line's first, if that is reached."""
        while is_start or (statement in self._members and statement not in self.labels):
            is_start = False
            self.source.begin(statement)
            if isinstance(statement.plan, Branch):
                return self._branch(statement, statement.plan)
            if not self._statement(statement):
                return None
            if _ends_line(statement):
                return statement.following
            statement = statement.following
        self._go(statement)
        return None

    def _branch(self, statement: Statement, plan: Branch) -> Statement | None:
        source = self.source
        condition = self.expressions.condition(plan.condition)
        owed = source.owed
        with source.block(f"if {condition}:"):
            if _ends_line(statement) or self._rest_of_line(statement.following):
                source.settle(leaving=owed)
        otherwise = statement.line.skip_rest(statement.number)
        if isinstance(otherwise, Ending):  # each IF of the last line ends the program under its own number
            self._go(otherwise)
            return None
        return otherwise

    def _statement(self, statement: Statement) -> bool:
        """Returns whether the next statement can follow it."""
        source, expressions = self.source, self.expressions
        expressions.may_take_long = False
        match statement.plan:
            case Steps() as plan:
                for step in plan.steps:
                    expressions.effect(step)
            case Transfer() as plan:
                chosen = expressions.value(plan.choice).code
                source.line(f"if {chosen}: {self._leave(chosen)}")
            case Next() as plan:
                self._next(plan)
            case Jump() as plan:
                self._jump(plan)
                return False
            case Return():
                self._return()
                return False
        if expressions.may_take_long:
            source.line(f"if clock.work >= clock.soon: {self._leave(source.name(statement.following))}")
        return True

    def _next(self, plan: Next) -> None:
        source, variable = self.source, self.expressions.variable(plan.variable)
        value = source.assign(f"{variable}.value + {variable}.step")
        in_range = f"{value} <= {variable}.highest and {value} >= {variable}.lowest"
        source.line(f"if type({value}) is int and {in_range}:")
        source.line(f" {variable}.value = {value}; place = {variable}.loop")
        source.line(f"else: place = {source.name(flow.step_loop)}(clock, {variable})")
        if plan.last_place and plan.last_place.target:
            with source.block(f"if place is {source.name(plan.last_place)}:"):
                self._go_to_place(plan.last_place)
        source.line(f"if place: {self._leave(f'{source.name(flow.jump)}(rt, place)')}")

    def _jump(self, plan: Jump) -> None:
        source = self.source
        if plan.back:
            call = f"{source.name(flow.call)}(rt, {source.name(plan.place)}, {source.name(plan.back)})"
            source.line(f"if len(stack) >= {flow.SHALLOW_STACK}: {self._leave(call)}")
            source.line(f"stack.append({source.name(plan.back)})")
        self._go_to_place(plan.place)

    def _return(self) -> None:
        source = self.source
        returns, elsewhere = source.name(self._returns), self._leave(f"{source.name(flow.come_back)}(rt)")
        source.line(f"if not stack or stack[-1] not in {returns}: {elsewhere}")
        source.line("program.last_jump = place = stack.pop()")
        source.line(f"clock.work += place.cost + {source.owed.work!r}; n += {source.owed.statements}")
        source.line(f"at = {returns}[place]; break")

    def _go_to_place(self, place: Place) -> None:
        assert place.target
        self.source.line(f"program.last_jump = {self.source.name(place)}")
        self.source.owe(place.cost)
        self._go(place.target)

    def _go(self, statement: Statement) -> None:
        source = self.source
        if statement not in self.labels:
            source.line(self._leave(source.name(statement)))
            return
        source.settle()
        if self.labels[statement] == self._label:
            source.line(f"if {_IN_TIME}: continue")
        source.line(f"at = {self.labels[statement]}; break")

    def _leave(self, following: str) -> str:
        owed = self.source.owed
        return f"return {following}, n + {owed.statements}, {owed.work!r}"


def _ends_line(statement: Statement) -> bool:
    following = statement.following
    return following.line is not statement.line and not isinstance(following, Ending)
