"""Keeps what LPRINT, LLIST and COPY have printed: as a picture of the paper, or as text."""

import io
from pathlib import Path

from zxbasic.errors import refusal
from zxbasic.machine.printer import Printer

PAPER_WIDTH = 256  # dots


def save_printout(printer: Printer, path: Path) -> None:
    """A name that ends in .png gets every dot, and any other gets UTF-8 text. Raises FileError."""
    data = _picture(printer.rows) if path.suffix.lower() == ".png" else printer.text.encode()
    try:
        path.write_bytes(data)
    except OSError as error:
        raise refusal(path, f"cannot write the printout: {error.strerror or error}") from error


def _picture(rows: list[bytes]) -> bytes:
    from PIL import Image

    rows = rows or [bytes(PAPER_WIDTH // 8)]  # a PNG cannot be empty
    png = io.BytesIO()
    Image.frombytes("1", (PAPER_WIDTH, len(rows)), b"".join(rows), "raw", "1;I").save(png, "PNG")
    return png.getvalue()
