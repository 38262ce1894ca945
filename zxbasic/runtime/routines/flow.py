"""Jumps, the GO SUB stack, and the stepping of FOR loops."""

from typing import TYPE_CHECKING

from zxbasic.arithmetic import add, greater
from zxbasic.machine.clock import Clock
from zxbasic.reports import BasicError, Code
from zxbasic.runtime.state.program import Place, Statement
from zxbasic.runtime.state.variables import Scalar
from zxbasic.runtime.timing import costs

if TYPE_CHECKING:
    from zxbasic.runtime.execution.runtime import Runtime

GO_SUB_ROOM = 22  # the 20 bytes that the ROM wants free, and its own return address
SHALLOW_STACK = 20  # so few entries cannot use up LITTLE_ROOM, below which every statement is checked


def jump(rt: "Runtime", place: Place) -> Statement:
    rt.program.last_jump = place
    target = place.target or place.find()
    rt.clock.work += place.cost
    return target


def call(rt: "Runtime", place: Place, back: Place) -> Statement:
    stack = rt.variables.gosub_stack
    stack.append(back)
    if len(stack) > SHALLOW_STACK:
        rt.variables.need(GO_SUB_ROOM)
    return jump(rt, place)


def come_back(rt: "Runtime") -> Statement:
    if not rt.variables.gosub_stack:
        raise BasicError(Code.RETURN_WITHOUT_GOSUB)
    return jump(rt, rt.variables.gosub_stack.pop())


def step_loop(clock: Clock, variable: Scalar) -> Place | None:
    """Add the step to a control variable. Returns the place to go back to, unless the loop is over."""
    if variable.value is None:
        raise BasicError(Code.VARIABLE_NOT_FOUND)
    if variable.loop is None:
        raise BasicError(Code.NEXT_WITHOUT_FOR)
    value = variable.value + variable.step
    if type(value) is int and variable.lowest <= value <= variable.highest:
        variable.value = value
        return variable.loop
    variable.value = value = add(variable.value, variable.step)
    if type(value) is not int:
        clock.work += costs.FLOAT_ADD + costs.FLOAT_COMPARE
    elif type(variable.limit) is not int:
        clock.work += costs.FLOAT_COMPARE
    return None if is_past_limit(variable) else variable.loop


def is_past_limit(variable: Scalar) -> bool:
    value = variable.value or 0
    return greater(variable.limit, value) if variable.step < 0 else greater(value, variable.limit)
