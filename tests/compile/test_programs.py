"""A compiled program does on the ROM what the original does there, and in less time."""

from itertools import pairwise

import pytest

from tests.compile import edges
from tests.compile.harness import Recorder, check_alike, compiled, run_compiled, run_original
from tests.conformance import generator
from tests.conformance.case_files import CASES
from tests.rom.machine128 import Machine128
from zxbasic import sysvars as sv
from zxbasic.formats import read_listing
from zxbasic.formats.loader import listing_blocks

# BREAK would stop the tape. And the ROM jumps astray on closing a stream that is not open: typed in, that
# program happens to end well, but loaded from a tape it crashes even without compiling.
COMPARABLE_CASES = [
    case
    for case in CASES
    if case.keys != ["CAPS", "SPACE"] and not case.name.endswith("CLOSE of a stream that is not open")
]
COUNTING = "10 LET t=0: FOR i=1 TO 300: LET t=t+i: NEXT i\n"


@pytest.mark.parametrize("case", COMPARABLE_CASES, ids=lambda case: case.name)
def test_conformance_case(case):
    check_alike(case.listing, case.inputs, case.keys)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("theme", edges.THEMES)
def test_program_for_the_edges(theme, seed):
    check_alike(*edges.program(theme, seed), trust_code=seed > 0)


@pytest.mark.parametrize("theme", generator.THEMES)
def test_random_program(theme):
    check_alike(*generator.program(theme, 0))


def test_the_harness_sees_one_bit_of_a_number():
    old, new = run_original("10 LET a=1/2"), run_compiled("10 LET a=1/2+1e-10*2")
    assert old.state()["variables"] != new.state()["variables"]


def test_it_is_faster():
    old, new = check_alike(COUNTING)
    assert new.outcome.t_states < old.outcome.t_states / 3


@pytest.mark.parametrize("size", [7000, 8000, 8200, 8250, 8275, 8300])
def test_an_array_fits_whenever_it_fits_the_original(size):
    check_alike(f"{COUNTING}20 READ n: DIM a(n): LET a(n)=t: GO SUB 40: STOP\n40 RETURN: DATA {size}")


@pytest.mark.parametrize(
    "filling",
    [
        '20 LET a$="x"\n30 LET a$=a$+a$: GO TO 30',
        '20 DIM b(7000): LET a$=""\n30 LET a$=a$+"0123456789abcdefghijklmnopqrstuvwxyz": GO TO 30',
        "20 DIM b(8000)\n30 LET t=t+1: GO SUB 30",
        "20 DIM b(7500): DEF FN f(x)=FN f(x+1)+1: PRINT FN f(t)",
        "20 DIM b$(20000): FOR i=1 TO 3: PRINT i;LEN (b$+b$( TO 700*i)): NEXT i",
    ],
)
def test_memory_runs_out_where_it_does_for_the_original(filling):
    old, _ = check_alike(COUNTING + filling)
    assert old.outcome.report.code == "4"


def test_after_break_the_variables_can_be_printed_and_the_program_continued():
    text = '10 LET t=0: DIM a(5): LET s$="x"\n20 FOR i=1 TO 5: GO SUB 50: NEXT i: STOP\n'
    text += "50 FOR j=1 TO 3000: LET t=t+1: LET a(i)=t: NEXT j: LET s$=s$+STR$ i: RETURN"
    tape = compiled(text)
    for command in ("CONTINUE", f"RANDOMIZE USR {tape.programs[0].origin + 3}"):
        rom = Recorder(tape.blocks, seconds=0.5)
        rom.hold("CAPS", "SPACE")
        assert rom.resume(max_seconds=1).report.code == "L"
        rom.hold()
        assert rom.then("PRINT t>0;t-a(i)<2;t-3000*(i-1)-j<1")["text"][0] == "111"
        state = rom.then(command)
        assert state["ending"] == "9 STOP statement, 20:4"
        assert rom.then("CLS: PRINT t;s$;a(4)")["text"][0] == "15000x1234512000"


def test_after_a_report_the_program_can_be_mended_and_continued():
    old, new = check_alike("10 FOR i=1 TO 3: GO SUB 30: NEXT i: STOP\n30 PRINT i*n: RETURN")
    for command in ("LET n=7", "CONTINUE", "RUN"):
        assert new.then(command) == old.then(command)


@pytest.mark.parametrize(
    "text",
    [
        '20 DIM a$(2,3): LET a$(2)="abc": PRINT t;a$(2): CIRCLE 99,99,9: BEEP .01,0: PRINT VAL "t/7"',
        "20 GO SUB 40: CLEAR 50000: PRINT 1: PRINT t\n40 LIST 40: RETURN",
        '20 PRINT t;"\\a": PRINT 1/0\n#udg a\n' + "X.XX.X..\n" * 8,
    ],
)
def test_the_tape_runs_from_the_tape_loader_of_a_128k(text):
    text = "#autostart 10\n" + COUNTING + text
    old, new = map(
        Machine128.with_tape_loader, (listing_blocks(read_listing(text), b"test"), compiled(text).blocks)
    )
    before, after = old.resume(), new.resume()
    assert (after.report, new.banks[5][:6912]) == (before.report, old.banks[5][:6912])
    assert after.t_states < before.t_states / 2


def seconds_between_tones(rom):
    return [later[0] - earlier[0] for earlier, later in pairwise(rom.tones)]


def test_a_delay_loop_keeps_its_time_unless_delays_are_dropped():
    text = "10 FOR n=1 TO 3: BEEP 0,0: FOR i=1 TO 100*n: NEXT i: NEXT n: BEEP 0,0"
    old, new = check_alike(text)
    assert seconds_between_tones(new) == pytest.approx(seconds_between_tones(old), rel=0.15)
    assert sum(seconds_between_tones(check_alike(text, drop_delays=True)[1])) < 0.3


@pytest.mark.parametrize("rate", [1, 7, 12, 25])
def test_a_paced_line_is_reached_at_its_rate(rate):
    text = f"#pace @loop {rate}\n10 LET n=0\n20 @loop: LET n=n+1: IF n<={2 * rate} THEN GO TO @loop"
    paced, dropped = check_alike(text)[1], check_alike(text, drop_delays=True)[1]
    assert paced.outcome.seconds - dropped.outcome.seconds == pytest.approx(2, abs=0.08)


def test_a_program_of_35k_is_compiled_where_it_is_hottest():
    filler = 'IF t<0 THEN LET t=t*{0}+LEN "{1}": PRINT AT 1,2;t'
    text = "5 LET t=0\n" + "".join(f"{n} {filler.format(n, 'x' * 40)}\n" for n in range(10, 395))
    text += "1000 FOR i=1 TO 3000: LET t=i*2-t: NEXT i: PRINT t"
    old, new = check_alike(text)
    assert old.word(sv.VARS) - old.word(sv.PROG) > 35 * 1024
    assert new.outcome.t_states < old.outcome.t_states / 5


def test_no_room_is_kept_for_an_array_that_could_never_fit():
    old, new = check_alike(COUNTING + "20 DIM z(9999)")
    assert new.outcome.t_states < old.outcome.t_states / 3
