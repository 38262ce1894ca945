"""The hardware and its memory map: display, keyboard, ports, sound, speech, tape, printer and clock."""
