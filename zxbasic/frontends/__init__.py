"""The ways to see, hear and type at a Spectrum. Only this package knows the wall clock.

The front ends are `window`, `terminal`, `headless`, `repl`, `web`, and the editors' servers `lsp` and `dap`.
They share `host` for options and pacing, `project` for the user's files, `keys`, `sound` and `voice`. `wav`,
`gif` and `recording` record a run.
"""
