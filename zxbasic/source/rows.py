"""What a row of a text file looks like: the start of a line, the rest of one, a title or prose."""

import re

from zxbasic.source.words import COMMANDS, SPELLINGS, ends_in, without_text

_COMMENT = r"\s*(?:#|```|~~~|\[/?code\]\s*$|Check [0-9A-Fa-f]{8}\s*$|Auto -?[0-9]+\s*$|Var [A-Za-z][^:]*:)"
_NUMBERED = r"\s*[0-9]"
_TITLE = r"\s*[0-9]+(?:[DKdk]\s.*|(?: +[A-Za-z][a-z]+){2,}\s*)"  # 3D Maze, or 2 Player Game
_CLOSING_WORDS = {"RND", "INKEY$", "PI", "SCREEN$", "CAT", "STOP", "NEW", "CONTINUE", "CLS", "RETURN", "COPY"}
_OPERAND_OPTIONAL = {"PRINT", "LPRINT", "LIST", "LLIST", "RESTORE", "RUN", "RANDOMIZE", "CLEAR", "CODE"}
_OPEN_WORDS = {*SPELLINGS, "GO", "SUB", "DEF", "OPEN", "CLOSE"} - _CLOSING_WORDS - _OPERAND_OPTIONAL
_OPEN_ENDS = {*"-+*/^=<>(,#", *_OPEN_WORDS}  # these cannot end a line
_OPEN_START = r"""\s*(?:[:;,'"()]|[-+*/^=<>]+\s*[\w(".]|(?:THEN|TO|STEP|AND|OR|AT|TAB)\b)"""  # nor start one


def split_rows(text: str) -> list[str]:
    text = re.sub("[\u00a0\u2007\u2009\u202f]", " ", text.replace("\f", "").removeprefix("\ufeff"))
    return re.split("\r?\r?\n|[\r\x85\u2028\u2029]", text)


def is_comment(row: str) -> bool:
    """Comments include directives, BASin's headers, and the marks around code on a web page."""
    return bool(re.match(_COMMENT, row))


def is_statement(text: str) -> bool:
    return "".join(text[:24].split()).upper().startswith(COMMANDS)


def starts_line(row: str) -> bool:
    """Whether a row has a number and then a statement, which the tail of a wrapped line does not."""
    number = re.match(r"\s*[0-9]+(?:( +[:\\{])|>?)", row)
    return number is not None and (bool(number[1]) or is_statement(row[number.end() :]))


def line_number(row: str) -> int:
    return int(re.findall("[0-9]{1,9}", row)[0])


def is_prose(row: str) -> bool:
    first_word = re.match(r"\s*([A-Za-z]*)", row)
    is_command = first_word is not None and first_word[1].upper() in (*COMMANDS, "GO", "DEF")
    return not is_command and not re.match(_NUMBERED, row)


def is_title(row: str, following: str, first_number: int) -> bool:
    """Whether a row above the listing is no part of it, rather than a line with a mistake in it."""
    if re.match(r'\s*(?:LET|FOR|IF|DIM|PRINT|let|for|if|dim|print) .*[="(]', row):
        return False
    number = re.match(r"\s*([0-9]{1,9})([\s\\{]|$)?", row)
    if number is None or (re.fullmatch(_TITLE, row) and not following.strip(" \t=-*")):
        return True
    return (number[2] is None or int(number[1]) > first_number) and not re.search('[="]', row)


def is_footer(row: str, follows_line: bool) -> bool:
    if re.fullmatch(r"\s*(?:RUN|LIST|0 OK, ?0:1)\s*", row, re.I):
        return True
    if not follows_line and re.fullmatch(r"[\w ,'-]* [a-z]+[.!?]\s*", row):
        return True  # a sentence, even if it starts with Print or If
    return is_prose(row) and not (follows_line and re.search(r'\w\s*=|"', row))


def is_continued(row: str, following: str) -> bool:
    """Whether a row ends in zmakebas's backslash, and not in an escaped one or a REM's drawing."""
    row = row if row.endswith("\\  ") else row.rstrip(" \t")  # with two spaces it is a blank graphic
    return (len(row) - len(row.rstrip("\\"))) % 2 == 1 and bool(following) and not starts_line(following)


def splits_keyword(row: str, following: str) -> bool:
    end, start = re.findall("[A-Za-z]*$", row[-12:])[0], re.findall(r"[A-Za-z]*\$?", following)[0]
    return bool(end and start) and (end + start).upper() in SPELLINGS and end.upper() not in SPELLINGS


def runs_on(line: str, row: str, follows_line: bool) -> bool:
    """Whether a row with no statement of its own is the rest of a line that was broken between words."""
    if ends_in(line) == "remark":
        return False
    code = without_text(line).rstrip()
    end = re.findall(r"[A-Z]+\$?$|.?$", code[-20:].upper())[0]
    may_go_on = follows_line and (end == ";" or end in _OPERAND_OPTIONAL)
    if re.fullmatch(r"\s*[0-9]+\s*", row):
        return end in _OPEN_ENDS
    if is_comment(row):  # but PRINT #0 has a stream
        return (end in _OPEN_ENDS or may_go_on) and bool(re.match(r"\s*#(?:[0-9]+|[a-z]) ?(?:[;,:]|$)", row))
    if end == ":":
        return not re.match(_NUMBERED, row)
    if end in _OPEN_ENDS or code.count("(") > code.count(")"):
        return True
    if code.strip().isdigit() and is_statement(row):
        return True
    if may_go_on and (row[0].isspace() or re.match(r"[0-9.]+ ?[-+*/:;,']|(?![0-9]).*[$:;(]", row)):
        return True
    return bool(re.match(_OPEN_START, row, re.I if follows_line else 0))


def remark_runs_on(line: str, row: str, is_last: bool) -> bool:
    if ends_in(line) != "remark" or re.match(r"\s*[0-9]+(?:\s|$)", row):
        return False
    return (line.rstrip().endswith(":") and row[0].isspace()) or (is_prose(row) and not is_last)
