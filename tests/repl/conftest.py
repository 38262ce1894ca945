import io
import sys
from typing import NamedTuple

import pytest

from zxbasic.frontends.host.options import HostOptions
from zxbasic.frontends.repl import main


class Transcript(NamedTuple):
    status: int
    out: str
    err: str


def rows(text):
    return [row.strip() for row in text.splitlines()]


@pytest.fixture(autouse=True)
def drafts(tmp_path, monkeypatch, state_folder):
    """Each test has its own current folder and state folder."""
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    return state_folder / "drafts"


@pytest.fixture
def pipe(monkeypatch, capsys):
    """Gives the REPL these lines, as a pipe would."""

    def feed(*lines, **options):
        monkeypatch.setattr(sys, "stdin", io.StringIO("".join(line + "\n" for line in lines)))
        return Transcript(main(HostOptions(**options)), *capsys.readouterr())

    return feed
