"""The ways to see, hear and type at a Spectrum. Only this package knows the wall clock.

The front ends are `window`, `terminal`, `headless`, `repl`, `web`, and the servers in `editor`. They share
`common` for pacing and saving, `keys`, `sound`, `voice` and `recording`.
"""
