"""What a row of a text file looks like: the start of a line, the rest of one, a title or prose."""

import re

from zxbasic.language.keywords import BY_CODE, Quirk
from zxbasic.source.words import COMMANDS, SPELLINGS, ends_in, without_text

ROW_END = "\n|\r(?:\f*\r?\f*\n)?|\x85|\u2028|\u2029"  # form feeds count for nothing

_BASIN_HEADER = (
    r"(?i:Check [0-9A-F]{8}\s*$|Auto *(?:-?[0-9]+|@[^\s:]+)\s*$|Var +[A-Z][^:]*: *(?:Num|Str))"
    r"|Var [A-Za-z][^:]*:"
)
_COMMENT = re.compile(rf"\s*(?:#|```|~~~|\[/?code\]\s*$|{_BASIN_HEADER})")
_LINE_NUMBER = re.compile(r"\s*[0-9]+(?:( +[:\\{])|>?)")  # the group is a start that no command has
_STARTS_WITH_DIGIT = r"\s*[0-9]"
_TITLE_WITH_NUMBER = r"\s*[0-9]+(?:[DKdk]\s.*|(?: +[A-Za-z][a-z]+){2,}\s*)"  # 3D Maze, or 2 Player Game
_STREAM = r"\s*#(?:[0-9]+|[a-z]) ?(?:[;,:]|$)"

_KEYWORDS = {spelling: BY_CODE[code] for spelling, code in SPELLINGS.items()}
_OPERAND_OPTIONAL = {"CODE"} | {  # as in LOAD "" CODE
    word for word in COMMANDS if _KEYWORDS[word].operands and not _KEYWORDS[word].needs_operand
}
_CANNOT_END_LINE = {*"-+*/^=<>(,#", "GO", "SUB", "DEF", "OPEN", "CLOSE"} | {
    word for word, keyword in _KEYWORDS.items() if keyword.needs_operand and word not in ("CODE", "SCREEN$")
}
_CANNOT_START_LINE = r"""\s*(?:[:;,'"()]|[-+*/^=<>]+\s*[\w(".]|(?:THEN|TO|STEP|AND|OR|AT|TAB)\b)"""
_ONLY_COMMANDS = "|".join(word for word in COMMANDS if Quirk.COLOUR_ITEM not in _KEYWORDS[word].quirks)
_NEW_STATEMENT = (
    rf'\s*(?:(?:{_ONLY_COMMANDS}|GO TO|GO SUB)\b(?![;,])|(?i:{_ONLY_COMMANDS}|GO TO|GO SUB) +[\w"])'
)


def split_rows(text: str) -> list[str]:
    text = re.sub("[\u00a0\u2007\u2009\u202f]", " ", text.replace("\f", "").removeprefix("\ufeff"))
    return re.split(ROW_END, text)


def is_comment(row: str) -> bool:
    """Comments include directives, BASin's headers, and the marks around code on a web page."""
    return bool(_COMMENT.match(row))


_OF_128_BASIC = r'(?i)\s*(?:play\s*(?:"|[a-z]\$)|spectrum\s*$)'  # each of these may also be a name


def is_statement(text: str) -> bool:
    """Whether some text begins with a command."""
    return "".join(text[:24].split()).upper().startswith(COMMANDS) or bool(re.match(_OF_128_BASIC, text))


def starts_line(row: str) -> bool:
    """Whether a row has a number and then a statement, which the tail of a wrapped line does not."""
    number = _LINE_NUMBER.match(row)
    return number is not None and (bool(number[1]) or is_statement(row[number.end() :]))


def line_number(row: str) -> int:
    return int(re.findall("[0-9]{1,9}", row)[0])


def is_prose(row: str) -> bool:
    first_word = re.match(r"\s*([A-Za-z]*)", row)
    is_command = first_word is not None and first_word[1].upper() in (*COMMANDS, "GO", "DEF")
    return not (is_command or re.match(_OF_128_BASIC, row)) and not re.match(_STARTS_WITH_DIGIT, row)


def is_title(row: str, following: str, first_number: int) -> bool:
    """Whether a row above the listing is no part of it, rather than a line with a mistake in it."""
    if re.match(r'\s*(?:LET|FOR|IF|DIM|PRINT|let|for|if|dim|print) .*[="(]', row):
        return False
    number = re.match(r"\s*([0-9]{1,9})([\s\\{]|$)?", row)
    if number is None or (re.fullmatch(_TITLE_WITH_NUMBER, row) and not following.strip(" \t=-*")):
        return True
    return (number[2] is None or int(number[1]) > first_number) and not re.search('[="]', row)


def is_footer(row: str, follows_line: bool) -> bool:
    """Whether a row below the listing is no part of it. `follows_line` says that there is no gap above it."""
    if re.fullmatch(r"\s*(?:RUN|LIST|0 OK, ?0:1)\s*", row, re.I):
        return True
    if not follows_line and re.fullmatch(r"[\w ,'-]* [a-z]+[.!?]\s*", row):
        return True  # a sentence, even if it starts with Print or If
    return is_prose(row) and not (follows_line and re.search(r'\w\s*=|"', row))


def ends_in_backslash(row: str) -> bool:
    """Whether a row ends in a backslash that is not part of an escape."""
    row = row if row.endswith("\\  ") else row.rstrip(" \t")  # with two spaces it is a blank graphic
    return (len(row) - len(row.rstrip("\\"))) % 2 == 1


def runs_on(line: str, row: str, follows_line: bool) -> bool:
    """Whether a row with no statement of its own is the rest of a line that was broken between words."""
    if ends_in(line) == "remark":
        return False
    code = without_text(line).rstrip()
    end = re.findall(r"[A-Z]+\$?$|.?$", code[-20:].upper())[0]
    may_go_on = follows_line and (end == ";" or end in _OPERAND_OPTIONAL)
    if re.fullmatch(r"\s*[0-9]+\s*", row):
        return end in _CANNOT_END_LINE
    if is_comment(row):  # but PRINT #0 has a stream
        return (end in _CANNOT_END_LINE or may_go_on) and bool(re.match(_STREAM, row))
    if end == ":":
        return not re.match(_STARTS_WITH_DIGIT, row)
    if end in _CANNOT_END_LINE or code.count("(") > code.count(")"):
        return True
    if code.strip().isdigit() and is_statement(row):
        return True
    looks_like_operands = row[0].isspace() or re.match(r"[0-9.]+ ?[-+*/:;,']|(?![0-9]).*[$:;(]", row)
    if may_go_on and looks_like_operands and not re.match(_NEW_STATEMENT, row):
        return True
    return bool(re.match(_CANNOT_START_LINE, row, re.I if follows_line else 0))


def remark_runs_on(line: str, row: str, is_below: bool) -> bool:
    """Whether a row is more of a REM. `is_below` says that it comes after the last numbered line."""
    if ends_in(line) != "remark" or re.match(r"\s*[0-9]+(?:\s|$)", row):
        return False
    return (line.rstrip().endswith(":") and row[0].isspace()) or (is_prose(row) and not is_below)
