"""From the sounds that a machine makes to samples, and from samples to a sound card.

`mixer` makes the samples, with `chip_wave` for the sound chip. `live` keeps them in step with a running
machine, and `audio` plays them on the sound card.
"""
