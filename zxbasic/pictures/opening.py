"""Opening a picture file."""

import warnings
from io import BytesIO

from PIL import Image, ImageOps, UnidentifiedImageError

from zxbasic.errors import refusal

MOST_PIXELS = 50_000_000

_FORMATS = ("PNG", "JPEG", "GIF", "BMP")


def open_picture(data: bytes, file: str) -> Image.Image:
    """A file's picture, the right way up, in red, green, blue and opacity. Raises FileError."""
    too_large = refusal(file, f"the picture is larger than the limit of {MOST_PIXELS:,} pixels")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(BytesIO(data), formats=_FORMATS) as picture:
            if picture.width * picture.height > MOST_PIXELS:
                raise too_large
            return _in_eight_bits(ImageOps.exif_transpose(picture) or picture).convert("RGBA")
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        raise refusal(file, "this is not a PNG, JPEG, GIF or BMP picture, or its header is damaged") from None
    except (OSError, SyntaxError, ValueError, EOFError) as error:  # Pillow's ways to say that it is damaged
        raise refusal(file, f"the picture is damaged: {error}") from None


def _in_eight_bits(picture: Image.Image) -> Image.Image:
    """Pillow would convert 16-bit greys by clipping them, so that nearly all became white."""
    return picture.convert("I").point(lambda grey: grey / 257) if picture.mode.startswith("I") else picture


def on_background(picture: Image.Image) -> Image.Image:
    """The picture with nothing transparent: on white, or on black if it is itself nearly white."""
    *colour, _ = picture.resize((1, 1), Image.Resampling.BOX).tobytes()  # the mean of what is opaque
    background = Image.new("RGBA", picture.size, "black" if min(colour) > 200 else "white")
    return Image.alpha_composite(background, picture).convert("RGB")
