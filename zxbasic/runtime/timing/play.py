"""What the 128K's ROM spends on PLAY, in its own T-states. They are fitted to the times of its writes."""

STATEMENT = 3000
STRING = 4000
ROUND = 5600  # at the start, and each time that any note ends
CHANNEL = 560  # more, for each string that is still playing
NOTE = 1050
NOTE_CHARACTER = 300
TUNING = 1100  # more, unless it is a rest
MIDI_NOTE = 3650  # to start one, or to end it
NEW_TEMPO = 32400
ENDING = 2000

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
