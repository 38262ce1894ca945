"""The ROM routines that need the outside world: tape, printer, keys, and the records of print and sound.

Each is called with the Z80 at the routine, and either records the call or does the work itself. One that
suspends the run has changed nothing, and is called again when the run is resumed.
"""

from collections.abc import Callable
from functools import partial, reduce
from operator import xor

from zxbasic import sysvars as sv
from zxbasic.errors import ZXBasicError, notify
from zxbasic.formats import trdos
from zxbasic.formats.tape import NAME_LENGTH, Header, loads
from zxbasic.language.charset import AT, ENTER
from zxbasic.machine import memory as ram
from zxbasic.machine.beeper import Beeper, Tone
from zxbasic.machine.clock import T_STATES_PER_SECOND, Clock
from zxbasic.machine.deck import Deck
from zxbasic.machine.display import COLUMNS
from zxbasic.machine.keyboard import Keyboard
from zxbasic.machine.printer import Printer
from zxbasic.reports import BasicError, Code
from zxbasic.runtime import MachinePart
from zxbasic.runtime.routines.output.devices import Transcript
from zxbasic.runtime.state.progress import Progress
from zxbasic.runtime.supervisor import Supervisor
from zxbasic.runtime.suspension import Suspended
from zxbasic.runtime.usr import landmarks
from zxbasic.runtime.usr.compiled_text import TEXT_POINTS, TEXT_TABLE, text_points
from zxbasic.runtime.usr.typist import Typist, is_editing_input
from zxbasic.runtime.usr.z80 import Z80

_CARRY = 0x01
_ANY_NAME = 0xFF  # the first character of a name that was left empty
_SPARE_BYTE = 0xFF  # fills the end of the 48K's ROM


class Services(MachinePart):
    """Does or records the work of some ROM routines. `routines` has the method for each address."""

    z80: Z80
    clock: Clock
    keyboard: Keyboard
    beeper: Beeper
    printer: Printer
    deck: Deck
    progress: Progress
    supervisor: Supervisor
    transcript: Transcript
    typist: Typist

    def __post_init__(self) -> None:
        self._header: Header | None = None  # saved, and waiting for its data
        self.routines: dict[int, Callable[[], None]] = {
            ram.PRINT_OUT: self._note_character,
            landmarks.CLEAR_SCREEN: partial(self.transcript.note, AT),
            landmarks.PRINT_DOTS: self._print_dots,
            landmarks.BEEPER: self._note_tone,
            landmarks.WAIT_FOR_KEY: self._wait_for_key,
            landmarks.PAUSE_COUNTS: self._pause,
            landmarks.LOOK_FOR_FILE: self._cue_file,
            landmarks.LOAD_BYTES: self._load_bytes,
            landmarks.AFTER_BLOCK: self._follow_compiled_text,
            landmarks.SAVE_BYTES: self._save_bytes,
            **dict.fromkeys(landmarks.TO_FIRST_ROM, self._stay_in_second_rom),
            **{address: partial(trdos.refuse_call, address) for address in trdos.ENTRY_POINTS},
        }

    def _stay_in_second_rom(self) -> None:
        """Send code that enters 128 BASIC to the same point in 48 BASIC, where zxbasic takes over."""
        if self.z80.memory[self.z80.pc] != _SPARE_BYTE:
            self.z80.pc = landmarks.TO_FIRST_ROM[self.z80.pc]

    def _note_character(self) -> None:
        """Record a printed character. For a keyword or a tab, the ROM comes here again with each one."""
        memory, code = self.z80.memory, self.z80.a
        is_elsewhere = memory[sv.TV_FLAG] & sv.LOWER_SCREEN_IN_USE or memory[sv.FLAGS] & sv.PRINTER_IN_USE
        if not is_elsewhere:
            self.transcript.note(code)

    def _follow_compiled_text(self) -> None:
        """Record what newly loaded compiled code prints. For speed, it is skipped if the screen is shown."""
        table = -1 if self.supervisor.is_watched else self.z80.memory.find(TEXT_TABLE, ram.RAM)
        while table >= 0:
            for address, label in text_points(self.z80.memory, table):
                self.routines[address] = partial(self._note_compiled_text, table, label)
            table = self.z80.memory.find(TEXT_TABLE, table + 1)

    def _note_compiled_text(self, table: int, label: str) -> None:
        if self.z80.memory.startswith(TEXT_TABLE, table):  # or else other code has taken its place
            self.transcript.note(TEXT_POINTS[label](self.z80))

    def _print_dots(self) -> None:
        """One row of the printer's dots, from HL."""
        self.printer.feed([ram.read(self.z80.memory, self.z80.hl, COLUMNS)], [])
        self.z80.hl += COLUMNS
        self.z80.leave_routine()

    def _note_tone(self) -> None:
        """Record a call of the ROM's BEEPER. The sound itself comes from that routine's OUTs."""
        z80 = self.z80
        if z80.return_address != landmarks.AFTER_KEY_CLICK:
            period = (8 * z80.hl + 236) / T_STATES_PER_SECOND
            self.beeper.tones.append(
                Tone(self.clock.seconds - self.progress.began, (z80.de + 1) * period, 1 / period)
            )

    def _wait_for_key(self) -> None:
        is_prompt = self.z80.return_address in landmarks.AFTER_PROMPTS
        if not is_prompt and is_editing_input(self.z80.memory):
            self.typist.type_into_editor(self.z80.memory)
        elif not self.supervisor.has_viewer if is_prompt else self._skips_wait():
            self.z80.memory[sv.LAST_K] = ENTER
            self.z80.memory[sv.FLAGS] |= sv.NEW_KEY

    def _pause(self) -> None:
        if not self.z80.bc and self._skips_wait():
            self.z80.memory[sv.FLAGS] |= sv.NEW_KEY

    def _skips_wait(self) -> bool:
        """Whether a wait for a key is to end at once. If no key can come, the run is left waiting."""
        if self.supervisor.skip_waits:
            return True
        if self.supervisor.has_keys or self.keyboard.held or self.z80.memory[sv.FLAGS] & sv.NEW_KEY:
            return False
        raise self.supervisor.no_key_can_come()

    def _cue_file(self) -> None:
        """Let a LOAD that the ROM runs, as it does for a compiled program, find a file in the folders."""
        if self.deck.has_folders:
            wanted = ram.read(self.z80.memory, self.z80.ix, 1 + NAME_LENGTH)
            self.supervisor.note_unrepeatable()
            try:
                self.deck.cue(wanted[0], None if wanted[1] == _ANY_NAME else wanted[1:], chained=True)
            except ZXBasicError as error:
                notify(str(error).partition("\n")[0])

    def _load_bytes(self) -> None:
        block = self.deck.play()
        if block is None:
            notify("machine code wants to load a block, and the tape has no more")
            raise Suspended("waiting")
        load_block(self.z80, block)

    def _save_bytes(self) -> None:
        """Save DE bytes from IX, after the flag byte in A."""
        z80 = self.z80
        block = bytes([z80.a]) + ram.read(z80.memory, z80.ix, z80.de)
        self._save(block + bytes([reduce(xor, block)]))
        z80.ix, z80.de = z80.ix + z80.de + 1, 0xFFFF
        _finish(z80, carry=True)

    def _save(self, block: bytes) -> None:
        deck = self.deck
        if deck.save_dir is None:
            deck.blocks.append(block)
            return
        self.supervisor.note_unrepeatable()
        header, self._header = self._header, None if self._header else Header.parse(block)
        try:
            if header:
                deck.record(header, block)
            elif not self._header:
                notify("machine code saved a block with no header: it is on the tape, but in no file")
                deck.blocks.append(block)
        except ZXBasicError as error:
            notify(f"SAVE failed, and nothing in memory is lost: {error}")
            raise BasicError(Code.BREAK_CONT_REPEATS) from None


def load_block(z80: Z80, block: bytes) -> None:
    """Load DE bytes at IX, or verify them. By LOAD_BYTES, the flag byte and that choice are in AF'."""
    if not block or block[0] != z80.af2 >> 8:
        return _finish(z80, carry=False)
    data, is_good = block[1 : z80.de + 1], loads(block, block[0], z80.de)
    if z80.af2 & _CARRY:
        ram.write(z80.memory, z80.ix, data)
    else:
        is_good &= ram.read(z80.memory, z80.ix, len(data)) == data
    z80.ix, z80.de = z80.ix + len(data), z80.de - len(data)
    return _finish(z80, carry=is_good)


def _finish(z80: Z80, carry: bool) -> None:
    z80.f = z80.f & ~_CARRY | carry
    z80.leave_routine()
