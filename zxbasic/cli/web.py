"""What the command line has for the browser: the options of a game page, and the playground."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from zxbasic.cli.messages import say
from zxbasic.cli.parameters import flag, options
from zxbasic.errors import ZXBasicError

if TYPE_CHECKING:
    from zxbasic.formats.conversion import Conversion

_PAGE_ENDINGS = (".html", ".htm")
_PAD_SIZES = (5, 6)  # four directions, and one button or two
_USUAL_PORT = 8048  # always the same, since a browser keeps the user's work under the address


def pad_keys(text: str) -> tuple[str, ...]:
    from zxbasic.machine.keyboard import KEYS

    keys = tuple(key.lower() if len(key) == 1 else key.upper() for key in map(str.strip, text.split(",")))
    if len(keys) not in _PAD_SIZES or not KEYS.issuperset(keys):
        raise click.BadParameter(
            f"{text!r} is not the keys for up, down, left, right and fire, as in q,a,o,p,SPACE"
        )
    return keys


page_options = options(
    flag("--offline", "Put Python in the page, so that it needs no network. This uses npm, once."),
    click.option("--currah/--no-currah", default=None, help="Give the page a Currah MicroSpeech, or not."),
    click.option("--kempston/--no-kempston", default=None, help="Give the page a Kempston joystick, or not."),
    click.option(
        "--pad",
        type=pad_keys,
        metavar="KEYS",
        help="The page's gamepad keys for up, down, left, right and fire, as in q,a,o,p,SPACE. "
        "A sixth is for a second button.",
    ),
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


@click.command()
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    metavar="FOLDER",
    help="Write it there as a static site, and do not serve it.",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help=f"The port to serve on, or 0 for any that is free.  [default: {_USUAL_PORT}]",
)
@flag("--no-browser", "Do not open it in a browser.")
def playground(output: Path | None, port: int | None, no_browser: bool) -> None:
    """Open an editor and a Spectrum in your browser.

    The page is served to this machine only. The first time, it needs npm, to fetch what the page holds.
    """
    if output and port is not None:
        raise click.UsageError("--port is for serving the playground, and -o writes it instead.")
    if output:
        _write_site(output)
    else:
        _serve(_USUAL_PORT if port is None else port, not no_browser)


def _write_site(folder: Path) -> None:
    from zxbasic.frontends.web.playground import playground_page
    from zxbasic.writing import write_output
    from zxbasic.writing.replacing import failures_reported

    with failures_reported(folder):
        folder.mkdir(parents=True, exist_ok=True)
    write_output(folder / "index.html", playground_page())


def _serve(port: int, opens_browser: bool) -> None:
    import sys
    import threading
    import webbrowser

    from zxbasic.frontends.host.options import has_display
    from zxbasic.frontends.web.playground import PageServer, playground_page

    try:
        server = PageServer(port)
    except OSError as error:
        raise ZXBasicError(
            f"cannot serve on port {port}: {error.strerror}: choose another with --port"
        ) from None
    with server:
        server.page = playground_page()
        print(server.url, flush=True)
        say("The playground is at that address. Ctrl-C stops it.")
        if opens_browser and sys.stdout.isatty() and has_display():
            threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        with suppress(KeyboardInterrupt):
            server.serve_forever()
