"""Expressions: `translator.py` turns a syntax tree into terms, each of which makes its own closure."""
