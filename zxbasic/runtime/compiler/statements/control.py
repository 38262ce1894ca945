"""The statements that choose what runs next, and those that start and stop a program."""

from functools import cache
from typing import TYPE_CHECKING

from zxbasic.arithmetic import Number
from zxbasic.language import ast
from zxbasic.language.parser import BadSyntax, parse_statement
from zxbasic.machine import sysvars as sv
from zxbasic.machine.memory import STACK_MARK, set_word, word, write
from zxbasic.reports import BasicError, Code
from zxbasic.runtime.compiler.expressions import Compiler
from zxbasic.runtime.compiler.plans import Branch, Jump, Next, Plan, Return, Transfer
from zxbasic.runtime.compiler.statements.data import restore
from zxbasic.runtime.compiler.statements.registry import command, plans
from zxbasic.runtime.compiler.terms import WORD, Apply, Constant, bound
from zxbasic.runtime.routines import flow
from zxbasic.runtime.state.program import Place, Statement
from zxbasic.runtime.state.variables import Scalar
from zxbasic.runtime.supervisor import Suspended
from zxbasic.runtime.timing import costs

if TYPE_CHECKING:
    from zxbasic.runtime.execution.runtime import Runtime

_HIGHEST_JUMP = 0xEFFF
_ROOM_BELOW_RAMTOP = 50


@plans("IF")
def plan_if(compiler: Compiler, _: Statement, node: ast.If) -> Plan:
    return Branch(compiler.expression(node.condition))


@plans("GO TO", "GO SUB")
def plan_jump(compiler: Compiler, statement: Statement, node: ast.Command) -> Plan:
    rt, line = compiler.rt, compiler.whole(node.arguments[0], WORD)
    back = _place_after(rt, statement) if node.keyword == "GO SUB" else None
    if isinstance(line, Constant) and line.value <= _HIGHEST_JUMP:
        return Jump(rt.program.place(line.value), back)
    return Transfer(bound(go_to, rt, line, Constant(back)))


def go_to(rt: "Runtime", line: int, back: Place | None = None) -> Statement:
    if line > _HIGHEST_JUMP:
        raise BasicError(Code.INTEGER_OUT_OF_RANGE)
    place = rt.program.place(line)
    return flow.call(rt, place, back) if back else flow.jump(rt, place)


@plans("RETURN")
def plan_return(*_: object) -> Plan:
    return Return()


@plans("FOR")
def plan_for(compiler: Compiler, statement: Statement, node: ast.For) -> Plan:
    rt = compiler.rt
    variable, loop = rt.variables.get(Scalar, node.name), _place_after(rt, statement)
    find_exit = cache(lambda: _after_next(rt, statement, node.name))

    def start_loop(first: Number, limit: Number, step: Number = 1) -> Statement | None:
        if variable.value is None:
            rt.variables.create_number(variable)
        variable.value = first
        if variable.loop is None:
            rt.variables.make_control(variable)
        variable.set_loop(limit, step, loop)
        rt.clock.work += variable.search
        is_plainly_within = type(first) is int and variable.lowest <= first <= variable.highest
        if is_plainly_within or not flow.is_past_limit(variable):
            return None
        place, search = find_exit()
        rt.clock.work += search
        return flow.jump(rt, place)

    compiler.cost += 0.0 if node.step else costs.NO_STEP
    bounds = [node.first, node.limit, *([node.step] if node.step else [])]
    return Transfer(Apply(start_loop, *compiler.arguments(bounds)))


@plans("NEXT")
def plan_next(compiler: Compiler, _: Statement, node: ast.Next) -> Plan:
    return Next(compiler.rt.variables.get(Scalar, node.name))


def _place_after(rt: "Runtime", statement: Statement) -> Place:
    return rt.program.place(statement.line.number, statement.number + 1 & 255)


def _after_next(rt: "Runtime", start: Statement, name: str) -> tuple[Place, float]:
    """Where a loop that runs no times goes on from, and the cost of finding that out."""
    for passed, (statement, search) in enumerate(rt.program.search("NEXT", start.line, start.number)):
        try:
            if parse_statement(statement.source) == ast.Next(name):
                return _place_after(rt, statement), search + costs.NEXT_PASSED * (passed + 1)
        except BadSyntax:
            continue
    raise BasicError(Code.FOR_WITHOUT_NEXT)


@command("STOP")
def stop(rt: "Runtime") -> None:
    raise BasicError(Code.STOP_STATEMENT)


@command("CONTINUE", jumps=True)
def carry_on(rt: "Runtime") -> Statement:
    return flow.jump(rt, rt.program.place(word(rt.memory, sv.OLDPPC), rt.memory[sv.OSPPC]))


@command("RUN", WORD, jumps=True)
def run(rt: "Runtime", line: int) -> Statement:
    if line > _HIGHEST_JUMP:
        raise BasicError(Code.INTEGER_OUT_OF_RANGE)
    restore(rt, 0)
    clear(rt, 0)
    return go_to(rt, line)


@command("CLEAR", WORD)
def clear(rt: "Runtime", top: int) -> None:
    """Delete the variables and the GO SUB stack, clear the screen, and move RAMTOP if asked."""
    memory = rt.memory
    top = top or word(memory, sv.RAMTOP)
    rt.variables.clear()
    rt.channels.clear_screen()
    if not rt.addresses.workspace + _ROOM_BELOW_RAMTOP < top <= word(memory, sv.P_RAMT):
        raise BasicError(Code.RAMTOP_NO_GOOD)
    set_word(memory, sv.RAMTOP, top)
    write(memory, top, bytes([STACK_MARK]))
    rt.addresses.move_stack(top)


@command("NEW")
def new(rt: "Runtime") -> None:
    rt.restart()
    raise Suspended("reset")
