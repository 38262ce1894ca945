from itertools import groupby

from tests.rom.machine import Machine
from zxbasic.frontends.keys.strokes import BACKLOG, DEBOUNCE, SHORT_TAP, TAP, UNSEEN_TAP, KeystrokeQueue
from zxbasic.machine.clock import FRAME_SECONDS
from zxbasic.sysvars import LAST_K


def tapped(keys):
    strokes = KeystrokeQueue()
    for key in keys:
        strokes.press(key, (key,), key)
        strokes.release(key)
    return strokes


def timeline(strokes, first=0, last=400):
    """What is down, and for how many frames."""
    frames = ("".join(sorted(strokes.advance(n * FRAME_SECONDS))) for n in range(first, last))
    return [(keys, len(list(run))) for keys, run in groupby(frames)]


def test_a_doubled_letter_leaves_the_rom_time_to_see_two():
    assert timeline(tapped("ll"))[:3] == [("l", SHORT_TAP), ("", DEBOUNCE), ("l", TAP)]
    rom, strokes, read = Machine(), tapped("ll"), b""
    rom.enter("10 GO TO 10")
    rom.run(max_seconds=0.2)
    for frame in range(50):
        rom.memory[LAST_K] = 0
        rom.hold(*strokes.advance(frame * FRAME_SECONDS))
        rom.resume(max_seconds=FRAME_SECONDS)
        read += bytes([rom.memory[LAST_K]]).strip(b"\0")
    assert read == b"ll"


def test_held_keys_are_down_together_and_go_up_at_once():
    strokes = KeystrokeQueue()
    strokes.press(1, ("p",))
    strokes.press(2, ("q",))
    assert timeline(strokes, 0, 50) == [("pq", 50)]
    strokes.release(1)
    assert timeline(strokes, 50, 60) == [("q", 10)]


def test_clearing_gives_back_what_was_never_seen():
    strokes = tapped("abc")
    strokes.advance(0)
    assert strokes.clear() == "bc"
    assert strokes.advance(0) == set()


def test_the_backlog_is_bounded():
    assert len(tapped("ab" * 100).clear()) == BACKLOG


def test_the_first_of_two_quick_taps_waits_for_a_busy_program_too():
    strokes = tapped("pq")
    assert sum(strokes.advance(n * FRAME_SECONDS, seen=n >= 6) == {"p"} for n in range(50)) == 7


def test_a_tap_waits_for_a_busy_program_to_read_it():
    def frames_down(read_at):
        strokes = tapped("p")
        return sum(bool(strokes.advance(n * FRAME_SECONDS, seen=n >= read_at)) for n in range(50))

    assert (frames_down(1), frames_down(9), frames_down(99)) == (TAP, 10, UNSEEN_TAP)
