"""How much `shrink --numbers` saves on the programs in a folder, and whether each still does the same.

python -m benchmarks.shrinking FOLDER
"""

import random
import sys
import warnings
import zlib
from itertools import cycle
from pathlib import Path

from zxbasic import Spectrum, ZXBasicError, formats
from zxbasic.analysis.constants import whole_constant
from zxbasic.analysis.parts import Neighbours
from zxbasic.analysis.statements import positions, statements_of
from zxbasic.language import ast
from zxbasic.source.listing import Listing
from zxbasic.sysvars import FRAMES, RAMTOP, SEED
from zxbasic.tools.shrink import Options, shrink

KEYS = [*"0123456789abcdefghijklmnopqrstuvwxyz", "ENTER", "SPACE"]
ANSWERS = ("1", "3", "2", "10", "5")


def behaviour(listing: Listing, statements: int, above_ramtop: bytes = b"") -> list[object]:
    """The screen before each statement that does something, and then all else that the run gave.

    Keys, FRAMES and SEED go by the count of statements, so that the program's speed does not show.
    """
    stored = statements_of(listing.program)
    counted = {at: each for at, each in zip(positions(stored), stored, strict=True) if not each.does_nothing}
    zx, keys, last_keyword = Spectrum(cycle(ANSWERS), skip_waits=True), random.Random(0), ""
    seen: list[object] = []

    def trace(line: int, position: int) -> bool:
        nonlocal last_keyword
        if (line, position) not in counted:
            return False
        if len(seen) % 20 == 0:
            zx.hold(*keys.sample(KEYS, keys.randrange(2)))
        for offset, byte in enumerate((len(seen) // 4).to_bytes(3, "little")):
            zx.memory[FRAMES + offset] = byte
            if last_keyword == "RANDOMIZE" and offset < 2:
                zx.memory[SEED + offset] = byte
        last_keyword = counted[line, position].keyword
        seen.append((last_keyword, zx.border, zlib.crc32(zx.display)))
        return len(seen) >= statements or _calls_absent_code(counted[line, position].tree, zx)

    with warnings.catch_warnings(action="ignore"):
        zx.load_contents(listing, "the program")
        if above_ramtop:
            zx.enter(f"CLEAR {0xFFFF - len(above_ramtop)}")
            for address, byte in enumerate(above_ramtop, 0x10000 - len(above_ramtop)):
                zx.memory[address] = byte
        zx.tracer = trace
        result = zx.run(max_seconds=20_000)
    tones = [(tone.duration, tone.hertz) for tone in zx.tones]
    return [*seen, (result.status, result.report and result.report.code, result.output, tones)]


def _calls_absent_code(tree: ast.Statement | None, zx: Spectrum) -> bool:
    """A listing that comes without its machine code runs on through empty memory, and crashes at random."""
    calls = (node for node in ast.walk(tree) if ast.calls_machine_code(node)) if tree else ()
    addresses = (whole_constant(call.operand) for call in calls if isinstance(call, ast.Unary))
    return any(address and not any(zx.memory[address : address + 8]) for address in addresses)


def _above_ramtop(snapshot: formats.Snapshot) -> bytes:
    """A snapshot's machine code and graphics."""
    memory = bytes(0x4000) + snapshot.ram
    return memory[int.from_bytes(memory[RAMTOP : RAMTOP + 2], "little") + 1 :]


def main(folder: str) -> None:
    before = after = programs = unchanged = different = compared = 0
    for path in sorted(path for path in Path(folder).rglob("*") if path.is_file()):
        try:
            old = formats.program_of(loaded := formats.read(path))
        except ZXBasicError:
            continue
        new = shrink(old, Options(numbers=True), Neighbours(str(path)).parts_of(old)).new
        programs, before, after = programs + 1, before + len(old.program), after + len(new.program)
        if new == old:
            unchanged += 1
            continue
        code = _above_ramtop(loaded) if isinstance(loaded, formats.Snapshot) else b""
        expected, found = behaviour(old, 3000, code), behaviour(new, 3000, code)
        compared += len(expected) - 1
        if found != expected:
            different += 1
            first = next(n for n, pair in enumerate(zip(expected, found, strict=False)) if pair[0] != pair[1])
            print(f"{path.name} differs after {first} statements")
    print(f"{programs} programs: {before:,} bytes became {after:,}, {1 - after / max(before, 1):.1%} smaller")
    print(f"{unchanged} were left unchanged; {different} behaved differently, in {compared:,} statements")


if __name__ == "__main__":
    main(*sys.argv[1:])
