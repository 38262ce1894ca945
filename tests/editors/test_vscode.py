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
GRAMMARS = runpy.run_path(str(EXTENSION / "grammar.py"))
PATTERNS, ASSEMBLY_PATTERNS = (GRAMMARS[name]()["patterns"] for name in ("grammar", "assembly_grammar"))


def first_match(text, patterns=PATTERNS):
    """The scope and the text that TextMate would take from the start of a row."""
    for pattern in patterns:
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
        ("#asm", "meta.embedded.block.zxbasic-asm"),
        ("@loop", "entity.name.type.label"),
    ],
)
def test_other_words(text, scope):
    assert first_match(text) == (scope, text)


@pytest.mark.parametrize(
    ("text", "scope"),
    [
        ("DJNZ", "keyword.control"),
        ("ldir", "keyword.control"),
        ("defb", "keyword.control.directive"),
        ("af'", "variable.language.register"),
        ("loader.loop", "entity.name.type.label"),
        ("#FF", "constant.numeric"),
        ("';'", "string.quoted"),
        ("; ld a,1", "comment.line.semicolon"),
    ],
)
def test_the_words_of_assembly(text, scope):
    assert first_match(text, ASSEMBLY_PATTERNS) == (scope, text)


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
