"""The worst recordings that load: each fault alone, and then all together.

A tape of 4K is written as sound, degraded with ten different seeds, and read back. A step passes only if
all ten give back every byte.
"""

import io
import wave
from random import Random

import numpy as np

from zxbasic.errors import FileError
from zxbasic.formats import read_bytes
from zxbasic.formats.tape import Header, data_block
from zxbasic.formats.tape.wav import wav_bytes

RATE, SEEDS = 44_100, 10
DATA = Random(1).randbytes(3072) + bytes(512) + b"\xff" * 512
BLOCKS = [Header(3, b"test", len(DATA), 40000, 32768).block(), data_block(DATA)]

# From mild to severe. Levels are in decibels against the signal's; the hiss is white, up to 22 kHz.
STEPS = {
    "hiss": [{"hiss": level} for level in (-12, -9, -6, -3, -2, -1, 0)],
    "hum": [{"hum": level} for level in (0, 10, 20, 25, 30, 35, 40, 45, 50)],
    "wow": [{"wow": percent} for percent in (2, 5, 10, 15, 20, 25)],
    "low-pass": [{"cutoff": hertz} for hertz in (3000, 2000, 1500, 1200, 1000, 800, 600, 500, 400)],
    "slow": [{"speed": speed} for speed in (0.95, 0.9, 0.8, 0.7, 0.65, 0.6)],
    "fast": [{"speed": speed} for speed in (1.05, 1.1, 1.2, 1.3, 1.4, 1.5, 1.6)],
    "together": [
        {"hiss": level, "hum": 6, "wow": 3, "cutoff": 2500, "speed": 0.95}
        for level in (-15, -9, -6, -4, -3, -2, -1, 0)
    ],
}


def clean_sound() -> np.ndarray:
    with wave.open(io.BytesIO(wav_bytes(BLOCKS))) as sound:
        return np.frombuffer(sound.readframes(sound.getnframes()), np.uint8) - 128.0


def degrade(sound, seed, hiss=-200, hum=-200, wow=0, cutoff=None, speed=1.0) -> np.ndarray:
    """Wow is at 2 Hz, hum at 50 Hz with its third harmonic, and the low-pass filter has two poles."""
    random = np.random.default_rng(seed)
    turns = 2 * np.pi * (np.arange(int(len(sound) / speed)) / RATE + random.random())
    places = np.cumsum(speed * (1 + wow / 100 * np.sin(2 * turns))) + random.random()
    sound = np.interp(places, np.arange(len(sound)), sound)
    size = 1 << len(sound).bit_length()
    frequency = 1j * np.fft.rfftfreq(size, 1 / RATE)
    response = frequency / (frequency + 20)  # no recorder passes a steady level
    if cutoff:
        response /= 1 + np.sqrt(2) * frequency / cutoff + (frequency / cutoff) ** 2
    sound = np.fft.irfft(np.fft.rfft(sound, size) * response)[: len(sound)]
    sound /= sound.std()
    sound += 10 ** (hum / 20) * np.sqrt(2) * (np.sin(50 * turns) + 0.1 * np.sin(150 * turns))
    return sound + 10 ** (hiss / 20) * random.normal(size=len(sound))


def loads(sound: np.ndarray) -> bool:
    stream = io.BytesIO()
    with wave.open(stream, "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((sound * 32000 / np.abs(sound).max()).astype("<i2").tobytes())
    try:
        return read_bytes(stream.getvalue(), "test.wav").blocks == BLOCKS
    except FileError:
        return False


def main() -> None:
    sound = clean_sound()
    for name, steps in STEPS.items():
        passed, failed = 0, len(steps) + 1  # a search by halves for how many steps pass
        while failed - passed > 1:
            middle = (passed + failed) // 2
            if all(loads(degrade(sound, seed, **steps[middle - 1])) for seed in range(SEEDS)):
                passed = middle
            else:
                failed = middle
        print(f"{name:9} {steps[passed - 1] if passed else 'none'}", flush=True)


if __name__ == "__main__":
    main()
