"""Running the Z80 on the Spectrum's memory and clock, until it comes back to BASIC."""

from collections.abc import Callable, Mapping
from itertools import count
from math import inf
from typing import NoReturn

from zxbasic import sysvars as sv
from zxbasic.errors import notify
from zxbasic.machine.clock import FRAME, Clock
from zxbasic.machine.interrupt import Interrupt
from zxbasic.machine.ports import NO_DEVICE, NO_KEYS, Ports
from zxbasic.reports import BasicError, Code
from zxbasic.runtime import MachinePart
from zxbasic.runtime.state.addresses import WatchedAddresses
from zxbasic.runtime.supervisor import CodeTracer, Supervisor
from zxbasic.runtime.suspension import Suspended
from zxbasic.runtime.usr import landmarks
from zxbasic.runtime.usr.crashes import Crash, CrashFinder
from zxbasic.runtime.usr.z80 import INTERRUPT_LENGTH, Z80

# Where code that does not return goes back into the ROM's BASIC
_ENTRIES_TO_BASIC = frozenset(
    (
        *landmarks.FRESH_STARTS,
        landmarks.WAIT_FOR_COMMAND,
        landmarks.SHOW_REPORT,
        landmarks.SHOW_REPORT_A,
    )
)

# For speed, the Z80 stops here only once a frame. Code that waits for a key passes it all the time.
_OFTEN_PASSED = landmarks.WAIT_FOR_KEY

# In frames
_BRIEF = 1  # a routine may overrun a limit by so much, so that a run mostly stops between statements
_UNRESUMABLE = 500  # or by this much, if a run that stopped inside it could not be resumed
_TIME_TO_FINISH = 25  # after BREAK is pressed: a routine that is cut short may leave things in a mess
_LONG_PRESS = 150  # CAPS SHIFT and SPACE may be a game's keys, so they are BREAK only if they stay down
_ENDLESS = 30_000  # ten minutes in one call count as reaching any limit on statements
_LOADER_CHECK = 50  # how often to look for a tape loader
_LONGEST_LISTENING = 150  # and how long to let one wait


class Processor(MachinePart):
    """Runs the Z80 a frame at a time, and calls each of `services` when it reaches that address."""

    z80: Z80
    services: Mapping[int, Callable[[], None]]
    memory: bytearray
    clock: Clock
    interrupt: Interrupt
    ports: Ports
    addresses: WatchedAddresses
    supervisor: Supervisor
    crashes: CrashFinder

    def __post_init__(self) -> None:
        self._stops = {*_ENTRIES_TO_BASIC, *landmarks.RETURNS_FROM_CODE, *self.services}
        self._stops.add(landmarks.DISPATCH_STATEMENT)
        self.crash: Crash | None = None
        self.traceable_until = 0  # the T-state that code which a tracer could follow has last run up to
        self.return_sp: int | None = None
        self._can_wait = False
        self._frames = self._frames_of_break = self._frames_listening = self._likeliest = 0

    def start(self, return_sp: int | None, can_wait: bool = False) -> None:
        """Give the machine to the Z80, whose registers are set. `can_wait` says that `run` can be resumed.

        A routine has returned when it reaches AFTER_CALCULATION with the stack pointer at `return_sp`, or
        AFTER_USR on its way there. Code with no `return_sp` never returns.
        """
        now = self.clock.now
        self.z80.time = max(now, now - now % FRAME + INTERRUPT_LENGTH)  # past this frame's interrupt
        self.return_sp, self._can_wait = return_sp, can_wait
        self._frames = self._frames_of_break = self._frames_listening = 0
        self._likeliest = landmarks.AFTER_USR
        self._stops.add(_OFTEN_PASSED)
        self.interrupt.disable()  # the Z80 serves them itself

    def run(self) -> None:
        """Run until BASIC has control again, at the landmark that is left in PC. This may be suspended."""
        supervisor, endless = self.supervisor, self._frames + _ENDLESS
        is_new = not self.crashes.has_state or self.z80.memory != self.memory  # it may have been POKEd
        self._copy_memory_to_z80()
        if is_new:
            self.crashes.keep_state()
        crash, self.crash = self.crash, None  # if there is one, the run has been stopped at it
        try:
            while not self._is_back():
                crash, tracer = None, self._tracer
                if supervisor.witness or tracer:
                    self._heed_tools(tracer)
                may_stop = self._frames > (_BRIEF if self._can_wait else _UNRESUMABLE)
                may_stop = may_stop and (self._can_wait or not supervisor.is_only_pausing)
                is_endless = self._frames > endless and supervisor.limits_only_statements
                if is_endless:
                    supervisor.stop()
                if is_endless or (may_stop and supervisor.must_stop):
                    raise Suspended
                if self._advance(supervisor.deadline if may_stop else inf, tracer):
                    self._end_frame()
                    self._notice_loader()
            self.crash = crash or (None if self.has_returned else self.crashes.crash())
            must_stop = not crash and self._tracer and self._tracer.stops_at_end()
            if self.crash and (must_stop or supervisor.forbids_crash):
                self._pause()
        finally:
            self.memory[:] = self.z80.memory
            if self._can_wait:
                self.traceable_until = self.z80.time

    @property
    def _tracer(self) -> CodeTracer | None:
        return self.supervisor.code_tracer if self._can_wait else None

    def _heed_tools(self, tracer: CodeTracer | None) -> None:
        """Before an instruction: suspend the code if the witness or the tracer wants that."""
        if self._can_wait and self.supervisor.must_visit_in_code and not self.supervisor.must_stop:
            raise Suspended
        if tracer and (self.z80.time >= tracer.due or self.z80.pc in tracer.addresses):
            self.memory[:] = self.z80.memory
            if tracer.stops_before():
                self._pause()

    def _pause(self) -> NoReturn:
        self.supervisor.pause()
        raise Suspended

    def run_unsupervised(self, most_frames: int) -> bool:
        """Run with no front end, limits or BREAK. Says whether the code returned within that time."""
        self._copy_memory_to_z80()
        try:
            while not self._is_back() and self._frames <= most_frames:
                self._advance()
        finally:
            self.memory[:] = self.z80.memory
        return self._frames <= most_frames and self.has_returned

    def forget_crash(self) -> None:
        """Forget any warnings too, so that they may be given again."""
        self.crash = None
        self.crashes.forget_warnings()

    def finish(self) -> None:
        """Give the machine back to BASIC."""
        self.addresses.watch_again()
        self.interrupt.enable()

    def _copy_memory_to_z80(self) -> None:
        self.addresses.stop_watching()
        self.z80.memory[:] = self.memory

    def _is_back(self) -> bool:
        z80, pc = self.z80, self.z80.pc
        if pc in landmarks.RETURNS_FROM_CODE:
            return z80.sp + landmarks.CALCULATOR_FRAME * (pc == landmarks.AFTER_USR) == self.return_sp
        if pc == landmarks.DISPATCH_STATEMENT:
            return bool(z80.memory[sv.FLAGS] & sv.RUNNING)  # else the ROM is only checking syntax
        return pc in _ENTRIES_TO_BASIC

    def _advance(self, deadline: float = inf, tracer: CodeTracer | None = None) -> bool:
        """Run to the next stop, the deadline or the end of the frame. Says whether the frame has ended."""
        z80, pc = self.z80, self.z80.pc
        frame_end = (z80.time // FRAME + 1) * FRAME
        if pc in self._stops:
            self._pass_stop(pc)
        elif not tracer:
            z80.run(int(min(frame_end, deadline)), self._stops, self._likeliest)
        elif z80.time >= tracer.due or pc in tracer.addresses:
            z80.step()
        else:
            stops = self._stops.union(tracer.addresses) if tracer.addresses else self._stops
            z80.run(int(min(frame_end, deadline, tracer.due)), stops, self._likeliest)
        self._pass_time()
        if z80.time < frame_end:
            return False
        self._frames += 1
        self._stops.add(_OFTEN_PASSED)
        return True

    def _pass_stop(self, pc: int) -> None:
        if service := self.services.get(pc):
            service()
            self._stops.update(self.services if pc == landmarks.AFTER_BLOCK else ())  # which may add some
        if self.z80.pc == pc:
            self.z80.step()
        if pc == _OFTEN_PASSED:
            self._stops.remove(pc)
        else:
            self._likeliest = pc  # for speed: code that has printed a character will mostly print another

    @property
    def has_returned(self) -> bool:
        return self.z80.pc in landmarks.RETURNS_FROM_CODE

    def _pass_time(self) -> None:
        try:
            self.ports.write_in_turn(self.z80.outputs)
        finally:
            self.z80.outputs.clear()
        self.clock.wait_until(self.z80.time)

    def _notice_loader(self) -> None:
        if self._frames % _LOADER_CHECK:
            return
        self._frames_listening = self._frames_listening + _LOADER_CHECK if listens_to_tape(self.z80) else 0
        if self._frames_listening >= _LONGEST_LISTENING:
            notify("the program has its own loader, which listens to the tape signal: it needs an emulator")
            raise Suspended("waiting")

    def _end_frame(self) -> None:
        """Call the front end, which may look at memory and POKE it, and heed BREAK."""
        supervisor = self.supervisor
        self.memory[:] = self.z80.memory
        self.crashes.warn_if_lost()
        supervisor.tick()
        self.z80.memory[:] = self.memory
        self.crashes.keep_state()
        self._frames_of_break = self._frames_of_break + 1 if supervisor.break_wanted else 0
        if self._frames_of_break > _TIME_TO_FINISH and (
            supervisor.take_break() or self._frames_of_break > _LONG_PRESS
        ):
            self.crashes.warn_of_report()
            raise BasicError(Code.BREAK_INTO_PROGRAM)


# Noticing machine code that times the tape's signal itself. There is none, so it would wait for ever.
#
# The EAR socket shares its port with the keyboard, and games read that port just as often. So the code is
# tried on a spare Z80 for one frame with each kind of input, to see which of them it responds to.

_EAR = 0x40
_KEYS = (0x0E, 0x10)  # all but SPACE's bit, which loaders read for BREAK
_FEWEST_READS = 100  # in a frame; the ROM's loader makes over 1,000
_READS_IN_PULSE = 30


def listens_to_tape(z80: Z80) -> bool:
    """Whether the code keeps reading the port, and goes another way for the EAR socket but not for a key."""
    reads, in_silence = _trial(z80, 0)
    return (
        reads >= _FEWEST_READS
        and _trial(z80, _EAR)[1] != in_silence
        and all(_trial(z80, keys)[1] == in_silence for keys in _KEYS)
    )


def _trial(z80: Z80, bits: int) -> tuple[int, set[int]]:
    """How often the code reads the port while these bits go on and off, and the addresses that it visits."""
    reads = count()

    def read_port(port: int) -> int:
        return NO_DEVICE if port & 1 else NO_KEYS ^ bits * (next(reads) // _READS_IN_PULSE % 2)

    spare = Z80(z80.memory, read_port)
    spare.registers[:] = z80.registers
    spare.time = INTERRUPT_LENGTH  # so that no interrupt comes, to scan the keys
    visited = spare.explore(until=FRAME - INTERRUPT_LENGTH)
    return next(reads), visited
