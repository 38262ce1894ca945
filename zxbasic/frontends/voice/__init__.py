"""A voice for the Currah MicroSpeech: a small formant synthesiser, with no chip data or recordings.

`sounds` says how each allophone is made, `articulation` joins them into the movements of a mouth,
`intonation` gives them a pitch, and `synthesis` turns the result into samples. They work with or
without numpy, which a web page does not have.
"""
