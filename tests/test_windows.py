"""Windows, simulated: what its pipes, its shell and pygame's clipboard would give us."""

import io
import sys
from pathlib import Path
from types import SimpleNamespace

import click.core
import pytest

from zxbasic.cli import main
from zxbasic.frontends.window import controls


@pytest.fixture
def on_windows(tmp_path, monkeypatch):
    """Runs the command with pipes in code page 1252, and returns its status and standard output."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONIOENCODING", raising=False)

    def run(*arguments, stdin=b""):
        with monkeypatch.context() as patch, pytest.raises(SystemExit) as ending:
            for name, data in (("stdin", stdin), ("stderr", b""), ("stdout", b"")):
                patch.setattr(
                    sys,
                    name,
                    pipe := io.TextIOWrapper(
                        io.BytesIO(data), "cp1252", newline="\n" if name == "stdout" else None
                    ),
                )
            patch.setattr(sys, "platform", "win32")
            patch.setattr(click.core, "os", SimpleNamespace(**vars(click.core.os) | {"name": "nt"}))
            patch.setattr(sys, "argv", ["zxbasic", *arguments])
            main()
        return ending.value.code, pipe.buffer.getvalue().decode()

    return run


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252"])
def test_pipes_carry_every_character(on_windows, encoding):
    Path("p.bas").write_text("10 INPUT a$: PRINT a$;LEN a$;CHR$ 143")
    assert on_windows("run", "--headless", "p.bas", stdin="£5\r\n".encode(encoding)) == (0, "£52█\n")


def test_wildcards_are_expanded_in_names_but_not_in_answers(on_windows):
    Path("p.bas").write_text("10 INPUT a$,b$: PRINT a$;b$")
    assert on_windows("run", "--headless", "*.bas", "--input", "*", "--input", "?.bas") == (0, "*?.bas\n")


@pytest.mark.parametrize(
    ("platform", "held"),
    [
        ("win32", {"text/plain;charset=utf-8": 'PRINT "£"\0junk'.encode("utf-16-le")}),
        ("win32", {"text/plain": 'PRINT "£"\0'.encode("cp1252")}),
        ("linux", {"text/plain;charset=utf-8": 'PRINT "£"'.encode()}),
    ],
)
def test_the_clipboard_is_read_in_the_systems_encoding(monkeypatch, platform, held):
    with monkeypatch.context() as patch:
        patch.setattr(controls.pygame, "scrap", SimpleNamespace(init=lambda: None, get=held.get))
        patch.setattr("locale.getencoding", lambda: "cp1252")
        patch.setattr(sys, "platform", platform)
        text = controls.clipboard_text()
    assert text == 'PRINT "£"'
