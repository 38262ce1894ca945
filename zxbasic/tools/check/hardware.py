"""The rules about the hardware: what a 48K lacks, what 128 BASIC breaks, paging and TR-DOS."""

import re
from collections.abc import Iterator, Sequence

from zxbasic.analysis.constants import whole_constant
from zxbasic.analysis.statements import StoredStatement
from zxbasic.errors import Diagnostic
from zxbasic.formats import trdos
from zxbasic.language import ast
from zxbasic.language.basic_128 import FORMAT_WITH_SPEED, name_in_128_basic, uses_in_line
from zxbasic.language.charset import FIRST_UDG
from zxbasic.language.keywords import ALL_KEYWORDS, BY_WORD, KEYWORDS
from zxbasic.machine.board import is_meant_for_paging, is_paging_port, is_usual_paging
from zxbasic.source.assets import Assets, udg_letter
from zxbasic.sysvars import BANKM, RAMRST, STRIP1, SWAP
from zxbasic.tools.check.rule import CheckedProgram, Mistake

# The keyword that takes the place of each of the last two user-defined graphics, by that graphic's letter
_LOST_GRAPHICS = {
    chr(ord("a") + code - FIRST_UDG): code for code in sorted(ALL_KEYWORDS.keys() - KEYWORDS.keys())
}
_PAGES = "this pages the 128K's memory, which zxbasic does not do"
# LD BC,32765 and soon OUT (C),r, unless LD A,16 or LD A,48 beside the first gives the usual memory
_PAGING_CODE = rb"(?<!\x3e[\x10\x30])\x01\xfd\x7f(?!\x3e[\x10\x30]).{0,12}?\xed[\x51\x59\x61\x69\x79]"


def is_for_128k(statements: Sequence[StoredStatement], model: str | None) -> bool:
    if model:
        return model == "128"
    uses = uses_in_line(b":".join(each.stored for each in statements if each.tree))
    return any(name != FORMAT_WITH_SPEED for _, name in uses)


def unprotected_assets(program: CheckedProgram) -> Iterator[Mistake]:
    """Each CLEAR that would let BASIC write over an asset."""
    if ramtop := program.assets.ramtop:
        for index, statement in enumerate(program.statements):
            match statement.tree:
                case ast.Command("CLEAR", (top,)) if (whole_constant(top) or 0) > ramtop:
                    yield Mistake(
                        index, f"this CLEAR leaves assets unprotected: RAMTOP must be at most {ramtop}"
                    )


def mistakes_for_model(program: CheckedProgram) -> Iterator[Mistake]:
    """If the user has chosen no model, the program decides."""
    statements, model = program.statements, program.model
    is_128k = is_for_128k(statements, model)
    for index, (_, stored, tree) in enumerate(statements):
        if _pages(tree, is_128k):
            yield Mistake(index, _PAGES)
        for address in _calls_to_tr_dos(tree) if tree and BY_WORD["USR"].code in stored else ():
            yield Mistake(index, trdos.explain_call(address))
    for index in _paging_code(statements):
        yield Mistake(index, f"as machine code, {_PAGES}")
    for index, (_, _, tree) in enumerate(statements if is_128k or model else ()):
        if tree and is_128k:
            yield from (Mistake(index, message) for message in dict.fromkeys(_in_128_basic(tree)))
        elif tree and (name := name_in_128_basic(tree)):
            yield Mistake(index, f"{name} is 128 BASIC, and the 48K was chosen", severity="error")


def assets_in_128_basic(assets: Assets) -> Iterator[Diagnostic]:
    for asset in assets.items:
        if asset.overlaps(SWAP, STRIP1):
            yield asset.directive.diagnostic(f"{asset.describe()} overlaps the variables of 128 BASIC")
        elif asset.kind == "udg" and (last := udg_letter(asset.end - 8).lower()) in _LOST_GRAPHICS:
            yield asset.directive.diagnostic(_lost(last))


def _calls_to_tr_dos(tree: ast.Statement) -> Iterator[int]:
    for node in ast.walk(tree):
        match node:
            case ast.Unary("USR", operand) if (address := whole_constant(operand) or 0) in trdos.ENTRY_POINTS:
                yield address


def _in_128_basic(tree: ast.Statement) -> Iterator[str]:
    match tree:
        case ast.Command("CAT" | "ERASE" as keyword):
            yield f"128 BASIC has only {keyword} !, for the RAM disc"
        case ast.Tape("VERIFY", on_disc=True):
            yield "VERIFY ! does not compare the file, but loads it"
        case ast.Command("POKE", (address, _)):
            if whole_constant(address) in range(SWAP, RAMRST + 1) and whole_constant(address) != BANKM:
                yield "this POKE would crash a 128K, which has its paging routines in the printer's buffer"
    for node in ast.walk(tree):
        for letter, code in _LOST_GRAPHICS.items():
            if isinstance(node, ast.String) and code in node.value:
                yield _lost(letter)


def _pages(tree: ast.Statement | None, is_128k: bool) -> bool:
    match tree:
        case ast.Command("OUT", (port, value)) if (number := whole_constant(port)) is not None:
            is_for_paging = is_paging_port(number) if is_128k else is_meant_for_paging(number)
            return is_for_paging and _asks_for_other_memory(value)
        case ast.Command("POKE", (address, value)):
            return whole_constant(address) == BANKM and _asks_for_other_memory(value)
    return False


def _paging_code(statements: Sequence[StoredStatement]) -> set[int]:
    """The indexes of the DATA and REM statements that hold machine code to write to the paging port."""
    code, owners = bytearray(), list[int]()
    for index, (_, stored, tree) in enumerate(statements):
        match tree:
            case ast.Command("DATA", items):
                code += bytes((whole_constant(item) or 0) & 255 for item in items)
            case ast.Command("REM"):
                code += stored
        owners += [index] * (len(code) - len(owners))
    return {owners[found.start()] for found in re.finditer(_PAGING_CODE, code, re.DOTALL)}


def _asks_for_other_memory(value: ast.Expression) -> bool:
    constant = whole_constant(value)
    return constant is None or not is_usual_paging(constant)


def _lost(letter: str) -> str:
    return f"128 BASIC has no graphic {letter.upper()}: it prints as {ALL_KEYWORDS[_LOST_GRAPHICS[letter]]}"
