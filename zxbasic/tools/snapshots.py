"""Converting files to a snapshot that starts the program. It takes a Spectrum, so `formats` cannot do it."""

import warnings
from collections.abc import Callable
from functools import partial

from zxbasic.errors import ZXBasicWarning, refusal
from zxbasic.formats import Listing, Snapshot, Tape, program_of, read_bytes
from zxbasic.formats.conversion import SNAPSHOT_WRITERS, Conversion, Writer, snapshot_bytes
from zxbasic.formats.files import listing_of, tape_name
from zxbasic.formats.folder import blocks_of
from zxbasic.formats.snapshot import SoundRegisters
from zxbasic.formats.tape import CODE, DATA_FLAG, Header, first_program, loads, tape_files
from zxbasic.language.basic_128 import uses_in_program
from zxbasic.machine.board import PAGING_NOTICE
from zxbasic.machine.sound_chip import SOUND_REGISTERS
from zxbasic.runtime.supervisor import PassiveCodeTracer
from zxbasic.runtime.usr.landmarks import AFTER_BLOCK
from zxbasic.source.assets import PROGRAM_ADDRESS, SYSTEM_VARIABLES, Asset, Assets
from zxbasic.source.line_text import Comment
from zxbasic.spectrum import Spectrum

_LONGEST_WAIT_FOR_LOAD = 60.0  # seconds on the Spectrum's clock
_SECONDS_BETWEEN_LOOKS = 0.1  # how soon a loader in machine code is stopped after it has read a block


def starting_snapshot(conversion: Conversion, model: str | None = None) -> bytes:
    """The first program, about to run, with the other files either loaded by it or put in place."""
    for file, loaded in conversion.inputs:
        if isinstance(loaded, Snapshot):
            return _written(conversion, _from_snapshot(conversion, file, loaded, model))
    before, listing, after = _around_first_program(conversion)
    model = model or _model_for(conversion, listing, after)
    placed = _code_files(conversion, before)
    zx = _machine(conversion, listing, placed, model)
    if after:
        self_loaded = _after_loading(conversion, zx, after)
        zx = self_loaded or _machine(conversion, listing, placed + _code_files(conversion, after), model)
    return _written(conversion, zx.snapshot())


def snapshot_writers(model: str | None = None) -> dict[str, Writer]:
    """The writers of snapshots, for `convert`. With no `model`, it is a 48K unless there is 128 BASIC."""
    return dict.fromkeys(SNAPSHOT_WRITERS, partial(starting_snapshot, model=model))


def _written(conversion: Conversion, snapshot: Snapshot) -> bytes:
    """The file's contents, with a warning of all that does not read back from them."""
    data = snapshot_bytes(snapshot, conversion.output)
    read = read_bytes(data, conversion.output)
    assert isinstance(read, Snapshot)
    if lost := [each for each in _features(snapshot) if each not in _features(read)]:
        conversion.warn(conversion.output, f"this format cannot record {', '.join(lost)}")
    return data


def _features(snapshot: Snapshot) -> list[str]:
    """A snapshot's features that some format cannot hold. Z80 files give no joystick as a cursor one."""
    equipment, sound = snapshot.equipment, snapshot.sound or SoundRegisters()
    is_silent = sound.values.startswith(SoundRegisters().values[:SOUND_REGISTERS]) or not any(sound.values)
    features = {
        f"that the machine is a {snapshot.machine}": True,
        "the issue 2 keyboard": equipment.has_issue_2_keyboard,
        f"the {equipment.joystick} joystick": equipment.joystick not in ("", "cursor"),
        f"the {equipment.interface}": bool(equipment.interface),
        "the Fuller Box": equipment.has_fuller_box,
        "the sound chip's registers": not is_silent,
        "that interrupts are off until RETN": snapshot.is_in_nmi,
    }
    return [name for name, is_there in features.items() if is_there]


def _model_for(conversion: Conversion, listing: Listing, after: list[bytes]) -> str:
    """The 128K if any statement needs it, even one never reached, as an emulator cannot change model."""
    later = (listing_of(each) for each in tape_files(after) if each.is_program and not each.faults)
    for program in (listing, *later):
        for line, _, name in uses_in_program(program.program):
            conversion.warn(conversion.output, f"line {line} has {name}, so this is a snapshot of a 128K")
            return "128"
    return "48"


def _from_snapshot(conversion: Conversion, file: str, snapshot: Snapshot, model: str | None) -> Snapshot:
    if len(conversion.inputs) > 1:
        raise refusal(file, "a snapshot holds all of memory, so no other file can be added to it")
    if conversion.autostart is None and model is None:
        return snapshot
    zx = Spectrum(model=model or ("128" if snapshot.state_128 else "48"))
    zx.load_contents(snapshot, file)
    zx.autostart = conversion.autostart
    return zx.snapshot()


def _around_first_program(conversion: Conversion) -> tuple[list[bytes], Listing, list[bytes]]:
    """The blocks before the first program, that program, and the blocks after it."""
    before: list[bytes] = []
    after: list[bytes] = []
    listing = None
    for file, loaded in conversion.inputs:
        if listing is None and isinstance(loaded, Listing):
            listing = loaded
            continue
        blocks = blocks_of(loaded, tape_name(file), file)
        if listing is None and (index := first_program(blocks)) is not None:
            listing = program_of(Tape(blocks, []), file)
            before, blocks = before + blocks[:index], blocks[index + 2 :]
        (before if listing is None else after).extend(blocks)
    if listing is None:
        raise refusal(conversion.output, "there is no program for the snapshot to start")
    autostart = listing.autostart if conversion.autostart is None else conversion.autostart
    if autostart is None and listing.variables:
        autostart = 0  # RUN would clear them
    return before, listing._replace(autostart=autostart, warnings=[]), after


def _machine(conversion: Conversion, listing: Listing, code: list[Asset], model: str) -> Spectrum:
    """A Spectrum that has loaded the program, and has each file of code at its own address."""
    listing = listing._replace(assets=listing.assets.followed_by(Assets(tuple(code))))
    for mistake in listing.assets.overlaps_with_program(len(listing.program + listing.variables)):
        raise refusal(conversion.output, mistake.message)
    zx = Spectrum(skip_waits=True, model=model)
    with warnings.catch_warnings(action="error", category=ZXBasicWarning):
        try:
            zx.load_contents(listing, conversion.output)
        except ZXBasicWarning as warning:  # it does not fit
            raise refusal(conversion.output, str(warning)) from None
    return zx


def _code_files(conversion: Conversion, blocks: list[bytes]) -> list[Asset]:
    """The files that SAVE CODE or SAVE SCREEN$ wrote. Other blocks are left out, with a warning."""
    assets = []
    for header, block in zip(map(Header.parse, blocks), blocks[1:], strict=False):
        if header and header.kind == CODE and loads(block, DATA_FLAG, header.length):
            asset = Asset(
                "code", header.first, block[1 : header.length + 1], Comment(conversion.output, 0, "")
            )
            if asset.overlaps(SYSTEM_VARIABLES, PROGRAM_ADDRESS):
                raise refusal(conversion.output, f"{asset.describe()} overlaps the system variables")
            assets.append(asset)
    _warn_of_blocks(conversion, len(blocks) - 2 * len(assets))
    return assets


class _EndOfBlock(PassiveCodeTracer):
    """Stops machine code as the ROM's loader returns to it with a new block."""

    addresses = frozenset([AFTER_BLOCK])

    def __init__(self, has_loaded: Callable[[], bool]) -> None:
        self.stops_before = has_loaded


def _after_loading(conversion: Conversion, zx: Spectrum, blocks: list[bytes]) -> Spectrum | None:
    """Let the program load the blocks. Gives the machine as it was after the last, if it loaded any."""
    zx.insert_tape(blocks)
    loaded, position, deadline = None, 0, zx.seconds + _LONGEST_WAIT_FOR_LOAD
    zx.tracer = lambda line, statement: zx.tape_position != position
    zx.code_tracer = _EndOfBlock(lambda: zx.tape_position != position)
    with warnings.catch_warnings(record=True, action="always", category=ZXBasicWarning) as notices:
        status = zx.run(max_statements=0).status
        while status == "limit" and position < len(blocks) and zx.seconds < deadline:
            status = zx.resume(max_seconds=_SECONDS_BETWEEN_LOOKS).status
            if zx.tape_position != position:
                loaded, position, deadline = zx.copy(), zx.tape_position, zx.seconds + _LONGEST_WAIT_FOR_LOAD
    for notice in (str(each.message) for each in notices):
        if PAGING_NOTICE in notice:  # the others are about waits, which the snapshot will come to itself
            conversion.warn(conversion.output, notice)
    if loaded:
        _warn_of_blocks(conversion, len(blocks) - position)
    return loaded


def _warn_of_blocks(conversion: Conversion, count: int) -> None:
    if count > 0:
        blocks = "1 block of the tape is" if count == 1 else f"{count:,} blocks of the tape are"
        conversion.warn(conversion.output, f"{blocks} left out of the snapshot")
