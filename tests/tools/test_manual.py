import pytest

from zxbasic.language.keywords import ALL_KEYWORDS
from zxbasic.reports import LETTERS, MESSAGES, REPORTS_OF_128_BASIC
from zxbasic.tools import manual


@pytest.mark.parametrize("keyword", ALL_KEYWORDS.values())
def test_every_keyword_has_its_syntax_and_an_example(keyword):
    entry = manual.look_up(keyword)
    assert keyword in entry.names
    assert keyword in entry.syntax
    assert "`" in entry.text.partition("\n")[2]


@pytest.mark.parametrize(("code", "message"), list(zip(LETTERS, MESSAGES, strict=True)))
def test_every_report_is_found_by_code_by_message_and_as_shown(code, message):
    for topic in (code.lower(), message, f"{code} {message}, 10:2"):
        assert manual.look_up(topic).title == f"{code} {message}"


@pytest.mark.parametrize(("code", "message"), REPORTS_OF_128_BASIC.values())
def test_so_is_each_report_of_the_128k(code, message):
    for topic in (code, f"{code} {message}, 10:2"):
        assert manual.look_up(topic, "128").title == f"{code} {message}"
    assert manual.look_up(code.upper(), "128").title.startswith(code.upper())


@pytest.mark.parametrize(
    ("topic", "title"),
    [("goto", "GO TO"), ("open", "OPEN #"), ("inkey", "INKEY$"), ("val", "VAL"), ("string", "Strings")],
)
def test_spelling_is_forgiven(topic, title):
    assert manual.look_up(topic).title == title


@pytest.mark.parametrize(
    ("topic", "title"),
    [
        ("graphics", "Graphics"),
        ("sprite", "UDGs"),
        ("color", "Colours"),
        ("music", "Sound"),
        ("keys", "Keyboard"),
        ("joystick", "Keyboard"),
        ("loops", "FOR"),
        ("array", "DIM"),
        ("random", "RND"),
        ("else", "IF"),
        ("machine code", "USR"),
        ("tape", "LOAD"),
    ],
)
def test_a_newcomers_word_finds_an_entry(topic, title):
    assert manual.look_up(topic).title == title


def test_each_other_word_leads_to_an_entry():
    assert [word for word in manual._ALIASES if not manual.look_up(word)] == []


def test_an_unknown_topic_has_suggestions():
    assert manual.look_up("cirlce") is None
    assert manual.similar("cirlce")[0] == "CIRCLE"
    assert manual.similar("qqqqq") == []


def test_plain_text_is_wrapped_with_listings_and_tables_set_off():
    rows = manual.look_up("DIM").plain(40).splitlines()
    assert rows[:3] == ["DIM a(n[,n]...)", "DIM a$([n,]...length)", ""]
    assert max(map(len, rows)) <= 40
    assert '\n    20 DATA "easy"\n' in manual.look_up("RESTORE").plain()
    assert "\n    3         AND\n" in manual.look_up("priorities").plain()


def test_no_entry_shows_markdown_fences_or_rules():
    for entry in manual.entries():
        assert "```" not in entry.plain()
        assert "|--" not in entry.plain()


@pytest.mark.parametrize(
    ("topic", "shown"),
    [("labels", "GO SUB @show"), ("label", "@name:"), ("udg", 'POKE USR "a"'), ("escapes", "\\a to \\u")],
)
def test_what_listings_add_to_the_language_has_help(topic, shown):
    assert shown in manual.look_up(topic).plain(200)
