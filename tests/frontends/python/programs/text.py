def fails(kind, action):
    try:
        action()
    except kind:
        return True
    return False


text = "a=b=c é\t"
assert (text.find("=", 2), text.rfind("=", 0, 3), text.index("é"), text.find("", 99), text.count("=", 2)) == (
    3,
    1,
    6,
    -1,
    1,
)
assert (text.split("=", 1), text.rsplit(None, 1), text.rpartition("="), " a b ".split(None, 1)) == (  # noqa: SIM905
    ["a", "b=c é\t"],
    ["a=b=c", "é"],
    ("a=b", "=", "c é\t"),
    ["a", "b "],
)
assert "a\nb\r\n\x85c\n".splitlines() == ["a", "b", "", "c"]
assert "a\rb".splitlines(True) == ["a\r", "b"]
assert (text.startswith("b", 2), text.endswith(("x", "b"), 0, 3), text.startswith("", 99)) == (True, True, False)
assert ("xxaxx".strip("x"), "\u00a0a ".lstrip(), "ab".replace("", "-"), "ab".replace("", "-", 2)) == (
    "a",
    "a ",
    "-a-b-",
    "-a-b",
)
assert ("ab".center(5, "*"), "a".center(4), "-5".zfill(4), "a\tb\n\tc".expandtabs(4)) == (
    "**ab*",
    " a  ",
    "-005",
    "a   b\n    c",
)
assert ("Straße É".upper(), "İÉ".lower(), "ß".casefold(), "it's a_b".title(), "aB".swapcase(), "éA".capitalize()) == (
    "STRASSE É",
    "i̇é",
    "ss",
    "It'S A_B",
    "Ab",
    "Éa",
)
assert [
    "é_1".isidentifier(),
    "1a".isidentifier(),
    "é".isascii(),
    "".isalpha(),
    "a b".isprintable(),
    "Ab C".istitle(),
] == [
    True,
    False,
    False,
    False,
    True,
    True,
]
assert "abc".translate(str.maketrans("a", "é", "c")) == "éb"
assert "ab".translate({97: "xy", 98: None}) == "xy"
assert (repr("é\x00\u200b'\""), ascii("é\U0001f600"), "héllo"[1::2], "héllo"[-4:-1]) == (
    "'é\\x00\\u200b\\'\"'",
    "'\\xe9\\U0001f600'",
    "él",
    "éll",
)
assert fails(TypeError, lambda: ", ".join([1]))
assert fails(TypeError, lambda: "a".startswith(1))
assert fails(ValueError, lambda: text.split(""))
assert fails(IndexError, lambda: ""[0])

SPECS = [
    (1234567, ",", "1,234,567"),
    (-42, "=+8d", "-     42"),
    (255, "#010_b", "0b1111_1111"),
    (255, "#X", "0XFF"),
    (1234, "08,", "0,001,234"),
    (65, "é^4c", "éAéé"),
    (True, ">3", "  1"),
    (3, ".1%", "300.0%"),
    (100.0, ".3", "1e+02"),
    (12.0, ".3", "12.0"),
    (0.5, ".1", "0.5"),
    (1.0, ".1", "1e+00"),
    (1e-5, "g", "1e-05"),
    (-0.0001, "z.2f", "0.00"),
    (1234.5, "_.2f", "1_234.50"),
    (1.5, "10", "       1.5"),
    (2.0, "#.0E", "2.E+00"),
    (float("-inf"), "07F", "-000INF"),
    ("héllo", ".2", "hé"),
    ("a", "03", "a00"),
]
for value, spec, expected in SPECS:
    assert format(value, spec) == expected, spec
for value, spec in [(1, ".2d"), (1.0, "d"), ("a", "+"), (1, ",x"), (1, "ff")]:
    assert fails(ValueError, lambda value=value, spec=spec: format(value, spec))

assert "{0[1]:{w}}|{0[0].real!r:>3}|{{}}|{w}".format([5, "a"], w=2) == "a |  5|{}|2"
assert fails(IndexError, "{}".format)
assert fails(KeyError, "{a}".format)
assert fails(ValueError, "}".format)
template = "%5s|%-4d|%+.2f|%*s|%#x|%03d|%.3d|%c|%r|%.1s|%e|%d"
assert template % ("a", 7, 1, -3, "b", 255, -4, 5, 65, "q", "xy", 0.5, 2.9) == (
    "    a|7   |+1.00|b  |0xff|-04|005|A|'q'|x|5.000000e-01|2"
)
template = "%(a)s %%"
assert template % {"a": 1} == "1 %"
assert fails(TypeError, lambda: template % (1,))

data = "né\n".encode()
assert (data, len(data), data[1], data[1:], [*b"a\xff"], repr(data)) == (
    b"n\xc3\xa9\n",
    4,
    195,
    b"\xc3\xa9\n",
    [97, 255],
    "b'n\\xc3\\xa9\\n'",
)
assert (
    data.decode(),
    data.decode("latin-1"),
    b"a\xe2\x82".decode(errors="replace"),
    str(b"\xef\xbb\xbfa", "utf-8-sig"),
) == (
    "né\n",
    "nÃ©\n",
    "a\ufffd",
    "a",
)
assert fails(UnicodeDecodeError, b"\xff".decode)
assert fails(ValueError, lambda: "é".encode("ascii"))
assert "é".encode("ascii", "backslashreplace") == b"\\xe9"
assert b"\xff".decode(errors="surrogateescape") == "\udcff"
assert (
    b",".join(b" a b".split()),
    b"ab".upper(),
    b"ab".hex(),
    bytes.fromhex("61 62"),
    bytes(2),
    b"%s%d" % (b"a", 1),
) == (
    b"a,b",
    b"AB",
    "6162",
    b"ab",
    b"\0\0",
    b"a1",
)
assert 97 in b"a"
assert b"a" != "a"
assert {b"a": 1, "a": 2}[b"a"] == 1
assert b"ab".find(98) == 1
assert not b""
assert fails(TypeError, lambda: b"a" + "a")
assert fails(TypeError, lambda: "a" in b"a")
assert fails(ValueError, lambda: bytes([256]))

buffer = bytearray(b"abc")
buffer[0] = 65
buffer += b"de"
buffer.append(33)
del buffer[1:3]
assert buffer == b"Ade!"
assert buffer.pop() == 33
assert buffer.lower().decode() == "ade"
assert b"-".join([buffer, b""]) == b"Ade-"


class Loud(str):
    def __str__(self):
        return self.upper()


assert (f"{Loud('a')}", f"{Loud('a'):>2}", repr(Loud("a")), Loud("a") + "b", type(Loud("a")[:])) == (
    "A",
    " a",
    "'a'",
    "ab",
    str,
)
