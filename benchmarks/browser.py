"""Each kind of page's size and time to start, a game's pace over a minute, and the speed of the page's Z80.

    python -m benchmarks.browser [start] [pace] [z80] [chromium] [firefox] [webkit] [FOLDER]

FOLDER is another checkout, whose pages are started by turns with these. It needs Node and the browsers.
"""

import os
import queue
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tests.browser.test_playground import Author
from tests.browser.visitor import Visitor, find_chromium, launch, open_context
from tests.browser.webdriver import launch_webkit
from zxbasic.frontends.web import npm

HERE = Path(__file__).parents[1]
GAME = HERE / "programs" / "runaway.bas"
VISITS = 3
PLAYING_TIME = 60  # seconds
BROWSERS = ("chromium", "firefox", "webkit")

# The browser's own start-up is over before the page is asked for.
WAITING_ROOM = b"<script>setTimeout(() => location.replace('/page'), 2500)</script>"

# Tells the server when the page first had a picture, and when its Spectrum had run a frame, if ever.
STOPWATCH = b"""<head><script>
let picture;
const watcher = new MutationObserver(() => {
  const { poster, seconds, state } = player.dataset;
  const now = state === "failed" ? "inf" : performance.now() / 1000;
  picture ??= poster !== undefined || seconds ? now : undefined;
  if (seconds || state === "failed") {
    watcher.disconnect();
    fetch(`/times/${picture ?? now}/${now}`);
  }
});
watcher.observe(document, { subtree: true, attributeFilter: ["data-poster", "data-seconds", "data-state"] });
</script>"""

# Notes the wall clock and the Spectrum's at each update.
TICKS = """
window.ticks = [];
new MutationObserver(([{ target }]) => ticks.push([performance.now() / 1000, Number(target.dataset.seconds)]))
  .observe(document, { subtree: true, attributeFilter: ["data-seconds"] });
"""

MACHINE_CODE = {
    "copying to the screen": "ld hl,0\n ld de,16384\n ld bc,6912\n ldir",
    "the ROM's SIN": "ld a,77\n call $2d28\n rst $28\n defb $1f,$02,$38",
    "the ROM's PRINT": "ld a,2\n call CHAN_OPEN" + "".join(f"\n ld a,{n}\n rst 16" for n in (22, 0, 0, 65)),
    "a tone of 25 kHz": "xor 16\n out (254),a\n ld b,3\nwait: djnz wait",
}


def zxbasic(checkout, *arguments, path=os.environ["PATH"]):
    environment = os.environ | {"PYTHONPATH": str(checkout), "PATH": path}
    subprocess.run([sys.executable, "-P", "-m", "zxbasic", *arguments], env=environment, check=True)


def pages_of(checkout):
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "index.html")
        zxbasic(checkout, "convert", GAME, "-o", page, "--offline")
        yield "offline", page.read_bytes()
        zxbasic(checkout, "convert", GAME, "-o", page)
        yield "small", page.read_bytes()
        zxbasic(checkout, "convert", GAME, "-o", page, path="")
        yield "small, made without Node", page.read_bytes()
        zxbasic(checkout, "playground", "-o", folder)
        yield "playground", page.read_bytes()


@contextmanager
def serving(page):
    """Serves a page on loopback, and stands in for the CDN. Gives its URL, and a queue for its times."""
    times, pyodide = queue.Queue(), npm.fetch(npm.PYODIDE, "Pyodide") / "pyodide"
    page = page.replace(b"<head>", STOPWATCH, 1).replace(b"https://cdn.jsdelivr.net", b"URL_OF_THIS_SERVER")

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path.startswith("/times/"):
                times.put([float(each) for each in self.path.split("/")[2:]])
            file = pyodide / self.path.rpartition("/")[2]
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            with suppress(ConnectionError):
                self.wfile.write(file.read_bytes() if file.is_file() else bodies.get(self.path, b""))

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        url = f"http://127.0.0.1:{server.server_port}"
        bodies = {"/": WAITING_ROOM, "/page": page.replace(b"URL_OF_THIS_SERVER", url.encode())}
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield url, times
        server.shutdown()


@contextmanager
def visiting(name, url):
    """A new browser, which has cached nothing."""
    if name == "webkit":
        with launch_webkit() as driver:
            driver.get(url)
            yield
        return
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        if name == "firefox":
            command = [shutil.which("firefox-esr") or "firefox", "--headless", "--profile", profile, url]
        else:
            command = [
                find_chromium(),
                "--headless",
                "--no-sandbox",
                "--disable-gpu",
                f"--user-data-dir={profile}",
                url,
            ]
            command += ["--remote-debugging-port=0"]  # or it would leave once the page had loaded
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            try:
                yield
            finally:
                process.terminate()


def measure_start(browsers, checkouts):
    for kinds in zip(*map(pages_of, checkouts), strict=True):
        for browser in browsers:
            results = [[] for _ in kinds]
            for _ in range(VISITS):
                for (_, page), result in zip(kinds, results, strict=True):
                    with serving(page) as (url, times), visiting(browser, url):
                        result.append(times.get(timeout=120))
            for (kind, page), result, checkout in zip(kinds, results, checkouts, strict=True):
                picture, running = map(min, zip(*result, strict=True))
                figures = (
                    f"{len(page) / 1e6:.2f} MB, picture after {picture:.2f} s, running after {running:.2f} s"
                )
                print(f"{kind}, {browser}, {checkout.name}: {figures}", flush=True)


@contextmanager
def playing(file):
    with tempfile.TemporaryDirectory() as folder, launch() as browser:
        zxbasic(HERE, "convert", file, "-o", page := Path(folder, "game.html"), "--offline")
        (context := open_context(browser, [])).add_init_script(TICKS)
        visitor = Visitor(context, page.as_uri())
        visitor.page.wait_for_function("ticks.length", polling=250)
        yield visitor


def speed_of(visitor):
    """The Spectrum's seconds for each of the wall clock's, over the ticks that have been noted."""
    (wall, spectrum), *_, (wall_end, spectrum_end) = visitor.page.evaluate("ticks")
    return (spectrum_end - spectrum) / (wall_end - wall)


def measure_pace():
    """With sound on, and a turn each second."""
    with playing(GAME) as visitor:
        visitor.sees("How many players")
        visitor.type("2\n")
        visitor.sees(re.compile("ENERGY"))
        visitor.page.evaluate("ticks.length = 0")
        for second in range(PLAYING_TIME):
            visitor.page.keyboard.press("qpao"[second % 4], delay=300)
            visitor.page.wait_for_timeout(700)
        print(f"pace: {speed_of(visitor):.4f} of the wall clock over {PLAYING_TIME} s", flush=True)


def measure_z80():
    """In the playground, since only that can run flat out."""
    with tempfile.TemporaryDirectory() as folder, launch() as browser:
        zxbasic(HERE, "playground", "-o", folder)
        (context := open_context(browser, [])).add_init_script(TICKS)
        author = Author(context, Path(folder, "index.html").as_uri())
        author.page.wait_for_function("ticks.length", polling=250)
        author.press("Full speed")
        for name, code in MACHINE_CODE.items():
            author.write(f"10 RANDOMIZE USR @go\n#asm\ngo: {code}\n jp go\n#endasm\n")
            author.press("Run")
            author.page.wait_for_timeout(2000)
            author.page.evaluate("ticks.length = 0")
            author.page.wait_for_timeout(3000)
            print(f"machine code, {name}: {speed_of(author):.0f} times a Spectrum", flush=True)


def main(arguments):
    parts = [each for each in ("start", "pace", "z80") if each in arguments] or ["start", "pace", "z80"]
    if "start" in parts:
        others = [Path(each).resolve() for each in arguments if os.path.isdir(each)]
        measure_start([each for each in BROWSERS if each in arguments] or BROWSERS, [HERE, *others])
    if "pace" in parts:
        measure_pace()
    if "z80" in parts:
        measure_z80()


if __name__ == "__main__":
    main(sys.argv[1:])
