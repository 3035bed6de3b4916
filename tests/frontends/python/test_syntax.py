"""The parser takes what CPython compiles, with CPython's meaning, and refuses the rest."""

import ast
import json
import random
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tools.checker import run

pytestmark = pytest.mark.filterwarnings("ignore::SyntaxWarning")

# Under a first line that ends the run, so that only the parser has a say.
STOP = "raise SystemExit\n"
VALID = r'''
x = *[0], 1
def f(): return *(1, 2), *a.b[:1], *-c
for a in *[0], *{1}: b = d[*[0]]
*[a, b], c = (yield_) = d
if (a +
b): pass
def f():
    return (a.
b, [c
  for c in d])
print(0x_F, 0o1_7, 0b1, 00, 0_0, 09.5, 1e-3, 1.e+2j, .5, 1if a else 2, 1or 2)
f'{a!r:>{w}.{p}} {b = } {c=:d} {'x'} {{}} {(lambda: 1)()} {d!=e} {g:=5}' rf'\{a}' """{"""
f"{a # note
}"
with (a as b, c as d,): pass
with (a, b) as c, (d): pass
with (a for a in b), (c := 1): pass
match = case = type = print(match[1], match(2), type)
match (a), b:
    case [1, *c] | (2, *c) if c: pass
    case {"k": A.b(-1, k=None as d), **e}: pass
    case 1 + 2j | "a" "b" | (): pass
    case _: pass
type T[U: int, *V, **W] = list[U]
def f[T](a, /, b=1, *c: *T, d, e: T = 2, **g) -> T: return lambda h, *, i=1: (yield)
async def f():
    async with a as b: await c ** 2
    async for d in e: yield [g async for g in h]
g = (await a async for a in b)
try: pass
except* (A, B) as c: pass
finally: pass
def f():
    x: int
    class A:
        nonlocal x
        global y
from ... import (a, b as c,); from . a . b import *; import a . b as c
del (a), [b, c.d], e[1:2, ::3]; assert a, b; raise a from b
@a[0].b or c
class A(B, *c, d=1, **e): x: int = 1; (y): int; z.a: int
[y := a for a in b if (z := a)]; {**a, b: c}; {*a, b}; f(a for a in b); f(*a, b, c=1, *d, **e, g=2)
while a: \
    break
else: a = b if c else not d in e is not g; a @= b
'''
INVALID = [
    'print "a"',
    "a = 0777",
    "a = 1__0",
    "a <> b",
    "a = `b`",
    "a\u00a0= 1",
    "a = \u201cb\u201d",
    "a = (1,\n2",
    "a = (1]",
    "a = 'b",
    r"a = 'C:\Users'",
    "a = b'é'",
    "a = b'a' 'b'",
    "f'{a'",
    "f'a}'",
    "f'{}'",
    "f'{a!x}'",
    "a = 1 \\ ",
    "f(a=1, b)",
    "f(a=1, a=2)",
    "f(**a, *b)",
    "f(a for a in b, c)",
    "f(a.b=1)",
    "f() = 1",
    "... = 1",
    "a, b += 1",
    "a = *b",
    "*a, *b = c",
    "del f()",
    "for f() in a: pass",
    "a := 1",
    "def f(*): pass",
    "def f(**a, b): pass",
    "def f(*a=1): pass",
    "yield",
    "await a",
    "def f(): [(yield) for a in b]",
    "def f(): [a async for a in b]",
    "async def f():\n yield\n return 1",
    "[a := 1 for a in b]",
    "try: pass",
    "try: pass\nexcept: pass\nexcept A: pass",
    "def f():\n a = 1\n global a",
    "def f(a):\n global a",
    "def f():\n nonlocal a",
    "def f():\n from a import *",
    "import a\nfrom __future__ import annotations",
    "match a:\n case b: pass\n case 1: pass",
    "match a:\n case [b, b]: pass",
    "match a:\n case [b] | [c]: pass",
    "if a:\n pass\nelse if b:\n pass",
    "<<<<<<< HEAD",
]
PIECES = re.findall(
    r"\S+", "( ) [ ] { } , : ; . * ** = := - not in if else for async await yield lambda as a _ 1 ' f' \\"
)


def cpythons_refusal(source):
    try:
        compile(source, "a.py", "exec", dont_inherit=True)
    except SyntaxError as error:
        return error
    return None


def checked(folder, sources):
    for number, source in enumerate(sources):
        (folder / f"{number}.py").write_text(source + "\n")
    done = run("check", "--format=json", *[f"{number}.py" for number in range(len(sources))], cwd=folder)
    return json.loads(done.stdout)["files"]


def test_takes_the_corners_of_the_grammar(tmp_path):
    assert cpythons_refusal(VALID) is None
    assert checked(tmp_path, [STOP + VALID + r"f'\N{EM DASH}{a}'"])[0].get("error") is None


def test_refuses_what_cpython_does_on_the_same_line(tmp_path):
    for source, file in zip(INVALID, checked(tmp_path, INVALID), strict=True):
        assert file.get("error", "").startswith(f"line {cpythons_refusal(source + '\n').lineno}: "), source


def test_agrees_with_cpython_on_mutants(tmp_path):
    rng = random.Random(0)
    statements = [ast.get_source_segment(VALID, statement) for statement in ast.parse(VALID).body]
    mutants = []
    for _ in range(3000):
        pieces = re.findall(r"\w+|\s+|.", rng.choice(statements))
        start = rng.randrange(len(pieces))
        pieces[start : start + rng.randrange(2)] = [rng.choice(["", f"{rng.choice(PIECES)} "])]
        mutants.append(STOP + "".join(pieces))
    verdicts = set()
    for source, file in zip(mutants, checked(tmp_path, mutants), strict=True):
        verdicts.add(file["verdict"])
        is_doubted = any("needs Python" in found["message"] for found in file["diagnostics"])
        assert is_doubted or ("error" in file) == bool(cpythons_refusal(source + "\n")), source
    assert len(verdicts) > 1


def test_takes_the_standard_library(tmp_path):
    texts = [path.read_text() for path in sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))]
    files = checked(tmp_path, [STOP + text for text in texts if "__future__" not in text])
    assert len(files) > 100
    assert [file["error"] for file in files if "error" in file] == []


@pytest.mark.parametrize(
    "source",
    ["try: pass\nexcept A, B: pass", "def f[T = int](): pass", "def f(): t'{a}'", "def f(): [*a for a in b]"],
)
def test_what_only_a_later_python_takes_is_neither_proved_nor_an_error(tmp_path, source):
    (file,) = checked(tmp_path, [source + "\nassert True"])
    assert (file["verdict"], "needs Python 3.1" in file["diagnostics"][0]["message"]) == ("unknown", True)


@pytest.mark.parametrize(
    ("header", "encoding", "text"),
    [
        ("# -*- coding: latin-1 -*-", "latin-1", "café"),
        ("#!/usr/bin/python\n# vim: set fileencoding=cp1252 :", "cp1252", "œuvre"),
        ("# coding=gbk", "gbk", "形状"),
        ("\n# encoding: Shift_JIS", "shift_jis", "表"),
        ("# coding: utf8", "utf-8", "é"),
        ("# coding: utf-8", "utf-8-sig", "é"),
        ("# coding: latin-1", "utf-8-sig", "e"),
        ("pass\n# coding: latin-1", "latin-1", "é"),
        ("# é", "latin-1", "e"),
        ("", "utf-16", "e"),
    ],
)
def test_a_file_is_decoded_as_cpython_decodes_it(tmp_path, header, encoding, text):
    (tmp_path / "part.py").write_bytes(
        f"{header}\r\n{text} = '{text}'\r\nassert {text} == {text!a}\r\n".encode(encoding)
    )
    (tmp_path / "main.py").write_text("import part\nassert part")
    for name in ("part.py", "main.py"):
        runs = subprocess.run([sys.executable, "-BS", name], cwd=tmp_path, capture_output=True).returncode == 0
        assert (run("check", "--strict", name, cwd=tmp_path).returncode == 0) == runs


def test_the_deepest_nesting_fits_the_stack_that_calls_leave(tmp_path):
    (tmp_path / "deep.py").write_text("def f(): return " + "f(a=[" * 31 + "])" * 31 + "\nx = 1")
    nest = "def down(n):\n    if n: return down(n - 1)\n    import deep\n    return deep.x\n"
    sources = [f"{nest}def items(): yield down({depth})\nassert list(items())" for depth in range(0, 4000, 80)]
    assert {file["verdict"] for file in checked(tmp_path, sources)} == {"proved", "unknown"}
