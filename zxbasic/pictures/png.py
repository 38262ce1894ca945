"""Small PNG files, by way of PyPNG. It is plain Python, so it works in a web page, where Pillow may not."""

import zlib
from io import BytesIO
from typing import NamedTuple

import png

_MOST_PIXELS, _MOST_BYTES = 256 * 192, 200_000  # Pillow is quicker for anything larger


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
    """None for all but a small, whole PNG with no Exif chunk, which might say to turn it."""
    if len(data) > _MOST_BYTES or b"eXIf" in data:
        return None
    try:
        reader = png.Reader(bytes=data)
        reader.preamble()
        if not 0 < reader.width * reader.height <= _MOST_PIXELS:
            return None
        width, height, rows, _ = reader.asRGBA8()
        samples = b"".join(bytes(next(rows)) for _ in range(height))
    except (png.Error, zlib.error, EOFError, AttributeError, LookupError, RuntimeError, ValueError):
        return None
    return Pixels(width, in_pieces(samples, 4))


def png_bytes(pixels: Pixels) -> bytes:
    rows = in_pieces(b"".join(pixels.colours), 4 * pixels.width)
    png.from_array(rows, "RGBA").write(file := BytesIO())
    return file.getvalue()
