"""Tape files made from their specifications, without the code that is being tested."""

import struct
import zlib

import numpy as np

from zxbasic.formats import program_blocks, read_listing
from zxbasic.formats.tape import Header, data_block


def program(name, text, autostart=None):
    return program_blocks(name, read_listing(text).program, autostart=autostart)


def code(name, data, address=40000):
    return [Header(3, name, len(data), address, 32768).block(), data_block(data)]


HEADER, DATA = GREETING = program(b"greet", '10 PRINT "good day"', 10)
# A long run of 1s is as steady as a pilot tone.
BLOCKS = GREETING + code(b"bytes", bytes(range(256)) + b"\xff" * 40 + bytes(41))


def bit_pulses(data, zero=855, one=1710):
    return [one if byte << bit & 128 else zero for byte in data for bit in range(8) for _ in "ab"]


def pulses(blocks, pilot=3223):
    return [
        each for block in blocks for each in [2168] * pilot + [667, 735] + bit_pulses(block) + [1_000_000]
    ]


def sound(blocks, rate=44100, speed=1.0):
    """A square wave from -1 to 1, averaged over each sample as a sound card would."""
    lengths = np.array(pulses(blocks, pilot=801), float) * rate / 3_500_000 / speed
    levels = np.resize([1.0, -1.0], len(lengths)) * (lengths < lengths.max())
    times, areas = np.r_[0, np.cumsum(lengths)], np.r_[0, np.cumsum(lengths * levels)]
    return np.diff(np.interp(np.arange(times[-1]), times, areas))


def wav(samples, rate=44100, bits=16, floats=False, extensible=False):
    """`samples` has a column for each channel, or is flat."""
    channels, width = samples.size // len(samples), bits // 8
    if floats:
        data = samples.astype(f"<f{width}").tobytes()
    else:
        whole = np.rint(samples.clip(-1, 1) * (2 ** (bits - 1) - 1)).astype("<i4", order="C") + 128 * (
            bits == 8
        )
        data = whole.reshape(-1).view("u1").reshape(-1, 4)[:, :width].tobytes()
    encoding, frame = 3 if floats else 1, channels * width
    form = struct.pack(
        "<HHIIHH", 0xFFFE if extensible else encoding, channels, rate, rate * frame, frame, bits
    )
    if extensible:
        form += struct.pack("<HHIH", 22, bits, 0, encoding) + bytes.fromhex("000000001000800000aa00389b71")
    return chunk(
        b"RIFF", b"WAVE" + chunk(b"fmt ", form) + chunk(b"note", b"odd") + b"\0" + chunk(b"data", data)
    )


def chunk(tag, contents):
    return tag + struct.pack("<I", len(contents)) + contents


def run_lengths(blocks):
    samples = [round(pulse * 44100 / 3_500_000) for pulse in pulses(blocks)]
    return b"".join(bytes([each]) if each < 256 else struct.pack("<BI", 0, each) for each in samples)


def csw(blocks, version):
    if version == 1:
        return b"Compressed Square Wave\x1a\1\1" + struct.pack("<HB4x", 44100, 1) + run_lengths(blocks)
    fields = struct.pack("<IIBBB16x", 44100, len(pulses(blocks)), 2, 0, 3)
    return b"Compressed Square Wave\x1a\2\0" + fields + b"ext" + zlib.compress(run_lengths(blocks))


def pzx(blocks):
    parts = [chunk(b"PZXT", b"\1\0")]
    for block in blocks:
        fields = struct.pack("<IHBB4H", 1 << 31 | 8 * len(block), 945, 2, 2, 855, 855, 1710, 1710)
        parts.append(chunk(b"PULS", struct.pack("<4H", 0x8000 | 3223, 2168, 667, 735)))
        parts += [chunk(b"DATA", fields + block), chunk(b"PAUS", struct.pack("<I", 3_500_000))]
    return b"".join(parts)


def tzx(*blocks):
    return b"ZXTape!\x1a\1\x14" + b"".join(blocks)


def _counted(data):
    return len(data).to_bytes(3, "little") + data


def standard(block, pause=1000):
    return struct.pack("<BHH", 0x10, pause, len(block)) + block


def turbo(block, pilot=2168, count=3223, zero=855, last_bits=8, pause=1000):
    sync = (667, 735) if count else (0, 0)
    return struct.pack("<B6HBH", 0x11, pilot, *sync, zero, 2 * zero, count, last_bits, pause) + _counted(
        block
    )


def tone(length=2168, count=3223):
    return struct.pack("<BHH", 0x12, length, count)


def sequence(lengths):
    return struct.pack(f"<BB{len(lengths)}H", 0x13, len(lengths), *lengths)


def pure(data, zero=855, last_bits=8, pause=0):
    return struct.pack("<BHHBH", 0x14, zero, 2 * zero, last_bits, pause) + _counted(data)


def direct(blocks, parts=1):
    lengths = np.array(pulses(blocks)) // 79
    samples = np.packbits(np.repeat(np.arange(len(lengths)) % 2, lengths))
    return b"".join(
        struct.pack("<BHHB", 0x15, 79, 0, 8) + _counted(part.tobytes())
        for part in np.array_split(samples, parts)
    )


def csw_block(blocks):
    fields = struct.pack("<H3sBI", 0, (44100).to_bytes(3, "little"), 2, len(pulses(blocks)))
    return chunk(b"\x18", fields + zlib.compress(run_lengths(blocks)))


def generalised(block, bits_each=1):
    """Each symbol of the data stands for `bits_each` bits."""
    shapes = [bit_pulses([value])[-2 * bits_each :] for value in range(2**bits_each)]
    fields = struct.pack(
        "<HIBBIBB", 1000, 2, 2, 2, 8 * len(block) // bits_each, 2 * bits_each, len(shapes) % 256
    )
    pilot = struct.pack("<BHHBHHBHBH", 0, 2168, 0, 0, 667, 735, 0, 3223, 1, 1)
    table = b"".join(struct.pack(f"<B{len(shape)}H", 0, *shape) for shape in shapes)
    return chunk(b"\x19", fields + pilot + table + block)


def jump(offset):
    return struct.pack("<Bh", 0x23, offset)


def loop(count, *blocks):
    return struct.pack("<BH", 0x24, count) + b"".join(blocks) + b"\x25"


def calls(*offsets):
    return struct.pack(f"<BH{len(offsets)}h", 0x26, len(offsets), *offsets)


RETURN = b"\x27"
