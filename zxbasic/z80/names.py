"""The addresses that assembly may use by name: the system variables and the 48K ROM's best-known routines.

The routines' names and addresses are those of The Complete Spectrum ROM Disassembly, by Ian Logan and Frank
O'Hara, as Richard Dymond's edition gives them, with an underscore for each hyphen or stroke.
"""

from zxbasic.sysvars import SYSTEM_VARIABLES

ROM_ROUTINES = {
    # The restarts
    "ERROR_1": 0x0008,
    "PRINT_A_1": 0x0010,
    "GET_CHAR": 0x0018,
    "NEXT_CHAR": 0x0020,
    "FP_CALC": 0x0028,
    "BC_SPACES": 0x0030,
    "MASK_INT": 0x0038,
    "ERROR_3": 0x0055,
    # The keyboard and the loudspeaker
    "KEY_SCAN": 0x028E,
    "KEYBOARD": 0x02BF,
    "K_TEST": 0x031E,
    "K_DECODE": 0x0333,
    "BEEPER": 0x03B5,
    "BEEP": 0x03F8,
    "KEY_INPUT": 0x10A8,
    "WAIT_KEY": 0x15D4,
    "PAUSE_1": 0x1F3D,
    "BREAK_KEY": 0x1F54,
    # The tape
    "SA_BYTES": 0x04C2,
    "SA_LD_RET": 0x053F,
    "LD_BYTES": 0x0556,
    "LD_EDGE_2": 0x05E3,
    "LD_EDGE_1": 0x05E7,
    # Printing
    "PRINT_OUT": 0x09F4,
    "PO_ANY": 0x0B24,
    "PO_ATTR": 0x0BDB,
    "PO_MSG": 0x0C0A,
    "PO_TOKENS": 0x0C10,
    "TEMPS": 0x0D4D,
    "CLS": 0x0D6B,
    "CLS_LOWER": 0x0D6E,
    "CL_ALL": 0x0DAF,
    "CL_SET": 0x0DD9,
    "CL_SC_ALL": 0x0DFE,
    "CL_SCROLL": 0x0E00,
    "CL_LINE": 0x0E44,
    "CL_ATTR": 0x0E88,
    "CL_ADDR": 0x0E9B,
    "COPY": 0x0EAC,
    "COPY_BUFF": 0x0ECD,
    "OUT_CODE": 0x15EF,
    "PRINT_A_2": 0x15F2,
    "CHAN_OPEN": 0x1601,
    "OUT_NUM_1": 0x1A1B,
    "OUT_NUM_2": 0x1A28,
    "PR_STRING": 0x203C,
    "PRINT_FP": 0x2DE3,
    # Drawing
    "BORDER": 0x2294,
    "PIXEL_ADD": 0x22AA,
    "POINT_SUB": 0x22CB,
    "PLOT": 0x22DC,
    "PLOT_SUB": 0x22E5,
    "CIRCLE": 0x2320,
    "DRAW": 0x2382,
    "DRAW_LINE": 0x24B7,
    # Memory and the program
    "NEW": 0x11B7,
    "START_NEW": 0x11CB,
    "MAIN_EXEC": 0x12A2,
    "MAIN_4": 0x1303,
    "ONE_SPACE": 0x1652,
    "MAKE_ROOM": 0x1655,
    "POINTERS": 0x1664,
    "SET_MIN": 0x16B0,
    "SET_WORK": 0x16BF,
    "SET_STK": 0x16C5,
    "LINE_ADDR": 0x196E,
    "NEXT_ONE": 0x19B8,
    "RECLAIM_1": 0x19E5,
    "RECLAIM_2": 0x19E8,
    "STMT_LOOP": 0x1B28,
    "STMT_RET": 0x1B76,
    "LINE_NEW": 0x1B9E,
    "TEST_ROOM": 0x1F05,
    "FREE_MEM": 0x1F1A,
    "SCANNING": 0x24FB,
    "LOOK_VARS": 0x28B2,
    "STK_VAR": 0x2996,
    # The calculator's stack
    "FIND_INT1": 0x1E94,
    "FIND_INT2": 0x1E99,
    "STK_TO_BC": 0x2307,
    "STK_TO_A": 0x2314,
    "STK_STORE": 0x2AB6,
    "STK_FETCH": 0x2BF1,
    "STACK_A": 0x2D28,
    "STACK_BC": 0x2D2B,
    "INT_FETCH": 0x2D7F,
    "INT_STORE": 0x2D8E,
    "FP_TO_BC": 0x2DA2,
    "FP_TO_A": 0x2DD5,
    "CALCULATE": 0x335B,
    "STACK_NUM": 0x33B4,
}

PREDEFINED = SYSTEM_VARIABLES | ROM_ROUTINES

NAMES_BY_ADDRESS = {address: name for name, address in PREDEFINED.items()}
"""The predefined names, as the disassembler takes them."""
