"""`re`, which PCRE2 stands behind, against CPython's on seeded random patterns."""

import random
import re
import warnings

import pytest

from tools.checker import report

PIECES = (
    r"a b A é 1 _ - . . ^ $ \n \d \D \w \W \s \S \b \B \A \Z \1 \x61 \0 \. \q [ab] [^a] [a-z] []a] [\w-] [^\d\W] [\s\S]"
    r" [z-a] [[:a:]] * + ? *? +? ?? *+ {2} {1,2} {,2} {2,1} {a} | | ( ) (?i) (?#x)"
).split()
OPENINGS = r"( ( (?: (?> (?= (?! (?<= (?<! (?P<name> (?i: (?s: (?a: (?(1)".split()
FLAGS = (0, 0, 0, re.I, re.M, re.S, re.X, re.A)
OUTCOME = """
import re

def outcome(pattern, flags, text):
    try:
        compiled = re.compile(pattern, flags)
    except re.error:
        return "refused"
    matches = [*compiled.finditer(text), compiled.match(text, 1), compiled.fullmatch(text)]
    found = [match and (match.span(), match.groups(), match.lastindex) for match in matches]
    return found, compiled.split(text), compiled.sub(r"<\\g<0>>", text)
"""


def random_pattern(rng, depth=0):
    return "".join(
        rng.choice(OPENINGS) + random_pattern(rng, depth + 1) + ")"
        if depth < 2 and rng.random() < 0.25
        else rng.choice(PIECES)
        for _ in range(rng.randint(1, 4))
    )


def messages_for(path, program):
    path.write_text(program, "utf-8")
    return [diagnostic["message"] for diagnostic in report("check", path)["diagnostics"]]


@pytest.mark.parametrize("seed", range(4))
def test_agrees_with_cpython(tmp_path, seed):
    rng, real, lines = random.Random(seed), {}, [OUTCOME]
    exec(OUTCOME, real)
    for _ in range(400):
        case = random_pattern(rng), int(rng.choice(FLAGS)), "".join(rng.choices("aaabAé1_- \n", k=rng.randint(1, 7)))
        with warnings.catch_warnings(action="ignore"):
            lines.append(f"assert outcome{case!r} == {real['outcome'](*case)!r}")
    messages = messages_for(tmp_path / "script.py", "\n".join(lines))
    assert [message for message in messages if not message.endswith("in a regular expression is not modelled")] == []
    assert len(messages) < 12


@pytest.mark.parametrize("call", ["re.match(r'(a*)*b\\1', 'a' * 60 + 'cb')", "re.search(r'a*a*a*[bc]', 'a' * 100000)"])
def test_a_match_that_takes_too_long_is_given_up(tmp_path, call):
    messages = messages_for(tmp_path / "script.py", f"import re\n{call}")
    assert any("takes too long to match" in message for message in messages)
