"""BEEP hands the beeper the ROM's cycles and period."""

from tests.arithmetic.operands import Operands, outcome
from tests.rom.calculator import calculator
from zxbasic.arithmetic import beep_parameters, pack


def rom_parameters(duration, pitch):
    registers = calculator().beep(pack(duration), pack(pitch))
    return registers and (registers[0] + 1, 8 * registers[1] + 236)


def assert_beeps_as_rom(*operands):
    assert outcome(beep_parameters, *operands) == outcome(rom_parameters, *operands), operands


def test_a_second_of_middle_c():
    assert beep_parameters(1, 0) == (262, 13372)


def test_every_whole_pitch():
    for pitch in range(-130, 131):
        assert_beeps_as_rom(1, pitch)


def test_any_duration_and_pitch():
    operands = Operands("beep")
    for _ in range(1000):
        assert_beeps_as_rom(operands.between(-1, 11), operands.between(-62, 72))
        assert_beeps_as_rom(operands.number(), operands.number())
