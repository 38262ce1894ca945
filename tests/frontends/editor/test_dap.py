import os
import subprocess
import sys
from base64 import b64decode, b64encode
from contextlib import contextmanager

import pytest

import zxbasic
from tests.frontends.editor.dap_client import PATIENCE, Client, Refused, served_in_thread
from zxbasic import formats

MAIN = """\
# Adds up squares
let total=0: dim a(3,200): dim n$(2,4)

@again:
for i=1 to 3: go sub @square
  let total=total+s
next i
print "£";total: stop
#include "carré.bas"
"""
SQUARE = "@square:\nlet s=i*i: let a(i,150)=s\nreturn\n"


@pytest.fixture
def client():
    client, server = served_in_thread()
    client.ask("initialize", adapterID="zxbasic", supportsInvalidatedEvent=True, supportsVariableType=True)
    client.event("initialized")
    yield client
    client.to_server.close()
    server.join(PATIENCE)
    assert not server.is_alive()


@pytest.fixture
def launch(client, tmp_path):
    def launch(text=MAIN, **options):
        (tmp_path / "carré.bas").write_text(SQUARE, "utf-8")
        (path := tmp_path / "main.bas").write_text(text, "utf-8")
        client.ask("launch", program=str(path), headless=True, **options)
        return path

    return launch


def test_a_program_runs_to_its_end(client, launch):
    launch()
    client.ask("configurationDone")
    assert client.event("exited") == {"exitCode": 0}
    client.event("terminated")
    assert client.printed == "£14\n"
    assert "9 STOP statement" in client.said


def test_breakpoints_move_to_a_statement_or_say_why_not(client, launch, tmp_path):
    main = launch()
    placed = client.break_at(main, 1, 4, 99, {"line": 6, "condition": "i+"})
    assert [each.get("line") for each in placed] == [2, 5, None, None]
    assert [each["verified"] for each in placed] == [True, True, False, False]
    assert "not an expression" in placed[3]["message"]
    assert "no part of the program" in client.break_at(tmp_path / "other.bas", 1)[0]["message"]
    client.ask("configurationDone")
    assert client.event("stopped")["hitBreakpointIds"] == [placed[0]["id"]]


def test_breakpoints_may_be_given_as_plain_rows(client, launch):
    (placed,) = client.ask("setBreakpoints", source={"path": str(launch())}, lines=[4])["breakpoints"]
    assert (placed["line"], client.go("configurationDone")[0]) == (5, "breakpoint")


def test_a_condition_in_an_include_set_before_the_launch_gives_the_stack(client, launch, tmp_path):
    assert not client.break_at(tmp_path / "carré.bas", {"line": 1, "condition": "i=2"})[0]["verified"]
    launch()
    assert client.event("breakpoint")["breakpoint"]["line"] == 2
    assert client.go("configurationDone")[0] == "breakpoint"
    frames = client.frames()
    assert [(each["source"]["name"], each["line"], each["column"]) for each in frames] == [
        ("carré.bas", 2, 1),
        ("main.bas", 5, 15),
    ]
    assert (client.frames(startFrame=1, levels=5), client.value("i")) == (frames[1:], "2")


def test_two_conditions_on_one_statement_both_count_and_labels_take_breakpoints(client, launch):
    launch()
    wanted = [{"name": "@square", "condition": f"i={i}"} for i in (1, 3)]
    client.ask("setFunctionBreakpoints", breakpoints=wanted)
    assert [client.go(how) and client.value("i") for how in ("configurationDone", "continue")] == ["1", "3"]


def test_stepping_over_in_out_and_back(client, launch):
    launch("10 GO SUB 50: GO SUB 50\n20 STOP\n50 LET n=PEEK 23672: LET m=1: RETURN", stopOnEntry=True)
    assert client.go("configurationDone") == ("entry", "10:1")
    steps = ["next", "stepIn", "stepIn", "stepOut", "stepBack", "stepBack"]
    assert [client.go(step)[1] for step in steps] == ["10:2", "50:1", "50:2", "20:1", "50:3", "50:2"]
    assert client.go("reverseContinue") == ("entry", "10:1")
    assert (client.variables(), client.go("stepBack")) == ({}, ("step", "10:1"))


def test_going_back_takes_variables_back_and_prints_nothing_again(client, launch):
    client.break_at(launch("10 FOR i=1 TO 9\n20 PRINT i\n30 NEXT i"), 3)
    client.go("configurationDone"), client.go("continue"), client.go("continue")
    assert client.go("reverseContinue") == ("breakpoint", "30:1")
    assert (client.variables()["i"]["value"], client.printed) == ("2", "1\n2\n3\n")
    assert client.variables(2)["02"]["value"] == ""


def test_arrays_are_paged_and_their_elements_can_be_set(client, launch):
    client.break_at(launch(), 8)
    client.go("configurationDone")
    array = client.variables()["a()"]
    assert (array["type"], array["indexedVariables"]) == ("DIM a(3,200)", 3)
    row = client.variables(array["variablesReference"])["a(3)"]["variablesReference"]
    page = client.variables(row, filter="indexed", start=149, count=2)
    assert {name: each["value"] for name, each in page.items()} == {"a(3,150)": "9", "a(3,151)": "0"}
    assert client.variables(row, filter="named") == {}
    assert client.ask("setVariable", variablesReference=row, name="a(3,151)", value="i*2")["value"] == "8"
    assert client.ask("setExpression", expression="n$(2)", value='"£1.500"')["value"] == '"£1.5"'
    assert (client.value("a(3,151)+LEN n$(2)"), client.value("n$", "hover")) == ("12", '["    ", "£1.5"]')
    client.ask("setVariable", variablesReference=1, name="total", value="-1")
    client.ask("continue")
    client.event("terminated")
    assert client.printed == "£-1\n"


def test_any_string_can_be_set_to_the_text_that_shows_it(client, launch):
    client.break_at(launch('10 LET a$="": FOR i=0 TO 255: LET a$=a$+CHR$ i: NEXT i\n20 REM'), 2)
    client.go("configurationDone")
    client.ask("setExpression", expression="b$", value=client.variables()["a$"]["value"])
    assert client.value("a$=b$") == "1"


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("total", '"x"', "takes a number"),
        ("n$(1)", "1", "takes a string"),
        ("a(4,1)", "1", "no variable or element"),
        ("a()", "1", "no variable or element"),
        ("1+1", "1", "only a variable"),
        ("total", "1/0", "6 Number too big"),
        ("total", "", "not an expression"),
    ],
)
def test_a_bad_setting_is_refused(client, launch, name, value, cause):
    client.break_at(launch(), 8)
    client.go("configurationDone")
    with pytest.raises(Refused, match=cause):
        client.ask("setVariable", variablesReference=1, name=name, value=value)


def test_the_console_takes_expressions_and_commands(client, launch):
    client.break_at(launch(), 6)
    client.go("configurationDone")
    assert [client.value(text, "repl") for text in ("2", "2*s", "let s=100: print s")] == ["2", "2", "OK"]
    client.event("invalidated")
    for text, cause in [("print q", "2 Variable not"), ("10 cls", "edit its file"), ("let s", "expected")]:
        with pytest.raises(Refused, match=cause):
            client.value(text, "repl")
    with pytest.raises(Refused, match="not an expression"):
        client.value("let s=0", "hover")
    client.go("next")
    assert (client.value("total"), client.printed) == ("100", "100\n")


def test_an_error_stops_and_can_be_mended(client, launch):
    launch("10 LET d=0: GO SUB 30\n20 STOP\n30 PRINT 6/d: RETURN")
    assert client.go("configurationDone") == ("exception", "30:1")
    assert client.ask("exceptionInfo", threadId=1)["description"] == "6 Number too big, 30:1"
    assert len(client.frames()) == 2
    client.ask("setVariable", variablesReference=1, name="d", value="2")
    client.ask("continue")
    assert (client.event("exited"), client.printed) == ({"exitCode": 0}, "3\n")


def test_going_on_from_an_error_that_stands_ends_the_program(client, launch):
    launch("10 PRINT 1/0")
    client.go("configurationDone")
    client.ask("continue")
    assert client.event("exited") == {"exitCode": 1}


def test_the_editor_chooses_the_reports_to_stop_at(client, launch):
    launch("10 STOP\n20 PRINT 1/0")
    client.ask("setExceptionBreakpoints", filters=["stop"])
    assert client.go("configurationDone") == ("exception", "10:1")
    client.ask("continue")
    assert client.event("exited") == {"exitCode": 1}


def test_input_and_pause_are_answered_from_the_console_even_within_a_step(client, launch):
    launch(
        '10 GO SUB 30\n20 STOP\n30 INPUT "Age? ";n: INPUT a$: PAUSE 0: LET k$=INKEY$: RETURN',
        stopOnEntry=True,
    )
    client.go("configurationDone")
    client.ask("next")
    for prompt, answer in [("Age?", "1+"), ("Age?", "6*7"), ("INPUT", "£©"), ("for a key", "y")]:
        client.await_words(prompt)
        client.value(answer, "repl")
    client.event("stopped")
    assert (client.frames()[0]["name"], client.value("STR$ n+a$+k$")) == ("20:1", '"42£©y"')
    client.go("stepBack"), client.go("stepBack")
    assert client.value("STR$ n+a$") == '"42£©"'


@pytest.mark.parametrize(
    "text", ["10 LET n=RND: GO TO 10", "10 PAUSE 0", "10 INPUT a", "10 PRINT 1: GO TO 10"]
)
def test_a_program_that_never_ends_can_be_paused_and_left(client, launch, text):
    launch(text)
    client.ask("configurationDone")
    with pytest.raises(Refused, match="must be paused"):
        client.ask("next")
    assert client.go("pause")[0] == "pause"
    client.ask("continue")
    client.ask("disconnect")


def test_a_breakpoint_can_be_added_while_it_runs_and_an_endless_command_paused(client, launch):
    main = launch("10 LET n=0\n20 LET n=n+1: GO TO 20")
    client.ask("configurationDone")
    client.break_at(main, {"line": 2, "column": 15})
    client.event("stopped")
    assert client.frames()[0]["name"] == "20:2"
    client.send_bytes(b'{"seq":0,"type":"request","command":"evaluate","arguments":{"expression":"PAUSE 0"}}')
    client.ask("pause")
    client.event("invalidated")
    assert client.go("stepIn") == ("step", "20:1")


def test_types_are_sent_only_to_an_editor_that_asks_for_them(client, launch):
    client.ask("initialize", adapterID="zxbasic")
    client.break_at(launch(), 8)
    client.go("configurationDone")
    answers = [
        *client.variables().values(),
        client.ask("evaluate", expression="a", context="watch"),
        client.ask("setVariable", variablesReference=1, name="total", value="1"),
        client.ask("setExpression", expression="total", value="2"),
    ]
    assert [each for each in answers if "type" in each] == []


def test_a_refusal_does_not_offer_a_path_to_the_editors_telemetry(client, tmp_path):
    """In the protocol, a variable whose name begins with an underscore holds nothing personal."""
    with pytest.raises(Refused) as refused:
        client.ask("launch", program=str(tmp_path / "{private}.bas"))
    error = refused.value.body["error"]
    assert "{private}.bas" in error["format"].format(**error["variables"])
    assert not [name for name in error["variables"] if name.startswith("_")]


def test_a_breakpoint_may_name_its_file_in_another_way(client, launch, tmp_path):
    client.ask("initialize", pathFormat="uri")
    os.link(launch(), alias := tmp_path / "alias.bas")
    uri = alias.as_uri().replace(alias.drive, alias.drive.lower().replace(":", "%3A"), 1)
    assert client.break_at(uri, 5)[0]["verified"]
    assert client.break_at((tmp_path / "main.bas").as_uri()) == []
    client.ask("configurationDone")
    client.event("terminated")


def test_rows_and_columns_are_counted_as_the_editor_asks(client, launch):
    client.ask("initialize", linesStartAt1=False, columnsStartAt1=False, pathFormat="uri")
    main = launch('10 REM\n20 PRINT "\U0001f170": CLS')
    client.break_at(main.as_uri(), {"line": 1, "column": 15})
    client.go("configurationDone")
    frame = client.frames()[0]
    assert (frame["source"]["path"], frame["line"], frame["column"]) == (main.as_uri(), 1, 15)


def test_a_tape_is_debugged_in_its_listing(client, tmp_path):
    zx = zxbasic.Spectrum()
    zx.enter('10 CLS\n20 PRINT 2\nSAVE "t"')
    (tmp_path / "t.tap").write_bytes(formats.tap_bytes(zx.tape))
    client.ask("launch", program=str(tmp_path / "t.tap"), headless=True, stopOnEntry=True)
    client.go("configurationDone")
    source = client.frames()[0]["source"]
    assert "20 PRINT 2" in client.ask("source", **source)["content"].splitlines()[1]
    client.ask("setBreakpoints", source=source, breakpoints=[{"line": 2}])
    assert client.go("continue") == ("breakpoint", "20:1")


def test_a_bad_listing_is_refused_with_its_place(client, launch):
    with pytest.raises(Refused, match=r"main\.bas:2:"):
        launch("10 CLS\n20 PRINT (")


@pytest.mark.parametrize(
    "junk",
    [
        b"Content-Length: 3\r\n\r\n{\xff}",
        b"Content-Length: 2\r\n\r\n[]",
        b"Hello\r\n\r\nmore",
        b"Content-Length: 99999999999\r\n\r\n",
    ],
)
def test_a_malformed_message_is_passed_over(client, junk):
    client.to_server.write(junk)
    assert client.ask("threads")["threads"]
    assert "ignored a message" in client.said


@pytest.mark.parametrize(
    ("command", "arguments", "cause"),
    [
        ("fly", {}, "no request called fly"),
        ("next", {}, "no program has been launched"),
        ("launch", {"program": "a.bas", "model": "16"}, "must be 48 or 128"),
        ("launch", {"program": 3}, '"program" must be a string'),
        ("launch", {"program": "missing.bas"}, "missing.bas"),
        ("setBreakpoints", {"source": {"path": "a"}, "breakpoints": [7]}, "must be an object"),
    ],
)
def test_a_bad_request_is_refused(client, command, arguments, cause):
    with pytest.raises(Refused, match=cause):
        client.ask(command, **arguments)


@contextmanager
def launched_in_a_window(path):
    """Gives a client of the real command, which must then exit cleanly when told to."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([sys.executable, "-m", "zxbasic", "dap"], **pipes) as server:
        client = Client(server.stdin, open(os.dup(server.stdout.fileno()), "rb"))  # noqa: SIM115
        client.ask("launch", program=str(path), mute=True)
        client.ask("configurationDone")
        yield client
        client.ask("disconnect")
        assert server.wait(PATIENCE) == 0


def test_the_command_plays_in_a_window_and_writes_only_messages(tmp_path):
    """The window loads numpy while a thread is waiting for a message, which on Windows could hang."""
    (path := tmp_path / "a.bas").write_text("10 PLOT 1,1: INPUT n\n20 PRINT n")
    with launched_in_a_window(path) as client:
        client.await_words("INPUT")
        client.value("5", "repl")
        client.await_words("Close its window")
        assert (client.go("pause"), client.go("stepBack")) == (("pause", "20:1"), ("step", "20:1"))


def test_randomize_gives_a_new_game_each_time_in_the_window(tmp_path):
    (path := tmp_path / "a.bas").write_text("10 RANDOMIZE")

    def seed():
        with launched_in_a_window(path) as client:
            client.await_words("Close its window")
            client.go("pause")
            return client.value("PEEK 23670+256*PEEK 23671", "repl")

    first = seed()
    assert any(seed() != first for _ in range(2))


@pytest.mark.parametrize("delay", range(0, 24, 3))
def test_a_pause_is_not_lost_wherever_in_a_frame_the_command_begins(client, launch, delay):
    client.break_at(launch(f"10 PAUSE 1: REM\n20 LET a=1{'+1-1' * delay}\n30 REM"), 3)
    client.go("configurationDone")
    evaluate = b'{"seq":0,"type":"request","command":"evaluate","arguments":{"expression":"PAUSE 0"}}'
    pause = b'{"seq":0,"type":"request","command":"pause"}'
    client.to_server.write(b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(m), m) for m in (evaluate, pause)))
    assert client.event("invalidated") == {"areas": ["variables"]}


def test_only_the_command_can_allow_another_folder(client, tmp_path):
    (tmp_path / "lib.bas").write_text("10 STOP")
    (tmp_path / "game").mkdir()
    (main := tmp_path / "game/main.bas").write_text('#include "../lib.bas"')
    with pytest.raises(Refused, match="use --allow"):
        client.ask("launch", program=str(main), headless=True, allow=[str(tmp_path)])
    command = [sys.executable, "-m", "zxbasic", "dap", "--allow", tmp_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        allowing = Client(process.stdin, open(os.dup(process.stdout.fileno()), "rb"))  # noqa: SIM115
        allowing.ask("initialize", adapterID="zxbasic")
        allowing.ask("launch", program=str(main), headless=True)
        allowing.ask("configurationDone")
        assert allowing.event("exited") == {"exitCode": 0}


# Machine code

TWICE = """\
10 PRINT USR @go
#asm 60000
; Gives twice the count
go:     ld a,(count)
        call twice
        ld c,a
        ld b,0
        ret
twice:  add a,a
        ret
count:  defb 21
#endasm
20 STOP
"""
CRASH = "10 RANDOMIZE USR @go\n#asm 60000\ngo: ld hl,0\n push hl\n ret\n#endasm\n"


def stack(client):
    return [(frame["name"], frame["line"]) for frame in client.ask("stackTrace", threadId=1)["stackFrames"]]


def scope(client, name):
    scopes = client.ask("scopes", frameId=1)["scopes"]
    return next(each["variablesReference"] for each in scopes if each["name"] == name)


def test_steps_go_from_a_row_of_assembly_out_to_basic_and_back(client, launch):
    placed = client.break_at(launch(TWICE), 3, 13)
    assert [each["line"] for each in placed] == [4, 13]
    client.ask("configurationDone")
    assert client.event("stopped")["hitBreakpointIds"] == [placed[0]["id"]]
    client.go("next"), client.go("stepIn")
    assert stack(client) == [("60010 @twice  add a,a", 9), ("60003 @go+3  call twice", 5), ("10:1", 1)]
    rows = [
        client.go(step) and stack(client)[0][1] for step in ("stepOut", "stepOut", "stepBack", "stepBack")
    ]
    assert rows == [6, 13, 8, 7]


def test_registers_flags_and_memory_are_shown_and_set(client, launch):
    launch(TWICE)
    client.ask("setFunctionBreakpoints", breakpoints=[{"name": "@twice", "condition": "A=21"}])
    client.go("configurationDone")
    registers = scope(client, "Registers")
    shown = {
        each["name"]: each for each in client.ask("variables", variablesReference=registers)["variables"]
    }
    assert (shown["A"]["value"], shown["PC"]["memoryReference"]) == ("$15 (21)", "0xEA6A")
    assert (
        client.ask("setVariable", variablesReference=registers, name="A", value="$10")["value"] == "$10 (16)"
    )
    client.ask("setVariable", variablesReference=scope(client, "Flags"), name="carry", value="1")
    client.ask("writeMemory", memoryReference="0xEA6A", data=b64encode(b"\x8f").decode())  # adc a,a
    assert (
        b64decode(client.ask("readMemory", memoryReference="0xEA6A", offset=1, count=2)["data"])
        == b"\xc9\x15"
    )
    assert client.ask("readMemory", memoryReference="65535", count=9)["unreadableBytes"] == 8
    assert client.value("PEEK @count", "repl") == "21"
    client.ask("evaluate", expression="POKE @go+8,1", context="repl")
    for request, arguments in (
        ("writeMemory", {"memoryReference": "0", "data": "AA=="}),
        ("readMemory", {"memoryReference": "here", "count": 1}),
        ("setVariable", {"variablesReference": 1, "name": "x", "value": "1"}),
    ):
        with pytest.raises(Refused):
            client.ask(request, **arguments)
    client.ask("continue", threadId=1)
    client.event("exited")
    assert client.printed == "289\n"


def test_code_with_no_source_has_a_disassembly_and_instruction_breakpoints(client, launch):
    launch("10 PRINT USR 7962")
    wanted = [{"instructionReference": "0x1F1A", "offset": 3}]
    (placed,) = client.ask("setInstructionBreakpoints", breakpoints=wanted)["breakpoints"]
    client.ask("configurationDone")
    assert client.event("stopped")["hitBreakpointIds"] == [placed["id"]]
    frame = client.ask("stackTrace", threadId=1)["stackFrames"][0]
    assert ("source" in frame, frame["instructionPointerReference"]) == (False, "0x1F1D")

    def rows(address, offset, count):
        arguments = {"memoryReference": address, "instructionOffset": offset, "instructionCount": count}
        return [
            (row["address"], row["instruction"])
            for row in client.ask("disassemble", **arguments)["instructions"]
        ]

    assert rows("0x1F1D", -1, 2) == [("0x1F1A", "ld bc,$0000"), ("0x1F1D", "call TEST_ROOM")]
    assert rows("0x1F1A", 1, 1) == rows("0x1F20", -1, 1) == [("0x1F1D", "call TEST_ROOM")]
    assert rows("0x0001", -2, 3) == [("-0x0001", ""), ("0x0000", "di"), ("0x0001", "xor a")]
    assert rows("0xFFFF", 0, 2) == [("0xFFFF", "nop"), ("0x10000", "")]


def test_a_crash_is_an_exception_at_the_row_to_blame(client, launch):
    launch(CRASH)
    assert client.go("configurationDone")[0] == "exception"
    assert "is a POP missing?" in client.ask("exceptionInfo", threadId=1)["description"]
    assert [row for _, row in stack(client)] == [5, 1]
    assert [client.go("stepBack") and stack(client)[0][1] for _ in range(2)] == [5, 4]
    client.go("continue")
    client.ask("continue", threadId=1)
    assert client.event("exited") == {"exitCode": 1}


def test_a_crash_without_debugging_ends_the_program(client, launch):
    launch(CRASH, noDebug=True)
    client.ask("configurationDone")
    assert client.event("exited") == {"exitCode": 1}
    assert client.said.count("has crashed") == 1
