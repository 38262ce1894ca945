import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.frontends.listening import speak
from zxbasic.frontends.voice.synthesis import synthesise
from zxbasic.machine.speech import ALLOPHONES, Utterance

RATE = 16000
PAUSES = range(5)


def say(text, rate=RATE):
    return speak(Utterance.from_text(text), rate)


def of_codes(codes):
    return Utterance(0.0, "", tuple(codes), (False,) * len(codes))


def share(sound, low, high, rate=RATE):
    """How much of the sound's energy lies between two frequencies."""
    power = abs(np.fft.rfft(sound)) ** 2
    hertz = np.fft.rfftfreq(len(sound), 1 / rate)
    return power[(low <= hertz) & (hertz < high)].sum() / power.sum()


def pitch(sound, seconds):
    piece = sound[int(seconds * RATE) :][:640]
    shortest, longest = RATE // 170, RATE // 70
    likeness = np.correlate(piece, piece, "full")[len(piece) - 1 :]
    return RATE / (shortest + likeness[shortest:longest].argmax())


@pytest.mark.parametrize("allophone", ALLOPHONES, ids=lambda allophone: allophone.name)
def test_each_allophone_has_its_length_and_only_pauses_are_silent(allophone):
    sound = speak(of_codes([allophone.code]), RATE)
    assert len(sound) == round(allophone.milliseconds * RATE / 1000)
    assert (abs(sound).max() > 0.005) == (allophone.code not in PAUSES)


@settings(max_examples=60, deadline=None)
@given(st.lists(st.integers(0, 63), max_size=12), st.sampled_from([8000, 11025, 22050, 44100, 48000]))
def test_any_codes_fill_their_duration_without_clipping(codes, rate):
    utterance = of_codes(codes)
    sound = speak(utterance, rate)
    assert sound.dtype == np.float32
    assert len(sound) == round(utterance.duration * rate)
    assert (abs(sound) < 1).all()


def test_streams_repeat_exactly_and_do_not_disturb_each_other():
    utterance = Utterance.from_text("(sh)(ee) selz s(ee) (sh)elz")
    first, second = zip(
        *zip(synthesise(utterance, RATE), synthesise(utterance, RATE), strict=True), strict=True
    )
    assert max(map(len, first)) < 0.3 * RATE
    assert np.array_equal(np.concatenate(first), np.concatenate(second))


def test_a_pause_is_silent_between_sounds():
    sound = say("(ar),(ar)")
    assert not sound[int(0.24 * RATE) : int(0.395 * RATE)].any()
    assert sound[int(0.42 * RATE) : int(0.44 * RATE)].std() > 0.05


def test_capitals_raise_the_pitch_by_seven_per_cent():
    assert pitch(say("AAAAAAAA"), 0.2) / pitch(say("aaaaaaaa"), 0.2) == pytest.approx(1.07, abs=0.015)


def test_the_pitch_falls_through_a_phrase():
    sound = say("a" * 16)
    assert pitch(sound, 0.9) < 0.8 * pitch(sound, 0.3)


@pytest.mark.parametrize("rate", [16000, 44100])
@pytest.mark.parametrize(
    "text, low, high",
    [("sss", 4000, 8000), ("(sh)", 2000, 4500), ("m", 0, 500), ("aaa", 550, 1500), ("(ee)", 150, 450)],
)
def test_sounds_lie_where_they_do_in_speech(text, low, high, rate):
    assert share(say(text, rate), low, high, rate) > 0.65


def test_z_is_s_with_voice():
    assert share(say("z"), 0, 500) > 0.2 > 0.01 > share(say("ss"), 0, 500)


def test_a_stop_closes_the_mouth_before_its_burst():
    sound = say("(ee)p(ee)")
    assert abs(sound[int(0.225 * RATE) : int(0.23 * RATE)]).max() < 0.01


def test_loudness_does_not_depend_on_the_rate():
    assert say("he(ll)(oo) ss", 48000).std() == pytest.approx(say("he(ll)(oo) ss").std(), rel=0.05)
