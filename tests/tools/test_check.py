import pytest

from zxbasic.errors import FileError
from zxbasic.formats import program_blocks, read_listing, tap_bytes
from zxbasic.language.lines import join_line
from zxbasic.tools.check import check, check_text


def found(text):
    return [(each.span.row, each.span.column, each.message) for each in check_text(text)]


def test_every_syntax_error_is_reported_with_its_place_and_hint(tmp_path):
    path = tmp_path / "bad.bas"
    path.write_text("# a comment\n10 a=1\n20 PRINT a\n30 PRINT (a: INK2: NEXT\n")
    findings = check(path)
    assert [(each.span.row, each.span.column, each.severity) for each in findings] == [
        (2, 4, "error"),
        (4, 12, "error"),
        (4, 24, "error"),
    ]
    assert findings[0].in_full() == (
        f"{path}:2:4: expected a command such as LET or PRINT, found the name a "
        "(hint: an assignment begins with LET)"
    )


@pytest.mark.parametrize(
    ("before", "after", "message"),
    [
        ("PRINT 1;", "total;total", "the variable total is never assigned"),
        ("LET a=1: LET ", "a(1)=1", "the array a() has no DIM"),
        ("LET ", 'a$(1)="x"', "the variable a$ is never assigned"),
        ("DEF FN f(x)=x+", "y", "the variable y is never assigned"),
        ("LET i=1: NEXT ", "i", "NEXT without FOR: there is no FOR i"),
        ("PRINT FN ", "f(1)", "FN without DEF: there is no DEF FN f"),
        ("DEF FN f(x)=x: PRINT FN ", 'f("1")', "these arguments do not fit DEF FN f(x)"),
        ("GO TO ", "15", "there is no line 15, so GO TO goes to line 20"),
        ("", 'GO SUB VAL "30"', "there is no line 30, nor any after it"),
        ("CLS: ", "READ a", "there is no DATA to READ"),
        ("CLS: ", "RETURN", "RETURN without GO SUB: the program has none"),
        ("PRINT AT ", "31,1", "AT: the row must be 0 to 21, not 31"),
        ("PLOT 0,", "88*2", "PLOT: the y must be 0 to 175, not 176"),
        ("PRINT FLASH ", "2", "FLASH: the value must be 0, 1 or 8, not 2"),
        ("BEEP 1,", "70", "BEEP: the pitch must be -60 to 69, not 70"),
        ("BEEP 1,-", "60.2", "BEEP: the pitch must be -60 to 69, not -61"),
        ("BEEP ", "10.6,0", "BEEP: the length must be 0 to 10, not 11"),
        ("DIM a(3,4): DIM a(2,6): LET a(3,", "7)=0", "a(): the subscript must be 1 to 6, not 7"),
        ("DIM a$(3,4): PRINT a$(", "4)", "a$(): the subscript must be 1 to 3, not 4"),
        ("DIM a(3,4): PRINT a(", "1)", "a(): its DIM has 2 subscripts, not 1"),
        ("", 'SAVE "eleven long"', "SAVE: the name must have 1 to 10 characters, not 11"),
        (
            "",
            'PRINT VAL "2*PI"',
            r"PI is spelled out in this string, so VAL will not see the keyword: write \{PI}",
        ),
        (
            "",
            'PRINT VAL ("1<>"+"2")',
            r"<> is spelled out in this string, so VAL will not see the keyword: write \{<>}",
        ),
        (
            "DEF FN y(x)=VAL f$: ",
            'LET f$="x+SIN x"',
            r"SIN is spelled out in this string, so VAL will not see the keyword: write \{SIN}",
        ),
        ("FOR i=", "9 TO 1: NEXT i", "this loop never runs: to count down from 9 to 1, it needs STEP -1"),
        ("FOR i=", "1 TO 9 STEP -2: NEXT i", "this loop never runs: its STEP leads away from 9"),
        ("BORDER ", "8", "BORDER: the colour must be 0 to 7, not 8"),
        ("POKE 30000,", "256", "POKE: the value must be -255 to 255, not 256"),
        ("DIM a(2): PRINT a(", "0)", "a(): the subscript must be 1 to 65535, not 0"),
    ],
)
def test_a_likely_mistake_gets_one_warning(before, after, message):
    assert found(f"10 {before}{after}\n20 STOP\n") == [(1, 4 + len(before), message)]


@pytest.mark.parametrize(
    "text",
    [
        "PRINT a;b$;c;d(1);e$(1): INPUT a,b$: READ c: DIM d(1): DIM e$(1): DATA 1",
        'LOAD "" DATA a(): PRINT a(1)',
        "FOR i=9 TO 1 STEP -1: FOR j=1 TO 1: FOR k=9 TO i: FOR l=9 TO 1 STEP i: FOR m=1 TO 0",
        "NEXT i: FOR i=1 TO 2: PRINT i",
        'DEF FN f$(a$,n)=a$(n): PRINT FN f$("x",1)',
        "GO TO 0: GO TO 10*RND: GO TO 9.6: LIST 5",
        'MERGE "": GO SUB 9000: PRINT FN f(a)',
        "PRINT AT -21,31: LPRINT AT 30,0: PLOT -255,175: BEEP 10.4,69.7: INK 9",
        "POKE 23659,0: PRINT AT 22,0",
        'PRINT "a"(1 TO 0)',
        "INPUT n: DIM a(2): DIM a(n): PRINT a(9)",
        'DIM a(2): LOAD "" DATA a(): PRINT a(9)',
        'LET a$="abcdef": PRINT a$(6): DIM a$(2)',
        "DIM a$(2): DEF FN f$(a$)=a$(5)",
        'LET a$="1 or 2": PRINT a$: INPUT a$: PRINT VAL a$',
        'LET a$="1 or 2": DEF FN v(a$)=VAL a$',
        'SAVE "just right": LOAD "more than ten letters"',
        r'LET pi=3: PRINT VAL "pi+\{SIN}1+cost"',
    ],
)
def test_sound_programs_get_no_warning(text):
    assert found(f"10 {text}\n") == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("10 GO TO 40\n20 CLS\n25 REM\n30 PRINT\n40 STOP", [(2, 4, "lines 20 to 30 can never be reached")]),
        ("10 GO SUB 30: RUN\n20 CLS\n30 RETURN", [(2, 4, "line 20 can never be reached")]),
        ("10 IF RND THEN GO TO 10\n20 STOP\n30 CLS", []),
        ("10 GO TO 10\n20 DATA 1\n30 STOP", []),
        ('10 GO TO 10\n20 CLEAR\n30 SAVE "it" LINE 10', []),
        ("10 GO TO 10+10*RND\n20 CLS", []),
        ("#autostart 20\n10 GO TO 10\n20 CLS", []),
        ("10 FOR i=1 TO 0: GO TO 10\n20 NEXT i\n30 CLS", []),
        ("10 RANDOMIZE USR 60000: GO TO 10\n20 CLS", []),
        ("@top: CLS\n@topmost: GO TO @topmost", [(1, 1, "the label @top is never used")]),
        ("#autostart @go\nCLS\n@go: RESTORE @data\n@data: DATA 1", []),
    ],
)
def test_unreachable_lines_and_unused_labels(text, expected):
    assert [(each.span.row, each.span.column, each.message) for each in check_text(text)] == expected


def test_saved_variables_count_as_assigned(tmp_path):
    path = tmp_path / "saved.bas"
    path.write_text('Var a$: Str = "x"\nVar b: NumArray(1) = 1\nVar top: Num = 1\n10 PRINT a$;b(1);top;c\n')
    assert [each.message for each in check(path)] == ["the variable c is never assigned"]


def test_what_the_reader_skips_is_a_warning():
    assert found("10 PRINT a\n10 CLS\n") == [(2, 1, "line 10 replaces the earlier one")]


def test_each_program_on_a_tape_is_checked_by_line_and_statement(tmp_path):
    first = read_listing("10 CLS: PRINT a\n").program + join_line(20, b"\xfb:??:??")
    second = read_listing("5 NEXT i\n").program
    path = tmp_path / "two.tap"
    path.write_bytes(tap_bytes(program_blocks(b"one", first) + program_blocks(b"two", second)))
    findings = check(path)
    assert [(each.span.row, each.span.column, each.severity) for each in findings] == [
        (10, 2, "warning"),
        (20, 2, "error"),
        (5, 1, "warning"),
    ]
    assert findings[-1].message.endswith('(in program "two")')


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(FileError, match="nothing.bas"):
        check(tmp_path / "nothing.bas")


@pytest.mark.parametrize("colour", ["2^4", "SQR 256", r'VAL ("1"+"6")', "LEN STR$ 1e7*2", "(1<2)*16"])
def test_any_constant_is_worked_out(colour):
    assert check_text(f"10 INK {colour}") == ["<text>:1: INK: the colour must be 0 to 9, not 16"]
