"""The sound chip's ports, from BASIC and from machine code."""

import pytest

from zxbasic import Spectrum

# LD BC,65533; LD A,1; OUT (C),A; LD B,191; LD A,250; OUT (C),A; LD B,255; IN C,(C); LD B,0; RET
WRITE_AND_READ = bytes.fromhex("01fdff 3e01 ed79 06bf 3efa ed79 06ff ed48 0600 c9")


def written(zx):
    return [(register, value) for _, register, value in zx.ay]


def test_writes_are_timed_from_the_start_of_their_run():
    zx = Spectrum()
    zx.enter("PAUSE 100")
    zx.enter("PAUSE 50: OUT 65533,8: OUT 49149,255")
    assert zx.ay == [(pytest.approx(1, abs=0.03), 8, 255)]


@pytest.mark.parametrize(
    ("select", "data", "is_heard"),
    [(49153, 32769, True), (65532, 49148, True), (65535, 49149, False), (32765, 49149, False)],
)
@pytest.mark.filterwarnings("ignore:.*tries to page")
def test_only_three_address_lines_count(select, data, is_heard):
    zx = Spectrum()
    zx.enter(f"OUT {select},3: OUT {data},9: OUT 49151,1: OUT 16381,2")
    assert written(zx) == [(3 if is_heard else 0, 9)]


def test_only_the_sound_registers_are_recorded():
    zx = Spectrum()
    zx.enter("FOR r=12 TO 18: OUT 65533,r: OUT 49149,r: NEXT r")
    assert written(zx) == [(12, 12), (13, 13)]


@pytest.mark.parametrize(("model", "read"), [("48", 255), ("128", 10)])
def test_only_the_128k_can_read_a_register(model, read):
    zx = Spectrum(model=model)
    assert zx.enter("OUT 65533,3: OUT 49149,250: PRINT IN 65533'IN 49149").output == f"{read}\n255\n"
    zx.memory[40000 : 40000 + len(WRITE_AND_READ)] = WRITE_AND_READ
    assert zx.enter("PRINT USR 40000").output == f"{read}\n"
    assert written(zx) == [(3, 250), (1, 250)]


def test_a_note_outlasts_its_program_until_new():
    zx = Spectrum()
    zx.enter("OUT 65533,8: OUT 49149,15")
    assert zx.copy().ay_state.registers[8] == 15
    zx.enter("NEW")
    assert zx.ay_state.registers[8] == 0
