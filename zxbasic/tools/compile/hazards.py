"""What compiled code must not do itself: the statements that could see or disturb it, and why."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from zxbasic import sysvars as sv
from zxbasic.analysis.constants import expression_in, walk_into_val, whole_constant
from zxbasic.analysis.dataflow import DataFlow
from zxbasic.analysis.observations import HARMLESS_ROM_ROUTINES
from zxbasic.formats.tape import Header
from zxbasic.language import ast

RAM_START, SYSTEM_PAGE = 0x4000, sv.KSTATE

STEERING_ADDRESSES = frozenset(
    (
        *range(sv.DEFADD, sv.DEFADD + 2),
        *(sv.ERR_NR, sv.FLAGS, sv.ERR_SP, sv.ERR_SP + 1),
        *range(sv.NEWPPC, sv.BORDCR),
        *range(sv.VARS, sv.FLAGS2),
        *range(sv.FLAGX, sv.SEED),
        *(sv.PR_CC + 1, sv.DF_CC + 1, sv.DF_CCL + 1),  # by which PRINT could write anywhere
        *range(sv.RAMTOP, SYSTEM_PAGE + 256),
    )
) - {sv.CHANNELS + 2, sv.CHANNELS + 5}  # the usual POKEs to skip SAVE's prompt and to hide LOAD's messages
"""The addresses among the system variables at which a POKE changes how the ROM runs a program."""

# The system variables that hold the interpreter's own work, which compiled code does not imitate
_WORKING_ADDRESSES = frozenset(
    (
        *(sv.FLAGS, sv.DEFADD, sv.DEFADD + 1, sv.DEST, sv.DEST + 1),
        *range(sv.NEWPPC, sv.PPC),
        *range(sv.K_CUR, sv.WORKSP),
        *range(sv.STKBOT, sv.FLAGS2),
        *range(sv.FLAGX, sv.SEED),
        *range(sv.MEMBOT, sv.NMIADD),
    )
)


class Hazards:
    """`top` is the lowest address above the compiled code and the ROM's own stack.

    `code_files` are those on the tape. `trusts_code` says that machine code leaves the BASIC alone.
    """

    def __init__(self, values: DataFlow, top: int, code_files: Sequence[Header], trusts_code: bool) -> None:
        self._values, self._top, self._code_files, self._trusts_code = values, top, code_files, trusts_code

    def ends_compiled_run(self, tree: ast.Statement) -> str | None:
        """Why the ROM must have the run for good from this statement on, if it must."""
        match tree:
            case ast.Tape("MERGE") | ast.Tape("LOAD", form=""):
                return f"{tree.keyword} changes the program"
            case ast.Tape(form="CODE") if not self._is_clear_of_code(tree):
                return f"{tree.keyword} CODE may use the memory of the program or of the compiled code"
            case ast.Command("CLEAR", (operand,)) if 0 < (whole_constant(operand) or 0) < self._top:
                return "CLEAR puts RAMTOP below the compiled code"
            case ast.Command("POKE", (address, _)):
                poked = whole_constant(address)
                if poked in STEERING_ADDRESSES and poked != sv.FLAGS:  # there the runtime looks at the value
                    return "POKE changes how the ROM runs the program"
        for node in self._evaluated(tree):
            match node:
                case ast.Unary("PEEK", address) if whole_constant(address) in (sv.ERR_SP, sv.ERR_SP + 1):
                    return "PEEK looks for the machine stack"
                case ast.Unary("USR", operand) if ast.calls_machine_code(node):
                    called = whole_constant(operand)
                    if called is not None and called < RAM_START:
                        if called not in HARMLESS_ROM_ROUTINES:
                            return "USR calls a ROM routine that may look at the program"
                    elif not self._trusts_code:
                        return "USR runs machine code, which may use any memory (see --trust-code)"
        return None

    def reads_interpreter(self, tree: ast.Statement) -> bool:
        """Whether a statement PEEKs what only the ROM's own run of it gives."""
        peeks = (
            node for node in self._evaluated(tree) if isinstance(node, ast.Unary) and node.operator == "PEEK"
        )
        return any(whole_constant(node.operand) in _WORKING_ADDRESSES for node in peeks)

    def numbers_read(self, *roots: ast.Node) -> set[str] | None:
        """The simple numbers that the ROM may need to run some trees, or None if it may need any."""
        names = set()
        for node in self._evaluated(*roots):
            match node:
                case ast.Variable(name) if not name.endswith("$"):
                    names.add(name)
                case ast.Unary("VAL" | "VAL$") if not expression_in(node):
                    return None
                case ast.Unary("PEEK", address) if whole_constant(address) not in range(sv.PPC):
                    return None
        return names

    def _is_clear_of_code(self, tree: ast.Tape) -> bool:
        """What a LOAD leaves unsaid is in the headers on the tape."""
        given = [whole_constant(each) for each in tree.arguments]
        extents: list[Sequence[int | None]] = [(each.first, each.length) for each in self._code_files]
        for extent in extents or [(None, None)]:
            start, length = [*given, *extent[len(given) :]]
            if start is None or not (start >= self._top or (length and start + length <= SYSTEM_PAGE)):
                return False
        return True

    def _evaluated(self, *trees: ast.Node) -> Iterator[ast.Node]:
        """The nodes of some trees, and of the functions and the DATA that they may use."""
        roots = [*trees, *(self.computed_data if any(isinstance(each, ast.Read) for each in trees) else ())]
        functions = dict(self._values.declarations.functions)
        for root in roots:
            for node in walk_into_val(root):
                yield node
                if isinstance(node, ast.FnCall) and node.name in functions:
                    roots.append(functions.pop(node.name).body)

    @cached_property
    def computed_data(self) -> list[ast.Expression]:
        """The items of DATA that are more than a literal."""
        data = (each.tree for each in self._values.statements if each.keyword == "DATA")
        items = (item for tree in data if isinstance(tree, ast.Command) for item in tree.arguments)
        return [item for item in items if not isinstance(item, ast.Number | ast.String)]
