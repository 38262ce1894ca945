"""The source map, and reading a listing again after an edit."""

import random

import pytest

from zxbasic import Spectrum
from zxbasic.formats import program_blocks, read_listing, tap_bytes
from zxbasic.source.cache import LineCache
from zxbasic.source.scanner import scan

GAME = """#define N 1.5
DEF FN f(x)=x
@main: LET a=FN f(N):: IF a THEN \\
    PRINT a+N;"::" : GO SUB @sub
STOP
@sub:
  RETURN
"""


@pytest.fixture
def zx():
    machine = Spectrum()
    machine.load_bytes(GAME.encode(), "g.bas")
    return machine


@pytest.mark.parametrize(
    ("statement", "span", "label", "text"),
    [
        ((10, 1), (2, 1, 2, 14), None, "DEF FN f(x)=x"),
        ((12, 1), (3, 8, 3, 21), "main", "LET a=FN f(1.5)"),
        ((12, 3), (3, 24, 3, 33), "main", "IF a THEN"),
        ((12, 4), (4, 5, 4, 19), "main", 'PRINT a+1.5;"::"'),
        ((12, 5), (4, 22, 4, 33), "main", "GO SUB @sub"),
        ((14, 1), (5, 1, 5, 5), "main", "STOP"),
        ((16, 1), (7, 3, 7, 9), "sub", "RETURN"),
    ],
)
def test_a_statement_leads_to_its_text_and_back(zx, statement, span, label, text):
    zx.run()
    assert zx.source_map.locate(*statement) == (("g.bas", *span), label, text)
    assert zx.source_map.statement_at("g.bas", *span[:2]) == statement


def test_what_is_not_in_the_map(zx):
    source_map = zx.source_map
    assert source_map.locate(11) is source_map.locate(14, 2) is source_map.statement_at("g.bas", 8) is None
    assert source_map.statement_at("g.bas", 6) == (16, 1)


def test_a_changed_copy_of_a_listing_keeps_the_map():
    assert read_listing(GAME)._replace(autostart=12).source_map.labels == {"main": 12, "sub": 16}


def test_edits_change_only_their_own_lines(zx):
    zx.enter("12 CLS\n16")
    assert zx.source_map.labels == {"main": 12}
    assert [zx.source_map.locate(line).span.file for line in (10, 12, 14)] == ["g.bas", "<text>", "g.bas"]
    zx.replace_lines({10: b"\xfb", 14: zx.lines[14]})
    assert [bool(zx.source_map.locate(line)) for line in (10, 12, 14)] == [False, False, True]


def test_another_program_has_none_of_the_map_even_where_a_line_is_the_same(tmp_path):
    other = read_listing("14 STOP").program
    (tmp_path / "other.tap").write_bytes(tap_bytes(program_blocks(b"other", other)))
    zx = Spectrum(load_dir=tmp_path)
    zx.load_bytes(GAME.encode(), "g.bas")
    zx.enter('LOAD "other"')
    assert (list(zx.lines), zx.source_map.locate(14), zx.source_map.labels) == ([14], None, {})
    zx.enter("20 CLS")
    assert zx.source_map.locate(20).text == "CLS"


def test_a_mistake_comes_with_a_fix():
    fixes = [each.fix for each in scan("10 a=1\n20 IF a THEN 10", "f").diagnostics]
    assert fixes == [
        ("Insert LET", ("f", 1, 4, 1, 4), "LET "),
        ("Insert GO TO", ("f", 2, 14, 2, 14), "GO TO "),
    ]


def test_only_lines_that_an_edit_can_affect_are_tokenised_again():
    cache = LineCache()
    before = scan("LET t=1\nPRINT COST\nCLS\nPRINT 1", cache=cache).lines
    after = scan("LET t=1\nPRINT COST\nCLS\nLET COST=1", cache=cache).lines
    assert [old.tokens is new.tokens for old, new in zip(before, after, strict=True)] == [
        True,
        False,
        True,
        False,
    ]
    assert len(cache.tokens) == 4


def test_a_cache_never_changes_the_result():
    rows = ["LET ink=1", "ink ink", "PRINT COST", "LET t=2", "LET COST=3", "@a: CLS", "@b/c:", "GO TO @b/c"]
    rows += [
        'PRINT "@a\\o/{A}"',
        'PRINT "{(C)}"',
        "LET a or b=1",
        "PRINT a or b",
        "#define t 4",
        "INPUT STOP",
        "PRINT sint;pi",
    ]
    chance, cache, text = random.Random(1), LineCache(), ["CLS"] * 7
    for _ in range(300):
        text[chance.randrange(len(text))] = chance.choice(rows)
        cached, fresh = scan("\n".join(text), cache=cache), scan("\n".join(text))
        assert [line.tokens for line in cached.lines] == [line.tokens for line in fresh.lines]
        assert cached.diagnostics == fresh.diagnostics
