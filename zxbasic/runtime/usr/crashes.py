"""Finding out why machine code has crashed, or has lost its way.

Nothing watches the code as it runs. Its memory and registers are kept as each of the last few frames begins,
and when something has gone wrong, those frames are run again on a spare Z80, an instruction at a time.
"""

from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

from zxbasic.errors import notify, printable
from zxbasic.machine.clock import FRAME
from zxbasic.machine.memory import RAM, SIZE, read, word
from zxbasic.runtime.supervisor import Supervisor
from zxbasic.runtime.usr import landmarks
from zxbasic.runtime.usr.z80 import CALLS, RESTARTS, RETURNS, Z80
from zxbasic.source.assets import AssemblyMap

_FRAMES_KEPT = 12  # running through all of an empty memory takes three
_MOST_EXTRA_POPS = 8
_STACK_SEARCHED, _DEEP_STACK = 64, 512  # bytes
_EMPTY_MEMORY = bytes(64)


class Crash(NamedTuple):
    """Machine code has reset the machine. The message says what began the code, and what it ran last.

    `address` is that of the instruction to blame, which began at the T-state `time`. They are None if it
    cannot be found.
    """

    message: str
    address: int | None = None
    time: int | None = None

    def __str__(self) -> str:
        return self.message


class _Ran(NamedTuple):
    """An instruction that has run: its first four bytes, SP before and after it, and where it went."""

    time: int
    address: int
    data: bytes
    sp: int
    sp_after: int
    target: int


class _Suspect(NamedTuple):
    """The instruction to blame. If it is a RET that went astray, `cause` says how."""

    instruction: _Ran
    cause: str = ""


class CrashFinder:
    """Explains what has gone wrong in one call of machine code. `assembly` gives the labels and rows."""

    def __init__(self, z80: Z80, supervisor: Supervisor, assembly: Callable[[], AssemblyMap]) -> None:
        self._z80, self._supervisor, self._assembly = z80, supervisor, assembly
        self._states: deque[tuple[bytes, tuple[int, ...]]] = deque(maxlen=_FRAMES_KEPT)
        self._looked_at: set[tuple[int, str]] = set()  # a routine's first address, and an outcome
        self.begin("", None, None)

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_states": deque(maxlen=_FRAMES_KEPT)}

    def begin(self, caller: str, place: tuple[int, int] | None, usr_sp: int | None) -> None:
        """Start on a new call, made by this statement. For a USR, its return address is at `usr_sp`."""
        self._caller, self._place, self._usr_sp, self._entry = caller, place, usr_sp, self._z80.pc
        self._stray_return: _Suspect | None = None
        self._states.clear()

    def forget_warnings(self) -> None:
        self._looked_at.clear()

    @property
    def has_state(self) -> bool:
        return bool(self._states)

    def keep_state(self) -> None:
        self._states.append((bytes(self._z80.memory), tuple(self._z80.registers)))

    def crash(self) -> Crash | None:
        """The crash, if the Z80 is about to reset the machine. NEW is one only after a stray RET."""
        if self._z80.pc not in landmarks.FRESH_STARTS:
            return None
        suspect = self._stray_return or self._find_suspect()
        if self._z80.pc == landmarks.NEW and not (suspect and suspect.cause):
            return None
        heading = f"{self._describe_call()} has crashed, and reset the machine"
        if not suspect:
            return Crash(heading)
        last = suspect.instruction
        return Crash(f"{heading}\nIt last ran {self._describe(suspect)}", last.address, last.time)

    def warn_if_lost(self) -> None:
        """Between frames: look for a stray RET if the code shows one of the usual signs of it."""
        z80, rows = self._z80, self._assembly().rows
        pc = z80.return_address if z80.is_interrupted else z80.pc
        if z80.halted and not z80.iff:
            self.warn_of_stray_return("has halted with interrupts off")
        elif z80.memory.startswith(_EMPTY_MEMORY, pc):
            self.warn_of_stray_return("is running through empty memory")
        elif self._entry in rows and pc not in rows and (pc >= RAM or rows.keys().isdisjoint(self._stack())):
            self.warn_of_stray_return("has left its code")
        elif self._entry in self._stack():  # BC holds this at first, so it is often pushed
            self.warn_of_stray_return("has started itself again")
        elif self._usr_sp and self._usr_sp - z80.sp > _DEEP_STACK:
            self.warn_of_stray_return("is filling its stack")

    def _stack(self) -> list[int]:
        """The words that a USR's code has on top of the stack."""
        z80 = self._z80
        slots = range(z80.sp + 2 * z80.is_interrupted, min(self._usr_sp or 0, z80.sp + _STACK_SEARCHED), 2)
        return [word(z80.memory, slot) for slot in slots]

    def warn_of_report(self) -> None:
        """Only assembled code is checked, since compiled programs leave for reports in odd ways."""
        if self._entry in self._assembly().rows:
            self.warn_of_stray_return("has lost its way")

    def warn_of_stray_return(self, outcome: str) -> None:
        """Give a warning if a RET went astray before this outcome.

        Looking takes time, so it is done once for each outcome of a routine.
        """
        if self._stray_return or (self._entry, outcome) in self._looked_at:
            return
        self._looked_at.add((self._entry, outcome))
        if (suspect := self._find_suspect()) and suspect.cause:
            self._stray_return = suspect
            notify(f"{self._describe_call()} {outcome}, after {self._describe(suspect)}")
            if tracer := self._supervisor.code_tracer:
                tracer.note_stray_return(suspect.instruction.time)

    def _find_suspect(self) -> _Suspect | None:
        """The first stray RET since a subroutine returned, or else the last instruction outside the ROM."""
        last = stray = None
        pushes: dict[int, _Ran] = {}  # the instruction that put each word on the stack, by its address
        calls = [] if self._usr_sp is None else [self._usr_sp]  # where the return addresses are
        for ran in self._run_again():
            opcode, is_own = ran.data[0], ran.address >= RAM
            if is_own or not last or last.address < RAM:
                last = ran
            if ran.sp_after == ran.sp - 2 & 0xFFFF:
                pushes[ran.sp_after] = ran
                if opcode in CALLS or opcode in RESTARTS:
                    calls = [*(slot for slot in calls if slot > ran.sp_after), ran.sp_after]
            elif opcode in RETURNS and ran.sp_after != ran.sp:
                push = pushes.get(ran.sp)
                if is_own and ran.sp not in calls and not stray:
                    cause = self._cause_of(ran, push, has_lost_address=ran.sp - 2 in calls)
                    stray = _Suspect(ran, cause) if cause else None
                elif is_own and push and push.data[0] in CALLS and push.address >= RAM:
                    stray = None
                calls = [slot for slot in calls if slot > ran.sp]
        return stray or (last and _Suspect(last))

    def _cause_of(self, ran: _Ran, push: _Ran | None, has_lost_address: bool) -> str:
        """Why a RET took a word that no known call had left. It is empty if that seems to be meant."""
        target, memory = ran.target, self._z80.memory
        if target in landmarks.RETURNS_FROM_CODE or (
            target in self._assembly().rows and target != self._entry
        ):
            return ""
        if has_lost_address or 0 < ran.sp - (self._usr_sp or SIZE) <= _MOST_EXTRA_POPS * 2:
            return "as its return address had been taken off the stack: is there a POP too many?"
        if push:
            return f"left on the stack by {self._describe(_Suspect(push))}: is a POP missing?"
        if memory[target - 3] in CALLS:  # which ran before the frames that are kept
            return ""
        return "which is no return address: does each PUSH have its POP?"

    def _run_again(self) -> Iterator[_Ran]:
        """Each instruction of the frames that are kept. Interrupt routines are left out.

        A frame that comes out differently, as it may if it read a key or the tape, is left out too.
        """
        spare = Z80(self._z80.memory, self._z80.read_port)
        ends = [registers for _, registers in self._states][1:] + [tuple(self._z80.registers)]
        interrupted_sp = None
        for (memory, registers), last_registers in zip(self._states, ends, strict=False):
            spare.set_registers(last_registers)
            end_time, end_pc = spare.time, spare.pc
            spare.memory[:] = memory
            spare.set_registers(registers)
            frame = []
            while (time := spare.time) < end_time:
                pc, sp = spare.pc, spare.sp
                data = read(spare.memory, pc, 4)
                spare.explore(min(end_time, time - time % FRAME + FRAME) if spare.halted else time + 1)
                if interrupted_sp is not None:
                    interrupted_sp = None if spare.sp >= interrupted_sp else interrupted_sp
                elif spare.is_interrupted:
                    interrupted_sp = spare.sp + 2
                    frame.append(_Ran(time, pc, data, sp, interrupted_sp, word(spare.memory, spare.sp)))
                else:
                    frame.append(_Ran(time, pc, data, sp, spare.sp, spare.pc))
            if (spare.time, spare.pc) == (end_time, end_pc):
                yield from frame

    def _describe_call(self) -> str:
        label = self._assembly().label_at(self._entry) if self._usr_sp is not None else None
        place = " at {}:{}".format(*self._place) if self._place else ""
        return printable(self._caller + f" ({label})" * bool(label) + place)

    def _describe(self, suspect: _Suspect) -> str:
        from zxbasic.z80.disassembler import decode

        ran, assembly = suspect.instruction, self._assembly()
        row = assembly.rows.get(ran.address)
        text = f'"{decode(ran.data, ran.address).text}" at {assembly.label_at(ran.address) or ran.address}'
        text += f" ({row.file}:{row.row})" if row else ""
        return printable(text + f", which went to {ran.target}, {suspect.cause}" * bool(suspect.cause))
