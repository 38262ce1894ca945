"""A region of hot statements, written and run as one Python function."""

from collections.abc import Iterable, Sequence

from zxbasic.language.keywords import Quirk
from zxbasic.machine.clock import SOON
from zxbasic.runtime.fast.expressions import ExpressionWriter
from zxbasic.runtime.fast.python_code import PythonCode, Uncharged
from zxbasic.runtime.routines.jumps import SHALLOW_STACK, Jumps
from zxbasic.runtime.state.addresses import WatchedAddresses
from zxbasic.runtime.state.lines import Ending, Statement
from zxbasic.runtime.state.program import Destination
from zxbasic.runtime.state.progress import Progress
from zxbasic.runtime.statements.plans import (
    Branch,
    ComputedJump,
    Jump,
    NextPlan,
    Plan,
    Return,
    Steps,
    TrailingJunk,
)
from zxbasic.runtime.suspension import Suspended
from zxbasic.runtime.timing import costs

# Running a region

_MOST_IFS = 20  # in one line; Python limits how deep blocks may nest


def is_suitable(statement: Statement) -> bool:
    """Whether it can be written as Python. The rest always run as closures."""
    plan = statement.plan
    if not isinstance(plan, Plan) or isinstance(plan, TrailingJunk):
        return False
    if plan.needs_journal and isinstance(plan, Branch) and isinstance(statement.following, Ending):
        return False  # each Ending is a new object, so the code could not tell that the closure chose it
    if sum(each.keyword == "IF" for each in statement.line.statements) > _MOST_IFS:
        return False
    return not isinstance(plan, Jump) or plan.destination.target is not None


class Region:
    def __init__(
        self, statements: Sequence[Statement], jumps: Jumps, addresses: WatchedAddresses, progress: Progress
    ) -> None:
        self._clock, self._variables, self._progress = jumps.clock, jumps.variables, progress
        self.statements = set(statements)
        self.entered = 0
        self.layout_version = jumps.variables.layout_version
        writer = StatementWriter(self.statements, jumps, addresses)
        writer.write()
        if failing := writer.expressions.failing:  # those are left to their closures
            writer = StatementWriter(self.statements - failing, jumps, addresses)
            writer.write()
        stack = jumps.variables.gosub_stack
        self._function = writer.code.build(
            clock=jumps.clock, jumps=jumps, program=jumps.program, progress=progress, stack=stack
        )
        self.labels, self._code = writer.labels, writer.code
        self._assumptions = writer.expressions.assumptions

    def assumptions_hold(self) -> bool:
        """Whether the variables, some of which have moved, are all where and what the code assumes."""
        self.layout_version = self._variables.layout_version
        return all(
            variable.rank >= 0 and (variable.search_cost, getattr(variable, "sizes", ())) == assumed
            for variable, assumed in self._assumptions.items()
        )

    def run(self, label: int, last: int) -> tuple[Statement, Statement | None]:
        """Returns the next statement, and the last that ran. The last is never None if the alarm is due."""
        progress = self._progress
        try:
            following, done, progress.executed, work = self._function(label, progress.executed, last)
        except BaseException as error:
            self._account_for(error)
            raise
        self._clock.work += work
        progress.current = done or progress.current
        return following, done

    def _account_for(self, error: BaseException) -> None:
        """After an exception, set the clock, the count and the current statement from its line number."""
        if error.__traceback__ and (inside := error.__traceback__.tb_next):
            statement, uncharged, step = self._code.note_for(inside.tb_lineno)
            if step is None:
                return
            if isinstance(error, Suspended):
                error.step = step
            self._progress.current = statement or self._progress.current
            self._clock.work += uncharged.work
            self._progress.executed = inside.tb_frame.f_locals["n"] + uncharged.statements


# Writing a region
#
# Statements as lines of Python: a loop round a choice of blocks, one for each target of a jump.

_IN_TIME = "clock.work < clock.soon and n < last"


class StatementWriter:
    def __init__(self, members: set[Statement], jumps: Jumps, addresses: WatchedAddresses) -> None:
        self._members, self._jumps = members, jumps
        self.code = PythonCode()
        self.expressions = ExpressionWriter(self.code, jumps.clock, addresses, len(members))
        leaders = sorted(self._leaders(), key=lambda each: (each.line.address, each.number))
        self.labels = {statement: label for label, statement in enumerate(leaders)}
        backs = (each.plan.back for each in members if isinstance(each.plan, Jump))
        self._returns = {
            back: self.labels[back.target] for back in backs if back and back.target in self.labels
        }
        self._label = 0
        self._unchecked_at = [0.0] * len(leaders)  # on falling through to each block from an earlier one

    def write(self) -> None:
        code, leaders = self.code, list(self.labels)
        with code.block("while True:"):  # Python 3.11 optimises a running loop only if it has this form
            code.line(f"if not ({_IN_TIME}): return {code.name(leaders)}[at], None, n, 0.0")
            self._choose(leaders)

    def _leaders(self) -> set[Statement]:
        """The members that start a block: those that are not reached just by going on from the one before."""
        reached = set()
        for statement in self._members:
            if isinstance(statement.plan, Branch):
                reached.add(statement.line.skip_rest(statement.number))
            if not isinstance(statement.plan, Jump | Return):
                reached.add(statement.following)
        targets = self._jumps.program.jump_targets
        leaders = {each for each in self._members if each in targets or each not in reached}
        leaders |= self._reentry_points()
        for leader in list(leaders):  # an IF before a leader makes two blocks that go on to the next line
            if any(isinstance(each.plan, Branch) for each in leader.line.statements[: leader.number - 1]):
                leaders |= {leader.line.skip_rest(leader.number)} & self._members
        return leaders

    def _reentry_points(self) -> set[Statement]:
        """The lines that follow an IF whose THEN is left to closures. The code is entered again there."""
        return self._members & {
            statement.line.skip_rest(statement.number)
            for statement in self._members
            if isinstance(statement.plan, Branch)
            and statement.following not in self._members
            and Quirk.USUALLY_JUMPS not in statement.line.statements[-1].traits.quirks
        }

    def _choose(self, leaders: list[Statement]) -> None:
        """Find the block for `at` by halving. A jump forwards falls through to its block."""
        code = self.code
        if len(leaders) > 3:
            half = len(leaders) // 2
            with code.block(f"if at < {self.labels[leaders[half]]}:"):
                self._choose(leaders[:half])
            self._choose(leaders[half:])
            return
        for leader in leaders:
            self._label = self.labels[leader]
            code.unchecked = self._unchecked_at[self._label]
            with code.block(f"while at == {self._label}:"):
                following = self._rest_of_line(leader, is_start=True)
                while following:
                    following = self._rest_of_line(following)

    def _rest_of_line(self, statement: Statement, is_start: bool = False) -> Statement | None:
        """Write statements to the end of their line. Returns the next line's first, if that is reached."""
        while is_start or (statement in self._members and statement not in self.labels):
            is_start = False
            self.code.begin(statement)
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
        code, otherwise = self.code, statement.line.skip_rest(statement.number)
        if plan.needs_journal:
            condition = f"{self.expressions.own_closure(statement)} is {code.name(statement.following)}"
        else:
            condition = self.expressions.condition(plan.condition)
        self._check_alarm(f"{code.name(statement.following)} if {condition} else {code.name(otherwise)}")
        uncharged, unchecked = code.uncharged, code.unchecked
        with code.block(f"if {condition}:"):
            if _ends_line(statement) or self._rest_of_line(statement.following):
                code.charge(leaving=uncharged)
                unchecked = max(unchecked, code.unchecked)
        code.statement, code.unchecked = None, unchecked  # either way may have led here
        if isinstance(otherwise, Ending):  # each IF of the last line ends the program under its own number
            self._go(otherwise)
            return None
        return otherwise

    def _statement(self, statement: Statement) -> bool:
        """Returns whether the next statement can follow it."""
        code, expressions = self.code, self.expressions
        match statement.plan:
            case Plan(needs_journal=True):  # only its closure can be left in the middle of an expression
                chosen = expressions.own_closure(statement)
                code.line(f"if {chosen} is not {code.name(statement.following)}: {self._leave(chosen)}")
            case Steps() as plan:
                for index, step in enumerate(plan.steps):
                    code.step = index
                    expressions.condition(step)
            case ComputedJump() as plan:
                chosen = expressions.value(plan.choice).text
                code.line(f"if {chosen}: {self._leave(chosen)}")
            case NextPlan() as plan:
                self._next(plan)
            case Jump() as plan:
                self._jump(plan)
                return False
            case Return():
                self._return()
                return False
        self._check_alarm(code.name(statement.following))
        return True

    def _next(self, plan: NextPlan) -> None:
        code, variable = self.code, self.expressions.variable(plan.variable)
        value = code.assign(f"{variable}.value + {variable}.step")
        in_range = f"{value} <= {variable}.highest and {value} >= {variable}.lowest"
        code.line(f"if type({value}) is int and {in_range}:")
        code.line(f" {variable}.value = {value}; destination = {variable}.loop")
        code.line(f"else: destination = jumps.step_loop({variable})")
        code.unchecked += costs.FLOAT_ADD + costs.FLOAT_COMPARE
        unchecked = code.unchecked
        if plan.last_destination and plan.last_destination.target:
            with code.block(f"if destination is {code.name(plan.last_destination)}:"):
                self._go_to_destination(plan.last_destination)
        code.line(f"if destination: {self._leave('jumps.jump(destination)')}")
        code.unchecked = unchecked

    def _jump(self, plan: Jump) -> None:
        code = self.code
        if plan.back:
            call = f"jumps.call({code.name(plan.destination)}, {code.name(plan.back)})"
            code.line(f"if len(stack) >= {SHALLOW_STACK}: {self._leave(call)}")
            code.line(f"stack.append({code.name(plan.back)})")
        self._go_to_destination(plan.destination)

    def _return(self) -> None:
        code, returns = self.code, self.code.name(self._returns)
        elsewhere = self._leave("jumps.return_from_call()")
        if len(self._returns) == 1:
            (back,) = self._returns
            code.line(f"if not stack or stack[-1] is not {code.name(back)}: {elsewhere}")
            code.line("stack.pop()")
            return self._go_to_destination(back)
        code.line(f"if not stack or stack[-1] not in {returns}: {elsewhere}")
        code.line("program.last_jump = destination = stack.pop()")
        code.line(
            f"clock.work += destination.cost + {code.uncharged.work!r}; n += {code.uncharged.statements}"
        )
        code.uncharged = Uncharged()
        code.unchecked += max((destination.cost for destination in self._returns), default=0.0)
        self._check_alarm("destination.target")
        return self._break_to(f"{returns}[destination]", self._returns.values())

    def _go_to_destination(self, destination: Destination) -> None:
        assert destination.target
        self.code.line(f"program.last_jump = {self.code.name(destination)}")
        self.code.charge_later(destination.cost)
        self._go(destination.target)

    def _go(self, statement: Statement) -> None:
        code = self.code
        if statement not in self.labels:
            code.line(self._leave(code.name(statement)))
            return
        code.charge()
        self._check_alarm(code.name(statement))
        if self.labels[statement] == self._label:
            code.line(f"if {_IN_TIME}: continue")
        self._break_to(str(self.labels[statement]), [self.labels[statement]])

    def _break_to(self, label: str, possible: Iterable[int]) -> None:
        self.code.line(f"at = {label}; break")
        for each in possible:
            self._unchecked_at[each] = max(self._unchecked_at[each], self.code.unchecked)

    def _check_alarm(self, following: str) -> None:
        """Between statements: leave if the alarm is near, unless it cannot be due yet.

        The last check found it more than SOON away. So no statement starts once it is due, as with closures.
        """
        code = self.code
        if code.unchecked >= SOON:
            work = f"clock.work + {code.uncharged.work!r}" if code.uncharged.work else "clock.work"
            code.line(f"if {work} >= clock.soon: {self._leave(following)}")
            code.unchecked = 0.0

    def _leave(self, following: str) -> str:
        done, (work, statements) = self.code.name(self.code.statement), self.code.uncharged
        return f"return {following}, {done}, n + {statements}, {work!r}"


def _ends_line(statement: Statement) -> bool:
    following = statement.following
    return following.line is not statement.line and not isinstance(following, Ending)
