"""Look inside primes.bas: stop it at a breakpoint, read its variables, then find its slowest lines."""

from pathlib import Path

import zxbasic
from zxbasic.tools.debugger import Debugger
from zxbasic.tools.profile import profile

zx = zxbasic.Spectrum()
zx.load(Path(__file__).with_name("primes.bas"))

debugger = Debugger(zx)
debugger.break_at(60, condition="found=25")
debugger.run()
print("The 25th prime is", zx.variables["n"])

print(profile(zx).table(top=3))
