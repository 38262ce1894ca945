"""The limits set by PEEK, POKE, USR and the like: by any address that may be in or about the program."""

import re
from bisect import bisect_right

from zxbasic.language import ast
from zxbasic.language.keywords import CODES
from zxbasic.language.lines import HEADER_SIZE, split_program
from zxbasic.machine import sysvars as sv
from zxbasic.tools.flow import Flow, StoredStatement
from zxbasic.tools.shrink.limits import Keep, Limits

PROGRAM_START = 23755
FIRST_RAMTOP = 65367

_ROM = range(0x4000)
_HARMLESS_ROM_ROUTINES = (0, 3190, 3280, 3330, 3435, 3582, 3583, 3652)  # reset, scrolling and clearing
_FONT_SIZE = 1024  # CHARS is 256 below the 768 bytes

# The system variables whose values depend on the program's text
_SYSTEM_VARIABLES = (
    (range(sv.DEFADD, sv.DEFADD + 2), Keep.EVERYTHING, "DEFADD"),
    (range(sv.ERR_SP, sv.ERR_SP + 2), Keep.LINES, "ERR SP, which leads to the GO SUB stack"),
    (range(sv.NEWPPC, sv.SUBPPC + 1), Keep.LINES, "the line and statement numbers in NEWPPC or PPC"),
    (range(sv.OLDPPC, sv.OSPPC + 1), Keep.LINES, "the line and statement numbers in OLDPPC"),
    (range(sv.VARS, sv.STKEND + 2), Keep.EVERYTHING, "the pointers to the program, from VARS to STKEND"),
    (range(sv.FLAGX + 1, sv.SEED), Keep.EVERYTHING, "STRLEN or T ADDR"),
)
_CALCULATOR_MEMORY = range(sv.MEMBOT, sv.MEMBOT + 30)
_CHANNELS = range(sv.CHANNELS, PROGRAM_START)

# The high bytes of the pointers through which the ROM reads or writes memory
_POINTERS = {
    sv.CHARS + 1: "CHARS",
    sv.UDG + 1: "UDG",
    sv.PR_CC + 1: "PR CC",
    sv.DF_CC + 1: "DF CC",
    sv.DF_CCL + 1: "DF CCL",
}


def _overlap(first: range, second: range) -> bool:
    return max(first.start, second.start) < min(first.stop, second.stop)


class MemoryUse:
    """Adds to `limits` for each use of memory. `variables_end` is as far as the variables may grow."""

    def __init__(self, program: bytes, flow: Flow, variables_end: int, limits: Limits) -> None:
        self._flow, self._limits = flow, limits
        self._lines = list(split_program(program))
        self._program_end = PROGRAM_START + len(program)
        self._moving = range(PROGRAM_START, max(variables_end, self._program_end))
        self.runs_machine_code = False

    def reads(self, addresses: range, line: int, keyword: str) -> None:
        if _overlap(addresses, range(sv.FRAMES, sv.FRAMES + 3)):
            self._limits.note("results may differ with the speed", line, "it reads the clock")
        if _overlap(addresses, _CALCULATOR_MEMORY) and not _overlap(addresses, self._moving):
            self._limits.keep(Keep.EVERYTHING, line, f"{keyword} may read the calculator's memory")
        self._uses(addresses, line, f"{keyword} may read")

    def writes(self, addresses: range, line: int, keyword: str, values: range = range(0)) -> None:
        """`values` are those of a POKE."""
        self._uses(addresses, line, f"{keyword} may change")
        self._limits.has_unknown_jumps |= _overlap(addresses, range(sv.NEWPPC, sv.SUBPPC + 1))
        if _overlap(addresses, self._moving):
            if not self._is_remark_text(addresses):
                self._limits.keep(Keep.EVERYTHING, line, f"{keyword} may change the program or its variables")
            return
        if _overlap(addresses, _CHANNELS) or sv.ERR_SP + 1 in addresses:
            self._limits.keep(Keep.EVERYTHING, line, f"{keyword} may divert the ROM's channels or reports")
        for address, name in _POINTERS.items():
            if address in addresses and values:
                pages = range(256) if values[-1] > 255 else values
                pointed_at = range(256 * pages[0], 256 * pages[-1] + 255 + _FONT_SIZE)
                if _overlap(pointed_at, self._moving):
                    self._fix_up_to(pointed_at, line, f"{name} may point at")

    def calls(self, addresses: range, line: int) -> None:
        """USR. Code outside the program is taken to know of it only what `docs/shrink.md` lists."""
        if len(addresses) == 1 and addresses[0] in _HARMLESS_ROM_ROUTINES:
            return
        self.runs_machine_code = True
        if _overlap(addresses, _ROM):
            self._limits.keep(Keep.EVERYTHING, line, "USR may call a ROM routine that looks at the program")
            return
        self._limits.keep(Keep.LINES | Keep.NAMES, line, "USR runs machine code, which may use them")
        self._limits.fixed_lines.add(line)  # some routines read what follows the USR
        if _overlap(addresses, self._moving):
            self._fix_up_to(addresses, line, "USR may run code in")

    def protect_code_in_remarks(self) -> None:
        """With machine code about, a REM may hold more of it, or its data, or a command for it."""
        is_leading, last = True, None
        for _, number, body in self._lines:
            remarks = [each for each in self._statements_in(number) if each.keyword == "REM"]
            is_leading &= body[:1] == bytes([CODES["REM"]])
            if is_leading or any(re.search(rb"\xea.*[^ -\x7f]", each.stored, re.S) for each in remarks):
                last = number
            if remarks or any(isinstance(each.tree, ast.DefFn) for each in self._statements_in(number)):
                self._limits.fixed_lines.add(number)
                self._limits.note("lines with REM or DEF FN were kept", None, "machine code may read them")
        if last is not None:
            self._fix_lines(last, None, "a REM may hold machine code or its data")

    def _statements_in(self, line: int) -> list[StoredStatement]:
        first = self._flow.start_of(line)
        return list(self._flow.statements[first : self._flow.line_after(first)])

    def _uses(self, addresses: range, line: int, action: str) -> None:
        if _overlap(addresses, self._moving):
            self._fix_up_to(addresses, line, action)
            if addresses.stop > self._program_end:
                return  # which says all that there is to say
        for used, kept, what in _SYSTEM_VARIABLES:
            if _overlap(addresses, used):
                self._limits.keep(kept, line, f"{action} {what}")

    def _fix_up_to(self, addresses: range, line: int, action: str) -> None:
        if addresses.stop > self._program_end:
            self._limits.keep(Keep.EVERYTHING, line, f"{action} the program or its variables")
        else:
            self._fix_lines(self._line_at(addresses[-1])[1], line, f"{action} them")

    def _fix_lines(self, last: int, line: int | None, cause: str) -> None:
        """Keep the start of the program byte for byte, so that its addresses stay the same."""
        self._limits.fixed_lines.update(number for _, number, _ in self._lines if number <= last)
        self._limits.kept |= Keep.LINE_NUMBERS
        self._limits.note(f"line numbers, and all up to the end of line {last}, were kept", line, cause)

    def _line_at(self, address: int) -> tuple[int, int, bytes]:
        return self._lines[bisect_right(self._lines, address - PROGRAM_START, key=lambda line: line[0]) - 1]

    def _is_remark_text(self, addresses: range) -> bool:
        """Whether the addresses are all in the text of one line that is a REM."""
        offset, _, body = self._line_at(max(addresses[0], PROGRAM_START))
        start = PROGRAM_START + offset + HEADER_SIZE
        return (
            body[:1] == bytes([CODES["REM"]]) and start < addresses[0] and addresses[-1] < start + len(body)
        )
