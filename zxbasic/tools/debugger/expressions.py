"""The BASIC that a debugger is given: watches, conditions and commands. Looking leaves the run as it was."""

import re
from collections.abc import Iterator
from contextlib import suppress

from zxbasic.errors import EvaluationError, ZXBasicError
from zxbasic.formats import tokenise
from zxbasic.language import ast
from zxbasic.language.parser import check_expression, parse_line
from zxbasic.language.syntax_error import BadSyntax
from zxbasic.reports import Code, Report
from zxbasic.source.listing import read_typed
from zxbasic.spectrum import Result, Spectrum
from zxbasic.sysvars import SEED
from zxbasic.tools.debugger.code import Registers
from zxbasic.views import Value as VariableValue

Value = int | float | str

_WORDS = re.compile(r'"[^"]*"?|[0-9.]+(?:[eE][-+]?[0-9]+)?|@[\w.]+|\$[0-9a-fA-F]+|[a-zA-Z]\w*[$(\']?')
_LONGEST_COMMAND = 10  # seconds


def checked(zx: Spectrum, expression: str) -> ast.Expression:
    """An expression's tree. Raises ZXBasicError if it is no expression, or might call machine code."""
    try:
        tree = check_expression(tokenise(with_numbers(zx, expression), zx.variables))
    except (BadSyntax, ValueError) as error:
        raise ZXBasicError(f"this is not an expression: {error}") from None
    nodes = list(ast.walk(tree))
    if any(isinstance(node, ast.FnCall) for node in nodes):
        nodes += (node for definition in _definitions(zx) for node in ast.walk(definition))
    if any(map(ast.calls_machine_code, nodes)):
        raise ZXBasicError("the debugger cannot look at USR, as machine code may change anything")
    return tree


def check_condition(zx: Spectrum, condition: str) -> None:
    if ast.is_string(checked(zx, condition)):
        raise ZXBasicError("a condition must give a number, not a string")


def value_of(zx: Spectrum, expression: str) -> Value | Report:
    """An expression's value, or its report. SEED is put back, so RND does not change the run."""
    memory, seed = zx.memory, slice(SEED, SEED + 2)
    before = memory[seed]
    try:
        return zx.evaluate(with_numbers(zx, expression))
    except EvaluationError as error:
        return error.report
    finally:
        if memory[seed] != before:
            memory[seed] = before


def array_named(zx: Spectrum, expression: str) -> list[VariableValue] | Report | None:
    """The whole of an array that is written as in y(), or report 2 if it is missing; else None.

    To BASIC, a$() is the whole of a string, so that names an array only if there is one with rows.
    """
    key = zx.expand_words(expression).replace(" ", "")
    if not re.fullmatch(r"[A-Za-z]\$?\(\)", key):
        return None
    if isinstance(array := zx.variables.get(key), list):
        return array
    return None if "$" in key else Report.numbered(Code.VARIABLE_NOT_FOUND, 0, 1)


def holds(zx: Spectrum, condition: str) -> bool | Report:
    value = value_of(zx, condition)
    return value if isinstance(value, Report) else value != 0


def _definitions(zx: Spectrum) -> Iterator[ast.DefFn]:
    for body in zx.lines.values():
        with suppress(BadSyntax):
            yield from (statement for statement in parse_line(body) if isinstance(statement, ast.DefFn))


def with_numbers(zx: Spectrum, expression: str) -> str:
    """A BASIC expression with numbers in place of assembly labels, $ and hexadecimal digits, and registers.

    Defined words are expanded first.
    A register's name in small letters is left alone if BASIC has a variable of that name.
    """
    registers = Registers(zx)

    def number(found: re.Match[str]) -> str:
        name = found[0]
        if name[0] == "$":
            return f"({int(name[1:], 16)})"
        if name[0] == "@" and name[1:] in (labels := zx.source_map.assembly.labels):
            return f"({labels[name[1:]]})"
        if name in registers and (name.isupper() or name not in zx.variables):
            return f"({registers[name]})"
        return name

    return _WORDS.sub(number, zx.expand_words(expression))


def keywords_in(zx: Spectrum, text: str) -> list[str]:
    """The keyword of each statement in some typed text's direct commands, or "" for one of a special form."""
    typed = read_typed(text, names=zx.variables, source_map=zx.source_map, assets=zx.assets, allow=zx.allow)
    statements = (each for line in typed.entries if line.number is None for each in parse_line(line.body))
    return [getattr(statement, "keyword", "") for statement in statements]


def run_beside_code(zx: Spectrum, text: str) -> Result | None:
    """Run PRINTs, or one POKE, on a copy of a machine that is stopped in machine code; or else give None.

    The POKE is then done to the machine itself.
    """
    if not re.match(r"(?i)\s*(print|poke)", text):
        return None
    keywords = keywords_in(zx, text := with_numbers(zx, text))
    if keywords != ["POKE"] and set(keywords) != {"PRINT"}:
        return None
    copy = zx.copy()
    copy.leave_machine_code(gives_time=False)
    copy.read_output()
    result = copy.enter(text, max_seconds=_LONGEST_COMMAND)
    assert result is not None  # a direct command always has one
    if keywords == ["POKE"] and result.report and not result.report.is_error:
        address, value = _operands_of_poke(zx, text)
        zx.memory[address] = value % 256
    return result._replace(output=copy.read_output())


def _operands_of_poke(zx: Spectrum, text: str) -> tuple[int, int]:
    """The values in a POKE that is known to work. Only one comma leaves an expression on each side."""
    operands = re.sub("(?i)poke", "", text, count=1)
    for comma in re.finditer(",", operands):
        sides = operands[: comma.start()], operands[comma.end() :]
        with suppress(ZXBasicError):
            for side in sides:
                checked(zx, side)
            address, value = (value_of(zx, f"INT (({side})+.5)") for side in sides)
            if not isinstance(address, Report | str) and not isinstance(value, Report | str):
                return int(address), int(value)
    raise ZXBasicError("this POKE cannot be done while machine code is stopped")
