"""The statements that choose what runs next, and those that start and stop a program."""

from collections.abc import Callable
from functools import cache, partial

from zxbasic import sysvars as sv
from zxbasic.language import ast
from zxbasic.language.keywords import CODES, Rounding
from zxbasic.language.lexer import first_code
from zxbasic.machine.clock import Clock
from zxbasic.machine.memory import STACK_MARK, set_word, word, write
from zxbasic.reports import BasicError, Code
from zxbasic.runtime import MachinePart
from zxbasic.runtime.expressions.terms import Apply, Constant
from zxbasic.runtime.expressions.translator import Translator
from zxbasic.runtime.routines.jumps import Jumps
from zxbasic.runtime.routines.output.channels import Channels
from zxbasic.runtime.routines.reset import Reset
from zxbasic.runtime.state.addresses import WatchedAddresses
from zxbasic.runtime.state.lines import Statement
from zxbasic.runtime.state.program import Destination, Program
from zxbasic.runtime.state.variables import Scalar, Variables
from zxbasic.runtime.statements.plans import (
    Branch,
    ComputedJump,
    Jump,
    NextPlan,
    Plan,
    Return,
    command,
    plans,
)
from zxbasic.runtime.suspension import Ended
from zxbasic.runtime.timing import costs

_NEXT, _LOWER_CASE = bytes([CODES["NEXT"]]), 0x20
_HIGHEST_JUMP = 0xEFFF
_ROOM_BELOW_RAMTOP = 50


class ControlStatements(MachinePart):
    """Jumps, loops, STOP, RUN, CLEAR and NEW. `restore` does a RESTORE, which RUN needs."""

    memory: bytearray
    clock: Clock
    program: Program
    variables: Variables
    addresses: WatchedAddresses
    channels: Channels
    jumps: Jumps
    reset: Reset
    restore: Callable[[int], None]

    @plans("IF")
    def plan_if(self, translator: Translator, _: Statement, node: ast.If) -> Plan:
        return Branch(translator.expression(node.condition))

    @plans("GO TO", "GO SUB")
    def plan_jump(self, translator: Translator, statement: Statement, node: ast.Command) -> Plan:
        line = translator.rounded(node.arguments[0], Rounding.WORD)
        back = self._destination_after(statement) if node.keyword == "GO SUB" else None
        if isinstance(line, Constant) and line.value <= _HIGHEST_JUMP:
            return Jump(self.jumps, self.program.destination(line.value), back)
        return ComputedJump(Apply(self.go_to, line, Constant(back), effects=statement.traits.effects))

    def go_to(self, line: int, back: Destination | None = None) -> Statement:
        if line > _HIGHEST_JUMP:
            raise BasicError(Code.INTEGER_OUT_OF_RANGE)
        destination = self.program.destination(line)
        return self.jumps.call(destination, back) if back else self.jumps.jump(destination)

    @plans("RETURN")
    def plan_return(self, *_: object) -> Plan:
        return Return(self.jumps)

    @plans("FOR")
    def plan_for(self, translator: Translator, statement: Statement, node: ast.For) -> Plan:
        """The NEXT is looked for only if the loop runs no times."""
        variable, loop = self.variables.get(Scalar, node.name), self._destination_after(statement)
        find_exit = cache(lambda: self._after_next(statement, node.name))
        start_loop = partial(self.jumps.start_loop, variable, loop, find_exit)
        translator.cost += 0.0 if node.step else costs.NO_STEP
        bounds = [node.first, node.limit, *([node.step] if node.step else [])]
        return ComputedJump(
            Apply(start_loop, *translator.arguments(bounds), effects=statement.traits.effects)
        )

    @plans("NEXT")
    def plan_next(self, translator: Translator, _: Statement, node: ast.Next) -> Plan:
        return NextPlan(self.jumps, self.variables.get(Scalar, node.name))

    def _destination_after(self, statement: Statement) -> Destination:
        return self.program.destination(statement.line.number, statement.number + 1 & 255)

    def _after_next(self, start: Statement, name: str) -> tuple[Destination, float]:
        """Where a loop that runs no times goes on from, and the cost of finding that out."""
        for passed, (statement, search) in enumerate(self.program.search("NEXT", start.line, start.number)):
            letter = first_code(statement.tokens.partition(_NEXT)[2])  # the ROM reads no further
            if letter and chr(letter | _LOWER_CASE) == name:
                return self._destination_after(statement), search + costs.NEXT_PASSED * (passed + 1)
        raise BasicError(Code.FOR_WITHOUT_NEXT)

    @command("STOP")
    def stop(self) -> None:
        raise BasicError(Code.STOP_STATEMENT)

    @command("CONTINUE")
    def continue_(self) -> Statement:
        return self.jumps.jump(self.program.destination(word(self.memory, sv.OLDPPC), self.memory[sv.OSPPC]))

    @command("RUN")
    def run(self, line: int) -> Statement:
        if line > _HIGHEST_JUMP:
            raise BasicError(Code.INTEGER_OUT_OF_RANGE)
        self.restore(0)
        self.clear(0)
        return self.go_to(line)

    @command("CLEAR")
    def clear(self, top: int) -> None:
        """Delete the variables and the GO SUB stack, clear the screen, and move RAMTOP if asked."""
        memory = self.memory
        top = top or word(memory, sv.RAMTOP)
        self.variables.clear()
        self.addresses.note_variables_cleared()
        self.channels.clear_screen()
        if not self.addresses.workspace + _ROOM_BELOW_RAMTOP < top <= word(memory, sv.P_RAMT):
            raise BasicError(Code.RAMTOP_NO_GOOD)
        set_word(memory, sv.RAMTOP, top)
        write(memory, top, bytes([STACK_MARK]))
        self.addresses.move_stack(top)

    @command("NEW")
    def new(self) -> None:
        self.reset.restart()
        raise Ended("reset")
