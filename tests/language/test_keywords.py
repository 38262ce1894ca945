"""The keyword table, and what the parser takes from it."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import zxbasic
from zxbasic.language.keywords import BY_CODE, BY_WORD, TABLE


def test_each_row_has_a_code_and_a_word_of_its_own():
    assert len(BY_CODE) == len(BY_WORD) == len(TABLE)


@pytest.mark.parametrize(
    ("word", "text"),
    [
        ("BORDER", "BORDER {}"),
        ("INK", "INK {}"),
        ("FLASH", "FLASH {}"),
        ("OVER", "OVER {}"),
        ("PLOT", "PLOT {},0"),
        ("AT", "PRINT AT {},0;"),
        ("CHR$", "LET a$=CHR$ {}"),
        ("PEEK", "LET a=PEEK {}"),
        ("BEEP", "BEEP {},0"),
    ],
)
def test_the_runtime_refuses_what_is_just_past_a_rows_range(word, text):
    highest = BY_WORD[word].operands[0].allowed[-1]
    assert zxbasic.run(text.format(highest)).report.code not in "5BK"
    assert zxbasic.run(text.format(highest + 1)).report.code in "5BK"


NEW_ROWS = r"""
from zxbasic.language import keywords as table

table.TABLE += (
    table.Keyword(162, "TWICE$", table.FUNCTION, (table.STRING,)),
    table.Keyword(163, "REST", table.STATEMENT),
    table.Keyword(164, "SING", table.STATEMENT, (table.STRING._replace(repeats=True),), model="128"),
)
table.BY_CODE.update({row.code: row for row in table.TABLE})
table.BY_WORD.update({row.word: row for row in table.TABLE})
assert 164 in table.keywords_of("128") and 164 not in table.keywords_of("48")
"""


def test_the_parser_takes_a_new_keywords_syntax_from_its_row():
    script = f"""
import importlib
{NEW_ROWS}
from zxbasic.language import lexer, builder, parse_tables, parser, syntax_error
for module in (lexer, builder, parse_tables, parser):
    importlib.reload(module)
print(parser.parse_line(b'\\xa3:\\xa4a$,\\xa2b$'))
try:
    parser.parse_line(b"\\xa4a$,b")
except syntax_error.BadSyntax as error:
    print(error)
"""
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert printed.stdout.splitlines() == [
        "[Command(keyword='REST', arguments=()), Command(keyword='SING', arguments=(Variable(name='a$'), "
        "Unary(operator='TWICE$', operand=Variable(name='b$'))))]",
        "expected a string for SING, found a number",
    ]


def test_the_recipe_for_a_keyword_needs_only_a_row_and_a_meaning(tmp_path):
    """Follows docs/architecture.md on a copy of the package."""
    package = shutil.copytree(
        Path(zxbasic.__file__).parent,
        tmp_path / "zxbasic",
        ignore=shutil.ignore_patterns("frontends", "cli", "tools"),
    )

    def insert(file, before, text):
        source = (package / file).read_text(encoding="utf-8")
        (package / file).write_text(source.replace(before, text + before, 1), encoding="utf-8")

    rows = """
        Keyword(161, "TWICE", FUNCTION, (NUMBER,), NOTHING, model="128"),
        Keyword(162, "FILL", STATEMENT, (ADDRESS, BYTE), model="128"),
    """
    method = """@command("FILL")
    def fill(self, address, value):
        self.addresses.write(address, bytes([value, value]))

    """
    insert("language/keywords.py", "Keyword(163,", rows)
    insert("runtime/expressions/functions.py", '"ABS":', '"TWICE": Function(lambda n: arithmetic.add(n, n)),')
    insert("runtime/statements/hardware.py", '@command("OUT")', method)
    script = """
import zxbasic
zx = zxbasic.Spectrum()
zx.enter("10 fill 40000,twice 3: print twice peek 40001")
print(zx.model, zx.run().output.strip(), zx.listing().strip(), sep="|")
"""
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, cwd=tmp_path)
    assert printed.stdout == "128|12|10 FILL 40000, TWICE 3: PRINT TWICE PEEK 40001\n", printed.stderr
