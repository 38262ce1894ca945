"""Joins allophones into speech: the shape of the mouth and the level of each source at any moment."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil

from zxbasic.frontends.voice.signals import interpolate
from zxbasic.frontends.voice.sounds import OFF, SOUNDS, Manner, NoiseSpectrum, Posture, Sound, velar_burst
from zxbasic.machine.speech import ALLOPHONES

SILENCE = SOUNDS["PA"]
NEUTRAL = SOUNDS["AX"].postures[0]
SONORANTS = (Manner.VOWEL, Manner.GLIDE, Manner.LATERAL, Manner.NASAL)

ASPIRATION = -17.0  # decibels of breath in H, and after a voiceless stop
BREATHINESS = -32.0  # decibels of breath that go with the voice

SHORTEST_CONSONANT = 0.08  # seconds of a consonant that are never given to its neighbours
LONGEST_TRANSITION = 0.04  # the most seconds that it gives to a vowel on either side


@dataclass
class Phone:
    """A sound and the seconds between which it is made."""

    sound: Sound
    start: float
    end: float

    @property
    def length(self) -> float:
        return self.end - self.start


def phones_of(codes: Sequence[int]) -> list[Phone]:
    """The sounds of these allophones. One that is written twice is held, unless it is a stop or a glide."""
    phones: list[Phone] = []
    time = 0.0
    for code in codes:
        sound = SOUNDS[ALLOPHONES[code].name[:2]]
        start, time = time, time + ALLOPHONES[code].milliseconds / 1000
        if (
            phones
            and phones[-1].sound is sound
            and len(sound.postures) < 2
            and sound.manner < Manner.AFFRICATE
        ):
            phones[-1].end = time
        else:
            phones.append(Phone(sound, start, time))
    _open_into_vowels(phones)
    return phones


def _open_into_vowels(phones: list[Phone]) -> None:
    """The chip's consonants are long and its vowels short, so a long consonant ends with the mouth open."""
    spare = [min(LONGEST_TRANSITION, max(0.0, phone.length - SHORTEST_CONSONANT) / 2) for phone in phones]
    for index, (first, second) in enumerate(pairwise(phones)):
        if first.sound.manner > Manner.VOWEL == second.sound.manner:
            first.end = second.start = first.end - spare[index]
        elif second.sound.manner > Manner.VOWEL == first.sound.manner:
            first.end = second.start = first.end + spare[index + 1]


def _in_context(phones: list[Phone]) -> Iterator[tuple[Sound, Phone, Sound]]:
    sounds = [SILENCE, *(phone.sound for phone in phones), SILENCE]
    return zip(sounds, phones, sounds[2:], strict=False)


def _release_time(before: Sound, phone: Phone, after: Sound) -> float:
    """When the closure of a stop or affricate opens."""
    sound = phone.sound
    if sound.manner == Manner.AFFRICATE:
        return phone.start + 0.35 * phone.length
    if sound.voiced or before is SOUNDS["SS"]:
        return phone.end - sound.release - 0.004
    if after.manner not in SONORANTS:
        return phone.end - sound.release - 0.012
    return phone.end - min(0.065, phone.length * (0.85 if before is SILENCE else 0.58))


class Mouth:
    """The formants, their bandwidths and the nasality, moving from one posture to the next."""

    def __init__(self, phones: list[Phone]) -> None:
        steps = list(self._steps(phones)) or [(0.0, Manner.VOWEL, NEUTRAL)]
        self._starts = [start for start, _, _ in steps]
        self._ends = [*self._starts[1:], phones[-1].end]
        self._targets: list[Sequence[float]] = [(*p.formants, *p.bandwidths, p.nasality) for _, _, p in steps]
        self._entries, self._exits = self._targets.copy(), self._targets.copy()
        self._entry_times, self._exit_times = [1.0] * len(steps), [1.0] * len(steps)
        for index, (first, second) in enumerate(pairwise(steps)):
            if Manner.PAUSE not in (first[1], second[1]):
                self._join(index, first[2], second[2], first_leads=first[1] > second[1])
        longest = [0.8 * max(end - start, 1e-6) for start, end in zip(self._starts, self._ends, strict=True)]
        self._entry_times = list(map(min, self._entry_times, longest))
        self._exit_times = list(map(min, self._exit_times, longest))

    @staticmethod
    def _steps(phones: list[Phone]) -> Iterator[tuple[float, Manner, Posture]]:
        """When each posture begins. The mouth is already on its way during an H, or a stop's aspiration."""
        early = None
        for before, phone, after in _in_context(phones):
            manner, postures = phone.sound.manner, phone.sound.postures
            start, early = phone.start if early is None else early, None
            if manner == Manner.PAUSE:
                yield start, manner, (before.postures or (NEUTRAL,))[-1]
            elif manner == Manner.BREATH:
                yield start, Manner.VOWEL, (after.postures or (NEUTRAL,))[0]
            else:
                yield start, manner, postures[0]
            if len(postures) > 1:
                yield phone.start + 0.58 * phone.length, manner, postures[1]
            if manner == Manner.STOP and after.manner in SONORANTS:
                early = _release_time(before, phone, after) + phone.sound.release / 2

    def _join(self, index: int, first: Posture, second: Posture, first_leads: bool) -> None:
        """Work out the shape at which two postures meet, and how long the movement takes on each side."""
        leader, follower = (index, index + 1) if first_leads else (index + 1, index)
        posture = first if first_leads else second
        blend = (*posture.blend, 0.5, 0.7, 0.7, 0.5)
        pairs = zip(self._targets[leader], self._targets[follower], blend, strict=True)
        meeting = [leading + share * (following - leading) for leading, following, share in pairs]
        self._exits[index] = self._entries[index + 1] = meeting
        times = (posture.seconds_within, posture.seconds_beyond)
        self._exit_times[index], self._entry_times[index + 1] = times if first_leads else times[::-1]

    def at(self, time: float) -> list[float]:
        """Three formants, three bandwidths and the nasality."""
        step = max(bisect_right(self._starts, time) - 1, 0)
        entering = _nearness((time - self._starts[step]) / self._entry_times[step])
        leaving = _nearness((self._ends[step] - time) / self._exit_times[step])
        shapes = zip(self._targets[step], self._entries[step], self._exits[step], strict=True)
        return [aim + entering * (first - aim) + leaving * (last - aim) for aim, first, last in shapes]


def _nearness(distance: float) -> float:
    """How much of the shape at a join is left, at this fraction of the way from it."""
    return float(max(0.0, min(1 - distance, 1.0)) ** 1.5)


class Envelope:
    """The loudness of one source through time."""

    def __init__(self) -> None:
        self._times, self._amplitudes = [0.0], [0.0]

    def reach(self, time: float, decibels: float) -> None:
        """Move in a straight line to this level by this time."""
        self._times.append(max(time, self._times[-1]))
        self._amplitudes.append(10 ** (decibels / 20) if decibels > OFF else 0.0)

    def hold(self, start: float, end: float, decibels: float, rise: float, fall: float) -> None:
        """Be at this level from `rise` seconds after `start` until `fall` seconds before `end`."""
        shortening = min(1.0, (end - start) / (rise + fall))
        self.reach(start + rise * shortening, decibels)
        self.reach(end - fall * shortening, decibels)

    def pulse(self, start: float, end: float, decibels: float, rise: float, fall: float) -> None:
        """Rise from silence at `start`, stay at this level, and fall back to silence by `end`."""
        self.reach(start, OFF)
        self.hold(start, end, decibels, rise, fall)
        self.reach(end, OFF)

    def at(self, time: float) -> float:
        return interpolate(time, self._times, self._amplitudes) if time <= self._times[-1] else 0.0

    def levels(self, start: float, step: float, count: int) -> list[float]:
        """The level at each of `count` times that are `step` apart. It is faster than calling `at`."""
        times, amplitudes = self._times, self._amplitudes
        levels: list[float] = []
        for after in range(bisect_right(times, start), len(times)):
            if (end := min(count, ceil((times[after] - start) / step))) > len(levels):
                slope = (amplitudes[after] - amplitudes[after - 1]) / (times[after] - times[after - 1])
                base, rise = amplitudes[after - 1] + slope * (start - times[after - 1]), slope * step
                indexes = range(len(levels), end)
                levels += [base + rise * index for index in indexes] if rise else [base] * len(indexes)
            if end == count:
                break
        return levels + [0.0] * (count - len(levels))


class SoundSources:
    """The three sources of sound: the vocal folds, breath from the throat, and hiss from a narrow gap."""

    def __init__(self, phones: list[Phone]) -> None:
        self.voice, self.breath, self.hiss = Envelope(), Envelope(), Envelope()
        self._hiss_spectra: list[tuple[float, NoiseSpectrum]] = []  # each with the time at which it ends
        for before, phone, after in _in_context(phones):
            self._add_voice(before, phone, after)
            self._add_noise(before, phone, after)

    def hiss_spectrum_at(self, time: float) -> NoiseSpectrum:
        """The spectrum of the sound that is hissing, or will hiss next; or else of the last to hiss."""
        index = bisect_left(self._hiss_spectra, time, key=lambda ending: ending[0])
        return self._hiss_spectra[min(index, len(self._hiss_spectra) - 1)][1]

    def _add_voice(self, before: Sound, phone: Phone, after: Sound) -> None:
        sound = phone.sound
        if not sound.voiced:
            return
        rise = fall = 0.03 if sound.manner == Manner.GLIDE else 0.008
        if before is SILENCE:
            rise = 0.025
        if after is SILENCE:
            fall = phone.length * (0.4 if sound.manner in SONORANTS else 0.8)
        elif not after.voiced:
            fall = 0.015
        if not before.voiced:
            self.voice.reach(phone.start if before is SILENCE else phone.start - 0.004, OFF)
        self.voice.hold(phone.start, phone.end, sound.voice, rise, fall)
        if not after.voiced:
            self.voice.reach(phone.end, OFF)

    def _add_noise(self, before: Sound, phone: Phone, after: Sound) -> None:
        sound = phone.sound
        if sound.manner == Manner.BREATH:
            self.breath.pulse(phone.start, phone.end + 0.01 * after.voiced, ASPIRATION, 0.04, 0.015)
        elif sound.manner == Manner.FRICATIVE:
            self.hiss.pulse(phone.start, phone.end, sound.hiss, 0.025, 0.04 if after is SILENCE else 0.012)
        elif sound.manner == Manner.AFFRICATE:
            self.hiss.pulse(_release_time(before, phone, after), phone.end, sound.hiss, 0.003, 0.045)
        elif sound.manner == Manner.STOP:
            self._add_burst(before, phone, after)
        if sound.hiss > OFF:
            self._hiss_spectra.append((phone.end, sound.hiss_spectrum or _velar_spectrum(before, after)))

    def _add_burst(self, before: Sound, phone: Phone, after: Sound) -> None:
        sound, release = phone.sound, _release_time(before, phone, after)
        level = sound.hiss - (0 if after.manner in SONORANTS else 5)
        self.hiss.pulse(release, min(phone.end, release + 1.4 * sound.release), level, 0.001, sound.release)
        if not sound.voiced:
            overlap = 0.008 * after.voiced
            self.breath.pulse(release, phone.end + overlap, level + 11 + ASPIRATION, 0.012, 0.012)


def _velar_spectrum(before: Sound, after: Sound) -> NoiseSpectrum:
    """The tongue meets the velum further forward beside a front vowel."""
    neighbour = after.postures[0] if after.manner in SONORANTS else (before.postures or (NEUTRAL,))[-1]
    return velar_burst(min(2700, 250 + 1.08 * neighbour.formants[1]))
