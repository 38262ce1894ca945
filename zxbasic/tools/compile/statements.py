"""Code generation for statements: from a statement's actions to its rows of assembly."""

from collections.abc import Sequence
from typing import NamedTuple

from zxbasic.analysis.flow import ControlFlow
from zxbasic.arithmetic import greater, less, pack
from zxbasic.tools.compile import ir
from zxbasic.tools.compile.emitter import Emitter
from zxbasic.tools.compile.expressions import ExpressionCoder
from zxbasic.tools.compile.ir import Expr, NumberConstant, Passed
from zxbasic.tools.compile.symbols import Site, VariableRecord

END_LABEL = "program_end"

_BRIEF_BODY = 6  # statements: a loop no longer than this, of whole numbers, tests BREAK only now and then


class StatementCode(NamedTuple):
    """A statement's assembly. `targets` are the statements that it may go to, the next one included."""

    rows: list[str]
    aside: list[str]
    targets: set[int]


def writing_back(records: Sequence[VariableRecord] | None) -> list[str]:
    """The instructions that let the ROM see some numbers; or with None, all of them and the run's place."""
    if records is None:
        return ["call write_variables", "call show_place"]
    return [row for record in records for row in (f"ld hl,{record.label}", "call write_variable")]


class StatementCoder:
    """`actions` are every statement's. With `keeps_order`, the program can see its variables' order.

    `for_data` are the numbers that an item of DATA may use, or None for any.
    """

    def __init__(
        self,
        flow: ControlFlow,
        sites: Sequence[Site],
        actions: Sequence[list[ir.Action]],
        keeps_order: bool,
        for_data: Sequence[VariableRecord] | None,
    ) -> None:
        self._flow, self._sites, self._actions, self._keeps_order = flow, sites, actions, keeps_order
        routine = ["write_data_variables:", *(f"\t{row}" for row in (*writing_back(for_data), "ret"))]
        self.shared = {"write_data_variables": routine}  # the rows of constants and routines, by their labels

    def label(self, index: int) -> str:
        return self._sites[index].label if index < self._flow.end else END_LABEL

    def code(self, index: int, has_quick_paths: bool) -> StatementCode:
        self._index, self._site = index, self._sites[index]
        self._out = out = Emitter(self._site.label, has_quick_paths)
        self._expressions = ExpressionCoder(out, self.shared)
        self._targets, self._is_marked = {index + 1}, False
        for action in self._actions[index]:
            self._action(action)
        return StatementCode(*out.finish(None if self._is_marked else self._site.place), self._targets)

    def handover(self, index: int) -> StatementCode:
        """The code that has the ROM run a statement."""
        site = self._sites[index]
        match self._actions[index]:
            case [ir.LeaveToRom(is_for_good=True)]:
                return StatementCode([f"\tld hl,{site.place}", "\tjp leave_at"], [], set())
            case [ir.LeaveToRom(is_delay=True)]:
                routine = "interpret_delay"
            case _:
                routine = "interpret_from"
        rows = [f"call {routine}", f"defw {site.line_address}", f"defb {site.number}", f"defw {site.address}"]
        return StatementCode([f"\t{row}" for row in rows], [], set())

    def _action(self, action: ir.Action) -> None:
        out, expressions = self._out, self._expressions
        match action:
            case ir.Assign(target, value):
                self._assign(target, value)
            case ir.Invoke(routine, operands, registers):
                if registers:
                    expressions.rounded(operands, registers)
                elif operands:
                    expressions.value(operands[0][0])
                out.call(routine)
            case ir.StoreNumber(label, value):
                expressions.number(value)
                out.emit(f"ld hl,{label}", "call store_number")
            case ir.SetCheckpoint(None):
                self._is_marked = not out.rows
                out.emit(f"ld hl,{self._site.place}", "call begin_statement")
            case ir.SetCheckpoint(item):
                out.emit(f"ld hl,{item}", "call begin_item")
            case ir.SkipLineUnless(condition):
                expressions.branch(condition, self._jump_to(self._flow.line_after(self._index)), when=False)
            case ir.Transfer():
                self._transfer(action)
            case ir.ReturnFromCall():
                out.emit(f"ld de,{self._site.place}", "jp return_from_sub")
                self._targets.clear()
            case ir.BeginLoop():
                self._begin_loop(action)
            case ir.RepeatLoop():
                self._repeat_loop(action)
            case ir.RunByRom():
                self._run_by_rom(action)

    def _run_by_rom(self, action: ir.RunByRom) -> None:
        out = self._out
        out.emit(*writing_back(action.needed), f"ld hl,{self._site.address}")
        if action.is_if:
            out.emit("call test_by_rom", f"jp z,{self._jump_to(self._flow.line_after(self._index))}")
            return
        out.emit("call run_by_rom")
        for record in action.assigned:
            out.emit(f"ld hl,{record.label}", "call take_variable")
        if action.may_grow:
            out.emit("call after_growth")

    def _assign(self, target: Expr, value: Expr) -> None:
        out, expressions = self._out, self._expressions
        if isinstance(target, ir.NumberVariable):
            expressions.assign_number(target.record, value)
        elif isinstance(target, ir.StringVariable):
            expressions.string(value)
            out.emit(f"ld hl,{target.record.label}")
            out.call("assign_string" if self._keeps_order else "assign_in_place")
        elif isinstance(target, ir.Subscripted) and not target.is_string:
            expressions.element_address(target)
            out.push("hl")
            self._store(value)
        else:
            expressions.string(target)
            out.push("de", "bc")
            expressions.string(value)
            out.call("assign_part", pops=2)

    def _store(self, value: Expr) -> None:
        """Store a number's five bytes at the address that has been pushed."""
        out, expressions = self._out, self._expressions

        def quick() -> None:
            expressions.short(value)
            out.pop("de")
            out.emit("call store_element")

        def general() -> None:
            expressions.number(value)
            out.pop("hl")
            out.emit("call store_number")

        expressions.choose([value], quick, general, value.bounds is not None)

    # Jumps

    def _jump_to(self, index: int) -> str:
        """The label for a jump. One that ends the program does so with this statement's own report."""
        if index == self._flow.end:
            self._out.may_report = True
            return "end_run"
        self._targets.add(index)
        return self.label(index)

    def _test_break(self) -> None:
        """Every loop has this somewhere. It comes before all else in the statement, and notes its place."""
        self._out.rows[:0] = f"\tld hl,{self._site.place}", "\tcall test_break"
        self._is_marked = True

    def _transfer(self, action: ir.Transfer) -> None:
        out, target = self._out, action.target
        if not action.is_call:
            self._targets.clear()
        if isinstance(target, int):
            if target <= self._index and not action.is_call:
                self._test_break()
            out.emit(f"{'ld hl,' if action.is_call else 'jp '}{self._jump_to(target)}")
        else:
            self._test_break()
            self._expressions.rounded([(target, Passed.WORD)], "hl")
            out.emit("call find_line_code", *["jp (hl)"] * (not action.is_call))
        if action.is_call:
            out.emit("call go_sub", f"defw {self._site.place}")

    # Loops

    def _begin_loop(self, loop: ir.BeginLoop) -> None:
        """The new contents of the record are put together aside, since a report must leave the old ones."""
        out, site = self._out, self._site
        constants = [each.value if isinstance(each, NumberConstant) else 0 for each in loop.operands]
        first, limit, step = constants
        is_known = all(isinstance(each, NumberConstant) and each.bounds for each in loop.operands)
        is_known = is_known and not (less if step < 0 else greater)(first, limit)
        is_known = is_known and limit + step in ir.SHORTS and abs(limit - first) in ir.SHORTS
        contents = out.data(
            f"defb {loop.tag}",
            *(f"defb {','.join(map(str, pack(each)))}" for each in constants),
            f"defw {site.line}",
            f"defb {site.number + 1}",
            f"defw {self.label(self._index + 1)}",
            f"defb {loop.tag}",
        )
        for offset, operand in zip(("1", "LIMIT", "STEP"), loop.operands, strict=True):
            if not isinstance(operand, NumberConstant):
                out.emit(f"ld hl,{contents}+{offset}")
                out.push("hl")
                self._store(operand)
        out.emit(f"ld hl,{contents}", f"ld de,{loop.record.label}")
        out.call("copy_loop" if is_known else "begin_loop")
        if not is_known:
            self._targets.update(filter(None, [loop.after]))
            out.emit(f"jp c,{self.label(loop.after) if loop.after else 'for_without_next'}")

    def _repeat_loop(self, action: ir.RepeatLoop) -> None:
        out, label, head = self._out, action.record.label, action.head
        loop = self._actions[head][-1] if head is not None else None
        if out.has_quick_paths and head is not None and isinstance(loop, ir.BeginLoop):
            general, step = out.new_label(), loop.operands[2]
            is_by_one = step.bounds in ((1, 1), (-1, -1))
            if not (is_by_one and self._is_brief(head)):
                out.emit("ld a,$7F", "in a,($FE)", "rra", f"jr nc,{general}")  # SPACE, which is part of BREAK
            out.emit(f"ld a,({label})", f"cp {loop.tag}", f"jr nz,{general}", f"ld hl,({label}+VALUE_WORD)")
            if is_by_one:  # the general way has the last time, and one in every 256
                out.emit(f"ld a,({label}+LIMIT_WORD)", "cp l", f"jr z,{general}")
                out.emit("dec hl" if loop.tag & ir.COUNTS_DOWN else "inc hl", f"ld ({label}+VALUE_WORD),hl")
            else:
                out.emit(f"ld de,({label}+STEP_WORD)", "add hl,de", "ld b,h", "ld c,l")
                out.emit(
                    f"ld de,({label}+LIMIT_WORD)",
                    *["ex de,hl"] * (not loop.tag & ir.COUNTS_DOWN),
                    "or a",
                    "sbc hl,de",
                )
                out.emit(f"jp m,{general}", f"ld ({label}+VALUE_WORD),bc")
            out.emit(f"jp {self.label(head + 1)}")
            self._targets.add(head + 1)
            out.put(general)
        out.emit(f"ld hl,{self._site.place}", "call test_break", f"ld ix,{label}", "call next_loop")
        self._is_marked = True

    def _is_brief(self, head: int) -> bool:
        """Whether the body of the loop that this NEXT ends only works on whole numbers, and not for long."""
        body = self._actions[head + 1 : self._index]
        for action in (action for actions in body for action in actions):
            match action:
                case ir.Assign(_, value) | ir.SkipLineUnless(value) if all(n.is_whole for n in value.walk()):
                    continue
            return False
        return len(body) <= _BRIEF_BODY
