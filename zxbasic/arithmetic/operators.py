"""The four operators."""

from zxbasic.arithmetic.definitions import add, divide, multiply, subtract

__all__ = ["add", "divide", "multiply", "subtract"]
