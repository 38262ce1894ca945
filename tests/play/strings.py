"""Seeded PLAY statements, good and bad, and their comparison with the ROMs.

`python -m tests.play.strings 0 1000` tries those seeds.
"""

import sys
from random import Random

from tests.rom.machine128 import Machine128
from zxbasic import Spectrum

SECONDS = 3  # many tunes are endless
_MARGIN = 0.05  # writes so near to that limit may fall on either side of it
_SLIPS = (*"hzn#$_&()!0159NOVUWMTXYH ^", "13", "257", "65536", "O9", "V16", "W8", "M64", "T59", "T241", "Y17")


def _note(random):
    if random.random() < 0.12:
        return "&"
    accidentals = random.choices("#$", k=random.choice((0, 0, 0, 1, 1, 2, 5)))
    return "".join(accidentals) + random.choice("cdefgabCDEFGAB")


def _item(random, depth):
    number, kind = random.randrange, random.random()
    if kind < 0.35:
        return _note(random)
    if kind < 0.55:
        lengths = random.choices((1, 1, 1, 2, 3, 4, 5, 10, 10, 11, 12), k=random.choice((1, 1, 1, 2, 3, 6)))
        count = 1 + 2 * sum(length > 9 for length in lengths)
        return "N" + "_".join(map(str, lengths)) + "".join(_note(random) for _ in range(count))
    if kind < 0.67 and depth < 5:
        return "(" + "".join(_item(random, depth + 1) for _ in range(number(3))) + ")"
    numbers = {"O": 9, "V": 16, "W": 8, "M": 64, "X": 65536, "Z": 256}
    commands = [f"{letter}{number(end)}" for letter, end in numbers.items()]
    rare = random.choice(("H", ")", ")", f"Y{number(1, 17)}", f"N{number(6, 10)}c"))
    return random.choice((*commands, "U", " ", "!a (note!", f"T{number(60, 241)}", rare))


def _string(random, start):
    text = start + "".join(_item(random, 0) for _ in range(random.randrange(9)))
    if random.random() < 0.15:
        place = random.randint(0, len(text))
        slipped = text[:place] + random.choice(_SLIPS) + text[place + random.randrange(2) :]
        ties = [int(tie[: len(tie) - len(tie.lstrip("0123456789"))] or 0) for tie in slipped.split("_")[1:]]
        text = slipped if max(ties, default=0) <= 12 else text  # see docs/differences.md
    return text


def statement(seed):
    """The first string sets a shape, since the ROM would otherwise use whatever was left in memory."""
    random = Random(seed)
    count = random.choice((1, 1, 2, 2, 3, 3, 3, 4, 6, 8))
    starts = [f"T{random.choice((120, 200, 240))}N", *["N"] * (count - 1)]
    strings = [_string(random, start + random.choice(("1c", "1&", "3e", ""))) for start in starts]
    strings[0] = f"W{random.randrange(8)}N{strings[0]}"
    return "PLAY " + ",".join(f'"{string}"' for string in strings)


def compare(listing, seconds=SECONDS):
    """The same report, and the same writes in order, each within 0.3% and 12 ms of the ROM's time."""
    rom, zx = Machine128(), Spectrum(model="128")
    rom.enter(listing)
    zx.enter(listing)
    expected, found = rom.run(seconds), zx.run(max_seconds=seconds)
    theirs, ours = rom.ay_writes, zx.ay
    if expected.report and found.report:
        assert found.report == expected.report, listing
    else:
        count = sum(time < seconds - _MARGIN for time, _, _ in theirs)
        assert count == len(theirs) or len(ours) >= count, listing
        assert all(time > seconds - 2 * _MARGIN for time, _, _ in ours[count:]), listing
        theirs, ours = theirs[:count], ours[:count]
        ended = expected.t_states / 3_546_900 if expected.report else found.seconds
        assert ended > seconds - _MARGIN, listing
    assert [write[1:] for write in ours] == [write[1:] for write in theirs], listing
    for (our_time, *_), (time, *_) in zip(ours, theirs, strict=True):
        assert abs((our_time - ours[0][0]) - (time - theirs[0][0])) < 0.012 + 0.003 * time, listing
    return found


if __name__ == "__main__":
    for each in range(*map(int, sys.argv[1:])):
        try:
            compare(f"10 {statement(each)}")
        except AssertionError as difference:
            print(each, difference)
