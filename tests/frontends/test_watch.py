from itertools import count

import zxbasic
from zxbasic.frontends.project.watch import Watcher


def test_a_save_counts_once_and_only_when_it_has_settled(tmp_path):
    path, saves = tmp_path / "p.bas", []
    path.write_text("old")
    watcher = Watcher(lambda: [str(path)], lambda: saves.append(path.read_text()), clock=count().__next__)
    watcher.frame()
    path.unlink()
    watcher.frame()
    watcher.frame()
    path.write_text("half")
    watcher.frame()
    path.write_text("half and the rest")
    for _ in range(5):
        watcher.frame()
    assert saves == ["half and the rest"]


def test_a_file_that_joins_the_list_counts_from_then_on(tmp_path):
    files, saves = [], []
    watcher = Watcher(lambda: map(str, files), lambda: saves.append(1), clock=count().__next__)
    for text, expected in (("first", []), ("the second", [1])):
        files[:] = [tmp_path / "level.tap"]
        files[0].write_text(text)
        for _ in range(3):
            watcher.frame()
        assert saves == expected


def test_a_file_that_the_program_saves_is_not_among_those_that_it_loads(tmp_path):
    (tmp_path / "level.bas").write_text("50 DATA 1")
    zx = zxbasic.Spectrum(save_dir=tmp_path, load_dir=tmp_path)
    report = zx.enter('DIM h(1): SAVE "scores" DATA h(): LOAD "scores" DATA h(): MERGE "level"').report
    assert (report.code, zx.loaded_files) == ("0", [str(tmp_path / "level.bas")])
