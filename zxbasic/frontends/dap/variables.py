"""BASIC's variables, the screen's text and the Z80's registers, as the tree that an editor shows."""

import re
from typing import NamedTuple

from zxbasic.errors import ZXBasicError
from zxbasic.frontends.dap.connection import Json
from zxbasic.frontends.dap.sources import reference_to
from zxbasic.frontends.host.values import as_typed, with_sizes
from zxbasic.machine.memory import SIZE
from zxbasic.reports import Report
from zxbasic.tools.debugger import Debugger
from zxbasic.tools.debugger.code import FLAGS, PAIRS
from zxbasic.views import Value

VARIABLES, _SCREEN, _REGISTERS, _FLAGS, FIRST_ARRAY = range(1, 6)  # references
_CODE_SCOPES = [
    {
        "name": "Registers",
        "presentationHint": "registers",
        "variablesReference": _REGISTERS,
        "expensive": False,
    },
    {"name": "Flags", "variablesReference": _FLAGS, "expensive": False},
]
_SCOPES = [
    {"name": "Variables", "presentationHint": "locals", "variablesReference": VARIABLES, "expensive": False},
    {"name": "Screen", "variablesReference": _SCREEN, "expensive": False},
]
_ELEMENTS_PREVIEWED = 8
_NAME = re.compile(r"([a-z][a-z0-9]*\$?)(?:\(([0-9]{1,5}(?:,[0-9]{1,5})*)?\))?")


class VariablePart(NamedTuple):
    """A variable, by its key in `Spectrum.variables`; or an element or a row of an array."""

    key: str
    subscripts: tuple[int, ...] = ()

    def __str__(self) -> str:
        subscripts = ",".join(map(str, self.subscripts))
        return self.key.replace("()", f"({subscripts})")

    @classmethod
    def named(cls, name: str) -> "VariablePart | None":
        """Read a part from its name, as `str` writes it."""
        if not (found := _NAME.fullmatch(name.replace(" ", "").lower())):
            return None
        subscripts = tuple(map(int, found[2].split(","))) if found[2] else ()
        return cls(found[1] + "()" * ("(" in name), subscripts)


class VariableTree:
    """The variables as a tree. Raises ZXBasicError for what cannot be found, evaluated or set."""

    def __init__(self, debugger: Debugger, shows_types: bool) -> None:
        self._debugger, self._zx, self._shows_types = debugger, debugger.zx, shows_types
        self._references: dict[VariablePart, int] = {}  # of arrays, and their rows

    def scopes(self) -> list[object]:
        return [*_CODE_SCOPES, *_SCOPES] if self._zx.z80 else [*_SCOPES]

    def children(self, reference: int, start: int = 0, count: int = 0) -> list[Json]:
        """The items under a node of the tree, from `start`. A count of 0 means all of them."""
        page = slice(max(0, start), max(0, start) + count if count > 0 else None)
        if reference in (_REGISTERS, _FLAGS):
            names = [name for name in self._debugger.registers if (name in FLAGS) == (reference == _FLAGS)]
            return [
                {"name": name if name in FLAGS else name.upper(), "evaluateName": name.upper()}
                | self._register(name)
                for name in names[page]
            ]
        if reference == _SCREEN:
            fixed = {"variablesReference": 0, "presentationHint": {"attributes": ["readOnly"]}}
            rows = enumerate(self._zx.screen_text())
            return [{"name": f"{row:02}", "value": text.rstrip()} | fixed for row, text in rows][page]
        if reference == VARIABLES:
            parts = [(VariablePart(key), value) for key, value in sorted(self._zx.variables.items())][page]
        else:
            array = self._array(reference)
            elements = self._value(array)
            numbered = list(enumerate(elements, 1))[page] if isinstance(elements, list) else []
            parts = [(VariablePart(array.key, (*array.subscripts, at)), value) for at, value in numbered]
        return [
            {"name": str(part), "evaluateName": str(part)} | self._shown(part, value) for part, value in parts
        ]

    def evaluate(self, expression: str) -> Json:
        """An array, or a row of one, may be named too, which BASIC itself does not allow."""
        if array := self._array_named(expression):
            return self._shown(array, self._value(array))
        value = self._look(expression)
        shown = self._shown(VariablePart(""), value)
        if self._zx.z80 and isinstance(value, int) and 0 <= value < SIZE:
            shown["memoryReference"] = reference_to(value)
        return shown

    def set(self, name: str, expression: str, reference: int | None) -> Json:
        """Give a variable, an element or a register the value of an expression, in no Spectrum time.

        `reference` is the node of the tree that holds it, if that is known.
        """
        if reference in (_REGISTERS, _FLAGS) or (reference is None and name in self._debugger.registers):
            self._debugger.registers[name] = self._debugger.whole_number(expression, SIZE - 1)
            return self._register(name.lower())
        if self._zx.z80:
            raise ZXBasicError("BASIC's variables cannot be set until the machine code has returned")
        part, value = VariablePart.named(self._zx.expand_words(name)), self._look(expression)
        if part is None:
            raise ZXBasicError("only a variable or an element of an array can be set")
        if isinstance(value, str) != ("$" in part.key):
            raise ZXBasicError(f"{part} takes {'a string, in quotes' if '$' in part.key else 'a number'}")
        try:
            if not part.key.endswith(")"):
                self._zx.variables[part.key] = value
            else:
                self._zx.variables.set_element(part.key, part.subscripts, value)
        except (KeyError, IndexError):
            raise ZXBasicError(f"{part} is no variable or element that can be set") from None
        return self._shown(part, self._value(part))

    def _register(self, name: str) -> Json:
        value = self._debugger.registers[name]
        if name in PAIRS:
            return {
                "value": f"${value:04X} ({value})",
                "variablesReference": 0,
                "memoryReference": reference_to(value),
            }
        return {"value": f"${value:02X} ({value})" if len(name) == 1 else str(value), "variablesReference": 0}

    def _look(self, expression: str) -> Value:
        if isinstance(value := self._debugger.look(expression), Report):
            raise ZXBasicError(f"{value.code} {value.message}")
        return value

    def _array_named(self, name: str) -> VariablePart | None:
        part = VariablePart.named(self._zx.expand_words(name))
        if part and part.key not in self._zx.variables:
            part = VariablePart(f"{part.key}()")
        return part if part and isinstance(self._find(part), list) else None

    def _array(self, reference: int) -> VariablePart:
        if not 0 <= reference - FIRST_ARRAY < len(self._references):
            raise ZXBasicError("there is no such variable")
        return list(self._references)[reference - FIRST_ARRAY]

    def _find(self, part: VariablePart) -> "Value | None":
        value = self._zx.variables.get(part.key)
        for subscript in part.subscripts:
            value = value[subscript - 1] if isinstance(value, list) and 0 < subscript <= len(value) else None
        return value

    def _value(self, part: VariablePart) -> Value:
        if (value := self._find(part)) is None:
            raise ZXBasicError(f"there is no {part}")
        return value

    def _shown(self, part: VariablePart, value: Value) -> Json:
        shown: Json = {"type": _type(part, value)} if self._shows_types else {}
        if not isinstance(value, list):
            return shown | {"value": as_typed(value), "variablesReference": 0}
        return shown | {
            "value": _preview(value),
            "variablesReference": self._references.setdefault(part, FIRST_ARRAY + len(self._references)),
            "indexedVariables": len(value),
        }


def _type(part: VariablePart, value: Value) -> str:
    if isinstance(value, list):
        return "array" if part.subscripts else f"DIM {with_sizes(part.key, value)}"
    return "string" if isinstance(value, str) else "number"


def _preview(elements: list[Value]) -> str:
    shown = ["[…]" if isinstance(each, list) else as_typed(each) for each in elements[:_ELEMENTS_PREVIEWED]]
    return f"[{', '.join(shown + ['…'] * (len(elements) > len(shown)))}]"
