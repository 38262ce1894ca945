import gc
import random
import tracemalloc
import warnings
from types import SimpleNamespace

import pytest

import zxbasic
from tests.library.machines import debugging
from zxbasic.errors import ZXBasicError
from zxbasic.tools.debugger import Debugger, Stop

SUMS = """
10 LET total=0
20 FOR i=1 TO 5: GO SUB 100: NEXT i
30 PRINT total: GO TO 999
100 LET total=total+i: RETURN
999 REM the end
"""

GAME = """
10 LET x=0: LET n=0: DIM a(5)
20 LET k$=INKEY$: IF k$<>"" THEN LET x=x+CODE k$: BEEP .01,RND*9
30 LET n=n+1: LET a(1+INT (RND*5))=PEEK 23560+IN 31+PEEK 23672: PRINT n;" ";x
40 IF RND<.2 THEN PAUSE 30
50 IF RND<.1 THEN INPUT "word? ";w$: PRINT w$
60 IF RND<.1 THEN CIRCLE 99,99,RND*40
70 GO TO 20
"""


def state(zx):
    memory = bytearray(bytes(zx.memory))
    memory[23662:23665] = bytes(3)  # where CONTINUE goes, which the debugger sets at each stop
    return zx.position, zx.seconds, bytes(memory), len(zx.tones)


class Player:
    """Presses keys at random, and is called after uneven numbers of frames."""

    has_keys = has_viewer = True

    def __init__(self, zx, seed):
        self.zx, self.random = zx, random.Random(seed)
        zx.attach(self)

    def frame(self):
        zx, choose = self.zx, self.random.choice
        if self.random.random() < 0.2:
            if zx.editing:
                choose([zx.type, zx.type, zx.answer])(choose(["a", "bc", "\n"]))
            else:
                zx.hold(*choose(["", "", "q", "p"]))
                zx.joystick(*choose([(), ("fire",)]))
        if self.random.random() < 0.01:
            zx.variables["x"] = self.random.randrange(9)
        if self.random.random() < 0.01:
            self.has_viewer = not self.has_viewer
        return choose([1, 1, 3])


@pytest.mark.parametrize("seed", range(2))
def test_each_step_back_gives_the_machine_as_it_was_whatever_was_pressed(seed):
    debugger = debugging(GAME, kempston=True)
    zx, states = debugger.zx, []
    debugger.step(), debugger.step(), debugger.step()
    Player(zx, seed)
    debugger.trace = lambda *place: states.append(state(zx))
    while len(states) < 90:
        debugger.resume(max_seconds=3)
    for expected in states[:-50:-1]:
        debugger.step_back()
        assert state(zx) == expected


def test_a_long_run_at_full_speed_goes_back_across_its_copies():
    debugger = debugging("10 LET s=0: FOR i=1 TO 40000\n20 LET s=s+RND\n30 NEXT i: PRINT 1/0")
    assert debugger.run().report.code == "6"
    debugger.step_back()
    assert (debugger.stop, debugger.look("i")) == (Stop("step", 30, 2), 40001)
    debugger.break_at(30, condition="i=39000")
    debugger.reverse_continue()
    fresh = debugging("10 LET s=0: FOR i=1 TO 39000\n20 LET s=s+RND\n30 NEXT i")
    fresh.run()
    assert debugger.look("s") == fresh.look("s")


def test_reverse_continue_visits_the_breakpoints_in_reverse_and_then_the_start():
    debugger = debugging(SUMS)
    debugger.run()
    debugger.break_at(100, condition="i>3")
    for i in (5, 4):
        debugger.reverse_continue()
        assert (debugger.stop.reason, debugger.look("i"), debugger.stack) == ("breakpoint", i, [(20, 2)])
    debugger.reverse_continue()
    assert debugger.stop == Stop("start", 10, 1)
    with pytest.raises(ZXBasicError, match="no earlier statement"):
        debugger.step_back()
    debugger.resume()
    assert debugger.look("i") == 4


def test_reverse_continue_stops_where_a_condition_became_true():
    debugger = debugging(SUMS)
    debugger.run()
    debugger.break_when("total>5")
    debugger.reverse_continue()
    assert (debugger.stop, debugger.look("total")) == (Stop("condition", 100, 2, "total>5"), 6)


def test_a_long_search_can_be_ended():
    debugger = debugging("10 FOR i=1 TO 900: PAUSE 50: NEXT i\n20 STOP\n30 REM")
    debugger.run()
    debugger.break_at(30)
    debugger.reverse_continue(must_stop=lambda: True)
    assert (debugger.stop.reason, 700 < debugger.look("i") <= 901) == ("pause", True)


def test_going_back_repeats_no_save_sound_printing_warning_or_input(tmp_path):
    inputs = iter(["+", "7", "8"])
    listing = '10 INPUT a: BEEP .1,a: LPRINT a: PRINT a: LET b=1\n20 SAVE "f" CODE 0,a\n30 LET b=2: STOP'
    debugger = debugging(listing, inputs=inputs, save_dir=tmp_path)
    zx, heard = debugger.zx, []
    with pytest.warns(match="refused"):
        debugger.run()
    zx.read_output()
    zx.listen(heard.append)
    zx.printer.listeners.append(lambda *printed: heard.append(printed))
    (tmp_path / "f.tap").unlink()
    with warnings.catch_warnings(action="error"):
        for _ in range(4):
            debugger.step_back()
    assert (debugger.place, debugger.look("a"), zx.printer.text) == ((10, 5), 7, "7\n")
    assert (heard, zx.read_output(), list(tmp_path.iterdir()), list(inputs)) == ([], "", [], ["8"])


def test_answers_from_inputs_are_given_again_after_going_back():
    debugger = debugging("10 INPUT a: INPUT b: PRINT a;b: INPUT c: PRINT c", inputs=["1", "2", "3"])
    debugger.break_at(10, 4)
    debugger.run()
    debugger.reverse_continue()
    debugger.breakpoints.clear()
    assert debugger.resume().output == "12\n3\n"


def test_a_file_that_has_changed_is_not_read_again(tmp_path):
    zxbasic.Spectrum(save_dir=tmp_path).enter('POKE 40000,5: SAVE "f" CODE 40000,1')
    debugger = debugging('10 LOAD "f" CODE: LET a=PEEK 40000: LET b=1', load_dir=tmp_path)
    debugger.run()
    (tmp_path / "f.tap").unlink()
    debugger.step_back()
    assert debugger.look("a") == 5


@pytest.mark.parametrize(
    "edit",
    [
        lambda debugger: debugger.enter("LET total=50"),
        lambda debugger: debugger.zx.variables.update(total=50),
    ],
)
def test_an_edit_at_a_stop_is_part_of_the_past(edit):
    debugger = debugging(SUMS)
    debugger.break_at(100, condition="i=3")
    debugger.run()
    edit(debugger)
    debugger.step(), debugger.step()
    totals = [debugger.step_back() or debugger.look("total") for _ in range(3)]
    assert (totals, debugger.place) == ([53, 50, 3], (20, 2))


def test_a_mended_line_stays_mended():
    debugger = debugging("10 LET a=1\n20 LET b=a/0\n30 PRINT b\n40 PRINT 9")
    debugger.run()
    debugger.enter("20 LET b=a/2")
    debugger.enter("40")
    debugger.step_back(), debugger.step_back()
    assert (debugger.place, debugger.resume().output) == ((10, 1), "0.5\n")


def test_a_wait_and_a_break_can_be_stepped_back_over():
    debugger = debugging("10 LET a=1: INPUT a: LET a=a+1: GO TO 20\n20 LET a=a+1: GO TO 20")
    assert debugger.run().status == "waiting"
    debugger.zx.answer("5")
    debugger.resume(max_seconds=1)
    debugger.zx.press_break()
    assert debugger.resume().report.code == "L"
    debugger.break_at(10, 3)
    debugger.reverse_continue()
    assert debugger.look("a") == 5
    debugger.step_back()
    assert (debugger.look("a"), debugger.resume().status) == (1, "waiting")


def test_run_starts_a_new_history():
    debugger = debugging(SUMS)
    debugger.enter("RUN")
    debugger.break_at(10)
    debugger.enter("RUN")
    with pytest.raises(ZXBasicError, match="no earlier statement"):
        debugger.step_back()


def test_the_history_keeps_within_its_memory():
    zx = zxbasic.Spectrum()
    zx.enter("10 DIM a(2000)\n20 FOR i=1 TO 2000: LET a(i)=RND: NEXT i: PAUSE 6000: GO TO 20")
    zx.run(max_seconds=400)
    debugger = Debugger(zx, memory=1 << 20)
    tracemalloc.start()
    debugger.resume(max_seconds=1600)
    gc.collect()
    with_history = tracemalloc.get_traced_memory()[0]
    debugger.history.clear()
    gc.collect()
    taken = with_history - tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert 1 << 19 < taken < 1 << 20


def test_with_no_memory_there_is_no_history():
    debugger = Debugger(debugging(SUMS).zx, memory=0)
    debugger.run()
    assert debugger.history.size == 0
    with pytest.raises(ZXBasicError, match="no earlier statement"):
        debugger.reverse_continue()


def test_keys_that_machine_code_read_are_replayed():
    pytest.importorskip("skoolkit")
    add_up_keys = "1,0,0,30,20,118,62,251,219,254,129,79,29,32,246,201"  # over 20 frames
    debugger = debugging(
        f"10 LET x=0: FOR a=40000 TO 40015: READ b: POKE a,b: NEXT a: DATA {add_up_keys}\n"
        "20 FOR i=1 TO 6: LET s=USR 40000: NEXT i"
    )
    zx, states = debugger.zx, []
    debugger.break_at(20)
    debugger.run()
    Player(zx, 5)
    debugger.trace = lambda *place: states.append((state(zx), zx.variables.get("s")))
    debugger.resume()
    assert len({total for _, total in states}) > 2
    for expected, _ in reversed(states):
        debugger.step_back(into_code=False)
        assert state(zx) == expected


def test_the_128k_goes_back_with_its_sound_chip_and_ram_disc():
    debugger = debugging('10 PLAY "cde": SAVE !"f" CODE 0,9: PLAY "g": ERASE !"f": LET a=1')
    zx, states = debugger.zx, []
    debugger.trace = lambda *place: states.append((state(zx), len(zx.ay)))
    assert debugger.run().report.code == "0"
    assert [debugger.step_back() or (state(zx), len(zx.ay)) for _ in states] == states[::-1]


# Going to any moment, and a host that runs a frame at a time


def play_by_frames(debugger, seed, frames=900):
    """Give random keys between the frames. Returns the state before each statement."""
    zx, chance, states = debugger.zx, random.Random(seed), []
    zx.attach(SimpleNamespace(has_keys=True, has_viewer=True, frame=lambda: 1000))
    debugger.trace = lambda *place: states.append(state(zx))
    debugger.run(max_seconds=0.02)
    for _ in range(frames):
        if chance.random() < 0.2 and zx.editing:
            zx.type(chance.choice(["a", "bc", "\n"]))
        elif chance.random() < 0.2:
            zx.hold(*chance.choice(["", "", "q", "p"]))
        debugger.go_on(max_seconds=0.02)
    return states


@pytest.mark.parametrize("seed", range(2))
def test_any_moment_can_be_visited_in_any_order_after_keys_between_frames(seed):
    debugger = debugging(GAME)
    debugger.history.spacing = 4
    states = [*play_by_frames(debugger, seed), state(debugger.zx)]
    assert debugger.history.length == len(states) - 1 > 100
    chosen = random.Random(seed).sample(range(len(states)), 25)
    for number in (*chosen, len(states) - 1, 0, *range(40, 60), len(states) - 1):
        debugger.go_to(number)
        assert (state(debugger.zx), debugger.history.present) == (states[number], number)
    assert not debugger.history.is_in_past


def test_keys_between_frames_take_no_copies():
    debugger = debugging(GAME)
    play_by_frames(debugger, 0)
    assert debugger.history.size < 3 * debugger.zx.copy_with_size()[1]


@pytest.mark.parametrize("change", [lambda zx: zx.variables.update(n=500), lambda zx: zx.press_break()])
def test_any_other_change_between_frames_is_kept(change):
    debugger = debugging("10 LET n=0\n20 LET n=n+1: PAUSE 9: GO TO 20")
    debugger.run(max_seconds=0.5)
    change(debugger.zx)
    debugger.go_on(max_seconds=0.5)
    debugger.go_on(max_seconds=0.5)
    debugger.step(), debugger.step()
    expected = state(debugger.zx)
    debugger.step()
    debugger.step_back()
    assert state(debugger.zx) == expected


def test_a_run_in_frames_leaves_the_bytes_of_a_plain_one():
    listing = "10 POKE 23662,30: POKE 23664,1: PAUSE 9: CONTINUE\n20 STOP\n30 PRINT 1"
    debugger, plain = debugging(listing), debugging(listing).zx
    result = debugger.run(max_seconds=0.02)
    while result.status == "limit" and result.seconds < 2:
        result = debugger.go_on(max_seconds=0.02)
    assert (result, bytes(debugger.zx.memory)) == (plain.run(), bytes(plain.memory))


def test_a_step_can_take_many_frames():
    debugger = debugging("10 GO SUB 20: STOP\n20 PAUSE 30: RETURN")
    debugger.step()
    debugger.step_over(max_seconds=0.02)
    while not debugger.stop:
        assert debugger.go_on(max_seconds=0.02).status == "limit"
    assert debugger.stop == Stop("step", 10, 2)


def test_the_end_of_a_run_can_be_gone_back_to_with_its_answers_used():
    debugger = debugging("10 INPUT a: INPUT b: PRINT a/b\n20 INPUT c", inputs=["6", "0", "7"])
    debugger.run()
    debugger.go_to(0)
    debugger.go_to(debugger.history.length)
    assert (debugger.stop, debugger.place) == (None, (10, 3))
    debugger.zx.variables["b"] = 2
    debugger.resume()
    assert debugger.look("c") == 7


def test_running_on_from_an_earlier_moment_starts_a_new_future():
    debugger = debugging(SUMS)
    debugger.run()
    debugger.go_to(3)
    debugger.step_back()
    assert (debugger.history.present, debugger.history.length) == (2, 25)
    debugger.step()
    assert (debugger.history.present, debugger.history.length) == (3, 3)
    with pytest.raises(ZXBasicError, match="no moment 4"):
        debugger.go_to(4)
