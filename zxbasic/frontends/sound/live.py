"""A running machine's sounds, kept in step with it: as samples to play, and speech as captions too."""

import time
from collections import deque
from collections.abc import Callable

from zxbasic.frontends.sound.mixer import RATE, Mixer
from zxbasic.frontends.sound.waves import Samples
from zxbasic.machine.beeper import Edge, Sound, Tone
from zxbasic.machine.sound_chip import ChipState
from zxbasic.machine.speech import Utterance
from zxbasic.spectrum import Spectrum

FASTEST_AUDIBLE = 8.0
"""Above this speed, notes are too short to be anything but noise, and only speech is heard."""

LONGEST_DELAY = 0.25
"""If more seconds of sound than this are waiting to be played, the oldest are dropped."""

SPEECH_BACKLOG = 3.0
"""Seconds that speech may fall behind a fast machine before utterances are left out."""

CAPTION_SECONDS = 1.5
"""Seconds that a caption stays after its last sound, unless another takes its place."""

MOST_CAPTIONS_WAITING = 256
"""The most captions that may be waiting. The unit's queue holds fewer, unless CLEAR has enlarged it."""

_NOTATION = str.maketrans("'", " ", "()")


class LiveSound:
    """A running machine's sound as samples. Give `hear` to `Spectrum.listen`, and call `update` each frame.

    At other speeds than 1, notes keep their pitch and change their length, and speech keeps both. The sound
    chip's envelope keeps pace with the notes.
    """

    def __init__(
        self,
        zx: Spectrum,
        speed: float | None = 1.0,
        clock: Callable[[], float] = time.perf_counter,
        rate: int = RATE,
    ) -> None:
        self._zx, self._clock = zx, clock
        self.speed = _audible(speed)
        """The speed at which notes are heard, or None if they are not."""
        self._mixer = Mixer(rate)
        # The last update's time on three clocks: the Spectrum's, the wall's and the mixer's.
        self._seconds, self._wall, self._played = zx.seconds, clock(), 0.0
        self.hear(zx.ay_state)

    def update(self, speed: float | None = 1.0) -> list[Samples]:
        """What has sounded since the last call. `speed` is the machine's from now on.

        Give None when it runs flat out or is not running at all: then only speech is heard.
        """
        now, seconds = self._clock(), self._zx.seconds
        if seconds < self._seconds:  # the machine has been put back to an earlier time
            self._mixer.silence_notes()
        elif self.speed:
            self._played = self._mixer_time(seconds, self.speed)
        else:
            self._played += min(now - self._wall, LONGEST_DELAY)
        self._seconds, self._wall = seconds, now
        blocks = list(self._mixer.render(self._played))
        self.speed = _audible(speed)
        if not self.speed:
            self._mixer.silence_notes()
        self.hear(self._zx.ay_state)  # it may have changed while nothing was heard
        return blocks

    def hear(self, sound: Sound) -> None:
        if isinstance(sound, Utterance):
            self._speak(sound)
        elif self.speed and isinstance(sound, Edge):
            self._mixer.add(Edge(self._mixer_time(sound.time, self.speed), sound.level))
        elif self.speed and isinstance(sound, Tone):
            start = self._mixer_time(sound.start, self.speed)
            self._mixer.add(Tone(start, sound.duration / self.speed, sound.hertz))
        elif self.speed and isinstance(sound, ChipState):
            start = self._mixer_time(sound.time, self.speed)
            self._mixer.add(sound._replace(time=start, envelope_rate=sound.envelope_rate * self.speed))

    def _mixer_time(self, seconds: float, speed: float) -> float:
        return self._played + (seconds - self._seconds) / speed

    def _speak(self, utterance: Utterance) -> None:
        now = self._mixer_time(self._zx.seconds, self.speed) if self.speed else self._played
        start = max(now, self._mixer.speech_ends)
        if (start - now) - (utterance.start - self._zx.seconds) <= SPEECH_BACKLOG:
            self._mixer.add(utterance._replace(start=start))


def _audible(speed: float | None) -> float | None:
    return speed if speed and speed <= FASTEST_AUDIBLE else None


class Captions:
    """What the speech unit is saying, as text. Give `hear` to `Spectrum.listen`."""

    def __init__(self) -> None:
        self._coming: deque[Utterance] = deque(maxlen=MOST_CAPTIONS_WAITING)
        self._current: Utterance | None = None
        self._expires = self._seconds = 0.0

    def hear(self, sound: object) -> None:
        if isinstance(sound, Utterance):
            self._coming.append(sound)

    def text(self, seconds: float, wall: float) -> str:
        """The caption at `seconds` on the Spectrum's clock. It expires by `wall`, which is real time."""
        if seconds < self._seconds:  # the machine has been put back
            self._coming.clear()
            self._current = None
        self._seconds = seconds
        while self._coming and self._coming[0].start <= seconds:
            self._current = self._coming.popleft()
            self._expires = wall + self._current.duration + CAPTION_SECONDS
        if not self._current or wall >= self._expires:
            return ""
        return self._current.text.translate(_NOTATION)
