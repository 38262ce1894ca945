"""Going on from a LOAD that has found no file, as a table of scores is missing on a player's first visit."""

from zxbasic.analysis.constants import whole_constant
from zxbasic.analysis.statements import statements_of
from zxbasic.language import ast
from zxbasic.language.lines import join_line
from zxbasic.spectrum import Spectrum
from zxbasic.sysvars import OSPPC

_USUAL_SIZE = 10  # of a dimension that the program does not give
_USUAL_LENGTH = 32  # of such an array's strings


def command_to_go_on(zx: Spectrum, line: int, statement: int) -> str:
    """A command that carries on after the LOAD at this place, where the program has stopped.

    An array that it was to load, and that does not exist yet, is made blank first.
    """
    statements = statements_of(b"".join(join_line(*each) for each in zx.lines.items()))
    loads = (tree for number, _, tree in statements if number == line and isinstance(tree, ast.Tape))
    arrays = {load.array for load in loads if load.array and not _exists(zx, load.array)}
    nodes = [node for _, _, tree in statements if tree for node in ast.walk(tree)]
    blanks = [_blank(zx, array, nodes) for array in sorted(arrays)]
    return ": ".join([*blanks, f"POKE {OSPPC},{statement + 1}", "CONTINUE"])


def _exists(zx: Spectrum, array: str) -> bool:
    return f"{array}()" in zx.variables or (array.endswith("$") and array in zx.variables)


def _blank(zx: Spectrum, array: str, nodes: list[ast.Node]) -> str:
    """The program's own DIM for an array, or else one that has room for the subscripts that it uses."""
    dims = [node.sizes for node in nodes if isinstance(node, ast.Dim) and node.name == array]
    uses = dims or [node.subscripts for node in nodes if isinstance(node, ast.Element) and node.name == array]
    known = [[_size(zx, each) for each in use] for use in uses]
    if dims:
        sizes = [size or _USUAL_SIZE for size in known[0]]
    else:
        rank = max(map(len, known), default=1)
        sizes = [max([_USUAL_SIZE, *(use[at] or 0 for use in known if at < len(use))]) for at in range(rank)]
        if array.endswith("$"):
            sizes = [*sizes[: max(1, rank - 1)] * bool(uses), _USUAL_LENGTH]
    return f"DIM {array}({','.join(map(str, sizes))})"


def _size(zx: Spectrum, subscript: ast.Expression | ast.Range) -> int | None:
    """The value of a constant, or of a variable that has been set."""
    if isinstance(subscript, ast.Variable):
        value = zx.variables.get(subscript.name)
        return round(value) if isinstance(value, int | float) else None
    return None if isinstance(subscript, ast.Range) else whole_constant(subscript)
