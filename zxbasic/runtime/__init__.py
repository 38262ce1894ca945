"""Running BASIC: variables, expressions, statements, the run loop and what each step costs.

docs/architecture.md has a glossary of the words used here, such as term, plan, alarm and journal.
"""

from typing import dataclass_transform


@dataclass_transform(eq_default=False)
class MachinePart:
    """An object that lists the other parts that it uses as its fields, and is given them in that order.

    A dataclass would do the same, but to generate the code for dozens of them slows start-up.
    """

    def __init__(self, *parts: object, **named: object) -> None:
        fields, defaults = type(self).__annotations__, vars(type(self))
        given = dict(zip(fields, parts, strict=False)) | named
        for name in fields:
            setattr(self, name, given[name] if name in given else defaults[name])
        self.__post_init__()

    def __post_init__(self) -> None:
        """Set up the part's own state, once it has its fields."""
