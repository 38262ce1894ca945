"""What the ROM spends on each step of its work, in T-states, interrupts and contention included.

`python -m benchmarks.timing fit` measures the ROM and rewrites every figure here; see docs/timing.md.
Steps that always come together share their time arbitrarily, so only their sum means anything.
The figures are whole numbers, held as floats to suit the clock.
"""

# Any statement
STATEMENT = 915.0
LINE = 415.0  # starting a line
BLANK = 146.0  # each space between its tokens

# Searches, and each thing that they pass
JUMP = 1527.0
JUMP_INTO_LINE = 1578.0  # to a statement other than the first
LINE_PASSED = 253.0
STATEMENT_PASSED = 291.0
BYTE_PASSED = 140.0
BLANK_PASSED = 140.0
LITERAL_PASSED = 49.0  # the hidden form of a number
LINE_SEARCHED = 249.0  # for a NEXT, DATA or DEF FN
STATEMENT_SEARCHED = 293.0
DEF_FN_PASSED = 450.0
NEXT_PASSED = 145.0
NUMBER_PASSED = 290.0
LONG_NAME_PASSED = 265.0
NAME_LETTER_PASSED = 31.0
NAMESAKE_PASSED = 145.0  # more, if both names are long and have the same initial
ARRAY_PASSED = 255.0  # or a string
PARAMETER_PASSED = 266.0

# Operands
NUMBER = 844.0
NUMBER_BYTE = 18.0
STRING = 692.0
STRING_BYTE = 123.0
STRING_WITH_QUOTES = 2955.0  # which has to be copied
VARIABLE = 1804.0
LONG_NAME = 1744.0
NAME_LETTER = 377.0
STRING_VARIABLE = 2310.0
ELEMENT = 3165.0
SUBSCRIPT = 4627.0
STRING_INDEX = 4519.0
STRING_RANGE = 1425.0
RANGE_END = 3249.0
SLICE = 78.0  # of anything but a variable
CHARACTER_ROW = 951.0  # each subscript that picks a row of a character array
WHOLE_ROW = 387.0  # more, if no slice follows
BRACKETS = 1504.0
FN = 3370.0
FN_ARGUMENT = 1988.0
PARAMETER = 1642.0
STRING_PARAMETER = 1863.0
ROUNDING = 7036.0  # a parameter that is in floating form

# Operators, and what they cost on top when an operand is in floating form
OPERATORS = {
    "+": 2312.0,
    "-": 2865.0,
    "*": 3630.0,
    "/": 9018.0,
    "^": 8562.0,
    "=": 3485.0,
    "<>": 3961.0,
    "<": 3980.0,
    ">": 3533.0,
    "<=": 3876.0,
    ">=": 4360.0,
    "AND": 2794.0,
    "OR": 2900.0,
}
FLOAT_ADD = 1458.0
FLOAT_MULTIPLY = 3945.0
FLOAT_COMPARE = 1648.0
WIDENING = 364.0  # a constant small integer is put in floating form
POWER = 384746.0  # of anything but 0

# Strings
CONCATENATE = 5253.0
STRING_AND = 2860.0
STRING_COMPARISONS = {
    "=": 4104.0,
    "<>": 4586.0,
    "<": 4610.0,
    ">": 4165.0,
    "<=": 4504.0,
    ">=": 4971.0,
}
BYTE_COMPARED = 139.0
BYTE_COPIED = 27.0

FUNCTIONS = {
    "-": 2366.0,
    "NOT": 2486.0,
    "ABS": 2487.0,
    "SGN": 2610.0,
    "INT": 4118.0,
    "SIN": 147989.0,
    "COS": 155233.0,
    "TAN": 309634.0,
    "ASN": 634501.0,
    "ACS": 642312.0,
    "ATN": 215226.0,
    "LN": 237164.0,
    "EXP": 152687.0,
    "SQR": 4069.0,
    "RND": 48575.0,
    "PI": 3483.0,
    "PEEK": 4513.0,
    "IN": 4524.0,
    "USR": 3190.0,
    "LEN": 2961.0,
    "CODE": 3028.0,
    "CHR$": 6913.0,
    "STR$": 9902.0,
    "VAL": 8055.0,
    "VAL$": 6348.0,
    "INKEY$": 1495.0,
    "ATTR": 7834.0,
    "POINT": 8008.0,
    "SCREEN$": 5409.0,
}
TRUNCATION = 562.0  # INT of a number in floating form
NEGATIVE_TRUNCATION = 8914.0  # more, if it is negative
NEGATIVE_INT = 4640.0  # INT of a negative small integer
ROOT = 390499.0  # SQR of anything but 0
MACHINE_CODE_CALL = 1000.0
KEY_READ = 2849.0  # by INKEY$
GLYPH_COMPARED = 189.0
GLYPH_FOUND = 5409.0

# Reading numbers and expressions, for VAL and INPUT
BYTE_CHECKED = 373.0
TERM_CHECKED = 898.0
NUMBER_READ = 3903.0
DIGIT_READ = 7200.0
DECIMAL_READ = 22842.0  # each digit after the point
EXPONENT_READ = 0.0

# Working out a number's digits, by its size
PRINT_ZERO = 0.0
PRINT_BYTE = 19816.0
PRINT_WORD = 21409.0
PRINT_FRACTION = 46814.0  # below 1
PRINT_MIXED = 23047.0  # below 256
PRINT_MIXED_WORD = 24634.0  # below 65536
PRINT_LONG = 26886.0  # below 2**27
PRINT_HUGE = 52902.0
PRINT_MINUS = 0.0
DECIMAL_PRINTED = 356.0  # each of the eight digits that the whole part does not fill
SCALING = 13456.0  # each multiplication or division by a power of ten
SQUARING = 4156.0  # making each of those from 1E4 up
DIGIT_STORED = 2473.0  # by STR$

STATEMENTS = {
    "LET": 2685.0,
    "IF": 2917.0,
    "FOR": 19005.0,
    "NEXT": 10208.0,
    "GO TO": 2090.0,
    "GO SUB": 891.0,
    "RETURN": 891.0,
    "DIM": 3267.0,
    "READ": 243.0,
    "DATA": 682.0,
    "DEF FN": 685.0,
    "RESTORE": 3483.0,
    "PRINT": 1193.0,
    "LPRINT": 1048.0,
    "LIST": 7703.0,
    "COPY": 48445.0,
    "INPUT": 6823.0,
    "PLOT": 7733.0,
    "DRAW": 7485.0,
    "CIRCLE": 11589.0,
    "POKE": 6581.0,
    "OUT": 6489.0,
    "BEEP": 50754.0,
    "BORDER": 3526.0,
    "RANDOMIZE": 3199.0,
    "CLS": 0.0,
    "CLEAR": 2276.0,
    "RUN": 1323.0,
    "INK": 3576.0,
    "PAPER": 3586.0,
    "FLASH": 3500.0,
    "BRIGHT": 3509.0,
    "INVERSE": 3417.0,
    "OVER": 3394.0,
    "OPEN #": 6984.0,
    "CLOSE #": 3999.0,
}
STEP = 0.0
DIMENSION = 4430.0
NEW_VARIABLE = 3191.0
NEW_CONTROL = 883.0  # a number becomes a loop's control variable
RECLAIM = 3457.0  # an old string or array
ELEMENT_ASSIGNMENT = 3037.0
STRING_ASSIGNMENT = 1314.0
SLICE_ASSIGNMENT = 2376.0
DATA_ITEM = 2584.0
DATA_SOUGHT = 384.0
FRACTIONAL_PITCH = 17471.0
TONE = 13776.0  # a BEEP that is long enough to sound

# The items of PRINT and its like, besides what they send
PRINT_ITEMS = {
    "string": 1938.0,
    "number": 5247.0,
    ";": 369.0,
    ",": 280.0,
    "'": 1638.0,
    "AT": 6554.0,
    "TAB": 2923.0,
    "#": 4463.0,
    "INK": 3493.0,
    "PAPER": 3505.0,
    "FLASH": 3424.0,
    "BRIGHT": 3438.0,
    "INVERSE": 3331.0,
    "OVER": 3323.0,
}

# The screen and the printer
CHARACTER = 1657.0
BLOCK = 421.0  # more, to build a block graphic
KEYWORD = 763.0
KEYWORD_PASSED = 132.0  # in the ROM's table of them
CURSOR_MOVE = 1321.0  # a comma or a backspace
NEW_ROW = 177.0
POSITION = 1646.0  # AT or TAB
COLOUR = 1201.0
ROW_SCROLLED = 8780.0
LOWER_SCREEN_GROWN = 3000.0
ROW_CLEARED = 8241.0
LINE_LISTED = 2398.0
BYTE_LISTED = 353.0
PRINTER_CHARACTER = 1736.0
PRINTER_ROW = 7965.0
PIXEL = 660.0
CHORD = 77971.0
CIRCLE = 696601.0
ARC = 1140183.0
STRAIGHT_ARC = 52069.0  # one that turns through no angle
NUMBER_ASKED = 13773.0
STRING_ASKED = 12024.0
QUOTES_SHOWN = 6390.0
KEY_TYPED = 7988.0
KEY_ECHOED = 2084.0  # the editor prints the whole answer again after each key

# How contention changes all of the above, when the ROM's stacks are not where they usually are
RATE_WITH_LOW_STACK = 1.048
RATE_WITH_HIGH_WORKSPACE = 0.99
