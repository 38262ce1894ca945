"""The playground, as `zxbasic playground` serves it. Only loopback can be reached."""

import json
import re
import socket
import subprocess
import sys
import zlib
from base64 import b64encode, urlsafe_b64encode
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from tests.browser.visitor import PHONE, Visitor
from zxbasic import Spectrum
from zxbasic.cli import main

DROP = """([name, base64]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], name));
  const drop = new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true });
  document.querySelector(".cm-content").dispatchEvent(drop);
}"""


class Author(Visitor):
    @property
    def listing(self):
        return self.page.locator(".cm-content")

    def write(self, text):
        """As a new program."""
        self.choose("New program")
        self.listing.click()
        self.page.keyboard.insert_text(text)

    def has_rows(self, *rows):
        expect(self.page.locator(".cm-line")).to_have_text(list(rows))

    def choose(self, title):
        self.page.select_option("#programs", label=title)

    def drop(self, name, data):
        self.page.evaluate(DROP, [name, b64encode(data).decode()])

    def download(self, kind, folder):
        self.press("Download")
        with self.page.expect_download() as waiting:
            self.page.click(f"#download-{kind}")
        waiting.value.save_as(path := folder / waiting.value.suggested_filename)
        return path


@pytest.fixture(scope="module")
def url(browser):
    command = [sys.executable, "-m", "zxbasic", "playground", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield server.stdout.readline().strip()
        server.terminate()


@pytest.fixture(scope="module")
def author(new_context, url):
    context = new_context(offline=False)
    context.route(re.compile("^https:"), lambda route: route.abort())
    author = Author(context, url)
    author.sees("ZX Spectrum")
    return author


def test_it_serves_one_page_on_loopback(author, url):
    assert urlsplit(url).hostname == "127.0.0.1"
    assert author.page.request.get(url + "pyproject.toml").status == 404


def test_a_port_that_is_taken_is_refused_in_words():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = CliRunner().invoke(main, ["playground", "--port", str(taken.getsockname()[1])])
    assert (result.exit_code, "choose another with --port" in result.stderr) == (2, True)


def test_words_are_coloured_and_mistakes_are_marked(author):
    author.write('10 PRINT "😀": GO TO 15\n20 PRINT total\n')
    expect(author.page.locator(".word-keyword")).to_have_text(["PRINT", "GO TO", "PRINT"])
    expect(author.page.locator(".cm-lintRange-warning").last).to_have_text("total")


def test_a_mistake_stops_a_run_in_words(author):
    author.write("10 PRNT 1")
    author.reads("problems", "1 error")
    author.listing.blur()
    author.press("Run")
    expect(author.listing).to_be_focused()
    author.reads("problem", ".bas, row 1")
    author.page.keyboard.press("Delete")
    author.page.keyboard.press("Delete")
    author.page.keyboard.insert_text("PRI")
    expect(author.page.locator("#problems")).to_be_hidden()
    expect(author.page.locator("#message")).to_be_hidden()


def test_keywords_and_variables_are_completed(author):
    author.write("10 LET fuel=1\n20 ")
    for typed, offered in (("pri", "PRINT"), (" fu", "fuel")):
        author.type(typed)
        expect(author.page.locator(".cm-completionLabel").first).to_have_text(offered)
        author.page.keyboard.press("Tab")
    expect(author.listing).to_contain_text("20 PRINT fuel")


def test_an_endless_loop_leaves_the_page_alive_and_can_be_stopped(author):
    author.write("10 LET a=SIN 1: GO TO 10")
    author.press("Full speed")
    author.press("Run")
    author.page.wait_for_selector("#player[data-state=running]")
    author.lets_pass(600)  # which is longer than the test would wait at the Spectrum's pace
    author.press("Stop")
    author.reads("report", "L BREAK into program, 10:")
    author.press("Full speed")


@pytest.mark.parametrize(
    "listing",
    [
        "10 DEF FN f(x)=FN f(x)+1\n20 PRINT FN f(1)",
        '10 LET a$="\\{VAL}a$"\n\n30 PRINT VAL a$',
        '10 DEF FN s$(a$)=STR$ ATTR (0,LEN FN s$(a$( TO 1))( TO 1))\n40 PRINT FN s$("x")',
    ],
    ids=["FN", "VAL", "strings"],
)
def test_endless_recursion_gives_report_4(author, listing):
    author.write(listing)
    author.press("Full speed")
    author.page.keyboard.press("Control+Enter")
    author.reads("report", f"4 Out of memory, {listing.splitlines()[-1][:2]}:1")
    author.press("Full speed")


def test_speech_is_heard(author):
    author.write('10 LET s$="he(ll)(oo)": PAUSE 50: GO TO 10')
    author.press("Run")
    author.reads("caption", "helloo")
    author.hears()


def test_the_menu_has_the_games_and_examples(author):
    expect(author.page.locator("optgroup[label=Games] option")).to_have_text(
        ["Runaway Robot", "Moon Rescue", "Rubik Code"]
    )
    author.choose("Floe")  # with includes and pictures
    author.sees("Press a key")
    author.choose("Lanterns")  # for the 128K
    author.hears()


@pytest.mark.parametrize("ending", ["bas", "tzx", "z80"])
def test_a_dropped_file_is_listed_and_run(author, tmp_path, ending):
    (tmp_path / "in.bas").write_text(f'10 PRINT "from {ending}"')
    CliRunner().invoke(main, ["convert", str(tmp_path / "in.bas"), "-o", str(tmp_path / f"out.{ending}")])
    author.drop(f"out.{ending}", (tmp_path / f"out.{ending}").read_bytes())
    author.sees(f"from {ending}")
    expect(author.listing).to_contain_text(f'10 PRINT "from {ending}"')


def test_a_dropped_listing_may_be_in_an_old_encoding(author):
    author.drop("hola.bas", '10 PRINT "£9": REM ¡Hola!'.encode("cp1252"))
    expect(author.listing).to_contain_text('10 PRINT "£9": REM ¡Hola!')


def test_a_file_that_cannot_be_read_is_refused_in_words(author):
    author.drop("<b>junk.tap", bytes(range(256)))
    author.reads("message", "<b>junk.tap: ")
    author.drop("title.png", Path(__file__).parents[2].joinpath("docs/images/moon.png").read_bytes())
    author.reads("message", "could not be fetched from Pyodide's distribution")


def test_a_listing_a_tape_and_game_pages_are_downloaded(author, new_context, tmp_path):
    text = '#code "data.bin" 50000\n10 PRINT "kept ";PEEK 50000: PRINT "free ";65536-USR 7962'
    author.write(text)
    author.reads("problems", "the program has no such file")
    author.drop("data.bin", b"\x2a")
    author.reads("files", "data.bin")
    author.press("Run")
    author.sees(re.compile(r"free \d{5}"))
    assert author.download("listing", tmp_path).read_text() == text
    zx = Spectrum()
    zx.load(author.download("tape", tmp_path))
    assert "kept 42" in zx.run().output
    assert author.download("page", tmp_path).stat().st_size < 4_000_000
    friend = Visitor(new_context(), author.download("offline", tmp_path).as_uri())
    friend.sees(re.compile(r"kept 42\s+free \d{5}"))
    friend.page.close()


def test_a_report_leaves_the_cursor_alone_while_you_type(author):
    author.write("10 PAUSE 100: PRINT 1/0\n")
    author.press("Run")
    expect(author.page.locator("#screen")).to_be_focused()
    author.listing.click()
    author.page.keyboard.press("Control+Home")
    author.type("5 CLS\n")
    author.page.keyboard.press("Control+End")
    author.reads("report", "6 Number too big")
    author.type("20 STOP")
    author.has_rows("5 CLS", "10 PAUSE 100: PRINT 1/0", "20 STOP")
    expect(author.page.locator(".failed-statement")).to_have_text("PRINT 1/0")


def test_a_bad_asset_does_not_replace_the_good_one(author):
    author.write('#code "top.bin" 65000\n10 PRINT "has ";PEEK 65000')
    author.drop("top.bin", b"\x2a")
    author.reads("files", "top.bin")
    author.drop("top.bin", bytes(1000))
    author.reads("message", "keeps its old top.bin")
    author.press("Run")
    author.sees("has 42")


def test_files_are_added_renamed_and_removed(author):
    author.write("10 CLS")
    author.press("Add a file")
    author.type("<b>\n")
    author.reads("name-refusal", "has none of")
    author.page.fill("#name", "part")
    author.type("\n")
    expect(author.listing).to_be_focused()
    author.page.keyboard.insert_text('20 PRINT "in the part"')
    author.press("Rename this file")
    author.type("other\n")
    author.reads("files", "other.bas")
    author.press("Run")
    author.sees("in the part")
    author.page.once("dialog", lambda question: question.accept())
    author.press("Delete this file")
    author.has_rows("10 CLS", '#include "other.bas"', "")
    author.reads("problems", "no such file")


def test_programs_that_version_2_kept_under_one_name_open_under_two(author):
    author.page.evaluate("""() => {
      for (const id of ["1-a", "1-b"]) {
        const project = { name: "twin", text: `10 PRINT "${id}"`, files: {}, origin: "" };
        localStorage['["zxbasic","/","programs"]' + id] = JSON.stringify(project);
      }
      dispatchEvent(new Event("storage"));
    }""")
    for key, name in [("1-a", "twin 2.bas"), ("1-b", "twin.bas")]:
        author.page.select_option("#programs", f"mine:{key}")
        author.sees(key)
        author.reads("files", name)
    author.press("Rename this program")
    author.type("Twin 2\n")
    author.reads("name-refusal", "already")
    author.press("Cancel")


def test_run_keeps_the_lines_that_were_typed_on_the_screen(author):
    author.write('# mine\n10 print "one";')
    author.press("Run")
    author.reads("report", "0 OK, 10:1")
    author.type('20 print "two"\n15 rem\n')
    author.has_rows("# mine", '10 print "one";', "15 REM", '20 PRINT "two"')
    author.press("Run")
    author.sees("onetwo")
    author.reads("report", "0 OK, 20:1")
    author.type("new\n10 stop\n20 cls\n")
    author.has_rows("10 STOP", "20 CLS", "")
    author.reads("message", "is still under Programs")


def test_two_tabs_keep_their_cursors_their_undo_and_each_others_work(author, url):
    author.write("10 REM a\n20 REM b")
    other = Author(author.page.context, url)
    other.listing.click()
    other.page.keyboard.press("Control+Home")
    other.page.keyboard.insert_text("5 REM theirs\n")
    author.has_rows("5 REM theirs", "10 REM a", "20 REM b")
    author.page.keyboard.insert_text(" mine")
    other.has_rows("5 REM theirs", "10 REM a", "20 REM b mine")
    other.page.keyboard.press("Control+z")
    author.has_rows("10 REM a", "20 REM b mine")

    # A tab that the browser has put to sleep hears nothing of a change until after its own next one.
    author.page.evaluate("""() => {
      const key = Object.keys(localStorage).find((key) => localStorage[key].includes("b mine"));
      localStorage[key] = localStorage[key].replace("10 REM a", "10 REM unheard");
    }""")
    author.page.keyboard.insert_text("!")
    for tab in (author, other):
        tab.has_rows("10 REM unheard", "20 REM b mine!")
    other.page.close()


@pytest.mark.parametrize("row_end", ["\r\n", "\r"])
def test_a_link_from_version_0_2_with_other_row_ends_has_its_colours_in_place(author, url, row_end):
    text = row_end.join(["\ufeff# 😀", "10 CLS", "20 CLS", "30 PRINT 1/0: STOP"])
    project = json.dumps({"name": "old", "text": text, "files": {}, "origin": ""})
    author.page.goto(
        url + "#program=" + urlsafe_b64encode(zlib.compress(project.encode())).decode().rstrip("=")
    )
    expect(author.page.locator(".word-keyword")).to_have_text(["CLS", "CLS", "PRINT", "STOP"])
    expect(author.page.locator(".failed-statement")).to_have_text("PRINT 1/0")
    expect(author.page.locator("#message")).to_be_hidden()


def test_a_link_holds_a_program_and_overwrites_no_work(author, url):
    author.write('10 PRINT "in the link £"')
    author.press("Link")
    expect(author.page.locator("#link")).to_have_value(re.compile("#program="))
    link = author.page.input_value("#link")
    author.press("Close")
    author.write("10 REM my own work")

    author.page.goto(link[:-8])
    author.reads("message", "This link is damaged")
    author.page.goto(link)
    author.sees("in the link £")
    author.page.reload()
    expect(author.listing).to_contain_text("in the link £")
    author.page.goto(url)
    expect(author.listing).to_have_text("10 REM my own work")
    author.page.close()


def test_the_static_site_works_from_disk_on_a_phone(new_context, tmp_path):
    assert CliRunner().invoke(main, ["playground", "-o", str(tmp_path / "site")]).exit_code == 0
    author = Author(new_context(**PHONE), (tmp_path / "site/index.html").as_uri())
    author.write('10 PRINT "on a phone"')
    author.press("Run")
    author.sees("on a phone")
    expect(author.page.locator("#keys")).to_be_visible()
    assert author.page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]

    author.choose("Floe")
    author.sees("Press a key")
    outside = """[...document.querySelectorAll("header nav > *, #toolbar button, #pixels, #screen, .key")]
      .filter((each) => ((box) => box.right > %d.5 || box.bottom > %d.5)(each.getBoundingClientRect()))
      .map((each) => each.outerHTML.slice(0, 60))"""
    for width, height in [(320, 568), (360, 640), (568, 320), (750, 340)]:
        author.page.set_viewport_size({"width": width, "height": height})
        for button in ("Screen", "Listing", "Graphics", "Graphics"):
            author.press(button)
            assert author.evaluate(outside % (width, height)) == []
            assert author.evaluate("running.scrollWidth <= running.clientWidth && running.clientHeight < 50")
