"""Two faults of the ROM leave a stray value on its calculator stack, under their own result.

SCREEN$ stacks its answer twice, and STR$ of a number between -1 and 1 leaves a zero. Whatever next takes
several values off the stack gets the stray in place of an earlier one: `"a"+STR$ .5` is "0.5".
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

from zxbasic.arithmetic import Number, unpack
from zxbasic.machine.clock import Clock
from zxbasic.runtime import MachinePart
from zxbasic.runtime.expressions.terms import Apply, Term, pure
from zxbasic.runtime.state.addresses import WatchedAddresses
from zxbasic.runtime.state.progress import Progress


class StrayValues(MachinePart):
    """Models the calculator stack, for the few expressions that may leave a stray on it."""

    clock: Clock
    addresses: WatchedAddresses
    progress: Progress

    def restacked(self, operands: Sequence[Term], are_strings: Sequence[bool]) -> list[Term]:
        """The operands as the ROM finds them among any strays. The first term evaluates them all."""
        evaluators = [operand.closure(self.clock) for operand in operands]
        count = len(evaluators)
        taken: list[Any] = []

        def stack_all() -> Any:
            outer = self.progress.stray_values
            self.progress.stray_values = stack = []
            for evaluate in evaluators:
                stack.append(evaluate())
            self.progress.stray_values = outer
            if len(stack) > count:
                outer.extend(stack[:-count])
                stack = [self._misread(*pair) for pair in zip(stack[-count:], are_strings, strict=True)]
            taken[:] = stack
            return stack[0]

        return [
            Apply(stack_all),
            *(pure(partial(taken.__getitem__, n)) for n in range(1, count)),
        ]

    def _misread(self, value: Number | bytes, as_string: bool) -> Number | bytes:
        """What the ROM gets if it takes a value as the wrong type.

        On the stack, a string is five bytes like a number: a spare byte, an address and a length.
        """
        if isinstance(value, bytes) == as_string:
            return value
        if not isinstance(value, bytes):
            return b""
        address = self.addresses.workspace.to_bytes(2, "little")
        return unpack(value[:1].ljust(1, b"\0") + address + len(value).to_bytes(2, "little"))
