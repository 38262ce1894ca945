"""Memory as an editor asks for it: as bytes, and as a disassembly."""

from base64 import b64decode, b64encode

from zxbasic.errors import ZXBasicError
from zxbasic.frontends.dap.connection import Arguments, Json
from zxbasic.frontends.dap.sources import Sources, address_in, reference_to
from zxbasic.machine.memory import RAM, SIZE
from zxbasic.spectrum import Spectrum
from zxbasic.tools.debugger.code import CodeRow


def read(arguments: Arguments, zx: Spectrum) -> Json:
    start, count = address_in(arguments, "memoryReference"), max(0, arguments.need("count", int))
    data = zx.memory[start : start + count] if start >= 0 else b""
    unreadable = count - len(data) if start >= 0 else min(count, -start)
    return {"address": reference_to(start), "data": b64encode(data).decode(), "unreadableBytes": unreadable}


def write(arguments: Arguments, zx: Spectrum) -> Json:
    start = address_in(arguments, "memoryReference")
    try:
        data = b64decode(arguments.need("data", str), validate=True)
    except ValueError:
        raise ZXBasicError('"data" must be in base64') from None
    if not RAM <= start <= SIZE - len(data):
        raise ZXBasicError(f"only the addresses from {RAM} to {SIZE - 1} can be changed")
    zx.memory[start : start + len(data)] = data
    return {"bytesWritten": len(data)}


def disassembly(arguments: Arguments, sources: Sources) -> list[Json]:
    """Exactly as many rows as were asked for, as the protocol demands. Those outside memory are marked."""
    address, count = address_in(arguments, "memoryReference"), arguments.need("instructionCount", int)
    skipped = arguments.get("instructionOffset", 0)
    if not (0 <= address < SIZE and 0 <= count <= SIZE and abs(skipped) <= SIZE):
        raise ZXBasicError(f"memory has only {SIZE} bytes")
    before = sources.code.rows_before(address, -skipped) if skipped < 0 else []
    after = sources.code.disassemble(address, skipped + count)
    places: list[CodeRow | int] = [*range(min(0, skipped) + len(before), 0), *before, *after]
    places += range(SIZE, SIZE + skipped + count - len(after))
    return [_described(place, sources) for place in places[max(0, skipped) :][:count]]


def _described(row: CodeRow | int, sources: Sources) -> Json:
    if isinstance(row, int):
        return {"address": reference_to(row), "instruction": "", "presentationHint": "invalid"}
    shown: Json = {"address": reference_to(row.address), "instruction": row.text}
    shown["instructionBytes"] = row.data.hex(" ").upper()
    if row.label:
        shown["symbol"] = row.label
    if row.source:
        where = sources.describe(row.address)
        shown |= {"location": where["source"], "line": where["line"]}
    return shown
