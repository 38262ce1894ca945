"""`memory`, `variables` and `evaluate`: looking into a machine, and changing it."""

import pytest

from tests.library.machines import spectrum, word
from zxbasic import EvaluationError, ListingError, Spectrum, ZXBasicError
from zxbasic import sysvars as sv


def test_memory_reads_by_index_and_slice():
    zx = Spectrum()
    zx.enter("POKE 65535,9: POKE 65534,8")
    assert (len(zx.memory), zx.memory[65535], zx.memory[-2]) == (65536, 9, 8)
    assert (zx.memory[65534:], zx.memory[:-3:-1], zx.memory[9:9]) == (b"\x08\x09", b"\x09\x08", b"")


def test_memory_refuses_what_is_no_address_or_no_byte():
    memory = Spectrum().memory
    with pytest.raises(IndexError):
        memory[65536]
    with pytest.raises(ValueError, match="256"):
        memory[40000] = 256
    with pytest.raises(ValueError, match="cannot fill"):
        memory[40000:40002] = b"abc"


def test_memory_shows_the_variables_of_a_run_in_progress():
    zx = spectrum("10 LET a=0\n20 LET a=a+1: GO TO 20")
    zx.run(max_statements=2001)
    assert zx.memory[word(zx, sv.VARS) : word(zx, sv.E_LINE)] == b"a\0\0\xe8\x03\0\x80"


def test_a_write_is_a_poke():
    zx = spectrum('10 LET a=1\n20 PRINT "a";a: GO TO 20')
    zx.run(max_statements=3)
    glyph = zx.memory[15624]
    zx.memory[15624] = 255
    zx.memory[word(zx, sv.VARS) + 3] = 7
    zx.memory[bytes(zx.memory).index(b'"a"', word(zx, sv.PROG)) + 1] = ord("b")
    assert zx.resume(max_statements=1).output == "a1\nb7\n"
    assert zx.memory[15624] == glyph


def test_variables_come_as_python_values_in_their_order():
    zx = Spectrum()
    zx.enter('LET Total=.5: LET a$="£": DIM a(2,2): LET a(2,1)=3: DIM b$(2,3): LET b$(1)="x": LET a=1')
    assert list(zx.variables.items()) == [
        ("total", 0.5 - 2**-33),
        ("a$", "£"),
        ("a()", [[0, 0], [3, 0]]),
        ("b$()", ["x  ", "   "]),
        ("a", 1),
    ]


def test_variables_can_be_set_and_deleted():
    zx = Spectrum()
    zx.variables.update({"n": 2, "a$": "hi", "a()": [[1, 2.5]], "b$()": ["x", "yz"]})
    assert zx.enter("PRINT n;a$;a(1,2);b$(1);b$(2)").output == "2hi2.5x yz\n"
    del zx.variables["n"]
    assert "n" not in zx.variables
    assert zx.enter("PRINT n").report.code == "2"


def test_a_running_loop_sees_a_variable_change():
    zx = spectrum("10 LET n=0\n20 LET n=n+1: IF n<1e6 THEN GO TO 20")
    zx.run(max_statements=3001)
    zx.variables["n"] = 999_998
    assert zx.resume().statements == 3006


def test_every_string_survives_the_round_trip():
    zx = Spectrum()
    zx.enter('LET a$="": FOR i=0 TO 255: LET a$=a$+CHR$ i: NEXT i')
    zx.variables["b$"] = zx.variables["a$"]
    assert zx.evaluate("a$=b$") == 1


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        ("1a", 1, KeyError),
        ("ab$", "", KeyError),
        ("a", "text", TypeError),
        ("a$", 1, TypeError),
        ("a", 1e39, ValueError),
        ("a", float("nan"), ValueError),
        ("a()", 1, TypeError),
        ("a()", [], ValueError),
        ("a()", [[1], [2, 3]], ValueError),
        ("a()", [0] * 9000, ZXBasicError),
        ("a$", "x" * 50000, ZXBasicError),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_a_bad_value_changes_nothing(name, value, error):
    zx = Spectrum()
    before = {"a": 1, "a$": "x", "a()": [2]}
    zx.variables.update(before)
    with pytest.raises(error):
        zx.variables[name] = value
    assert dict(zx.variables) == before


def test_evaluate_sees_variables_and_functions_and_takes_no_time():
    zx = spectrum('10 DEF FN f(x)=x*a\nLET a=3: LET a$="abc"')
    seconds = zx.seconds
    assert [zx.evaluate(text) for text in ("2*a+1", "a/4", "a$(2 TO )", "FN f(2)")] == [7, 0.75, "bc", 6]
    assert zx.seconds == seconds


def test_evaluate_raises_the_report():
    with pytest.raises(EvaluationError, match="Variable not found") as caught:
        Spectrum().evaluate("missing")
    assert caught.value.report.code == "2"


@pytest.mark.parametrize("text", ["", "1+", "1)", "PRINT 1", '"open'])
def test_evaluate_refuses_what_is_no_expression(text):
    with pytest.raises(ListingError):
        Spectrum().evaluate(text)


def test_evaluate_leaves_a_paused_run_alone():
    zx = spectrum("10 FOR i=1 TO 3: PRINT i;: NEXT i")
    zx.run(max_statements=3)
    with pytest.raises(EvaluationError):
        zx.evaluate("i/0")
    assert zx.resume().output == "123"


def test_a_name_spoilt_by_a_poke_does_not_hide_the_other_variables():
    zx = spectrum("LET total=1: LET a=2")
    zx.memory[word(zx, sv.VARS) + 1] = 14
    assert dict(zx.variables)["a"] == 2


WORDS = b"""#define FLOOR 20
#define TOP (FLOOR-18)
#define board b
#define name$ n$
@start: DIM board(TOP): LET name$="FLOOR"
"""


@pytest.fixture
def with_words():
    zx = Spectrum()
    zx.load_bytes(WORDS)
    zx.run()
    return zx


def test_enter_evaluate_and_variables_know_the_defined_words(with_words):
    zx = with_words.copy()
    zx.enter("LET board(TOP)=FLOOR-1")
    zx.variables["name$"] += "S"
    assert (zx.variables["board()"], zx.variables["n$"]) == ([0, 19], "FLOORS")
    assert (zx.evaluate("board(TOP)*TOP"), zx.evaluate('"TOP"'), zx.evaluate("@start+1")) == (38, "TOP", 11)
    assert set(zx.variables) == {"b()", "n$"}


def test_a_word_for_a_number_makes_no_variable_until_the_program_has_gone(with_words):
    with pytest.raises(KeyError):
        with_words.variables["FLOOR"] = 1
    with_words.enter("NEW")
    with_words.variables["FLOOR"] = 1
    assert with_words.evaluate("FLOOR") == 1


def test_a_word_that_is_defined_among_typed_lines_counts_only_for_them(with_words):
    with_words.enter("#define FLOOR 30\nLET a=TOP")
    assert (with_words.variables["a"], with_words.evaluate("TOP")) == (12, 2)
