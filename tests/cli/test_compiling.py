"""`zxbasic compile`, and `--compiled` on `run` and `profile`."""

import re
from pathlib import Path

import pytest

from tests.compile.harness import Recorder, compiled
from tests.conformance import generator
from tests.rom.machine import Machine
from tests.web.test_convert import game_in, has_rom
from zxbasic import Spectrum, formats
from zxbasic.formats.loader import listing_blocks
from zxbasic.machine.display import DISPLAY, DISPLAY_END, read_text
from zxbasic.tools.compile.files import compile_files
from zxbasic.tools.compile.trial import measure

SUM = "10 LET t=0: FOR i=1 TO 300: LET t=t+i: NEXT i\n20 PRINT t\n"
ASKING = '10 INPUT "n? ";n: INPUT a$: INPUT LINE b$\n20 FOR i=1 TO 2: PRINT n*i;a$;b$: NEXT i'


@pytest.fixture
def build(zxbasic):
    """Compiles a listing, as p.bas."""

    def call(text, output="p.tap", *options):
        Path("p.bas").write_text(text, encoding="utf-8")
        return zxbasic("compile", "p.bas", "-o", output, *options)

    return call


def rows_of(rom):
    return [row.strip() for row in read_text(bytes(rom.memory[DISPLAY:DISPLAY_END])) if row.strip()]


@pytest.mark.parametrize("ending", [".tap", ".tzx", ".wav"])
def test_a_tape_runs_on_the_rom(build, ending):
    assert build(SUM, "p" + ending).exit_code == 0
    rom = Recorder(formats.read("p" + ending).blocks)
    assert rows_of(rom) == ["45150", "0 OK, 20:1"]
    assert rom.outcome.seconds < 1


@pytest.mark.parametrize("ending", [".z80", ".szx", ".sna"])
@pytest.mark.parametrize("count", [3, 3000])
def test_a_snapshot_runs_on_the_rom(build, ending, count):
    build(SUM.replace("300", str(count)), "p" + ending)
    rom = Machine()
    rom.load_snapshot("p" + ending)
    assert rom.resume(max_seconds=3).status == "finished"
    assert rows_of(rom) == [str(count * (count + 1) // 2), "0 OK, 20:1"]


def test_a_snapshot_can_be_taken_while_compiled_code_runs():
    zx, rom = Spectrum(), Machine()
    zx.load_contents(formats.Tape(compiled(SUM.replace("300", "3000")).blocks, []))
    zx.run(max_seconds=0.5)
    zx.save_snapshot("p.z80")
    rom.load_snapshot("p.z80")
    assert 0.2 < rom.resume().seconds < 2
    assert rows_of(rom) == ["4501500", "0 OK, 20:1"]


def test_a_page_holds_the_compiled_tape_and_the_rom(build):
    build(SUM, "p.html")
    build(SUM, "p.tap")
    page = Path("p.html")
    assert game_in(page).contents.blocks == formats.read("p.tap").blocks
    assert has_rom(page)


def test_the_assembly_has_the_basic_as_comments(build):
    build(SUM, "p.asm")
    assert re.search(r"(?m)^; 20 PRINT t\nline20:", Path("p.asm").read_text())


def test_it_reports_sizes_and_a_speed_up_that_the_rom_bears_out(build):
    report = build(SUM).stdout
    size = len(formats.read("p.tap").blocks[-1]) - 2
    assert report.startswith(
        f"p.bas: {len(formats.read_listing(SUM).program)} bytes of BASIC, and {size:,} of code"
    )
    before, after = map(float, re.search(r"whole run's (\S+) s .* took (\S+) s", report).groups())
    for seconds, blocks in (
        (before, listing_blocks(formats.read_listing(SUM), b"p")),
        (after, compiled(SUM).blocks),
    ):
        assert seconds == pytest.approx(Recorder(blocks).outcome.seconds, rel=0.1, abs=0.2)


def test_what_is_left_to_the_rom_is_told_at_its_row(build):
    Path("more.bas").write_text("# a wait\n30 CLS: FOR i=1 TO 50: NEXT i\n")
    text = SUM + '#include "more.bas"'
    assert "  more.bas:2:9: it is a delay" in build(text).stdout
    assert "0 left to the ROM" in build(text, "p.tap", "--drop-delays").stdout


def test_machine_code_ends_the_compiled_run_unless_it_is_trusted(build):
    text = "5 LET n=USR @one\n" + SUM + "30 PRINT n\n#asm\none: ld bc,1\n ret\n#endasm"
    assert re.search("p.bas:1:3: USR .* the ROM runs all that comes after", build(text).stdout)
    assert "USR" not in build(text, "p.tap", "--trust-code").stdout
    assert rows_of(Recorder(formats.read("p.tap").blocks))[:2] == ["45150", "1"]


def test_it_says_where_the_trial_was_left_to_the_rom(build):
    text = SUM + '30 READ a: DATA 23627: CLS\n40 POKE a+t-t,PEEK a\n50 PRINT "done"'
    assert "left all the rest to the ROM at line 40" in build(text).stdout
    assert "all the rest" not in build(SUM).stdout


def test_several_files_make_one_tape(zxbasic):
    Path("p.bas").write_text(
        '5 STOP\n@go: LOAD ""CODE: LET t=0\n20 FOR i=0 TO 2: LET t=t+PEEK (65400+i): NEXT i: CLS: PRINT t'
    )
    Path("bytes.bin").write_bytes(b"\1\2\3")
    assert zxbasic("compile", "p.bas", "bytes.bin@65400", "--autostart", "@go", "-o", "p.tap").exit_code == 0
    assert rows_of(Recorder(formats.read("p.tap").blocks)) == ["6", "0 OK, 20:5"]


def test_a_program_of_a_tape_can_be_chosen(zxbasic):
    blocks = [
        block for text in ("10 STOP", SUM) for block in listing_blocks(formats.read_listing(text), b"part")
    ]
    Path("two.tap").write_bytes(formats.tap_bytes(blocks))
    assert zxbasic("compile", "two.tap", "--program", "2", "-o", "p.tap").stdout.startswith(
        'two.tap, "part": '
    )
    assert rows_of(Recorder(formats.read("p.tap").blocks))[0] == "45150"


def test_a_given_run_decides_what_is_compiled_when_memory_is_short(build):
    loop = (
        "{0} FOR i=1 TO 9: " + ": ".join(f"LET t=t*i-{n}*t+i" for n in (1, 2)) + ": LET t=0: NEXT i: STOP\n"
    )
    text = "1 CLEAR 31000: LET t=0: INPUT n: GO TO n\n" + "".join(map(loop.format, range(10, 40)))
    for line in (25, 39):
        assert "no room" in build(text, "p.asm", "--input", str(line)).stdout
        assert re.findall(r"(?m)^line(25|39)_2:\n(?!.*interpret)", Path("p.asm").read_text()) == [str(line)]


@pytest.mark.parametrize(
    ("text", "output", "message"),
    [
        ('10 CLS\n20 PLAY "c"', "p.tap", "p.bas:2:4: PLAY is 128 BASIC"),
        ("10 PRINT (", "p.tap", "p.bas:1:"),
        (SUM, "p.png", "the name must end in .tap, .tzx, .wav, .z80, .szx, .sna, .html, .htm or .asm"),
    ],
)
def test_a_refusal_says_why_and_writes_nothing(build, text, output, message):
    result = build(text, output)
    assert (result.exit_code, Path(output).exists()) == (2, False)
    assert message in result.stderr


def test_without_the_rom_it_makes_a_tape_but_no_snapshot(build, monkeypatch):
    monkeypatch.setattr("zxbasic.machine.memory.genuine_rom", lambda *_: None)
    assert "not measured" in build(SUM).stdout
    assert 'the extra "rom"' in build(SUM, "p.z80").stderr
    assert not Path("p.z80").exists()


def test_a_tape_of_128_basic_is_refused(zxbasic):
    Path("a.tap").write_bytes(formats.tap_bytes(listing_blocks(formats.read_listing('10 PLAY "c"'), b"a")))
    assert "a.tap: line 10:1 has PLAY" in zxbasic("compile", "a.tap", "-o", "p.tap").stderr


@pytest.mark.parametrize("file", ["p.tap", "p.z80"])
def test_what_it_writes_prints_its_text_when_run_headless(build, zxbasic, file):
    build(SUM, file)
    assert zxbasic("run", "--headless", file).stdout == "45150\n"


@pytest.mark.parametrize("start", ["", "#autostart 10\n"])
def test_a_compiled_tape_is_not_compiled_again(build, zxbasic, start):
    build(start + SUM)
    assert "compiled already" in zxbasic("compile", "p.tap", "-o", "again.tap").stdout
    assert Path("again.tap").read_bytes() == Path("p.tap").read_bytes()


def test_the_library_call_gives_the_speed_up():
    Path("p.bas").write_text(SUM)
    assert compile_files(["p.bas"], "p.tap").speed_up.ratio > 5


def test_the_trial_times_only_what_the_two_runs_have_in_common():
    same, other = (listing_blocks(formats.read_listing(f"{SUM}30 PAUSE 0: PRINT {n}"), b"p") for n in (1, 2))
    assert (measure(same, same).ratio, measure(same, same).then_differs) == (1, False)
    assert measure(same, other)[2:4] == (False, True)


def test_the_trial_is_not_misled_by_pictures_that_repeat():
    text = "10 FOR i=1 TO 60: FOR j=1 TO 7: POKE 23692,9: PRINT j: NEXT j: NEXT i"
    blocks = listing_blocks(formats.read_listing(text), b"p"), compiled(text).blocks
    assert measure(*blocks).ratio > 1.5


# run --compiled


def test_a_compiled_run_is_over_sooner(headless):
    assert headless(SUM, "--seconds", "1").stdout == ""
    assert headless(SUM, "--seconds", "1", "--compiled").stdout == "45150\n"


def test_a_report_is_told_at_its_row(headless):
    result = headless(SUM + "# a note\n30 CLS: PRINT 1/0", "--compiled")
    assert (result.exit_code, result.stderr) == (1, "6 Number too big, 30:2\np.bas:4:9: PRINT 1/0\n")


@pytest.mark.parametrize(
    ("options", "stdin"),
    [
        (["--input", "SQR 9", "--input", 'a"b', "--input", "c d"], None),
        (["--input", "3+", "--input", "3"], 'a"b\nc d\n'),
    ],
)
def test_input_is_answered_as_it_is_without_compiling(headless, options, stdin):
    assert headless(ASKING, "--compiled", *options, stdin=stdin).stdout == '3a"bc d\n6a"bc d\n'


def test_input_takes_what_is_typed_with_its_keywords_in_full(headless):
    typed = headless(ASKING, "--compiled", "--keys", "enter SQR 9; enter ab; enter c d")
    assert typed.stdout == "3abc d\n6abc d\n"
    zx = Spectrum()
    zx.load_contents(formats.Tape(compiled(ASKING).blocks, []))
    zx.type('13\b\n"\n"\n')
    assert zx.run().report.code == "0"
    assert [zx.variables[name] for name in ("n", "a$", "b$")] == [1, '"', '"']


@pytest.mark.parametrize(
    ("keys", "codes"),
    [
        ('paste "ab" ENTER', "97 98"),
        ('text CAPS+2 "ab" ENTER', "65 66"),
        ('text CAPS+2 "a"; paste "b"; text ENTER', "65 98"),
        ('text CAPS+9 "a" CAPS+9 "b" ENTER', "144 98"),
    ],
)
def test_input_obeys_pasting_caps_lock_and_graphics_as_it_does_without_compiling(headless, keys, codes):
    listing, script = '10 INPUT a$: PRINT CODE a$;" ";CODE a$(2)', f"wait 3; {keys}"
    assert headless(listing, "--keys", script).stdout == f"{codes}\n"
    assert headless(listing, "--keys", script, "--compiled").stdout == f"{codes}\n"


def test_an_input_with_no_answer_leaves_it_waiting(headless):
    result = headless(ASKING, "--compiled", stdin="")
    assert (result.exit_code, "left waiting for an answer" in result.stderr) == (3, True)


@pytest.mark.parametrize(
    ("line", "report"), [("GO TO 30", "L"), ("INPUT n", "H"), ("INPUT a$", "H"), ("INPUT LINE a$", "H")]
)
def test_break_leaves_the_variables_to_be_printed(line, report):
    zx = Spectrum()
    zx.load_contents(formats.Tape(compiled(f"{SUM}30 {line}").blocks, []))
    zx.run(max_seconds=1)
    zx.press_break()
    assert zx.resume(max_seconds=1).report.code == report
    assert (zx.variables["t"], zx.editing) == (45150, False)


@pytest.mark.parametrize("theme", ["printing", "streams", "strings"])
def test_the_printed_text_is_the_same(theme):
    text, _ = generator.program(theme, 1)
    plain, fast, tape = Spectrum(), Spectrum(), compiled(text)
    plain.enter(text)
    fast.load_contents(formats.Tape(tape.blocks, []))
    assert fast.run().output == plain.run().output


def test_load_finds_a_file_in_the_folder(headless):
    headless('10 DIM a(2): LET a(2)=42: SAVE "scores" DATA a()')
    result = headless(
        SUM + '30 LOAD "scores" DATA b(): PRINT b(2): SAVE "again" DATA b(): VERIFY "again" DATA b()',
        "--compiled",
    )
    assert ("42" in result.stdout.split(), result.stderr) == (True, "0 OK, 30:4\n")


def test_the_compilers_options_need_compiled(headless):
    assert "need --compiled" in headless(SUM, "--drop-delays").stderr


def test_a_profile_names_the_slowest_statement_and_what_it_calls(zxbasic):
    Path("p.bas").write_text("10 FOR i=1 TO 40: LET t=i+1\n20 LET s=SIN i: NEXT i")
    _, slowest, cause, *_ = zxbasic("profile", "--compiled", "p.bas").stdout.splitlines()
    assert slowest.endswith("p.bas:2  20:1  LET s=SIN i")
    assert cause.split()[0] == "sin_number"


@pytest.mark.parametrize("start", ["0", "1"])
def test_a_profile_goes_on_once_the_rom_has_taken_over(zxbasic, start):
    Path("p.bas").write_text(SUM + "30 POKE 23627,PEEK 23627\n40 FOR i=1 TO 40: LET s=SIN i: NEXT i")
    _, slowest, cause, *_ = zxbasic("profile", "--compiled", "p.bas", "--from", start).stdout.splitlines()
    assert (slowest.split()[-4:], cause.strip()) == (
        ["40:2", "LET", "s=SIN", "i"],
        "the ROM's interpreter 100%",
    )
