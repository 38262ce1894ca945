"""Listings: from text to program bytes and back, in every dialect.

`listing.py` reads a program, and stops at its first mistake. `scanner.py` reads on past mistakes, for tools.
`lister.py` turns a program back into text.

A *row* is a line of a text file, and a *line* is a line of BASIC.
"""
