"""The Chebyshev series behind SIN, ATN, LN and EXP, with the ROM's coefficients."""

from zxbasic.arithmetic.number import Number, from_hex
from zxbasic.arithmetic.operators import add, multiply, subtract


def _coefficients(text: str) -> tuple[float, ...]:
    return tuple(map(from_hex, text.split()))


SIN = _coefficients("64E6000000 6C1F0B0000 738F38EE00 791563BB23 7E920DCDED 81235D1BEA")
EXP = _coefficients("6336000000 6865660000 6D78654000 726032C900 7721F7AF24 7B2FB0B014 7E7EBB9458 813A7EF8CF")
LN = _coefficients(
    "61AC000000 6409000000 66DAA50000 6930C50000 6C90AA0000 6E706F6100"
    " 71CBDA9600 74319FB400 77A0FE5CFC 7A1B43CA36 7DA79C7E5E 806E238093"
)
ATN = _coefficients(
    "60B2000000 630E000000 65E48D0000 6839BC0000 6B98FD0000 6E00367500"
    " 70DBE8B400 7342C40000 76B50936BE 7936731B5D 7CD8DE63BE 8061A1B30C"
)


def sum_series(z: Number, coefficients: tuple[float, ...]) -> Number:
    """Clenshaw's recurrence, in the ROM's order of operations."""
    twice = add(z, z)
    latest: Number = 0
    previous: Number = 0
    for coefficient in coefficients:
        older, previous = previous, latest
        latest = add(subtract(multiply(previous, twice), older), coefficient)
    return subtract(latest, older)
