"""WAV files: recordings of cassettes, and sound that a real Spectrum can load.

Python's `wave` module reads neither floating-point samples nor a file whose recording was interrupted.
"""

import io
import struct
import wave
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from zxbasic.errors import FileError
from zxbasic.formats.tape import Header
from zxbasic.formats.tape.decoder import decode
from zxbasic.formats.tape.playback import Playback, Unplayable
from zxbasic.formats.tape.pulses import MOST_PULSES, Pulses, Signal, TooManyPulses
from zxbasic.formats.tape.timing import MILLISECOND, SECOND

_CHUNK = struct.Struct("<4sI")
_FORMAT = struct.Struct("<HHI4xH")  # the encoding, the channels, the rate and the bytes in a frame
_INTEGERS, _FLOATS, _EXTENSIBLE = 1, 3, 0xFFFE
_TRUE_ENCODING = 24  # its offset in an extensible format
_TYPES = {
    (_INTEGERS, 1): "u1",
    (_INTEGERS, 2): "<i2",
    (_INTEGERS, 3): "<i4",  # each is read with the byte before it, which is too small to matter
    (_INTEGERS, 4): "<i4",
    (_FLOATS, 4): "<f4",
    (_FLOATS, 8): "<f8",
}
_RATES = range(4000, 1_000_001)

_RATE_WRITTEN = 44_100
_LOW, _HIGH = 16, 240
_PAUSE_AFTER_HEADER, _PAUSE_AFTER_DATA = 1000, 2000  # milliseconds; a loader needs time for its next LOAD
_LONGEST_WRITTEN = 2 * 3600  # seconds

Mix = tuple[float, ...]  # how much is taken of each channel

Samples: TypeAlias = NDArray[np.floating[Any]]

_WORKING_RATE = 32_000  # a slower recording is interpolated up to at least this
_BATCH = 1 << 18  # samples that are filtered at once
_OVERLAP = 0.03  # seconds on each side of a batch, in which the filters settle
_NEIGHBOURS = 17  # half-waves, among which a weak one is noise
_SILENCE = 1e-6  # of full scale


class Filter(NamedTuple):
    """Averaging over `smoothing` seconds removes hiss. Taking away the average over `baseline` removes hum.

    A half-wave is ignored if its area is under `weakest` times the mean of its neighbours'.
    """

    smoothing: float
    baseline: float
    weakest: float


FILTERS = (
    Filter(180e-6, 1000e-6, 0.05),  # for most recordings
    Filter(180e-6, 490e-6, 0.08),  # for a dull one, in which the 0s are far quieter than the 1s
    Filter(215e-6, 750e-6, 0.14),  # for one that is dull and hissy
    Filter(260e-6, 900e-6, 0.08),  # for a very hissy one, or a thin one in which each edge is a spike
    Filter(50e-6, 3000e-6, 0.03),  # for a clean one at a turbo loader's speed, or at a low sampling rate
)


class _Recording:
    def __init__(self, data: bytes) -> None:
        description, start, size = _find_chunks(data)
        encoding, channels, self.rate, frame = _FORMAT.unpack_from(description)
        if encoding == _EXTENSIBLE:
            encoding = int.from_bytes(description[_TRUE_ENCODING : _TRUE_ENCODING + 2], "little")
        if encoding not in (_INTEGERS, _FLOATS):
            raise Unplayable("the recording is compressed; save it as an ordinary (PCM) WAV file")
        width = frame // max(channels, 1)
        if not channels or (encoding, width) not in _TYPES or self.rate not in _RATES:
            raise Unplayable(
                f"the WAV header is damaged: {channels} channels of {8 * width} bits at {self.rate} Hz"
            )
        kind = np.dtype(_TYPES[encoding, width])
        shape, start = (size // frame, channels), start + width - kind.itemsize
        self._frames = np.ndarray(shape, kind, data, start, (frame, width))[:, :2]
        self._scale = 1.0 if encoding == _FLOATS else 2.0 ** (1 - 8 * kind.itemsize)
        self.seconds = len(self._frames) / self.rate

    def mixes(self) -> list[Mix]:
        """The ways to mix the channels, the likeliest first. Those that are out of phase are subtracted."""
        if self._frames.shape[1] == 1:
            return [(1,)]
        starts = range(0, len(self._frames), max(self.rate // 10, len(self._frames) // 200))
        pieces = [[np.diff(self._read(mix, at, at + 1000)) for mix in ((1, 0), (0, 1))] for at in starts]
        agreement = sum(float(left @ right) for left, right in pieces)
        return [(1, 1 if agreement >= 0 else -1), (1, 0), (0, 1)]

    def pulses(self, mix: Mix, filter: Filter, start: float, end: float) -> Pulses:
        frames = range(len(self._frames))[int(start * self.rate) : int(end * self.rate) + 1]
        return find_pulses(partial(self._read, mix), frames, self.rate, filter)

    def _read(self, mix: Mix, start: int, end: int) -> Samples:
        frames = self._frames[start:end]
        if frames.dtype.kind == "f":
            frames = np.nan_to_num(frames).clip(-1e6, 1e6)
        samples = np.zeros(len(frames))
        for channel, amount in enumerate(mix):
            samples += frames[:, channel] * (amount * self._scale)
        return samples


def _find_chunks(data: bytes) -> tuple[bytes, int, int]:
    """The description of the samples, and their offset and size."""
    description, start = b"", 12
    while start + _CHUNK.size <= len(data):
        tag, size = _CHUNK.unpack_from(data, start)
        start += _CHUNK.size
        if tag == b"fmt ":
            description = data[start : start + min(size, 64)]
        elif tag == b"data" and len(description) >= _FORMAT.size:
            left = len(data) - start
            size = min(size or left, left)  # an unfinished file gives no size, or too much
            return description, start, size
        elif not tag.isascii() or not tag.decode().isprintable():
            break
        start += size + size % 2
    raise Unplayable("the WAV file is cut short or damaged: it has no sound in it")


def read_wav(data: bytes) -> Playback:
    """The blocks in a recording. One that is damaged is tried again with each channel and each filter."""
    recording = _Recording(data)
    mixes = recording.mixes()

    def retry(start: float, end: float) -> Iterator[Pulses]:
        return (recording.pulses(mix, filter, start, end) for filter in FILTERS for mix in mixes)

    for mix in mixes:
        pulses = recording.pulses(mix, FILTERS[0], 0, recording.seconds)
        playback = decode(pulses, Playback(), is_recording=True, retry=retry)
        if playback.blocks:
            break
    return playback


def wav_bytes(blocks: Iterable[bytes]) -> bytes:
    """The sound that SAVE makes for these blocks, as a square wave in eight bits."""
    too_long = FileError(f"the tape would play for more than the limit of {_LONGEST_WRITTEN // 3600} hours")
    signal = Signal()
    try:
        signal.add([SECOND / 2])
        for block in blocks:
            signal.add_block(block)
            signal.add_pause(_PAUSE_AFTER_HEADER if Header.parse(block) else _PAUSE_AFTER_DATA)
        signal.add([MILLISECOND] * 2)  # some decoders finish a block only at the next edge
    except TooManyPulses:
        raise too_long from None
    edges = np.cumsum(signal.take(), dtype=np.float64) / SECOND
    if edges[-1] > _LONGEST_WRITTEN:
        raise too_long
    lengths = np.diff(np.rint(edges * _RATE_WRITTEN), prepend=0).astype(np.intp)
    samples = np.repeat(np.resize(np.array([_LOW, _HIGH], np.uint8), len(lengths)), lengths)
    stream = io.BytesIO()
    with wave.open(stream, "wb") as sound:
        sound.setparams((1, 1, _RATE_WRITTEN, len(samples), "NONE", ""))
        sound.writeframes(samples.data)
    return stream.getvalue()


def find_pulses(read: Callable[[int, int], Samples], frames: range, rate: int, filter: Filter) -> Pulses:
    """The pulses in a sound, found by filtering it and seeing where it crosses its own average.

    `read` gives the samples from one frame up to another. Only a batch of them is in memory at a time.
    """
    overlap = int(_OVERLAP * rate)
    times: list[Samples] = [np.zeros(1)]
    signs, count = [np.zeros(1, bool)], 0
    for start in frames[::_BATCH]:
        first, end = max(frames.start, start - overlap), min(frames.stop, start + _BATCH)
        edges, is_rising = _edges(read(first, min(frames.stop, end + overlap)), rate, filter)
        edges += first
        is_inside = (edges >= start) & (edges < end)
        times.append(edges[is_inside] - frames.start)
        signs.append(is_rising[is_inside])
        if (count := count + len(times[-1])) > 2 * MOST_PULSES:
            raise TooManyPulses
    # Two batches may both find an edge that lies where they meet.
    is_rising = np.concatenate(signs)
    edges = np.concatenate(times)[np.r_[True, is_rising[1:] != is_rising[:-1]]]
    return (np.diff(edges, append=len(frames)) * (SECOND / rate)).astype(np.float32)


def _edges(samples: Samples, rate: int, filter: Filter) -> tuple[Samples, NDArray[np.bool_]]:
    """The time of each edge, in samples and fractions of one, and whether it rises."""
    factor = -(-_WORKING_RATE // rate)
    if factor > 1:
        samples = np.interp(np.arange(len(samples) * factor) / factor, np.arange(len(samples)), samples)
    smooth = _average(samples, filter.smoothing * rate * factor)
    wave = smooth - _average(smooth, filter.baseline * rate * factor)

    is_high = wave > 0
    before = np.flatnonzero(is_high[1:] != is_high[:-1])
    if len(before) < 2:
        return np.zeros(0), np.zeros(0, bool)
    crossings = before + wave[before] / (wave[before] - wave[before + 1])
    areas = np.abs(np.add.reduceat(wave, before + 1)[:-1])
    strong = np.flatnonzero(areas > filter.weakest * _average(areas, _NEIGHBOURS) + _SILENCE)

    is_positive = is_high[before[strong] + 1]
    turns = np.flatnonzero(is_positive[1:] != is_positive[:-1])
    left, right = crossings[strong[turns] + 1], crossings[strong[turns + 1]]
    return (left + right) / (2 * factor), is_positive[turns + 1]


def _average(values: Samples, width: float) -> Samples:
    """The mean of about `width` values around each one."""
    reach = int(width / 2)
    if not reach:
        return values
    sums = np.cumsum(np.pad(values, (reach + 1, reach), "edge"), dtype=np.float64)
    return (sums[2 * reach + 1 :] - sums[: -2 * reach - 1]) / (2 * reach + 1)
