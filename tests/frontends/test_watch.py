from itertools import count

from zxbasic.frontends.common.watch import Watcher


def test_a_save_counts_once_and_only_when_it_has_settled(tmp_path):
    path, saves = tmp_path / "p.bas", []
    path.write_text("old")
    watcher = Watcher(path, lambda: saves.append(path.read_text()), clock=count().__next__)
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
