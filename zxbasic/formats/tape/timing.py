"""The signal that SAVE makes. A pulse is the time from one edge to the next, in T-states.

A block is a pilot tone, two sync pulses, and then two equal pulses for each bit, the highest bit first.
"""

SECOND = 3_500_000
MILLISECOND = SECOND // 1000

PILOT, SYNC, ZERO, ONE = 2168, (667, 735), 855, 1710


def pilot_pulses(block: bytes) -> int:
    """The tone is longer before a header, or any other block whose flag is under 128."""
    return 8063 if block[:1] < b"\x80" else 3223
