"""Measures a speed-up, by running the original tape and the compiled one on a Z80 with the genuine ROM.

The two runs are given the same keys and answers, and waits take no time. They are lined up by *moments*: each
time that the program reads the keys, beeps, pauses or ends, and each new picture on the screen in between.
"""

from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain, repeat
from random import Random
from typing import NamedTuple

from zxbasic import sysvars as sv
from zxbasic.formats import Tape
from zxbasic.language.charset import ENTER
from zxbasic.machine.clock import FRAME, T_STATES_PER_SECOND
from zxbasic.machine.display import DISPLAY, DISPLAY_END
from zxbasic.machine.keyboard import HALF_ROWS
from zxbasic.machine.memory import RAM, genuine_rom, word
from zxbasic.machine.ports import NO_DEVICE, NO_KEYS
from zxbasic.runtime.usr import landmarks
from zxbasic.runtime.usr.services import load_block
from zxbasic.runtime.usr.typist import is_editing_input, keys_of_answer
from zxbasic.runtime.usr.z80 import Z80
from zxbasic.spectrum import Spectrum
from zxbasic.tools.compile.compiler import CompiledProgram
from zxbasic.z80.names import ROM_ROUTINES

# The original runs for this many seconds of work, or for longer if it has shown nothing lately.
_ENOUGH, _LONGEST = 20, 300
_MOST_EVENTS = 2000
_LEAST_MEASURED = 0.2  # seconds

_LEAVING = "leave_by.returning"  # in runtime/handover.asm
_IDLE_INTERRUPT = b"\xfb\xc9"  # EI, RET: so FRAMES stands still, and RANDOMIZE gives both runs one seed
_KEYS = [
    (row, bit)
    for row, keys in enumerate(HALF_ROWS)
    for bit, key in enumerate(keys)
    if key not in ("CAPS", "SYMBOL")
]


class SpeedUp(NamedTuple):
    """The seconds of work that each program took to reach the same moment."""

    before: float
    after: float
    is_whole_run: bool
    then_differs: bool  # the two screens are not the same at the next event
    left_at: int | None  # the line at which the compiled code left the rest of the run to the ROM

    @property
    def ratio(self) -> float:
        return self.before / self.after


class _Moment(NamedTuple):
    events: int  # how many there have been
    picture: int  # a hash of the screen
    is_event: bool


def measure(
    original: list[bytes],
    compiled: list[bytes],
    answers: Iterable[str] = (),
    programs: Iterable[CompiledProgram] = (),
) -> SpeedUp | None:
    """None if there is too little work to time. INPUT is given the `answers`, and after those, 1.

    `programs` are those on the compiled tape.
    """
    answers = list(answers)
    old, new = _TrialRun(original, answers), _TrialRun(compiled, answers, programs)
    old.run_while(lambda: old.latest < _ENOUGH and old.seconds < _LONGEST and old.events < _MOST_EVENTS)
    if not old.times:
        return None
    last = next(reversed(old.times))
    new.run_while(
        lambda: last not in new.times and new.events <= last.events and new.seconds < old.latest * 1.5
    )

    differing = (each.events for each in new.times if each.is_event and each not in old.times)
    parted = min((count for count in differing if count <= old.events), default=None)
    shared = [each for each in old.times if each in new.times and (parted is None or each.events < parted)]
    if not shared or old.times[shared[-1]] < _LEAST_MEASURED:
        return None
    moment = shared[-1]
    return SpeedUp(
        old.times[moment],
        new.times[moment],
        old.has_ended and moment == last,
        parted is not None,
        new.left_at,
    )


class _TrialRun:
    """One tape on a bare 48K. `times` gives the second at which each moment first came."""

    def __init__(
        self, blocks: list[bytes], answers: list[str], programs: Iterable[CompiledProgram] = ()
    ) -> None:
        zx = Spectrum(model="48")
        zx.load_contents(Tape(blocks, []))
        start = zx.snapshot()
        memory = bytearray((genuine_rom() or b"")[:RAM] + start.ram)
        memory[ROM_ROUTINES["MASK_INT"] : ROM_ROUTINES["MASK_INT"] + len(_IDLE_INTERRUPT)] = _IDLE_INTERRUPT
        self._z80 = Z80(memory, self._read_port)
        for register, value in start.registers.items():
            setattr(self._z80, register, value)
        self._tape = iter(blocks[zx.tape_position :])
        self._answers, self._typing = chain(answers, repeat("1")), deque[int]()
        self._random = Random(0)
        self._key: tuple[int, int] | None = None  # the half-row and the bit of the one that is down
        self._routines: dict[int, Callable[[], None]] = {
            ROM_ROUTINES["KEY_SCAN"]: self._note_event,
            ROM_ROUTINES["PAUSE_1"]: self._skip_wait,
            landmarks.BEEPER: self._skip_wait,
            landmarks.WAIT_FOR_KEY: self._type,
            landmarks.LOAD_BYTES: self._load,
            **dict.fromkeys(
                (landmarks.SHOW_REPORT, landmarks.SAVE_BYTES, landmarks.NEW, landmarks.RESET), self._end
            ),
        }
        self._routines |= {
            each.labels[_LEAVING]: partial(self._note_leaving, each) for each in programs if each.code
        }
        self.left_at: int | None = None
        self._is_repeating = False
        self.times: dict[_Moment, float] = {}
        self.events, self.latest, self.has_ended = 0, 0.0, False

    @property
    def seconds(self) -> float:
        return self._z80.time / T_STATES_PER_SECOND

    def run_while(self, is_wanted: Callable[[], bool]) -> None:
        z80, stops, likeliest = self._z80, set(self._routines), landmarks.SHOW_REPORT
        while not self.has_ended and is_wanted():
            if (pc := z80.pc) in stops:
                likeliest = pc
                self._routines[pc]()
                if z80.pc == pc:
                    z80.step()
            else:
                z80.run(z80.time + FRAME, stops, likeliest)
                z80.outputs.clear()
                self._note(is_event=False)

    def _note(self, is_event: bool) -> None:
        """Once a picture has come round again, pictures no longer tell how far a run has got."""
        moment = _Moment(self.events, hash(bytes(self._z80.memory[DISPLAY:DISPLAY_END])), is_event)
        if moment in self.times:
            self._is_repeating |= moment != next(reversed(self.times))
        elif is_event or not self._is_repeating:
            self.times[moment] = self.latest = self.seconds
            self._is_repeating = False

    def _note_event(self) -> None:
        """The keys change only here, so that both runs see the same ones."""
        self.events += 1
        self._note(is_event=True)
        if self._random.random() < 0.5:
            self._key = self._random.choice(_KEYS) if self._random.random() < 0.7 else None

    def _note_leaving(self, program: CompiledProgram) -> None:
        if program.is_in(self._z80.memory):
            self.left_at = word(self._z80.memory, sv.PPC)

    def _read_port(self, port: int) -> int:
        if port & 1:
            return NO_DEVICE
        is_down = self._key and not port >> 8 + self._key[0] & 1
        return NO_KEYS ^ 1 << self._key[1] if self._key and is_down else NO_KEYS

    def _skip_wait(self) -> None:
        self._note_event()
        self._z80.leave_routine()

    def _type(self) -> None:
        memory = self._z80.memory
        if not self._typing and is_editing_input(memory):
            self._typing.extend(keys_of_answer(memory, next(self._answers)))
        memory[sv.LAST_K] = self._typing.popleft() if self._typing else ENTER
        memory[sv.FLAGS] |= sv.NEW_KEY

    def _load(self) -> None:
        if (block := next(self._tape, None)) is None:
            self._end()
        else:
            load_block(self._z80, block)

    def _end(self) -> None:
        self._note_event()
        self.has_ended = True
