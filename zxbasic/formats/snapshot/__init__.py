"""Snapshots: a Spectrum's memory and registers at one instant, as SNA, Z80 or SZX files.

common   `Snapshot`, and what the three formats share
sna, z80, szx   a reader and a writer for each format
"""

import os
from collections.abc import Callable

from zxbasic.errors import refusal
from zxbasic.formats.snapshot.common import (
    RAM_SIZE,
    RAM_START,
    REGISTERS,
    Equipment,
    Snapshot,
    SoundRegisters,
    State128,
)
from zxbasic.formats.snapshot.sna import SNA_128K_SIZES, SNA_SIZE, read_sna, sna_bytes
from zxbasic.formats.snapshot.szx import SZX_SIGNATURE, read_szx, szx_bytes
from zxbasic.formats.snapshot.z80 import is_z80, read_z80, z80_bytes

__all__ = [
    "RAM_SIZE",
    "RAM_START",
    "REGISTERS",
    "SNA_128K_SIZES",
    "SNA_SIZE",
    "SZX_SIGNATURE",
    "WRITERS",
    "Equipment",
    "Snapshot",
    "SoundRegisters",
    "State128",
    "is_z80",
    "read_sna",
    "read_szx",
    "read_z80",
    "snapshot_bytes",
]

WRITERS: dict[str, Callable[[Snapshot], bytes]] = {".z80": z80_bytes, ".szx": szx_bytes, ".sna": sna_bytes}


def snapshot_bytes(snapshot: Snapshot, path: str | os.PathLike[str]) -> bytes:
    """The contents for a snapshot file, in the format that the ending of its name asks for."""
    writer = WRITERS.get(os.path.splitext(path)[1].lower())
    if writer is None:
        raise refusal(path, "a snapshot's name must end in .z80, .szx or .sna")
    try:
        return writer(snapshot)
    except ValueError as error:
        raise refusal(path, f"cannot be written: {error}") from None
