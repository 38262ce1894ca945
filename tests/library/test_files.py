"""`load`, and SAVE and LOAD with a tape or with folders."""

import pytest

from tests.library.machines import rows, spectrum
from zxbasic import FileError, ListingError, Spectrum, ZXBasicWarning
from zxbasic.formats import tap_bytes


def tape_of(text):
    return tap_bytes(spectrum(text).tape)


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def test_a_tape_is_told_by_its_content(tmp_path):
    path = tmp_path / "disguised.bas"
    path.write_bytes(tape_of('10 PRINT 1\nSAVE "p"'))
    zx = Spectrum()
    zx.load(path)
    assert zx.run().output == "1\n"


def test_a_program_arrives_silently_with_its_variables_and_start():
    zx = Spectrum()
    zx.load_bytes(tape_of('10 STOP\n20 PRINT a\nLET a=5: SAVE "p" LINE 20'))
    assert zx.variables["a"] == 5
    assert zx.run().output == "5\n"
    assert rows(zx)[:2] == ["5", ""]


def test_later_blocks_wait_for_load():
    zx = Spectrum()
    zx.load_bytes(tape_of('10 LOAD "" CODE\nPOKE 40000,7: SAVE "p": SAVE "c" CODE 40000,1'))
    assert zx.memory[40000] == 0
    assert zx.run().output == "\nBytes: c         \n"
    assert zx.memory[40000] == 7


def test_loading_again_starts_afresh():
    zx = spectrum("10 POKE 40000,1: LET a=1: GO TO 10")
    zx.run(max_statements=9)
    zx.load_bytes(b"20 PRINT PEEK 40000")
    assert (list(zx.lines), zx.run().output) == ([20], "0\n")


@pytest.mark.parametrize(("contents", "error"), [(None, FileError), (b"10 PRINT (", ListingError)])
def test_a_bad_file_is_named_and_changes_nothing(tmp_path, contents, error):
    path = tmp_path / "bad.bas"
    if contents:
        path.write_bytes(contents)
    zx = spectrum("10 PRINT 1")
    with pytest.raises(error, match="bad.bas"):
        zx.load(path)
    assert zx.run().output == "1\n"


def test_a_waiting_load_carries_on_when_a_tape_is_inserted():
    zx = spectrum('10 LOAD "" CODE: PRINT PEEK 40000')
    assert zx.run().status == "waiting"
    zx.load_bytes(tape_of('POKE 40000,7: SAVE "c" CODE 40000,1'))
    assert zx.resume().output.endswith("7\n")


def test_merge_adds_and_replaces_lines():
    zx = spectrum('10 PRINT 1\n30 PRINT 3\nSAVE "p"\n10\n20 PRINT 2\n30 PRINT 9\nMERGE "p"')
    assert zx.run().output == "1\n2\n3\n"


def test_save_writes_a_tape_that_another_machine_loads(tmp_path):
    spectrum('10 PRINT a\nLET a=5: SAVE "game" LINE 10', save_dir=tmp_path)
    assert names_in(tmp_path) == ["game.tap"]
    assert Spectrum(load_dir=tmp_path).enter('LOAD "game"').output.endswith("5\n")


def test_what_is_saved_can_be_verified_and_loaded_again(tmp_path):
    zx = spectrum('DIM a(1): LET a(1)=4: SAVE "n" DATA a()', save_dir=tmp_path)
    result = zx.enter('VERIFY "" DATA a(): LOAD "n" DATA b(): LOAD "n" DATA c()')
    assert (result.report.code, zx.variables["c()"]) == ("0", [4])


def test_load_finds_a_listing_by_name(tmp_path):
    (tmp_path / "Part2.bas").write_text("10 PRINT 2")
    zx = spectrum('LOAD "part2"', load_dir=tmp_path)
    assert zx.run().output == "2\n"


def test_a_listing_that_a_program_loads_starts_by_itself(tmp_path):
    (tmp_path / "part2.bas").write_text("20 PRINT 2")
    result = spectrum('10 LOAD "part2"', load_dir=tmp_path).run()
    assert (result.output[-2:], str(result.report)) == ("2\n", "0 OK, 20:1")


def test_the_autostart_line_can_be_changed():
    zx = Spectrum()
    zx.load_bytes(b"#autostart 20\n10 PRINT 1\n20 PRINT 2\n30 PRINT 3\n")
    assert zx.autostart == 20
    zx.autostart = 30
    assert zx.run().output == "3\n"


def test_save_keeps_what_it_replaces(tmp_path):
    (tmp_path / "game.tap").write_bytes(b"precious")
    spectrum('SAVE "game"', save_dir=tmp_path)
    assert (tmp_path / "game.tap.bak").read_bytes() == b"precious"


@pytest.mark.parametrize("name", ["../up", "/root", "a/b", "a\\\\b", "..", ".", "con", " ", "\\{0}\\{27}"])
def test_any_name_stays_in_the_folder_and_loads_back(tmp_path, name):
    folder = tmp_path / "saves"
    folder.mkdir()
    zx = Spectrum(save_dir=folder)
    result = zx.enter(f'POKE 40000,7: SAVE "{name}" CODE 40000,1: LOAD "{name}" CODE 50000')
    assert [path.parent for path in tmp_path.rglob("*.tap")] == [folder]
    assert (result.status, zx.memory[50000]) == ("finished", 7)


def test_load_does_not_leave_its_folder(tmp_path):
    (tmp_path / "inside").mkdir()
    (tmp_path / "out.bas").write_text("10 PRINT")
    with pytest.warns(ZXBasicWarning):
        assert Spectrum(load_dir=tmp_path / "inside").enter('LOAD "../out"').status == "waiting"


def test_a_failed_save_is_reported_and_can_be_repeated(tmp_path):
    folder = tmp_path / "missing"
    zx = spectrum('10 LET a=1: SAVE "p": PRINT a', save_dir=folder)
    with pytest.warns(ZXBasicWarning, match="missing"):
        assert str(zx.run().report) == "D BREAK - CONT repeats, 10:2"
    folder.mkdir()
    assert zx.enter("CONTINUE").output == "1\n"
    assert names_in(folder) == ["p.tap"]


def test_a_name_that_is_nowhere_waits_until_it_is_there(tmp_path):
    zx = spectrum('10 LOAD "later"', load_dir=tmp_path)
    with pytest.warns(ZXBasicWarning, match="later"):
        assert zx.run().status == "waiting"
    (tmp_path / "later.tap").write_bytes(tape_of('10 PRINT 2\nSAVE "later" LINE 10'))
    assert zx.resume().output.endswith("2\n")


def test_a_damaged_block_is_a_loading_error():
    tape = bytearray(tape_of('10 LOAD "" CODE\nSAVE "p": SAVE "c" CODE 40000,9'))
    tape[-3] ^= 1
    zx = Spectrum()
    with pytest.warns(ZXBasicWarning):
        zx.load_bytes(bytes(tape))
    assert zx.run().report.code == "R"


def test_a_program_carries_on_after_merging_lines_ahead_of_itself():
    zx = spectrum('10 PRINT 1\nSAVE "p"\n10\n50 MERGE "p": PRINT 2: STOP')
    assert str(zx.run().report) == "9 STOP statement, 50:3"


def test_a_program_saved_as_code_carries_on_after_its_save():
    saver = spectrum('10 LET a=5: SAVE "p" CODE 23552,500: PRINT AT 9,0;a')
    saver.run()
    zx = Spectrum()
    zx.load_bytes(tape_of('10 LOAD "" CODE\nSAVE "loader"') + tap_bytes(saver.tape))
    assert str(zx.run().report) == "0 OK, 10:3"
    assert (rows(zx)[9], len(zx.tape)) == ("5", 4)  # so nothing was saved again
