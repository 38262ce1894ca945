"""`#include`: gathers the lines and comments of a listing from all the files that it is made of."""

import os
from collections.abc import Callable

from zxbasic.errors import Diagnostic, FileError, ListingError
from zxbasic.source import directives
from zxbasic.source.allowed import Allowed, NotAllowed, allowed_folders, check_allowed
from zxbasic.source.assets import take_drawings
from zxbasic.source.encoding import decode
from zxbasic.source.layout import lay_out, lay_out_plainly
from zxbasic.source.line_text import Comment, LineText
from zxbasic.source.rows import split_rows, starts_line

LARGEST_LISTING = 2_000_000  # characters, with all that it includes
LARGEST_FILE = 16 << 20  # bytes
MOST_INCLUDES = 1000
DEEPEST_INCLUDE = 32

FileReader = Callable[[str], bytes | str]
"""Gives the bytes of the file at a path, or its text if an editor has that. Raises OSError."""


def read_from_disk(path: str) -> bytes:
    """The bytes of a file, wherever it is. For the files that a listing names, use `reader_for`."""
    if os.path.exists(path) and not os.path.isfile(path):
        raise OSError("it is not an ordinary file")  # a pipe or a device could keep us waiting for ever
    with open(path, "rb") as stream:
        return stream.read(LARGEST_FILE + 1)


def reader_for(file: str, allow: Allowed = (), read_file: FileReader = read_from_disk) -> FileReader:
    """The reader for the listing `file`, which refuses what is outside its folder and those of `allow`.

    The folder of text that has no file, such as "<stdin>", is the current one.
    """
    folders = allowed_folders(allow)

    def read_if_allowed(path: str) -> bytes | str:
        check_allowed(path, os.path.dirname(file), folders)
        return read_file(path)

    return read_if_allowed


def path_named_in(file: str, name: str) -> str:
    """The path of a file that a directive in `file` names. A backslash separates folders on any system."""
    return os.path.normpath(os.path.join(os.path.dirname(file), name.replace("\\", "/")))


class CannotUse(Exception):
    """A directive cannot be obeyed. The argument is the reason."""


class ListingText:
    """A listing with its includes in place. Raises ListingError if the main file is too large.

    With no `read_file`, it may read what is in the folder of `file`. `is_typed` says that the main file is
    what someone typed at the prompt.
    """

    def __init__(self, text: str, file: str, read_file: FileReader | None, is_typed: bool = False) -> None:
        if len(text) > LARGEST_LISTING:
            raise ListingError(file, 1, 1, f"a listing may have at most {LARGEST_LISTING:,} characters")
        self.items: list[LineText | Comment] = []  # in the order in which they are read
        self.files = {file: text}  # the text of each file named, which is empty if it cannot be read
        self.drawings: dict[Comment, list[Comment]] = {}  # the rows drawn below each `#udg`
        self.assembly: dict[Comment, list[Comment]] = {}  # the rows of each `#asm`, and of each `.asm` file
        self.numbered_files: set[str] = set()  # those in which each line is expected to have a number
        self.diagnostics: list[Diagnostic] = []
        self.typed_file = file if is_typed else None
        self._read_file = read_file or reader_for(file)
        self._characters, self._includes = len(text), 0

        rows = split_rows(text)
        self.is_verbatim = not is_typed and directives.VERBATIM in map(str.strip, rows)
        self._add([file], rows, is_plain=is_typed or self.is_verbatim)
        self.lines = [item for item in self.items if isinstance(item, LineText)]
        self.comments = [item for item in self.items if isinstance(item, Comment)]

    @property
    def asset_files(self) -> list[str]:
        """The path of each file that an asset's directive or an INCBIN names."""
        uses = (use for directive in directives.ASSETS for use in directive.uses(self.comments))
        paths = [path_named_in(comment.file, found["file"]) for comment, found in uses if found["file"]]
        if self.assembly:
            from zxbasic.z80.parser import binary_name

            for row in (row for rows in self.assembly.values() for row in rows):
                if name := binary_name(row.text):
                    paths.append(path_named_in(row.file, name.text[1:-1]))
        return [path for path in paths if path not in self.files]

    def read_bytes(self, path: str) -> bytes:
        """The contents of an asset's file. Raises CannotUse."""
        content = self._read(path)
        if len(content) > LARGEST_FILE:
            raise CannotUse(f"the file is larger than the limit of {LARGEST_FILE >> 20} MB")
        return content.encode(errors="replace") if isinstance(content, str) else content

    def _add(self, chain: list[str], rows: list[str], is_plain: bool) -> None:
        """Add the rows of the last file in `chain`, in which each file includes the next."""
        file = chain[-1]
        self._take_blocks(file, rows)
        self.drawings |= take_drawings(file, rows)
        layout = (lay_out_plainly if is_plain else lay_out)(file, rows)
        self.diagnostics += layout.warnings
        if layout.is_numbered:
            self.numbered_files.add(file)
        items: list[LineText | Comment] = [*layout.lines, *layout.comments]
        for item in sorted(items, key=lambda item: item.row):
            self.items.append(item)
            if isinstance(item, Comment) and (found := directives.INCLUDE.match(item)):
                try:
                    self._include(chain, path_named_in(file, found["file"]))
                except CannotUse as reason:
                    self.diagnostics.append(
                        item.diagnostic(f"cannot include {found['file']}: {reason}", "error")
                    )
            elif isinstance(item, Comment) and (found := directives.CODE.match(item)):
                self._read_assembly(item, found["file"])

    def _take_blocks(self, file: str, rows: list[str]) -> None:
        """Take the rows of each `#asm` block, and blank them in `rows`. Rows that begin with `#` stay."""
        opening: Comment | None = None
        block: list[Comment] = []
        for index, text in enumerate([*rows, directives.ASM.name]):  # the extra row ends an open block
            if opening is None and "asm" not in text:
                continue
            row = Comment(file, index + 1, text)
            if opening and directives.END_ASM.match(row):
                self._add_block(opening, block, rows)
                opening = None
            elif opening and (starts_line(text) or directives.ASM.match(row)):
                self._add_unclosed_block(opening, block, rows)
                opening = None
            elif opening and not text.lstrip().startswith("#"):
                block.append(row)
            elif opening is None and directives.END_ASM.match(row):
                self.diagnostics.append(row.diagnostic("this #endasm has no #asm, and was read as a comment"))
            if directives.ASM.match(row):
                opening, block = row, []

    def _add_block(self, opening: Comment, block: list[Comment], rows: list[str]) -> None:
        self.assembly[opening] = block
        for row in block:
            rows[row.row - 1] = ""

    def _add_unclosed_block(self, opening: Comment, block: list[Comment], rows: list[str]) -> None:
        from zxbasic.z80.parser import parse_row

        last = max((row.row for row in block if parse_row(row.text).command), default=None)
        if last is None:
            cause = "this row was read as a comment, since it has no #endasm and no assembly below it"
            self.diagnostics.append(opening.diagnostic(cause))
        else:
            self.diagnostics.append(opening.diagnostic("this #asm has no #endasm", "error"))
            self._add_block(opening, [row for row in block if row.row <= last], rows)

    def _read_assembly(self, directive: Comment, name: str) -> None:
        """Read the file that a `#code` names, if it is one of assembly."""
        if directives.is_assembly_file(name):
            path = path_named_in(directive.file, name)
            try:
                rows = split_rows(self._read_part(path, "text"))
                self.assembly[directive] = [Comment(path, *row) for row in enumerate(rows, 1)]
            except CannotUse as reason:
                self.diagnostics.append(directive.diagnostic(f"cannot use {name}: {reason}", "error"))

    def _include(self, chain: list[str], path: str) -> None:
        paths = [os.path.normpath(file) for file in chain]
        if path in paths:
            circle = " includes ".join(map(os.path.basename, [*paths[paths.index(path) :], path]))
            raise CannotUse(f"the files go round in a circle ({circle})")
        if len(chain) > DEEPEST_INCLUDE:
            raise CannotUse(f"includes may be nested at most {DEEPEST_INCLUDE} deep")
        if directives.is_assembly_file(path) and not any(map(starts_line, split_rows(self._read_text(path)))):
            raise CannotUse("a file of assembly needs #code in place of #include")
        self._add([*chain, path], split_rows(self._read_part(path, "a listing")), self.is_verbatim)

    def _read_part(self, path: str, expected: str) -> str:
        """The text of another file of the listing, which counts towards its limits."""
        self._includes += 1
        if self._includes > MOST_INCLUDES:
            raise CannotUse(f"a listing may include files at most {MOST_INCLUDES:,} times")
        self.files.setdefault(path, "")
        text = self._read_text(path, expected) if self._characters <= LARGEST_LISTING else ""
        self._characters += len(text)
        if self._characters > LARGEST_LISTING:
            raise CannotUse(f"a listing may have at most {LARGEST_LISTING:,} characters in all")
        self.files[path] = text
        return text

    def _read(self, path: str) -> bytes | str:
        try:
            return self._read_file(path)
        except FileNotFoundError:
            raise CannotUse(f"there is no file {path}") from None
        except NotAllowed as error:
            self.files.pop(path, None)  # so that no tool takes it for a part of the listing
            raise CannotUse(error) from None
        except (OSError, ValueError, FileError) as error:
            raise CannotUse(getattr(error, "strerror", None) or error) from None

    def _read_text(self, path: str, expected: str = "text") -> str:
        content = self._read(path)
        text = content if isinstance(content, str) else decode(content)
        if text is None:
            raise CannotUse(f"it is not {expected}")
        return text


def files_of(path: str, allow: Allowed = ()) -> list[str]:
    """A file, all that it includes and their assets, even if some are missing or have mistakes in them."""
    try:
        listing = ListingText(decode(read_from_disk(path)) or "", path, reader_for(path, allow))
    except (OSError, ListingError):
        return [path]
    return [*listing.files, *listing.asset_files]
