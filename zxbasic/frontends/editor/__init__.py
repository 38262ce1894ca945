"""The servers that editors talk to: `lsp` is the language server, and `dap` the debugger."""
