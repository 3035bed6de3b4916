"""The model of OmegaConf, against OmegaConf."""

import random

import pytest
from omegaconf import OmegaConf
from omegaconf.basecontainer import BaseContainer

from tests.support.configs import SEED
from tests.support.observed import assert_agree, paragraphs
from tests.support.scripts import assert_works_when
from tests.support.statements import reports

HEADER = """\
import copy, enum, pathlib, pickle
from dataclasses import dataclass, field
from typing import Any, Dict, List, Optional, Tuple, Union
from omegaconf import II, MISSING, DictConfig, ListConfig, OmegaConf, SCMode, open_dict, read_write
create, merge, plain = OmegaConf.create, OmegaConf.merge, OmegaConf.to_container
OmegaConf.clear_resolvers()
class Mode(enum.Enum):
    FAST = 1
    SLOW = 2
@dataclass
class Inner:
    x: int = 1
    y: Optional[float] = None
@dataclass
class Wide(Inner):
    z: str = "z"
@dataclass
class Outer:
    a: Inner = field(default_factory=Inner)
    b: List[int] = field(default_factory=lambda: [1, 2])
    c: Dict[str, Inner] = field(default_factory=dict)
    d: Optional[Inner] = None
    x: int = MISSING
    y: bool = False
    z: Any = II("a.x")
    m: Mode = Mode.FAST
    u: Union[int, str] = 0
"""

# A change that fails may be left half done, so the next starts from a copy.
STEP = """\
def step(action):
    global c
    before = copy.deepcopy(c)
    try:
        result = eval(action)
    except Exception:
        result, c = "raises", before
    see(action, result, c)
"""

PROGRAMS = paragraphs("""
    c = create("a: {b: [1, 1e-3, yes, 2024-01-02]}\\nd: ${a.b[0]}\\ne: x${d}_${.d}\\nf: ???\\ng: \\\\${a}")
    see(c, c.a.b[1:], c.d, c["e"], c.g, "f" in c, c.get("f", 3), c.get("h"), len(c), [*c], OmegaConf.missing_keys(c))
    c.a.b[0] = 5
    see(c.e, getattr(c, "h", 1), hasattr(c, "a"), plain(c, resolve=True), OmegaConf.is_interpolation(c, "d"))
    c.f

    create({"a": 1}).b

    create({"a": 1})["b"]

    create({"a": "${b}"}).a

    create({"a": "${b}", "b": "${a}"}).a

    create({"a": {"b": "${a}"}}).a.b

    create({"a": "${b"})

    create({"a": "${nothing:1}"}).a

    create({"a": object()})

    create({}).a = {1}

    create([1])[1]

    create([1]).a

    merge({"a": [1]}, {"a": {"b": 1}})

    c = create({"a": {"b": 1}})
    OmegaConf.set_struct(c, True)
    with open_dict(c):
        c.a.c = (2, 3)
    see(c, OmegaConf.is_struct(c.a), c.a.get("d", 4), isinstance(c.a.c, (list, tuple)), c.a.c == [2, 3])
    c.a.d = 4

    c = create({"a": [1]})
    OmegaConf.set_readonly(c, True)
    with read_write(c):
        c.a.append(2)
    see(merge(c, {"b": 1}), OmegaConf.is_readonly(merge(c, {"b": 1})))
    c.a.append(3)

    a = create([3, 1, "${0}"])
    see(a + [4], [0] + a, a[::-1], 3 in a, a.index(1), a.count(3), a.pop(), sum(a), tuple(a), a == (3, 1), max(a))
    a += [7]
    a.insert(0, {"b": 1})
    a[1:3] = [8]
    del a[-1]
    see(a, a[0].b, [*reversed(a)], a.copy(), bool(create([])))

    c = create({"a": {"n": 1, "m": "${top}"}, "top": 2})
    d = copy.deepcopy(c.a)
    d.n = 5
    c.update({"k": d}, top=3)
    d.n = 6
    see(c, d.m, dict(c.a), {**c.a}, (lambda **given: given)(**c.a), [*c.a.values()], c.setdefault("z", 1), c.pop("top"))
    see(c.k == {"n": 5, "m": "${top}"}, c != {}, OmegaConf.masked_copy(c, ["z"]), OmegaConf.select(c, "a.q", default=9))

    see(OmegaConf.from_dotlist(["a.b=1", "a.c=[1, x]", "d", "e=", "f=1e3", "a.c.1={g: null}", "h='2'"]))
    see(OmegaConf.from_cli(["a[b]=true"]))

    OmegaConf.register_new_resolver("add", lambda *terms: sum(terms))
    OmegaConf.register_new_resolver("eval", eval)
    OmegaConf.register_new_resolver("near", lambda key, *, _parent_: _parent_[key])
    OmegaConf.register_resolver("twice", lambda text: text * 2)
    c = create({"n": 4, "a": "${add:${n}, 2.5}", "b": "${eval:'${n} // 3'}", "c": "${near:n}", "d": "${twice:12}"})
    see(plain(c, resolve=True), OmegaConf.has_resolver("add"))
    attempt(lambda: create({"a": "${eval:'1 / 0'}"}).a)
    OmegaConf.register_new_resolver("add", sum)

    count = iter(range(9))
    OmegaConf.register_new_resolver("next", lambda name: next(count), use_cache=True)
    c = create({"a": "${next:a}", "b": "${next:b}"})
    see(c.b, c.a, c.b)

    c = create({"d": {"p": 1, "q": 2}, "k": "${oc.dict.keys:d}", "v": "${oc.dict.values:d}", "s": "${oc.select:n,7}"})
    c.update(e="${oc.env:NOT_SET_ANYWHERE,8}", n="${oc.decode:'[1, {a: b}]'}")
    c.update(m="${oc.create:{a: 1}}", o="${oc.decode:${e}}")
    see(plain(c, resolve=True))

    c = create({"a": {"b": 1}, "c": "${a}", "d": "${e}", "e": "???"})
    see(merge(c, {"c": {"x": 2}, "a": "???"}))
    OmegaConf.resolve(c)
    see(c)

    OmegaConf.save({"a": [1, "${b}"], "b": 2}, "saved.yaml")
    see(OmegaConf.load("saved.yaml").a[1], create(OmegaConf.to_yaml(create({"a": "${b}", "b": 1}), resolve=True)))
    c = pickle.loads(pickle.dumps(create({"a": {"b": "${c}"}, "c": 1})))
    see(c.a.b)

    c = merge(Outer, {"x": "3", "y": "on", "m": "SLOW", "c": {"k": {"y": 2}}, "d": {"x": 4}, "b": ["5"]})
    c.a = Wide(z=1)
    see(c, OmegaConf.to_object(c), OmegaConf.get_type(c, "a"), plain(c, enum_to_str=True)["m"])
    see(plain(create({"a": Inner}), structured_config_mode=SCMode.INSTANTIATE))
    c.b.append("no")

    OmegaConf.to_object(OmegaConf.structured(Outer))

    @dataclass(frozen=True)
    class Paths:
        root: pathlib.Path = "runs"
        sizes: Tuple[int, ...] = (1, 2)
        n: "int | None" = "${sizes[1]}"
    c = OmegaConf.structured(Paths)
    see(c.root / "a", c.sizes, c.n)
    c.n = 1
""")


@pytest.fixture(autouse=True)
def own_resolvers(monkeypatch):
    monkeypatch.setattr(BaseContainer, "_resolvers", {})
    OmegaConf.clear_resolvers()


def test_programs(tmp_path):
    assert_agree(HEADER, PROGRAMS, tmp_path)


WITH_TORCH = """\
import argparse, numpy as np, torch
from omegaconf import OmegaConf
c = OmegaConf.create({"k": [3, 3], "m": [0.5, 0.5], "n": [[1, 2], [0, 1]]})
x = torch.ones(2, 3, 3, 3)
"""


def test_configs_as_arguments(tmp_path):
    programs = [
        "see([*torch.nn.Conv2d(3, 4, c.k, padding=c.k)(x).shape], [*torch.nn.LayerNorm(c.k)(x).shape])",
        "see([*torch.tensor(c.m).shape], [*torch.as_tensor(c.n).shape], [*torch.FloatTensor(c.k).shape])",
        "see(np.array(c.n).shape, np.zeros(c.k).shape, [*x[:, c.n[0]].shape])",
        "see(OmegaConf.create(vars(argparse.Namespace(a=1))))",
        "torch.zeros(c.k)",
        "torch.nn.functional.pad(x, c.k)",
        "c.shape = x.shape",
        "c.size = np.int64(3)",
        "torch.save(c, 'c.pt')\nsee(torch.load('c.pt', weights_only=False).k)\ntorch.load('c.pt')",
    ]
    assert_agree(WITH_TORCH, programs, tmp_path)


def random_program(rng):
    def path():
        return ".".join(rng.choices("aabcdxyzmu0", k=rng.choice([1, 1, 2, 2, 3])))

    def value(depth=2):
        if depth and rng.random() < 0.45:
            if rng.random() < 0.3:
                return [value(depth - 1) for _ in range(rng.randrange(3))]
            return {key: value(depth - 1) for key in rng.sample("abcdxyz", rng.randrange(3))}
        return rng.choice([1, 2, 0.5, True, None, "7", "SLOW", "???", "${x}", "${a.x}", "${.y}", "t${a}", "${b}"])

    def mapping():
        return {key: value() for key in rng.sample("abcdxyz", rng.randint(1, 3))}

    actions = [
        lambda: f"c.merge_with({mapping()})",
        lambda: f"c.merge_with({mapping()})",
        lambda: f"OmegaConf.update(c, {path()!r}, {value()!r}, force_add={rng.random() < 0.3})",
        lambda: f"setattr(c, {rng.choice('abcdxyzmu')!r}, {value()!r})",
        lambda: f"OmegaConf.select(c, {path()!r})",
        lambda: f"c.pop({rng.choice('abx')!r})",
        lambda: f"OmegaConf.set_struct(c, {rng.random() < 0.7})",
        lambda: "plain(c, resolve=True)",
    ]
    start = f"c = create({rng.choice(['Outer', 'Outer(x=4)', mapping(), mapping()])})"
    return "\n".join([start] + [f"step({rng.choice(actions)()!r})" for _ in range(12)])


def test_random_changes(tmp_path):
    rng = random.Random(SEED)
    assert_agree(HEADER + STEP, [random_program(rng) for _ in range(60)], tmp_path)


@pytest.mark.parametrize(
    "config",
    [
        "OmegaConf.from_dotlist([f'a.b={n}'])",
        "OmegaConf.create(f'a: {{b: {n}, name: run_{n}}}')",
        "OmegaConf.create({'a': {'b': f'${{oc.select:c,{n}}}'}})",
        "OmegaConf.create({'a': {'b': '${oc.decode:${c}}'}, 'c': str(n)})",
    ],
)
def test_a_size_in_text_stays_symbolic(tmp_path, config):
    assert_works_when(tmp_path, f"from omegaconf import OmegaConf\ntorch.ones({config}.a.b).view(-1, 7)", "n % 7 == 0")


def test_what_unfollowed_code_may_have_done_is_unknown(tmp_path):
    programs = [
        "absent.register()\ncreate({'a': '${mul:2,3}'}).a",
        "c = create({})\nabsent.fill(c)\nc.a",
        "create({'a': '${oc.env:DATA_ROOT}'}).a",
        "OmegaConf.from_cli().a",
    ]
    results = reports(f"{HEADER}import absent\n", programs, tmp_path)
    assert [result["verdict"] for result in results.values()] == ["unknown"] * len(programs)
