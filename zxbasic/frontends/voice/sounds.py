"""How each allophone is made: the shape of the mouth, and the sources of sound.

Formants are in hertz and levels in decibels from a full vowel. They started from the usual figures for a
man's voice (Peterson and Barney 1952, Klatt 1980) and were then tuned with benchmarks/voice.py.
"""

from enum import IntEnum
from typing import NamedTuple

Triple = tuple[float, float, float]
NoiseSpectrum = tuple[tuple[float, float], ...]
"""Points of (hertz, decibels), joined by straight lines."""

OFF = -120.0


class Manner(IntEnum):
    """Kinds of sound. Where two meet, the later in this list decides how the mouth moves between them."""

    PAUSE = 0
    BREATH = 1
    VOWEL = 2
    GLIDE = 3
    LATERAL = 4
    NASAL = 5
    FRICATIVE = 6
    AFFRICATE = 7
    STOP = 8


class Posture(NamedTuple):
    """A shape of the mouth, and the way into and out of it."""

    formants: Triple
    bandwidths: Triple = (80, 90, 150)
    blend: Triple = (0.5, 0.5, 0.5)  # at the boundary, how far each formant has gone towards the neighbour's
    seconds_within: float = 0.07  # of the movement to or from a neighbour, spent in this posture
    seconds_beyond: float = 0.07  # of that movement, spent in the neighbour
    nasality: float = 0.0


class Sound(NamedTuple):
    """An allophone: its postures in order, the level of the voice, and the level and spectrum of its hiss."""

    manner: Manner
    postures: tuple[Posture, ...] = ()
    voice: float = OFF
    hiss: float = OFF
    hiss_spectrum: NoiseSpectrum = ()
    release: float = 0.0  # seconds that the burst of a stop lasts

    @property
    def voiced(self) -> bool:
        return self.voice > OFF


# The places at which consonants are made, from the lips back.
BILABIAL = Posture((220, 850, 2150), (90, 130, 170), (0.35, 0.6, 0.6), 0.02, 0.045)
LABIODENTAL = Posture((280, 1050, 2150), (90, 130, 170), (0.35, 0.55, 0.5), 0.03, 0.05)
DENTAL = Posture((280, 1450, 2650), (80, 120, 180), (0.3, 0.3, 0.2), 0.03, 0.055)
ALVEOLAR = Posture((220, 1750, 2700), (80, 110, 180), (0.25, 0.3, 0.2), 0.02, 0.06)
ALVEOLAR_GROOVE = Posture((260, 1550, 2650), (80, 110, 200), (0.25, 0.35, 0.2), 0.03, 0.055)
POSTALVEOLAR = Posture((260, 1950, 2650), (80, 110, 200), (0.25, 0.25, 0.2), 0.03, 0.07)
VELAR = Posture((220, 2350, 2400), (80, 130, 180), (0.2, 0.5, 0.45), 0.02, 0.07)

P_BURST: NoiseSpectrum = ((0, -6), (400, 0), (1100, 0), (2500, -9), (5000, -17), (8000, -26))
F_HISS: NoiseSpectrum = ((0, -16), (1000, -5), (1800, -1), (4000, -2), (8000, 0))
TH_HISS: NoiseSpectrum = ((0, -22), (1400, -10), (3000, -7), (5500, -1), (8000, 0))
T_BURST: NoiseSpectrum = ((0, -18), (1200, -18), (1800, -13), (2700, -9), (4000, -1), (5500, 0), (8000, -7))
S_HISS: NoiseSpectrum = ((0, -38), (2500, -30), (3600, -16), (4600, -2), (5800, 0), (8000, -4))
SH_HISS: NoiseSpectrum = ((0, -34), (1300, -28), (1900, -10), (2600, 0), (3500, 0), (5000, -6), (8000, -18))


def velar_burst(formant: float) -> NoiseSpectrum:
    """The burst of K and G has one narrow peak, at the second formant on leaving the velum."""
    skirt = ((0.0, -22.0), (0.7 * formant, -20.0), (formant, 0.0), (1.12 * formant, 0.0))
    return (*skirt, (1.5 * formant, -17), (4300, -16), (5200, -25), (8000, -32))


def _vowel(*targets: Triple, level: float = 0.0) -> Sound:
    return Sound(Manner.VOWEL, tuple(Posture(target) for target in targets), level)


def _glide(formants: Triple, level: float) -> Sound:
    return Sound(Manner.GLIDE, (Posture(formants, (70, 90, 140), (0.4, 0.4, 0.35), 0.05, 0.06),), level)


def _nasal(place: Posture, bandwidths: Triple) -> Sound:
    return Sound(
        Manner.NASAL, (place._replace(bandwidths=bandwidths, seconds_within=0.012, nasality=1.0),), -5
    )


def _fricative(place: Posture, hiss_spectrum: NoiseSpectrum, hiss: float, voice: float = OFF) -> Sound:
    return Sound(Manner.FRICATIVE, (place,), voice, hiss, hiss_spectrum)


def _stop(
    place: Posture, hiss_spectrum: NoiseSpectrum, hiss: float, release: float, voice: float = OFF
) -> Sound:
    return Sound(Manner.STOP, (place,), voice, hiss, hiss_spectrum, release)


_R_FORMANTS = (450, 1300, 1620)
_L = Posture((340, 1050, 2850), (70, 130, 220), (0.4, 0.3, 0.2), 0.02, 0.05)

# The chip's numbered variants of a sound, such as KK1 to KK3, differ here only in length.
SOUNDS = {
    "PA": Sound(Manner.PAUSE),
    "HH": Sound(Manner.BREATH),
    "IY": _vowel((300, 2200, 2900), (275, 2300, 3000), level=-2),
    "IH": _vowel((410, 1900, 2570), level=-1),
    "EH": _vowel((610, 1730, 2500)),
    "AE": _vowel((730, 1660, 2430)),
    "AA": _vowel((750, 1330, 2480)),
    "AX": _vowel((600, 1260, 2520)),
    "AO": _vowel((650, 1000, 2550)),
    "UH": _vowel((450, 1080, 2350), level=-1),
    "UW": _vowel((330, 1250, 2230), (300, 950, 2230), level=-2),
    "EY": _vowel((500, 1850, 2520), (330, 2200, 2750)),
    "AY": _vowel((740, 1220, 2500), (430, 1950, 2550)),
    "OY": _vowel((500, 820, 2480), (390, 1950, 2550)),
    "AW": _vowel((730, 1450, 2480), (480, 950, 2380)),
    "OW": _vowel((520, 1100, 2400), (370, 800, 2350)),
    "ER": _vowel(_R_FORMANTS, level=-1),
    "AR": _vowel((700, 1120, 2450), (520, 1280, 1700)),
    "OR": _vowel((470, 780, 2400), (460, 1150, 1680)),
    "XR": _vowel((500, 1880, 2550), (470, 1420, 1750)),
    "YR": _vowel((330, 2150, 2800), (440, 1420, 1750)),
    "EL": _vowel((450, 850, 2700), level=-3),
    "WW": _glide((300, 620, 2200), -6),
    "WH": _glide((310, 640, 2200), -8),
    "YY": _glide((260, 2200, 3050), -5),
    "RR": _glide((330, 1050, 1400), -4),
    "LL": Sound(Manner.LATERAL, (_L,), -4),
    "MM": _nasal(BILABIAL._replace(formants=(390, 1000, 2200)), (100, 220, 280)),
    "NN": _nasal(ALVEOLAR._replace(formants=(390, 1650, 2650)), (100, 300, 320)),
    "NG": _nasal(VELAR._replace(formants=(390, 2250, 2500)), (100, 300, 300)),
    "FF": _fricative(LABIODENTAL, F_HISS, -26),
    "VV": _fricative(LABIODENTAL, F_HISS, -30, voice=-13),
    "TH": _fricative(DENTAL, TH_HISS, -28),
    "DH": _fricative(DENTAL, TH_HISS, -32, voice=-12),
    "SS": _fricative(ALVEOLAR_GROOVE, S_HISS, -11),
    "ZZ": _fricative(ALVEOLAR_GROOVE, S_HISS, -15, voice=-14),
    "SH": _fricative(POSTALVEOLAR, SH_HISS, -9),
    "ZH": _fricative(POSTALVEOLAR, SH_HISS, -14, voice=-12),
    "CH": Sound(Manner.AFFRICATE, (POSTALVEOLAR,), OFF, -9, SH_HISS),
    "JH": Sound(Manner.AFFRICATE, (POSTALVEOLAR,), -17, -12, SH_HISS),
    "PP": _stop(BILABIAL, P_BURST, -14, 0.010),
    "BB": _stop(BILABIAL, P_BURST, -15, 0.006, voice=-19),
    "TT": _stop(ALVEOLAR, T_BURST, -11, 0.025),
    "DD": _stop(ALVEOLAR, T_BURST, -13, 0.011, voice=-19),
    "KK": _stop(VELAR, (), -11, 0.025),
    "GG": _stop(VELAR, (), -12, 0.018, voice=-19),
}
