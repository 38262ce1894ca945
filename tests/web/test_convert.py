"""What `convert` puts in a game page."""

import base64
import gzip
import pickle
import re
from pathlib import Path

import pytest

from tests.games.playing import PROGRAMS
from zxbasic import Spectrum, formats
from zxbasic.analysis import needs
from zxbasic.analysis.statements import statements_of
from zxbasic.formats.tape import Header
from zxbasic.frontends.web import pages
from zxbasic.frontends.web.pad import pad_keys
from zxbasic.machine.memory import genuine_rom


def file_in(page, name):
    packed = re.search(f'id="file:{name}" value="([^"]*)"', Path(page).read_text("utf-8"))[1]
    return gzip.decompress(base64.b64decode(packed))


def game_in(page):
    return pickle.loads(file_in(page, "game"))


def has_rom(page):
    text = Path(page).read_text("utf-8")
    assert ('id="file:roms"' in text) == ("z80-emulator@" in text)
    return 'id="file:roms"' in text


@pytest.fixture
def convert(zxbasic):
    def convert(listing, *options):
        Path("p.bas").write_text(listing)
        return zxbasic("convert", "p.bas", "-o", "p.html", *options)

    return convert


def statements(listing):
    return statements_of(formats.read_listing(listing).program)


def test_the_default_page_is_small_and_needs_no_npm(convert, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert convert("10 PRINT 1").output == ""
    page = Path("p.html").read_text("utf-8")
    assert len(page) < 1_000_000
    assert f"/npm/pyodide@{pages.pinned_versions()['pyodide']}/" in page


def test_an_npm_in_the_current_folder_is_not_run(convert, monkeypatch, tmp_path):
    """Windows looks there first, and the folder may be a download."""
    monkeypatch.setenv("PATH", ".")
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: tmp_path / "cache")
    for name in "npm", "npm.cmd":
        Path(name).touch(0o755)
    assert "npm is needed" in convert("10 PRINT 1", "--offline").stderr


@pytest.mark.parametrize(
    ("npm", "said"), [(None, "npm is needed"), ("echo no route >&2; exit 1", "no route")]
)
def test_offline_says_what_is_wrong_with_npm(convert, monkeypatch, tmp_path, npm, said):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: tmp_path / "cache")
    if npm:
        Path("npm").write_text(f"#!/bin/sh\n{npm}\n")
        Path("npm.cmd").write_text("@echo off\n" + npm.replace("; ", "\n"))
        Path("npm").chmod(0o755)
    result = convert("10 PRINT 1", "--offline")
    assert (result.exit_code, said in result.stderr) == (2, True)
    assert not Path("p.html").exists()
    assert not list(tmp_path.glob("cache/npm/*"))


@pytest.mark.parametrize(
    "options", [["-o", "p.tap", "--offline"], ["--pad", "q,a,o"], ["--pad", "q,a,o,p,F1"]]
)
def test_a_bad_option_is_refused(convert, options):
    assert convert("10 PRINT 1", *options).exit_code == 2


def test_files_that_are_loaded_by_name_come_along(zxbasic):
    zxbasic("convert", str(PROGRAMS / "rubik.bas"), "-o", "rubik.html")
    game = game_in("rubik.html")
    assert (list(game.tapes), game.options.currah, game.options.kempston) == (["rubikgame.tap"], True, False)


def test_assets_come_along_without_the_authors_paths_or_comments(zxbasic, tmp_path):
    Path("private.bin").write_bytes(b"\1\2\3")
    Path("p.bas").write_text('#code "private.bin" 60000\n# a private remark\n10 PRINT PEEK 60002')
    zxbasic("convert", str(tmp_path / "p.bas"), "-o", "p.html")
    game, zx = game_in("p.html"), Spectrum()
    zx.load_contents(game.contents)
    assert zx.run().output == "3\n"
    assert not re.search(rb"private|" + re.escape(tmp_path.name.encode()), pickle.dumps(game))


@pytest.mark.parametrize("ending", ["tap", "tzx", "z80"])
def test_any_file_that_runs_makes_a_page(zxbasic, ending):
    Path("p.bas").write_text('10 PRINT "here"')
    zxbasic("convert", "p.bas", "-o", f"p.{ending}")
    assert zxbasic("convert", f"p.{ending}", "-o", "p.html").output == ""
    zx = Spectrum()
    zx.load_contents(game_in("p.html").contents)
    assert zx.run().output == "here\n"


def test_the_options_overrule_the_program(convert):
    convert(
        '10 LET s$="a"\n20 PRINT IN 31',
        "--no-currah",
        "--no-kempston",
        "--pad",
        "0,9,2,1,space",
        "--autostart",
        "20",
    )
    game = game_in("p.html")
    assert (game.options.currah, game.options.kempston) == (False, False)
    assert (game.pad, game.contents.autostart) == (("0", "9", "2", "1", "SPACE"), 20)


def test_a_usr_is_found_inside_val():
    lines = (
        '10 PRINT VAL "\\{USR}4e4"',
        '20 LET a$="\\{USR}"+"4e4"',
        "30 PRINT VAL a$",
        '40 PRINT VAL "4e4"',
    )
    assert needs.lines_with_machine_code(formats.read_listing("\n".join(lines))) == [10, 30]


def test_without_the_rom_only_a_usr_that_needs_a_z80_is_warned_of(convert, monkeypatch):
    monkeypatch.setattr("zxbasic.frontends.web.game.genuine_rom", lambda: None)
    warned = convert('10 POKE USR "a",1: PRINT USR 0\n20 LET a=USR 4e4+USR a\n30 PRINT USR a').stderr
    assert 'lines 20, 30 have a USR, where the page will stop: install zxbasic with the extra "rom"' in warned
    assert not has_rom("p.html")


@pytest.mark.parametrize(
    ("listing", "is_needed"),
    [
        ("10 RANDOMIZE USR 40000", True),
        ('10 PRINT VAL "\\{USR}4e4"', True),
        ('10 INPUT n: PRINT VAL ("\\{PEEK}"+STR$ n)', True),
        ("10 DEF FN p(a)=PEEK a\n20 PRINT FN p(INT (RND*9))", True),
        ("10 INPUT a: PRINT PEEK a", True),
        ("10 PRINT PEEK 15615", True),
        ("10 POKE 23739,0: POKE 23740,200", True),
        ("10 POKE 23613,PEEK 23730-5", True),
        ("10 POKE 23607,0", True),
        ("10 POKE 23676,1", True),
        ("10 INPUT a: POKE a,0", True),
        ("10 CLEAR 39999: POKE 39997,80", True),
        ("10 POKE 23760,192", True),
        ('10 SAVE "rom" CODE 0,100', True),
        ('10 LOAD "all" CODE 23552', True),
        ('10 FOR i=0 TO 7: POKE USR "a"+i,PEEK (15616+i): NEXT i: RANDOMIZE USR 0', False),
        ("10 POKE 23692,255: POKE 23658,8: PRINT PEEK 23672,PEEK 23560", False),
        ("10 POKE 23606,0: POKE 23607,249: POKE 23607,60", False),
        ('10 LOAD "font" CODE 64000: SAVE "picture" SCREEN$', False),
        ("10 INPUT a$: PRINT VAL a$: REM \\{USR}1", False),
    ],
)
def test_whether_a_program_may_need_the_rom(listing, is_needed):
    assert needs.may_need_rom(formats.read_listing(listing)) == is_needed


def test_a_page_holds_the_rom_only_if_some_part_may_need_it(convert, monkeypatch):
    pytest.importorskip("skoolkit")
    monkeypatch.setenv("PATH", "")
    Path("part.bas").write_text("10 PRINT PEEK 23672")
    convert('10 LOAD "part"')
    assert not has_rom("p.html")
    Path("part.bas").write_text("10 PRINT USR 7962")
    assert "USR" not in convert('10 LOAD "part"').stderr
    assert has_rom("p.html")
    assert genuine_rom() in file_in("p.html", "roms")
    assert b"import skoolkit" not in file_in("p.html", "python")


def test_a_merged_part_may_be_given_any_address(convert):
    pytest.importorskip("skoolkit")
    Path("part.bas").write_text("100 LET a=30000\n110 PRINT PEEK a")
    convert('10 MERGE "part": LET a=0: GO TO 110')
    assert has_rom("p.html")


def test_a_snapshot_takes_the_rom(zxbasic):
    pytest.importorskip("skoolkit")
    Path("p.bas").write_text("10 PRINT 1")
    zxbasic("convert", "p.bas", "-o", "p.z80")
    zxbasic("convert", "p.z80", "-o", "p.html")
    assert has_rom("p.html")


@pytest.mark.parametrize(
    ("listing", "speaks"),
    [
        ('10 LET s$="he(ll)(oo)"', True),
        ('10 READ s$\n20 IF s$(1)<>"*" THEN GO TO 20', True),
        ("10 LET keys=0: INPUT s$: PRINT LEN s$", True),
        ('10 LET s$="   ": PRINT s$', False),
        ('10 LET keys=0: LET s$="x": PRINT s$;keys', False),
        ("10 LET keys=0", False),
    ],
)
def test_speech_is_told_from_the_program(listing, speaks):
    assert needs.speaks(statements(listing)) == speaks


@pytest.mark.parametrize(
    ("listing", "up"),
    [
        ((PROGRAMS / "runaway.bas").read_text("utf-8"), "q"),
        ('10 LET k$="WASD "', "w"),
        ('10 PRINT INKEY$="o",INKEY$="p"', "q"),
        ('10 PRINT "a quite ordinary phrase"', "7"),
    ],
    ids=["runaway", "a list", "left and right", "no keys"],
)
def test_the_gamepad_gets_the_programs_keys(listing, up):
    assert pad_keys(statements(listing))[0] == up


@pytest.mark.parametrize(
    ("listing", "keys"),
    [
        ((PROGRAMS / "moon.bas").read_text("utf-8"), "0 9 2 1 3 4"),
        (
            '10 PLOT x,y: LET x=x+(INKEY$="x")-(INKEY$="z" AND x>0): LET y=y-2*(INKEY$="m")+2*(INKEY$="k")',
            "k m z x SPACE",
        ),
        (
            "10 LET k=CODE INKEY$: IF k=78 THEN LET d=-1\n20 IF k=77 THEN LET d=1\n30 IF k=81 THEN STOP\n"
            "40 IF k=70 THEN GO SUB 90\n50 LET c=c+d: PRINT AT 9,c+1;1",
            "a b n m f",
        ),
        ('10 PRINT AT y,0: LET y=y+(INKEY$="z" OR INKEY$="6")-(INKEY$="a" OR INKEY$="7")', "7 6 5 8 0"),
        ('10 PRINT AT 0,x: LET x=x+(d$="E")-(d$="W")', "7 6 5 8 0"),
    ],
    ids=["moon", "sums, with y upwards", "codes and a speed", "a usual set too", "not keys"],
)
def test_the_gamepad_gets_the_keys_that_move_something(listing, keys):
    assert pad_keys(statements(listing)) == tuple(keys.split())


def test_each_file_that_is_not_found_is_warned_of_once(convert):
    Path("part.bas").write_text('5 MERGE "extra"')
    warned = convert(
        '10 LOAD "hi" DATA h(): LOAD "hi" DATA h()\n20 LOAD "part" CODE: LOAD "part"\n30 SAVE "hi" DATA h()'
    ).stderr
    assert re.findall(r"line (\d+) has a (.*?), which is not", warned) == [
        ("10", 'LOAD of number array "hi"'),
        ("20", 'LOAD of bytes "part"'),
        ("5", 'MERGE of program "extra"'),
    ]


def test_a_load_of_the_next_file_is_warned_of_if_there_is_no_tape(convert):
    assert 'LOAD of bytes ""' in convert('10 LOAD "" CODE').stderr


@pytest.mark.parametrize(
    ("loads", "kinds"),
    [('LOAD "zap"', [0]), ('LOAD "zap" DATA h()', [1]), ('LOAD "zap" DATA h(): LOAD "zap"', [1, 0])],
)
def test_a_listing_and_a_tape_of_scores_may_share_a_name(convert, loads, kinds):
    zx = Spectrum(save_dir=".")
    zx.hold("y")
    zx.enter('DIM h(1): SAVE "zap" DATA h()')
    Path("zap.bas").write_text("10 PRINT 1")
    convert(f"10 {loads}")
    blocks = formats.read_bytes(game_in("p.html").tapes["zap.tap"], "zap.tap").blocks
    assert [Header.parse(block).kind for block in blocks[::2]] == kinds


def test_the_credits_have_pythons_notice_and_say_what_was_changed(convert):
    convert("10 PRINT 1")
    credits = re.search("<!--(.*?)-->", Path("p.html").read_text("utf-8"), re.S)[1]
    assert "unmodified" not in credits
    for words in ("python_stdlib.zip", "2001 Python Software Foundation", "PSF SHALL NOT BE", "Emscripten"):
        assert words in credits
