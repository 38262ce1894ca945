"""Small PNG files, read and written with no library, since a web page has none unless it is online."""

import struct
import zlib
from collections.abc import Iterator
from typing import NamedTuple

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_HEADER = struct.Struct(">IIBBBBB")
_GREY, _RGB, _PALETTE, _GREY_ALPHA, _RGBA = 0, 2, 3, 4, 6
_SAMPLES = {_GREY: 1, _RGB: 3, _PALETTE: 1, _GREY_ALPHA: 2, _RGBA: 4}  # in each pixel
_MOST_PIXELS = 256 * 192  # Pillow is quicker for anything larger


class Pixels(NamedTuple):
    """`colours` has four bytes for each pixel, in reading order: red, green, blue and opacity."""

    width: int
    colours: list[bytes]

    @property
    def height(self) -> int:
        return len(self.colours) // self.width


def in_pieces(data: bytes, size: int) -> list[bytes]:
    return [data[start : start + size] for start in range(0, len(data), size)]


def read_png(data: bytes) -> Pixels | None:
    """None for all but a small, whole PNG that is not interlaced or turned, and has no 16-bit samples."""
    try:
        return _read(data) if data.startswith(_SIGNATURE) else None
    except (struct.error, zlib.error, LookupError, ValueError):
        return None


def _read(data: bytes) -> Pixels | None:
    chunks = _chunks(data)
    width, height, depth, kind, *unusual = _HEADER.unpack(chunks[b"IHDR"])
    depths = (1, 2, 4, 8) if kind in (_GREY, _PALETTE) else (8,)
    if any(unusual) or depth not in depths or b"eXIf" in chunks or not 0 < width * height <= _MOST_PIXELS:
        return None
    step, row_size = _SAMPLES[kind], 1 + (width * _SAMPLES[kind] * depth + 7) // 8
    filtered = zlib.decompressobj().decompress(chunks[b"IDAT"], row_size * height)
    if len(filtered) < row_size * height:
        return None
    rows = _unfiltered(in_pieces(filtered, row_size), step)
    if depth < 8:
        shifts, mask = range(8 - depth, -1, -depth), (1 << depth) - 1
        rows = (bytes(byte >> shift & mask for byte in row for shift in shifts)[:width] for row in rows)
    samples = in_pieces(b"".join(rows), step)
    colours = {each: _colour(each, kind, depth, chunks) for each in set(samples)}
    return Pixels(width, [colours[each] for each in samples])


def _chunks(data: bytes) -> dict[bytes, bytes]:
    """The data of each kind of chunk, joined where there are several."""
    chunks: dict[bytes, bytearray] = {}
    start = len(_SIGNATURE)
    while b"IEND" not in chunks:
        size, kind = struct.unpack_from(">I4s", data, start)
        body = data[start + 8 : start + 8 + size]
        if not data.startswith(_chunk(kind, body), start):
            raise ValueError("a bad checksum")
        chunks.setdefault(kind, bytearray()).extend(body)
        start += 12 + size
    return {kind: bytes(body) for kind, body in chunks.items()}


def _unfiltered(rows: list[bytes], step: int) -> Iterator[bytes]:
    """Each byte is stored less a prediction, which its row's first byte chooses."""
    above = bytearray(step + len(rows[0]) - 1)
    for method, *stored in rows:
        row = bytearray([0] * step + stored)
        for at in range(step, len(row)) if method else ():
            left, up, corner = row[at - step], above[at], above[at - step]
            if method == 4:  # Paeth's
                guess = left + up - corner
                prediction = min((left, up, corner), key=lambda each: abs(guess - each))  # noqa: B023
            else:
                prediction = (left, up, (left + up) // 2)[method - 1]
            row[at] = (row[at] + prediction) % 256
        above = row
        yield bytes(row[step:])


def _colour(samples: bytes, kind: int, depth: int, chunks: dict[bytes, bytes]) -> bytes:
    transparency = chunks.get(b"tRNS", b"")
    if kind == _PALETTE:
        index = samples[0]
        return in_pieces(chunks[b"PLTE"], 3)[index].ljust(3) + (transparency[index : index + 1] or b"\xff")
    levels = bytes(sample * 255 // ((1 << depth) - 1) for sample in samples)
    if kind in (_GREY, _RGB):
        levels += b"\0" if samples == transparency[1::2] else b"\xff"
    return levels[:1] * 2 + levels if kind in (_GREY, _GREY_ALPHA) else levels


def png_bytes(pixels: Pixels) -> bytes:
    rows = in_pieces(b"".join(pixels.colours), 4 * pixels.width)
    header = _HEADER.pack(pixels.width, pixels.height, 8, _RGBA, 0, 0, 0)
    packed = zlib.compress(b"".join(b"\0" + row for row in rows))
    return _SIGNATURE + _chunk(b"IHDR", header) + _chunk(b"IDAT", packed) + _chunk(b"IEND", b"")


def _chunk(kind: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
