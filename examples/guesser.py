"""Play guess.bas from Python: read what it prints, and answer each INPUT by halving the range."""

from pathlib import Path

import zxbasic

zx = zxbasic.Spectrum()
zx.load(Path(__file__).with_name("guess.bas"))
result = zx.run()

low, high = 1, 100
while result.status == "waiting":
    guess = (low + high) // 2
    zx.answer(str(guess))
    result = zx.resume()
    if result.output.endswith("too low\n"):
        low = guess + 1
    else:
        high = guess - 1

print(result.output, end="")
