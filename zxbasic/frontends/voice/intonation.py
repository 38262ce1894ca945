"""The pitch of the voice: it falls slowly through a phrase, rises on each word, and drops at the end."""

from collections.abc import Iterator

import numpy as np

from zxbasic.frontends.voice.articulation import SILENCE, Floats, Phone
from zxbasic.frontends.voice.sounds import SOUNDS, Manner
from zxbasic.machine.allophones import ALLOPHONES
from zxbasic.machine.speech import Utterance

OPENING_HERTZ, CLOSING_HERTZ = 118.0, 104.0  # of the first and last words of a phrase
FINAL_HERTZ = 84.0  # as the last word ends
ACCENT = 1.16  # multiplies the pitch of a stressed vowel
RAISED_INTONATION = 1.07  # multiplies the pitch of an allophone written in capitals

WORD_GAP, PHRASE_GAP = 0.02, 0.195
"""Seconds of silence that separate two words, and two phrases."""

STEP = 0.005  # seconds between values of the pitch
SMOOTHING = np.hanning(15) / np.hanning(15).sum()


def pulse_times(utterance: Utterance, phones: list[Phone]) -> tuple[Floats, Floats]:
    """When the vocal folds close, in seconds, and the pitch at each of those moments."""
    times = np.arange(0, utterance.duration + 2 * STEP, STEP, dtype=float)
    pitch = _contour(phones, times) * _intonation(utterance, times)
    cycles = np.cumsum(pitch) * STEP
    pulses = np.interp(np.arange(1, cycles[-1]), cycles, times)
    return pulses, np.interp(pulses, times, pitch)


def _intonation(utterance: Utterance, times: Floats) -> Floats:
    ends = np.cumsum([ALLOPHONES[code].milliseconds / 1000 for code in utterance.codes])
    raised = np.array(utterance.raised)[np.searchsorted(ends[:-1], times)]
    return np.where(raised, RAISED_INTONATION, 1.0)


def _contour(phones: list[Phone], times: Floats) -> Floats:
    points = [point for phrase in _split(phones, PHRASE_GAP) for point in _phrase_contour(phrase)]
    moments, hertz = zip(*points or [(0.0, OPENING_HERTZ)], strict=True)
    unsmoothed = np.pad(np.interp(times, moments, hertz), len(SMOOTHING) // 2, "edge")
    return np.convolve(unsmoothed, SMOOTHING, "valid").astype(float)


def _phrase_contour(phrase: list[Phone]) -> Iterator[tuple[float, float]]:
    """Points of (seconds, hertz) for one phrase."""
    start, end = phrase[0].start, phrase[-1].end
    for word in _split(phrase, WORD_GAP):
        stressed = _stressed(word)
        base = float(np.interp(stressed.start, (start, end), (OPENING_HERTZ, CLOSING_HERTZ)))
        yield word[0].start, base
        yield stressed.start + 0.3 * stressed.length, base * ACCENT
        yield word[-1].end, FINAL_HERTZ if word[-1] is phrase[-1] else base


def _stressed(word: list[Phone]) -> Phone:
    """The notation marks no stress. In English it is most often on the first vowel that is not AX."""
    vowels = [phone for phone in word if phone.sound.manner == Manner.VOWEL]
    full = [phone for phone in vowels if phone.sound not in (SOUNDS["AX"], SOUNDS["ER"], SOUNDS["EL"])]
    return (full or vowels or word)[0]


def _split(phones: list[Phone], gap: float) -> list[list[Phone]]:
    """The runs of phones between pauses of at least `gap` seconds."""
    runs: list[list[Phone]] = [[]]
    for phone in phones:
        if phone.sound is SILENCE and phone.length >= gap:
            runs.append([])
        else:
            runs[-1].append(phone)
    return [run for run in runs if run]
