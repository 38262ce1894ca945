import numpy as np
import pytest

import zxbasic
from tests.frontends.listening import loud_span, pitch
from zxbasic.errors import ZXBasicWarning
from zxbasic.frontends.sound.audio import RESERVE, Buffer, Speaker
from zxbasic.frontends.sound.live import LONGEST_DELAY, SPEECH_BACKLOG
from zxbasic.frontends.sound.mixer import RATE
from zxbasic.machine.clock import FRAME_SECONDS
from zxbasic.machine.speech import Utterance


class Room:
    """A front end with a fake sound card, which takes samples as an imaginary wall clock goes by."""

    has_keys = has_viewer = False
    BLOCK = 512

    def __init__(self, speed=1.0, card_rate=RATE, delay=lambda seconds: 0):
        self.zx = zxbasic.Spectrum(currah=True)
        self.began = self.zx.seconds
        self.speed, self.card_rate, self.delay = speed, card_rate, delay
        self.wall, self.blocks, self.closed = 0.0, [], False
        self.speaker = Speaker(self.zx, speed, connect=self.connect, clock=lambda: self.wall)
        self.sounds = []
        self.zx.listen(self.sounds.append)
        self.zx.attach(self)

    def connect(self, source):
        self.source = source
        return self

    def close(self):
        self.closed = True

    def frame(self):
        self.speaker.update(self.speed)
        seconds = self.zx.seconds - self.began
        self.wait_until(seconds / (self.speed or 1000) + self.delay(seconds))
        return 1

    def wait_until(self, wall):
        self.wall = max(self.wall, wall)
        while len(self.blocks) * self.BLOCK < self.wall * self.card_rate:
            self.blocks.append(self.source(self.BLOCK))

    def hear(self, program, afterwards=0.5):
        self.zx.enter(program)
        for _ in range(round(afterwards / FRAME_SECONDS)):
            self.speaker.update(None)
            self.wait_until(self.wall + FRAME_SECONDS)
        return np.concatenate(self.blocks).astype(int)


def longest_quiet(samples):
    """The longest gap inside the sound, in samples."""
    return np.diff(np.flatnonzero(np.abs(samples) > 2000)).max() - 1


def test_a_beep_is_heard_in_tune_and_in_step():
    room = Room()
    heard = room.hear("PAUSE 25: BEEP 1,9: PAUSE 2")
    ((start, duration, hertz),) = room.sounds
    begins, ends = loud_span(heard)
    assert pitch(heard) == pytest.approx(hertz, abs=0.1)
    assert 0 < begins - (start - room.began) < RESERVE
    assert ends - begins == pytest.approx(duration, abs=0.002)


def test_uneven_frames_leave_no_gap():
    jitter = np.random.default_rng(1)
    heard = Room(delay=lambda _: jitter.uniform(0, 0.025)).hear("PAUSE 25: BEEP 5,9")
    assert longest_quiet(heard) <= 2


@pytest.mark.parametrize("card_rate", [RATE * 0.99, RATE * 1.01])
def test_a_sound_card_with_a_wrong_clock_stays_in_step(card_rate):
    room = Room(card_rate=card_rate)
    heard = room.hear("PAUSE 1500: BEEP .5,9")
    due = room.sounds[0].start - room.began
    assert 0 < loud_span(heard)[0] * RATE / card_rate - due < RESERVE
    assert longest_quiet(heard) <= 2


@pytest.mark.parametrize("speed", [0.25, 2, 4])
def test_at_other_speeds_a_note_keeps_its_pitch(speed):
    heard = Room(speed).hear("PAUSE 25: BEEP 1,9: PAUSE 2")
    begins, ends = loud_span(heard)
    assert pitch(heard) == pytest.approx(440, abs=1)
    assert ends - begins == pytest.approx(1 / speed, abs=0.01)
    assert longest_quiet(heard) <= 2


def test_a_pause_breaks_a_note_and_loses_none_of_it():
    heard = Room(delay=lambda seconds: 2 * (seconds > 1)).hear("PAUSE 25: BEEP 1,9")
    assert longest_quiet(heard) / RATE == pytest.approx(2, abs=0.1)
    assert np.count_nonzero(np.abs(heard) > 2000) / RATE == pytest.approx(1, abs=0.03)


def test_out_254_is_heard():
    assert Room().hear("FOR n=1 TO 20: OUT 254,16: OUT 254,0: NEXT n").max() > 5000


def test_flat_out_the_beeper_is_silent():
    assert not Room(None).hear("BEEP 1,0: OUT 254,16").any()


@pytest.mark.parametrize("speed", [1, 4, None])
def test_speech_keeps_its_length_and_outlasts_the_program(speed):
    begins, ends = loud_span(Room(speed).hear('LET s$="(ar)(ar)(ar)(ar)(ar)": PAUSE 2', afterwards=2))
    assert ends - begins == pytest.approx(Utterance.from_text("(ar)" * 5).duration, abs=0.1)


def test_speech_does_not_pile_up_behind_a_fast_machine():
    heard = Room(None).hear('FOR n=1 TO 30: LET s$="(ar)(ar)": PAUSE 50: NEXT n', afterwards=6)
    assert loud_span(heard)[1] == pytest.approx(SPEECH_BACKLOG, abs=0.7)


def test_a_closed_speaker_lets_go_of_its_device():
    room = Room()
    room.speaker.close()
    assert room.closed
    assert not room.hear("BEEP .1,0").any()


def test_with_no_device_there_is_one_notice():
    with pytest.warns(ZXBasicWarning, match="no sound device") as notices:
        speaker = Speaker(zxbasic.Spectrum(), connect=lambda source: None)
        speaker.update()
        speaker.close()
    assert len(notices) == 1


def test_the_buffer_is_bounded_and_breaks_sound_off_without_a_click():
    buffer = Buffer()
    for _ in range(100):
        buffer.put(np.full(1000, 6000, np.int16))
    heard = np.concatenate([buffer.take(512) for _ in range(100)]).astype(int)
    assert 0 < np.count_nonzero(heard) <= (LONGEST_DELAY + 0.01) * RATE
    assert np.abs(np.diff(heard, prepend=0)).max() < 100
