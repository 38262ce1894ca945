"""The parts of the VS Code extension that can be checked without VS Code."""

import json
import re
import runpy
from pathlib import Path

import pytest

from zxbasic.frontends.dap.debuggee import LAUNCH_FLAGS
from zxbasic.language.keywords import TABLE
from zxbasic.models import MODELS

EXTENSION = Path(__file__).parents[2] / "editors" / "vscode"
MANIFEST = json.loads((EXTENSION / "package.json").read_text("utf-8"))
PATTERNS = runpy.run_path(str(EXTENSION / "grammar.py"))["grammar"]()["patterns"]


def first_match(text):
    """The scope and the text that TextMate would take from the start of a row."""
    for pattern in PATTERNS:
        if found := re.match(pattern.get("match") or pattern["begin"], text):
            return pattern.get("name") or pattern["contentName"], found[0]
    return None


def test_every_keyword_is_coloured_whole_in_either_case():
    for word in (row.word for row in TABLE if row.word[0].isalpha() and row.word != "REM"):
        for text in (word, word.lower().replace(" ", "")):
            assert first_match(f"{text} 1") in (("keyword.control", text), ("support.function", text))


@pytest.mark.parametrize(
    ("text", "scope"),
    [
        ("total", "variable.other"),
        ("remainder", "variable.other"),
        ("rem", "comment.line.rem"),
        ("INKEY$", "support.function"),
        ("#include", "keyword.control.directive"),
        ("#included below", "comment.line.number-sign"),
        ("@loop", "entity.name.type.label"),
    ],
)
def test_other_words(text, scope):
    assert first_match(text) == (scope, text)


def test_each_command_in_the_manifest_is_registered():
    registered = re.findall(
        r'registerCommand\("(.+?)"', (EXTENSION / "src" / "extension.js").read_text("utf-8")
    )
    assert registered == [each["command"] for each in MANIFEST["contributes"]["commands"]]


def test_the_manifest_offers_each_launch_option():
    offered = MANIFEST["contributes"]["debuggers"][0]["configurationAttributes"]["launch"]["properties"]
    assert set(offered) == {"program", "model", "stopOnEntry", *LAUNCH_FLAGS}
    assert offered["model"]["enum"] == list(MODELS)


def test_an_untrusted_folder_cannot_choose_the_command():
    assert "zxbasic.path" in MANIFEST["capabilities"]["untrustedWorkspaces"]["restrictedConfigurations"]
