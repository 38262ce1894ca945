"""Snapshots that zxbasic writes: the genuine ROM carries on from them, and so does zxbasic."""

import shutil
import subprocess
from random import Random

import pytest

import zxbasic
from tests.conformance.comparison import describe
from tests.conformance.generator import THEMES, program
from tests.rom.machine import Machine
from tests.usr.bench import place
from zxbasic import formats
from zxbasic.formats.tape import Header, data_block

pytestmark = pytest.mark.filterwarnings("ignore::zxbasic.ZXBasicWarning")

ENDINGS = (".z80", ".szx", ".sna")
WAITING_CODE = "0614 76 10fd 0e07 c9"  # gives 7 after twenty frames

# The statement under test is inside a loop and two subroutines.
NESTED = """
10 RANDOMIZE 5: DIM v(9): LET s$="abcdefghij": FOR i=1 TO 2: GO SUB 100: NEXT i: PRINT "end";i: STOP
20 DEF FN f(x,y$)=x+USR 40000+LEN y$: DEF FN g(z)=2*FN f(z+1,"ab"+s$)+z: DATA USR 40000,USR 40000
100 GO SUB 200: RETURN
200 {}: LET v(i)=v(i)+i: RETURN
"""


class Viewer:
    """A front end at which nobody presses a key, so that "scroll?" and the like go on waiting."""

    has_keys = has_viewer = True

    def frame(self):
        return 1


def state(result, machine):
    return describe(result, bytes(machine.memory), machine.border, (), ())


def finished(zx, answers, start="resume"):
    zx.attach(None)
    zx.answer(*answers)
    return state(getattr(zx, start)(max_seconds=600), zx)


def on_rom(path, answers=()):
    rom = Machine(answers)
    rom.load_snapshot(path)
    return rom


def reloaded(path):
    zx = zxbasic.Spectrum()
    zx.load(path)
    return zx


def check_all_carry_on_alike(zx, path, answers=(), start="resume"):
    """Save, then finish the run on the ROM, on a machine that loads the file, and on `zx`."""
    zx.save_snapshot(path)
    rom = on_rom(path, answers)
    expected = finished(zx, answers, start)
    assert state(rom.resume(), rom) == expected
    assert finished(reloaded(path), answers, "run") == expected
    return expected


def stopped_in(statement, code=WAITING_CODE, inputs=(), **limits):
    zx = zxbasic.Spectrum(inputs)
    zx.enter(NESTED.format(statement))
    place(zx.memory, code)
    zx.attach(Viewer())
    zx.run(**limits)
    return zx


@pytest.fixture(params=ENDINGS)
def any_path(request, tmp_path):
    return tmp_path / f"saved{request.param}"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "saved.z80"


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("theme", THEMES)
def test_a_random_program_stopped_anywhere(theme, seed, tmp_path):
    random, (listing, answers) = Random(f"stop {theme} {seed}"), program(theme, 100 + seed)
    whole = zxbasic.Spectrum(answers)
    whole.enter(listing)
    whole_run = whole.run(max_seconds=600)

    given = answers[: random.randrange(8)]
    zx = zxbasic.Spectrum(unread := iter(given))
    zx.enter(listing)
    zx.attach(Viewer() if seed % 2 else None)
    result = zx.run(random.randrange(whole_run.statements), random.uniform(0, 1.5 * whole_run.seconds))
    rest = [*unread, *answers[len(given) :]]
    if result.status != "finished":
        ending = check_all_carry_on_alike(zx, tmp_path / f"saved{random.choice(ENDINGS)}", rest)["ending"]
        assert ending == str(whole_run.report or whole_run.status), listing


def test_between_any_two_statements(path):
    for count in range(20):
        check_all_carry_on_alike(stopped_in("IF i THEN PRINT i", max_statements=count), path)


@pytest.mark.parametrize("header", ["", "#autostart 20\n"])
def test_a_program_that_has_not_been_run(any_path, header):
    zx = zxbasic.Spectrum()
    zx.load_bytes(f'{header}10 PRINT "a"\n20 PRINT "b"'.encode())
    assert check_all_carry_on_alike(zx, any_path, start="run")["text"][0] == ("b" if header else "a")


def test_in_a_direct_command(path):
    for count in range(1, 11):
        zx = zxbasic.Spectrum()
        zx.enter("10 LET n=i: RETURN")
        assert zx.enter("FOR i=1 TO 2: GO SUB 10: PRINT n: NEXT i", count).status == "limit"
        check_all_carry_on_alike(zx, path)


def test_after_a_poke_to_nxtlin(path):
    zx = zxbasic.Spectrum()
    zx.enter('10 POKE 23637,PEEK 23637+9: PRINT "a"\n20 PRINT "b"\n30 PRINT "c"')
    zx.run(max_statements=1)
    assert check_all_carry_on_alike(zx, path)["text"][:2] == ["a", "c"]


def test_after_a_report(any_path):
    zx = stopped_in("BORDER 2: IF i=1 THEN STOP")
    zx.save_snapshot(any_path)
    rom, again = on_rom(any_path), reloaded(any_path)
    assert (again.run().statements, again.display, bytes(rom.memory[16384:23296])) == (0, *[zx.display] * 2)
    expected = state(zx.enter("CONTINUE"), zx)
    assert state(rom.command("CONTINUE"), rom) == state(again.enter("CONTINUE"), again) == expected


def test_the_rom_takes_keys_after_a_report(path):
    zx = zxbasic.Spectrum()
    zx.enter('LET a=5: PRINT "x"')
    zx.save_snapshot(path)
    rom = on_rom(path)
    for key in ("p", None, "a", None, "ENTER", None):
        rom.hold(*filter(None, [key]))
        rom._run_until({}, seconds=0.15)
    assert describe(zx.enter("PRINT a"), bytes(rom.memory), 7, (), ())["text"] == [
        row.rstrip() for row in zx.screen_text()
    ]


@pytest.mark.parametrize("answered", range(4))
@pytest.mark.parametrize(
    "statement",
    [
        'INPUT "a?";a;"b?";b$\'"and ";(i);LINE c$,v(1+RND*8)',
        "INPUT a,b;v(2);s$(2 TO 3)",
        'INPUT INK 2;AT 3,4;"1;";a;AT 0,0;("2,";a);b;c;"";d',
    ],
)
def test_in_input(path, statement, answered):
    answers = [str(n) for n in range(11, 19)]
    zx = stopped_in(statement, inputs=answers[:answered], max_seconds=3)
    assert zx.editing
    zx.type("99")
    zx.resume(max_seconds=0.1)
    zx.save_snapshot(path)
    assert reloaded(path).run().status == "waiting"
    check_all_carry_on_alike(zx, path, answers[answered:])


@pytest.mark.parametrize(("answers", "question"), [([], "Name 1? "), (["x"], "Age 1? ")])
def test_the_question_is_known_after_loading(path, answers, question):
    stopped_in('INPUT "Name ";(i);"? ";n$;"Age ";(i);"? ";a', inputs=answers, max_seconds=1).save_snapshot(
        path
    )
    zx = reloaded(path)
    assert (zx.run().status, zx.question) == ("waiting", question)


def test_in_pause(any_path):
    zx = stopped_in("IF i=1 THEN PAUSE 100", max_seconds=1.5)
    zx.save_snapshot(any_path)
    began, rom, again = zx.seconds, on_rom(any_path).resume(), reloaded(any_path).run()
    check_all_carry_on_alike(zx, any_path)
    assert [rom.seconds, again.seconds] == pytest.approx([zx.seconds - began] * 2, abs=0.03)


def test_frames_keep_their_phase(path):
    zx = zxbasic.Spectrum()
    zx.enter("10 DIM f(40): FOR i=1 TO 40: LET f(i)=PEEK 23672: NEXT i")
    zx.run(max_seconds=0.05)
    zx.save_snapshot(path)
    assert finished(reloaded(path), (), "run") == finished(zx, ())


def test_in_pause_0(path):
    stopped_in("PAUSE 0", max_seconds=1).save_snapshot(path)
    rom, again = on_rom(path), reloaded(path)
    assert (rom.resume().status, again.run().status) == ("waiting", "waiting")
    rom.hold("a")
    again.hold("a")
    assert state(rom.resume(), rom) == state(again.resume(), again)


@pytest.mark.parametrize(
    "statement",
    [
        "FOR j=1 TO 30: PRINT j: NEXT j",
        "FOR j=1 TO 30: PRINT: NEXT j",
        "FOR j=1 TO 30: PRINT PAPER 5;j'',RND;\"x\",: NEXT j",
        "FOR j=1 TO 50: PRINT ,;: NEXT j",
        "FOR j=1 TO 50: PRINT TAB 9;TAB 3;j;: NEXT j",
        "FOR j=1 TO 30: PRINT s$+CHR$ 245+CHR$ 16+CHR$ 2+s$+CHR$ 13+s$;CHR$ 246;: NEXT j",
        'PRINT AT 21,31;"x";CHR$ 9;"y"',
        "DIM l$(900): PRINT PAPER 1;l$;i",
        "IF i=1 THEN DIM l$(30000): PRINT PAPER 1;l$",
        'FOR j=1 TO 30: INPUT #2;"row ";(j)\': NEXT j',
        *(f"PRINT AT {row},0;: POKE 23692,1: LIST 20" for row in (14, 17, 18, 19, 21)),
        "PRINT AT 21,0: POKE 23692,1: LIST 20",
    ],
)
def test_at_scroll(path, statement):
    zx = stopped_in(f"POKE 23692,1: {statement}", max_seconds=4)
    assert zx.screen_text()[23].startswith("scroll?")
    zx.save_snapshot(path)
    again, rom = reloaded(path), on_rom(path)
    again.attach(Viewer())
    again.run(max_seconds=1)
    rom._run_until({}, seconds=0.2)
    assert again.display == bytes(rom.memory[16384:23296]) == zx.display
    check_all_carry_on_alike(again, path)
    check_all_carry_on_alike(zx, path)


def test_in_load(path):
    blocks = [Header(3, b"c".ljust(10), 2, 16384, 0).block(), data_block(b"ab")]
    stopped_in('IF i=1 THEN LOAD "" CODE', max_seconds=1).save_snapshot(path)
    rom, again = on_rom(path), reloaded(path)
    assert again.run().status == "waiting"
    rom.tape.extend(blocks)
    again.insert_tape(blocks)
    assert state(rom.resume(), rom) == state(again.resume(), again)
    assert again.display[:2] == b"ab"


@pytest.mark.parametrize("statement", ['SAVE "s" CODE 0,1', "BEEP 2,0"])
def test_in_other_waits(path, statement):
    check_all_carry_on_alike(stopped_in(statement, max_seconds=1), path)


@pytest.mark.parametrize("seconds", [0.3, 0.7])
@pytest.mark.parametrize(
    "statement",
    [
        "RANDOMIZE USR 40000",
        "LET a=USR 40000",
        'PRINT INK 2;"a";RND;USR 40000;"b"',
        "LET v(3+i)=RND+2*(i+USR 40000)",
        "LET a=USR 40000*10+USR 40000",
        'LET a$=s$+"x"+STR$ USR 40000+s$(USR 40000)',
        "LET v(USR 40000)=i",
        "IF USR 40000 THEN PRINT i",
        "GO SUB 300+USR 40000: RETURN\n310 PRINT i",
        "POKE 16384+i,USR 40000",
        "PRINT FN g(i)",
        'PRINT 1+VAL ("2+"+CHR$ 192+"40000")',
        "READ a",
        "FOR j=1 TO USR 40000 STEP 3: PRINT j: NEXT j",
    ],
)
def test_in_machine_code(path, statement, seconds):
    zx = stopped_in(statement, max_seconds=seconds)
    assert zx.snapshot().registers["pc"] in range(40000, 40008)
    check_all_carry_on_alike(zx, path)


def test_in_machine_code_with_a_stack_of_its_own(any_path):
    code = "ed73009d 3100a0 0614 c5 76 c1 10fb ed7b009d 0e07 c9"
    check_all_carry_on_alike(stopped_in("PRINT USR 40000", code, max_seconds=0.3), any_path)


def test_in_a_game_that_has_no_use_for_basic(path):
    wipe_then_count = "f3 31ffff 21005c 11015c 01ff03 3655 edb0 210040 34 18fd"
    zx = stopped_in("RANDOMIZE USR 40000", wipe_then_count, max_seconds=0.5)
    zx.save_snapshot(path)
    assert formats.read(path).ram == zx.memory[16384:]
    rom = on_rom(path)
    assert rom.resume(max_seconds=0.1).status == "limit"
    assert rom.memory[16385:] == zx.memory[16385:]


def test_an_interrupt_routine_goes_on(path):
    zx = stopped_in("RANDOMIZE USR 40000: PAUSE 50", "3e9d ed47 ed5e c9", max_statements=1)
    place(zx.memory, "00a0", 0x9DFF)
    place(zx.memory, "e5 2100b0 34 e1 c33800", 0xA000)
    zx.resume(max_seconds=0.5)
    zx.save_snapshot(path)
    rom, again = on_rom(path), reloaded(path)
    rom.resume(max_seconds=0.2)
    again.run(max_seconds=0.2)
    assert rom.memory[0xB000] == again.memory[0xB000] == zx.memory[0xB000] + 10


@pytest.mark.parametrize("statement", ["PRINT i", "PAUSE 50", "INPUT a", "BEEP 1,0", "PRINT USR 40000"])
def test_the_machine_is_not_disturbed(path, statement):
    saved, left_alone = (stopped_in(statement, max_seconds=0.05) for _ in range(2))
    for _ in range(5):
        saved.save_snapshot(path)
        assert saved.resume(max_seconds=0.1) == left_alone.resume(max_seconds=0.1)
    assert bytes(saved.memory) == bytes(left_alone.memory)


@pytest.mark.parametrize("statement", ["PRINT i", "PAUSE 50", "INPUT a", "POKE 23692,1: PRINT AT 21,0;''i"])
def test_without_the_extra(path, monkeypatch, statement):
    monkeypatch.setattr("zxbasic.machine.memory.genuine_rom", lambda name=None: None)
    check_all_carry_on_alike(stopped_in(statement, max_statements=9, max_seconds=0.5), path, ["1", "2"])


def test_a_loaded_snapshot_is_saved_as_it_was_but_for_pokes(path, tmp_path):
    stopped_in("PRINT USR 40000", max_seconds=0.3).save_snapshot(path)
    original, zx = formats.read(path), reloaded(path)
    assert zx.snapshot() == original
    zx.memory[50000] = 9
    assert zx.snapshot().ram[50000 - 16384] == 9


@pytest.mark.skipif(not shutil.which("snapconv"), reason="needs Fuse's utilities")
def test_the_rom_carries_on_from_what_fuse_makes_of_it(any_path, tmp_path):
    zx, converted = stopped_in("INPUT a,b", inputs=["1"], max_seconds=1), tmp_path / "converted.szx"
    zx.save_snapshot(any_path)
    subprocess.run(["snapconv", any_path, converted], check=True)
    rom = on_rom(converted, "234")
    assert state(rom.resume(), rom) == finished(zx, "234")


def test_a_bad_name_leaves_no_file(tmp_path):
    with pytest.raises(zxbasic.FileError, match="must end in"):
        zxbasic.Spectrum().save_snapshot(tmp_path / "game.txt")
    assert not list(tmp_path.iterdir())


def test_a_go_sub_from_a_line_above_9999_returns_after_a_snapshot(tmp_path):
    zx = zxbasic.Spectrum()
    zx.load_bytes(b'#verbatim\n10 GO TO 12000\n20 PAUSE 50: RETURN\n12000 GO SUB 20: PRINT "back"\n')
    zx.run(max_seconds=0.5)
    zx.save_snapshot(tmp_path / "a.z80")
    zx = zxbasic.Spectrum()
    zx.load(tmp_path / "a.z80")
    assert zx.run().output == "back\n"


@pytest.mark.parametrize(
    "listing",
    [
        "10 PRINT 1: BEEP 1,0",
        "10 BEEP 1,0: : ",
        "10 PRINT 1\n20 IF 1 THEN BEEP 1,0\n30 :",
        "10 PRINT 1: PAUSE 50",
        '10 PRINT 1: SAVE "x" CODE 0,1',
    ],
)
def test_the_report_of_a_last_statement_is_kept(tmp_path, listing):
    zx = zxbasic.Spectrum()
    zx.enter(listing)
    assert zx.run(max_seconds=0.5).status == "limit"
    assert not check_all_carry_on_alike(zx, tmp_path / "a.z80")["ending"].endswith(" 0:1")


def test_the_report_of_a_last_tune_is_kept(tmp_path):
    zx = zxbasic.Spectrum(model="128")
    zx.enter('10 CLS : PLAY "9c"')
    assert zx.run(max_seconds=0.5).status == "limit"
    zx.save_snapshot(tmp_path / "a.z80")
    assert str(reloaded(tmp_path / "a.z80").run().report) == "0 OK, 10:2"


@pytest.mark.parametrize("ending", [".z80", ".szx"])
def test_a_48k_keeps_its_sound_chip(tmp_path, ending):
    zx, heard = zxbasic.Spectrum(), []
    zx.enter("10 OUT 65533,0: OUT 49149,99: OUT 65533,8: PAUSE 0: OUT 49149,15")
    zx.run()
    zx.save_snapshot(tmp_path / f"a{ending}")
    later = zxbasic.Spectrum(skip_waits=True)
    later.listen(heard.append)
    later.load(tmp_path / f"a{ending}")
    later.run()
    assert (later.model, heard[-1].registers[0], heard[-1].registers[8]) == ("48", 99, 15)
