"""Running the Z80 on the Spectrum's memory and clock, until it comes back to BASIC."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import ceil

from zxbasic.errors import notify
from zxbasic.machine import sysvars as sv
from zxbasic.machine.clock import FRAME, Clock
from zxbasic.machine.interrupt import Interrupt
from zxbasic.machine.memory import RAM
from zxbasic.machine.ports import Ports
from zxbasic.reports import BasicError, Code
from zxbasic.runtime.machine_code import landmarks
from zxbasic.runtime.machine_code.loaders import listens_to_tape
from zxbasic.runtime.machine_code.z80 import INTERRUPT_LENGTH, Z80
from zxbasic.runtime.state.addresses import WatchedAddresses
from zxbasic.runtime.supervisor import Supervisor, Suspended

_WAYS_OUT = frozenset(
    (
        landmarks.RESET,
        landmarks.NEW,
        landmarks.WAIT_FOR_COMMAND,
        landmarks.SHOW_REPORT,
        landmarks.SHOW_REPORT_A,
    )
)

_RETURNS = (landmarks.AFTER_USR, landmarks.AFTER_CALCULATION)

# For speed, these are looked at once a frame: code may pass them all the time, and to miss one does no harm
_BUSY = (landmarks.AFTER_USR, landmarks.WAIT_FOR_KEY)

# In frames
_BRIEF = 5  # a routine may overrun a limit by this much, since to cut it short ends the run for good
_TIME_TO_FINISH = 25  # after BREAK is pressed: a routine that is cut short may leave things in a mess
_LONG_PRESS = 150  # CAPS SHIFT and SPACE may be a game's keys, so they are BREAK only if they stay down
_LOADER_CHECK, _LONGEST_LISTENING = (
    50,
    150,
)  # how often to look for a tape loader, and how long to let it wait
_ENDLESS = 30_000  # ten minutes in one call use up any limit on statements


@dataclass(eq=False, repr=False)
class Processor:
    """`services` are called when the Z80 reaches their addresses."""

    z80: Z80
    services: Mapping[int, Callable[[], None]]
    memory: bytearray
    clock: Clock
    interrupt: Interrupt
    ports: Ports
    addresses: WatchedAddresses
    supervisor: Supervisor

    def __post_init__(self) -> None:
        self._stops = {*_WAYS_OUT, *_RETURNS, *self.services, landmarks.DISPATCH_STATEMENT}
        self._own_ram, self._basic_ram = memoryview(self.z80.memory)[RAM:], memoryview(self.memory)[RAM:]
        self._frames = self._frames_of_break = self._frames_listening = self._likeliest = 0

    def run(self, home: int | None, most_frames: int | None = None) -> None:
        """Run until BASIC has control again, at the landmark that is left in PC.

        A routine has returned when it reaches AFTER_CALCULATION with the stack pointer at `home`,
        or AFTER_USR on its way there.
        With `most_frames`, nothing outside is attended to, and to take longer is to reach a limit.
        """
        z80 = self.z80
        now = ceil(self.clock.now)
        z80.time = max(now, now - now % FRAME + INTERRUPT_LENGTH)  # this frame's interrupt has been served
        self._frames, self._frames_of_break, self._likeliest = 0, 0, landmarks.AFTER_USR
        self._frames_listening = 0
        self._stops.update(_BUSY)
        self._own_ram[:] = self._basic_ram
        with self.interrupt.disabled(), self.addresses.unwatched():
            try:
                while not self._is_back(home):
                    self._advance(most_frames)
            finally:
                self._basic_ram[:] = self._own_ram

    def _is_back(self, home: int | None) -> bool:
        z80, pc = self.z80, self.z80.pc
        if pc in _RETURNS:
            return z80.sp + landmarks.CALCULATOR_FRAME * (pc == landmarks.AFTER_USR) == home
        if pc == landmarks.DISPATCH_STATEMENT:
            return bool(z80.memory[sv.FLAGS] & sv.RUNNING)  # else the ROM is only checking syntax
        return pc in _WAYS_OUT

    def _advance(self, most_frames: int | None) -> None:
        z80, pc = self.z80, self.z80.pc
        frame_end = (z80.time // FRAME + 1) * FRAME
        if pc not in self._stops:
            z80.run(frame_end, self._stops, self._likeliest)
        else:
            self._pass_stop(pc)
        self._pass_time()
        if z80.time < frame_end:
            return
        self._frames += 1
        self._stops.update(_BUSY)
        if most_frames is None:
            self._attend()
            self._notice_loader()
        elif self._frames > most_frames:
            raise Suspended("limit")

    def _pass_stop(self, pc: int) -> None:
        if service := self.services.get(pc):
            service()
        if self.z80.pc == pc:
            self.z80.step()
        if pc in _BUSY:
            self._stops.remove(pc)
        else:
            self._likeliest = pc  # for speed: code that has printed a character will mostly print another

    @property
    def has_returned(self) -> bool:
        return self.z80.pc in _RETURNS

    def _pass_time(self) -> None:
        clock, outputs = self.clock, self.z80.outputs
        for time, port, value in outputs:
            clock.wait(max(0.0, time - clock.now))
            self.ports.write(port, value)
        outputs.clear()
        clock.wait(max(0.0, self.z80.time - clock.now))

    def _notice_loader(self) -> None:
        if self._frames % _LOADER_CHECK:
            return
        self._frames_listening = self._frames_listening + _LOADER_CHECK if listens_to_tape(self.z80) else 0
        if self._frames_listening >= _LONGEST_LISTENING:
            notify("the program has its own loader, which listens to the tape signal: it needs an emulator")
            raise Suspended("waiting")

    def _attend(self) -> None:
        """Between frames: the front end, the limits and BREAK."""
        supervisor = self.supervisor
        self._basic_ram[:] = self._own_ram
        supervisor.tick()
        self._own_ram[:] = self._basic_ram
        is_endless = self._frames > _ENDLESS and supervisor.counts_statements
        if is_endless or (supervisor.must_stop and self._frames > _BRIEF):
            raise Suspended("limit")
        self._frames_of_break = self._frames_of_break + 1 if supervisor.break_wanted else 0
        if self._frames_of_break > _TIME_TO_FINISH and (
            supervisor.take_break() or self._frames_of_break > _LONG_PRESS
        ):
            raise BasicError(Code.BREAK_INTO_PROGRAM)
