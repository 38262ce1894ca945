"""Running BASIC: variables, expressions, statements, the run loop and what each step costs.

docs/architecture.md has a glossary of the words used here, such as term, plan, alarm and journal.
"""

from typing import dataclass_transform


@dataclass_transform(eq_default=False)
class MachinePart:
    """An object that lists the other parts that it uses as its fields, and is given them in that order.

    A dataclass would do the same, but to generate the code for dozens of them slows start-up.
    """

    def __init__(self, *parts: object) -> None:
        kind, given = type(self), len(parts)
        for place, name in enumerate(kind.__annotations__):
            setattr(self, name, parts[place] if place < given else getattr(kind, name))
        self.__post_init__()

    def __post_init__(self) -> None:
        """Set up the part's own state, once it has its fields."""
