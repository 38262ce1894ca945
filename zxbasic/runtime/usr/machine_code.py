"""The ways into machine code: USR, a channel's routine, an error routine, an interrupt and a snapshot."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, NoReturn

from zxbasic import sysvars as sv
from zxbasic.arithmetic import Number, unpack
from zxbasic.errors import notify
from zxbasic.formats import trdos
from zxbasic.formats.snapshot import REGISTERS, Snapshot
from zxbasic.language.lines import HEADER_SIZE
from zxbasic.machine import memory as ram
from zxbasic.machine.clock import FRAME
from zxbasic.machine.interrupt import Interrupt
from zxbasic.machine.memory import set_word, word
from zxbasic.reports import BasicError, Code
from zxbasic.runtime import MachinePart
from zxbasic.runtime.expressions.journal import Journal
from zxbasic.runtime.routines.reset import Reset
from zxbasic.runtime.state.addresses import WatchedAddresses
from zxbasic.runtime.state.lines import Ending, Statement
from zxbasic.runtime.state.progress import Progress
from zxbasic.runtime.state.variables import NUMBER_SIZE
from zxbasic.runtime.supervisor import Supervisor
from zxbasic.runtime.suspension import Diverted, Ended, Interruption, Suspended
from zxbasic.runtime.usr import landmarks
from zxbasic.runtime.usr.call_site import RETURN_FROM_STATEMENT, CallSite
from zxbasic.runtime.usr.handover import Handover, holds_basic

if TYPE_CHECKING:
    from zxbasic.runtime.usr.processor import Processor
    from zxbasic.runtime.usr.z80 import Z80

_RET = 0xC9
_RETS_IN_ROM = (0x0052, 0x096F)  # loaders point a channel at these, to keep "Bytes:" off their picture
_ROM_INTERRUPT_PAGE = 0x3F
_STACK_IN_STATEMENT = 16  # bytes: about what the ROM has on its stack when it prints, or is interrupted
_LONGEST_INTERRUPT = 50  # frames


def is_available() -> bool:
    return ram.genuine_rom() is not None


def _start_afresh(restart: Callable[[], None]) -> NoReturn:
    restart()
    raise Ended("reset")


def _is_deleted(statement: Statement, memory: bytearray) -> bool:
    """Whether code has removed the line that called it, as a compiled program's first line does."""
    start = statement.line.address + HEADER_SIZE + statement.start
    return statement.line.owner is not None and not memory.startswith(statement.tokens, start)


class _Call(NamedTuple):
    """A call of machine code that has begun. If not `can_wait`, a run that stops in it cannot be resumed."""

    is_usr: bool
    can_wait: bool


class MachineCode(MachinePart):
    """The ways into machine code. `make_processor` is called when the Z80 is first needed."""

    memory: bytearray
    interrupt: Interrupt
    addresses: WatchedAddresses
    progress: Progress
    supervisor: Supervisor
    journal: Journal
    reset: Reset
    site: CallSite
    handover: Handover
    make_processor: Callable[[], "Processor"]

    def __post_init__(self) -> None:
        self._serves_interrupts = False
        self._call: _Call | None = None
        self._caller = ""  # of the latest call, as messages name it

    @property
    def is_running(self) -> bool:
        """Whether the Z80 has the machine, even if the run is stopped. `processor` then has its state."""
        return self._call is not None

    def usr(self, address: int) -> Number:
        """Call a routine. It gives BC, unless it bypasses the ROM and stacks a result of its own."""
        if address == landmarks.RESET:
            _start_afresh(self.reset.power_up)
        if address in trdos.ENTRY_POINTS:  # `Services` would do the same, but that needs the Z80
            trdos.refuse_call(address)
        z80 = self._prepare(f"USR {address}")
        z80.set_for_usr(address, self.site.enter(), word(self.memory, sv.STKEND))
        return self._start(
            z80.sp + 2 + landmarks.CALCULATOR_FRAME, is_usr=True, can_wait=self.journal.is_kept
        )

    def send(self, routine: int, code: int, can_wait: bool) -> None:
        """Give a character to a channel whose output routine the program has replaced."""
        if routine in _RETS_IN_ROM or self.addresses.peek(routine) == _RET:
            return
        if routine == ram.NO_INPUT:
            raise BasicError(Code.INVALID_DEVICE)
        z80 = self._prepare(f"the channel's routine at {routine}")
        z80.pc, z80.a = landmarks.PRINT_A, code
        self._start(self._push_return(z80), can_wait=can_wait)

    def catch(self, code: int) -> None:
        """Give an error to the program's own routine, by way of ERR_SP. Returns only if it cannot run."""
        if code != Code.BREAK_INTO_PROGRAM and is_available():  # BREAK must always get out
            z80 = self._prepare("an error routine")
            # The usual POKE against BREAK points ERR_SP at the statement's return, so errors are ignored.
            ram.write(self.memory, self.addresses.stack_bottom - 2 & 0xFFFF, RETURN_FROM_STATEMENT)
            has_run_out = not code or (
                isinstance(self.progress.current, Ending) and not self.progress.current.code
            )
            z80.sp = self.addresses.stack_bottom if has_run_out else word(self.memory, sv.ERR_SP)
            if z80.sp >= ram.RAM and word(self.memory, z80.sp) != landmarks.RESET:
                self.memory[sv.ERR_NR] = code - 1 & 255
                z80.pc, z80.sp = word(self.memory, z80.sp), z80.sp + 2 & 0xFFFF
                set_error_registers(z80, self.memory, code, self.progress.current)
                self._start(return_sp=None)
            notify("the program has POKEd ERR_SP so that a real Spectrum would crash at this report")
        self.addresses.untrap_errors()

    def carry_on(self, memory: bytes, registers: Mapping[str, int], name: str) -> None:
        """Run a snapshot's code. It has no caller to return to, so this always ends in an exception."""
        z80 = self._prepare(f"the machine code in {name}")
        self.memory[ram.RAM :] = memory
        for register, value in registers.items():
            setattr(z80, register, value)
        self._start(return_sp=None)

    def snapshot(self, border: int) -> Snapshot | None:
        """The running code, with all that the ROM needs when it returns. None if that cannot be made."""
        from zxbasic.runtime.usr.rom_stacks import give_rom_its_stacks

        z80, memory, statement = self.processor.z80, bytearray(self.memory), self.progress.current
        registers = {name: getattr(z80, name) for name in REGISTERS}
        has_caller = self.processor.return_sp is not None and not (
            statement and _is_deleted(statement, memory)
        )
        if has_caller and holds_basic(memory):
            if not (statement and self._call and self._call.is_usr):
                return None
            pointer = give_rom_its_stacks(
                memory, z80.sp, self.site.describe(statement), self.processor.ports.read
            )
            if pointer is None:
                return None
            registers["sp"] = pointer
        return Snapshot(bytes(memory[ram.RAM :]), registers, border, z80.time % FRAME)

    def give_up(self) -> None:
        """Abandon any unfinished machine code, and give the machine back to BASIC."""
        if self.is_running:
            self._end_call()
            self.reset_interrupts()
            self.addresses.untrap_errors()
            if not holds_basic(self.memory):
                self.addresses.stop_watching()

    def set_interrupts(self, mode: int, page: int) -> None:
        """In mode 2, the program's own interrupt routine runs each frame, while BASIC does too."""
        if is_available() and (mode == 2 or self._serves_interrupts):
            self.processor.z80.im, self.processor.z80.i = mode, page
            self._serves_interrupts = mode == 2
            self.interrupt.set_replaced(mode == 2)
            self.supervisor.every_frame(self._interrupt, wanted=mode == 2)

    @property
    def interrupts(self) -> tuple[int, int]:
        """The interrupt mode and the I register, while BASIC runs."""
        return (2, self.processor.z80.i) if self._serves_interrupts else (1, _ROM_INTERRUPT_PAGE)

    def reset_interrupts(self) -> None:
        self.set_interrupts(1, _ROM_INTERRUPT_PAGE)

    @cached_property
    def processor(self) -> "Processor":
        return self.make_processor()

    def _prepare(self, caller: str) -> "Z80":
        if not is_available():
            notify(f'{caller} needs a Z80 and the ROM: install zxbasic with the extra "rom"')
            raise BasicError(Code.INVALID_ARGUMENT)
        if self.is_running:
            notify(f"{caller} cannot run while other machine code is unfinished")
            raise BasicError(Code.INVALID_ARGUMENT)
        self.addresses.write_back()
        self._caller = caller
        z80 = self.processor.z80
        z80.iy, z80.iff, z80.halted = sv.ERR_NR, 1, 0
        if not self._serves_interrupts:
            z80.im = 1
        return z80

    def _push_return(self, z80: "Z80") -> int:
        return_sp = self.addresses.stack_bottom - _STACK_IN_STATEMENT & 0xFFFF
        z80.sp = return_sp - 2 & 0xFFFF
        ram.write(self.memory, z80.sp, landmarks.AFTER_CALCULATION.to_bytes(2, "little"))
        return return_sp

    def _start(self, return_sp: int | None, is_usr: bool = False, can_wait: bool = True) -> Number:
        self._call = call = _Call(is_usr, can_wait)
        statement, processor = self.progress.current, self.processor
        place = (max(0, statement.line.public_number), statement.number) if statement and return_sp else None
        processor.crashes.begin(self._caller, place, processor.z80.sp if is_usr else None)
        processor.start(return_sp, can_wait)
        return self._run(call)

    def _run(self, call: _Call) -> Number:
        """Run the code. If it returns to its caller, give the result of a USR, or else 0."""
        z80 = self.processor.z80
        try:
            self.processor.run()
        except Suspended as suspension:
            if call.can_wait:
                suspension.then(self._run, call)
                raise
            self.give_up()
            raise Ended(suspension.status) from None
        except BaseException:
            self.give_up()
            raise
        self._end_call()
        self.set_interrupts(z80.im, z80.i)
        if not self.processor.has_returned:
            self._continue_in_basic(z80)
        if not call.is_usr:
            return 0
        self.site.follow_text()
        result: Number = z80.bc
        if z80.pc != landmarks.AFTER_USR:
            if word(z80.memory, sv.STKEND) == self.site.stack_end:
                self.processor.crashes.warn_of_stray_return("has given no result")
            result = unpack(
                ram.read(z80.memory, word(z80.memory, sv.STKEND) - NUMBER_SIZE & 0xFFFF, NUMBER_SIZE)
            )
        self.site.results.append(result)
        return result

    def _end_call(self) -> None:
        call, self._call = self._call, None
        self.processor.finish()
        if call and call.is_usr:
            self.site.leave()
        self.addresses.take_back()

    def _continue_in_basic(self, z80: "Z80") -> NoReturn:
        """The code has jumped into the ROM's interpreter. Carry on in zxbasic from the same point."""
        if z80.pc in landmarks.FRESH_STARTS:
            _start_afresh(self.reset.restart if z80.pc == landmarks.NEW else self.reset.power_up)
        self.processor.crashes.warn_of_report()
        self.handover.take_position()
        if z80.pc == landmarks.DISPATCH_STATEMENT:
            statement = self.handover.statement_at(word(self.memory, sv.CH_ADD))
            self.addresses.adopt_stack(z80.sp)
            if statement.keyword and not self.supervisor.take_break():
                raise Diverted(statement)
            code: int = Code.BREAK_INTO_PROGRAM if statement.keyword else Code.NONSENSE
        else:
            self.addresses.adopt_stack(z80.sp - 2)
            reports = {
                landmarks.SHOW_REPORT: self.memory[sv.ERR_NR] + 1 & 255,
                landmarks.SHOW_REPORT_A: z80.a,
            }
            code = reports.get(z80.pc, Code.OK)
        self.addresses.untrap_errors()
        raise BasicError(code)

    def _interrupt(self) -> None:
        """Run the program's interrupt routine, which takes the place of the ROM's."""
        z80 = self._prepare("an interrupt")
        z80.pc, z80.iff = word(self.memory, z80.i << 8 | 255), 0
        self.processor.start(self._push_return(z80))
        try:
            has_returned = self.processor.run_unsupervised(_LONGEST_INTERRUPT)
        except (BasicError, Interruption):
            has_returned = False
        self._end_call()
        if not has_returned:
            notify("the program's interrupt routine did not return, and has been switched off")
        self.set_interrupts(z80.im if has_returned else 1, z80.i)


# What a program's own error routine, at the address that ERR_SP leads to, finds in the registers.

_SIGN, _HALF_CARRY, _EVEN_PARITY = 0x80, 0x10, 0x04  # flags
_BEYOND_LINES = 0xC0  # the bits of a line number's high byte that end the program


def set_error_registers(z80: "Z80", memory: bytearray, code: int, statement: Statement | None) -> None:
    """Set the registers that do not depend on how the error came about. The ROM leaves junk in the rest."""
    z80.hl2 = landmarks.END_CALCULATION
    if isinstance(statement, Ending) and not statement.code:  # the ROM has just tested the next line's number
        z80.hl = word(memory, sv.NXTLIN)
        z80.a = memory[z80.hl] & _BEYOND_LINES
        z80.f = z80.a & _SIGN | _HALF_CARRY | _EVEN_PARITY * (z80.a == _BEYOND_LINES)
        z80.bc = 0
        return
    z80.hl = word(memory, sv.STKBOT)  # it has just emptied the calculator stack
    if code != Code.OUT_OF_MEMORY:
        set_word(memory, sv.X_PTR, word(memory, sv.CH_ADD))
