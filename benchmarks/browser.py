"""A game page's size, its time to the first picture, and its pace over a minute of Runaway Robot.

It needs Node and Chromium. The default page is given npm's copy of Pyodide, so no download is timed.
"""

import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.browser.visitor import Visitor, launch, open_context, serve_npm
from zxbasic.frontends.web import npm

GAME = Path(__file__).parents[1] / "programs" / "runaway.bas"
VISITS = 5
PLAYING_TIME = 60  # seconds

# Notes the wall clock and the Spectrum's at each update.
STOPWATCH = """
window.ticks = [];
new MutationObserver(([{ target }]) => ticks.push([performance.now() / 1000, Number(target.dataset.seconds)]))
  .observe(document, { subtree: true, attributeFilter: ["data-seconds"] });
"""


def visit(browser, page):
    """In a browser that has cached nothing."""
    context = open_context(browser, [])
    serve_npm(context, npm.fetch(npm.PYODIDE, "Pyodide"))
    context.add_init_script(STOPWATCH)
    visitor = Visitor(context, page.as_uri())
    visitor.page.wait_for_function("ticks.length", polling=250)
    return visitor


def first_picture(browser, page):
    visitor = visit(browser, page)
    seconds = visitor.page.evaluate("ticks[0][0]")
    visitor.page.context.close()
    return seconds


def pace(browser, page):
    """The Spectrum's seconds for each of the wall clock's, with sound on and a turn each second."""
    visitor = visit(browser, page)
    visitor.sees("How many players")
    visitor.type("2\n")
    visitor.sees(re.compile("ENERGY"))
    visitor.page.evaluate("ticks.length = 0")
    for second in range(PLAYING_TIME):
        visitor.page.keyboard.press("qpao"[second % 4], delay=300)
        visitor.page.wait_for_timeout(700)
    (wall, spectrum), *_, (wall_end, spectrum_end) = visitor.page.evaluate("ticks")
    visitor.page.context.close()
    return (spectrum_end - spectrum) / (wall_end - wall), wall_end - wall


def main():
    with tempfile.TemporaryDirectory() as folder, launch() as browser:
        for name, options in (("default", []), ("offline", ["--offline"])):
            page = Path(folder, f"{name}.html")
            subprocess.run(
                [sys.executable, "-m", "zxbasic", "convert", GAME, "-o", page, *options], check=True
            )
            times = [first_picture(browser, page) for _ in range(VISITS)]
            spread = f"{statistics.median(times):.1f} s ({min(times):.1f} to {max(times):.1f})"
            print(f"{name}: {page.stat().st_size / 1e6:.2f} MB, first picture after {spread}", flush=True)
        print("pace: {:.4f} of the wall clock over {:.0f} s".format(*pace(browser, page)))


if __name__ == "__main__":
    main()
