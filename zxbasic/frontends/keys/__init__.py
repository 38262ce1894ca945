"""From a user's keys to the Spectrum's keyboard.

A window, a terminal or a page reports each key as `presses` describes. `controls` sends it to the line editor
or to `strokes`, which times it on the Spectrum's clock.
"""
