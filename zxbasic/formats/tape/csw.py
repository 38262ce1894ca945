"""CSW files (Compressed Square Wave, versions 1 and 2): the length of each pulse, in samples."""

import re
import struct
import zlib

import numpy as np

from zxbasic.formats.tape.decoder import decode
from zxbasic.formats.tape.playback import Playback, Unplayable
from zxbasic.formats.tape.pulses import MOST_PULSES, Pulses, TooManyPulses
from zxbasic.formats.tape.timing import SECOND

_VERSION = 0x17  # its offset
_VERSION_1 = struct.Struct("<25xHB4x")  # the sampling rate and the compression
_VERSION_2 = struct.Struct("<25xI4xBxB16x")  # the rate, the compression, and an extension's size
_PLAIN, _DEFLATED = 1, 2
_LONG_PULSE = re.compile(rb"\0(.{4})", re.S)  # one that does not fit in a byte
_MOST_LONG_PULSES = 1_000_000


def read_csw(data: bytes) -> Playback:
    try:
        if data[_VERSION : _VERSION + 1] == b"\1":
            (rate, compression), start = _VERSION_1.unpack_from(data), _VERSION_1.size
        else:
            rate, compression, extension = _VERSION_2.unpack_from(data)
            start = _VERSION_2.size + extension
    except struct.error:
        raise Unplayable("the CSW header is cut short") from None
    return decode(unpack(data[start:], rate, compression), Playback(), is_recording=True)


def unpack(data: bytes, rate: int, compression: int) -> Pulses:
    if not rate or compression not in (_PLAIN, _DEFLATED):
        raise Unplayable("the CSW header gives no sampling rate, or an unknown compression")
    if compression == _DEFLATED:
        try:
            data = zlib.decompressobj().decompress(data, MOST_PULSES + 1)
        except zlib.error:
            raise Unplayable("the compressed pulses cannot be unpacked") from None
    if len(data) > MOST_PULSES:
        raise TooManyPulses
    parts = _LONG_PULSE.split(data, _MOST_LONG_PULSES)
    samples = np.frombuffer(b"\0".join(parts[::2]), np.uint8).astype(np.float32)
    long_pulses = np.frombuffer(b"".join(parts[1::2]), "<u4")
    samples[np.flatnonzero(samples == 0)[: len(long_pulses)]] = long_pulses
    return samples * np.float32(SECOND / rate)
