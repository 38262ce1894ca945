"""Micro-programs: one kind of statement, written out a few times with random operands, and repeated."""

import re
from collections.abc import Callable
from random import Random
from string import ascii_lowercase
from typing import NamedTuple

_FIELD = re.compile(r"\{([a-z]+)(\d*)\}")


class Kind(NamedTuple):
    """Templates for lines, which "|" separates. `FIELDS` fills each {field}; {ahead2} is two lines on.

    `before` stands ahead of the loop and `after` beyond the STOP, from line 5000.
    """

    body: str
    before: str = ""
    after: str = ""
    copies: int = 8  # of the body
    once: bool = False  # the body cannot be repeated, or would do something else the second time
    keys: tuple[str, ...] = ()
    answer: str = ""


class Micro:
    """One program of a kind."""

    def __init__(self, kind: Kind, seed: int) -> None:
        self.kind = kind
        random = Random(f"{seed} {kind.body}")
        self._before = _lines(kind.before, 1, random)
        self._body = _lines("|".join([kind.body] * kind.copies), 1001, random)
        self._after = _lines(kind.after, 5000, random)
        self.answers = [_filled(kind.answer, 0, random) for _ in range(kind.copies)]

    def listing(self, rounds: int) -> str:
        """For a kind that runs `once`, any number of `rounds` over 1 adds the body."""
        if self.kind.once:
            middle = [*self._body * (rounds > 1), "4000 REM"]
        else:
            middle = [f"1000 FOR q=1 TO {rounds}", *self._body, "4000 NEXT q"]
        return "\n".join([*self._before, *middle, "4001 STOP", *self._after])


def _lines(templates: str, first: int, random: Random) -> list[str]:
    numbered = enumerate(filter(None, templates.split("|")), first)
    return [f"{number} {_filled(template, number, random)}" for number, template in numbered]


def _filled(template: str, line: int, random: Random) -> str:
    def fill(field: re.Match[str]) -> str:
        name, size = field[1], int(field[2] or 0)
        return str(line + size if name == "ahead" else FIELDS[name](random, size))

    return _FIELD.sub(fill, template)


def _spread(random: Random, least: float, most: float) -> float:
    """As likely to be in any octave of the range as in another, like the numbers in programs."""
    return least * (most / least) ** random.random()


def _letters(random: Random, count: int) -> str:
    return "".join(random.choices(ascii_lowercase, k=count))


def _float(random: Random, most: int) -> str:
    return f"{_spread(random, 0.2, most or 100):.6g}"


def _operand(random: Random, _: int) -> str:
    """What a number in floating form meets: another, a small integer, or a round fraction."""
    choices = [_float(random, 0), int(_spread(random, 2, 200)), random.choice((0.5, 0.25, 1.5))]
    return str(random.choices(choices, (5, 4, 1))[0])


# Each is given the number that follows its name, as in {upto9}.
FIELDS: dict[str, Callable[[Random, int], object]] = {
    "int": lambda random, most: int(_spread(random, 1, most or 250)),
    "upto": lambda random, most: random.randint(0, most),
    "index": lambda random, most: random.randint(1, most),
    "word": lambda random, _: int(_spread(random, 256, 65535)),
    "float": _float,
    "operand": _operand,
    "fraction": lambda random, _: f"{random.uniform(0.02, 0.98):.5f}",
    "angle": lambda random, _: f"{random.uniform(0.05, 6.25):.5f}",
    "digits": lambda random, count: "".join(random.choices("123456789", k=count)),
    "sign": lambda random, _: random.choice(("", "-")),
    "letters": _letters,
    "text": lambda random, most: _letters(random, random.randint(1, most)),
    "name": lambda random, length: "".join(random.choices("bhjkmwxyz", k=length)),
    "graphics": lambda random, count: "".join("\\" + random.choice("abcdefg") for _ in range(count)),
    "blocks": lambda random, count: "".join(random.choices(("\\::", "\\.'", "\\: ", "\\.."), k=count)),
}
