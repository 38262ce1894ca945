"""Fits zxbasic's table of costs to the ROM, and checks the result. See docs/timing.md."""
