"""What an editor needs to know about a listing, with nothing in it of any one editor or protocol.

A `Document` holds a listing's text, its mistakes and its words. Each function here takes a document, and most
take the `Place` of a cursor. Those that change the text return edits, which `FileText.edited` applies.

>>> document = Document("10 let a=1\\n20 print a")
>>> definition(document, Place("<text>", 2, 10))
Span(file='<text>', row=1, column=8, end_row=1, end_column=9)
>>> document.file_text("<text>").edited(format_file(document, "<text>"))
'10 LET a=1\\n20 PRINT a'
"""

from zxbasic.source.file_text import Edit, FileText
from zxbasic.tools.editing.completion import Choice, Completions, complete
from zxbasic.tools.editing.document import Document, Place
from zxbasic.tools.editing.formatting import format_file
from zxbasic.tools.editing.hovering import Hover, hover
from zxbasic.tools.editing.navigation import definition, references
from zxbasic.tools.editing.outlining import Heading, outline
from zxbasic.tools.editing.renaming import CannotRename, rename, word_to_rename
from zxbasic.tools.editing.renumbering import renumber
from zxbasic.tools.editing.signature_help import Signature, signatures
from zxbasic.tools.editing.tokens import Symbol, TokenKind, Word
from zxbasic.tools.editing.workspace import Workspace

__all__ = [
    "CannotRename",
    "Choice",
    "Completions",
    "Document",
    "Edit",
    "Heading",
    "Hover",
    "FileText",
    "Place",
    "Signature",
    "Symbol",
    "TokenKind",
    "Word",
    "Workspace",
    "complete",
    "definition",
    "format_file",
    "hover",
    "outline",
    "references",
    "rename",
    "renumber",
    "signatures",
    "word_to_rename",
]
