"""Abstract evaluation: the values that an expression may have, given those that its variables may have."""

from collections.abc import Hashable, Mapping, Sequence
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

from zxbasic.analysis import texts
from zxbasic.analysis.bounds import (
    ANY_NUMBER,
    BYTE,
    COMPARISONS,
    NO_NUMBER,
    ONE,
    TRUTH,
    WORD,
    ZERO,
    Bounds,
    bounds_of_function,
    bounds_of_operation,
    bounds_where,
)
from zxbasic.analysis.constants import PURE_FUNCTIONS, function_of, read_as_expression, without_brackets
from zxbasic.analysis.statements import variable_name
from zxbasic.analysis.texts import ANY_KEY, ANY_TEXT, EMPTY_TEXT, NO_TEXT, Texts
from zxbasic.arithmetic import PI
from zxbasic.language import ast
from zxbasic.machine.memory import UDG_COUNT
from zxbasic.sysvars import UDG

Values = Bounds | Texts

State = Mapping[str | int, Any]
"""The `Values` of variables, by `variable_name`, and the `Bounds` of some bytes of memory, by address."""

_MOST_NODES = 20_000  # that one evaluation visits
_DEEPEST = 120

_RESULTS: dict[str, Values] = {
    "PI": Bounds(PI, PI),
    "RND": Bounds(0, 65535 / 65536),
    "POINT": TRUTH,
    "ATTR": BYTE,
    "IN": BYTE,
    "INKEY$": ANY_KEY,
    "SCREEN$": Texts.of([b"", *(bytes([code]) for code in range(32, 128))]),
}
_LONGEST_NUMBER = 14  # characters, as STR$ gives them
_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}


def anything(is_string: bool) -> Values:
    return ANY_TEXT if is_string else ANY_NUMBER


def nothing(is_string: bool) -> Values:
    return NO_TEXT if is_string else NO_NUMBER


class Declarations(NamedTuple):
    """What a whole program says about its names."""

    functions: Mapping[str, ast.DefFn]
    dimensions: Mapping[str, set[int]]  # how many each string array may have; 0 stands for any number
    followed: frozenset[str]  # the variables that a `State` keeps. Any other may have any value


class Access(NamedTuple):
    """A PEEK or a USR with its addresses, or a VAL or a VAL$ with its strings."""

    keyword: str
    operand: Any
    is_quoted: bool = False  # the whole operand is a string in quotes, as written in the program


class Evaluation:
    """Evaluates expressions in one `State`. It goes into DEF FN and VAL, and notes each `Access`."""

    def __init__(self, declarations: Declarations, state: State) -> None:
        self._declarations, self._state = declarations, state
        self.accesses: list[Access] = []
        self._strays = 0  # how many parts so far may have left a stray value on the calculator stack
        self._nodes = self._depth = 0
        self._arguments: Mapping[str, Values] = {}  # of the FN that is being evaluated
        self._within: list[Hashable] = []  # the calls of FN and VAL that are being evaluated

    def of(self, node: ast.Expression) -> Any:
        """The `Texts` of a string expression, or the `Bounds` of a numeric one."""
        self._nodes += 1
        if self._nodes > _MOST_NODES or self._depth > _DEEPEST:
            return self._give_up(node)
        self._depth += 1
        value = self._of(node)
        self._depth -= 1
        return value

    def operands(self, nodes: Sequence[ast.Expression]) -> list[Any]:
        """Values that wait together on the calculator stack, where a stray value displaces earlier ones."""
        values: list[Any] = []
        for node in nodes:
            strays, value = self._strays, self.of(node)
            if self._strays > strays:
                values = [each | ANY_KEY if isinstance(each, Texts) else ANY_NUMBER for each in values]
            values.append(value)
        return values

    def call(self, function: ast.DefFn, arguments: Sequence[Values] | None = None) -> Values:
        """The result of a function. With no `arguments`, or once it has called itself, they may be any."""
        calls = self._within.count(function.name)
        if calls > 1:
            return self._recursion(function.name.endswith("$"))
        if calls or arguments is None:
            arguments = [anything(name.endswith("$")) for name in function.parameters]
        outer = self._arguments
        self._arguments = dict(zip(function.parameters[::-1], arguments[::-1], strict=True))
        result = self._inside(function.name, function.body)
        self._arguments = outer
        return result

    def branches(self, condition: ast.Expression) -> tuple[State, State]:
        """The state as it is known to be if a condition is true, and if it is false."""
        self.of(condition)
        if not self._state or self._strays or self._nodes > _DEEPEST:
            return self._state, self._state
        return self._assuming(condition, True), self._assuming(condition, False)

    def _assuming(self, condition: ast.Expression, is_true: bool) -> State:
        state = self._state
        match without_brackets(condition):
            case ast.Unary("NOT", operand):
                return self._assuming(operand, not is_true)
            case ast.Binary("AND" | "OR" as word, left, right):
                first = self._assuming(left, is_true)
                if is_true == (word == "AND"):
                    return Evaluation(self._declarations, first)._assuming(right, is_true)
                return joined(first, self._assuming(right, is_true))
            case ast.Binary(symbol, left, right) if symbol in COMPARISONS:
                symbol = symbol if is_true else COMPARISONS[symbol]
                for node, test, other in (
                    (left, symbol, right),
                    (right, _MIRRORED.get(symbol, symbol), left),
                ):
                    name = node.name if isinstance(node, ast.Variable) else ""
                    if name in state and name not in self._declarations.dimensions:
                        state = {**state, name: _where(state[name], test, self.of(other))}
        return state

    def _of(self, node: ast.Expression) -> Any:
        match node:
            case ast.Number(number):
                return Bounds(number, number, not number % 1)
            case ast.Variable():
                return self._variable(node)
            case ast.Binary(symbol, left, right):
                return _operation(symbol, *self.operands((left, right)))
            case ast.Brackets(inner):
                return self.of(inner)
            case ast.String(text):
                return Texts.of([text])
            case ast.Element(name) if name.endswith("$"):
                return self._string_element(node)
            case ast.Element(_, subscripts):
                self._subscripts(subscripts)
                return self._variable(node)
            case ast.Slice(text, subscript):
                return self._slice(self.of(text), subscript)
            case ast.Unary(word, operand):
                return self._function(word, operand)
            case ast.Call(word, arguments):
                self.operands(arguments)
                self._strays += word == "SCREEN$"
                return _RESULTS.get(word, anything(word.endswith("$")))
            case ast.FnCall(name, arguments):
                values, function = [*map(self.of, arguments)], self._declarations.functions.get(name)
                if function is None:
                    return anything(name.endswith("$"))  # another part may define it
                fits = [*map(ast.is_string, arguments)] == [
                    each.endswith("$") for each in function.parameters
                ]
                return self.call(function, values if fits else None)

    def _variable(self, node: ast.Variable | ast.Element) -> Any:
        name = variable_name(node)
        if name in self._arguments:
            return self._arguments[name]
        if name in self._state:
            return self._state[name]
        return (nothing if name in self._declarations.followed else anything)(name.endswith("$"))

    def _subscripts(self, subscripts: Sequence[ast.Expression | ast.Range]) -> None:
        for subscript in subscripts:
            self._slice(NO_TEXT, subscript)

    def _string_element(self, node: ast.Element) -> Texts:
        text: Texts = self._variable(node)
        *rows, last = node.subscripts
        self._subscripts(rows)
        dimensions = () if node.name in self._arguments else self._declarations.dimensions.get(node.name, ())
        part = self._slice(text, last)
        may_be_row = not isinstance(last, ast.Range) and (0 in dimensions or len(rows) + 2 in dimensions)
        return text if may_be_row else part

    def _slice(self, text: Texts, subscript: ast.Expression | ast.Range) -> Texts:
        if not isinstance(subscript, ast.Range):
            return texts.indexed(text, self.of(subscript))
        first = self.of(subscript.first) if subscript.first else ONE
        return texts.sliced(text, first, subscript.last and self.of(subscript.last))

    def _function(self, word: str, node: ast.Expression) -> Values:
        operand = self.of(node)
        match word:
            case "VAL" | "VAL$":
                is_quoted = isinstance(without_brackets(node), ast.String)
                is_written = not any(isinstance(call, tuple) for call in self._within[-1:])
                self.accesses.append(Access(word, operand, is_quoted and is_written))
                return self._val(word, operand)
            case "USR" if isinstance(operand, Texts):
                return self._graphic(operand)
            case "USR":
                self.accesses.append(Access(word, operand))
                return WORD
            case "PEEK":
                self.accesses.append(Access(word, operand))
                addresses = operand.rounded()
                byte: Bounds = self._state.get(addresses[0], BYTE) if len(addresses) == 1 else BYTE
                return byte
            case "STR$":
                self._strays += not (operand.is_whole or operand.between(-1, 1).is_empty)
        if word in PURE_FUNCTIONS:
            return _pure_function(word, operand)
        return _RESULTS.get(word, anything(word.endswith("$")))

    def _graphic(self, letter: Texts) -> Bounds:
        """The addresses that USR may give for a string: those of the user-defined graphics."""
        codes = bytes(letter.codes).lower()
        places = [code - ord("a") for code in codes] if codes.isalpha() else range(UDG_COUNT)
        low, high = self._state.get(UDG, BYTE), self._state.get(UDG + 1, BYTE)
        start = bounds_of_operation("+", low, bounds_of_operation("*", high, Bounds.of([256])))
        address = bounds_of_operation("+", start, Bounds.of(8 * at for at in places if at < UDG_COUNT))
        return address if address.high <= WORD.high else WORD

    def _val(self, keyword: str, text: Texts) -> Values:
        is_string = keyword == "VAL$"
        if text.listed is None:
            self._strays += text.reaches_far
            if is_string:
                return ANY_TEXT if text.reaches_far or text.may_spell(b"$") else text
            return Bounds(0, 10.0**text.longest, True) if text.is_digits and text.longest < 9 else ANY_NUMBER
        results = [nothing(is_string)]
        for each in sorted(text.listed):
            call = (each, tuple(self._arguments.items()))
            if call in self._within:
                results.append(self._recursion(is_string))
            elif expression := read_as_expression(each, keyword):
                results.append(self._inside(call, expression))
        return reduce(or_, results)

    def _inside(self, call: Hashable, expression: ast.Expression) -> Values:
        self._within.append(call)
        result: Values = self.of(expression)
        self._within.pop()
        return result

    def _recursion(self, is_string: bool) -> Values:
        """The result of a call that is being evaluated already, and so will have its accesses noted."""
        self._strays += 1
        return anything(is_string)

    def _give_up(self, node: ast.Expression) -> Values:
        """The value of a part of an expression that is too large to follow."""
        for each in ast.walk(node):
            match each:
                case ast.FnCall() | ast.Unary("PEEK" | "USR" | "VAL" | "VAL$"):
                    self.accesses.append(Access("VAL", ANY_TEXT))
                    break
        return self._recursion(ast.is_string(node))


def joined(first: State, second: State) -> State:
    """A state that allows every value of two others. It is `first` itself if `second` adds nothing."""
    grown = {}
    for name, value in second.items():
        if (known := first.get(name)) is value or known == value:
            continue
        if (both := value if known is None else known | value) != known:
            grown[name] = both
    return {**first, **grown} if grown else first


def _where(value: Values, comparison: str, other: Any) -> Values:
    if isinstance(value, Bounds):
        return bounds_where(value, comparison, other)
    return texts.texts_where(value, comparison, other)


def _operation(symbol: str, left: Values, right: Any) -> Values:
    if isinstance(left, Bounds):
        return bounds_of_operation(symbol, left, right)
    if symbol == "AND":
        may_be_false, may_be_true = not right.between(0, 0).is_empty, right.magnitude > 0
        return (left if may_be_true else NO_TEXT) | (EMPTY_TEXT if may_be_false else NO_TEXT)
    return texts.concatenated(left, right) if symbol == "+" else TRUTH


def _pure_function(word: str, operand: Values) -> Values:
    if isinstance(operand, Texts):
        if operand.listed is not None:
            return Bounds.of(function_of(word, text) for text in operand.listed)
        return Bounds(0, operand.longest, True) if word == "LEN" else Bounds.of(operand.codes) | ZERO
    if word == "CHR$":
        return Texts.of(bytes([code]) for code in operand.rounded()[:256] if code < 256)
    if word != "STR$":
        return bounds_of_function(word, operand)
    if operand.members is not None:
        return Texts.of(function_of(word, number) for number in operand.members)
    signs = b"-" * (operand.low < 0) if operand.is_whole and operand.magnitude < 1e8 else b"-+.E"
    return Texts(frozenset(b"0123456789" + signs), _LONGEST_NUMBER)
