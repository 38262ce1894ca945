"""What the ROM spends on each step of its work, in T-states, interrupts and contention included.

`python -m benchmarks.timing fit` measures the ROM and rewrites every figure here; see docs/timing.md.
Steps that always come together share their time arbitrarily, so only their sum means anything.
The figures are whole numbers, held as floats because the clock adds floats faster.
"""

# Any statement
STATEMENT = 945.0
LINE = 408.0  # starting a line
EMPTY_STATEMENT = 457.0
BLANK = 144.0  # each space between its tokens

# Searches, and each thing that they pass
JUMP = 1541.0
JUMP_INTO_LINE = 1060.0  # to a statement other than the first
LINE_PASSED = 253.0
NEAR_LINE_PASSED = 28.0  # more, if its number has the same high byte
STATEMENT_PASSED = 299.0
BYTE_PASSED = 140.0
BLANK_PASSED = 140.0
LITERAL_PASSED = 50.0  # the hidden form of a number
LINE_SEARCHED = 248.0  # for a NEXT, DATA or DEF FN
STATEMENT_SEARCHED = 294.0
DEF_FN_PASSED = 448.0
NEXT_PASSED = 143.0
NUMBER_PASSED = 290.0
LONG_NAME_PASSED = 265.0
NAME_LETTER_PASSED = 30.0
NAMESAKE_PASSED = 146.0  # more, if both names are long and have the same initial
NAME_LETTER_MATCHED = 61.0  # and for each further letter that they share
ARRAY_PASSED = 255.0  # or a string
PARAMETER_PASSED = 268.0

# Operands
NUMBER = 942.0
NUMBER_BYTE = 13.0
STRING = 717.0
STRING_BYTE = 123.0
STRING_WITH_QUOTES = 2951.0  # which has to be copied
VARIABLE = 1875.0
LONG_NAME = 1799.0
NAME_LETTER = 374.0
STRING_VARIABLE = 2333.0
ELEMENT = 3159.0
SUBSCRIPT = 4575.0
STRING_INDEX = 4457.0
STRING_RANGE = 1424.0
RANGE_END = 3188.0
SLICE = 74.0  # of anything but a variable
CHARACTER_ROW = 947.0  # each subscript that picks a row of a character array
WHOLE_ROW = 389.0  # more, if no slice follows
BRACKETS = 1467.0
FN = 3335.0
FN_ARGUMENT = 1924.0
PARAMETER = 1718.0
STRING_PARAMETER = 1947.0
ROUNDING = 6991.0  # a parameter that is in floating form

# Operators, and what they cost on top when an operand is in floating form
OPERATORS = {
    "+": 2227.0,
    "-": 2782.0,
    "*": 3539.0,
    "/": 9060.0,
    "^": 8464.0,
    "=": 3349.0,
    "<>": 3871.0,
    "<": 3920.0,
    ">": 3492.0,
    "<=": 3781.0,
    ">=": 4286.0,
    "AND": 2722.0,
    "OR": 2825.0,
}
FLOAT_ADD = 1387.0
FLOAT_MULTIPLY = 3689.0
FLOAT_TIMES_CONDITION = 812.0  # instead: a condition is mostly 0, and the ROM then stops short
FLOAT_COMPARE = 1682.0
WIDENING = 657.0  # a constant small integer is put in floating form
POWER = 384770.0  # of anything but 0

# Strings
CONCATENATE = 5240.0
STRING_AND = 2830.0
STRING_COMPARISONS = {
    "=": 4092.0,
    "<>": 4567.0,
    "<": 4591.0,
    ">": 4146.0,
    "<=": 4486.0,
    ">=": 4952.0,
}
BYTE_COMPARED = 139.0
BYTE_COPIED = 27.0
HIGH_BYTE_COPIED = 22.0  # above 32767, clear of contention

FUNCTIONS = {
    "-": 2362.0,
    "NOT": 2470.0,
    "ABS": 2471.0,
    "SGN": 2595.0,
    "INT": 4088.0,
    "SIN": 124130.0,
    "COS": 134585.0,
    "TAN": 259807.0,
    "ASN": 634491.0,
    "ACS": 642302.0,
    "ATN": 215219.0,
    "LN": 237146.0,
    "EXP": 143056.0,
    "SQR": 4035.0,
    "RND": 48676.0,
    "PI": 3513.0,
    "PEEK": 4498.0,
    "IN": 4509.0,
    "USR": 3195.0,
    "LEN": 2970.0,
    "CODE": 3033.0,
    "CHR$": 6890.0,
    "STR$": 9644.0,
    "VAL": 8014.0,
    "VAL$": 6324.0,
    "INKEY$": 1516.0,
    "ATTR": 7741.0,
    "POINT": 7956.0,
    "SCREEN$": 5355.0,
}
UNLESS_ZERO = {  # more, for any operand but 0
    "SIN": 23839.0,
    "COS": 20628.0,
    "TAN": 49806.0,
    "EXP": 9625.0,
    "SQR": 390516.0,
}
TRUNCATION = 442.0  # INT of a number in floating form
NEGATIVE_TRUNCATION = 9137.0  # more, if it is negative
NEGATIVE_INT = 4643.0  # INT of a negative small integer
KEY_READ = 2848.0  # by INKEY$
STREAM_READ = 3873.0  # by INKEY$#
GLYPH_COMPARED = 189.0
GLYPH_FOUND = 5355.0

# Reading numbers and expressions, for VAL and INPUT
BYTE_CHECKED = 378.0
TERM_CHECKED = 884.0
NUMBER_READ = 3903.0
DIGIT_READ = 7303.0
DECIMAL_READ = 22794.0  # each digit after the point

# Working out a number's digits, by its size
PRINT_BYTE = 18440.0
PRINT_WORD = 20377.0
PRINT_TINY = 51329.0  # below 1/8
PRINT_FRACTION = 43434.0  # below 1
PRINT_MIXED = 20766.0  # below 256
PRINT_MIXED_WORD = 23420.0  # below 65536
PRINT_NO_FRACTION = 3195.0  # more, if either of those is whole
PRINT_LONG = 26334.0  # below 2**27
PRINT_HUGE = 48069.0
DECIMAL_PRINTED = 575.0  # each of the eight digits that the whole part does not fill
SCALING_UP = 9651.0  # each multiplication by a power of ten
SCALING_DOWN = 13219.0
SMALL_SQUARING = 5232.0  # making each of those powers, up to 1E4
SQUARING = 4068.0
DIGIT_STORED = 2573.0  # by STR$

STATEMENTS = {
    "LET": 2582.0,
    "IF": 2810.0,
    "FOR": 18581.0,
    "NEXT": 10517.0,
    "GO TO": 1874.0,
    "GO SUB": 1032.0,
    "RETURN": 1032.0,
    "DIM": 3237.0,
    "READ": 241.0,
    "DATA": 678.0,
    "DEF FN": 681.0,
    "RESTORE": 3337.0,
    "PRINT": 1189.0,
    "LPRINT": 1040.0,
    "LIST": 7826.0,
    "COPY": 48444.0,
    "INPUT": 21658.0,
    "PLOT": 7636.0,
    "DRAW": 7222.0,
    "CIRCLE": 11410.0,
    "POKE": 6503.0,
    "OUT": 6369.0,
    "BEEP": 48447.0,
    "BORDER": 3460.0,
    "RANDOMIZE": 3187.0,
    "CLS": 97713.0,
    "CLEAR": 103224.0,
    "RUN": 102095.0,
    "INK": 3502.0,
    "PAPER": 3513.0,
    "FLASH": 3427.0,
    "BRIGHT": 3436.0,
    "INVERSE": 3344.0,
    "OVER": 3321.0,
    "OPEN #": 6893.0,
    "CLOSE #": 3905.0,
}
NO_STEP = 616.0  # FOR supplies a 1
DIMENSION = 4368.0
NEW_VARIABLE = 3153.0
NEW_CONTROL = 583.0  # a number becomes a loop's control variable
RECLAIM = 3476.0  # an old string or array
ELEMENT_ASSIGNMENT = 3080.0
STRING_ASSIGNMENT = 1348.0
SLICE_ASSIGNMENT = 2429.0
DATA_ITEM = 2463.0
DATA_SOUGHT = 392.0
FRACTIONAL_PITCH = 7108.0
DURATION = 17270.0  # of a BEEP, unless it is 0

# The items of PRINT and its like, besides what they send
PRINT_ITEMS = {
    "string": 1910.0,
    "number": 5336.0,
    ";": 378.0,
    ",": 67.0,
    "'": 1651.0,
    "AT": 6357.0,
    "TAB": 2847.0,
    "#": 4411.0,
    "INK": 3427.0,
    "PAPER": 3449.0,
    "FLASH": 3368.0,
    "BRIGHT": 3382.0,
    "INVERSE": 3274.0,
    "OVER": 3258.0,
}

# The screen and the printer
CHARACTER = 1673.0
BLOCK = 409.0  # more, to build a block graphic
KEYWORD = 725.0
KEYWORD_PASSED = 132.0  # in the ROM's table of them
CURSOR_MOVE = 1307.0  # a comma or a backspace
NEW_ROW = 188.0
POSITION = 1657.0  # AT or TAB
COLOUR = 1208.0
ROW_SCROLLED = 8425.0
LOWER_SCREEN_GROWN = 13220.0
ROW_CLEARED = 4357.0
LINE_LISTED = 2317.0
BYTE_LISTED = 337.0
PRINTER_CHARACTER = 1736.0
PRINTER_ROW = 7959.0
PIXEL = 627.0
HALF_SHIFT = 7.0  # of a pixel's bit into its place
DIAGONAL_STEP = 26.0
CHORD = 70930.0
CIRCLE = 691200.0
ARC = 1187054.0
STRAIGHT_ARC = 59319.0  # one that turns through no angle
NUMBER_ASKED = 14174.0
STRING_ASKED = 12633.0
QUOTES_SHOWN = 6323.0
KEY_TYPED = 7937.0
KEY_ECHOED = 2085.0  # the editor prints the whole answer again after each key

# How contention changes all of the above, when the ROM's stacks are not where they usually are
RATE_WITH_LOW_STACK = 1.048
RATE_WITH_HIGH_WORKSPACE = 0.99
