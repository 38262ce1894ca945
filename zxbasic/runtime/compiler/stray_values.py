"""Two faults of the ROM leave a stray value on its calculator stack, under their own result.

SCREEN$ stacks its answer twice, and STR$ of a number between -1 and 1 leaves a zero. Whatever next takes
several values off the stack gets the stray in place of an earlier one: `"a"+STR$ .5` is "0.5".
"""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from zxbasic.arithmetic import Number, unpack
from zxbasic.runtime.compiler.terms import Apply, Term

if TYPE_CHECKING:
    from zxbasic.runtime.execution.runtime import Runtime

FUNCTIONS = ("STR$", "SCREEN$")


def restacked(rt: "Runtime", operands: Sequence[Term], are_strings: Sequence[bool]) -> list[Term]:
    """The same operands, as they come off a stack that the strays go on too. The first does the work."""
    evaluators = [operand.closure(rt.clock) for operand in operands]
    count = len(evaluators)
    taken: list[Any] = []

    def stack_all() -> Any:
        outer = rt.stray_values
        rt.stray_values = stack = []
        for evaluate in evaluators:
            stack.append(evaluate())
        rt.stray_values = outer
        if len(stack) > count:
            outer.extend(stack[:-count])
            stack = [_misread(rt, *pair) for pair in zip(stack[-count:], are_strings, strict=True)]
        taken[:] = stack
        return stack[0]

    return [
        Apply(stack_all, reads_clock=True),
        *(Apply(partial(taken.__getitem__, n)) for n in range(1, count)),
    ]


def _misread(rt: "Runtime", value: Number | bytes, as_string: bool) -> Number | bytes:
    """A stacked string is a code, an address and a length; read as a number, those are its five bytes."""
    if isinstance(value, bytes) == as_string:
        return value
    if not isinstance(value, bytes):
        return b""
    address = rt.addresses.workspace.to_bytes(2, "little")
    return unpack(value[:1].ljust(1, b"\0") + address + len(value).to_bytes(2, "little"))
