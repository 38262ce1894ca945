"""What an editor changes: renaming, formatting and renumbering."""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from zxbasic.errors import ZXBasicError
from zxbasic.source.file_text import edited
from zxbasic.source.lister import list_program
from zxbasic.source.listing import read_listing
from zxbasic.tools import editing
from zxbasic.tools.editing import CannotRename, Document, Place, Workspace

PROGRAMS = Path(__file__).parents[3] / "programs"


def after(document, edits):
    return list(edited(document.scan.files, edits).values())


@pytest.mark.parametrize(
    ("text", "name", "expected"),
    [
        (
            '10 LET ¦a=1: DIM a(2): PRINT A;a(a);a$;"a"',
            "n b",
            '10 LET n b=1: DIM a(2): PRINT n b;a(n b);a$;"a"',
        ),
        ("10 DIM ¦a$(2): PRINT a$(1);a", "b", "10 DIM b$(2): PRINT b$(1);a"),
        ("10 FOR¦i=1TO9:NEXTi", "k", "10 FORk=1TO9:NEXTk"),
        ("10 LET ¦x=1: DEF FN f(x)=x: DEF FN g()=x", "y", "10 LET y=1: DEF FN f(x)=x: DEF FN g()=y"),
        ("10 LET x=1: DEF FN f(¦x)=x*x", "p", "10 LET x=1: DEF FN f(p)=p*p"),
        ("10 DEF FN f(x)=x: PRINT FN ¦f(f)", "g", "10 DEF FN g(x)=x: PRINT FN g(f)"),
        ('10 LET ¦e=1: PRINT VAL "1e2*e"', "rate", '10 LET rate=1: PRINT VAL "1e2*rate"'),
        (
            '#autostart @a\n¦@a: PRINT "@a": GO TO @a',
            "top",
            '#autostart @top\n@top: PRINT "@top": GO TO @top',
        ),
        ("#pace @¦a 12\n@a: GO TO @a", "top", "#pace @top 12\n@top: GO TO @top"),
        ("#pace 10 10\n¦10 GO TO 10", "15", "#pace 15 10\n15 GO TO 15"),
        ("#define W 3\n#define H W*2\n10 PLOT ¦W,H", "X_", "#define X_ 3\n#define H X_*2\n10 PLOT X_,H"),
        ("#define W a+1\n10 LET ¦a=1: INK W", "b", "#define W b+1\n10 LET b=1: INK W"),
        ("#variable n: Num = 1\n10 PRINT ¦n", "m", "#variable m: Num = 1\n10 PRINT m"),
        ('10 GO TO VAL "20": RUN 20\n¦20 PRINT 20', "25", '10 GO TO VAL "25": RUN 25\n25 PRINT 20'),
        ("10 LET ¦a=1\n20 PRINT a+(\n30 a=2", "b", "10 LET b=1\n20 PRINT b+(\n30 b=2"),
        ("10 LET ¦n=0: INPUT a: PRINT n+a", "k", "10 LET k=0: INPUT a: PRINT k+a"),
        ('10 LET ¦xy=0: LET x=1: PRINT VAL "xy"(1)', "z", '10 LET z=0: LET x=1: PRINT VAL "xy"(1)'),
        (
            '10 LET ¦n=1: LET k$=INKEY$: IF k$>="0" AND k$<="9" THEN PRINT VAL k$',
            "m",
            '10 LET m=1: LET k$=INKEY$: IF k$>="0" AND k$<="9" THEN PRINT VAL k$',
        ),
        ("10 GO TO 10+INT RND\n¦20 STOP", "25", "10 GO TO 10+INT RND\n25 STOP"),
        ("10 LET ¦score=1: PRINT SCORE", "Score", "10 LET Score=1: PRINT Score"),
    ],
)
def test_rename(at, text, name, expected):
    document, place = at(text)
    assert after(document, editing.rename(document, place, name)) == [expected]


@pytest.mark.parametrize(
    ("text", "name", "reason"),
    [
        ("10 LET ¦a=1\n20 PRINT b c", "BC", "bc is in use already, at main.bas:2"),
        ("10 LET ¦a=1", "goto", "goto is a keyword"),
        ("10 LET ¦a=1", "hit or miss", "or is a keyword"),
        ("10 LET ¦a=1", "2nd", "a letter, and then"),
        ("10 LET ¦a=1", "a$", "numeric"),
        ("10 PRINT ¦i\n20 FOR i=1 TO 2: NEXT i", "index", "counts a loop at main.bas:2"),
        ('10 LET ¦a$=""', "name$", "one letter and $"),
        ("10 DIM ¦a(2)", "board", "an array is one letter"),
        ("10 DEF FN ¦f()=1", "fun", "a function is one letter"),
        ("10 LET ¦a=1\n20 DEF FN f(x)=x+a", "x", "main.bas:2 would not do the same"),
        ("10 LET a=1\n20 DEF FN f(¦x)=x+a", "a", "main.bas:2 would not do the same"),
        ("#define W 3\n10 LET ¦a=W", "W", "would not do the same"),
        ("#define ¦W 3\n10 PRINT W;q", "q", "would not do the same"),
        ('10 LET f$="x*x"\n20 LET ¦x=2: PRINT VAL f$', "y", "VAL is given a string that may name a variable"),
        (
            r'10 DEF FN ¦f(n)=VAL (("1" AND n<2)+("n*\{FN}f(n-1)" AND n>=2)): PRINT FN f(3)',
            "g",
            "VAL is given a string",
        ),
        ('10 LET ¦x=1: LET y=2: FOR i=1 TO 2: PRINT VAL "xy"(i): NEXT i', "z", "VAL is given a string"),
        ('#variable f$: Str = "x+1"\n10 LET ¦x=1: PRINT VAL f$', "z", "VAL is given a string"),
        ("10 LET ¦x=1: INPUT f$: PRINT VAL f$", "z", "VAL is given a string"),
        ('10 LET ¦x1=1: PRINT VAL ("x"+STR$ INT (RND*999))', "z", "VAL is given a string"),
        ("10 LET ¦x=1: PRINT VAL CHR$ 122", "z", "VAL is given a string"),
        (r'10 LET ¦x=1: PRINT VAL \{VAL$}"""x"""', "z", "VAL is given a string"),
        ('10 LET ¦yes=1: INPUT "yes or no?";a: IF a=yes THEN CLS', "y", "an answer to INPUT"),
        (r'10 LET ¦x=1: PRINT VAL "\{120}"', "z", "inside VAL"),
        ("10 LET ¦a=1: PRINT PEEK 23760", "b", "PEEK may read its own text"),
        ("10 LET ¦a=1: PRINT PEEK 23627", "ab", "PEEK may read VARS"),
        ("10 LET ¦a=1: RANDOMIZE USR 40000", "b", "machine code"),
        ('10 LET ¦a=1: MERGE "absent"', "b", "MERGE brings in"),
        ('10 LET ¦s$="(hh)i"', "t", "MicroSpeech"),
        ("10 PRINT PEEK 23621\n¦20 PRINT PEEK 23621", "25", "PPC, at main.bas:2"),
        ("¦@a: STOP\n@b: STOP", "b", "@b is in use already"),
        ('¦@a: PRINT "me@home"', "home", "would not do the same"),
        ("¦@a: STOP", "a b", "must not"),
        ("¦10 CLS\n20 STOP", "20", "in use already"),
        ("¦10 CLS\n20 STOP", "30", "would not do the same"),
        ("10 GO TO 15\n¦20 STOP\n30 STOP", "12", "main.bas:1 would not do the same"),
        ("10 GO TO 10*n\n¦20 STOP", "25", "computed line number, at main.bas:1"),
        ("10 GO TO ¦15\n20 STOP", "16", "there is no line 15"),
        ("¦10 STOP", "10000", "from 1 to 9999"),
        ("10 ST¦OP", "a", "only a variable"),
    ],
)
def test_rename_refuses_to_change_the_meaning(at, text, name, reason):
    with pytest.raises(CannotRename, match=re.escape(reason)):
        editing.rename(*at(text), name)


def test_rename_crosses_includes(at):
    document, place = at('LET n=1\n#include "lib.bas"', lib="PRINT ¦n")
    edits = editing.rename(document, place, "lives")
    assert after(document, edits) == ['LET lives=1\n#include "lib.bas"', "PRINT lives"]


def formatted(text):
    document = Document(text)
    return after(document, editing.format_file(document, "<text>"))[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("10fori=1to9:next i  ", "10 FOR i=1 TO 9: NEXT i"),
        (
            '# a  note\r\n@a:  print int(rnd*5) ;"\\a":goto @a\r\n',
            '# a  note\r\n@a:  PRINT INT (RND*5);"\\a": GO TO @a\r\n',
        ),
        ("#define W a + 1\n10 ink  W:let a = W", "#define W a + 1\n10 INK W: LET a=W"),
        ("10 let Hi Score = 1 :\\\n   let ink=2:ink ink", "10 LET Hi Score=1:\\\n   LET ink=2: INK ink"),
        ('10 let play=1:play a$ , "\\u":spectrum', '10 LET play=1: PLAY a$,"\\u": SPECTRUM'),
        ("10 cls\n20 print  (\n30 stop", "10 CLS\n20 print  (\n30 STOP"),
        ('10 open #4,"p":print #4;a$(to 2)', '10 OPEN #4,"p": PRINT #4;a$( TO 2)'),
        (
            '10 if a≤b then print at 1 , 2;ink 2;"a  b" : rem  as ',
            '10 IF a<=b THEN PRINT AT 1,2; INK 2;"a  b": REM  as ',
        ),
    ],
)
def test_formatting(text, expected):
    assert formatted(text) == expected


STATEMENTS = [
    "LET ink = 1",
    "INK ink",
    "LET hit or miss = 1 e 2",
    'PRINT AT 1 , x ; "a ""b"" \\a@top" ; PI ; RND',
    "GO TO @top",
    "GO TO @top - 1",
    "FOR i = W TO 9 STEP - 1",
    "IF a <= b OR NOT c THEN STOP",
    "DEF FN f ( x ) = SIN x",
    "NEXT i",
    'POKE USR "a" , BIN 10',
    "LET to = 1\\{=2}",
    "REM  a : b ",
    "LET cost = COS t",
    "INPUT LINE a$",
    "PRINT \\{32} 1",
]


@st.composite
def untidy_listings(draw):
    chance, rows = draw(st.randoms(use_true_random=False)), ["#define W 1 + 2", "1 @top: CLS"]
    for number in range(2, chance.randrange(3, 8)):
        words = " : ".join(chance.choices(STATEMENTS, k=chance.randrange(1, 4))).split(" ")
        cases = (chance.choice([word, word.lower()]) if word != "W" else word for word in words)
        rows.append(f"{number} " + "".join(word + chance.choice(["", " ", " ", "  "]) for word in cases))
        rows += chance.choice([[], [""], [f"  # note  {number} "]])
    return "\n".join(rows)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(untidy_listings())
def test_formatting_keeps_every_byte_and_comment(text):
    before, tidy = Document(text).scan, Document(formatted(text)).scan
    assert [(line.number, line.body) for line in tidy.lines] == [
        (line.number, line.body) for line in before.lines
    ]
    assert tidy.comments == before.comments


def test_a_game_in_lower_case_is_formatted_back_to_capitals():
    text = (PROGRAMS / "runaway.bas").read_text("utf-8")
    untidy = text.replace(": GO TO ", ":goto ").replace(" THEN LET ", "  then let  ")
    assert untidy != text
    assert formatted(untidy) == formatted(text)
    assert read_listing(formatted(untidy))[:3] == read_listing(text)[:3]


def test_what_list_writes_is_formatted_already():
    text = list_program(read_listing('10 cls::print pi;inkey$;a$(to 2);not a:load ""code:next i').program)
    assert formatted(text) == text


def test_renumbering_follows_jumps_in_bad_lines_and_in_includes(at):
    document, _ = at(
        '# note\n1 GO SUB 7: PRINT (\n2 IF a THEN 1\n3 GO TO n\n#include "lib.bas"', lib="7 GO TO 2"
    )
    edits, warnings = editing.renumber(document, 100, 5, anyway=True)
    main = '# note\n100 GO SUB 115: PRINT (\n105 IF a THEN 100\n110 GO TO n\n#include "lib.bas"'
    assert after(document, edits) == [main, "115 GO TO 105"]
    assert [(each.span.row, "computed" in each) for each in warnings] == [(4, True)]


def test_renumbering_needs_the_whole_listing(at):
    with pytest.raises(ZXBasicError, match="cannot include"):
        editing.renumber(at('1 GO TO 7\n#include "lib.bas"')[0])


@pytest.fixture
def project(tmp_path):
    texts = {
        "game.bas": 'LET x=1: GO SUB @draw\n@end: STOP\n#include "lib/draw.bas"',
        "test.bas": 'LET x=2: LET y=3\n@end: GO SUB @draw\n#include "lib/draw.bas"',
        "lib/draw.bas": "@draw: PLOT x,0: IF x THEN GO TO @end\nRETURN",
    }
    (tmp_path / "lib").mkdir()
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    workspace = Workspace()
    workspace.set_text(str(tmp_path / "lib/draw.bas"), texts["lib/draw.bas"])
    return workspace, *(str(tmp_path / name) for name in texts)


def test_an_included_file_is_read_as_part_of_its_listing(project):
    workspace, game, test, library = project
    assert workspace.diagnostics() == {game: [], library: []}
    workspace.set_text(test, '#include "lib/draw.bas"')
    assert any("@end is not defined" in each for each in workspace.diagnostics()[library])
    workspace.close(test)
    assert workspace.diagnostics() == {game: [], library: []}


def test_a_name_in_a_shared_file_is_renamed_in_every_listing(project):
    workspace, game, test, library = project
    assert {span.file for span, _ in workspace.rename(Place(library, 1, 13), "z")} == {game, test, library}
    with pytest.raises(CannotRename, match="test.bas:1"):
        workspace.rename(Place(library, 1, 13), "y")


def test_files_that_include_each_other_are_a_mistake(tmp_path):
    workspace, (a, b) = Workspace(), (str(tmp_path / name) for name in ("a.bas", "b.bas"))
    workspace.set_text(a, '#include "b.bas"')
    workspace.set_text(b, '#include "a.bas"')
    assert any("circle" in each for found in workspace.diagnostics().values() for each in found)


def test_an_include_on_a_network_share_is_never_looked_at(tmp_path, monkeypatch):
    """Windows would log in to the host."""
    looked_at, main = [], str(tmp_path / "main.bas")
    monkeypatch.setattr("zxbasic.tools.editing.workspace.file_identity", lambda path: looked_at.append(path))
    workspace = Workspace()
    workspace.set_text(main, '#include "//host.invalid/share/lib.bas"')
    assert "--allow" in workspace.diagnostics()[main][0].message
    assert set(looked_at) == {main}
