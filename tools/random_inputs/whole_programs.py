"""Seeded random programs with coins, branches on data, long loops, loaders and NumPy, which end in assertions."""

import random
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, replace

from tools.outcomes import observe

# What a program may use. Each line comes before any that needs it, and is left out unless its first name is used.
DEFINITIONS = {
    "a": "a = <small>",
    "b": "b = <small>",
    "c": "c = 0",
    "f": "f = 0.0",
    "best": "best = float('inf')",
    "flag": "flag = False",
    "s": "s = 'p'",
    "u": "u = {random.random()|0.4}",
    "maybe": "maybe = None",
    "xs": "xs = [<small>]",
    "ys": "ys = {xs|[0]|list(xs)}",
    "d": "d = dict(p=0, q=1)",
    "x": "x = torch.ones(<k>, 3)",
    "y": "y = torch.{zeros|ones}(<k>, dtype=torch.long)",
    "ts": "ts = [torch.ones(1, 3)]",
    "m": "m = np.{zeros((2, 3))|ones((2, 1, 4), dtype=np.float32)|arange(12).reshape(3, 4)|arange(6)"
    "|ones((2, 2, 3), np.uint8)}",
    "State": "class State:\n    total = 0\n    def __init__(self):\n        self.n = 0\n"
    "    def bump(self, by):\n        self.n += by\n        return self.n",
    "o": "o = State()",
    "p": "p = {o|State()}",
    "Counting": "class Counting:\n    def __init__(self, swallows):\n        self.swallows = swallows\n"
    "    def __enter__(self):\n        o.n += 1\n"
    "    def __exit__(self, kind, error, trace):\n        o.n += 2\n"
    "        return self.swallows and kind is ValueError",
    "Upto": "class Upto:\n    def __init__(self, end):\n        self.at, self.end = 0, end\n"
    "    def __iter__(self):\n        return self\n    def __next__(self):\n        if self.at >= self.end:\n"
    "            raise StopIteration\n        self.at += 1\n        return self.at",
    "stream": "stream = {itertools.count()|itertools.cycle([1, 2, 4])|iter(Upto(10 ** 9))"
    "|(2 * k for k in range(10 ** 9))}",
    "table": "table = [<label> for k in range(3000)]",
    "Samples": "class Samples(D.Dataset):\n    def __init__(self, count):\n        self.count = count\n"
    "    def __len__(self):\n        return self.count\n    def __getitem__(self, k):\n"
    "        return torch.ones(<width>), {<label>|table[k % 3000]|torch.tensor(<label>)}",
    "Stream": "class Stream(D.IterableDataset):\n    def __init__(self, count):\n        self.count = count\n"
    "    def __iter__(self):\n        for k in range(self.count):\n            yield torch.ones(<width>), <label>",
    "padded": "def padded(samples):\n"
    "    rows = torch.nn.utils.rnn.pad_sequence([one[0] for one in samples], batch_first=True)\n"
    "    return rows, torch.tensor([int(one[1]) for one in samples])",
}
IMPORTS = {
    "itertools": "import itertools",
    "random": "import random",
    "np": "import numpy as np",
    "torch": "import torch",
    "D": "import torch.utils.data as D",
    "n": "from shapeproof import dim",
}

# `<name>` is one of that name's phrases, and `{one|other}` a choice.
PHRASES = {
    "k": ["1", "2", "2", "3", "4"],
    "small": ["0", "1", "2", "3", "5"],
    "far": ["7", "20", "63", "100", "250", "499", "1000"],
    "counter": ["a", "a", "b", "c", "o.n", "p.n", "d['p']", "State.total"],
    "int": [
        *["<small>", "<counter>", "<index>"] * 3,
        "<counter> {+|-} {<index>|<small>}",
        "<index> {%|//|*} <k>",
        "{min|max}(<counter>, {<small>|<far>})",
        "{len(xs)|len(ys)|xs[-1]|xs[0]|x.shape[0]|len(ts)|len(d)|int(flag)|m.ndim|m.shape[-1]|next(stream)|o.bump(1)}",
        "(<small> if <condition> else <small>)",
    ],
    "coin": [
        *["random.random() < 0.5"] * 3,
        "u {<|>} {0.3|0.6}",
        "random.randint(0, 2) {==|>|!=} 1",
        "random.choice([True, False])",
        "torch.rand(1){.item()|} < 0.5",
        "np.random.rand() > 0.5",
    ],
    "data": ["torch.empty(1).{item|sum}() > 0"],
    "test": [
        "<index> % {2|3|10|100} {==|==|!=} {0|1}",
        "<index> {<|>|==|>=} {<small>|<far>}",
        "<counter> {<|>|==|>=|!=} {<small>|<far>|<index>}",
        "<counter> % <k> == 0",
        "{flag|not flag|maybe is None|s == 'p'|'r' in d|p is o|f > 2|len(xs) > <k>|x.shape[0] > <k>|len(xs) >= <far>}",
    ],
    "condition": [*["<chance>", "<test>"] * 3, "<test> {and|or} <chance>", "<chance> {and|or} <test>", "not <chance>"],
    "label": ["k % {3|5}", "k // {4|50}", "k * k % 7", "1", "(6 if k == {3|6|70} else 0)", "k * 7919 % 1009 % 5"],
    "width": [*["3"] * 5, "3 + k % 2", "3 + k // {4|8|64}", "4 if k == {0|3|6|70} else 3", "3 + (k == self.count - 1)"],
    "simple": [
        *["<counter> {+=|+=|-=} {1|1|<k>|<int>}", "<counter> = <int>"] * 4,
        "a, b = b, a",
        "<counter> = (<counter> {* 2|* 3|} + 1) % {5|8|1000}",
        "<counter> = {max|min}(<counter>, <int>)",
        "<counter> {=|+=} <draw>",
        "f {+=|=} {0.5|0.25 * <index>|torch.empty(1).item()}",
        "f = 0.5 * f + 1",
        "flag = {True|not flag|<condition>}",
        "s = {'q'|'p'|s[-1] + 'p'}",
        "maybe = {None|<int>|x|xs}",
        "<counter> += {0 if maybe is None else 1|len(s)}",
        *["{xs|ys}.append(<int>)"] * 3,
        "xs {+=|= xs +} [<int>]",
        "xs = xs[-<k>:]",
        "{xs|ys}[{0|-1}] {=|+=} <int>",
        "{xs|ys}.insert(0, <small>)",
        "{xs = [<small>]|ys = xs|ys = xs[:]|p = o|p = State()|o, p = p, o}",
        "if len(xs) > <k>:\n    {xs.pop()|xs.pop(0)|del xs[1:]}",
        "d[{'q'|'r'|<index> % 3}] = <int>",
        "{d.pop('r', None)|d['q'] = d.get('r', 0) + 1|o.bump(<k>)|p.bump(1)}",
        *["x = torch.cat([x, torch.ones(<k>, 3)])"] * 2,
        "x = {x[-<k>:]|x[:<far>]|x * 2|x.sum(0, keepdim=True)|x.double()|torch.ones(<index> % 3 + 1, 3)|x[::2]}",
        "y {+= 1|= y + <k>|= (y + 1) % 3|= y.unsqueeze(0)[-1]|= torch.cat([y, y[:1]])}",
        "y[0] = <small>",
        "ts.append({x[:1]|torch.ones(<k>, 3)|torch.ones(<index> % 2 + 1, 3)})",
        # In a loop, some of these double the array.
        *["<numpy>\nif m.size > 5000:\n    m = m.ravel()[:6]"] * 3,
        "<risky>",
    ],
    "risky": [
        "assert <counter> != {<small>|<far>}",
        "assert <index> {<|!=} <far>",
        "x + torch.ones(<k>, 3)",
        "x.view(<k>, -1)",
        "torch.nn.functional.embedding(y, torch.ones({5|100}, 2))",
        "torch.ones({5|100|1000})[<int>]",
        "c = 10 // (<int> - {<small>|<far>})",
        "c = {xs[<k>]|d['r']|maybe + 1|[3, 1, 4, 1, 5][<int>]|table[<index>]}",
    ],
    "numpy": [
        "m = m {+|*|-|/|//} {1|2|1.5|np.float32(2)|np.ones(m.shape[-1], np.int16)|m[..., :1]}",
        "m = np.atleast_1d(m.{sum|mean|max|argmax}(axis={0|-1}{|, keepdims=True}))",
        "m = {m.T|m.ravel()|m.reshape(1, -1)|m[..., ::2]|m[::-1]|m[:<k>]|np.swapaxes(m, 0, -1)|m[[0, -1]]}",
        "m = {m[None]|m[..., None]|np.stack([m[:2], m[:2]], axis=-1)[..., :1]} if m.ndim < 4 else m[0]",
        "m = m.astype(np.{float32|int64|uint8|float64})",
        "m = np.concatenate([m, m[:1]])",
        "m = {np.where(m > 1, m, 0)|np.clip(m, 0, 3)|np.zeros_like(m)|np.pad(m[:2], 1)[(slice(3),) * m.ndim]}",
        "m = torch.from_numpy(m.copy()).{float()|flatten()|flip(0)}.numpy()",
        "m = {m @ np.ones((m.shape[-1], <k>))|m.reshape(-1, <k>)|m + np.ones(<k>)|m.transpose(1, 0)}",
    ],
    "fixed": ["0", "1", "2", "3", "3", "4", "5"],
    "long": ["70", "100", "101", "300", "500", "1200"],
    "range": [
        *["range(<length>)"] * 6,
        "range({1|2|<length>}, {<length>|0}, {1|2|3|-1})",
        "reversed(range(<length>))",
        "Upto(<length>)",
        "[<small>] * (<length>)",
        "(k + 1 for k in range(<length>){| if k % 3})",
        "itertools.islice({stream|itertools.count(1, 2)|itertools.cycle(range(3))}, <length>)",
        "itertools.chain(range(<fixed>), range(<length>))",
        "map({abs|lambda k: 2 * k}, range(<length>))",
    ],
    "dataset": [
        *["Samples(<length>)"] * 5,
        "D.TensorDataset(torch.ones(1300, 3)[:<length>], torch.arange(1300) % 5)",
        "D.Subset(Samples(5000), range(3, 3 + <length>))",
        "D.random_split(Samples(<length> + 2), [{0.5, 0.5|0.75, 0.25}])[0]",
        "Samples(<length>) + Samples(<k>)",
    ],
    "batching": ["batch_size={1|2|2|3|4|8|32}{|, drop_last=True}{|||, collate_fn=padded}"],
    "loader": [
        *["D.DataLoader(<dataset>, <batching>{|, shuffle=True})"] * 5,
        "D.DataLoader(Samples(5000), sampler={range(<length>)|[k * 3 for k in range(<length>)]"
        "|D.SubsetRandomSampler([1, 3, 70])}, <batching>)",
        "D.DataLoader(Stream(<length>), <batching>)",
    ],
    "batch use": [
        "<counter> {+=|=} {len(rows)|rows.shape[1]|rows.numel()}",
        "<counter> {+=|=} int(labels.{sum()|max()|min()|flatten()[-1]})",
        "torch.nn.functional.cross_entropy(torch.ones(len(rows), {3|5|7|30}), labels{|| + 1})",
        "torch.nn.functional.embedding(labels, torch.ones({3|5|7|30}, 2))",
        "rows @ torch.ones(3, 2)",
        "assert {len(rows) > 1|rows.shape[1] < {4|5}|labels[0] <= labels[-1]|labels.min() == labels.max()}",
    ],
}
PROBES = {
    **{name: [name] for name in ("a", "b", "c", "flag", "s")},
    "f": ["f > 1"],
    "maybe": ["maybe is None"],
    "xs": ["len(xs)", "xs[-1]", "xs[0]", "sum(xs)", "xs[len(xs) // 2]", "max(xs)"],
    "ys": ["len(ys)", "ys[-1]", "ys is xs"],
    "d": ["d['p']", "d['q']", "len(d)"],
    "x": ["x.shape[0]", "x.dtype == torch.float32"],
    "y": ["len(y)", "y[0].item()", "y[-1].item()"],
    "ts": ["len(ts)", "len(torch.cat(ts))"],
    "m": ["m.shape", "m.size", "m.dtype.name"],
    "o": ["o.n"],
    "p": ["p.n"],
    "State": ["State.total"],
    "stream": ["next(stream)"],
}
REBOUND = "a b c f best flag s maybe xs ys x y m o p"
# Bounds what the real run costs.
MAX_ITERATIONS = 2500


@dataclass(frozen=True)
class Place:
    depth: int = 0
    indices: tuple[str, ...] = ()
    iterations: int = 1
    exits: tuple[str, ...] = ()


def _mentions(text: str, name: str) -> bool:
    return re.search(rf"(?<![\w.']){name}\b(?!'|=)", text) is not None


class Writer:
    def __init__(self, seed: int) -> None:
        self.rng = random.Random(seed)
        self.largest_n = self.rng.choice([6, 40, 300, 1200])
        self.sources = self.rng.choice([["<coin>"], ["<coin>"], ["<data>"], ["<coin>", "<data>"], ["<test>"]])
        self.names = 0

    def fresh(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def phrase(self, text: str, place: Place, length: str = "3") -> str:
        while choice := re.search(r"\{([^{}]*)\}", text):
            text = text[: choice.start()] + self.rng.choice(choice[1].split("|")) + text[choice.end() :]
        # The oracle cannot go through every outcome of the coins in a long loop, so those are rarer.
        has_chance = place.iterations <= 6 or self.rng.random() < 0.4
        phrases = PHRASES | {
            "index": [*place.indices, *place.indices[-1:] * 2] or ["a", "<small>"],
            "length": [length],
            "chance": self.sources if has_chance else ["<test>"],
            "draw": ["random.{randint(0, 2)|choice([1, 4])|randrange(3)}" if has_chance else "1"],
        }
        return re.sub(r"<([a-z ]+)>", lambda name: self.phrase(self.rng.choice(phrases[name[1]]), place, length), text)

    def block(self, place: Place, most: int = 2) -> str:
        inner = replace(place, depth=place.depth + 1)
        return textwrap.indent("\n".join(self.statement(inner) for _ in range(self.rng.randint(1, most))), "    ")

    def statement(self, place: Place) -> str:
        if self.rng.random() > [0.85, 0.5, 0.3, 0.1, 0][min(place.depth, 4)]:
            return self.phrase("<simple>", place)
        kinds = {self.branch: 6, self.for_loop: 5, self.while_loop: 2, self.loader_loop: 1.5, self.handler: 1.5}
        kinds |= {self.function: 1, self.generator: 0.7, self.early_stop: 0.4, self.comprehension: 0.5}
        return self.rng.choices(list(kinds), list(kinds.values()))[0](place)

    def branch(self, place: Place) -> str:
        text = f"if {self.phrase('<condition>', place)}:\n{self.block(place)}"
        if self.rng.random() < (0.4 if place.exits else 0.03):
            text += "\n    " + self.phrase(self.rng.choice(place.exits or ["raise ValueError('stop')"]), place)
        if self.rng.random() < 0.15:
            text += f"\nelif {self.phrase('<condition>', place)}:\n{self.block(place)}"
        return text + (f"\nelse:\n{self.block(place)}" if self.rng.random() < 0.4 else "")

    def loop(self, place: Place, cost: int = 1) -> tuple[str, str, Place]:
        """Its index, its length and the place of its body."""
        length = self.phrase("{<fixed>|<long>|<long>|n|n}", place)
        count = self.largest_n if length == "n" else int(length)
        if place.iterations * count * cost > MAX_ITERATIONS:
            count = self.rng.randint(1, 3)
            length = str(count)
        index, exits = self.fresh("i"), (*place.exits, "break", "continue")
        return index, length, Place(place.depth, (*place.indices, index), place.iterations * max(count, 1), exits)

    def for_loop(self, place: Place, items: str = "<range>") -> str:
        index, length, inner = self.loop(place)
        head = self.rng.choice([f"{index} in {items}"] * 4 + [f"{index}, _ in enumerate({items}{{|, 1}})"])
        text = f"for {self.phrase(head, place, length)}:\n{self.block(inner, 3)}"
        return text + (f"\nelse:\n{self.block(place, 1)}" if self.rng.random() < 0.1 else "")

    def while_loop(self, place: Place) -> str:
        index, length, inner = self.loop(place)
        head = self.rng.choice(
            [
                "I = 0\nwhile I < <length>{|| and <condition>}:\n    I += <k>",
                "I = <length>\nwhile I{ > 0|}:\n    I -= 1",
                "I = 0\nwhile True:\n    I += 1\n    if I {>|>=} <length>:\n        break",
            ]
        )
        return f"{self.phrase(head.replace('I', index), inner, length)}\n{self.block(inner, 3)}"

    def loader_loop(self, place: Place) -> str:
        index, length, inner = self.loop(place, cost=5)
        head = self.phrase(f"for {index}, (rows, labels) in enumerate(<loader>):\n    <batch use>", place, length)
        return f"{head}\n{self.block(inner, 1)}"

    def comprehension(self, place: Place) -> str:
        index, length, inner = self.loop(place)
        items = f"{{<index>|<small>|<index> % 3|<draw>}} for {index} in range(<length>){{|| if <condition>}}"
        return self.phrase(f"{{xs = [0] + [{items}]|c = sum({items})}}", inner, length)

    def early_stop(self, place: Place) -> str:
        index, length, inner = self.loop(place)
        head = (
            f"for {index} in range(<length>):\n    loss = torch.empty(1).item()\n    if loss < best:\n"
            "        best, c = loss, 0\n    else:\n        c += 1\n    if c >= <k>:\n        break"
        )
        return f"{self.phrase(head, place, length)}\n{self.block(inner, 1)}"

    def handler(self, place: Place) -> str:
        body = self.block(replace(place, exits=(*place.exits, "raise ValueError('skip')")), 3)
        if self.rng.random() < 0.3:
            return f"with Counting({self.rng.random() < 0.8}):\n{body}"
        text = f"try:\n{body}\n    {self.phrase('{pass|<risky>}', place)}\n"
        text += f"except {self.phrase('{ValueError|Exception|Exception}', place)}:\n{self.block(place, 1)}"
        ending = self.rng.choice(["", "", "else", "finally"])
        return text + (f"\n{ending}:\n{self.block(replace(place, exits=()), 1)}" if ending else "")

    def function(self, place: Place) -> str:
        name, argument = self.fresh("call"), self.fresh("i")
        body = self.block(replace(place, indices=(argument,), exits=("return <int>",)), 3)
        call = self.phrase(f"return <small>\n<counter> = {name}(<int>)", place)
        return f"def {name}({argument}):\n    SHARED\n{body}\n    {call}"

    def generator(self, place: Place) -> str:
        name = self.fresh("items")
        index, length, inner = self.loop(replace(place, exits=("return",)))
        yields = self.phrase("{yield <index>|yield <int>|if <condition>:\n            yield <index>}", inner)
        body = textwrap.indent(self.block(inner, 1), "    ")
        user = self.fresh("i")
        uses = self.block(Place(place.depth + 1, (*place.indices, user), inner.iterations, (*place.exits, "break")))
        return (
            f"def {name}():\n    SHARED\n    for {index} in range({length}):\n        {yields}\n{body}\n"
            f"for {user} in {name}():\n{uses}"
        )

    def completed(self, body: str, is_in_function: bool) -> str:
        """With the definitions and imports that it needs."""
        for name, definition in reversed(DEFINITIONS.items()):
            if _mentions(body, name):
                body = f"{self.phrase(definition, Place())}\n{body}"
        rebound = ", ".join(name for name in REBOUND.split() if _mentions(body, name))
        body = body.replace("SHARED", f"{'nonlocal' if is_in_function else 'global'} {rebound}" if rebound else "pass")
        if is_in_function:
            body = f"def main():\n{textwrap.indent(body, '    ')}\nmain()"
        if _mentions(body, "n"):
            body = f"n = dim('n', 1, {self.largest_n})\n{body}"
        return "".join(f"{line}\n" for name, line in IMPORTS.items() if _mentions(body, name)) + body + "\n"

    def claims(self, probes: list[str], values: tuple[object, ...], n: int | None) -> Iterator[str]:
        """Most hold for the run that was observed."""
        for probe, value in zip(probes, values, strict=True):
            forms = [f"== {value!r}", f"== {value!r}", f"!= {value!r}"]
            if type(value) is int:
                forms += [f"!= {value + 1}", f"!= {value - 1}", f"<= {value + self.rng.choice([0, 2, 5000])}"]
            is_pinned = n is not None and self.rng.random() < 0.5
            yield f"assert {f'n != {n} or ' if is_pinned else ''}({probe}) {self.rng.choice(forms)}"


def random_whole_program(seed: int) -> str:
    writer = Writer(seed)
    rng = writer.rng
    body = "\n".join(writer.statement(Place()) for _ in range(rng.choice([1, 1, 2, 2, 3])))
    candidates = [rng.choice(probes) for name, probes in PROBES.items() if _mentions(body, name)]
    probes = rng.sample(candidates, min(len(candidates), rng.randint(1, 2)))
    observation = f"OBSERVE({', '.join(probes)})"
    source = writer.completed(f"{body}\n{observation}", is_in_function=rng.random() < 0.5)
    n = rng.randint(1, writer.largest_n)
    values = observe(source, n, rng)
    claims = [] if values is None else list(writer.claims(probes, values, n if "dim(" in source else None))
    indent = "\n    " if "def main" in source else "\n"
    return source.replace(observation, indent.join(claims or ["pass"]))
