"""The models of Spectrum, each as one row of the facts in which they differ."""

from collections.abc import Mapping
from typing import NamedTuple

from zxbasic.reports import REPORTS, REPORTS_OF_128_BASIC

_HERTZ_OF_48K = 3_500_000


class Model(NamedTuple):
    """A machine, and the BASIC that it is running."""

    name: str  # as `--model` spells it
    basic: str  # "48" or "128": which keywords and statements it has
    hertz: int  # of the Z80
    frame: int  # T-states from one interrupt to the next
    rom: str  # SkoolKit's name for the ROM that PEEK and machine code find
    reports: Mapping[int, tuple[str, str]]  # the letter and message for each code
    copyright: bytes  # what it shows after NEW
    has_banks: bool = False  # 128K of memory, paged through a port
    has_sound_chip: bool = False
    has_zx_printer: bool = True  # otherwise LPRINT uses the serial port, and the buffer holds other things

    def duration(self, t_states: int) -> int:
        """How long so many of its T-states last on the clock, which counts those of the 48K."""
        return t_states * _HERTZ_OF_48K // self.hertz


SPECTRUM_48 = Model("48", "48", _HERTZ_OF_48K, 69888, "48.rom", REPORTS, b"\x7f 1982 Sinclair Research Ltd")
SPECTRUM_128_IN_48_BASIC = SPECTRUM_48._replace(
    name="128", hertz=3_546_900, frame=70908, rom="128-1.rom", has_banks=True, has_sound_chip=True
)
SPECTRUM_128 = SPECTRUM_128_IN_48_BASIC._replace(
    basic="128",
    reports=REPORTS | REPORTS_OF_128_BASIC,
    copyright=b"\x7f 1986 Sinclair Research Ltd",
    has_zx_printer=False,
)

MODELS = {model.name: model for model in (SPECTRUM_48, SPECTRUM_128)}  # as each is when switched on


def model_named(name: str | int) -> Model:
    """The model with a name, or else ValueError. "128K" and 128 will do for "128"."""
    if model := MODELS.get(str(name).upper().removesuffix("K")):
        return model
    raise ValueError(f"there is no model {name!r}: choose {' or '.join(MODELS)}")
