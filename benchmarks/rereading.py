"""Reading a 40K listing again after one keystroke, as an editor does, against a first whole check of it."""

import random
import time
from collections.abc import Callable

from zxbasic.source.cache import LineCache
from zxbasic.source.scanner import scan
from zxbasic.tools.check import check_text

SIZE = 40_000  # characters


def labelled_listing() -> str:
    chance, rows = random.Random(1), []
    while sum(map(len, rows)) < SIZE:
        part, a, b = len(rows) // 5, chance.randrange(22), chance.randrange(1000)
        rows += [
            f"@part{part}: LET score{part}={b}: REM part {part}\n",
            f'FOR i=1 TO {a + 2}: PRINT AT {a},i; INK {b % 8};"*{b}": NEXT i\n',
            f"LET x=INT (RND*{b})+score{part}/{a + 1}: PLOT x/4,{b % 176}\n",
            f'IF INKEY$="{a}" AND x>{b} THEN GO SUB @part{chance.randrange(part + 1)}\n',
            f"BEEP .0{b},{a}: RETURN\n",
        ]
    return "".join(rows)


def seconds(work: Callable[..., object], *arguments: object, **options: object) -> float:
    start = time.process_time()
    work(*arguments, **options)
    return time.process_time() - start


def main() -> None:
    text = labelled_listing()
    check_text("10 CLS")  # loads the parser
    whole = seconds(check_text, text)
    print(f"a first check: {whole:.3f} s")
    edits = {
        "a digit": text.replace("BEEP .0", "BEEP .1", 1),
        "a letter of an assigned name": text.replace("LET score7=", "LET scoreb7=", 1),
        "a new first line, which moves every label": "c\n" + text,
    }
    for what, edited in edits.items():
        times = []
        for _ in range(5):
            scan(text, cache=(cache := LineCache()))
            times.append(seconds(scan, edited, cache=cache))
        print(f"{min(times) / whole:6.2f}  {what}: {min(times):.3f} s")


if __name__ == "__main__":
    main()
