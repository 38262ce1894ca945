"""`zxbasic lsp`: the Language Server Protocol, as a translation of `zxbasic.tools.editing`."""

from zxbasic.frontends.editor.lsp.features import serve

__all__ = ["serve"]
