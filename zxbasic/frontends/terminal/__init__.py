"""The Spectrum in a terminal, in colour.

`display` is the front end. `glyphs` chooses characters for each cell, and `painter` writes those that
changed. `controls` takes the keys.
"""
