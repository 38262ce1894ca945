"""The hardware and its memory map: display, keyboard, beeper, speech and clock."""
