"""BASIC's values as text, for the REPL and for editors."""

from zxbasic.arithmetic import format_number
from zxbasic.reports import Report
from zxbasic.views import to_codes

LONGEST_VALUE = 70  # characters


def literal(value: object) -> str:
    """A value as BASIC would write it. Only the start of a long array is given."""
    match value:
        case Report(code, message):
            return f"({code} {message})"
        case list():
            return f"[{', '.join(map(literal, value[:LONGEST_VALUE]))}]"
        case int() | float():
            return format_number(value).decode()
    return '"' + str(value).replace('"', '""') + '"'


def as_typed(value: object) -> str:
    """Text that gives the same value when it is typed back, with a listing's escapes for control codes."""
    text = literal(value).replace("\\", "\\\\").replace("\r", '"+CHR$ 13+"')
    return "".join(each if each.isprintable() else f"\\{{{to_codes(each)[0]}}}" for each in text)


def value_text(value: object) -> str:
    """A value as BASIC would write it, cut short if it is long."""
    text = literal(value)
    return text if len(text) <= LONGEST_VALUE else text[: LONGEST_VALUE - 3] + "..."


def with_sizes(name: str, value: object) -> str:
    """A variable's name, with an array's sizes in its brackets, as in a(3,4)."""
    sizes = []
    while name.endswith("()") and isinstance(value, list | str):
        sizes.append(str(len(value)))
        value = value[0] if isinstance(value, list) and value else None
    return name.replace("()", f"({','.join(sizes)})")
