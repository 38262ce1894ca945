"""Programs that nobody wrote leave zxbasic in the state that they leave the ROM in."""

import pytest

from tests.conformance.comparison import run_on_rom, run_on_zxbasic
from tests.conformance.generator import THEMES, program

SEEDS = range(6)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("theme", THEMES)
def test_random_program(theme, seed):
    listing, answers = program(theme, seed)
    assert run_on_zxbasic(listing, answers) == run_on_rom(listing, answers), listing


def test_a_seed_gives_one_program():
    assert program("control", 1) == program("control", 1) != program("control", 2)
