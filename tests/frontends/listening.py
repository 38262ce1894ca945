"""Measures of sound, for tests."""

import wave

import numpy as np

from zxbasic.frontends.sound.mixer import RATE
from zxbasic.frontends.voice.synthesis import synthesise


def speak(utterance, rate):
    """The whole sound of an utterance, as one array."""
    return np.concatenate([np.zeros(0), *synthesise(utterance, rate)]).astype(np.float32)


def spectrum(samples):
    """Frequencies in hertz, and the magnitude at each."""
    size = 1 << 20
    return np.fft.rfftfreq(size, 1 / RATE), np.abs(np.fft.rfft(samples * np.blackman(len(samples)), size))


def pitch(samples):
    hertz, magnitudes = spectrum(samples)
    return hertz[magnitudes.argmax()]


def loud_span(samples):
    """When the sound begins and ends, in seconds."""
    loud = np.flatnonzero(np.abs(samples) > 2000)
    return loud[0] / RATE, loud[-1] / RATE


def read_wav(path):
    with wave.open(str(path)) as file:
        assert (file.getnchannels(), file.getsampwidth(), file.getframerate()) == (1, 2, RATE)
        return np.frombuffer(file.readframes(file.getnframes()), "<i2")
