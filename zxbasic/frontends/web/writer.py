"""`zxbasic convert -o game.html`."""

import os
from functools import partial

from zxbasic import formats
from zxbasic.formats.conversion import Conversion
from zxbasic.frontends.web import npm, pages
from zxbasic.frontends.web.game import Choices, make_game, takes_rom


def page_bytes(conversion: Conversion, offline: bool, choices: Choices) -> bytes:
    """A writer for `formats.convert`, once it has been given the options."""
    file = conversion.inputs[0].file
    contents = _contents(conversion)
    folder, warn = os.path.dirname(file) or os.curdir, partial(conversion.warn, file)
    game = make_game(contents, folder, choices, warn, conversion.allow, conversion.packed.extend)
    title = os.path.splitext(os.path.basename(conversion.output if file == "-" else file))[0]
    has_rom = takes_rom(game, warn)
    supplies = npm.supplies("offline" if offline else "small") | (
        npm.packed_z80() if offline and has_rom else {}
    )
    return pages.game_page(title, game, has_rom, supplies).encode()


def _contents(conversion: Conversion) -> formats.Loaded:
    """One file goes in as it is, so that it runs as under `zxbasic run`. Several make a tape."""
    (_, loaded), *others = conversion.inputs
    if not others and conversion.autostart is None:
        return loaded
    if not others and isinstance(loaded, formats.Listing | formats.Snapshot):
        return conversion.program()
    return formats.Tape(conversion.blocks(), [])
