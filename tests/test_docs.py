"""The manual is true: its Python runs, its BASIC does what it says, and its links lead somewhere."""

import doctest
import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import zxbasic
from tests.conformance.comparison import UPPER_ROWS, run_on_rom, run_on_zxbasic
from zxbasic.cli import COMMANDS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^( *)```(\w*)\n(.*?)^\1```", re.MULTILINE | re.DOTALL)


def name(page):
    return page.relative_to(ROOT).as_posix()


def text(page):
    return page.read_text(encoding="utf-8")


def blocks(markdown, *languages):
    """The language, code and number of rows before it, of each fenced block in those languages."""
    return [
        (fence[2], textwrap.dedent(fence[3]), markdown.count("\n", 0, fence.start(3)))
        for fence in FENCE.finditer(markdown)
        if fence[2] in languages
    ]


def prose(page):
    return FENCE.sub("", text(page))


def run_basic(listing):
    return zxbasic.run(listing, inputs=["1"] * 20, skip_waits=True, max_seconds=60)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(text(page), "python", "pycon")], ids=name)
def test_python_blocks_run(page, tmp_path, monkeypatch):
    for folder in ("programs", "examples"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "__main__"}
    for language, code, row in blocks(text(page), "python", "pycon"):
        if language == "python":
            exec(compile("\n" * row + code, str(page), "exec"), namespace)
            continue
        session = doctest.DocTestParser().get_doctest(code, namespace, name(page), str(page), row)
        outcome = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(session, clear_globs=False)
        assert outcome.attempted
        assert not outcome.failed
        namespace = session.globs


@pytest.mark.parametrize(
    ("section", "listing"),
    [
        pytest.param(section, listing, id=f"{page.name} {section.splitlines()[0]}")
        for page in PAGES
        for section in re.split(r"^##+ ", text(page), flags=re.MULTILINE)
        for _, listing, _ in blocks(section, "basic")
    ],
)
def test_basic_blocks_end_well_or_with_the_report_that_their_section_names(section, listing):
    result = run_basic(listing)
    assert result.status != "waiting"
    if report := result.report:
        assert report.code in "09" or f"{report.code} {report.message}" in " ".join(section.split())


def test_the_recipe_for_testing_a_game_passes_under_pytest(tmp_path):
    (recipe,) = [
        code for _, code, _ in blocks(text(ROOT / "docs" / "library.md"), "python") if "pytest" in code
    ]
    (tmp_path / "test_floe.py").write_text(recipe, encoding="utf-8")
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", tmp_path]
    assert "3 passed" in subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout


HOW_IT_WORKS = blocks(text(ROOT / "docs" / "how-it-works.md"), "basic", "screen")


@pytest.mark.parametrize("run", [run_on_zxbasic, run_on_rom])
@pytest.mark.parametrize(
    ("listing", "screen"),
    [
        pytest.param(listing, screen, id=f"row {row}")
        for (_, listing, row), (_, screen, _) in zip(HOW_IT_WORKS[::2], HOW_IT_WORKS[1::2], strict=True)
    ],
)
def test_an_example_leaves_the_screen_that_is_shown_under_it(listing, screen, run):
    shown = "\n".join(run(listing)["text"][:UPPER_ROWS])
    assert textwrap.dedent(shown).rstrip() == screen.rstrip()


LANGUAGE = prose(ROOT / "docs" / "language.md")


@pytest.mark.parametrize(("line", "output"), re.findall(r"`([^`]+)`\s+prints\s+`([^`]+)`", LANGUAGE))
def test_language_examples_print_what_the_page_says(line, output):
    result = run_basic(f"10 {line}")
    assert (result.output.split(), result.report.code) == (output.split(), "0")


@pytest.mark.parametrize(("line", "expected"), re.findall(r"`([^`]+)`\s+reports\s+`([^`]+)`", LANGUAGE))
def test_language_examples_report_what_the_page_says(line, expected):
    assert str(run_basic(f"10 {line}").report).startswith(f"{expected}, 10:")


@pytest.mark.parametrize("line", re.findall(r"Try `([^`]+)`", LANGUAGE))
def test_language_examples_to_try_give_no_error(line):
    result = run_basic(f"10 {line}")
    if line.startswith(("LOAD", "MERGE", "NEW")):
        assert result.status == ("reset" if line == "NEW" else "waiting")
    else:
        assert result.report.code == "0"


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_relative_links_resolve(page):
    words = re.sub(r"`[^`]*`", "", prose(page))
    for link in re.findall(r'(?:\]\(|<img src=")(?!\w+:)([^)"\s]+)', words):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_lists_every_page():
    readme, *pages = PAGES
    assert [name(page) for page in pages if f"]({name(page)}) |" not in text(readme)] == []


@pytest.mark.parametrize("command", COMMANDS.values(), ids=list(COMMANDS))
def test_every_command_and_option_is_described(command):
    assert f"`zxbasic {command.name}" in text(ROOT / "docs" / "command-line.md")
    described = set(re.findall(r"--[a-z-]+", "".join(map(prose, PAGES))))
    options = [each for each in command.params if each.param_type_name == "option" and not each.hidden]
    assert {max(option.opts, key=len) for option in options} <= described


def test_every_public_member_of_a_spectrum_is_described():
    described = set(re.findall(r"`(?:zx\.)?(\w+)", prose(ROOT / "docs" / "library.md")))
    assert {member for member in dir(zxbasic.Spectrum()) if not member.startswith("_")} <= described
