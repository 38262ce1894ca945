"""Makes the syntax tree, and checks types and names as the ROM's editor does."""

from typing import Any

from zxbasic.language import ast
from zxbasic.language.keywords import BY_WORD, EITHER, NUMBER, Keyword, Kind, Operand
from zxbasic.language.lexer import KeywordOrMark, Subtree, shortened
from zxbasic.language.syntax_error import BadSyntax
from zxbasic.reports import Code

# Priorities
#
# Makes a tree of a flat chain of operands and operators, by the ROM's priorities, and checks its types.
#
# An operator waits until one of no higher priority follows. A prefix never ends the wait of an earlier
# operator, so `1+NOT 0+1` is `1+(NOT (0+1))` and `2^-1*4` is `(2^(-1))*4`.

MAX_NESTING = 1000
"""The greatest depth of an expression's tree. Each bracket, function and operator in a row adds one."""

Chain = list[Subtree | KeywordOrMark]
"""The operands and operators of an expression from last to first, which is how the parser yields them."""


def _sign(sign: str, priority: int, *operands: Operand) -> Keyword:
    """An operator that is an ordinary character, described as a keyword would be."""
    return Keyword(ord(sign), sign, Kind.OPERATOR, operands, priority=priority)


_COMPARISON = 5  # the priority of all six, which give a number whatever they compare
_SIGNS = (
    *(_sign(sign, _COMPARISON, EITHER, EITHER) for sign in "=<>"),
    _sign("+", 6, EITHER, EITHER),
    _sign("-", 6, NUMBER, NUMBER),
    _sign("*", 8, NUMBER, NUMBER),
    _sign("/", 8, NUMBER, NUMBER),
    _sign("^", 10, NUMBER, NUMBER),
)
INFIX = {row.word: row for row in (*_SIGNS, *BY_WORD.values()) if row.kind is Kind.OPERATOR}
PREFIX = {row.word: row for row in BY_WORD.values() if row.kind is Kind.FUNCTION} | {
    "-": _sign("-", 9, NUMBER)
}


def resolve(chain: Chain) -> Subtree:
    """The tree of a whole expression."""
    if len(chain) == 1 and isinstance(chain[0], Subtree):
        return chain[0]
    waiting: list[tuple[int, KeywordOrMark, Subtree | None]] = []  # priority, operator, left operand
    operand = None
    for term in reversed(chain):
        if isinstance(term, Subtree):
            operand = term
        elif operand is not None:
            priority = INFIX[term.word].priority
            while waiting and waiting[-1][0] >= priority:
                operand = _apply(waiting.pop(), operand)
            waiting.append((priority, term, operand))
            operand = None
        elif term.word != "+":
            waiting.append((PREFIX[term.word].priority, term, None))
    assert operand is not None, "the grammar ends every chain with an operand"
    while waiting:
        operand = _apply(waiting.pop(), operand)
    return operand


def nest(offset: int, node: ast.Expression | ast.Range, is_string: bool, deepest: int) -> Subtree:
    """The subtree for a new node, whose deepest child has the depth given."""
    if deepest >= MAX_NESTING:
        cause = f"this expression is more than {MAX_NESTING} levels deep, counting brackets and operators"
        raise BadSyntax(offset, cause, Code.OUT_OF_MEMORY)
    return Subtree("", offset, node, is_string, deepest + 1)


def wrong_type(operand: Subtree, place: str) -> BadSyntax:
    expected, found = ("number", "string") if operand.is_string else ("string", "number")
    return BadSyntax(operand.offset, f"expected a {expected} {place}, found a {found}")


def _apply(waiting: tuple[int, KeywordOrMark, Subtree | None], right: Subtree) -> Subtree:
    _, operator, left = waiting
    if left is None:
        return _prefixed(operator, right)
    word = operator.word
    row = INFIX[word]
    on_left, on_right = row.operands
    if not on_left.accepts(left.is_string):
        raise wrong_type(left, f"before {word}")
    if right.is_string != (left.is_string and on_right.accepts(is_string=True)):
        raise wrong_type(right, f"after {word}")
    is_string = left.is_string and row.priority != _COMPARISON
    return nest(left.offset, ast.Binary(word, left.node, right.node), is_string, max(left.depth, right.depth))


def _prefixed(operator: KeywordOrMark, operand: Subtree) -> Subtree:
    word = operator.word
    row = PREFIX[word]
    if not row.operands[0].accepts(operand.is_string):
        raise wrong_type(operand, f"after {word}")
    node = ast.Call(word, (operand.node,)) if word == "INKEY$" else ast.Unary(word, operand.node)
    return nest(operator.offset, node, row.gives_string, operand.depth)


# The grammar's rules
#
# The parser calls these functions as it goes, one for each rule or alias of grammar.lark, with all that
# the rule matched: a `KeywordOrMark` for each keyword or mark, a `Subtree` for each name or finished
# value, and a `Chain` for each expression.

Parts = list[Any]

MAX_SUBSCRIPTS = 255
_INTERFACE_1_DEVICES = (b"b", b"m", b"n", b"t")

# Statements


def command(parts: Parts) -> ast.Command:
    return _command(parts[0].word, parts[1::2])


def command_with_list(parts: Parts) -> ast.Command:
    return _command(parts[0].word, parts[1])


def _command(word: str, chains: list[Chain]) -> ast.Command:
    return ast.Command(word, tuple([operand.node for operand in _operands(word, chains)]))


def let(parts: Parts) -> ast.Let:
    _, target, _, chain = parts
    value = resolve(chain)
    if value.is_string != target.is_string:
        raise wrong_type(value, "for this variable")
    return ast.Let(target.node, value.node)


def if_then(parts: Parts) -> ast.If:
    return ast.If(_number(parts[1], "IF"))


def for_loop(parts: Parts) -> ast.For:
    name = _loop_name(parts[1])
    start, limit, *step = _numbers(parts[3::2], "FOR")
    return ast.For(name, start, limit, step[0] if step else None)


def next_loop(parts: Parts) -> ast.Next:
    return ast.Next(_loop_name(parts[1]))


def dim(parts: Parts) -> ast.Dim:
    name = _one_letter_name(parts[1], "an array")
    return ast.Dim(name, tuple(size.node for size in _subscripts(parts[3])))


def read(parts: Parts) -> ast.Read:
    return ast.Read(tuple(target.node for target in parts[1]))


def def_fn(parts: Parts) -> ast.DefFn:
    name = _one_letter_name(parts[1], "a function")
    names = [] if isinstance(parts[3], KeywordOrMark) else parts[3]
    parameters = tuple(_one_letter_name(parameter, "a parameter") for parameter in names)
    body = resolve(parts[-1])
    if body.is_string != parts[1].is_string:
        raise wrong_type(body, f"for FN {name}")
    return ast.DefFn(name, parameters, body.node)


def print_statement(parts: Parts) -> ast.Print:
    return ast.Print(parts[0].word, tuple(parts[1]) if len(parts) > 1 else ())


def draw(parts: Parts) -> ast.Draw:
    keyword, *rest = parts
    has_colours = len(rest) % 2 == 0  # expressions with commas between them make an odd count
    leading = rest.pop(0) if has_colours else ()
    return ast.Draw(keyword.word, tuple(leading), _numbers(rest[::2], keyword.word))


def list_lines(parts: Parts) -> ast.List:
    keyword = parts[0].word
    return ast.List(keyword, None, _number(parts[1], keyword) if len(parts) > 1 else None)


def list_to_stream(parts: Parts) -> ast.List:
    keyword = parts[0].word
    stream, *line = _numbers(parts[2::2], keyword)
    return ast.List(keyword, stream, line[0] if line else None)


def tape(parts: Parts) -> ast.Tape:
    keyword, on_disc, name = _take_file(parts)
    if len(parts) == 2:
        return ast.Tape(keyword, name, on_disc=on_disc)
    form = _tape_form(keyword, parts[2])
    arguments = _numbers(parts[3::2], form)
    if (keyword, form) == ("SAVE", "CODE") and len(arguments) < 2:
        raise BadSyntax(parts[2].offset, "expected an address and a length after SAVE ... CODE")
    return ast.Tape(keyword, name, form, arguments, on_disc=on_disc)


def tape_array(parts: Parts) -> ast.Tape:
    keyword, on_disc, name = _take_file(parts)
    form = _tape_form(keyword, parts[2])
    return ast.Tape(keyword, name, form, array=_one_letter_name(parts[3], "an array"), on_disc=on_disc)


def disc_command(parts: Parts) -> ast.Tape:
    name = _string(parts[2], "the file's name") if len(parts) > 2 else ast.String(b"")
    return ast.Tape(parts[0].word, name, on_disc=True)


def format_port(parts: Parts) -> ast.Command:
    device = _string(parts[1], "FORMAT")
    if isinstance(device, ast.String) and device.value.lower() in _INTERFACE_1_DEVICES:
        raise BadSyntax(parts[2].offset, 'expected the end of the statement: only FORMAT "p" takes a speed')
    return ast.Command("FORMAT", (device, _number(parts[3], "the port's speed")))


def _take_file(parts: Parts) -> tuple[str, bool, ast.Expression]:
    """The keyword, whether a "!" follows it, and the name. The "!" is taken out of `parts`."""
    if on_disc := isinstance(parts[1], KeywordOrMark):
        del parts[1]
    return parts[0].word, on_disc, _string(parts[1], "the file's name")


def _tape_form(keyword: str, form: KeywordOrMark) -> str:
    if keyword == "MERGE" or (form.word == "LINE" and keyword != "SAVE"):
        raise BadSyntax(form.offset, f"{keyword} cannot take {form.word}")
    return form.word


# Lists and print items


def first_of_list(parts: Parts) -> Parts:
    return parts


def next_of_list(parts: Parts) -> Parts:
    earlier: Parts = parts[0]
    earlier.append(parts[2])
    return earlier


def colours(parts: Parts) -> Parts:
    return _extended(parts[:-3], control(parts[-3:-1]))


def print_item(parts: Parts) -> Parts:
    last = parts.pop()
    return _extended(parts, resolve(last).node if isinstance(last, list) else last)


def separator(parts: Parts) -> Parts:
    mark = parts.pop()
    return _extended(parts, ast.Control(mark.word))


def _extended(optional_list: Parts, last: ast.Item) -> Parts:
    items: Parts = optional_list[0] if optional_list else []
    items.append(last)
    return items


def control(parts: Parts) -> ast.Control:
    keyword = parts[0].word
    return ast.Control(keyword, _numbers(parts[1::2], keyword))


def question(parts: Parts) -> ast.Ask:
    target, whole_line = parts[-1], len(parts) > 1
    if whole_line and not target.is_string:
        raise BadSyntax(target.offset, "expected a string variable after LINE, found a numeric one")
    return ast.Ask(target.node, whole_line)


def group(parts: Parts) -> ast.Group:
    return ast.Group(tuple(parts[1]) if len(parts) > 2 else ())


# Expressions


def last_operand(parts: Parts) -> Chain:
    return parts


def infix(parts: Parts) -> Chain:
    chain: Chain = parts[2]
    chain += parts[1], parts[0]
    return chain


def prefix(parts: Parts) -> Chain:
    chain: Chain = parts[-1]
    chain.append(parts[0])
    return chain


def bare_call(parts: Parts) -> Subtree:
    function = parts[0]
    return nest(function.offset, ast.Call(function.word), BY_WORD[function.word].gives_string, 0)


def bracketed_call(parts: Parts) -> Subtree:
    function = parts[0]
    operands = _operands(function.word, parts[2::2])
    node = ast.Call(function.word, tuple([operand.node for operand in operands]))
    return nest(function.offset, node, BY_WORD[function.word].gives_string, _deepest(operands))


def fn_call(parts: Parts) -> Subtree:
    name = _one_letter_name(parts[1], "a function")
    arguments = [] if isinstance(parts[3], KeywordOrMark) else [resolve(chain) for chain in parts[3]]
    node = ast.FnCall(name, tuple(argument.node for argument in arguments))
    return nest(parts[0].offset, node, parts[1].is_string, _deepest(arguments))


def brackets(parts: Parts) -> Subtree:
    inner = resolve(parts[1])
    return nest(parts[0].offset, ast.Brackets(inner.node), inner.is_string, inner.depth)


def element(parts: Parts) -> Subtree:
    name, _, *inside, closing = parts
    letter = _one_letter_name(name, "an array")
    subscripts = _subscripts(inside.pop(0)) if inside and isinstance(inside[0], list) else []
    if inside or not subscripts:  # a range, or nothing at all before the closing bracket
        last = inside[-1] if inside and isinstance(inside[-1], Subtree) else _whole_string(closing)
        if not name.is_string:
            raise BadSyntax(last.offset, f"expected a subscript of {letter}(): only strings can be sliced")
        subscripts.append(last)
    node = ast.Element(letter, tuple([subscript.node for subscript in subscripts]))
    return nest(name.offset, node, name.is_string, _deepest(subscripts))


def sliced(parts: Parts) -> Subtree:
    text, opening, inside = parts[:3]
    if not text.is_string:
        raise BadSyntax(opening.offset, 'expected an operator, found "(": only strings can be sliced')
    if isinstance(inside, KeywordOrMark):
        inside = _whole_string(inside)
    subscript = inside if isinstance(inside, Subtree) else _numeric(inside, "a slice")
    return nest(text.offset, ast.Slice(text.node, subscript.node), True, max(text.depth, subscript.depth))


def subscript_range(parts: Parts) -> Subtree:
    start, end = (
        None if isinstance(part, KeywordOrMark) else _numeric(part, "TO") for part in (parts[0], parts[-1])
    )
    node = ast.Range(start.node if start else None, end.node if end else None)
    return nest((start or parts[0]).offset, node, False, _deepest([each for each in (start, end) if each]))


def _whole_string(closing: KeywordOrMark) -> Subtree:
    """The range that empty brackets stand for."""
    return nest(closing.offset, ast.Range(None, None), False, 0)


def _deepest(operands: list[Subtree]) -> int:
    return max([operand.depth for operand in operands]) if operands else 0


# Checks


def _operands(word: str, chains: list[Chain]) -> list[Subtree]:
    """A keyword's operands, each of the type that its row in the keyword table asks for."""
    keyword, operands = BY_WORD[word], []
    for index, chain in enumerate(chains):
        operand = resolve(chain)
        if not keyword.operand(index).accepts(operand.is_string):
            raise wrong_type(operand, f"for {word}")
        operands.append(operand)
    return operands


def _numeric(chain: Chain, owner: str) -> Subtree:
    operand = resolve(chain)
    if operand.is_string:
        raise wrong_type(operand, f"for {owner}")
    return operand


def _number(chain: Chain, owner: str) -> ast.Expression:
    node: ast.Expression = _numeric(chain, owner).node
    return node


def _numbers(chains: list[Chain], owner: str) -> tuple[ast.Expression, ...]:
    return tuple([_numeric(chain, owner).node for chain in chains])


def _string(chain: Chain, owner: str) -> ast.Expression:
    operand = resolve(chain)
    if not operand.is_string:
        raise wrong_type(operand, f"for {owner}")
    node: ast.Expression = operand.node
    return node


def _subscripts(chains: list[Chain]) -> list[Subtree]:
    subscripts = [_numeric(chain, "a subscript") for chain in chains]
    if len(subscripts) > MAX_SUBSCRIPTS:
        raise BadSyntax(subscripts[MAX_SUBSCRIPTS].offset, f"expected at most {MAX_SUBSCRIPTS} subscripts")
    return subscripts


def _one_letter_name(operand: Subtree, owner: str) -> str:
    name: str = operand.node.name
    if len(name) > 1 + operand.is_string:
        raise BadSyntax(
            operand.offset, f"expected one letter as the name of {owner}, found {shortened(name)}"
        )
    return name


def _loop_name(operand: Subtree) -> str:
    if operand.is_string:
        raise wrong_type(operand, "as the loop's variable")
    return _one_letter_name(operand, "a loop's variable")
