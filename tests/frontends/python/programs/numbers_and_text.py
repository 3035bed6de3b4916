import math

assert (-7 // 2, -7 % 2, 7 % -2, 2**10, 2**-1, 7 / 2, 1 << 4, -9 >> 1) == (-4, 1, -1, 1024, 0.5, 3.5, 16, -5)
assert (6 & 3, 6 | 3, 6 ^ 3, ~5, True + True, 0x1F + 0o7 + 0b1 + 1_000) == (2, 7, 5, -6, 2, 1039)
assert (int(-2.7), round(2.5), round(3.5), math.ceil(-0.5), math.floor(-0.5)) == (-2, 2, 4, 0, -1)
assert (7.5 // 2, -7.5 % 2, 0.1 + 0.2 == 0.3, int(0.0116 * 22050), -(2**2)) == (3.0, 0.5, False, 255, -4)
assert int(177920 / 22050 * 22050) == 177919
assert (math.sqrt(16), math.log2(8), math.prod([2, 3]), math.gcd(12, 18), (255).bit_length()) == (4, 3, 6, 6, 8)
assert (int(" -12 "), float("1e-3"), divmod(7, 2), abs(-1.5), (2.0).is_integer()) == (-12, 0.001, (3, 1), 1.5, True)

width, name = 7, "né"
assert (
    f"{width:03d}|{2 / 3:.2f}|{'a':>{width // 2}}|{{}}|{[1, 'x', (2,), None]}" == "007|0.67|  a|{}|[1, 'x', (2,), None]"
)
assert (str(1e16), str(1e-5), str(100.0), repr("it's"), str({"a": True})) == (
    "1e+16",
    "1e-05",
    "100.0",
    '"it\'s"',
    "{'a': True}",
)
assert (len(name), name[-1], name[::-1], ord("é"), chr(0x1F600)) == (2, "\xe9", "én", 233, "\U0001f600")
assert (r"a\n" "b\n", len(r"\\"), "\101\u00e9") == ("a\\nb\n", 2, "Aé")  # fmt: skip
assert ("a.b.c".split("."), " a  b ".split(), "a.b.c".rsplit(".", 1)) == (["a", "b", "c"], ["a", "b"], ["a.b", "c"])  # noqa: SIM905
assert ("-".join("abc"), "aXb".replace("X", "--"), " x ".strip(), "a=b".partition("=")) == (
    "a-b-c",
    "a--b",
    "x",
    ("a", "=", "b"),
)
assert ("layer".startswith(("x", "la")), "a.py".removesuffix(".py"), "abca".rfind("a"), "12".isdigit()) == (
    True,
    "a",
    3,
    True,
)
assert "{} {key!r} {:.1f} {{}}".format(1, 2.25, key="k") == "1 'k' 2.2 {}"
assert "%s_%02d %%" % ("a", 3) == "a_03 %"  # noqa: UP031
