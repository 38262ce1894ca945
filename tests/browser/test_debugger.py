"""The playground's debugger, compiler and printer, in Chromium and in WebKit."""

import json

import pytest

from tests.browser.visitor import CHOOSE

pytestmark = pytest.mark.filterwarnings("ignore:setting remote_server_addr")  # Selenium, of its own call

PLANTED_BUG = """\
10 LET total=0: FOR i=1 TO 8
20 GO SUB 100: PRINT i;"=";total: LPRINT i
30 NEXT i: PRINT 1/total
100 LET total=total+i
110 IF i>5 THEN LET total=0
120 RETURN
"""
PASTE = """(() => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", %s);
  document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
})()"""
SLIDE = "(moment.value = %d, moment.dispatchEvent(new Event('input')))"
NEXT_ROW = "document.querySelector('.next-row')?.textContent"


def paste(author, text):
    author.evaluate(PASTE % json.dumps(text))


def write(author, text):
    author.evaluate(CHOOSE % "New program")
    author.click(".cm-content")
    paste(author, text)


def test_a_planted_bug_is_found_with_the_slider(author):
    write(author, PLANTED_BUG)
    author.click("#run")
    author.reads("report", "6 Number too big")
    author.click("#debugger-button")
    author.reads("debug-status", "62 of 62")

    # Halve the run until the moment is found at which the total is first wrong.
    good, bad = 9, 61
    while bad - good > 1:
        author.evaluate(SLIDE % (middle := (good + bad) // 2))
        author.waits_for(f"moment.ariaValueText.startsWith('{middle} of')")
        lists = author.evaluate("document.getElementById('debug-lists').textContent")
        good, bad = (good, middle) if "total0" in lists or "i7" in lists or "i8" in lists else (middle, bad)
    author.evaluate(SLIDE % bad)
    author.waits_for(f"{NEXT_ROW} === '120 RETURN'")
    author.click("#debug-back")
    author.waits_for("document.querySelector('.next-statement').textContent === 'LET total=0'")
    author.reads("debug-lists", "i6total21Called from20:1 GO SUB 100")
    author.waits_for("/5=15\\s*$/.test(document.getElementById('screen-text').textContent)")
    assert author.evaluate("document.querySelectorAll('.paper canvas:not([hidden])').length") == 5

    # A breakpoint follows an edit above it, and carrying on stops there in a new future.
    author.click(".cm-lineNumbers > :nth-child(5)")
    author.click(".cm-line")
    paste(author, "\n# a new row")
    author.click("#debug-continue")
    author.reads("debug-status", "Breakpoint100:1")
    author.reads("debug-lists", "i7total0")
    assert author.evaluate("document.querySelector('.breakpoint').textContent") == "5"
    assert author.evaluate("moment.value === moment.max")


def test_a_program_runs_compiled(author, z80):
    write(author, "10 LET s=0: FOR i=1 TO 3000: LET s=s+(i>7): NEXT i: PRINT s: STOP")
    author.click("#compiled")
    author.reads("compiler-remarks", "bytes of BASIC")
    author.reads("report", "9 STOP statement, 10:6")
    author.sees("2993")
    assert float(author.evaluate("player.dataset.seconds")) < 20  # the interpreter takes 30
