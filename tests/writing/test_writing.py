"""The one writer of files: whole or not at all, with a bounded number of backups."""

import errno
import os
import signal
import stat
import subprocess
import sys

import pytest

from zxbasic.errors import FileError
from zxbasic.writing import write_output, write_safely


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


def test_only_a_different_file_is_backed_up(path):
    for data in (b"2", b"2", b"3"):
        write_safely(path, data)
    write_safely(path, b"4", backup=False)
    assert contents(path) == {"a": b"4", "a.bak": b"old", "a.bak2": b"2"}


def test_the_first_and_the_latest_versions_are_kept(path):
    for number in range(1, 21):
        write_safely(path, b"%d" % number)
    latest = {f"a.bak-{age}": b"%d" % (20 - age) for age in range(1, 6)}
    assert contents(path) == {"a": b"20", "a.bak": b"old", "a.bak2": b"1", "a.bak3": b"2", **latest}


def test_a_file_and_its_backup_keep_their_permissions(path):
    path.chmod(0o640)
    write_safely(path, b"new")
    assert [stat.S_IMODE(each.stat().st_mode) for each in path.parent.iterdir()] == [0o640, 0o640]


def test_only_a_link_that_the_user_named_is_followed(path):
    (link := path.with_name("link")).symlink_to(path)
    write_output(link, b"by name")
    write_safely(link, b"by a program", backup=False)
    assert contents(path) == {"a": b"by name", "link": b"by a program"}


def test_a_loop_of_links_is_refused(tmp_path):
    (tmp_path / "loop").symlink_to("loop")
    with pytest.raises(FileError, match="loop: cannot be written"):
        write_output(tmp_path / "loop", b"new")


@pytest.mark.parametrize("data", [b"n", b"longer"])
def test_an_output_that_cannot_be_renamed_over_is_overwritten(path, monkeypatch, data):
    monkeypatch.setattr(os, "replace", failing(errno.EBUSY))
    write_output(path, data)
    assert contents(path) == {"a": data}


def test_sigterm_waits_for_the_write_and_leaves_no_temporary_file(path):
    script = f"""
import os, signal, zxbasic
os.fsync = lambda _: signal.raise_signal(signal.SIGTERM)
zxbasic.Spectrum().screenshot({str(path)!r})
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == -signal.SIGTERM
    assert list(contents(path)) == ["a"]
    assert path.read_bytes().startswith(b"\x89PNG")
