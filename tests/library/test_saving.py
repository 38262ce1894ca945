"""SAVE to a folder costs the user no other file, and LOAD gets back what was saved."""

import os
import subprocess
import sys

import pytest

from tests.library.machines import spectrum
from tests.systems import needs_links, needs_names_in_their_own_case
from zxbasic import Spectrum, ZXBasicWarning
from zxbasic.formats import read, tap_bytes
from zxbasic.formats.tape import Header

SAVED_BY_0_1 = {  # one byte each, 1 to 5, under the names lev:1, Hi, HI, con and £.
    "HI.tap": "13000003484920202020202020200100409c00805f0300ff03fc",
    "Hi.tap": "13000003486920202020202020200100409c00807f0300ff02fd",
    "__.tap": "13000003602e20202020202020200100409c0080100300ff05fa",
    "_con.tap": "13000003636f6e202020202020200100409c00801c0300ff04fb",
    "lev_1.tap": "130000036c65763a3120202020200100409c00800a0300ff01fe",
}
GAME = """10 PRINT 1
DIM h(1): SAVE "game": SAVE "game" SCREEN$: SAVE "game" CODE 30000,5: SAVE "game" CODE 40000,5
SAVE "game" DATA h(): SAVE "other" DATA h()"""


def save(folder, name, value, address=40000):
    spectrum(f'POKE {address},{value}: SAVE "{name}" CODE {address},1', save_dir=folder)


def load(folder, name):
    return spectrum(f'LOAD "{name}" CODE 50000', load_dir=folder).memory[50000]


@pytest.fixture
def game(tmp_path):
    (tmp_path / "game.tap").write_bytes(tap_bytes(spectrum(GAME).tape))
    return tmp_path / "game.tap"


@pytest.mark.parametrize(
    ("form", "replaced"),
    [("", 0), ("SCREEN$", 1), ("CODE 40000,9", 3), ("DATA h()", 4), ("DATA i()", 4), ("CODE 50000,1", 6)],
)
def test_save_changes_one_file_on_the_tape(game, form, replaced):
    before = read(game).blocks
    spectrum(f'PLOT 0,0: DIM h(2): DIM i(2): SAVE "game" {form}', save_dir=game.parent)
    after = read(game).blocks
    header, data = after[2 * replaced : 2 * replaced + 2]
    assert after == [*before[: 2 * replaced], header, data, *before[2 * replaced + 2 :]]
    assert Header.parse(header).name == b"game      "
    assert data not in before


def test_two_arrays_saved_under_one_name_load_in_turn(tmp_path):
    spectrum('DIM a(1): DIM b(2): SAVE "n" DATA a(): SAVE "n" DATA b()', save_dir=tmp_path)
    zx = spectrum('LOAD "n" DATA c(): LOAD "n" DATA d()', load_dir=tmp_path)
    assert (zx.variables["c()"], zx.variables["d()"]) == ([0], [0, 0])


def test_load_does_not_find_an_older_copy_on_the_inserted_tape(game):
    zx = Spectrum(save_dir=game.parent, load_dir=game.parent)
    zx.load(game)
    zx.enter('DIM h(1): LET h(1)=7: SAVE "game" DATA h(): LOAD "game" DATA i()')
    assert zx.variables["i()"] == [7]


def test_a_tape_that_is_cut_short_keeps_all_that_it_had(game):
    game.write_bytes(before := game.read_bytes()[:-3])
    save(game.parent, "game", 9, address=50000)
    added = tap_bytes(spectrum('POKE 50000,9: SAVE "game" CODE 50000,1').tape)
    assert game.read_bytes().replace(added, b"") == before
    with pytest.warns(ZXBasicWarning, match="cut short"):
        (zx := Spectrum()).load(game)
    assert added in tap_bytes(zx.tape)


@pytest.mark.parametrize(
    "names", [("a:1", "a/1", "a_1"), ("Map", "MAP", "map"), (" x", "x"), ("con", "_con")]
)
def test_names_that_would_share_a_file_stay_apart(tmp_path, names):
    for value, name in enumerate(names, 1):
        save(tmp_path, name, value)
    assert [load(tmp_path, name) for name in names] == list(range(1, len(names) + 1))
    assert len({file.lower() for file in os.listdir(tmp_path)}) == len(os.listdir(tmp_path))


def test_a_name_that_was_not_saved_is_not_mistaken_for_one_like_it(tmp_path):
    save(tmp_path, "a:1", 1)
    with pytest.warns(ZXBasicWarning, match="a/1"):
        assert Spectrum(load_dir=tmp_path).enter('LOAD "a/1" CODE').status == "waiting"


def test_verify_with_no_name_checks_the_file_just_saved(tmp_path):
    zx = spectrum('SAVE "a:1" CODE 40000,1: POKE 40000,1: SAVE "a/1" CODE 40000,1', save_dir=tmp_path)
    assert zx.enter('VERIFY "" CODE').report.code == "0"


@needs_names_in_their_own_case
def test_files_saved_by_version_0_1_load_and_can_be_saved_again(tmp_path):
    for file, data in SAVED_BY_0_1.items():
        (tmp_path / file).write_bytes(bytes.fromhex(data))
    names = ["lev:1", "Hi", "HI", "con", "£."]
    assert [load(tmp_path, name) for name in [*names, "lev_1", "LEV:1"]] == [1, 2, 3, 4, 5, 1, 1]
    save(tmp_path, "lev/1", 8)
    save(tmp_path, "HI", 9)
    assert [load(tmp_path, name) for name in [*names, "lev/1"]] == [1, 2, 9, 4, 5, 8]


def test_saving_in_a_loop_keeps_earlier_backups_and_the_file_that_was_there(game):
    earlier = {game.with_name(f"game.tap.bak{number}"): b"%r" % number for number in ["", *range(2, 30)]}
    for path, data in earlier.items():
        path.write_bytes(data)
    original = game.read_bytes()
    spectrum('DIM h(1): FOR i=1 TO 20: LET h(1)=i: SAVE "game" DATA h(): NEXT i', save_dir=game.parent)
    assert {path: path.read_bytes() for path in earlier} == earlier
    assert len(os.listdir(game.parent)) == len(earlier) + 3
    assert game.with_name("game.tap.bak~2").read_bytes() == original


@pytest.mark.parametrize("is_same_machine", [False, True])
def test_an_unchanged_save_and_then_a_loop_keep_the_tape_from_before_the_run(tmp_path, is_same_machine):
    zx = spectrum('FOR i=1 TO 9: POKE 40000,i: SAVE "hi" CODE 40000,1: NEXT i', save_dir=tmp_path)
    found = (tmp_path / "hi.tap").read_bytes()
    zx = zx if is_same_machine else Spectrum(save_dir=tmp_path)
    zx.enter('LOAD "hi" CODE: FOR i=9 TO 30: POKE 40000,i: SAVE "hi" CODE 40000,1: NEXT i')
    assert found in [path.read_bytes() for path in tmp_path.iterdir()]


def test_two_machines_that_save_in_turn_keep_the_tape_that_was_there(game):
    for ending in (".bak", ".bak2", ".bak3"):
        game.with_name(game.name + ending).write_bytes(b"earlier")
    found, machines = game.read_bytes(), [Spectrum(save_dir=game.parent) for _ in range(2)]
    for score in range(30):
        machines[score % 2].enter(f'POKE 40000,{score}: SAVE "game" CODE 40000,5')
    assert found in [path.read_bytes() for path in game.parent.iterdir()]


@pytest.mark.parametrize(("method", "name"), [("screenshot", "a.png"), ("save_snapshot", "a.z80")])
def test_the_library_keeps_the_file_that_it_replaces(tmp_path, method, name):
    (tmp_path / name).write_bytes(b"precious")
    for colour in range(8):
        getattr(spectrum(f"BORDER {colour}"), method)(tmp_path / name)
    assert (tmp_path / f"{name}.bak").read_bytes() == b"precious"


@needs_links
def test_save_does_not_write_through_a_link(game):
    (folder := game.parent / "saves").mkdir()
    (folder / "game.tap").symlink_to(game)
    before = game.read_bytes()
    save(folder, "game", 1)
    assert (game.read_bytes(), sorted(os.listdir(game.parent))) == (before, ["game.tap", "saves"])


def test_two_processes_saving_on_one_tape_lose_nothing(tmp_path):
    script = """
import sys, zxbasic
zx = zxbasic.Spectrum(save_dir=sys.argv[1])
print(flush=True), input()
sys.exit(int(zx.enter(f'FOR i=1 TO 25: SAVE "n"+CHR$ (i+{sys.argv[2]}) CODE 0,1: NEXT i').report.code))
"""
    commands = [[sys.executable, "-c", script, tmp_path, first_code] for first_code in ("0", "130")]
    savers = [subprocess.Popen(each, stdin=subprocess.PIPE, stdout=subprocess.PIPE) for each in commands]
    for saver in savers:
        saver.stdout.readline()
    for saver in savers:
        os.write(saver.stdin.fileno(), b"\n")
    for saver in savers:
        saver.communicate()
    assert [saver.returncode for saver in savers] == [0, 0]
    assert sum(len(read(tape).blocks) for tape in tmp_path.glob("*.tap")) == 2 * 50


def test_each_load_reads_only_its_own_headers(tmp_path, monkeypatch):
    zx = spectrum("FOR i=1 TO 100: SAVE STR$ i CODE 0,1: NEXT i", load_dir=tmp_path)
    parse, calls = Header.parse, []
    monkeypatch.setattr(Header, "parse", lambda block: calls.append(block) or parse(block))
    assert zx.enter("FOR i=1 TO 100: LOAD STR$ i CODE 40000: NEXT i").report.code == "0"
    assert len(calls) < 1000
