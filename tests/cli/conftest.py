import pytest
from click.testing import CliRunner

from zxbasic.cli import main


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def zxbasic():
    """Calls the command in this process."""

    def call(*arguments, stdin=None, **options):
        return CliRunner(**options).invoke(main, arguments, input=stdin, catch_exceptions=False)

    return call


@pytest.fixture
def headless(zxbasic, tmp_path):
    """Runs a listing, as p.bas."""

    def run(listing, *options, **keywords):
        (tmp_path / "p.bas").write_text(listing, encoding="utf-8")
        return zxbasic("run", "--headless", "p.bas", *options, **keywords)

    return run
