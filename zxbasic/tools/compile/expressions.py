"""Code generation for expressions.

Each is compiled for what its user wants: a `number` in A, E, D, C and B; a `short` in HL; a `string` in DE
and BC; `rounded` operands in registers; or a `branch`. An operand that has to wait is pushed.
"""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress

from zxbasic import sysvars as sv
from zxbasic.analysis.bounds import COMPARISONS
from zxbasic.arithmetic import pack, round_to_signed_byte, round_unsigned
from zxbasic.reports import BasicError
from zxbasic.tools.compile import ir
from zxbasic.tools.compile.emitter import Emit, Emitter
from zxbasic.tools.compile.ir import (
    Expr,
    FunctionCall,
    NumberConstant,
    NumberVariable,
    Operation,
    Passed,
    StringConstant,
    StringVariable,
    Subscripted,
)
from zxbasic.tools.compile.symbols import VariableRecord

Operand = tuple[Expr, Passed]
UseFlag = Callable[[str], None]  # emits what follows a test, given the flag that is set if it is true

_OPERATORS = {
    "+": "add_numbers",
    "-": "subtract_numbers",
    "*": "multiply_numbers",
    "/": "divide_numbers",
    "^": "power_numbers",
    "INT /": "int_quotient",
}
_COMPARERS = {"=": "number_equal", "<": "number_less", ">": "number_greater"}
_OPPOSITE_FLAG = {"z": "nz", "nz": "z", "c": "nc", "nc": "c"}
_LOGIC = ("AND", "OR", "NOT", *COMPARISONS)

# For each way of passing a whole number: the shorts that need no test, and the routine that rounds any
_ROUNDINGS = {
    Passed.BYTE: (range(256), "round_byte"),
    Passed.WORD: (range(0x8000), "round_word"),
    Passed.MAGNITUDE: (range(256), "round_magnitude"),
    Passed.SIGNED: (range(-255, 256), "round_signed"),
    Passed.POKED: (range(256), "round_signed"),
}
# From HL, or from DE and HL, to the registers that a routine wants
_MOVES = {
    "a": ("ld a,l",),
    "bc": ("ld b,h", "ld c,l"),
    "hl": (),
    "b c": ("ld b,e", "ld c,l"),
    "c b": ("ld c,e", "ld b,l"),
    "de hl": (),
    "hl e": ("ex de,hl",),
}
_A_TO_SHORT = ("ld l,a", "ld h,0")
_MODEST = 1e6  # no number overflows when it is compared with a constant below this


class ExpressionCoder:
    """Emits to `out`. It adds the constants and the functions that it uses to the program's `shared` ones."""

    def __init__(self, out: Emitter, shared: dict[str, list[str]]) -> None:
        self.out, self._shared = out, shared

    def choose(self, nodes: Sequence[Expr], quick: Emit, general: Emit, is_sure: bool = False) -> None:
        """Emit code for shorts, for any numbers, or both. `is_sure` says that `quick` never leaves."""
        out = self.out
        if is_sure or (out.is_on_quick_path and all(node.is_whole for node in nodes)):
            quick()
        elif self._can_begin_quick_path(nodes) and all(node.is_whole for node in nodes):
            out.with_quick_path(quick, general)
        else:
            general()

    def _can_begin_quick_path(self, nodes: Sequence[Expr]) -> bool:
        return self.out.has_quick_paths and not self.out.is_on_quick_path and all(n.is_pure for n in nodes)

    def value(self, node: Expr) -> None:
        (self.string if node.is_string else self.number)(node)

    # Numbers

    def number(self, node: Expr) -> None:
        def quick() -> None:
            self.short(node)
            self.out.emit("call short_to_number")

        if isinstance(node, Operation):
            self.choose([node], quick, lambda: self._operation(node), node.bounds is not None)
        elif isinstance(node, NumberVariable):
            self.out.emit(f"ld hl,{node.record.label}")
            self.out.call("load_variable")
        elif isinstance(node, FunctionCall):
            self._call(node)
        else:
            self._operand(node)
            self.out.emit("call load_number")

    def _operand(self, node: Expr) -> None:
        """Point HL at the five bytes of a constant, a variable or an element."""
        match node:
            case NumberConstant(value):
                five = pack(value)
                label = f"constant_{five.hex()}"
                self._shared[label] = [f"{label}:", f"\tdefb {','.join(map(str, five))}\t; {value:.9g}"]
                self.out.emit(f"ld hl,{label}")
            case NumberVariable(record):
                self.out.emit(f"ld hl,{record.label}")
                self.out.call("variable_operand")
            case Subscripted():
                self.element_address(node)

    def _two_numbers(self, left: Expr, right: Expr) -> None:
        """Make `left` the number and `right` the operand."""
        self.number(left)
        if isinstance(right, NumberConstant | NumberVariable):
            self._operand(right)
            return
        self.out.push("af", "de", "bc")
        if isinstance(right, Subscripted):
            self._operand(right)
            self.out.pop("bc", "de", "af")
        else:
            self.number(right)
            self.out.call("pop_left_operand", pops=3)

    def _operation(self, node: Operation) -> None:
        out = self.out
        match node.word, node.arguments:
            case "+" | "*", [NumberConstant() as left, right]:
                self._two_numbers(right, left)
                out.call(_OPERATORS[node.word])
            case word, [left, right] if word in _OPERATORS:
                self._two_numbers(left, right)
                out.call(_OPERATORS[word])
            case "AND" | "OR" as word, [left, right]:
                self.number(left)
                out.push("af", "de", "bc")
                self._test(right, self._flag_to_mask)
                out.emit("ld l,a")
                out.pop("bc", "de", "af")
                out.emit(
                    "inc l",
                    *(["call nz,zero_number"] if word == "AND" else ["scf", "call z,carry_to_number"]),
                )
            case "RND *", [factor]:
                self.short(factor)
                out.emit("call rnd_times")
            case "READ", []:
                out.call("read_number")
            case "USR$", [letter]:
                self.string(letter)
                out.call("usr_string")
            case word, [*operands]:
                for operand in operands:
                    self.value(operand)
                out.call(f"{word.lower()}_number")

    def _call(self, node: FunctionCall) -> None:
        function = node.function
        for record, argument in zip(function.parameters, node.arguments, strict=True):
            self._shared[record.label] = record.rows()
            if argument.is_string:
                self.string(argument)
                self.out.emit(f"ld ({record.label}),de", f"ld ({record.label}+2),bc")
            else:
                self.assign_number(record, argument)
        self.out.call(function.label)
        if function.label not in self._shared:
            body = ExpressionCoder(Emitter(function.label, has_quick_paths=True), self._shared)
            body.value(function.body)
            rows, aside = body.out.finish(None)
            self._shared[function.label] = [f"{function.label}:", *rows, "\tret", *aside]

    def assign_number(self, record: VariableRecord, value: Expr) -> None:
        out, label = self.out, record.label

        def quick() -> None:
            self.short(value)
            if out.is_on_quick_path and not record.is_parameter:
                out.rely_on_short(label)
                out.emit(
                    f"ld ({label}+VALUE_WORD),hl", *(["xor a", f"ld ({label}),a"] if record.has_loop else [])
                )
            else:
                out.emit(f"ld de,{label}", "call store_short")

        def general() -> None:
            self.number(value)
            out.emit(f"ld hl,{label}", "call store_variable")

        if record.is_whole or value.bounds:
            self.choose([value], quick, general, value.bounds is not None)
        else:
            general()

    # Arrays

    def element_address(self, node: Subscripted) -> None:
        out, label = self.out, node.record.label

        def address() -> None:
            self._index(node)
            if out.is_on_quick_path:
                out.emit(
                    "ld d,h", "ld e,l", "add hl,hl", "add hl,hl", "add hl,de", f"ld de,({label})", "add hl,de"
                )
            else:
                out.emit(f"ld de,({label})", "call element_address")

        self.choose(node.subscripts, address, address)

    def _index(self, node: Subscripted) -> None:
        """Put in HL the index of an element or a row, from 0. The ROM checks each subscript in turn."""
        out, label = self.out, node.record.label
        is_quick = out.is_on_quick_path and all(map(_is_plain_arithmetic, node.subscripts))
        if not is_quick:  # on a quick path, an array that does not exist has no subscript that is right
            out.emit(f"ld hl,{label}")
            out.call("check_array")
        for count, subscript in enumerate(node.subscripts, 1):
            if count > 1:
                out.push("hl")
            self.rounded([(subscript, Passed.SIGNED if is_quick else Passed.WORD)], "hl")
            out.emit(f"ld de,({label}+{2 * count})")
            if count > 1:
                out.pop("bc")
            if not is_quick:
                out.call("next_subscript" if count > 1 else "first_subscript")
                continue
            out.emit("dec hl", "or a", "sbc hl,de")
            out.leave_if("nc")
            out.emit("add hl,de", *["call add_subscript"] * (count > 1))

    # Shorts. Unless it has bounds, an expression can be one only on a quick path.

    def short(self, node: Expr) -> None:
        out = self.out
        match node:
            case NumberConstant() | NumberVariable():
                self._load("hl", node)
            case Subscripted():
                self.element_address(node)
                out.emit("ld a,(hl)", "or a")
                out.leave_if("nz")
                out.emit(
                    "inc hl", "ld a,(hl)", "inc hl", "ld e,(hl)", "inc hl", "ld h,(hl)", "ld l,e", "xor h"
                )
                out.leave_if("m")
            case Operation(word) if word in ir.WHOLE_ARITHMETIC:
                self._short_arithmetic(node)
            case Operation("AND" | "OR" as word, (left, right)):

                def replace(flag: str) -> None:
                    out.pop("hl")
                    out.emit(
                        f"jr {flag if word == 'AND' else _OPPOSITE_FLAG[flag]},$+5",
                        f"ld hl,{int(word == 'OR')}",
                    )

                self.short(left)
                out.push("hl")
                self._test(right, replace)
            case Operation(word) if word in _LOGIC:
                self._test(node, lambda flag: out.emit("ld hl,0", f"jr {_OPPOSITE_FLAG[flag]},$+3", "inc l"))
            case Operation():
                self._short_function(node)

    def _load(self, pair: str, node: NumberConstant | NumberVariable) -> None:
        if isinstance(node, NumberConstant):
            self.out.emit(f"ld {pair},{node.value}")
        else:
            self.out.rely_on_short(node.record.label)
            self.out.emit(f"ld {pair},({node.record.label}+VALUE_WORD)")

    def _two_shorts(self, left: Expr, right: Expr) -> None:
        """Put `left` in HL and `right` in DE."""
        if isinstance(right, NumberConstant | NumberVariable):
            self.short(left)
            self._load("de", right)
        elif isinstance(left, NumberConstant | NumberVariable):
            self.short(right)
            self.out.emit("ex de,hl")
            self._load("hl", left)
        else:
            self.short(left)
            self.out.push("hl")
            self.short(right)
            self.out.emit("ex de,hl")
            self.out.pop("hl")

    def _short_arithmetic(self, node: Operation) -> None:
        out = self.out

        def checked(flag: str, *instructions: str) -> None:
            out.emit(*instructions)
            if not node.bounds:
                out.leave_if(flag)

        match node.word, node.arguments:
            case "+", [left, right]:
                self._two_shorts(left, right)
                checked("pe", *(["add hl,de"] if node.bounds else ["or a", "adc hl,de"]))
            case "-", [left, right]:
                self._two_shorts(left, right)
                checked("pe", "or a", "sbc hl,de")
            case "*", [NumberConstant(n), other] | [other, NumberConstant(n)] if n in (2, 4, 8):
                self.short(other)
                for _ in range(int(n).bit_length() - 1):
                    checked("pe", "or a", "adc hl,hl")
            case "*", [left, right]:
                self._two_shorts(left, right)
                checked("c", "call multiply_signed")
            case "INT /", [left, NumberConstant(n)] if n in (2, 4, 8, 16):
                self.short(left)
                checked("nz", "bit 7,h")
                out.emit(*("srl h", "rr l") * (int(n).bit_length() - 1))
            case "INT /", [left, right]:
                self._two_shorts(left, right)
                checked("m", "ld a,h", "or d")
                checked("z", "ld a,d", "or e")
                out.emit("call divide_words")
            case "NEGATE", [operand]:
                self._two_shorts(NumberConstant(0), operand)
                checked("pe", "or a", "sbc hl,de")
            case "ABS", [operand]:
                self.short(operand)
                checked("nz", "bit 7,h", "call nz,negate_word", "bit 7,h")
            case "INT", [operand]:
                self.short(operand)

    def _short_function(self, node: Operation) -> None:
        out = self.out
        match node.word, node.arguments:
            case "INT RND *", [factor]:
                self.short(factor)
                out.emit("call int_rnd_times")
            case "SGN", [operand]:
                self.number(operand)
                out.emit("call sgn_number", "ld l,d", "ld h,c")
            case "LEN", [text]:
                self.string(text)
                out.emit("ld h,b", "ld l,c")
            case "CODE", [text]:
                self.string(text)
                out.emit("call string_code")
            case "PEEK", [NumberConstant(int(address))] if (
                0 <= address < sv.ERR_SP or sv.FLAGS2 <= address < sv.CHANNELS
            ):
                out.emit(f"ld a,({address})", *_A_TO_SHORT)
            case "PEEK", [address]:
                self.rounded([(address, Passed.WORD)], "hl")
                out.call("peek")
            case "IN", [port]:
                self.rounded([(port, Passed.WORD)], "bc")
                out.emit("in l,(c)", "ld h,0")
            case "ATTR", [row, column]:
                self.rounded([(row, Passed.MAGNITUDE), (column, Passed.MAGNITUDE)], "b c")
                out.emit("call read_attr", *_A_TO_SHORT)
            case "POINT", [x, y]:
                self.rounded([(x, Passed.MAGNITUDE), (y, Passed.MAGNITUDE)], "c b")
                out.call("read_point")
                out.emit(*_A_TO_SHORT)

    # Rounded operands

    def rounded(self, operands: Sequence[Operand], registers: str) -> None:
        """Round one operand or two, and put them in the named registers."""
        known = [_rounded_constant(*each) for each in operands]
        if None not in known:
            self.out.emit(*(f"ld {name},{n}" for name, n in zip(registers.split(), known, strict=True)))
            return
        nodes = [node for (node, _), value in zip(operands, known, strict=True) if value is None]
        is_sure = all(_cannot_fail(*each) for each in operands)
        self.choose(
            nodes,
            lambda: self._in_turn(operands, self._short_in_range),
            lambda: self._round_numbers(operands),
            is_sure,
        )
        self.out.emit(*_MOVES[registers])

    def _in_turn(self, operands: Sequence[Operand], load: Callable[[Operand], None]) -> None:
        """Put the last operand in HL, and any before it in DE."""
        load(operands[0])
        for operand in operands[1:]:
            if _rounded_constant(*operand) is not None or (
                self.out.is_on_quick_path and isinstance(operand[0], NumberVariable) and operand[0].is_whole
            ):
                self.out.emit("ex de,hl")
                load(operand)
            else:
                self.out.push("hl")
                load(operand)
                self.out.pop("de")

    def _short_in_range(self, operand: Operand) -> None:
        node, passed = operand
        if (known := _rounded_constant(node, passed)) is not None:
            self.out.emit(f"ld hl,{known}")
            return
        self.short(node)
        if passed is not Passed.SIGNED and not _cannot_fail(node, passed):
            self.out.emit(*(["bit 7,h"] if passed is Passed.WORD else ["ld a,h", "or a"]))
            self.out.leave_if("nz")

    def _round_numbers(self, operands: Sequence[Operand]) -> None:
        """The ROM evaluates both operands before it rounds either, which shows in its report."""
        out, (first, passed), (second, second_passed) = self.out, operands[0], operands[-1]
        if len(operands) == 1:
            self.number(first)
            out.call(_ROUNDINGS[passed][1])
        elif _cannot_fail(first, passed) or _rounded_constant(second, second_passed) is not None:
            self._in_turn(operands, lambda operand: self.rounded([operand], "hl"))
        else:
            self._two_numbers(first, second)
            out.call(f"{_ROUNDINGS[passed][1]}_pair")

    # Conditions

    def branch(self, node: Expr, target: str, when: bool) -> None:
        """Jump to `target` if the truth of a condition is `when`."""

        def branch() -> None:
            self._branch(node, target, when, set())

        if self._can_begin_quick_path([node]):
            self.out.with_quick_path(branch, branch)
        else:
            branch()

    def _branch(self, node: Expr, target: str, when: bool, existing: set[VariableRecord]) -> None:
        """`existing` are the variables that have been read on every way here."""
        match node:
            case Operation("NOT", (operand,)):
                self._branch(operand, target, not when, existing)
            case Operation("AND" | "OR" as word, (left, right)) if self._can_skip(
                right, existing | _read_by(left)
            ):
                deciding = word == "OR"  # the truth of the left that settles the whole
                after = target if deciding == when else self.out.new_label()
                self._branch(left, after, deciding, existing)
                self._branch(right, target, when, existing | _read_by(left))
                if after != target:
                    self.out.put(after)
            case _:
                self._test(
                    node, lambda flag: self.out.emit(f"jp {flag if when else _OPPOSITE_FLAG[flag]},{target}")
                )

    def _can_skip(self, node: Expr, existing: Collection[VariableRecord]) -> bool:
        """Whether evaluating something can have no effect and give no report. The ROM skips nothing."""
        is_quick = self.out.is_on_quick_path
        match node:
            case NumberConstant() | StringConstant():
                return True
            case Operation(word, (left, right)) if word in COMPARISONS and not left.is_string:
                is_modest = any(
                    isinstance(n, NumberConstant) and abs(n.value) < _MODEST for n in (left, right)
                )
                if is_quick and left.is_whole and right.is_whole:
                    return all(
                        _is_plain_arithmetic(n, has_elements=False) or self._can_skip(n, ())
                        for n in (left, right)
                    )
                return is_modest and all(
                    not isinstance(n, Operation) and self._can_skip(n, existing) for n in (left, right)
                )
            case Operation(word, operands) if word in _LOGIC:
                return all(self._can_skip(each, existing) for each in operands)
            case NumberVariable(record) | StringVariable(record):
                return record in existing
        return False

    def _test(self, node: Expr, use: UseFlag) -> None:
        out = self.out
        match node:
            case Operation("NOT", (operand,)):
                self._test(operand, lambda flag: use(_OPPOSITE_FLAG[flag]))
            case Operation("AND" | "OR" as word, (left, right)):
                self._test(left, self._flag_to_mask)
                out.push("af")
                self._test(right, self._flag_to_mask)
                out.pop("de")
                out.emit(f"{word.lower()} d")
                use("nz")
            case Operation("<>" | "<=" | ">=" as symbol, operands):
                self._test(Operation(COMPARISONS[symbol], operands), lambda flag: use(_OPPOSITE_FLAG[flag]))
            case Operation(symbol, (left, right)) if symbol in COMPARISONS:
                (self._compare_strings if left.is_string else self._compare)(symbol, left, right, use)
            case _:

                def quick() -> None:
                    self.short(node)
                    out.emit("ld a,h", "or l")
                    use("nz")

                def general() -> None:
                    self.number(node)
                    out.emit("call test_number")
                    use("nz")

                self.choose([node], quick, general, node.bounds is not None)

    def _flag_to_mask(self, flag: str) -> None:
        """Put 255 in A if a flag is set, or else 0."""
        masks = {"c": ("sbc a,a",), "nc": ("ccf", "sbc a,a")}
        self.out.emit(*masks.get(flag, ("ld a,0", f"jr {_OPPOSITE_FLAG[flag]},$+3", "dec a")))

    def _compare(self, symbol: str, left: Expr, right: Expr, use: UseFlag) -> None:
        out, difference = self.out, Operation("-", (right, left) if symbol == ">" else (left, right))

        def quick() -> None:
            if right == NumberConstant(0) and symbol != ">":
                self.short(left)
                out.emit(*(["ld a,h", "or l"] if symbol == "=" else ["rl h"]))
            elif symbol == "=":
                self._two_shorts(left, right)
                out.emit("or a", "sbc hl,de")
            else:
                self._two_shorts(left, right)
                out.emit(*["ex de,hl"] * (symbol == ">"), "or a", "sbc hl,de")
                if not difference.bounds:
                    out.leave_if("pe")
                out.emit("rl h")
            use("z" if symbol == "=" else "c")

        def general() -> None:
            self._two_numbers(left, right)
            out.call(_COMPARERS[symbol])
            use("c")

        self.choose([left, right], quick, general, difference.bounds is not None)

    def _compare_strings(self, symbol: str, left: Expr, right: Expr, use: UseFlag) -> None:
        out = self.out
        self.string(left)
        if isinstance(right, StringConstant) and not right.value:
            out.emit("ld a,b", "or c")
        elif isinstance(right, StringConstant) and len(right.value) == 1:
            out.emit(f"ld l,{right.value[0]}", "call compare_with_character")
        else:
            out.push("de", "bc")
            self.string(right)
            out.call("compare_strings", pops=2)
        if symbol == ">":
            out.emit("jr nz,$+3", "scf")
        use({"=": "z", "<": "c", ">": "nc"}[symbol])

    # Strings

    def string(self, node: Expr) -> None:
        out = self.out
        match node:
            case StringConstant(text, address):
                rows = (f"defb {','.join(map(str, text[at : at + 32]))}" for at in range(0, len(text), 32))
                out.emit(f"ld de,{address or out.data(*rows)}", f"ld bc,{len(text)}")
            case StringVariable(record) if record.is_parameter:
                out.emit(f"ld de,({record.label})", f"ld bc,({record.label}+2)")
            case StringVariable(record):
                out.emit(f"ld hl,{record.label}")
                out.call("load_string")
            case Subscripted(record, subscripts):
                self.choose(subscripts, lambda: self._index(node), lambda: self._index(node))
                out.emit(
                    f"ld de,({record.label})",
                    f"ld bc,({record.label}+{2 * record.dimensions})",
                    "call string_row",
                )
            case FunctionCall():
                self._call(node)
            case Operation():
                self._string_operation(node)

    def _string_operation(self, node: Operation) -> None:
        out = self.out
        match node.word, node.arguments:
            case "+", [left, right]:
                self._push_string(left)
                self.string(right)
                out.call("join_strings", pops=2)
            case "AND", [text, condition]:

                def replace(flag: str) -> None:
                    out.pop("bc", "de")
                    out.emit(f"jr {flag},$+5", "ld bc,0")

                self._push_string(text)
                self._test(condition, replace)
            case "ALL$", [text]:
                self.string(text)
            case "AT$", [text, position]:
                self._push_string(text)
                self.rounded([(position, Passed.WORD)], "hl")
                out.pop("bc", "de")
                out.call("string_character")
            case "FROM$", [text, first]:
                self._push_string(text)
                self.rounded([(first, Passed.WORD)], "hl")
                out.emit("ex de,hl")
                out.call("slice_to_end", pops=2)
            case "TO$", [text, first, last]:
                self._push_string(text)
                ends = [(first, Passed.WORD), (last, Passed.WORD)]
                self._in_turn(ends, lambda end: self.rounded([end], "hl"))
                out.call("slice_string", pops=2)
            case "CHR$", [code]:
                self.rounded([(code, Passed.BYTE)], "a")
                out.call("character_string")
            case "INKEY$", []:
                out.emit("call read_inkey")
                out.call("optional_character")
            case "SCREEN$", [row, column]:
                self.rounded([(row, Passed.MAGNITUDE), (column, Passed.MAGNITUDE)], "b c")
                out.emit("call read_screen")
                out.call("optional_character")
            case "STR$" | "CHECKED STR$" as word, [operand]:
                self.number(operand)
                out.call("number_string")
                out.emit(*["jp c,redo_statement"] * (word != "STR$"))
            case "VAL$", [text]:
                self.string(text)
                out.call("val_string")
            case "READ$", []:
                out.call("read_string")

    def _push_string(self, node: Expr) -> None:
        self.string(node)
        self.out.push("de", "bc")


def _rounded_constant(node: Expr, passed: Passed) -> int | None:
    """The whole number that is passed for a constant, unless it gives a report."""
    if isinstance(node, NumberConstant):
        with suppress(BasicError):
            if passed in (Passed.BYTE, Passed.WORD):
                return round_unsigned(node.value, 255 if passed is Passed.BYTE else 0xFFFF)
            signed = round_to_signed_byte(node.value)
            if passed is Passed.MAGNITUDE:
                return abs(signed)
            return signed % 256 if passed is Passed.POKED else signed
    return None


def _cannot_fail(node: Expr, passed: Passed) -> bool:
    """Whether an operand is sure to be in range."""
    allowed = _ROUNDINGS[passed][0]
    is_in_range = node.bounds is not None and all(end in allowed for end in node.bounds)
    return is_in_range or _rounded_constant(node, passed) is not None


def _is_plain_arithmetic(node: Expr, has_elements: bool = True) -> bool:
    """Whether a quick path can work something out with no report; and, without elements, any path can."""
    words = ir.WHOLE_ARITHMETIC if has_elements else ("+", "-", "NEGATE", "ABS")
    kinds = (NumberConstant, NumberVariable, *[Subscripted] * has_elements)
    return all(
        each.is_whole and (each.word in words if isinstance(each, Operation) else isinstance(each, kinds))
        for each in node.walk()
    )


def _read_by(node: Expr) -> set[VariableRecord]:
    return {each.record for each in node.walk() if isinstance(each, NumberVariable | StringVariable)}
