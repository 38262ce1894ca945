"""The sound chip's wave, against the figures in its data sheet."""

import numpy as np
import pytest

from tests.frontends.listening import pitch, read_wav, spectrum
from zxbasic import Spectrum
from zxbasic.frontends.sound.chip_wave import LOUDEST, ChipWave
from zxbasic.frontends.sound.live import LiveSound
from zxbasic.frontends.sound.mixer import RATE, Mixer
from zxbasic.frontends.wav import WavRecorder
from zxbasic.machine.sound_chip import SoundChip
from zxbasic.runtime.state.progress import Progress

CLOCK = 1_773_450
TONE_A = {0: 252, 7: 0b111110, 8: 15}


def write(listener, registers, later=()):
    chip = SoundChip(Progress(), listener.add)
    for time, register, value in (*((0, *pair) for pair in registers.items()), *later):
        chip.write(time, register, value)
    return listener


def mix(registers, *times):
    mixer = write(Mixer(), registers)
    return np.concatenate([block for time in times or (1,) for block in mixer.render(time)]).astype(int)


def levels(registers, times, later=()):
    """The chip's own output at those times, where 1 is one channel at its loudest."""
    chip, level, found = write(ChipWave(0), registers, later), 0, []
    for time in times:
        level += sum(height for steps in chip.take_steps(time) for _, height in steps)
        found.append(level / LOUDEST)
    return found


def height(volume):
    return volume and 2 ** ((volume - 15) / 2)


def outs(registers):
    return ": ".join(f"OUT 65533,{register}: OUT 49149,{value}" for register, value in registers.items())


@pytest.mark.parametrize(("channel", "period"), [(0, 4095), (1, 252), (2, 29), (0, 8)])
def test_a_tone_has_the_pitch_of_its_period(channel, period):
    registers = {2 * channel: period % 256, 2 * channel + 1: period // 256, 7: 56, 8 + channel: 15}
    assert pitch(mix(registers)) == pytest.approx(CLOCK / 16 / period, rel=0.002)


def test_three_tones_sound_together_without_aliases():
    hertz, magnitudes = spectrum(mix({0: 50, 2: 63, 4: 75, 7: 56, 8: 15, 9: 15, 10: 15})[RATE // 4 :])
    foreign = (hertz > 100) & (hertz < 18000)
    for note in (CLOCK / 16 / period for period in (50, 63, 75)):
        assert magnitudes[np.abs(hertz - note) < 5].max() > 0.8 * magnitudes.max()
        foreign &= np.abs(hertz % (2 * note) - note) > 50
    assert magnitudes[foreign].max() < magnitudes.max() / 300


def test_each_volume_is_3_db_above_the_last():
    found = [levels({8: volume}, [0.1])[0] for volume in range(16)]
    assert found == pytest.approx([height(volume) for volume in range(16)])


def test_a_tone_too_high_to_hear_leaves_half_of_the_volume():
    assert levels({0: 1, 7: 62, 8: 15}, [0.1, 0.2]) == pytest.approx([0.5, 0.5])


RAMPS = {"\\": range(15, -1, -1), "/": range(16), "_": [0] * 16, "-": [15] * 16}
SHAPES = [
    *["\\___"] * 4,
    *["/___"] * 4,
    "\\\\\\\\",
    "\\___",
    "\\/\\/",
    "\\---",
    "////",
    "/---",
    "/\\/\\",
    "/___",
]


@pytest.mark.parametrize(("shape", "picture"), list(enumerate(SHAPES)))
def test_the_envelope_shapes(shape, picture):
    middles = (np.arange(64) + 0.5) * 16 * 1000 / CLOCK
    found = levels({8: 16, 11: 232, 12: 3, 13: shape}, middles)
    assert found == pytest.approx([height(volume) for ramp in picture for volume in RAMPS[ramp]], abs=1e-9)


def test_only_a_write_to_the_shape_starts_the_envelope_again():
    step = 16 * 256 / CLOCK
    later = [(4 * step, 12, 2), (9 * step, 13, 0)]
    found = levels({8: 16, 12: 1, 13: 0}, [3.5 * step, 5.5 * step, 6.5 * step, 9.5 * step], later)
    assert found == pytest.approx([height(12), height(11), height(10), height(15)])


def test_noise_changes_at_half_of_its_shifts_and_has_no_pitch():
    _, steps = write(ChipWave(0), {6: 20, 7: 0b110111, 8: 15}).take_steps(4)
    assert len(steps) / 4 == pytest.approx(CLOCK / 16 / 20 / 2, rel=0.05)
    hertz, magnitudes = spectrum(mix({6: 4, 7: 0b110111, 8: 15}))
    band = magnitudes[(hertz > 200) & (hertz < 5000)]
    assert band.max() < 6 * band.mean()


def test_the_samples_do_not_depend_on_how_they_are_asked_for():
    registers = {0: 200, 2: 77, 5: 1, 6: 9, 7: 0b011000, 8: 16, 9: 12, 10: 13, 11: 90, 13: 14}
    assert np.abs(mix(registers, *np.linspace(0, 0.3, 113)) - mix(registers, 0.3)).max() < 40


def test_a_wav_file_has_a_tone_that_began_before_it(tmp_path):
    zx = Spectrum()
    zx.enter(outs(TONE_A))
    with WavRecorder(zx, tmp_path / "a.wav"):
        zx.enter("PAUSE 25: OUT 49149,0: PAUSE 25")
    samples = read_wav(tmp_path / "a.wav")
    assert pitch(samples[: RATE // 2]) == pytest.approx(CLOCK / 16 / 252, rel=0.002)
    assert not samples[-RATE // 4 :].any()


class Listener:
    """Hears a machine whose program holds a note for ever."""

    def __init__(self):
        self.zx, self.wall = Spectrum(), 0.0
        self.zx.enter(f"10 PAUSE 5: {outs(TONE_A)}\n20 PAUSE 50: GO TO 20")
        self.zx.run(max_seconds=0.05)
        self.sound = LiveSound(self.zx, clock=lambda: self.wall)
        self.zx.listen(self.sound.hear)

    def hear(self, speed):
        """The last half of 0.4 seconds on the wall clock. With no speed, the machine is paused."""
        blocks = self.sound.update(speed)
        for _ in range(20):
            self.zx.resume(max_seconds=0.02 * (speed or 0))
            self.wall += 0.02
            blocks += self.sound.update(speed)
        samples = np.concatenate(blocks).astype(int)
        assert len(samples) == pytest.approx(0.4 * RATE, rel=0.05)
        return samples[len(samples) // 2 :]


@pytest.mark.parametrize("speed", [0.5, 1, 4])
def test_a_held_note_keeps_its_pitch_at_any_speed_and_stops_for_a_pause(speed):
    listener = Listener()
    listener.hear(1)
    for silent in (None, 100):
        assert not listener.hear(silent).any()
        assert pitch(listener.hear(speed)) == pytest.approx(CLOCK / 16 / 252, rel=0.005)


def test_the_sound_follows_a_restore():
    listener = Listener()
    silent = listener.zx.copy()
    listener.hear(1)
    sounding = listener.zx.copy()
    listener.hear(1)
    listener.zx.restore(sounding)
    assert pitch(listener.hear(1)) == pytest.approx(CLOCK / 16 / 252, rel=0.005)
    silent.enter("10")
    silent.run(max_seconds=0)
    listener.zx.restore(silent)
    assert not listener.hear(1).any()
