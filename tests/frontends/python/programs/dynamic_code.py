import ast

size, rate = 8, 0.5


def fails(kind, action):
    try:
        action()
    except kind:
        return True
    return False


exec("size = size * 2\ndef doubled():\n    return 2 * size\r\nfor key in ['rate']:\n    globals()[key] = 0.25")
assert (size, rate, eval("doubled()"), eval(" size, [size + i for i in range(2)]")) == (16, 0.25, 32, (16, [16, 17]))
assert "doubled" in globals()
del globals()["doubled"]
assert fails(NameError, lambda: eval("doubled"))
assert fails(SyntaxError, lambda: eval("size = 1"))
assert fails(ZeroDivisionError, lambda: exec("\n1 / 0"))

settings = {"base": 3}
exec(compile("width = base * 2\ndef scaled(): return base\ndel base", "settings.py", "exec"), settings)
assert [key for key in settings if not key.startswith("__")] == ["width", "scaled"]
settings["base"] = 5
assert settings["scaled"]() == 5
assert "width" not in globals()

own = {"step": 2}
exec("step += size\nclass Made: pass", globals(), own)
assert (own["step"], own["Made"].__qualname__, "step" in globals()) == (18, "Made", False)
assert eval("[step * i for i in range(2)]", {"__builtins__": {}, "range": range}, own) == [0, 18]


def inside(first):
    second = 2
    exec("second = 9; third = first + 1")
    return second, eval("first + second"), locals()["third"], {name: locals()[name] for name in ("first",)}


def around(outer):
    def inner(own):
        return outer and sorted(locals())

    return inner(1)


assert inside(1) == (2, 3, 2, {"first": 1})
assert around(1) == ["outer", "own"]


class Table:
    for name in ("a", "b"):
        locals()[name] = name * 2
    c = eval("a + b")


assert Table.c == "aabb"

assert ast.literal_eval(" {'a': (-1, +2.5, None), 3: [True, b'x' b'y', {4}], ...: set()}\n") == {
    "a": (-1, 2.5, None),
    3: [True, b"xy", {4}],
    ...: set(),
}
for text in ("size", "out-dir", "1 + 2", "f(1)", "--1", "-'a'", "[*()]", "{**{}}"):
    assert fails(ValueError, lambda text=text: ast.literal_eval(text))
for text in ("", "cuda:0", "a b", "007", "/data", "x = 1", "1\n2"):
    assert fails(SyntaxError, lambda text=text: ast.literal_eval(text))
