"""Files that are written as a run goes on: the base of every recorder, and the printer's two."""

import os
import struct
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from zxbasic.machine.printer import Printer
from zxbasic.writing import Spool

PAPER_WIDTH = 256  # dots

_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_UNFILTERED = b"\0"  # starts each row of a PNG
_INVERT = bytes(reversed(range(256)))  # a PNG's set bits are white


class Recorder:
    """Records until `close`. Raises FileError at once if `path` plainly cannot be written.

    A later failure ends the recording but not the program, and `close` reports it. `what` is for messages.
    """

    def __init__(self, path: str | os.PathLike[str], what: str) -> None:
        self._path = path
        self._spool = Spool(path, what)
        self._file = self._spool.stream
        self._recording = True
        self._failure: OSError | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Finish the file. If any write failed, raises FileError and leaves an older file as it was."""
        if self._file.closed:
            return
        try:
            self._complete()
        except OSError as error:
            self._fail(error)
        self._recording = False
        self._spool.finish(self._failure)

    def _complete(self) -> None:
        """Write whatever the file still lacks."""

    def _write(self, data: bytes) -> None:
        if self._failure or self._file.closed:
            return
        try:
            self._file.write(data)
        except OSError as error:
            self._fail(error)

    def _fail(self, error: OSError) -> None:
        self._failure, self._recording = self._failure or error, False


def record_printout(printer: Printer, path: Path) -> Recorder:
    """A name that ends in .png gets every dot, and any other gets UTF-8 text."""
    return (_DotRecorder if path.suffix.lower() == ".png" else _TextRecorder)(printer, path)


class _TextRecorder(Recorder):
    def __init__(self, printer: Printer, path: Path) -> None:
        super().__init__(path, "the printout")
        printer.listeners.append(self._print)

    def _print(self, rows: Sequence[bytes], lines: Sequence[str]) -> None:
        self._write("".join(line + "\n" for line in lines).encode())


class _DotRecorder(Recorder):
    """Writes the PNG as the paper comes out. Pillow would need all of it in memory, at a byte for a dot."""

    def __init__(self, printer: Printer, path: Path) -> None:
        super().__init__(path, "the printout")
        self._height = 0
        self._compressor = zlib.compressobj()
        self._write(self._header())
        printer.listeners.append(self._print)

    def _print(self, rows: Sequence[bytes], lines: Sequence[str]) -> None:
        if not self._recording:
            return
        self._height += len(rows)
        data = b"".join(_UNFILTERED + row.translate(_INVERT) for row in rows)
        if compressed := self._compressor.compress(data):
            self._write(_chunk(b"IDAT", compressed))

    def _complete(self) -> None:
        if not self._height:
            self._print([bytes(PAPER_WIDTH // 8)], [])  # a PNG cannot be empty
        self._write(_chunk(b"IDAT", self._compressor.flush()) + _chunk(b"IEND", b""))
        self._file.seek(0)
        self._write(self._header())

    def _header(self) -> bytes:
        one_bit_grey = bytes([1, 0, 0, 0, 0])
        return _PNG_SIGNATURE + _chunk(b"IHDR", struct.pack(">II", PAPER_WIDTH, self._height) + one_bit_grey)


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
