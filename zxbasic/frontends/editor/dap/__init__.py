"""`zxbasic dap`: the library's `Debugger`, over the Debug Adapter Protocol.

`connection` carries the messages, and `adapter` answers them. `debuggee` runs the program. `sources`,
`breakpoints` and `variables` translate between the editor's terms and BASIC's.
"""

from zxbasic.frontends.editor.dap.adapter import serve

__all__ = ["serve"]
