"""The members of `Spectrum` that show what a program has done: its screen, sound, printing and tape."""

import os
from typing import TYPE_CHECKING

from zxbasic.machine import display
from zxbasic.machine.beeper import Tone
from zxbasic.machine.clock import FLASH_FRAMES
from zxbasic.machine.memory import UDG_COUNT, word
from zxbasic.machine.printer import Printer
from zxbasic.machine.sound_chip import ChipState, RegisterWrite
from zxbasic.runtime.assembly import Assembly
from zxbasic.sysvars import UDG

if TYPE_CHECKING:
    from zxbasic.machine.speech import Utterance


class Outputs:
    """A base class of `Spectrum`. Reading these does not disturb a run."""

    _parts: Assembly

    @property
    def display(self) -> bytes:
        """The display file and the attributes: 6,912 bytes."""
        return bytes(self._parts.memory[display.DISPLAY : display.DISPLAY_END])

    @property
    def border(self) -> int:
        return self._parts.ports.border

    @property
    def flash(self) -> bool:
        """Whether flashing cells have their ink and paper exchanged at this moment."""
        return bool(self._parts.clock.frame & FLASH_FRAMES)

    @property
    def seconds(self) -> float:
        """Time on the Spectrum's clock since it was made."""
        return self._parts.clock.seconds

    @property
    def frames(self) -> int:
        """How many frames have begun since it was made. Unlike FRAMES, this never stops or is POKEd."""
        return self._parts.clock.frame

    @property
    def tones(self) -> list[Tone]:
        """Each BEEP as the ROM plays it. Starts count from the start of its run."""
        return list(self._parts.beeper.tones)

    @property
    def ay(self) -> list[RegisterWrite]:
        """The seconds, register and value of each write to the sound chip, counted as `tones` are."""
        return list(self._parts.sound_chip.writes)

    @property
    def ay_state(self) -> ChipState:
        """The sound chip's registers and envelope at this moment."""
        return self._parts.sound_chip.state.at(self.seconds)

    @property
    def speech(self) -> "list[Utterance]":
        """What the Currah MicroSpeech has been given to say."""
        return list(self._parts.currah.utterances) if self._parts.currah else []

    @property
    def printer(self) -> Printer:
        return self._parts.printer

    @property
    def tape(self) -> list[bytes]:
        """The blocks of the inserted tape, with all that SAVE has added. See `formats.tap_bytes`."""
        return list(self._parts.deck.blocks)

    @property
    def tape_position(self) -> int:
        """How many of the tape's blocks have been played."""
        return self._parts.deck.position

    @property
    def loaded_files(self) -> list[str]:
        """The files that LOAD has found in a folder, except those that SAVE has written to."""
        return self._parts.deck.loaded_files

    @property
    def question(self) -> str:
        """What the current INPUT has printed."""
        return self._parts.channels.lower.text

    def read_output(self) -> str:
        """The text printed to the upper screen since the last call."""
        return self._parts.channels.upper.transcript.read()

    @property
    def fonts(self) -> list[bytes]:
        """The font that CHARS points to, then others that the program has printed with: 768 bytes each."""
        return self._parts.glyphs.fonts()

    def screen_text(self) -> list[str]:
        """The screen as 24 strings. UDGs are circled capitals; a cell that is no character is shaded."""
        graphics = self._parts.addresses.look(word(self._parts.memory, UDG), 8 * UDG_COUNT)
        return display.read_text(self.display, graphics, self.fonts)

    def screenshot(self, path: str | os.PathLike[str], scale: int = 1) -> None:
        """Write the screen and its border as a PNG."""
        from zxbasic.writing import write_output

        write_output(path, self._png(scale))

    def _repr_png_(self) -> bytes:
        return self._png(scale=2)

    def _png(self, scale: int) -> bytes:
        from zxbasic.pictures.rendering import image, png

        return png(image(self.display, self.border, self.flash, scale))
