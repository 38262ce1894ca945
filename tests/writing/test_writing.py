"""The one writer of files: whole or not at all, with a bounded number of backups."""

import errno
import os
import signal
import stat
import subprocess
import sys

import pytest

from tests.systems import needs_links, needs_signals, needs_unix
from zxbasic.errors import FileError
from zxbasic.writing import backups, write_output, write_outputs, write_safely


@pytest.fixture
def path(tmp_path):
    (tmp_path / "a").write_bytes(b"old")
    return tmp_path / "a"


def contents(path):
    """Of every file in the folder."""
    return {each.name: each.read_bytes() for each in path.parent.iterdir()}


def failing(number):
    def fail(*_):
        raise OSError(number, os.strerror(number))

    return fail


@pytest.mark.parametrize("write", [write_safely, write_output])
def test_a_read_only_file_is_not_replaced(path, monkeypatch, write):
    monkeypatch.setattr(os, "access", lambda *_: False)  # a file's mode would not stop root
    with pytest.raises(FileError, match="read-only"):
        write(path, b"new")
    assert contents(path) == {"a": b"old"}


def test_a_full_disk_leaves_the_old_file(path, monkeypatch):
    monkeypatch.setattr(os, "fsync", failing(errno.ENOSPC))
    with pytest.raises(FileError, match="a: cannot be written: No space"):
        write_safely(path, b"new")
    assert contents(path) == {"a": b"old"}


@pytest.fixture
def new_run(monkeypatch):
    """Forgets what this process has written, as if another had started."""
    return lambda: monkeypatch.setattr(backups, "_histories", {})


def test_only_a_different_file_with_something_in_it_is_backed_up(path):
    path.with_name("empty").touch()
    write_output(path.with_name("empty"), b"new")
    write_output(path, b"old")
    write_safely(path, b"a cache", backup=False)
    assert contents(path) == {"a": b"a cache", "empty": b"new"}


@pytest.mark.parametrize("write", [write_safely, write_output])
def test_a_run_keeps_what_it_found_and_the_version_before_the_present(path, write):
    for data in [b"old", *(b"%d" % number for number in range(1, 21))]:
        write(path, data)
    assert contents(path) == {"a": b"20", "a.bak": b"old", "a.bak~1.19": b"19"}


def test_what_is_put_there_during_a_run_is_kept_too(path):
    write_output(path, b"1")
    path.write_bytes(b"2")
    for number in range(3, 21):
        write_output(path, b"%d" % number)
    assert sorted(contents(path).values()) == [b"19", b"2", b"20", b"old"]


def test_the_first_backup_stays_with_those_of_the_latest_nine_runs(path, new_run):
    for run in range(1, 21):
        new_run()
        write_output(path, b"half way")
        write_output(path, b"%d" % run)
    found = {f"a.bak~{run}": b"%d" % (run - 1) for run in range(12, 21)}
    assert contents(path) == {"a": b"20", "a.bak": b"old", "a.bak~20.1": b"half way", **found}


def test_large_files_have_fewer_backups(path, new_run, monkeypatch):
    monkeypatch.setattr(backups, "MOST_BYTES", 250)
    for data in (b"1" * 100, b"2" * 100, b"3" * 100, b"4" * 300):
        new_run()
        write_output(path, data)
    assert sorted(contents(path)) == ["a", "a.bak", "a.bak~3", "a.bak~4"]
    new_run()
    write_output(path, b"5")
    assert sorted(contents(path)) == ["a", "a.bak", "a.bak~5"]


def test_the_backups_of_version_0_2_are_left_alone(path, new_run):
    endings = ["", "2", "3", "-1", "-2", "-3", "-4", "-5", "-last"]
    earlier = {f"a.bak{ending}": f"kept as {ending}".encode() for ending in endings}
    for name, data in earlier.items():
        path.with_name(name).write_bytes(data)
    for number in range(60):
        if number % 3 == 0:
            new_run()
        write_output(path, b"%d" % number)
    assert earlier.items() <= contents(path).items()


def test_runs_that_take_turns_do_not_push_out_what_the_first_found(path, monkeypatch):
    path.with_name("a.bak").write_bytes(b"older")
    runs = [{} for _ in range(8)]
    for turn in range(20):
        for number, histories in enumerate(runs[: turn + 1]):
            monkeypatch.setattr(backups, "_histories", histories)
            write_output(path, b"%d by %d" % (turn, number))
    assert contents(path)["a.bak~2"] == b"old"
    assert len(contents(path)) <= 2 + 4 * len(runs)


def test_several_files_are_written_together(path):
    (path.parent / "lib").mkdir()
    write_outputs({path: b"new", path.parent / "lib/b": b"b", path.parent / "lib/../c": b"c"})
    written = {each.name: each.read_bytes() for each in path.parent.rglob("*") if each.is_file()}
    assert written == {"a": b"new", "a.bak": b"old", "b": b"b", "c": b"c"}


@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_if_any_step_fails_none_of_several_files_is_changed(path, monkeypatch, step):
    path.with_name("empty").touch()
    path.with_name("last").write_bytes(b"last")
    before, real, steps_left = contents(path), getattr(os, step), 0

    def fail_once(*arguments):
        nonlocal steps_left
        steps_left -= 1
        return (failing(errno.ENOSPC) if steps_left == -1 else real)(*arguments)

    monkeypatch.setattr(os, step, fail_once)
    for failing_step in range(6):  # there are four files and two backups
        steps_left = failing_step
        with pytest.raises(FileError, match="cannot be written: No space"):
            write_outputs({path.with_name(name): b"new" for name in ("a", "absent", "empty", "last")})
        assert contents(path) == before


@needs_unix("permissions for a group")
def test_a_file_and_its_backup_keep_their_permissions(path):
    path.chmod(0o640)
    write_safely(path, b"new")
    assert [stat.S_IMODE(each.stat().st_mode) for each in path.parent.iterdir()] == [0o640, 0o640]


@needs_links
def test_only_a_link_that_the_user_named_is_followed(path):
    (link := path.with_name("link")).symlink_to(path)
    write_output(link, b"by name")
    write_safely(link, b"by a program", backup=False)
    assert contents(path) == {"a": b"by name", "a.bak": b"old", "link": b"by a program"}


@needs_links
def test_a_loop_of_links_is_refused(tmp_path):
    (tmp_path / "loop").symlink_to("loop")
    with pytest.raises(FileError, match="loop: cannot be written"):
        write_output(tmp_path / "loop", b"new")


@pytest.mark.parametrize("data", [b"n", b"longer"])
def test_an_output_that_cannot_be_renamed_over_is_overwritten(path, monkeypatch, data):
    rename, busy = os.replace, failing(errno.EBUSY)
    monkeypatch.setattr(os, "replace", lambda old, new: (busy if new.name == "a" else rename)(old, new))
    write_output(path, data)
    assert contents(path) == {"a": data, "a.bak": b"old"}


@needs_signals
def test_sigterm_waits_for_the_write_and_leaves_no_temporary_file(path):
    script = f"""
import os, signal, zxbasic
os.fsync = lambda _: signal.raise_signal(signal.SIGTERM)
zxbasic.Spectrum().screenshot({str(path)!r})
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == -signal.SIGTERM
    assert sorted(contents(path)) == ["a", "a.bak"]
    assert path.read_bytes().startswith(b"\x89PNG")
