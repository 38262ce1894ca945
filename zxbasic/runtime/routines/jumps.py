"""Jumps, the GO SUB stack, and the stepping of FOR loops."""

from collections.abc import Callable

from zxbasic.arithmetic import Number, add, greater
from zxbasic.machine.clock import Clock
from zxbasic.reports import BasicError, Code
from zxbasic.runtime import MachinePart
from zxbasic.runtime.state.lines import Statement
from zxbasic.runtime.state.program import Destination, Program
from zxbasic.runtime.state.variables import Scalar, Variables
from zxbasic.runtime.timing import costs

_GO_SUB_ROOM = 22  # the 20 bytes that the ROM wants free, and its own return address
SHALLOW_STACK = 20  # GO SUBs: up to this many fit within LITTLE_ROOM, so they need no test for room


class Jumps(MachinePart):
    """Makes jumps: each returns the statement to run next, and charges for finding it."""

    clock: Clock
    program: Program
    variables: Variables

    def jump(self, destination: Destination) -> Statement:
        self.program.last_jump = destination
        target = destination.target or destination.find()
        self.clock.work += destination.cost
        return target

    def call(self, destination: Destination, back: Destination) -> Statement:
        """GO SUB."""
        stack = self.variables.gosub_stack
        stack.append(back)
        if len(stack) > SHALLOW_STACK:
            self.variables.need(_GO_SUB_ROOM)
        return self.jump(destination)

    def return_from_call(self) -> Statement:
        """RETURN: jump to the place on top of the GO SUB stack."""
        if not self.variables.gosub_stack:
            raise BasicError(Code.RETURN_WITHOUT_GOSUB)
        return self.jump(self.variables.gosub_stack.pop())

    def start_loop(
        self,
        variable: Scalar,
        loop: Destination,
        find_exit: Callable[[], tuple[Destination, float]],
        first: Number,
        limit: Number,
        step: Number = 1,
    ) -> Statement | None:
        """FOR: set the control variable. If it is already past its limit, jump to after the NEXT."""
        if variable.value is None:
            self.variables.create_number(variable)
        variable.value = first
        if variable.loop is None:
            self.variables.make_control(variable)
        variable.set_loop(limit, step, loop)
        self.clock.work += variable.search_cost
        is_surely_within = type(first) is int and variable.lowest <= first <= variable.highest
        if is_surely_within or not is_past_limit(variable):
            return None
        destination, search_cost = find_exit()
        self.clock.work += search_cost
        return self.jump(destination)

    def step_loop(self, variable: Scalar) -> Destination | None:
        """Add the step to a control variable. Returns where to go back to, or None if the loop is over."""
        if variable.value is None:
            raise BasicError(Code.VARIABLE_NOT_FOUND)
        if variable.loop is None:
            raise BasicError(Code.NEXT_WITHOUT_FOR)
        value = variable.value + variable.step
        if type(value) is int and variable.lowest <= value <= variable.highest:
            variable.value = value
            return variable.loop
        if type(value) is int and variable.lowest <= variable.highest and -65536 < value < 65536:
            variable.value = value
            return None
        variable.value = value = add(variable.value, variable.step)
        if type(value) is not int:
            self.clock.work += costs.FLOAT_ADD + costs.FLOAT_COMPARE
        elif type(variable.limit) is not int:
            self.clock.work += costs.FLOAT_COMPARE
        return None if is_past_limit(variable) else variable.loop


def is_past_limit(variable: Scalar) -> bool:
    value = variable.value or 0
    return greater(variable.limit, value) if variable.step < 0 else greater(value, variable.limit)
