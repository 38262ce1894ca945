import pytest

from zxbasic.frontends.host.pace import CALL_INTERVAL, LONGEST_CATCH_UP, MOST_FRAMES_PER_CALL, Pace
from zxbasic.machine.clock import FRAME_SECONDS


class Bench:
    """A machine and a wall clock, both imaginary. Every sleep overruns, as real ones do."""

    def __init__(self, speed):
        self.wall = self.seconds = self.slept = 0.0
        self.pace = Pace(speed, lambda: self.wall, self.sleep)
        self.frames_per_call = self.pace.wait(0)

    def sleep(self, seconds):
        self.wall += seconds + 0.001
        self.slept += seconds

    def run(self, turns, cost_of_a_frame=0.0001, idle=False):
        for _ in range(turns):
            frames = 1 if idle else self.frames_per_call
            self.seconds += frames * FRAME_SECONDS
            self.wall += frames * cost_of_a_frame
            self.pace.note_keys(idle, is_key_down=False)
            self.frames_per_call = self.pace.wait(self.seconds)


@pytest.mark.parametrize("speed", [0.25, 1, 2.5, 50])
def test_there_is_no_drift(speed):
    bench = Bench(speed)
    bench.run(3000)
    assert bench.wall == pytest.approx(bench.seconds / speed, abs=0.002)
    assert bench.frames_per_call == max(1, int(speed))


def test_a_short_delay_is_made_up():
    bench = Bench(1)
    bench.wall += LONGEST_CATCH_UP / 2
    bench.run(50)
    assert bench.wall == pytest.approx(bench.seconds, abs=0.002)


def test_after_a_stall_it_carries_on_without_racing():
    bench = Bench(1)
    bench.run(1, cost_of_a_frame=5)
    bench.run(50)
    assert bench.wall == pytest.approx(5 + 50 * FRAME_SECONDS, abs=0.002)


@pytest.mark.parametrize("speed", [None, 1e6])
def test_flat_out_the_frames_per_call_follow_the_cost_of_a_frame(speed):
    bench = Bench(speed)
    bench.run(20, cost_of_a_frame=CALL_INTERVAL / 1000)
    assert bench.frames_per_call == pytest.approx(1000, abs=1)
    bench.run(1, cost_of_a_frame=CALL_INTERVAL / 10)
    assert bench.frames_per_call == pytest.approx(10, abs=1)
    assert bench.slept == 0


def test_the_frames_per_call_have_a_limit():
    bench = Bench(None)
    bench.run(30, cost_of_a_frame=0)
    assert bench.frames_per_call == MOST_FRAMES_PER_CALL


@pytest.mark.parametrize("speed", [None, 100])
def test_waiting_for_a_key_is_never_hurried(speed):
    bench = Bench(speed)
    bench.run(101, idle=True)
    assert bench.wall == pytest.approx(100 * FRAME_SECONDS, abs=0.002)


def test_a_wait_lasts_until_the_key_that_ended_it_is_up():
    pace, speeds = Bench(None).pace, []
    for idle, key_down in [(False, True), (True, False), (False, True), (False, False), (False, True)]:
        pace.note_keys(idle, key_down)
        speeds.append(pace.present_speed)
    assert speeds == [None, 1, 1, None, None]


@pytest.mark.parametrize(("speed", "idle"), [(1, False), (None, True)])
def test_frames_that_ran_flat_out_are_not_slept_for_afterwards(speed, idle):
    bench = Bench(None)
    bench.run(20, cost_of_a_frame=0)
    bench.pace.speed = speed
    bench.pace.note_keys(idle, is_key_down=False)
    bench.pace.wait(bench.seconds + bench.frames_per_call * FRAME_SECONDS)
    assert (bench.frames_per_call, bench.slept) == (MOST_FRAMES_PER_CALL, 0)


def test_a_long_sleep_can_be_cut_short():
    bench = Bench(0.001)
    answers = iter([True, True, False])
    bench.pace.wait(FRAME_SECONDS, while_waiting=lambda: next(answers))
    assert bench.slept == pytest.approx(3 * FRAME_SECONDS)


@pytest.mark.parametrize("speed", [0, -1, float("nan"), float("inf")])
def test_an_impossible_speed_is_refused(speed):
    with pytest.raises(ValueError, match="above 0"):
        Pace(speed)
