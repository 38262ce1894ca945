"""A listing as the blocks of a tape. One with assets gets a loader, which puts them in place."""

from zxbasic.errors import FileError
from zxbasic.formats.tape import CODE, UNUSED, Header, data_block, program_blocks
from zxbasic.language.charset import encode
from zxbasic.source.assets import PRINTER_BUFFER, SCREEN_ADDRESS, SYSTEM_VARIABLES, Asset, Assets
from zxbasic.source.listing import Listing, read_listing

# LOAD prints ENTER, a message such as "Program: name", and ENTER again. Line 50 keeps that off the screen,
# and leaves nothing to be undone, since nothing of the loader runs after its last LOAD:
# - The PRINT leaves a TAB waiting for its last byte, which swallows the first ENTER.
# - So the message goes where DF_CC has been POKEd to point, which is into the ROM.
# - S_POSN names the row above the screen, so the second ENTER moves to the top left corner.
_LOADER = """
10 CLS{lower_ramtop}
20 FOR i=1 TO {count}: GO SUB 50: LOAD ""CODE: NEXT i
30 {set_font}GO SUB 50: LOAD ""
50 PRINT AT 0,1;CHR$ 23;CHR$ 1;: POKE 23684,{low}: POKE 23685,{high}: POKE 23689,25: RETURN
"""
_LOWER_RAMTOP = ": IF PEEK 23730+256*PEEK 23731>{0} THEN CLEAR {0}"
_SET_FONT = "POKE 23606,{1}: POKE 23607,{0}: "

_MESSAGE_LENGTH = len("Program: ") + 10
_COLOURED_IN_BUFFER = 0x1800  # what is printed at this address has its colours put in the printer's buffer
_SPARE_ON_128K = PRINTER_BUFFER + 160  # the 128K keeps its own variables below this


def listing_blocks(listing: Listing, default_name: bytes) -> list[bytes]:
    """The program alone, or if it has assets: a loader, the assets, and the program, which starts itself."""
    names = [*map(encode, listing.assets.tape_names)] or [default_name]
    if not listing.assets.items:
        return program_blocks(names[-1], listing.program, listing.variables, listing.autostart)
    files = _code_files(listing.assets)
    blocks = program_blocks(names[0], _loader(listing.assets, len(files)), autostart=10)
    for file in files:
        header = Header(CODE, encode(file.name or file.kind), len(file.data), file.address, UNUSED)
        blocks += [header.block(), data_block(file.data)]
    return blocks + program_blocks(names[-1], listing.program, listing.variables, listing.autostart or 0)


def _code_files(assets: Assets) -> list[Asset]:
    """The assets in order of address, so the screen is first. Graphics that adjoin share a file."""
    files: list[Asset] = []
    for asset in sorted(assets.items, key=lambda each: each.address):
        last = files[-1] if files else None
        if last and last.kind == asset.kind == "udg" and last.end == asset.address and not asset.name:
            files[-1] = last._replace(data=last.data + asset.data)
        else:
            files.append(asset)
    return files


def _loader(assets: Assets, count: int) -> bytes:
    high, low = divmod(_message_address(assets), 256)
    text = _LOADER.format(
        lower_ramtop=_LOWER_RAMTOP.format(assets.ramtop) if assets.ramtop else "",
        set_font=_SET_FONT.format(*divmod(assets.chars, 256)) if assets.chars else "",
        count=count,
        low=low,
        high=high,
    )
    return read_listing(text).program


def _message_address(assets: Assets) -> int:
    """Where in the ROM to print. The pixels are lost there, but their colours are still stored.

    From address 0 those go to the screen, and change nothing if it is clear.
    """
    if not any(each.overlaps(SCREEN_ADDRESS, PRINTER_BUFFER) for each in assets.items):
        return 0
    starts = range(PRINTER_BUFFER, SYSTEM_VARIABLES - _MESSAGE_LENGTH)
    for start in sorted(starts, key=lambda start: start < _SPARE_ON_128K):
        if not any(each.overlaps(start, start + _MESSAGE_LENGTH) for each in assets.items):
            return _COLOURED_IN_BUFFER + start - PRINTER_BUFFER
    raise FileError(f"the loader for a screen needs {_MESSAGE_LENGTH} free bytes in the printer's buffer")
