"""Seeded operands that favour the hard places: ties, powers of two and the ends of the range."""

from math import frexp, ldexp
from random import Random

from zxbasic.arithmetic import pack, unpack
from zxbasic.reports import BasicError

LOWEST_EXPONENT, HIGHEST_EXPONENT = -127, 127
TOP_BIT = 1 << 31

EDGES = [
    *(0, 1, -1, 2, 10, 255, 256, -256, 32768, -32768, 65535, -65535, -65536),
    *(
        sign * magnitude
        for sign in (1, -1)
        for magnitude in (
            *(0.5, 0.5 - 2.0**-33, 1.0, 1 - 2.0**-32, 1 + 2.0**-31, 1.5, 255.5, 2.0**27, 2.0**31, 2.0**32),
            *(65535.0, 65535.25, 65535.5, 65536.0, 65536.25, 65536.5, 65537.0),
            *(2.0**-128, 2.0**-128 + 2.0**-159, 1.5 * 2.0**-128, 2.0**-127, 2.0**-64, 2.0**-65),
            *(2.0**94, 2.0**126, 2.0**127 - 2.0**95),
        )
    ),
]


class Operands(Random):
    def mantissa(self):
        match self.randrange(7):
            case 0:
                return TOP_BIT + self.getrandbits(self.randrange(13))
            case 1:
                return 2 * TOP_BIT - 1 - self.getrandbits(self.randrange(13))
            case 2:
                return TOP_BIT | self.getrandbits(31) & -1 << self.randrange(32)
            case 3:
                return TOP_BIT | 1 << self.randrange(32) | 1 << self.randrange(32)
            case 4:
                return TOP_BIT | self.getrandbits(31) | (1 << self.randrange(32)) - 1
        return TOP_BIT | self.getrandbits(31)

    def floating(self, lowest=LOWEST_EXPONENT, highest=HIGHEST_EXPONENT):
        exponent = min(max(self.randint(lowest, highest), LOWEST_EXPONENT), HIGHEST_EXPONENT)
        return self.choice((1, -1)) * ldexp(self.mantissa(), exponent - 32)

    def integer(self):
        return self.choice((1, -1)) * self.getrandbits(self.randint(1, 16))

    def between(self, low, high):
        """An everyday number: whole, a half or any fraction."""
        value = self.uniform(low, high)
        fraction, exponent = frexp(value)
        choices = round(value), round(2 * value) / 2, ldexp(round(fraction * 2**32), exponent - 32)
        return self.choice(choices) or 0

    def number(self):
        match self.randrange(8):
            case 0:
                return self.choice(EDGES)
            case 1:
                return self.integer()
            case 2 | 3:
                return self.floating(-3, 9)
            case 4:
                return self.floating(-35, 35)
        return self.floating()

    def pair(self):
        """Two numbers. Often they overlap, or their product or quotient is at an end of the range."""
        left = self.number()
        exponent = frexp(left)[1]
        match self.randrange(8):
            case 0 | 1:
                return left, self.floating(exponent - 2, exponent + 2)
            case 2 | 3:
                return left, self.floating(exponent - 35, exponent + 35)
            case 4:
                aim = self.choice((exponent, -exponent)) + self.choice((-128, 128))
                return left, self.floating(aim - 2, aim + 2)
            case 5:
                return self.choice((self.doubtful_product, self.doubtful_quotient))()
        return left, self.number()

    def doubtful_product(self):
        """Factors whose product misses a tie by less than a double can show."""
        factor, modulus = self.mantissa() | 1, self.choice((TOP_BIT, 2 * TOP_BIT))
        other = (modulus // 2 + self.randint(-600, 600)) * pow(factor, -1, modulus) % modulus
        return self._scaled(factor), self._scaled(other | TOP_BIT)

    def doubtful_quotient(self):
        """Likewise, a quotient that just misses ending at its 33rd bit."""
        divisor = self.mantissa() | 1
        dividend = self.randint(-600, 600) * pow(2 * TOP_BIT, -1, divisor) % divisor
        if dividend + divisor < 2 * TOP_BIT:
            dividend += divisor
        return self._scaled(dividend), self._scaled(divisor)

    def _scaled(self, mantissa):
        return self.choice((1, -1)) * ldexp(mantissa, self.randint(-50, 0)) or 0


def outcome(function, *arguments):
    """What a call returns, or the code of its report."""
    try:
        return function(*arguments)
    except BasicError as error:
        return f"report {error.code:d}"


def packed_outcome(function, *arguments):
    """The same, with a number as its five bytes, which must hold it exactly."""
    result = outcome(function, *arguments)
    if isinstance(result, str):
        return result
    five = pack(int(result) if isinstance(result, bool) else result)
    assert isinstance(result, bool) or repr(unpack(five)) == repr(result)
    return five
