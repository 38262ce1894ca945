"""The I/O ports: the ULA on every even one, the sound chip, and a Kempston joystick if one is attached."""

from collections.abc import Iterable

from zxbasic.machine.beeper import Beeper
from zxbasic.machine.board import Board
from zxbasic.machine.clock import Clock
from zxbasic.machine.keyboard import Keyboard
from zxbasic.machine.sound_chip import ADDRESS_LINES, SELECT_PORT, SoundChip

JOYSTICK_BITS = {"right": 1, "left": 2, "down": 4, "up": 8, "fire": 16}

_ULA = 254
NO_KEYS = 191  # an issue 3 board with a silent EAR socket
NO_DEVICE = 255
_KEMPSTON_LINE = 0x20  # the interface answers any port with this address line low
_SOUND_CHIP_LINE = 0x8000
_LOW_LINES = 0x03  # the ULA answers if address line 0 is low; paging and the sound chip need line 1 low
_SPEAKER = 0x10


class Ports:
    """What IN reads and OUT writes, from BASIC or from machine code."""

    def __init__(
        self,
        clock: Clock,
        keyboard: Keyboard,
        beeper: Beeper,
        sound_chip: SoundChip,
        kempston: bool,
        board: Board,
    ) -> None:
        self.board, self.sound_chip = board, sound_chip
        self._clock, self._keyboard, self._beeper, self.has_kempston = clock, keyboard, beeper, kempston
        self.joystick = 0
        self.border = 7
        self.pending: list[tuple[int, int, int]] = []  # the Z80's OUTs that have not been written yet

    def push_joystick(self, directions: Iterable[str]) -> None:
        pushed = set(directions)
        if unknown := pushed - JOYSTICK_BITS.keys():
            raise ValueError(f"a joystick has no {min(unknown)!r}: use {', '.join(JOYSTICK_BITS)}")
        self.joystick = sum(JOYSTICK_BITS[direction] for direction in pushed)

    def read(self, port: int) -> int:
        if not port & 1:
            return NO_KEYS ^ self._keyboard.read(port >> 8)
        if self.has_kempston and not port & _KEMPSTON_LINE:
            return self.joystick
        if port & ADDRESS_LINES == SELECT_PORT and self.board.model.has_sound_chip:
            return self.sound_chip.read(self.pending)
        return NO_DEVICE

    def reset(self) -> None:
        """A white border, and a silent sound chip."""
        self.border = 7
        self.sound_chip.load(self._clock.seconds)

    def set_border(self, colour: int) -> None:
        """The border shares its port with the speaker, so this also turns that off."""
        self.write(_ULA, colour)

    def write(self, port: int, value: int) -> None:
        if not port & 1:
            self.border = value & 7
            self._beeper.set_level(self._clock.seconds, bool(value & _SPEAKER))
        if port & _SOUND_CHIP_LINE:  # on a 48K too, as if it had an add-on that cannot be read
            self.sound_chip.write_port(self._clock.seconds, port, value)
        self.board.write_port(port, value)

    def write_in_turn(self, outputs: Iterable[tuple[int, int, int]]) -> None:
        """Make some OUTs, each a T-state, a port and a value. The clock moves on as they are made."""
        ula_value = None  # what the last OUT wrote, if it reached only the ULA
        for time, port, value in outputs:
            is_ula_alone = port & _LOW_LINES == _ULA & _LOW_LINES
            if not is_ula_alone or value != ula_value:  # for speed: beeper music repeats many values
                self._clock.wait_until(time)
                self.write(port, value)
                ula_value = value if is_ula_alone else None
