"""From BEEP's duration and pitch to the square wave that the ROM plays."""

from zxbasic.arithmetic.number import Number, from_hex
from zxbasic.arithmetic.operators import add, divide, multiply, subtract
from zxbasic.arithmetic.rounding import floor, round_unsigned
from zxbasic.reports import BasicError, Code

_MIDDLE_OCTAVE = [  # hertz, from C to B
    from_hex(note)
    for note in (
        *("8902D01286", "890A976075", "8912D5171F", "891B904102", "8924D053CA", "892E9D36B1"),
        *("8938FF493E", "8943FF6A73", "894FA70054", "895C000000", "896914F624", "8976F11005"),
    )
]
_RISE_PER_SEMITONE = from_hex("7C6C981FF5")  # the ROM interpolates linearly between two notes
_LOWEST_PITCH, _HIGHEST_PITCH = -60, 127
_MOST_SECONDS = 10

# A cycle takes 236 T-states, and 8 more for each count of the delay loop.
_CYCLE_T_STATES = 236
_COUNT_T_STATES = 8
_COUNTS_PER_SECOND = 437500.0
_COUNTS_ALLOWED_FOR_CYCLE = 30.125


def beep_parameters(duration: Number, pitch: Number) -> tuple[int, int] | None:
    """The number of cycles and the period of each in T-states, or None if nothing sounds."""
    cycles, delay = beeper_operands(duration, pitch)
    return (cycles, _CYCLE_T_STATES + _COUNT_T_STATES * delay) if cycles else None


def beeper_operands(duration: Number, pitch: Number) -> tuple[int, int]:
    """The number of cycles, and the count of the delay loop in each."""
    hertz = _frequency(pitch)
    round_unsigned(duration, _MOST_SECONDS)
    delay = round_unsigned(subtract(divide(_COUNTS_PER_SECOND, hertz), _COUNTS_ALLOWED_FOR_CYCLE))
    return round_unsigned(multiply(duration, hertz)), delay


def _frequency(pitch: Number) -> Number:
    semitones = floor(pitch)
    if type(semitones) is not int or not _LOWEST_PITCH <= semitones <= _HIGHEST_PITCH:
        raise BasicError(Code.INTEGER_OUT_OF_RANGE)
    octave, note = divmod(semitones, len(_MIDDLE_OCTAVE))
    sharpening = add(multiply(subtract(pitch, semitones), _RISE_PER_SEMITONE), 1)
    return multiply(sharpening, _MIDDLE_OCTAVE[note]) * 2.0**octave
