"""What is at an address in the Spectrum's memory, in words."""

from bisect import bisect_right

from zxbasic import sysvars
from zxbasic.machine.display import ATTRIBUTES, DISPLAY

# Each system variable runs up to the next.
_MEANINGS = {
    "KSTATE": "The state of the keyboard scan",
    "LAST_K": "The code of the last key that was pressed",
    "REPDEL": "How many frames a key is held before it repeats",
    "REPPER": "How many frames pass between repeats of a key",
    "DEFADD": "The address of the arguments of the FN that is being evaluated, or 0",
    "K_DATA": "The operand of a colour code from the keyboard",
    "TVDATA": "A control code that waits for its operands",
    "STRMS": "The channel of each stream",
    "CHARS": "256 less than the address of the font",
    "RASP": "The length of the warning buzz",
    "PIP": "The length of the key click",
    "ERR_NR": "One less than the number of the report",
    "FLAGS": "Flags of the interpreter; bit 5 is set by a new key",
    "TV_FLAG": "Flags of the screen; bit 0 is set while the lower screen is in use",
    "ERR_SP": "Where the stack holds the address that an error returns to",
    "LIST_SP": "Where the stack holds the address that an automatic listing returns to",
    "MODE": "Which cursor is shown: K, L, C, E or G",
    "NEWPPC": "The line to jump to",
    "NSPPC": "The statement to jump to; a POKE here makes the jump",
    "PPC": "The line that is running",
    "SUBPPC": "The statement that is running",
    "BORDCR": "The colours of the lower screen; bits 3 to 5 are also the border",
    "E_PPC": "The line that has the editor's cursor",
    "VARS": "The address of the variables",
    "DEST": "The address of the variable that is being assigned",
    "CHANS": "The address of the channels",
    "CURCHL": "The address of the channel that is in use",
    "PROG": "The address of the program",
    "NXTLIN": "The address of the next line",
    "DATADD": "The address that READ has got to",
    "E_LINE": "The address of the command that is being typed",
    "K_CUR": "The address of the editor's cursor",
    "CH_ADD": "The address of the next character to interpret",
    "X_PTR": "The address of a syntax error",
    "WORKSP": "The address of the work space",
    "STKBOT": "The address of the calculator stack",
    "STKEND": "The address of the first free byte",
    "BREG": "The calculator's B register",
    "MEM": "The address of the calculator's memories",
    "FLAGS2": "More flags; bit 3 is caps lock",
    "DF_SZ": "How many rows the lower screen has",
    "S_TOP": "The first line of an automatic listing",
    "OLDPPC": "The line that CONTINUE goes to",
    "OSPPC": "The statement that CONTINUE goes to",
    "FLAGX": "Flags of INPUT and of assignment",
    "STRLEN": "The length of the string that is being assigned to",
    "T_ADDR": "How far the ROM has got in its table of syntax",
    "SEED": "The seed of RND, which RANDOMIZE sets",
    "FRAMES": "A count of fiftieths of a second, low byte first",
    "UDG": "The address of the user-defined graphics",
    "COORDS": "The x and then the y of the last point that was plotted",
    "P_POSN": "33 less the printer's column",
    "PR_CC": "The address of the print position in the printer buffer",
    "ECHO_E": "Where on the screen the line that is being typed ends",
    "DF_CC": "The address of the print position in the display file",
    "DF_CCL": "The address of the lower screen's print position in the display file",
    "S_POSN": "33 less the print position's column, and then 24 less its row",
    "S_POSNL": "33 less the lower screen's column, and then 24 less its row",
    "SCR_CT": "One more than the number of rows that may scroll before `scroll?`",
    "ATTR_P": "The permanent colours",
    "MASK_P": "Which bits of the permanent colours are transparent",
    "ATTR_T": "The temporary colours",
    "MASK_T": "Which bits of the temporary colours are transparent",
    "P_FLAG": "Flags for OVER, INVERSE, INK 9 and PAPER 9",
    "MEMBOT": "The calculator's six memories",
    "NMIADD": "The address for a non-maskable interrupt, which a fault in the ROM makes useless",
    "RAMTOP": "The last address that BASIC may use, which CLEAR sets",
    "P_RAMT": "The last address of RAM",
}
_NAMES = {getattr(sysvars, name): name for name in _MEANINGS}
_STARTS = [*sorted(_NAMES), sysvars.CHANNELS]
_COLUMNS = 32


def describe_address(address: int) -> str | None:
    """Markdown, or None for an address that has no fixed use."""
    if _STARTS[0] <= address < _STARTS[-1]:
        index = bisect_right(_STARTS, address) - 1
        start, size, name = _STARTS[index], _STARTS[index + 1] - _STARTS[index], _NAMES[_STARTS[index]]
        byte = f", byte {address - start + 1} of {size}" if size > 1 else ""
        return f"System variable **{name.replace('_', ' ')}**{byte}\n\n{_MEANINGS[name]}."
    if ATTRIBUTES <= address < sysvars.PRINTER_BUFFER:
        row, column = divmod(address - ATTRIBUTES, _COLUMNS)
        return f"The **attributes**: the colours of the cell at row {row}, column {column}."
    return {
        DISPLAY: "The start of the **display file**.",
        sysvars.PRINTER_BUFFER: "The **printer buffer**.",
    }.get(address)
