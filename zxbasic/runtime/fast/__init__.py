"""Ways to run faster that change no result. A first reader can skip this package.

`printing.py` is the quick PRINT. The rest writes the statements that run most as Python source: `policy.py`
decides when, and `regions.py` makes one function of them. It gives the same bytes and times as their
closures, and stops where they would.
"""
