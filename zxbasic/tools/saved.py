"""The variables that were saved with a program, as the tools need to know them."""

import re
from typing import NamedTuple

from zxbasic.arithmetic import Number, unpack
from zxbasic.source.lister import show_text
from zxbasic.source.numbers import parse_number
from zxbasic.source.variables import describe_variables


class SavedVariable(NamedTuple):
    name: str  # a string's ends in "$"
    is_array: bool
    is_loop: bool  # it controls a FOR loop, so it holds a line and a statement number
    number: Number | None  # the value of a simple number


def saved_variables(area: bytes) -> list[SavedVariable]:
    """Those in a variables area, up to any damage."""
    variables = []
    for text in describe_variables(area, show_text):
        if isinstance(text, str) and (found := re.match(r"(\w+\$?): (Num|Str)(\w*)[^=]*= ([^,]*)", text)):
            name, kind, form, first_value = found.groups()
            number = unpack(parse_number(first_value)) if kind == "Num" and form != "Array" else None
            variables.append(SavedVariable(name, form == "Array", form == "FOR", number))
    return variables
