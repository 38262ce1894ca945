"""From program bytes to readable text that loads back to the same bytes.

Each line is written in the plainest of several styles that the reader turns back into that line.
"""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache

from zxbasic.language.charset import ENTER, FIRST_BLOCK, FIRST_UDG, NUMBER_MARK, to_unicode
from zxbasic.language.keywords import BY_CODE, CODES, KEYWORDS, spelled
from zxbasic.language.lines import LAST_LINE, split_program
from zxbasic.language.syntax_error import BadSyntax
from zxbasic.source.dialects import detect
from zxbasic.source.directives import (
    AUTOSTART,
    BYTES,
    ESCAPES,
    PACE,
    VARIABLE,
    VARIABLE_BYTES,
    VERBATIM,
    Directive,
)
from zxbasic.source.escapes import ASSEMBLY_LABEL, BRACES, LABEL, bas2tap_escape, skoolkit_escape
from zxbasic.source.extensions import with_hidden_numbers
from zxbasic.source.listing import Listing
from zxbasic.source.numbers import show_number
from zxbasic.source.scanner import scan
from zxbasic.source.source_map import SourceMap
from zxbasic.source.tokeniser import RAW
from zxbasic.source.variables import describe_variables
from zxbasic.source.words import SPELLINGS

# A string, a REM, a hidden number, a control code with its operands, a word, or any other byte.
_PIECE = re.compile(
    rb'"[^"]*"?|\xea.*|\x0e.{5}|[\x10-\x15][^"]|[\x16\x17][^"]{2}|[A-Za-z][A-Za-z0-9]*\$?|.', re.S
)
_TEXT_PIECE = re.compile(rb'[\x10-\x15][^"]|[\x16\x17][^"]{2}|.', re.S)
_BYTES_PER_ROW = 32

Line = tuple[int, bytes]

_BEFORE_A_LINE_NUMBER = ("GO TO ", "GO SUB ", "RESTORE ", "RUN ", "LIST ", "LINE ")
_BEFORE_AN_ADDRESS = ("USR ", "PEEK ", "POKE ")
_ESCAPE_OR_NUMBER = r"\\\{[^}]*\}|(?<![\w.])[0-9]+(?![\w.])"


def _as_numbers(codes: bytes) -> str:
    return "".join(f"\\{{{code}}}" for code in codes)


def _character(code: int) -> str:
    if code in KEYWORDS:
        return f"\\{{{KEYWORDS[code]}}}"
    if code >= FIRST_UDG:
        return "\\" + chr(ord("a") + code - FIRST_UDG)
    if code < ord(" ") or code == FIRST_BLOCK:
        return _as_numbers(bytes([code]))
    return {ord("\\"): "\\\\", ord("^"): "^"}.get(code) or to_unicode(code)


def _escape_brace(braces: re.Match[str]) -> str:
    """Text such as `{A}` must not read back as another dialect's escape."""
    is_escape = bas2tap_escape(braces[0]) or skoolkit_escape(braces[0])
    return _as_numbers(b"{") + braces[0][1:] if is_escape else braces[0]


def show_text(codes: bytes) -> str:
    """The characters of a string or a REM, with escapes for those that text cannot hold."""
    pieces = _TEXT_PIECE.findall(codes)
    text = "".join(_character(piece[0]) if len(piece) == 1 else _as_numbers(piece) for piece in pieces)
    return re.sub(r"\\\\|\\\{[^}]*\}|" + BRACES, _escape_brace, text)


def _is_hidden_number(piece: bytes) -> bool:
    return piece[0] == NUMBER_MARK and len(piece) > 1


def _without_usual_numbers(pieces: list[bytes]) -> list[bytes]:
    """The pieces without those hidden numbers that the editor would put back just as they are."""
    bare = [piece for piece in pieces if not _is_hidden_number(piece)]
    try:
        restored = _PIECE.findall(with_hidden_numbers(b"".join(bare)))
    except BadSyntax:
        return pieces
    if len(restored) != len(pieces):
        return pieces
    return [
        old for old, new in zip(pieces, restored, strict=True) if old != new or not _is_hidden_number(old)
    ]


def _show_piece(piece: bytes, before: str, escape_names: bool, starts_statement: bool) -> str:
    code = piece[0]
    if code in KEYWORDS or (code in BY_CODE and BY_CODE[code].fits(starts_statement)):
        keyword = spelled(code, after_space=before in ("", " ")).decode()
        gap = " " * (before.isalnum() and keyword[0].isalpha())
        return gap + keyword + show_text(piece[1:])
    if _is_hidden_number(piece):
        return f"\\{{={show_number(piece[1:])}}}"
    if piece[:1].isalpha():
        word = piece.decode()
        return _with_keywords_escaped(word) if escape_names else word
    return _as_numbers(piece) if piece in (b" ", b"{", b"@") else show_text(piece)


def _with_keywords_escaped(word: str) -> str:
    """A name with an escape in each run of letters that could be taken for a keyword."""
    keywords = "|".join(map(re.escape, SPELLINGS))
    return re.sub(f"(?={keywords}).", lambda letter: _as_numbers(letter[0].encode()), word, flags=re.I)


def _show(pieces: list[bytes], escape_names: bool) -> str:
    """A line's pieces as text. With `escape_names`, PLAY and SPECTRUM are written as graphics."""
    texts = [""]
    for previous, piece in zip([b":", *pieces], pieces, strict=False):
        if piece[:1].isalnum() and previous[0] in (CODES["RND"], CODES["PI"]):
            texts.append(" ")
        starts_statement = not escape_names and previous in (b":", bytes([CODES["THEN"]]))
        texts.append(_show_piece(piece, texts[-1][-1:], escape_names, starts_statement))
    text = "".join(texts)
    if pieces and len(pieces[-1]) > 1 and text.endswith(" "):  # editors trim spaces from the ends of rows
        return text[:-1] + _as_numbers(b" ")
    return text.rstrip(" ")


# The ways to write a line, the most readable first. The last always reads back.
_STYLES: tuple[Callable[[bytes], str], ...] = (
    lambda body: _show(_without_usual_numbers(_PIECE.findall(body)), escape_names=False),
    lambda body: _show(_without_usual_numbers(_PIECE.findall(body)), escape_names=True),
    lambda body: RAW + _show(_PIECE.findall(body), escape_names=True),
    lambda body: RAW + _as_numbers(body),
)


def _list_lines(lines: list[Line]) -> list[str]:
    """A row for each line. They are read back together, since one line can change how another is read."""
    styles = [0] * len(lines)
    rows = [""] * len(lines)
    wrong = list(range(len(lines)))
    while wrong:
        for index in wrong:
            number, body = lines[index]
            rows[index] = f"{number:4} {_STYLES[styles[index]](body) or RAW}"
            styles[index] += 1
        scanned = scan("\n".join([VERBATIM, *rows]), "<listing>", "zmakebas").lines
        read_back = {line.origin.row - 2: (line.number, line.body) for line in scanned}
        wrong = [
            at for at, line in enumerate(lines) if read_back.get(at) != line and styles[at] < len(_STYLES)
        ]
    return rows


def list_line(number: int, body: bytes) -> str:
    """One line as text. `body` is what lies between its length and its ENTER."""
    return _list_lines([(number, body)])[0]


@lru_cache(maxsize=1024)
def list_statement(stored: bytes) -> str:
    """One statement as text, with no line number."""
    return re.sub(r"^\s*1 ", "", list_line(1, stored)) if stored else ""


def _split(program: bytes) -> Iterator[Line | bytes]:
    """The lines of a program, and the bytes of any whose length does not lead to an ENTER."""
    start = 0
    while start < len(program):
        end = start + 4 + int.from_bytes(program[start + 2 : start + 4], "little")
        if start + 4 < end <= len(program) and program[end - 1] == ENTER:
            yield int.from_bytes(program[start : start + 2], "big"), program[start + 4 : end - 1]
        else:
            yield program[start:end]
        start = end


def _hex_rows(directive: Directive, data: bytes) -> list[str]:
    starts = range(0, len(data), _BYTES_PER_ROW)
    return [f"{directive.name} {data[at : at + _BYTES_PER_ROW].hex(' ', -4).upper()}" for at in starts]


def _bad_line_comment(data: bytes) -> str:
    """A comment that shows how a line with a bad length begins."""
    text = _show(
        _without_usual_numbers(_PIECE.findall(data[4:].partition(bytes([ENTER]))[0][:200])),
        escape_names=False,
    )
    return f"# line {int.from_bytes(data[:2], 'big')} has a bad length: {text}".rstrip()


def _is_in_editors_order(parts: list[Line | bytes]) -> bool:
    """Whether the editor could have left the lines so: whole and in order."""
    numbers = [part[0] for part in parts if isinstance(part, tuple) and part[0] <= LAST_LINE]
    return len(numbers) == len(parts) and numbers == sorted(set(numbers))


def list_program(program: bytes, autostart: int | None = None, variables: bytes = b"") -> str:
    """A listing that loads back to exactly these bytes, whatever they are."""
    parts = list(_split(bytes(program)))
    listed = iter(_list_lines([part for part in parts if isinstance(part, tuple)]))
    rows = [] if _is_in_editors_order(parts) else [VERBATIM]
    if autostart is not None:
        rows.append(f"{AUTOSTART.name} {autostart}")
    for part in parts:
        rows += (
            [next(listed)] if isinstance(part, tuple) else [_bad_line_comment(part), *_hex_rows(BYTES, part)]
        )
    for variable in describe_variables(bytes(variables), show_text):
        rows += (
            [f"{VARIABLE.name} {variable}"]
            if isinstance(variable, str)
            else _hex_rows(VARIABLE_BYTES, variable)
        )
    return "".join(row + "\n" for row in rows)


def listing_text(listing: Listing, folder: str | os.PathLike[str] | None) -> str:
    """A listing as text, with its assets. Their paths are relative to `folder`, or absolute for None."""
    text = list_program(listing.program, listing.autostart, listing.variables)
    text = with_escapes_declared(text)
    return opening_directives(listing, folder) + (
        with_at_signs_escaped(text) if listing.assets.assembly else text
    )


def opening_directives(listing: Listing, folder: str | os.PathLike[str] | None) -> str:
    """The rows for a listing's assets, and for the paces of those of its lines that have not been deleted."""
    lines = {number for _, number, _ in split_program(listing.program)} if listing.paces else set()
    paces = (f"{PACE.name} {line} {rate}\n" for line, rate in listing.paces.items() if line in lines)
    return listing.assets.directives(folder) + "".join(paces)


def with_at_signs_escaped(listed: str) -> str:
    """The lister's text, for a listing that has assembly labels, which it must not seem to use."""
    return re.sub("(?m)^(?!#).*@.*", lambda row: row[0].replace("@", "\\@"), listed)


def with_escapes_declared(listed: str) -> str:
    """The lister's text, with `#escapes` if the reader would otherwise warn of a graphic in it."""
    lines = [row for row in listed.splitlines() if not row.startswith("#")]
    return f"{ESCAPES}\n{listed}" if "\\" in listed and detect(lines).doubt else listed


def line_texts(listing: str, source_map: SourceMap) -> dict[int, str]:
    """The lines of a listing that zxbasic wrote, without their numbers: "@loop: PRINT n: GO TO @loop"."""
    labels = _labels_by_line(source_map)
    texts = statement_texts(listing, source_map)
    return {line: labels.get(line, "") + source_map.with_words(text, line) for line, text in texts.items()}


def editable_line(line: int, body: bytes, source_map: SourceMap) -> str:
    """One line with its number, written so that it can be entered again by itself."""
    text = list_line(line, body).lstrip().partition(" ")[2]
    text = source_map.with_words(with_labels(text, line, source_map), line)
    return f"{line} {_labels_by_line(source_map).get(line, '')}{text}"


def statement_texts(listing: str, source_map: SourceMap) -> dict[int, str]:
    """The statements of each line of a listing that zxbasic wrote: "PRINT n: GO TO @loop"."""
    rows = (row.strip().partition(" ") for row in listing.splitlines())
    texts = {int(number): text for number, _, text in rows if number.isdecimal()}
    return {line: with_labels(text, line, source_map) for line, text in texts.items()}


def with_labels(text: str, line: int, source_map: SourceMap) -> str:
    """The listed text of a line, or of part of it, with a label wherever the source had one."""
    addresses = source_map.assembly.labels
    if not (source_map.labels or addresses):
        return text
    written = source_map.lines.get(line)
    of_lines, of_assembly, numbers = dict[str, str](), dict[str, str](), Counter[str]()
    for use in re.findall(rf"(?<!\\){LABEL}", written.origin.text[written.start :]) if written else []:
        if use[1:] in source_map.labels:
            of_lines[number := str(source_map.labels[use[1:]])] = use
        elif (found := re.match(ASSEMBLY_LABEL, use)) and found[0][1:] in addresses:
            of_assembly[number := str(addresses[found[0][1:]])] = found[0]
        else:
            continue
        numbers[number] += 1
    text = text.replace("@", "\\@")  # among labels, an at sign must be escaped
    also_plain = Counter(re.findall(_ESCAPE_OR_NUMBER, text)) - numbers

    def restore(found: re.Match[str]) -> str:
        number = found[0]
        if text.endswith(_BEFORE_A_LINE_NUMBER, 0, found.start()):
            return of_lines.get(number, number)
        if text.endswith(_BEFORE_AN_ADDRESS, 0, found.start()) and number in of_assembly:
            return of_assembly[number]
        return number if number in also_plain else (of_assembly | of_lines).get(number, number)

    return re.sub(_ESCAPE_OR_NUMBER, restore, text)


def _labels_by_line(source_map: SourceMap) -> dict[int, str]:
    """What stands before each labelled line. Of several labels for one line, it is the last."""
    return {line: f"@{name}: " for name, line in source_map.labels.items()}
