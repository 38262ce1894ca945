"""Places in the ROM at which it matters that the Z80 has arrived, or will return."""

from zxbasic.runtime.state.addresses import SHOW_REPORT as SHOW_REPORT

# Starting afresh
RESET = 0x0000
NEW = 0x11B7
FRESH_STARTS = (RESET, 0x0005, NEW)  # code that runs through the graphics jumps into the middle of RESET

INTERRUPT = 0x0038  # unless the mode is 2

# Services
PRINT_A = 0x0010
BEEPER = 0x03B5
SAVE_BYTES = 0x04C6  # these two are a few instructions in, where loaders with their own borders join
LOAD_BYTES = 0x0562
AFTER_BLOCK = 0x053F  # the loader returns through here
LOOK_FOR_FILE = 0x0761  # in LOAD, VERIFY and MERGE, with IX at the header that is wanted
CLEAR_SCREEN = 0x0DAF
PRINT_DOTS = 0x0EF4
WAIT_FOR_KEY = 0x15DE
PAUSE_LOOP = range(0x1F3D, 0x1F4F)
PAUSE_COUNTS = 0x1F3E  # just after the loop's HALT

# What the ROM's callers of those services leave on the stack
AFTER_KEY_CLICK = 0x0F47
AFTER_PROMPTS = (0x0CB6, 0x0984)  # "scroll?" and "Start tape"
AFTER_KEY_SCAN = 0x004D

# The 128K's second ROM leaves for the first at each of these; and where it would go on in 48 BASIC
TO_FIRST_ROM = {0x3B46: 0x3B41, 0x3B58: 0x3B53, 0x3B67: 0x3B63}

# The main loop
MAIN_LOOP = range(0x12A2, 0x1391)
WAIT_FOR_COMMAND = 0x12AC
SHOW_REPORT_A = 0x1313  # takes the report's number from the A register
EDITOR_ERROR = 0x107F
# The error addresses of the editor and of INPUT. The old ERR_SP is stacked above each.
NESTED_ERRORS = (EDITOR_ERROR, 0x1167, 0x213A)

# The interpreter
SET_ERROR = 0x0055  # every error comes this way
JUST_RETURN = 0x0052  # a RET
STATEMENT_LOOP = 0x1B28  # runs the statement that begins just after CH_ADD
RND = 0x25FD
CALL_USR = 0x34BB  # a RET to the code's address, which is on top of the stack
STATEMENT_COUNTED = range(0x1B2F, 0x1B41)  # SUBPPC names the statement that is about to run
LOOP_STEPPED = range(0x1DC3, 0x1DEA)  # the part of NEXT that follows its addition
LINE_ENDED = range(0x1BB2, 0x1BD2)
DISPATCH_STATEMENT = 0x1B3D
AFTER_STATEMENT = 0x1B76
AFTER_USR = 0x2D2B  # puts BC on the calculator stack
CALCULATOR_LOOP = 0x3365
CALCULATOR_FRAME = 4  # bytes: that address and H'L', which leave the stack before AFTER_CALCULATION
END_CALCULATION = 0x2758
AFTER_CALCULATION = 0x2759
RETURNS_FROM_CODE = (AFTER_USR, AFTER_CALCULATION)
