"""The one way in which zxbasic writes a file: whole or not at all, with any failure raised as FileError.

- `write_output` is for a file that the user named, `write_outputs` for several that belong together, and
  `Spool` for one that is made a piece at a time.
- `write_safely` and `update_safely` are for a file whose name a program or zxbasic chose.
"""

from zxbasic.writing.outputs import Spool, write_output, write_outputs
from zxbasic.writing.replacing import update_safely, write_safely

__all__ = ["Spool", "update_safely", "write_output", "write_outputs", "write_safely"]
