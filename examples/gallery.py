"""Run the listings that draw, and keep a picture of each: python gallery.py [FOLDER]"""

import sys
from pathlib import Path

import zxbasic

folder = Path(sys.argv[1] if len(sys.argv) > 1 else "gallery")
folder.mkdir(exist_ok=True)

for name in ("rainbow", "moire", "maze", "mandelbrot"):
    zx = zxbasic.Spectrum()
    zx.load(Path(__file__).with_name(f"{name}.bas"))
    result = zx.run()
    zx.screenshot(folder / f"{name}.png")
    print(f"{name}.png: {result.seconds:.0f} seconds' work for a real Spectrum")
