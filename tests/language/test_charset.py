import pytest

from zxbasic.language.charset import encode, from_unicode, to_unicode
from zxbasic.language.keywords import CODES, KEYWORDS, spelled


def test_keywords_fill_the_top_of_the_character_set():
    assert list(KEYWORDS) == list(range(165, 256))
    assert (CODES["RND"], CODES["OPEN #"], CODES["GO TO"], CODES["COPY"]) == (165, 211, 236, 255)


@pytest.mark.parametrize(
    "text", ["RND", "INKEY$", "PI", "FN ", "CHR$ ", "BIN ", " OR ", "<>", " OPEN #", " COPY "]
)
def test_keywords_are_spaced_as_the_rom_prints_them(text):
    assert spelled(CODES[text.strip()], after_space=False) == text.encode()
    assert spelled(CODES[text.strip()], after_space=True) == text.lstrip().encode()


def test_characters_come_back_from_unicode():
    empty_block = 128
    for code in set(range(32, 165)) - {empty_block}:
        assert from_unicode(to_unicode(code)) == code


def test_symbols_graphics_and_keywords_as_text():
    assert "".join(map(to_unicode, (94, 96, 127, 129, 130, 132, 136, 143, 144, 164))) == "↑£©▝▘▗▖█ⒶⓊ"
    assert to_unicode(CODES["TO"]) == " TO "


def test_plain_text_is_encoded_without_keywords():
    assert encode("£2^é TO\n") == b"`2^? TO?"
