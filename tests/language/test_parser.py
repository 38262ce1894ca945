import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.language.typing_in import hidden, typed
from zxbasic.language import ast
from zxbasic.language.builder import MAX_NESTING
from zxbasic.language.parser import (
    check_expression,
    check_line,
    parse_expression,
    parse_line,
    parse_statement,
)
from zxbasic.language.syntax_error import BadSyntax
from zxbasic.reports import Code

A, B, C, TEXT = map(ast.Variable, ("a", "b", "c", "a$"))


def mistake(function, source):
    with pytest.raises(BadSyntax) as raised:
        function(source)
    return raised.value


def shape(node):
    match node:
        case ast.Binary(operator, left, right):
            return f"({shape(left)} {operator} {shape(right)})"
        case ast.Unary(operator, operand) | ast.Call(operator, (operand,)):
            return f"({operator} {shape(operand)})"
        case ast.Number(leaf) | ast.Variable(leaf):
            return str(leaf)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1-2-3", "((1 - 2) - 3)"),
        ("2^3^4", "((2 ^ 3) ^ 4)"),
        ("1+2*3^4", "(1 + (2 * (3 ^ 4)))"),
        ("-2^2*3", "((- (2 ^ 2)) * 3)"),
        ("2^-1*4", "((2 ^ (- 1)) * 4)"),
        ("1+NOT 0+1", "(1 + (NOT (0 + 1)))"),
        ("NOT a=b AND c OR a", "(((NOT (a = b)) AND c) OR a)"),
        ("SIN a^2", "((SIN a) ^ 2)"),
        ("SIN -a^2", "(SIN (- (a ^ 2)))"),
        ("+a*+b", "(a * b)"),
        ("INKEY$ #1+a$", "((INKEY$ 1) + a$)"),
        ("My Score 2", "myscore2"),
    ],
)
def test_priorities(text, expected):
    assert shape(check_expression(typed(text))) == expected


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        (" ", ast.Command("")),
        ('REM "', ast.Command("REM")),
        ("OPEN #a,a$", ast.Command("OPEN #", (A, TEXT))),
        ('DATA a,"b""c"', ast.Command("DATA", (A, ast.String(b'b"c')))),
        ("IF (a) THEN", ast.If(ast.Brackets(A))),
        ("FOR I=a TO b", ast.For("i", A, B, None)),
        ("FOR i=a TO b STEP c", ast.For("i", A, B, C)),
        ("DIM a$(a,b)", ast.Dim("a$", (A, B))),
        ("READ a,b(c)", ast.Read((A, ast.Element("b", (C,))))),
        ("DEF FN f(a,a$)=FN g(a$)", ast.DefFn("f", ("a", "a$"), ast.FnCall("g", (TEXT,)))),
        ("LET a$()=a$", ast.Let(ast.Element("a$", (ast.Range(None, None),)), TEXT)),
        ("READ a$(a,b TO)", ast.Read((ast.Element("a$", (A, ast.Range(B, None))),))),
        ("READ a$(a)(TO b)", ast.Read((ast.Slice(ast.Element("a$", (A,)), ast.Range(None, B)),))),
        (
            "PRINT AT a,b'PI",
            ast.Print("PRINT", (ast.Control("AT", (A, B)), ast.Control("'"), ast.Call("PI"))),
        ),
        ("INPUT (a);LINE a$", ast.Print("INPUT", (ast.Group((A,)), ast.Control(";"), ast.Ask(TEXT, True)))),
        ("DRAW INK a;b,c", ast.Draw("DRAW", (ast.Control("INK", (A,)),), (B, C))),
        ("CIRCLE a,b,c", ast.Draw("CIRCLE", (), (A, B, C))),
        ("LIST a", ast.List("LIST", None, A)),
        ("LLIST #a;b", ast.List("LLIST", A, B)),
        ("LOAD a$ CODE a", ast.Tape("LOAD", TEXT, "CODE", (A,))),
        ("SAVE a$ DATA b$()", ast.Tape("SAVE", TEXT, "DATA", array="b$")),
    ],
)
def test_trees(text, tree):
    assert parse_line(check_line(typed(text)))[0] == tree


def test_a_literal_is_its_hidden_value_whatever_its_digits():
    assert parse_expression(typed(f"+.junk{hidden(300)}")) == ast.Number(300, 1, 12)


def test_a_literal_without_a_hidden_value_is_nonsense():
    assert mistake(parse_statement, typed("PRINT 1")).code == Code.NONSENSE


def test_the_check_keeps_hidden_values_and_slots():
    line = typed(f"DEF FN f(a{hidden(ord(':'))},b)=1{hidden(34)}+2")
    assert check_line(line) == typed(f"DEF FN f(a{hidden(ord(':'))},b{hidden(0)})=1{hidden(34)}+2{hidden(2)}")


def test_a_slot_may_hold_anything():
    assert parse_statement(typed('DEF FN f(a\x0eab"\r1)=a')) == ast.DefFn("f", ("a",), A)


def test_val_passes_over_a_number_mark_but_not_over_what_follows_it():
    assert check_expression(typed(f"1{hidden(5)}")).value == 5
    assert mistake(check_expression, typed(f"1{hidden(100)}")).code == Code.NONSENSE


def test_junk_after_a_jump_is_never_reached():
    assert parse_statement(typed("GO TO a?!")) == ast.Command("GO TO", (A,))
    assert parse_statement(typed("RETURN a")) == ast.Command("RETURN")
    for text in ("RUN ?", "GO TO a+?", "PAUSE a?"):
        assert mistake(parse_statement, typed(text)).code == Code.NONSENSE


def test_a_checked_line_is_not_parsed_again():
    stored = check_line(typed("PRINT 123;a"))
    assert parse_statement(stored) is parse_line(stored)[0]


@pytest.mark.parametrize(
    ("before", "after", "cause"),
    [
        ("PRINT 1:", "a=2", "expected a command such as LET or PRINT, found the name a"),
        ("PRINT 1;(2", "", 'expected ")", found the end of the statement'),
        ("LET a=1+", "*2", 'expected a value, found "*"'),
        ("LET a", ":CLS", 'expected "=", found the end of the statement'),
        ("IF a=1", "PRINT", "expected THEN, found PRINT"),
        ("FOR i=1", ",2", 'expected TO, found ","'),
        ("DEF FN f(x,y)=x+", '"a"', "expected a number after +, found a string"),
        ("LET a$=", "1+2", "expected a string for this variable, found a number"),
        ("PRINT 1;", '"a', "expected a closing quote for this string, found the end of the line"),
        ("PRINT 1;", "1e", "expected a digit after this number's point or E"),
        (
            "PRINT 1;",
            "TO 1e99",
            'expected something to print, ",", ";", "\'" or the end of the statement, found TO',
        ),
    ],
)
def test_a_mistake_has_its_place_and_cause(before, after, cause):
    error = mistake(check_line, typed(before + after))
    assert (error.offset, error.cause, error.code) == (len(typed(before)), cause, Code.NONSENSE)


@pytest.mark.parametrize("text", ["1e39", "1+1e200", "BIN 1" + "0" * 16, "9" * 5000])
def test_a_literal_can_be_too_big(text):
    assert mistake(check_expression, typed(text)).code == Code.NUMBER_TOO_BIG


@pytest.mark.parametrize(
    ("opening", "closing"), [("(", ")"), ("-", ""), ("a+", ""), ("a(", ")"), ("FN f(", ")")]
)
def test_nesting_is_limited(opening, closing):
    def nested(depth):
        return typed(opening) * depth + b"a" + typed(closing) * depth

    assert len(list(ast.walk(check_expression(nested(MAX_NESTING - 1))))) >= MAX_NESTING
    for depth in (MAX_NESTING, 10 * MAX_NESTING):
        assert mistake(check_expression, nested(depth)).code == Code.OUT_OF_MEMORY


@given(st.sampled_from([b"", b"\xf5", b"\xce", b"\xf1a="]), st.binary(max_size=20))
def test_any_bytes_give_a_result_or_a_mistake_within_them(start, rest):
    for function in (check_line, check_expression, parse_line, parse_statement, parse_expression):
        try:
            assert function(start + rest) is not None
        except BadSyntax as error:
            assert 0 <= error.offset <= len(start + rest)
            assert error.hint != ""
