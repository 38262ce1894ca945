import pytest

from zxbasic.errors import ListingError
from zxbasic.frontends.keys.script import At, Enter, Press, Wait, parse


@pytest.mark.parametrize(
    ("script", "steps"),
    [
        ("", []),
        ("wait 1.5;; AT 3 # later\n\nenter", [Wait(1.5), At(3), Enter("")]),
        ("press a P enter", [Press(("a",)), Press(("P",)), Press(("ENTER",))]),
        ("hold caps+q .5", [Press(("CAPS", "q"), 0.5)]),
        ('press + q++ ";" "#"', [Press(("+",)), Press(("q", "+")), Press((";",)), Press(("#",))]),
        ("type a  £", [Press(("a",)), Press((" ",)), Press(("£",))]),
        ('enter "say  ""hi""; #"', [Enter('say  "hi"; #')]),
    ],
)
def test_steps(script, steps):
    assert parse(script) == steps


@pytest.mark.parametrize(
    ("script", "line", "column", "cause"),
    [
        ("wait 1; jump", 1, 9, 'not "jump"'),
        ("wait 1\nwait nan", 2, 6, "number of seconds"),
        ("at -1", 1, 4, "number of seconds"),
        ("wait 1e300", 1, 6, "number of seconds"),
        ("wait", 1, 1, "as in: wait 1.5"),
        ("hold p", 1, 1, "as in: hold p 1.5"),
        ("press", 1, 1, "as in: press y"),
        ("press a SHIFT+b", 1, 9, 'no key "SHIFT"'),
        ("type é", 1, 1, 'no key "é"'),
        ('type "open', 1, 6, "never closed"),
    ],
)
def test_mistakes_name_their_place(script, line, column, cause):
    with pytest.raises(ListingError) as caught:
        parse(script)
    assert (caught.value.line, caught.value.column) == (line, column)
    assert cause in caught.value.cause
