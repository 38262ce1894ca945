"""The fast tier: closures built from generated Python source, for the statements that run most.

A region of statements becomes one function, with integer arithmetic, variables, arrays and jumps in
line, and calls to the ordinary runtime for the rest. It gives the same results and charges the same
time as the plain closures. It checks limits only now and then, so it runs only while they are far off.
"""

from zxbasic.runtime.hot.policy import HotCode

__all__ = ["HotCode"]
