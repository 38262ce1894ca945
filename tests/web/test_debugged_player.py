"""The playground's debugger, driven as its panel drives it."""

import json

import pytest

from tests.web.test_player import Page
from zxbasic import Spectrum
from zxbasic.errors import ZXBasicError
from zxbasic.frontends.web.project import new_project
from zxbasic.frontends.web.workbench import Workbench

SUMS = """\
10 LET total=0: DIM a(2,60)
20 FOR i=1 TO 3: GO SUB 100: NEXT i
30 PRINT total: PRINT 1/(total-6)
100 LET total=total+i: LET a(1,i)=total
110 RETURN
"""

CODE = """\
10 LET n=USR @go: PRINT n
#asm
go: ld bc,6
    inc bc
    ret
#endasm
"""


class Debugging(Page):
    def __init__(self, text, folder, files=(), **options):
        super().__init__("", folder)
        self.project = new_project("game", text, dict(files))
        self.bench = bench = Workbench(str(folder), clock=lambda: self.now)
        bench.start(self.project, {}, {"shown": (True, False, {})} | options)
        self.player = bench.player
        self.configure()

    def order(self, *orders):
        for order in orders:
            self.player.order(order)
            self.wait(0.3)
        return self

    def go_to(self, moment):
        self.player.go_to(moment)
        return self.wait(0.15)

    @property
    def view(self):
        return json.loads(self.shown["debugger"])

    @property
    def next(self):
        return self.view["next"]["text"]

    @property
    def values(self):
        return {each["name"]: each["value"] for each in self.view["variables"]}


@pytest.fixture
def debugging(tmp_path):
    return lambda text, **options: Debugging(text, tmp_path, **options).wait(1)


def test_a_breakpoint_holds_the_run_and_each_step_goes_on(debugging):
    page = debugging(SUMS, breakpoints=[("", SUMS.index("100 LET"))])
    assert (page.shown["state"], page.view["reason"], page.next) == (
        "held",
        "breakpoint",
        "LET total=total+i",
    )
    assert [(each["text"], each["place"]["row"]) for each in page.view["stack"]] == [("GO SUB 100", 2)]
    assert page.order("out").next == "NEXT i"
    assert page.order("step", "step", "back").next == "GO SUB 100"
    page.player.set_breakpoints([])
    assert (page.order("over").next, page.values["total"]) == ("NEXT i", "3")
    assert page.order("continue").shown["ending"]["report"] == "6 Number too big, 30:2"


def test_the_slider_moves_everything_both_ways_after_an_error(debugging):
    page = debugging(SUMS)
    end, display = page.view["length"], page.shown["display"]
    assert (page.go_to(end - 1).next, page.rows[0], page.rows[23]) == ("PRINT 1/(total-6)", "6", "")
    assert (page.go_to(5).values["total"], page.next, page.rows[0]) == ("1", "LET a(1,i)=total", "")
    assert page.go_to(10).values["total"] == "3"
    assert (page.go_to(10**6).shown["state"], page.shown["display"]) == ("stopped", display)
    page.player.paste("PRINT total*7\n")
    assert page.wait(1).rows[1] == "42"


def test_carrying_on_from_an_earlier_moment_takes_new_keys(debugging):
    page = debugging('10 IF INKEY$="" THEN GO TO 10\n20 LET k$=INKEY$: PRINT k$: STOP')
    page.down("q", "KeyQ").wait(0.5).player.key_up("KeyQ")
    before_let = page.view["length"] - 3
    assert page.go_to(before_let).order("step").values["k$"] == '"q"'  # a step has the keys of that moment
    assert page.go_to(before_let - 1).order("continue").shown["state"] == "running"
    assert page.down("p", "KeyP").wait(0.5).rows[0] == "p"


def test_stop_can_be_undone_and_is_not_pressed_again(debugging):
    page = debugging("10 LET a=1: GO TO 10")
    for _ in range(5):
        page.player.press_break()
        assert page.wait(0.3).shown["ending"]["report"].startswith("L BREAK")
        assert page.order("back", "continue").shown["state"] == "running"


def test_a_step_waits_for_input_and_keys_do_nothing_while_it_is_held(debugging):
    page = debugging("10 INPUT a: PRINT a", steps=True)
    assert page.tap("9").order("step").shown["state"] == "running"
    page.tap("4").tap("Enter", "Enter").wait(0.5)
    assert (page.next, page.values) == ("PRINT a", {"a": "4"})


def test_a_typed_run_stops_at_a_breakpoint_in_an_include(debugging):
    page = debugging('10 GO SUB 100: STOP\n#include "more.bas"', files={"more.bas": b"\n100 RETURN"})
    page.player.set_breakpoints([("more.bas", 0)])
    page.player.paste("RUN\n")
    assert page.wait(1).view["next"]["place"] == {"file": "more.bas", "row": 2, "from": 5, "to": 11}


def test_a_breakpoint_in_a_loaded_part_is_not_one_in_its_loader(debugging):
    files = {"part.bas": b"#autostart 10\n10 PRINT 2\n"}
    page = debugging('10 LOAD "part"', files=files, breakpoints=[("part.bas", 14)])
    assert (page.next, page.view["next"]["place"]["file"]) == ("PRINT 2", "part.bas")


def test_arrays_open_a_page_at_a_time_and_control_codes_can_be_read(debugging):
    page = debugging(SUMS + '5 LET a$=CHR$ 16+"<b>"')
    page.player.watch(True, False, {"a()": 61})
    text, array = page.wait(0.1).view["variables"][-2:]
    assert (text["value"], array["name"], array["hasMore"]) == ('"\\{16}<b>"', "a(2,60)", True)
    assert [array["elements"][at] for at in (2, -1)] == [
        {"name": "a(1,3)", "value": "6"},
        {"name": "a(2,1)", "value": "0"},
    ]


def test_heat_is_each_rows_share_of_the_time(debugging):
    page = debugging("10 PAUSE 10\n20 PAUSE 15: PAUSE 15")
    page.player.watch(True, True, {})
    shares = {each["row"]: each["share"] for each in json.loads(page.wait(0.1).shown["heat"])}
    assert shares == pytest.approx({1: 0.25, 2: 0.75}, abs=0.02)


def test_a_step_goes_into_machine_code(debugging):
    pytest.importorskip("skoolkit")
    page = debugging(CODE, steps=True).order("step", "step")
    assert (page.next, page.view["next"]["place"]["row"]) == ("inc bc", 4)
    assert {"name": "BC", "value": "$0006 6"} in page.view["registers"]
    assert page.order("out").values == {"n": "7"}
    assert debugging(CODE, breakpoints=[("", CODE.index("    ret"))]).next == "ret"


def test_a_crash_is_held_and_leads_to_the_instruction_to_blame(debugging):
    pytest.importorskip("skoolkit")
    page = debugging(CODE.replace("inc bc", "ld c,1\n    push bc"))
    explained = page.bench.explain(page.project, page.shown["ending"])
    assert (page.view["reason"], explained["markdown"], explained["place"]["row"]) == ("crash", "", 6)
    assert page.order("back").next == "ret"


@pytest.mark.parametrize("full_speed", [False, True])
def test_an_ordinary_run_keeps_its_pace_and_ends_on_the_librarys_bytes(tmp_path, full_speed):
    listing = "10 FOR i=1 TO 60: PLOT RND*255,RND*175: BEEP .05,i/9: NEXT i"
    zx, page = Spectrum(), Debugging(listing, tmp_path)
    zx.enter(listing)
    zx.run()
    page.configure(full_speed=full_speed)
    assert page.wait(3).shown["state"] == ("stopped" if full_speed else "running")
    assert (page.wait(9).shown["display"], any(page.sound)) == (zx.display, not full_speed)


CHOICES = {"drop_delays": False, "trust_code": False}
SQUARES = "10 LET s=0: FOR i=1 TO 900: LET s=s+i*i: NEXT i: PRINT s\n20 PRINT 1/0"


def test_a_compiled_run_is_faster_and_its_report_has_its_place(debugging):
    pytest.importorskip("skoolkit")
    assert debugging(SQUARES).wait(1).shown["state"] == "running"
    page = debugging(SQUARES, compiled=CHOICES).wait(1)
    assert (page.rows[0], page.shown["ending"]["report"]) == ("2.4340515E+8", "6 Number too big, 20:1")
    assert page.bench.explain(page.project, {"report": "6 Number too big, 20:1"})["place"]["row"] == 2


def test_what_is_left_to_the_rom_leads_to_its_row_and_the_code_can_be_downloaded(tmp_path):
    bench, project = Workbench(str(tmp_path)), new_project("game", SQUARES + "\n30 LLIST", {})
    project["text"] = project["text"].replace("1/0", "1")
    assert [each["place"]["row"] for each in bench.compiler_remarks(project, CHOICES) if each["place"]] == [3]
    assert len(bench.tape(project, CHOICES)["data"]) > len(bench.tape(project)["data"]) + 500
    assert b"PRINT s" in bench.assembly(project, CHOICES)["data"]
    with pytest.raises(ZXBasicError, match="48K"):
        bench.start(project | {"text": '10 PLAY "c"'}, {}, {"compiled": CHOICES})
