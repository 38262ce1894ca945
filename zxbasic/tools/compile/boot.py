"""A compiled program on a tape: its own file with one more line, and then a headerless block of code.

The line comes first, and starts itself. Its machine code deletes the line, loads the block, and starts that.
If RAMTOP is too low or the program is not at its usual address, it starts the plain program instead.
"""

from zxbasic.formats.tape import data_block, program_blocks
from zxbasic.language.keywords import CODES
from zxbasic.language.lines import HEADER_SIZE, join_line, split_program
from zxbasic.source.assets import PROGRAM_ADDRESS
from zxbasic.source.listing import Listing, read_listing
from zxbasic.z80.assembler import AsmBlock, assemble, rows_of

# The code is in the line that it deletes, so it leaves the ROM a chain of addresses to return to.
_BOOT = """
        ld sp,(ERR_SP)
        call SET_WORK
        {as_if_typed_run}
        ld hl,FIRST_LINE
        ld (NEWPPC),hl
        ld (iy+NSPPC-ERR_NR),0
        ld hl,$1B7D             ; STMT-R-1, which makes that jump
        push hl
        ld hl,(PROG)
        ld de,USUAL_PROG
        xor a
        sbc hl,de
        jr nz,.delete
        ld hl,-(CODE_END+ROOM_TO_LOAD)
        add hl,sp
        jr nc,.delete
        ld hl,CODE_START
        push hl
        push hl
        ld hl,CODE_END-CODE_START
        push hl
        ld hl,$08AD             ; the end of LOAD, which takes a length and an address from the stack
        push hl
.delete:
        ld hl,(PROG)
        ld bc,LINE_SIZE
        jp RECLAIM_2
"""
_AS_IF_TYPED_RUN = """
        res 0,(iy+FLAGS-ERR_NR) ; a keyword that is printed first has a space before it
        call SET_MIN
        ld hl,(E_LINE)
        call ONE_SPACE          ; the edit line's size shows in free memory
"""
_ROOM_TO_LOAD = 48  # for the stack
_COMMAND = "1 {clear}RANDOMIZE USR (PEEK 23635+256*PEEK 23636+{offset}): REM"
_AS_RUN = "RESTORE : CLEAR : "
_TWO_DIGITS = 99


def bootable_blocks(name: bytes, listing: Listing, origin: int, code: bytes) -> list[bytes]:
    """A program with no autostart line starts as RUN would start it."""
    is_run, line = listing.autostart is None, listing.autostart or 0
    command = _boot_command(is_run)
    rows = rows_of("boot:" + _BOOT.format(as_if_typed_run=_AS_IF_TYPED_RUN * is_run), "boot")
    names = {
        "FIRST_LINE": line,
        "USUAL_PROG": PROGRAM_ADDRESS,
        "CODE_START": origin,
        "CODE_END": origin + len(code),
        "ROOM_TO_LOAD": _ROOM_TO_LOAD,
        "LINE_SIZE": 0,
    }
    first = b""
    for _ in ("to find the line's size", "with it"):
        first = join_line(line, command + assemble([AsmBlock(rows)], names).blocks[0].data)
        names["LINE_SIZE"] = len(first)
    variables = b"" if is_run else listing.variables
    return [*program_blocks(name, first + listing.program, variables, line), data_block(code)]


def is_compiled(listing: Listing) -> bool:
    """Whether a program begins with the line that `bootable_blocks` adds."""
    return listing.program.startswith((_boot_command(False), _boot_command(True)), HEADER_SIZE)


def _boot_command(is_run: bool) -> bytes:
    """The line's BASIC, whose USR goes to the byte after it. That offset always has two digits."""
    clear = _AS_RUN * is_run
    return _command(clear, HEADER_SIZE + len(_command(clear, _TWO_DIGITS)))


def _command(clear: str, offset: int) -> bytes:
    """The line's BASIC, as far as its REM."""
    _, _, body = next(split_program(read_listing(_COMMAND.format(clear=clear, offset=offset)).program))
    return body[: body.rindex(CODES["REM"]) + 1]
