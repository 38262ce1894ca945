import pytest

from zxbasic.machine.speech import ALLOPHONES, RAISED, BadSpeech, parse


@pytest.mark.parametrize(
    "text, codes",
    [
        (b"", ()),
        (b"he(ll)(oo)", (27, 7, 62, 53)),
        (b"' ,.", (1, 3, 4, 4, 4)),
        (b"(aa)(ay)(gg)(ck)(oo)(eau)", (20, 20, 41, 41, 53, 53)),
        (b"g(gg)(ggg)", (36, 41, 34)),
        (b"ee(ee)", (7, 7, 19)),
        (b"aA a", (24, 24 + RAISED, 3, 24)),
        (b"(oO)(Oo)(OO)", (53 + RAISED, 53, 53 + RAISED)),
    ],
)
def test_notation(text, codes):
    assert parse(text) == codes


@pytest.mark.parametrize(
    "text, offset",
    [
        (b"q", 0),
        (b"boX", 2),
        (b"r2d2", 1),
        (b"hi!", 2),
        (b"a\nb", 1),
        (b"a\xe1", 1),
        (b"a)", 1),
        (b"a()b", 2),
        (b"a(zz)b", 4),
        (b"a(e e)", 3),
        (b"a((ee))", 2),
        (b"a(ee", 3),
        (b"a(", 1),
    ],
)
def test_where_a_mistake_is_found(text, offset):
    with pytest.raises(BadSpeech, match=f"character {offset + 1}") as caught:
        parse(text)
    assert caught.value.offset == offset


def test_the_table_is_indexed_by_code():
    assert [allophone.code for allophone in ALLOPHONES] == list(range(64))


def test_all_but_four_codes_can_be_written():
    written = parse("".join(spelling for a in ALLOPHONES for spelling in a.spellings).encode())
    assert set(range(64)) - set(written) == {0, 2, 54, 61}
