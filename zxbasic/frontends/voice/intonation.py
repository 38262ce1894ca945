"""The pitch of the voice: it falls slowly through a phrase, rises on each word, and drops at the end."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate
from math import ceil, pi, sin
from operator import mul
from typing import NamedTuple

from zxbasic.frontends.voice.articulation import SILENCE, Phone
from zxbasic.frontends.voice.signals import interpolate
from zxbasic.frontends.voice.sounds import SOUNDS, Manner
from zxbasic.machine.speech import ALLOPHONES, Utterance

OPENING_HERTZ, CLOSING_HERTZ = 118.0, 104.0  # of the first and last words of a phrase
FINAL_HERTZ = 84.0  # as the last word ends
ACCENT = 1.16  # multiplies the pitch of a stressed vowel
RAISED_INTONATION = 1.07  # multiplies the pitch of an allophone written in capitals

WORD_GAP, PHRASE_GAP = 0.02, 0.195
"""Seconds of silence that separate two words, and two phrases."""

STEP = 0.005  # seconds between values of the pitch
SMOOTHING = [sin(pi * index / 14) ** 2 / 7 for index in range(15)]  # a Hann window that adds up to 1


class Pulse(NamedTuple):
    """A closing of the vocal folds: its time in seconds, and the pitch at that moment."""

    time: float
    hertz: float


def pulses(utterance: Utterance, phones: list[Phone]) -> list[Pulse]:
    times = [index * STEP for index in range(ceil(utterance.duration / STEP) + 2)]
    pitch = list(map(mul, _contour(phones, times), _intonation(utterance, times)))
    cycles = [total * STEP for total in accumulate(pitch)]
    moments = (interpolate(cycle, cycles, times) for cycle in range(1, ceil(cycles[-1])))
    return [Pulse(time, interpolate(time, times, pitch)) for time in moments]


def _intonation(utterance: Utterance, times: list[float]) -> list[float]:
    ends = list(accumulate(ALLOPHONES[code].milliseconds / 1000 for code in utterance.codes[:-1]))
    return [RAISED_INTONATION if utterance.raised[bisect_left(ends, time)] else 1.0 for time in times]


def _contour(phones: list[Phone], times: list[float]) -> list[float]:
    points = [point for phrase in _split(phones, PHRASE_GAP) for point in _phrase_contour(phrase)]
    moments, hertz = zip(*points or [(0.0, OPENING_HERTZ)], strict=True)
    rough, reach = [interpolate(time, moments, hertz) for time in times], len(SMOOTHING) // 2
    padded = rough[:1] * reach + rough + rough[-1:] * reach
    return [sum(map(mul, padded[at : at + len(SMOOTHING)], SMOOTHING)) for at in range(len(times))]


def _phrase_contour(phrase: list[Phone]) -> Iterator[tuple[float, float]]:
    """Points of (seconds, hertz) for one phrase."""
    start, end = phrase[0].start, phrase[-1].end
    for word in _split(phrase, WORD_GAP):
        stressed = _stressed(word)
        base = interpolate(stressed.start, (start, end), (OPENING_HERTZ, CLOSING_HERTZ))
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
