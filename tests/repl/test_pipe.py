"""BASIC and the commands, through a pipe."""

from pathlib import Path

import pytest
from PIL import Image

from zxbasic.frontends.repl.loop import COMMANDS
from zxbasic.tools import manual

SUMS = ("10 LET t=0", "20 FOR i=1 TO 3: GO SUB 100: NEXT i", "30 PRINT t: STOP", "100 LET t=t+i: RETURN")


def test_lines_are_stored_replaced_deleted_and_run(pipe):
    status, out, _ = pipe("20 print 2", "10 print 0", "30 print 3", "10 Print 1;", "30", "", "run")
    assert (status, out) == (0, "12\n0 OK, 20:1\n")


def test_a_report_starts_a_new_row(pipe):
    assert pipe('PRINT "a";') == (0, "a\n0 OK, 0:1\n", "")


def test_variables_outlive_a_run_and_continue_carries_on(pipe):
    out = pipe("10 LET a=1: STOP", "20 PRINT a/b", "RUN", "LET a=a+5", "CONTINUE", "LET b=2", "CONTINUE").out
    assert out.splitlines() == [
        *("9 STOP statement, 10:2", "0 OK, 0:1"),
        *("2 Variable not found, 20:1", "0 OK, 0:1"),
        *("3", "0 OK, 20:1"),
    ]


def test_continue_after_a_failed_command_does_not_loop_for_ever(pipe):
    assert pipe("PRINT a", "CONTINUE").out == "2 Variable not found, 0:1\n0 OK, 0:1\n"


def test_input_reads_the_following_lines(pipe):
    _, out, err = pipe('10 INPUT "n? ";n,a$: PRINT n;a$', "RUN", "2+", "6*7", ".quit", "PRINT 1")
    assert out == "42.quit\n0 OK, 10:2\n1\n0 OK, 0:1\n"
    assert "refused the answer '2+'" in err


def test_input_with_no_answer_left_is_status_3(pipe):
    status, _, err = pipe("10 INPUT n", "RUN")
    assert status == 3
    assert "Left waiting at 10:1" in err


def test_drawing_sound_and_pause_0_need_nobody(pipe):
    assert pipe("PLOT 1,1: BEEP 5,0: PAUSE 0: PRINT POINT (1,1)") == (0, "1\n0 OK, 0:4\n", "")


def test_a_bad_line_is_shown_with_its_place_and_changes_nothing(pipe):
    _, out, err = pipe("10 PRINT 1", "10 PRINT 1+*2", ".list")
    assert out == "  10 PRINT 1\n"
    assert "    10 PRINT 1+*2\n               ^\n" in err


def test_no_escape_code_gets_through(pipe):
    _, out, err = pipe("\x1b[2J", ".open \x1b[2J", ".help \x1b[2J", "LET a$=CHR$ 27", ".vars", ".\x1b")
    assert "a$ = " in out
    assert "\x1b" not in out + err


def test_a_program_too_large_gives_report_4(pipe):
    assert (
        pipe("CLEAR 24500", "10 REM " + "x" * 2000, "LIST").out.splitlines()[1].startswith("4 Out of memory")
    )


def test_the_printer_is_shown(pipe):
    assert pipe('LPRINT "a"', 'LPRINT "b"').out == "printer: a\n0 OK, 0:1\nprinter: b\n0 OK, 0:1\n"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (".help gosub", "GO SUB n\n\nJumps like GO TO"),
        (".HELP 2", "2 Variable not found\n"),
        (".help .step", "Run one statement"),
        (".help renumber", ".renumber [START [STEP]]"),
        (".help language", "Functions: ABS, ACS"),
        ("help", ".quit"),
        ("HELP()", ".quit"),
        ("help gosub", "Jumps like GO TO"),
        (".help graphics", "Shift+9"),
        (".help functions", "Functions: ABS, ACS"),
        (".help errors", "Reports: 0 OK"),
        (".help commands", ".renumber"),
        (".help debugging", ".break"),
        (".l 20-30", "  20 FOR i=1 TO 3: GO SUB 100: NEXT i\n  30 PRINT t: STOP\n"),
        (".edit 100", "100 LET t=t+i: RETURN\n"),
        (".check", "No mistakes found."),
        (".profile", "       3  100:1  LET t=t+i\n"),
    ],
)
def test_commands_that_show_something(pipe, line, expected):
    assert expected in pipe(*SUMS, line).out


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (".renumbre", "try .renumber"),
        (".un", "try .unbreak or .unwatch"),
        ("vars", "the command is .vars"),
        (".help tied", "try o Too many tied notes"),
        (".help semitones", "BEEP"),
        (".help cirlce", "try CIRCLE"),
        (".edit x", "usage: .edit [LINE]"),
        (".edit", "say which line"),
        (".edit 15", "there is no line 15"),
        (".delete", "usage: .delete"),
        (".delete -", "usage: .delete"),
        (".delete 40-99", "there is no such line"),
        (".renumber 9990", "line numbers go up to 9999"),
        (".break 15", "there is no line 15"),
        (".break 10 if", "usage: .break"),
        (".break if 1+", "not an expression"),
        (".unbreak 10", "no such breakpoint"),
        (".unwatch t", "not being watched"),
        (".where", "no program is under way"),
        (".out", "not in a subroutine"),
        (".window", "no window through a pipe"),
        (".open nothing", "nothing.bas: cannot be read"),
        (".open a\0b", "not a file's name"),
        (".save a\0b", "not a file's name"),
        (".save /", "not a file's name"),
        (".save x.doc", "must end in .bas or .tap"),
        (".save no/such/folder", "cannot be written"),
        (".screenshot x.bas", "must end in .png"),
        (".recover 7", "there is no draft 7"),
    ],
)
def test_a_misused_command_says_why_and_changes_nothing(pipe, line, expected):
    _, out, err = pipe(*SUMS, line, ".list")
    assert expected in err
    assert [row.strip() for row in out.splitlines()] == list(SUMS)


@pytest.mark.parametrize("word", ["exit", "quit", "Quit", "exit()"])
def test_the_usual_words_leave_without_their_full_stop(pipe, word):
    assert pipe(word, "PRINT 1") == (0, "", "")


def test_the_help_and_the_manual_have_every_command(pipe):
    rows = pipe(".help").out.splitlines()
    assert {row.split()[0] for row in rows if row} == set(COMMANDS)
    assert max(map(len, rows)) < 80
    docs = Path(__file__).parents[2] / "docs"
    pages = "".join((docs / page).read_text(encoding="utf-8") for page in ("repl.md", "debugging.md"))
    assert [name for name in COMMANDS if f"`{name}" not in pages] == []


def test_the_list_of_topics_keeps_each_on_one_row(pipe):
    out = pipe(".help language").out
    assert [entry.title for entry in manual.entries() if entry.title not in out] == []


def test_delete_and_check(pipe):
    assert pipe(*SUMS, ".delete 30-", ".check").out.startswith("line 20: warning: ")


def test_renumbering_moves_jumps_and_breakpoints(pipe):
    out = pipe(*SUMS, ".break 100:2", ".renumber 1 1", ".list 2", "RUN").out
    assert out.splitlines()[1:] == ["   2 FOR i=1 TO 3: GO SUB 4: NEXT i", "Breakpoint 4:2  RETURN"]


def test_after_renumbering_a_stopped_program_starts_again(pipe):
    out = pipe(*SUMS, ".break 100", "RUN", ".renumber 1 1", ".unbreak", "PRINT i", ".continue").out
    assert out.splitlines()[-4:] == ["1", "0 OK, 0:1", "6", "9 STOP statement, 3:2"]


def test_a_profile_after_a_breakpoint_runs_to_the_end(pipe):
    assert pipe(*SUMS, ".break 100", "RUN", ".profile").out.splitlines()[2:4] == [
        "6",
        "9 STOP statement, 30:2",
    ]


def test_variables_are_shown_as_basic_writes_them(pipe):
    out = pipe('LET z=1/3: LET a$="x""y": DIM b(2,2): DIM c$(2,3): DIM d$(2): DIM e(999)', ".vars").out
    assert out.splitlines()[1:] == [
        'a$ = "x""y"',
        "b(2,2) = [[0, 0], [0, 0]]",
        'c$(2,3) = ["   ", "   "]',
        'd$(2) = "  "',
        "e(999) = [" + "0, " * 22 + "...",
        "z = 0.33333333",
    ]


def test_a_debugging_sitting(pipe):
    typed = (
        ".b 100 if i=2",
        ".watch t",
        "RUN",
        ".where",
        ".s",
        "LET t=10",
        ".out",
        ".n",
        ".n",
        ".unwatch",
        ".c",
    )
    assert pipe(*SUMS, *typed).out.splitlines() == [
        "Breakpoints: 100:1 IF i=2",
        "  t = (2 Variable not found)",
        *("Breakpoint 100:1  LET t=t+i", "  t = 1"),
        *("100:1  LET t=t+i", "  called by 20:2  GO SUB 100"),
        *("100:2  RETURN", "  t = 3"),
        "0 OK, 0:1",
        *("20:3  NEXT i", "  t = 10"),
        *("20:2  GO SUB 100", "  t = 10"),
        *("20:3  NEXT i", "  t = 13"),
        *("13", "9 STOP statement, 30:2"),
    ]


def test_the_trace_is_interleaved_with_what_is_printed(pipe):
    out = pipe("10 PRINT 1: IF 1 THEN PRINT 2", ".trace", "RUN", ".trace off", "RUN").out
    traced = ["  10:1  PRINT 1", "1", "  10:2  IF 1 THEN", "  10:3  PRINT 2", "2", "0 OK, 10:3"]
    assert [row.rstrip() for row in out.splitlines()] == [*traced, "1", "2", "0 OK, 10:3"]


def test_the_screen_as_text_and_as_pictures(pipe):
    _, out, err = pipe('PRINT AT 0,1;"hi": PLOT 0,175', ".screen", *[".screenshot", ".screenshot a"] * 2)
    assert "│⠁hi" + " " * 29 + "│" in out
    assert "a.png already exists" in err
    assert sorted(path.name for path in Path().iterdir()) == ["a.png", "zxbasic-001.png", "zxbasic-002.png"]
    with Image.open("a.png") as picture:
        assert len(picture.convert("RGB").getcolors()) == 2


@pytest.mark.parametrize("unpause", [".continue", "CONTINUE"])
def test_a_profile_that_is_cut_short_can_be_carried_on(pipe, unpause):
    _, out, err = pipe("10 PRINT 77", "20 FOR i=1 TO 999: NEXT i", ".profile 1", ".where", unpause)
    assert "Stopped at 20:2" in err
    assert out.count("77\n") == 2  # once as printed, and once in the table
    assert out.endswith("20:2  NEXT i\n0 OK, 20:2\n")


def test_a_notice_about_a_typed_line_names_no_file(pipe):
    assert pipe("LET t=0: PRINT COST").err == "COST was read as COS T\n"


def test_back_and_reverse_undo_statements_and_print_nothing_again(pipe):
    program = "10 FOR i=1 TO 3: PRINT i: LPRINT i", "20 NEXT i"
    out = pipe(*program, "RUN", ".watch i", ".back", ".break 10:2 if i=2", ".reverse", ".reverse", ".back")
    assert out.out.partition("0 OK, 20:1\n")[2].splitlines() == [
        "  i = 4",
        "20:1  NEXT i",
        "  i = 3",
        "Breakpoints: 10:2 IF i=2",
        "Breakpoint 10:2  PRINT i",
        "  i = 2",
        "10:1  FOR i=1 TO 3",
        "  i = (2 Variable not found)",
    ]
    assert "no earlier statement" in out.err


def test_the_printer_is_shown_once_and_whole_when_the_paper_is_longer_than_is_kept(pipe, monkeypatch):
    monkeypatch.setattr("zxbasic.machine.printer._LINES_KEPT", 5)
    said = pipe("FOR i=1 TO 1100: LPRINT i: NEXT i", "LPRINT 1101")
    printed = [row for row in (said.out + said.err).splitlines() if row.startswith("printer")]
    assert printed == [f"printer: {number}" for number in range(1, 1102)]
