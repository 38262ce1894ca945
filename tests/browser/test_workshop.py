"""A whole project in the playground, from disk and with no network, in Chromium and in WebKit."""

import json
import shutil
import zlib
from base64 import b64decode, b64encode, urlsafe_b64encode
from pathlib import Path

import pytest
from click.testing import CliRunner
from PIL import Image

from tests.browser.visitor import CHOOSE
from zxbasic.cli import main

pytestmark = pytest.mark.filterwarnings("ignore:setting remote_server_addr")  # Selenium, of its own call

# WebKit's driver cannot save a download, so both browsers hand over the file that the link would save.
CATCH_DOWNLOAD = """(() => {
  HTMLAnchorElement.prototype.click = async function () {
    const reader = new FileReader();
    reader.onload = () => (window.downloaded = [this.download, reader.result.split(",")[1]]);
    reader.readAsDataURL(await (await fetch(this.href)).blob());
  };
})()"""


def pixel(x, y):
    return f"#pixels > :nth-child({y + 1}) > :nth-child({x + 1})"


def first_level(file):
    """The picture that the command leaves, which must be of a level."""
    (keys := file.with_suffix(".keys")).write_text("wait 1\npress x\n")
    options = ["--headless", "--keys", keys, "--seconds", 20, "--screenshot", file.with_suffix(".png")]
    assert "Floe 1" in CliRunner().invoke(main, ["run", *map(str, [file, *options])]).output
    return file.with_suffix(".png").read_bytes()


def test_floe_is_changed_by_clicking_and_typing_and_its_zip_runs(author, tmp_path):
    author.evaluate(CHOOSE % "Floe")
    author.sees("Press a key")
    author.click("#graphics-button")
    author.reads("editor", "The penguin is")
    author.click(pixel(0, 0))
    author.click(pixel(1, 0))
    author.reads("editor", "XX...XXXXXX.....")
    author.type_with_control("z")
    author.waits_for(f"document.querySelector('{pixel(1, 0)}').ariaSelected === 'false'")

    author.click("[aria-label='Graphics I to L']")  # the fish, which is in a PNG
    author.reads("card", "bytes")
    author.waits_for("!!card.querySelector('img')")
    picture = author.evaluate("card.querySelector('img').src")
    author.click(pixel(7, 0))
    author.waits_for(f"card.querySelector('img').src !== '{picture}'")

    author.click("#files [value='levels.bas']")
    author.reads("editor", "The levels")
    author.click(".cm-line")
    author.type_with_control("f")
    author.type("~~#.......~~\n")
    author.click(".cm-search [name=close]")
    author.type("~~#..f....~~")
    author.reads("editor", "~~#..f....~~")

    author.evaluate(CATCH_DOWNLOAD)
    author.click("[popovertarget=downloads]")
    author.click("#download-zip")
    author.waits_for("window.downloaded")
    name, data = author.evaluate("window.downloaded")
    (tmp_path / name).write_bytes(b64decode(data))

    by_hand = shutil.copytree(Path(__file__).parents[2] / "examples/floe", tmp_path / "floe")
    for file, old, new in [("drawing.bas", "\n.....X", "\nX....X"), ("levels.bas", "~~#....", "~~#..f.")]:
        (by_hand / file).write_text((by_hand / file).read_text().replace(old, new, 1))
    with Image.open(by_hand / "tiles.png") as tiles:
        tiles.putpixel((7, 16), 0)
        tiles.save(by_hand / "tiles.png")
    assert first_level(tmp_path / name) == first_level(by_hand / "floe.bas")


def test_a_link_from_version_2_opens_and_its_report_leads_to_the_include(author):
    """That version kept a picture as the bytes that it becomes."""
    files = {"part.bas": b'20 INPUT a: PRINT PEEK USR "a"\r\n30 PRINT 1/a', "ship.png": bytes([77] * 8)}
    project = {
        "name": "old",
        "text": '#udg a "ship.png"\n#include "lib/part.bas"',
        "files": {name: b64encode(data).decode() for name, data in files.items()},
        "origin": "",
    }
    link = urlsafe_b64encode(zlib.compress(json.dumps(project).encode())).decode().rstrip("=")
    author.evaluate(f"location.hash = 'program={link}'")
    author.waits_for("files.textContent.startsWith('old.bas') && document.activeElement.id === 'screen'")
    author.waits_for("!document.getElementById('screen-text').textContent.includes('Press a key')")
    author.click("#full-speed")  # which must leave the keyboard with the Spectrum
    author.type("0\n")
    author.sees("77")
    author.reads("explanation", "part.bas, row 2")
    author.reads("explanation", "division by zero")
    assert author.evaluate("document.querySelector('.failed-statement').textContent") == "PRINT 1/a"


def test_the_guide_types_a_first_program_and_a_mended_mistake_leaves_no_message(author):
    author.evaluate(CHOOSE % "New program")
    if author.evaluate("guide.hidden"):  # another panel was open
        author.click("#guide-button")
    author.click("#guide .primary")
    author.sees("I have a secret")
    author.click(".cm-line:last-child")
    author.type("20 CLS 1")
    author.click("[popovertarget=downloads]")
    author.click("#download-tape")
    author.click("#message .place")
    author.waits_for("document.activeElement.matches('.cm-content')")
    author.type(":PRINT ")
    author.waits_for("message.hidden && problems.hidden")
