"""Places in the ROM at which it matters that the Z80 has arrived, or will return."""

from zxbasic.runtime.addresses import SHOW_REPORT as SHOW_REPORT

# Starting afresh
RESET = 0x0000
NEW = 0x11B7

# Services
PRINT_A = 0x0010
RAISE_ERROR = 0x0058  # with ERR_NR set, goes to the address that ERR_SP points at
BEEPER = 0x03B5
SAVE_BYTES = 0x04C6  # these two are a few instructions in, where loaders with their own borders join
LOAD_BYTES = 0x0562
CLEAR_SCREEN = 0x0DAF
WAIT_FOR_KEY = 0x15DE
PAUSE_LOOP = range(0x1F3D, 0x1F4F)
KEY_SCAN = range(0x028E, 0x03B5)

# What the ROM's callers of those services leave on the stack
AFTER_KEY_CLICK = 0x0F47
AFTER_PROMPTS = (0x0CB6, 0x0984)  # "scroll?" and "Start tape"
AFTER_KEY_SCAN = 0x004D

# The main loop
WAIT_FOR_COMMAND = 0x12AC
AFTER_COMMAND_EDITED = 0x12B4
SHOW_REPORT_A = 0x1313  # takes the report's number from the A register
EDITOR_ERROR = 0x107F

# The interpreter
DISPATCH_STATEMENT = 0x1B3D
AFTER_STATEMENT = 0x1B76
AFTER_USR = 0x2D2B  # puts BC on the calculator stack
CALCULATOR_LOOP = 0x3365
END_CALCULATION = 0x2758
