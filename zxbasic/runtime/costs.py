"""What the ROM spends on each step of its work, in T-states, interrupts and contention included.

The figures are whole numbers, held as floats to suit the clock.
"""

# Any statement
STATEMENT = 700.0
SOURCE_BYTE = 20.0  # each byte of its text
LINE = 250.0  # starting a line
RUN_TO_REPORT = 35000.0

# Searches, for each thing that is passed
LINE_PASSED = 310.0
STATEMENT_PASSED = 150.0
BYTE_PASSED = 125.0
LINE_SEARCHED = 400.0  # for a NEXT, DATA or DEF FN
NUMBER_PASSED = 260.0
NAME_LETTER_PASSED = 35.0
ARRAY_PASSED = 230.0  # or a string

# Operands
EXPRESSION = 450.0
NUMBER = 900.0
STRING = 750.0
STRING_BYTE = 100.0
VARIABLE = 1500.0
NAME_LETTER = 500.0
STRING_VARIABLE = 1500.0
ELEMENT = 1500.0
SUBSCRIPT = 2800.0
SLICE = 1500.0
BRACKETS = 900.0
FN = 3000.0
FN_ARGUMENT = 1000.0
PARAMETER = 1200.0
ROUNDING = 2500.0  # a parameter that is in floating form

# Operators
OPERATORS = {
    "+": 1400.0,
    "-": 1600.0,
    "*": 2500.0,
    "/": 10000.0,
    "^": 390000.0,
    "=": 1900.0,
    "<>": 1900.0,
    "<": 1900.0,
    ">": 1900.0,
    "<=": 1900.0,
    ">=": 1900.0,
    "AND": 1400.0,
    "OR": 1400.0,
}
FLOAT_ADD = 1500.0
FLOAT_MULTIPLY = 5000.0
FLOAT_COMPARE = 1500.0
CONCATENATE = 3000.0
STRING_COMPARE = 2200.0
BYTE_COPIED = 23.0

FUNCTIONS = {
    "-": 1300.0,
    "NOT": 1300.0,
    "ABS": 1300.0,
    "SGN": 1300.0,
    "INT": 2500.0,
    "SIN": 150000.0,
    "COS": 155000.0,
    "TAN": 310000.0,
    "ASN": 620000.0,
    "ACS": 620000.0,
    "ATN": 220000.0,
    "LN": 240000.0,
    "EXP": 150000.0,
    "SQR": 390000.0,
    "RND": 42000.0,
    "PI": 1200.0,
    "PEEK": 2000.0,
    "IN": 2000.0,
    "USR": 2000.0,
    "LEN": 1600.0,
    "CODE": 1600.0,
    "CHR$": 3500.0,
    "STR$": 5000.0,
    "VAL": 8000.0,
    "VAL$": 8000.0,
    "INKEY$": 1500.0,
    "ATTR": 2500.0,
    "POINT": 2500.0,
    "SCREEN$": 6000.0,
}
TRUNCATION = 1500.0  # INT of a number in floating form
GLYPH_COMPARED = 160.0
DIGIT_READ = 5000.0
VAL_BYTE = 400.0
PRINT_INTEGER = 6000.0
PRINT_FLOAT = 50000.0
DIGIT_PRINTED = 1500.0

STATEMENTS = {
    "LET": 1700.0,
    "IF": 700.0,
    "FOR": 7000.0,
    "NEXT": 6000.0,
    "GO TO": 1200.0,
    "GO SUB": 1500.0,
    "RETURN": 700.0,
    "DIM": 4000.0,
    "READ": 500.0,
    "RESTORE": 1000.0,
    "PRINT": 1200.0,
    "INPUT": 40000.0,
    "PLOT": 3000.0,
    "DRAW": 3000.0,
    "CIRCLE": 5000.0,
    "POKE": 1800.0,
    "OUT": 1800.0,
    "BEEP": 45000.0,
    "PAUSE": 1000.0,
    "BORDER": 1000.0,
    "RANDOMIZE": 1000.0,
    "CLS": 0.0,
    "CLEAR": 3000.0,
    "INK": 1500.0,
}
NEW_VARIABLE = 2500.0
STRING_ASSIGNMENT = 5000.0
SLICE_ASSIGNMENT = 3000.0
DATA_ITEM = 2500.0

# The screen
CHARACTER = 1800.0
NEW_ROW = 700.0
POSITION = 2500.0  # AT or TAB
COLOUR = 2000.0
ROW_SCROLLED = 7000.0
ROW_CLEARED = 7000.0
PIXEL = 800.0
CHORD = 60000.0
CIRCLE = 900000.0
ARC = 1300000.0
KEY_TYPED = 20000.0

# How contention changes all of the above, when the ROM's stacks are not where they usually are
RATE_WITH_LOW_STACK = 1.05
RATE_WITH_HIGH_WORKSPACE = 0.99
