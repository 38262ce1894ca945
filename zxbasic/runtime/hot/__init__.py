"""The hot tier: generated Python, for the statements that run most.

A region of statements becomes one function, with integer arithmetic, variables, arrays and jumps in
line, and calls for the rest. It gives the same bytes and times as the closures, and stops where they would.
"""

from zxbasic.runtime.hot.policy import HotCode

__all__ = ["HotCode"]
