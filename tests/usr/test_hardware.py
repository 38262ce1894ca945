"""Time, keys, interrupts, sound and the tape, while machine code runs; and the ways to stop it."""

from itertools import pairwise

import pytest

import zxbasic
from tests.usr.bench import ORIGIN, Watcher, place, spectrum
from zxbasic.formats import tap_bytes
from zxbasic.formats.tape import data_block
from zxbasic.machine.beeper import Edge
from zxbasic.machine.clock import FRAME_SECONDS, T_STATES_PER_SECOND
from zxbasic.runtime.usr import processor

CALL = "10 PRINT USR 40000"
FOR_EVER = "f3 18fe"
COUNTER = 50000
MODE_2 = "3efd ed47 ed5e "  # the vector is at 65023


def with_interrupt_routine(zx, code="f5 e5 2150c3 34 e1 f1 c33800"):
    """Unless given another, it adds one to COUNTER and goes on to the ROM's."""
    place(zx.memory, "28a0", 65023)
    place(zx.memory, code, 41000)
    return zx


def test_time_and_frames_count():
    result = spectrum("10 LET t=PEEK 23672: LET r=USR 40000: PRINT PEEK 23672-t", "0632 76 10fd c9").run()
    assert result.output == "50\n"
    assert result.seconds == pytest.approx(50 * FRAME_SECONDS, abs=FRAME_SECONDS)


def test_frames_stop_while_interrupts_are_off():
    result = spectrum("10 POKE 23672,0: LET r=USR 40000: PRINT PEEK 23672", "f3 0b 78 b1 20fb fb c9").run()
    assert int(result.output) < 2 < 10 < result.seconds / FRAME_SECONDS


def test_the_front_end_sees_each_frame():
    zx, seen = spectrum(CALL, "210040 3600 76 34 18fc"), []
    Watcher(zx, lambda _: seen.append(zx.display[0]))
    zx.run(max_seconds=0.5)
    assert [later - earlier for earlier, later in pairwise(seen[-10:])] == [1] * 9


def test_a_key_comes_through_the_rom_s_interrupt():
    zx = spectrum(CALL, "3e01 cd0116 cdd415 f5 3e02 cd0116 f1 4f 0600 c9")
    Watcher(zx, lambda frame: frame == 20 and zx.hold("k"))
    assert zx.run(max_seconds=2).output == f"{ord('k')}\n"


def test_ports():
    zx = spectrum(CALL, "3efb dbfe 47 db1f 4f c9", kempston=True)
    zx.hold("q")
    zx.joystick("fire")
    assert zx.run().output == f"{190 * 256 + 16}\n"


def test_an_interrupt_routine_runs_within_the_code():
    zx = with_interrupt_routine(spectrum(CALL, MODE_2 + "060a 76 10fd ed56 c9"))
    zx.run()
    assert zx.memory[COUNTER] == 10


def test_an_interrupt_routine_goes_on_under_basic():
    listing = "10 LET r=USR 40000: PAUSE 1: POKE 50000,0: POKE 23672,0: PAUSE 30: PRINT PEEK 50000;PEEK 23672"
    assert with_interrupt_routine(spectrum(listing, MODE_2 + "c9")).run().output == "3030\n"


def test_an_interrupt_routine_that_never_returns_is_switched_off():
    zx = with_interrupt_routine(spectrum("10 LET r=USR 40000: PAUSE 5: STOP", MODE_2 + "c9"), FOR_EVER)
    with pytest.warns(zxbasic.ZXBasicWarning, match="did not return"):
        assert zx.run().report.code == "9"


def test_the_rom_s_beeper_is_heard_edge_by_edge():
    zx, sounds = spectrum(CALL, "110900 21e803 c3b503"), []
    zx.listen(sounds.append)
    zx.run()
    period = 8 * 1000 + 236
    gaps = [(later.time - earlier.time) * T_STATES_PER_SECOND for earlier, later in pairwise(sounds)]
    assert {type(sound) for sound in sounds} == {Edge}
    assert gaps == pytest.approx([period / 2] * 19, abs=8)  # the ULA delays an OUT a little
    assert [tone.hertz for tone in zx.tones] == pytest.approx([T_STATES_PER_SECOND / period])


def test_the_speaker_moves_at_the_first_of_equal_outs():
    out = "d3fe 0664 10fe "  # OUT (254),A and a delay: 1,313 T-states in all
    zx, sounds = spectrum(CALL, f"f3 3e12 {out * 3} 3e05 {out * 2} 3e11 {out * 2} fb c9"), []
    zx.listen(sounds.append)
    zx.run()
    gaps = [(later.time - earlier.time) * T_STATES_PER_SECOND for earlier, later in pairwise(sounds)]
    assert gaps == pytest.approx([3 * 1313 + 7, 2 * 1313 + 7], abs=20)  # the ULA delays an OUT a little
    assert zx.border == 1


@pytest.mark.parametrize("port", ["fdbf", "fcbf"], ids=["the chip alone", "the ULA too"])
def test_the_sound_chip_gets_each_of_equal_outs(port):
    zx = spectrum(CALL, f"01fdff 3e0d ed79 d3fe 01{port} ed79 ed79 c9")
    zx.run()
    assert [(write.register, write.value) for write in zx.ay] == [(13, 13)] * 2


def test_the_rom_s_pause_takes_its_time():
    assert spectrum(CALL, "016400 c33d1f").run().seconds == pytest.approx(100 * FRAME_SECONDS, abs=0.03)


@pytest.mark.parametrize("code", ["010000 c33d1f", "3e01 cd0116 c3d415"], ids=["PAUSE 0", "WAIT-KEY"])
def test_waiting_for_a_key_that_cannot_come(code):
    assert spectrum(CALL, code).run().status == "waiting"
    assert spectrum(CALL, code, skip_waits=True).run().status == "finished"


def test_scroll_does_not_wait_without_a_viewer():
    assert spectrum(CALL, "061e 3e0d d7 10fb c9").run().output == "\n" * 30 + "64\n"


def test_the_rom_s_copy_reaches_the_printer():
    zx = spectrum("10 PLOT 0,175: RANDOMIZE USR 3756")
    zx.run()
    assert (len(zx.printer.rows), zx.printer.rows[0][0]) == (176, 128)


@pytest.mark.parametrize(
    ("entry", "block", "output"),
    [
        pytest.param("cd5605", data_block(b"abc"), "1\n", id="whole"),
        pytest.param("14 08 15 f3 cd6205 fb", data_block(b"abc"), "1\n", id="a few instructions in"),
        pytest.param("cd5605", data_block(b"abcd"), "0\n", id="too long"),
    ],
)
def test_a_headerless_loader(entry, block, output):
    zx = spectrum(CALL, f"dd2150c3 110300 3eff 37 {entry} 010000 cb11 c9")
    zx.load_bytes(tap_bytes([block]), "data.tap")
    assert (zx.run().output, bytes(zx.memory[COUNTER : COUNTER + 3])) == (output, b"abc")


def test_a_loader_at_the_end_of_the_tape():
    with pytest.warns(zxbasic.ZXBasicWarning, match="tape has no more"):
        assert spectrum(CALL, "37 c35605").run().status == "waiting"


def test_saving_a_block():
    zx = spectrum(CALL, "dd21409c 110200 3eff c3c204")
    zx.run()
    assert zx.tape == [data_block(bytes(zx.memory[ORIGIN : ORIGIN + 2]))]


def test_a_limit_stops_it_where_it_can_be_resumed():
    zx = spectrum(CALL, "0632 76 10fd 010700 c9")
    first, second = zx.run(max_seconds=0.2), zx.resume(max_seconds=0.01)
    assert (first.status, second.status) == ("limit", "limit")
    assert (first.seconds, second.seconds) == pytest.approx((0.2, 0.21), abs=1e-4)
    assert zx.resume().output == "7\n"


def test_a_limit_on_statements_stops_it_too(monkeypatch):
    monkeypatch.setattr(processor, "_ENDLESS", 10)
    assert spectrum(CALL, FOR_EVER).run(max_statements=5).status == "limit"


def test_a_front_end_can_stop_it():
    zx = spectrum(CALL, FOR_EVER)
    watcher = Watcher(zx, lambda frame: frame == 9 and zx.stop())
    assert (zx.run().status, watcher.frames) == ("limit", 9)


@pytest.mark.parametrize("press", [lambda zx: zx.press_break(), lambda zx: zx.hold("CAPS", "SPACE")])
def test_break(press):
    zx = spectrum(CALL, FOR_EVER)
    Watcher(zx, lambda frame: frame == 9 and press(zx))
    assert str(zx.run(max_seconds=5).report) == "L BREAK into program, 10:1"


def test_break_lets_a_short_routine_finish():
    zx = spectrum("10 PRINT USR 40000: GO TO 10", "060a 76 10fd c9")
    Watcher(zx, lambda frame: frame == 5 and zx.press_break())
    result = zx.run(max_seconds=5)
    assert (result.output, result.report.code) == ("64\n", "L")
