import numpy as np
import pytest

from tests.frontends.listening import loud_span, pitch, speak, spectrum
from zxbasic import Spectrum
from zxbasic.frontends.sound.mixer import RATE, Mixer
from zxbasic.frontends.sound.numpy_waves import NUMPY_WAVES
from zxbasic.frontends.sound.waves import FULL_SCALE, LIST_WAVES
from zxbasic.machine.beeper import Edge, Tone
from zxbasic.machine.speech import Utterance


def mix(sounds, *times, **options):
    mixer = Mixer(**options)
    for sound in sounds:
        mixer.add(sound)
    return np.concatenate([block for time in times for block in mixer.render(time)]).astype(int)


@pytest.mark.parametrize("hertz", [55, 261.63, 3520, 14080])
def test_a_tone_has_its_pitch_start_and_length(hertz):
    samples = mix([Tone(0.25, 1, hertz)], 1.5)
    assert len(samples) == 1.5 * RATE
    assert pitch(samples) == pytest.approx(hertz, abs=0.1)
    assert loud_span(samples) == pytest.approx((0.25, 1.25), abs=0.01)


def test_a_high_tone_has_no_aliases():
    hertz, magnitudes = spectrum(mix([Tone(0, 1, 5000)], 1))
    foreign = (np.abs(hertz - 5000) > 50) & (np.abs(hertz - 15000) > 50) & (hertz < 18000)
    assert magnitudes[foreign].max() < magnitudes.max() / 300


def test_two_notes_that_touch_sound_as_one():
    joined = mix([Tone(0, 0.25, 440), Tone(0.25, 0.25, 440)], 0.6)
    assert np.abs(joined - mix([Tone(0, 0.5, 440)], 0.6)).max() < 60


def test_the_samples_do_not_depend_on_how_they_are_asked_for():
    sounds = [Tone(0.013, 0.2, 997), Edge(0.3, True), Edge(0.31, False), Utterance.from_text("a(ee)", 0.1)]
    assert np.abs(mix(sounds, *np.linspace(0, 0.5, 313)) - mix(sounds, 0.5)).max() <= 1


def test_edges_make_a_note_as_loud_as_a_beep():
    samples = mix([Edge(n / 1000, n % 2 == 0) for n in range(1000)], 1)[RATE // 2 :]
    assert pitch(samples) == pytest.approx(500, abs=0.1)
    assert abs(samples.mean()) < 5
    assert samples.std() == pytest.approx(mix([Tone(0, 1, 500)], 1).std(), rel=0.02)


def test_a_speaker_left_on_falls_silent():
    samples = mix([Edge(0, True)], 0.5)
    assert samples.max() > 10000
    assert not samples[RATE // 4 :].any()


def test_a_tone_of_no_cycles_is_silent():
    assert not mix([Tone(0.01, 0, 440)], 0.1).any()


def test_speech_is_added_to_the_beeper_at_its_time():
    tone, utterance = Tone(0, 1, 440), Utterance.from_text("he(ll)(oo)", 0.5)
    voice = speak(utterance, RATE) * FULL_SCALE
    added = mix([tone, utterance], 1.5) - mix([tone], 1.5)
    assert not added[: RATE // 2].any()
    assert np.abs(added[RATE // 2 :][: len(voice)] - voice).max() <= 1


def test_a_late_tone_is_played_whole():
    mixer = Mixer(start=5)
    mixer.add(Tone(4.9, 0.2, 1000))
    assert loud_span(np.concatenate(list(mixer.render(6)))) == pytest.approx((0, 0.2), abs=0.002)


def test_sounds_that_add_up_to_more_than_full_scale_are_clipped():
    assert np.abs(mix([Tone(0, 0.1, 440)] * 8, 0.1)).max() == FULL_SCALE


@pytest.mark.parametrize("cut", [0.0501, 0.0512, 0.0999])
def test_a_note_that_is_cut_off_leaves_no_thump(cut):
    mixer = Mixer()
    mixer.add(Tone(0, 0.1, 440))
    list(mixer.render(cut))
    mixer.silence_notes()
    list(mixer.render(cut + 0.003))
    assert max(map(abs, next(mixer.render(cut + 0.02)))) < 1000


@pytest.mark.parametrize("rate", [8000, 16000, RATE])
def test_numpy_and_lists_give_the_same_samples(rate):
    zx, sounds = Spectrum(), [Utterance.from_text("(sh)(ee) hums a t(ouu)n", 0.2), *[Tone(1, 0.05, 440)] * 8]
    zx.listen(sounds.append)
    zx.enter('BEEP .1,40: OUT 254,16: PLAY "M14UW4X200cd","3eg"')
    times = (0.0001, 0.3, 0.3003, 3)
    plain, fast = (mix(sounds, *times, rate=rate, waves=waves) for waves in (LIST_WAVES, NUMPY_WAVES))
    assert plain.max() == FULL_SCALE
    assert np.abs(plain - fast).max() <= 1
