"""Lowering: from a statement's syntax tree to its actions in the intermediate form.

Names are resolved, constants are folded, and each keyword becomes calls of the runtime. A statement that has
anything unusual in it becomes a `RunByRom` or a `LeaveToRom`, with the reason.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress

from zxbasic import arithmetic
from zxbasic.analysis.constants import (
    PURE_FUNCTIONS,
    Constant,
    function_of,
    operation_on,
    read_as_expression,
    slice_of,
)
from zxbasic.analysis.dataflow import DataFlow
from zxbasic.analysis.statements import array_name, assigned_names, sought_in_remark
from zxbasic.arithmetic.pitch import beeper_operands
from zxbasic.arithmetic.rounding import nearest
from zxbasic.language import ast
from zxbasic.language.keywords import CODES, COLOUR_WORDS
from zxbasic.language.lexer import pieces
from zxbasic.language.lines import HIDDEN, MAX_STATEMENTS
from zxbasic.reports import BasicError
from zxbasic.tools.compile import ir
from zxbasic.tools.compile.hazards import STEERING_ADDRESSES, SYSTEM_PAGE, Hazards
from zxbasic.tools.compile.ir import Expr, Invoke, NumberConstant, Operation, Passed, StringConstant
from zxbasic.tools.compile.symbols import LONGEST_NAME, Site, SymbolTable, VariableRecord

_DEEPEST = 24  # operands within operands, which keeps the machine stack small
_MOST_NODES = 1000  # in a function, with those that it calls
_BEYOND_ANY_LINE = 0x4000
_PLAIN_COLOURS = {"INK": 8, "PAPER": 8, "FLASH": 2, "BRIGHT": 2}  # below this, a value has a quicker routine
_SEPARATORS = {";": None, ",": "print_comma", "'": "print_newline"}
_HANDED_OVER = ("GO TO", "GO SUB", "RUN", "CONTINUE", "CLEAR", "NEW", "FOR", "NEXT", "POKE", "READ")
_SHARED_TAG = 124  # for the FORs of a variable that has too many to give each its own

# The operations that use the workspace, or that may find that only the ROM can finish their statement
_NEED_CHECKPOINT = ("CHR$", "STR$", "CHECKED STR$", "INKEY$", "SCREEN$", "VAL", "VAL$", "READ", "READ$")


class _NotCompiled(Exception):
    """The statement must be left to the ROM, for this reason."""


class Lowering:
    """`heat` is how often each statement is thought to run. With `sees_own_text`, PEEK may read it."""

    def __init__(
        self,
        values: DataFlow,
        sites: Sequence[Site],
        symbols: SymbolTable,
        hazards: Hazards,
        heat: Sequence[float],
        keeps_delays: bool,
        sees_own_text: bool,
    ) -> None:
        self._statements, self._flow, self._sites = values.statements, values.flow, sites
        self._symbols, self._hazards, self._sees_own_text = symbols, hazards, sees_own_text
        self._definitions = values.declarations.functions
        self._functions: dict[str, ir.DefinedFunction | None] = {}  # None while it is being lowered
        self._parameters: Mapping[str, VariableRecord] = {}  # of the function that is being lowered
        self._index = 0
        self._delays = dict(self._empty_loops()) if keeps_delays else {}
        self._tags = self._loop_tags(heat)
        self._in_remarks = {word for word in ("DATA", "NEXT", "DEF FN") if self._is_in_remark(word)}

    def actions(self, index: int) -> list[ir.Action]:
        """What a statement does."""
        self._index, self._parameters = index, {}
        statement = self._statements[index]
        if self._sites[index].number > MAX_STATEMENTS:
            return [ir.LeaveToRom("its line has too many statements", is_for_good=True)]
        if statement.does_nothing:
            return []
        if statement.tree is None:
            return [ir.LeaveToRom("its syntax is wrong", is_for_good=True)]
        if reason := self._hazards.ends_compiled_run(statement.tree):
            return [ir.LeaveToRom(reason, is_for_good=True)]
        if index in self._delays or index in self._delays.values():
            return [ir.LeaveToRom("it is a delay, and keeps its time", is_delay=index in self._delays)]
        if self._hazards.reads_interpreter(statement.tree):
            return self._by_rom(statement.tree, "PEEK reads the interpreter's own workings")
        try:
            return self._statement(statement.tree)
        except _NotCompiled as reason:
            return self._by_rom(statement.tree, str(reason))

    def records_for(self, names: Iterable[str] | None) -> list[VariableRecord] | None:
        """The records of those of some names that are simple numbers. None stands for all."""
        if names is None:
            return None
        numbers = (name for name in sorted(names) if name[-1] not in "$)" and len(name) <= LONGEST_NAME)
        return [*filter(None, map(self._symbols.record, numbers))]

    def _by_rom(self, tree: ast.Statement, reason: str | None) -> list[ir.Action]:
        """A statement that steers the run, or may touch any variable, needs the ROM's whole attention."""
        keyword, names = self._statements[self._index].keyword, assigned_names(tree)
        if isinstance(tree, ast.Tape) or keyword in _HANDED_OVER or (keyword == "INPUT" and names):
            return [ir.LeaveToRom(reason or "")]
        needed = self._hazards.numbers_read(tree)
        may_grow = keyword == "DIM" or any(name.endswith("$") for name in names)
        written = self.records_for(None if needed is None else {*needed, *names})  # each is read back whole
        run = ir.RunByRom(reason, written, self.records_for(names) or [], may_grow, keyword == "IF")
        return [ir.SetCheckpoint(), run]

    # Statements

    def _statement(self, tree: ast.Statement) -> list[ir.Action]:
        match tree:
            case ast.Let(target, value):
                return self._assignments([(target, self._expression(value, is_alone=True))])
            case ast.Read(targets):
                self._refuse_if_in_remark("DATA")
                items = (Operation("READ$" if ast.is_string(each) else "READ") for each in targets)
                return self._assignments([*zip(targets, items, strict=True)])
            case ast.If(condition):
                test = self._expression(condition)
                return [*self._checkpoint([test]), ir.SkipLineUnless(test)]
            case ast.For(name, first, limit, step):
                self._refuse_if_in_remark("NEXT")
                a, b, c = operands = self._operands((first, limit, step or ast.Number(1)))
                after = next((end + 1 for end in self._flow.end_of_loop(self._index, name)), None)
                tag = self._tags[self._index] + ir.COUNTS_DOWN * (
                    isinstance(c, NumberConstant) and c.value < 0
                )
                return [*self._checkpoint(operands), ir.BeginLoop(self._record(name), (a, b, c), tag, after)]
            case ast.Next(name):
                heads = (at for at in range(self._index, -1, -1) if self._loop_name(at) == name)
                head = next(heads, None)
                is_known = head is not None and self._tags[head] != _SHARED_TAG
                return [ir.RepeatLoop(self._record(name), head if is_known else None)]
            case ast.Dim() | ast.Print("INPUT") if not ast.targets(tree):
                return self._by_rom(tree, None)
            case ast.Print("PRINT" | "LPRINT" as keyword, items):
                return [*self._print(keyword, items)]
            case ast.Draw():
                return self._draw(tree)
            case ast.Command(keyword, arguments):
                operands = self._operands(arguments)
                is_redone = keyword in ("POKE", "GO SUB") and not all(each.is_pure for each in operands)
                return [*self._checkpoint(operands, is_redone), *self._command(keyword, operands)]
        raise _NotCompiled(f"{self._statements[self._index].keyword} is always the ROM's")

    def _assignments(self, pairs: Sequence[tuple[ast.Target, Expr]]) -> list[ir.Action]:
        assignments = [ir.Assign(self._expression(target), value) for target, value in pairs]
        parts = [part for each in assignments for part in (each.target, each.value)]
        may_grow = any(each.target.is_string for each in assignments)
        return [*self._checkpoint(parts, may_grow), *assignments]

    def _command(self, keyword: str, operands: Sequence[Expr]) -> list[ir.Action]:
        words = tuple((each, Passed.WORD) for each in operands)
        match keyword, operands:
            case "GO TO" | "GO SUB", [NumberConstant(value)]:
                if not 0 <= (line := int(nearest(value))) < _BEYOND_ANY_LINE:
                    raise _NotCompiled("its line number is out of range")
                return [ir.Transfer(self._flow.start_of(line), keyword == "GO SUB")]
            case "GO TO" | "GO SUB", [computed]:
                return [ir.Transfer(computed, keyword == "GO SUB")]
            case "RETURN", []:
                return [ir.ReturnFromCall()]
            case "STOP", []:
                return [Invoke("stop_program")]
            case "CLS", []:
                return [Invoke("clear_screen")]
            case "RESTORE", _:
                return [Invoke("restore_line", words or ((NumberConstant(0), Passed.WORD),), "hl")]
            case "RANDOMIZE", _:
                return [Invoke("ROM_RANDOMIZE", words or ((NumberConstant(0), Passed.WORD),), "bc")]
            case "PAUSE", [_]:
                return [Invoke("PAUSE_1", words, "bc"), Invoke("stop_if_break")]
            case "BORDER", [colour]:
                return [Invoke("set_border", ((colour, Passed.BYTE),), "a")]
            case "POKE", [address, byte]:
                is_safe = isinstance(address, NumberConstant) and _is_safe_to_poke(
                    int(nearest(address.value))
                )
                return [
                    Invoke("poke_anywhere" if is_safe else "poke", (words[0], (byte, Passed.POKED)), "hl e")
                ]
            case "OUT", [_, byte]:
                return [Invoke("write_port", (words[0], (byte, Passed.POKED)), "hl e")]
            case "BEEP", [duration, pitch]:
                return [*_beep(duration, pitch), Invoke("stop_if_break")]
            case _, [colour] if keyword in COLOUR_WORDS:
                return [Invoke("colours_begin"), _colour_item(keyword, colour), Invoke("colours_end")]
        raise _NotCompiled(f"{keyword} is always the ROM's")

    def _print(self, keyword: str, items: Sequence[ast.Item]) -> Iterator[ir.Action]:
        printer = Invoke("print_begin_on", ((NumberConstant(3), Passed.BYTE),), "a")
        yield Invoke("print_begin") if keyword == "PRINT" else printer
        addresses, has_checkpoint = self._item_addresses(), False
        for item in items:
            if isinstance(item, ast.Control) and item.keyword in _SEPARATORS:
                yield from [Invoke(routine)] if (routine := _SEPARATORS[item.keyword]) else []
                continue
            call, address = self._print_item(item), next(addresses)
            if self._checkpoint([operand for operand, _ in call.operands]):
                yield from [] if has_checkpoint else [ir.SetCheckpoint()]
                yield ir.SetCheckpoint(address)
                has_checkpoint = True
            yield call
        if not (items and isinstance(items[-1], ast.Control) and items[-1].keyword in _SEPARATORS):
            yield Invoke("print_newline")

    def _print_item(self, item: ast.Item) -> Invoke:
        if isinstance(item, ast.Control):
            operands = self._operands(item.arguments)
            match item.keyword:
                case "AT":
                    return Invoke("print_at", tuple((each, Passed.MAGNITUDE) for each in operands), "b c")
                case "TAB":
                    return Invoke("print_tab", ((operands[0], Passed.WORD),), "bc")
                case "#":
                    return Invoke("print_stream", ((operands[0], Passed.BYTE),), "a")
            return _colour_item(item.keyword, operands[0])
        assert isinstance(item, ast.Expression)
        match value := self._expression(item, is_alone=True):
            case StringConstant(text) if len(text) == 1:
                return Invoke("print_char", ((NumberConstant(text[0]), Passed.BYTE),), "a")
            case Operation("CHR$", (code,)):
                return Invoke("print_char", ((code, Passed.BYTE),), "a")
        return Invoke("print_string" if value.is_string else "print_number", ((value, Passed.AS_IT_IS),))

    def _item_addresses(self) -> Iterator[int]:
        """Where each item of a PRINT begins in the program's text, apart from the separators."""
        address, depth, is_due, has_own_comma = self._sites[self._index].address, 0, False, False
        for piece in pieces(self._statements[self._index].stored):
            if piece[0] in (CODES["PRINT"], CODES["LPRINT"]):
                is_due = True
            elif piece in (b";", b",", b"'") and not depth:
                is_due, has_own_comma = not has_own_comma, False
            elif is_due and piece[0] > ord(" "):
                yield address
                is_due, has_own_comma = False, piece[0] == CODES["AT"]
            depth += (piece == b"(") - (piece == b")")
            address += len(piece)

    def _draw(self, tree: ast.Draw) -> list[ir.Action]:
        colours = [self._expression(each.arguments[0]) for each in tree.colours]
        operands = self._operands(tree.arguments)
        actions = self._checkpoint([*colours, *operands])
        actions.append(Invoke("draw_begin_coloured" if colours else "draw_begin"))
        actions += (
            _colour_item(each.keyword, value) for each, value in zip(tree.colours, colours, strict=True)
        )
        match tree.keyword, operands:
            case "PLOT", [x, y]:
                actions.append(Invoke("plot_point", ((x, Passed.MAGNITUDE), (y, Passed.MAGNITUDE)), "c b"))
            case "DRAW", [x, y]:
                actions.append(Invoke("draw_line", ((x, Passed.SIGNED), (y, Passed.SIGNED)), "de hl"))
            case keyword, [x, y, third]:
                routine = "draw_arc" if keyword == "DRAW" else "draw_circle"
                actions += ir.StoreNumber("curve_x", x), ir.StoreNumber("curve_y", y)
                actions.append(Invoke(routine, ((third, Passed.AS_IT_IS),)))
        return actions

    def _checkpoint(self, expressions: Sequence[Expr], is_wanted: bool = False) -> list[ir.Action]:
        """A checkpoint, if a statement with these expressions needs one."""
        operations = [node for each in expressions for node in each.walk() if isinstance(node, Operation)]
        words = {node.word for node in operations}
        if "CHECKED STR$" in words and words & {"INKEY$", "IN", "USR"}:
            raise _NotCompiled("STR$ may leave a stray value, after something that cannot be done twice")
        joins = any(node.word == "+" and node.is_string for node in operations)
        return [ir.SetCheckpoint()] if is_wanted or joins or words.intersection(_NEED_CHECKPOINT) else []

    # Loops

    def _loop_name(self, index: int) -> str | None:
        tree = self._statements[index].tree
        return tree.name if isinstance(tree, ast.For) else None

    def _empty_loops(self) -> Iterator[tuple[int, int]]:
        """The FOR and the NEXT of each loop with nothing in it."""
        busy = [index for index, each in enumerate(self._statements) if not each.does_nothing]
        for first, second in zip(busy, busy[1:], strict=False):
            if (name := self._loop_name(first)) and self._statements[second].tree == ast.Next(name):
                yield first, second

    def _loop_tags(self, heat: Sequence[float]) -> dict[int, int]:
        """A tag for each FOR that no other FOR of its variable has, for as many of the hottest as can be."""
        tags: dict[int, int] = {}
        last: dict[str, int] = {}
        loops = [(index, name) for index in range(len(heat)) if (name := self._loop_name(index))]
        for index, name in sorted(loops, key=lambda loop: -heat[loop[0]]):
            tags[index] = last[name] = min(last.get(name, 0) + 4, _SHARED_TAG)
        return tags

    def _is_in_remark(self, word: str) -> bool:
        sought = sought_in_remark(word)
        return any(sought.search(each.stored) for each in self._statements if each.keyword == "REM")

    def _refuse_if_in_remark(self, word: str) -> None:
        if word in self._in_remarks:
            raise _NotCompiled(f"the ROM may find a {word} inside a REM")

    # Expressions

    def _operands(self, nodes: Sequence[ast.Expression], depth: int = 0) -> tuple[Expr, ...]:
        """Values that wait together on the ROM's calculator stack, where SCREEN$ displaces an earlier one."""
        operands = tuple(self._expression(node, depth) for node in nodes)
        _refuse_stray_screen(operands[1:])
        return operands

    def _expression(self, node: ast.Expression, depth: int = 0, is_alone: bool = False) -> Expr:
        """`is_alone` says that nothing waits for it, or is done with it, on the calculator stack."""
        if depth > _DEEPEST:
            raise _NotCompiled("an expression is very deeply nested")
        match node:
            case ast.Number(value):
                return NumberConstant(value)
            case ast.String(text):
                return self._constant(text)
            case ast.Brackets(inner):
                return self._expression(inner, depth + 1, is_alone)
            case ast.Variable(name):
                record = self._record(name)
                return ir.StringVariable(record) if name.endswith("$") else ir.NumberVariable(record)
            case ast.Element():
                return self._element(node, depth + 1)
            case ast.Slice(text, subscript):
                return self._slice(self._expression(text, depth + 1), subscript, depth + 1)
            case ast.Unary(word, operand):
                return self._function(word, self._expression(operand, depth + 1), depth + 1, is_alone)
            case ast.Binary():
                return self._chain(node, depth + 1)
            case ast.Call("PI"):
                return NumberConstant(arithmetic.PI)
            case ast.Call("INKEY$", (_,)):
                raise _NotCompiled("INKEY$ reads a stream")
            case ast.Call(word, arguments):
                return Operation(word, self._operands(arguments, depth + 1))
            case ast.FnCall(name, arguments):
                return self._call(name, tuple(self._expression(each, depth + 1) for each in arguments))

    def _constant(self, value: Constant) -> Expr:
        if not isinstance(value, bytes):
            return NumberConstant(value)
        offset = self._statements[self._index].stored.find(value)
        return StringConstant(value, None if offset < 0 else self._sites[self._index].address + offset)

    def _record(self, name: str) -> VariableRecord:
        if len(name) > LONGEST_NAME:
            raise _NotCompiled("a name is very long")
        if record := self._parameters.get(name) or self._symbols.record(name):
            return record
        raise _NotCompiled(f"{name} has no one number of dimensions, or very many")

    def _element(self, node: ast.Element, depth: int) -> Expr:
        record, subscripts = self._record(array_name(node.name)), node.subscripts
        count = record.dimensions - node.name.endswith("$")  # a string's last dimension is sliced
        indices = [each for each in subscripts[:count] if not isinstance(each, ast.Range)]
        if len(indices) != count or len(subscripts) > record.dimensions:
            raise _NotCompiled(f"{record.name} has the wrong number of subscripts")
        lowered = tuple(self._expression(each, depth) for each in indices)
        whole = ir.Subscripted(record, lowered) if count else ir.StringVariable(record)
        return self._slice(whole, subscripts[-1], depth) if len(subscripts) > count else whole

    def _slice(self, text: Expr, subscript: ast.Expression | ast.Range, depth: int) -> Expr:
        match subscript:
            case ast.Range(None, None):
                return Operation("ALL$", (text,))
            case ast.Range(first, last):
                ends = [self._expression(end, depth) for end in (first or ast.Number(1), last) if end]
                word = "TO$" if last else "FROM$"
            case _:
                word, ends = "AT$", [self._expression(subscript, depth)]
        known = [int(nearest(end.value)) for end in ends if isinstance(end, NumberConstant)]
        if isinstance(text, StringConstant) and len(known) == len(ends):
            part = slice_of(text.value, known[0], len(text.value) if word == "FROM$" else known[-1])
            if part is not None:
                return self._constant(part)
        return Operation(word, (text, *ends))

    def _function(self, word: str, operand: Expr, depth: int, is_alone: bool) -> Expr:
        is_foldable = word in PURE_FUNCTIONS and word != "STR$"
        if (
            is_foldable
            and (known := _value_of(operand)) is not None
            and (value := function_of(word, known)) is not None
        ):
            return self._constant(value)
        match word, operand:
            case "VAL" | "VAL$", StringConstant(text) if held := read_as_expression(text, word):
                return self._expression(held, depth + 1)
            case "VAL" | "VAL$", _ if self._parameters:
                raise _NotCompiled(f"{word} may name a parameter of DEF FN")
            case "-", _:
                word = "NEGATE"
            case "INT", Operation("/" | "RND *" as inner, arguments):
                return Operation(f"INT {inner}", arguments)
            case "USR", _ if operand.is_string:
                word = "USR$"
            case "STR$", _ if not (is_alone or operand.bounds):
                word = "CHECKED STR$"
        return Operation(word, (operand,))

    def _chain(self, node: ast.Binary, depth: int) -> Expr:
        """An operator, with those to its left: `a+b+c` is long, but not deep."""
        links = [node]
        while isinstance(links[-1].left, ast.Binary):
            links.append(links[-1].left)
        if len(links) > 4 * _DEEPEST // depth:
            raise _NotCompiled("an expression is very long")
        left = self._expression(links[-1].left, depth)
        for link in reversed(links):
            right = self._expression(link.right, depth)
            _refuse_stray_screen([right])
            left = self._operator(link.operator, left, right)
        return left

    def _operator(self, symbol: str, left: Expr, right: Expr) -> Expr:
        a, b = _value_of(left), _value_of(right)
        if a is not None and b is not None and (value := operation_on(symbol, a, b)) is not None:
            return self._constant(value)
        match symbol, left, right:
            case ("*", Operation("RND"), NumberConstant() as n) | (
                "*",
                NumberConstant() as n,
                Operation("RND"),
            ):
                if n.bounds and n.value > 0:
                    return Operation("RND *", (n,))
        return Operation(symbol, (left, right))

    def _call(self, name: str, arguments: tuple[Expr, ...]) -> Expr:
        self._refuse_if_in_remark("DEF FN")
        if self._sees_own_text:
            raise _NotCompiled("FN stores its arguments in the program, which PEEK may read")
        if name not in self._functions:
            self._functions[name], outer = None, self._parameters
            try:
                self._functions[name] = self._define(name)
            except _NotCompiled:
                del self._functions[name]
                raise
            finally:
                self._parameters = outer
        if not (function := self._functions[name]):
            raise _NotCompiled(f"FN {name} calls itself")
        if [each.is_string for each in arguments] != [
            each.name.endswith("$") for each in function.parameters
        ]:
            raise _NotCompiled(f"FN {name} is given the wrong arguments")
        return ir.FunctionCall(function, arguments)

    def _define(self, name: str) -> ir.DefinedFunction:
        definitions = [each for each in self._statements if each.keyword == "DEF FN"]
        if not (tree := self._definitions.get(name)) or not all(each.tree for each in definitions):
            raise _NotCompiled(f"FN {name} has no sure definition")
        stored = next(each.stored for each in definitions if each.tree is tree)
        if len(re.findall(HIDDEN, stored, re.DOTALL)) < len(tree.parameters):
            raise _NotCompiled(f"DEF FN {name} has no room for its arguments")
        label = f"fn_{name.replace('$', '_string')}"
        records = tuple(
            VariableRecord(each, f"{label}_{at}", "$" not in each, int("$" in each), is_parameter=True)
            for at, each in enumerate(tree.parameters, 1)
        )
        self._parameters = {record.name: record for record in reversed(records)}
        body = self._expression(tree.body, _DEEPEST // 2)
        if sum(1 for _ in body.walk()) > _MOST_NODES:
            raise _NotCompiled(f"FN {name} is very large")
        return ir.DefinedFunction(label, records, body)


def _value_of(node: Expr) -> Constant | None:
    return node.value if isinstance(node, NumberConstant | StringConstant) else None


def _is_safe_to_poke(address: int) -> bool:
    return address < SYSTEM_PAGE + 256 and address not in STEERING_ADDRESSES


def _colour_item(keyword: str, colour: Expr) -> Invoke:
    is_plain = colour.bounds and colour.bounds[1] < _PLAIN_COLOURS.get(keyword, 0)
    return Invoke(f"{keyword.lower()}_{'checked' if is_plain else 'item'}", ((colour, Passed.BYTE),), "a")


def _beep(duration: Expr, pitch: Expr) -> list[ir.Action]:
    if isinstance(duration, NumberConstant) and isinstance(pitch, NumberConstant):
        with suppress(BasicError):
            cycles, delay = beeper_operands(duration.value, pitch.value)
            operands = (NumberConstant(cycles - 1), Passed.WORD), (NumberConstant(delay), Passed.WORD)
            return [Invoke("BEEPER", operands, "de hl")] if cycles else []
    return [ir.StoreNumber("beep_duration", duration), Invoke("beep", ((pitch, Passed.AS_IT_IS),))]


def _refuse_stray_screen(later: Iterable[Expr]) -> None:
    """Check operands that are evaluated while an earlier one waits on the calculator stack."""
    if any(isinstance(node, Operation) and node.word == "SCREEN$" for each in later for node in each.walk()):
        raise _NotCompiled("SCREEN$ leaves a stray value, which displaces the operand before it")
