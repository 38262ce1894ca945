"""Chromium with no network. Tests skip without their browser or Node, unless ZXBASIC_NEED_BROWSER is set."""

import os
import shutil

import pytest
from click.testing import CliRunner

from tests.browser.visitor import Visitor, find_chromium, launch, open_context
from tests.browser.webdriver import DrivenVisitor, launch_webkit
from zxbasic.cli import main
from zxbasic.frontends.web import npm


def do_without(reason):
    message = f"the browser tests need {reason}"
    pytest.fail(message, pytrace=False) if os.environ.get("ZXBASIC_NEED_BROWSER") else pytest.skip(message)


def fetched(names, what):
    if not (shutil.which("node") and shutil.which("npm")):
        do_without("Node and npm")
    try:
        return npm.fetch(names, what)
    except npm.NpmError as error:
        do_without(f"{what}, but {error}")


@pytest.fixture(scope="session")
def pyodide():
    """The node_modules folder that has npm's copy."""
    return fetched(npm.PYODIDE, "Pyodide")


@pytest.fixture(scope="session")
def z80():
    """The node_modules folder that has the page's Z80."""
    pytest.importorskip("skoolkit")
    return fetched(npm.Z80, "the Z80")


@pytest.fixture(scope="session")
def browser(pyodide):
    if not find_chromium():
        do_without("Chromium, on the PATH or named by ZXBASIC_CHROMIUM")
    with launch() as browser:
        yield browser


@pytest.fixture(scope="module")
def webkit(pyodide):
    if not (shutil.which("WebKitWebDriver") and shutil.which("Xvfb")):
        do_without("WebKitWebDriver and Xvfb")
    with launch_webkit() as driver:
        yield driver


@pytest.fixture(scope="module")
def new_context(browser):
    """Gives a browser that has never been used. Any uncaught error in a page is a failure."""
    contexts, errors = [], []

    def new(**options):
        contexts.append(open_context(browser, errors, **options))
        return contexts[-1]

    yield new
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture(scope="session")
def convert(tmp_path_factory):
    """Makes a game page of a file, and gives its URL."""

    def convert(file, *options):
        page = tmp_path_factory.mktemp("page") / "game.html"
        done = CliRunner().invoke(
            main, ["convert", str(file), "-o", str(page), *options], catch_exceptions=False
        )
        assert done.exit_code == 0, done.output
        return page.as_uri()

    return convert


@pytest.fixture(scope="session")
def playground_site(pyodide, tmp_path_factory):
    """The URL of the playground, written to disk."""
    site = tmp_path_factory.mktemp("site")
    assert CliRunner().invoke(main, ["playground", "-o", str(site)]).exit_code == 0
    return (site / "index.html").as_uri()


@pytest.fixture(scope="module", params=["Chromium", "WebKit"])
def author(request, playground_site):
    """Someone at the playground, in each engine."""
    if request.param == "WebKit":
        author = DrivenVisitor(request.getfixturevalue("webkit"), playground_site)
    else:
        author = Visitor(request.getfixturevalue("new_context")(), playground_site)
    author.sees("ZX Spectrum")
    yield author
    if request.param == "Chromium":
        author.page.close()
