"""The compiler from BASIC to Z80 machine code."""
