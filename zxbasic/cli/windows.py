"""What Windows leaves to each program: expanding wildcards, and choosing an encoding for pipes."""

import codecs
import glob
import io
import os
from collections.abc import Iterator, Sequence

_TEXT_OPTIONS = ("--input", "--keys")


def expand_arguments(arguments: Sequence[str]) -> Iterator[str]:
    """Expand `~`, variables and wildcards as a Unix shell would, but not in text meant for the program."""
    for previous, argument in zip(["", *arguments], arguments, strict=False):
        if previous in _TEXT_OPTIONS or argument.partition("=")[0] in _TEXT_OPTIONS:
            yield argument
        else:
            name = os.path.expandvars(os.path.expanduser(argument))
            yield from sorted(glob.glob(name, recursive=True)) or [name]


def use_utf8(stream: io.TextIOWrapper, is_input: bool) -> None:
    """A pipe or a file has the legacy code page, which lacks the Spectrum's graphics.

    Input that is not UTF-8 is still read in that code page. PYTHONIOENCODING overrules all this.
    """
    if stream.isatty() or os.environ.get("PYTHONIOENCODING"):
        return
    if not is_input:
        stream.reconfigure(encoding="utf-8", errors="replace")
        return
    code_page = stream.encoding

    def read_in_code_page(error: UnicodeError) -> tuple[str, int]:
        assert isinstance(error, UnicodeDecodeError)
        return error.object[error.start : error.end].decode(code_page, "replace"), error.end

    codecs.register_error("zxbasic-code-page", read_in_code_page)
    stream.reconfigure(encoding="utf-8-sig", errors="zxbasic-code-page")
