"""What 128 BASIC spends that 48 BASIC does not, in T-states. Most of it goes on changing between the ROMs."""

_ANY_STATEMENT = 5300.0
_STATEMENTS = {"REM": 3100.0, "LET": 6600.0, "FOR": 8000.0, "NEXT": 7600.0, "READ": 7300.0, "DRAW": 6100.0}

# The RAM disc
FILE_PASSED = 300.0  # in a search of the catalogue
FILE_SORTED = 950.0  # for each pair of files, in CAT !
FILE_ERASED = 7500.0
BYTE_MOVED = 188.0  # to close the gap that an erased file leaves
_FILE_COPIED = 23000.0
_BYTE_COPIED = 58.0
_HIGH_BYTE_COPIED = 62.0  # more, above 49151: these go through a buffer, as the disc is paged in there
_PAGED_MEMORY = 49152


def extra_cost(basic: str, statement: str) -> float:
    return _STATEMENTS.get(statement, _ANY_STATEMENT) if basic == "128" else 0.0


def copying_cost(address: int, length: int) -> float:
    """To save or load bytes at an address."""
    high_bytes = max(0, address + length - max(address, _PAGED_MEMORY))
    return _FILE_COPIED + _BYTE_COPIED * length + _HIGH_BYTE_COPIED * high_bytes


# PLAY
#
# What the 128K's ROM spends on PLAY, in its own T-states. They are fitted to the times of its writes.

PLAY_STATEMENT = 3000
PLAY_STRING = 4000
ROUND = 5600  # at the start, and each time that any note ends
CHANNEL = 560  # more, for each string that is still playing
NOTE = 1050
NOTE_CHARACTER = 300
TUNING = 1100  # more, unless it is a rest
MIDI_NOTE = 3650  # to start one, or to end it
NEW_TEMPO = 32400
PLAY_ENDING = 2000

_COMMAND = 450
_CHARACTER = 300
_LENGTH_CHARACTER = 900
_CLOSING_BRACKET = 1280
_NUMBER = 620
_DIGIT = 460
_MIDI_BYTE = 950
_TICK = 135
_DELAY_LOOP = 26
_LOOPS_AT_TEMPO_1 = 2.5 / 7.33e-6  # in a tick. The ROM divides this by the tempo, and takes 100 off.


def tick(tempo: int) -> int:
    """A 24th of a crotchet, at so many crotchets a minute."""
    return _TICK + _DELAY_LOOP * (round(_LOOPS_AT_TEMPO_1 / tempo) - 100)


def reading(command: str, characters: int) -> int:
    """A command; or, with no letter, the lengths of a group of notes."""
    if command == ")":  # it may have moved anywhere
        return _CLOSING_BRACKET
    if not command:
        return _COMMAND + _LENGTH_CHARACTER * characters
    if command == "!" or characters == 1:
        return _COMMAND + _CHARACTER * characters
    return _COMMAND + _NUMBER + _DIGIT * (characters - 1) + _MIDI_BYTE * (command == "Z")
