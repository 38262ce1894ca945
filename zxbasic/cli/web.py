"""What the command line has for the browser: the options of a game page."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from zxbasic.cli.parameters import flag, options

if TYPE_CHECKING:
    from zxbasic.formats.conversion import Conversion

_PAGE_ENDINGS = (".html", ".htm")
_PAD_DIRECTIONS = 5


def pad_keys(text: str) -> tuple[str, ...]:
    from zxbasic.machine.keyboard import KEYS

    keys = tuple(key.lower() if len(key) == 1 else key.upper() for key in map(str.strip, text.split(",")))
    if len(keys) != _PAD_DIRECTIONS or not KEYS.issuperset(keys):
        raise click.BadParameter(
            f"{text!r} is not the keys for up, down, left, right and fire, as in q,a,o,p,SPACE"
        )
    return keys


page_options = options(
    flag("--offline", "Put Python in the page, so that it needs no network. This uses npm, once."),
    click.option("--currah/--no-currah", default=None, help="Give the page a Currah MicroSpeech, or not."),
    click.option("--kempston/--no-kempston", default=None, help="Give the page a Kempston joystick, or not."),
    click.option("--pad", type=pad_keys, metavar="KEYS", help="The page's gamepad, as in q,a,o,p,SPACE."),
)


def page_writers(
    output: Path, offline: bool, model: str | None = None, **choices: Any
) -> dict[str, Callable[["Conversion"], bytes]]:
    """The writers of game pages, given the values of `page_options`."""
    given = ["offline"] * offline + [name for name, choice in choices.items() if choice is not None]
    if given and output.suffix.lower() not in _PAGE_ENDINGS:
        raise click.UsageError(f"--{given[0]} is only for a web page: give OUT the ending .html.")

    def write(conversion: "Conversion") -> bytes:
        from zxbasic.frontends.web.game import Choices
        from zxbasic.frontends.web.writer import page_bytes

        return page_bytes(conversion, offline, Choices(model=model, **choices))

    return dict.fromkeys(_PAGE_ENDINGS, write)
