"""The grammar's LALR(1) tables, which Lark makes, and the parser that follows them.

The tables are plain data, and are kept on disk as bytecode is. So a run that finds them has no need to import
Lark, which would add about a quarter to its start-up.
"""

import marshal
import os
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain
from operator import itemgetter
from typing import Any, NamedTuple

from zxbasic.errors import FileError
from zxbasic.language import builder
from zxbasic.language.lexer import KeywordOrMark, Lexeme, Lexer

END = "$END"  # the terminal that follows the last token

_HERE = os.path.dirname(__file__)
_FORMAT = 1  # in the name of the file: change it whenever `Tables` changes
_MARSHAL_VERSION = 4  # which every Python reads, and so a page's too


class Tables(NamedTuple):
    actions: list[dict[str, int]]
    """For each state and symbol that may come next: the state to shift to, or `~n` to reduce by rule n."""
    rules: list[tuple[str, int, str | None]]
    """What each rule makes, of how many parts, and its function in builder.py. None passes on a lone part."""
    starts: dict[str, tuple[int, int]]
    """The first and last states for a "statement" and for an "expression"."""
    terminals: dict[str, str]
    """The terminal for each keyword and mark that the grammar spells out."""


class UnexpectedToken(Exception):
    def __init__(self, token: Lexeme, expected: set[str]) -> None:
        self.token, self.expected = token, expected


class TableParser:
    """A shift-reduce parser, which calls a function of builder.py for each rule that it completes."""

    def __init__(self, tables: Tables) -> None:
        self.tables, self._lexer = tables, Lexer(tables.terminals)
        self._rules: list[tuple[str, int, Callable[[list[Any]], Any]]] = [
            (name, size, getattr(builder, function) if function else itemgetter(0))
            for name, size, function in tables.rules
        ]

    def parse(self, stored: bytes, start: str) -> Any:
        """What the builder makes of a "statement" or an "expression". Raises UnexpectedToken or BadSyntax."""
        actions, rules = self.tables.actions, self._rules
        first, last = self.tables.starts[start]
        states, end = [first], KeywordOrMark(END, len(stored), "")
        values: list[Any] = []
        for token in chain(self._lexer.lex(stored), [end]):
            while (action := actions[states[-1]].get(token.type)) is not None and action < 0:
                name, size, build = rules[~action]
                kept = len(values) - size
                values[kept:] = [build(values[kept:])]
                states[kept + 1 :] = [actions[states[kept]][name]]
                if token is end and states[-1] == last:
                    return values[0]
            if action is None:
                break
            states.append(action)
            values.append(token)
        terminals = filter(str.isupper, actions[states[-1]])
        raise UnexpectedToken(token, {each for each in terminals if self._accepts(states, each, last)})

    def _accepts(self, states: list[int], terminal: str, last: int) -> bool:
        """Whether a terminal could come next. LALR tables may reduce for one that then fails to fit."""
        actions, states = self.tables.actions, states.copy()
        while (action := actions[states[-1]].get(terminal)) is not None and action < 0:
            name, size, _ = self._rules[~action]
            del states[len(states) - size :]
            states.append(actions[states[-1]][name])
            if terminal == END and states[-1] == last:
                return True
        return action is not None


def load_parser(folders: Iterable[str] | None = None) -> TableParser:
    """The parser, from the first of `folders` that has its tables. Failing that, they are made and saved."""
    grammar = _grammar()
    paths = []
    for folder in _cache_folders() if folders is None else folders:
        paths.append(path := os.path.join(folder, _file_name(grammar)))
        with suppress(OSError, zlib.error), open(path, "rb") as file:  # zlib's checksum finds any damage
            return TableParser(Tables(*marshal.loads(zlib.decompress(file.read()))))
    tables = _make_tables(grammar)
    for path in paths:
        with suppress(OSError, FileError):
            _save(tables, path)
            break
    return TableParser(tables)


def saved_tables() -> tuple[str, bytes]:
    """The name and the contents of the tables' file, for a copy of this package that has no Lark."""
    return _file_name(_grammar()), _packed(load_parser().tables)


def _grammar() -> str:
    with open(os.path.join(_HERE, "grammar.lark"), encoding="utf-8") as source:
        return source.read()


def _file_name(grammar: str) -> str:
    return f"grammar-{zlib.crc32(grammar.encode()):08x}.tables{_FORMAT}"


def _cache_folders() -> Iterator[str]:
    """The user's folder is looked up only if the package's own has no tables, as that takes an import."""
    yield os.path.join(_HERE, "__pycache__")
    import platformdirs

    with suppress(RuntimeError):  # the user has no home folder
        if os.path.isabs(users := platformdirs.user_cache_dir("zxbasic", appauthor=False)):
            yield users


def _make_tables(grammar: str) -> Tables:
    import lark

    starts = ["statement", "expression"]
    made = lark.Lark(grammar, parser="lalr", lexer="basic", start=starts, maybe_placeholders=False)
    rules = []
    for rule in made.rules:
        name, size = str(rule.origin.name), len(rule.expansion)
        passes_on = rule.options.expand1 and size == 1 and not rule.alias  # the grammar marks it with "?"
        rules.append((name, size, None if passes_on else str(rule.alias or name)))
    numbers = {rule: number for number, rule in enumerate(made.rules)}
    entered = {start: made.parse_interactive("", start).parser_state.parse_conf for start in starts}
    states = entered["statement"].states
    actions = [
        {
            str(symbol): to if isinstance(to, int) else ~numbers[to]
            for symbol, (_, to) in states[state].items()
        }
        for state in range(len(states))
    ]
    terminals = {
        word: str(terminal.name)
        for word in re.findall(r'"([^"\n]+)"', grammar)
        for terminal in made.terminals
        if re.fullmatch(terminal.pattern.to_regexp(), word)
    }
    ends = {start: (each.start_state, each.end_state) for start, each in entered.items()}
    return Tables(actions, rules, ends, terminals)


def _packed(tables: Tables) -> bytes:
    return zlib.compress(marshal.dumps(tuple(tables), _MARSHAL_VERSION))


def _save(tables: Tables, path: str) -> None:
    from zxbasic.writing import write_safely

    os.makedirs(os.path.dirname(path), exist_ok=True)
    write_safely(path, _packed(tables), backup=False)
