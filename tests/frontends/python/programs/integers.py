import enum
import math


def fails(kind, action):
    try:
        action()
    except kind:
        return True
    return False


big = 2**64 - 1
assert big == 18446744073709551615 == 0xFFFF_FFFF_FFFF_FFFF
assert isinstance(big, int)
assert big > 1e19 > -big
assert (big + 1 >> 60, big & -256 ^ big, ~big, -big // 10**18, -big % 7, (1 << 100) // (1 << 98)) == (
    16,
    255,
    -(2**64),
    -19,
    6,
    4,
)
assert (int(1e20), float(big), big / 3, 10**400 / 10**399, 2**53 + 1 == 2.0**53, abs(-big)) == (
    10**20,
    2.0**64,
    6.148914691236517e18,
    10.0,
    False,
    big,
)
assert (str(big), f"{big:,}", hex(-big), int("-" + "9" * 20), big.bit_length()) == (
    "18446744073709551615",
    "18,446,744,073,709,551,615",
    "-0xffffffffffffffff",
    1 - 10**20,
    64,
)
assert (-(2**63) - 1 + 1, 2**63 - 1 > -5, max(big, 3), {1e20: "a"}[10**20], math.factorial(25) % 1000003) == (
    -9223372036854775808,
    True,
    big,
    "a",
    15511210043330985984000000 % 1000003,
)
assert (pow(3, big, 1000), pow(3, -1, 7), pow(2, 3, -5), round(1250, -2), round(2.675, 2), round(1e20)) == (
    907,
    5,
    -2,
    1200,
    2.67,
    10**20,
)
assert fails(OverflowError, lambda: float(10**400))
assert fails(OverflowError, lambda: int(math.inf))
assert fails(ValueError, lambda: str(10**5000))
assert fails(ValueError, lambda: int(math.nan))

assert (int("1_000"), int("0x_fF", 0), int("z", 36), int(b" +7\n"), int("0b11", 2), int("00", 0)) == (
    1000,
    255,
    35,
    7,
    3,
    0,
)
assert (float(" +1_0.5e1 "), float("-Infinity"), float("1e999"), float(".5")) == (105.0, -math.inf, math.inf, 0.5)
for text in ("", "1__0", "_1", "1.0", "- 1", "0x1"):
    assert fails(ValueError, lambda text=text: int(text))
for text in ("", "e5", "1e", "1_.0", "--1", "0x1", "nan(1)"):
    assert fails(ValueError, lambda text=text: float(text))
assert fails(TypeError, lambda: int(None))
assert fails(ValueError, lambda: int("010", 0))

assert ((258).to_bytes(2, "little"), int.from_bytes(b"\xff\xfe", signed=True), (7).bit_count()) == (b"\2\1", -2, 3)
assert ((0.375).as_integer_ratio(), (0.0).as_integer_ratio(), (5).denominator, bin(5), oct(8)) == (
    (3, 8),
    (0, 1),
    1,
    "0b101",
    "0o10",
)


class Pixels(int):
    def __new__(cls, count, unit="px"):
        self = super().__new__(cls, count)
        self.unit = unit
        return self

    def __repr__(self):
        return int.__repr__(self) + self.unit

    def __add__(self, other):
        return Pixels(super().__add__(other))


class Ratio(float):
    pass


three = Pixels(3)
assert (repr(three + 1), 1 + three, three * 1.5, -three, [0] * three, "abcd"[three], {3: "a"}[three]) == (
    "4px",
    4,
    4.5,
    -3,
    [0, 0, 0],
    "d",
    "a",
)
assert (f"{three} {three:02d}", type(three - 1), bool(Pixels(0)), three == 3 < three + 1, sum([three, 1])) == (
    "3px 03",
    int,
    False,
    True,
    4,
)
assert (Ratio("0.5") * 2, str(Ratio(2)), round(Ratio(1.5)), math.sqrt(Ratio(4)), isinstance(Ratio(), float)) == (
    1.0,
    "2.0",
    2,
    2.0,
    True,
)


class Level(enum.IntEnum):
    LOW = 1
    HIGH = 2


assert (Level.HIGH > Level.LOW, Level(2) + 1, str(Level.LOW), repr(Level.LOW), [*range(Level.HIGH)]) == (
    True,
    3,
    "1",
    "<Level.LOW: 1>",
    [0, 1],
)
