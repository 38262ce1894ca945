"""Listings: from text to program bytes and back, in every dialect.

`listing.py` is the way in for a program, `scanner.py` for a tool that must get past mistakes, and `lister.py`
is the way back. A *row* is a line of a text file, and a *line* is a line of BASIC.
"""
