"""Someone with a browser. They wait for what they expect, however slow the machine is."""

import io
import os
import re
import shutil
from base64 import b64decode
from contextlib import contextmanager
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from zxbasic.pictures.rendering import image

PATIENCE = 120_000  # milliseconds
PHONE = {
    "viewport": {"width": 390, "height": 750},
    "device_scale_factor": 3,
    "has_touch": True,
    "is_mobile": True,
}

# Notes the loudest sample of each block that is played, and keeps the last 50 blocks.
LISTENER = """
window.peaks = [];
window.blocks = [];
const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function (when) {
  peaks.push(Math.max(...this.buffer.getChannelData(0).map(Math.abs)));
  blocks = [...blocks.slice(-49), [...this.buffer.getChannelData(0)]];
  start.call(this, when);
};
"""

# Chooses the program with this title from the playground's menu.
CHOOSE = """(() => {
  programs.value = [...programs.options].find((option) => option.text === "%s").value;
  programs.dispatchEvent(new Event("change"));
})()"""


def find_chromium():
    names = (os.environ.get("ZXBASIC_CHROMIUM"), "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, (shutil.which(name) for name in names if name)), None)


@contextmanager
def launch():
    """No name can be looked up, so nothing outside this machine can be reached."""
    expect.set_options(timeout=PATIENCE)
    no_network = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=find_chromium(), args=[no_network, "--disable-gpu"]
        )
        yield browser
        browser.close()


def open_context(browser, errors, offline=True, **options):
    context = browser.new_context(offline=offline, **options)
    context.set_default_timeout(PATIENCE)
    context.add_init_script(LISTENER)
    context.on("weberror", lambda error: errors.append(error.error))
    return context


def serve_npm(context, *folders):
    """Answer for the CDN's copies of npm's packages with those in some node_modules folders."""
    address = re.compile(r"https://cdn\.jsdelivr\.net/npm/([\w-]+)@[\d.]+/([\w./-]+)$")

    def serve(route):
        paths = (folder.joinpath(*address.match(route.request.url).groups()) for folder in folders)
        route.fulfill(path=next(filter(Path.exists, paths)), headers={"Access-Control-Allow-Origin": "*"})

    context.route(address, serve)


class Visitor:
    def __init__(self, context, url):
        self.page = context.new_page()
        self.page.goto(url)
        self._touches, self._fingers = context.new_cdp_session(self.page), 0

    def sees(self, text):
        """Wait for this text, or this pattern, on the Spectrum's screen."""
        expect(self.page.locator("#screen-text")).to_contain_text(text)

    def reads(self, element, text):
        expect(self.page.locator(f"#{element}")).to_contain_text(text)

    def press(self, button):
        self.page.get_by_role("button", name=button, exact=True).first.click()

    def click(self, selector):
        self.page.locator(selector).first.click()

    def type(self, text):
        self.page.keyboard.type(text)

    def type_with_control(self, key):
        self.page.keyboard.press(f"Control+{key}")

    def evaluate(self, expression):
        return self.page.evaluate(expression)

    def waits_for(self, expression):
        self.page.wait_for_function(expression)

    def touch(self, *selectors):
        """Have a finger on each of these and no others. One that was down already slides there."""
        boxes = [self.page.locator(selector).bounding_box() for selector in selectors]
        points = [
            {"id": at, "x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
            for at, box in enumerate(boxes)
        ]
        kind = "touchStart" if len(points) > self._fingers else "touchMove" if points else "touchEnd"
        self._touches.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        self._fingers = len(points)

    def restart(self):
        """The old run may look just like the new one, so it waits for the new one to clear the notice."""
        self.page.evaluate("notice.textContent = 'the old run'")
        self.press("Restart")
        self.page.wait_for_function("notice.textContent !== 'the old run'")

    def hears(self):
        self.page.evaluate("peaks.length = 0")
        self.page.wait_for_function("peaks.some(peak => peak > 0.1)")

    @property
    def rows(self):
        return self.page.text_content("#screen-text").split("\n")

    @property
    def seconds(self):
        """On the Spectrum's clock."""
        return float(self.page.get_attribute("#player", "data-seconds"))

    def lets_pass(self, seconds):
        self.page.wait_for_function("end => player.dataset.seconds > end", arg=self.seconds + seconds)

    def pixels(self):
        """Red, green and blue for each pixel inside the border."""
        url = self.page.evaluate("picture.toDataURL()")
        return Image.open(io.BytesIO(b64decode(url.partition(",")[2]))).convert("RGB").tobytes()


def pixels_of(zx, flash=False):
    """The same for a machine of the library's."""
    return image(zx.display, zx.border, flash).crop((32, 24, 288, 216)).convert("RGB").tobytes()
