"""The kinds of file that `convert` and `shrink` can write."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from zxbasic.cli.web import page_writers

if TYPE_CHECKING:
    from zxbasic.formats.conversion import Writer


def all_writers(output: Path, model: str | None, **page: Any) -> "dict[str, Writer]":
    """The writer for each ending. `page` holds the values of `page_options`."""
    from zxbasic.formats.conversion import WRITERS
    from zxbasic.tools.snapshots import snapshot_writers

    return WRITERS | snapshot_writers(model) | page_writers(output, model=model, **page)
