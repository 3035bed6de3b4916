import itertools
from collections import OrderedDict, defaultdict

items = [3, 1, 2]
alias = items
alias += [5]
assert items == [3, 1, 2, 5]
assert (items[::-1], items[1:-1], items[-9:2], items[::2], items[3:0:-2]) == (
    [5, 2, 1, 3],
    [1, 2],
    [3, 1],
    [3, 2],
    [5, 1],
)
items[1:3] = [7]
items.insert(0, 9)
del items[-1]
assert (items.pop(0), items, items.index(7), items.count(3)) == (9, [3, 7], 1, 1)
head, *middle, (x, y) = [1, 2, 3, (4, 5)]
assert (head, middle, x, y) == (1, [2, 3], 4, 5)
assert [0] * 3 + [1] == [0, 0, 0, 1]
assert len([None] * 1000) == 1000
assert ([1] * 20 + [2])[-2:] == [1, 2]
assert (1, 2) < (1, 3) < (2,)
assert [1] != (1,)
assert (*items[:1], *"ab".upper()) == (3, "A", "B")

assert sorted(["bb", "a", "cc"], key=len, reverse=True) == ["bb", "cc", "a"]
assert (max([1, 3, 2]), min(4, 2.5), max("ab", "c", key=len), max([], default=0)) == (3, 2.5, "ab", 0)
assert list(zip("ab", reversed(range(3)), strict=False)) == [("a", 2), ("b", 1)]
assert list(enumerate(map(abs, filter(None, [0, -1, 2])), 1)) == [(1, 1), (2, 2)]
assert (list(range(10, 0, -4)), len(range(0, 7, 3)), range(9)[2:7:2][1], 4 in range(0, 9, 2)) == (
    [10, 6, 2],
    3,
    4,
    True,
)
assert [(i, j) for i in range(3) if i for j in range(i)] == [(1, 0), (2, 0), (2, 1)]

table = {"a": 1, 2: "b", (1, 2): None, **{"a": 5}}
assert (list(table), table["a"], table[2.0], (1, 2) in table) == (["a", 2, (1, 2)], 5, "b", True)
assert (table.get("z"), table.pop("a"), table.pop("a", 0), table.setdefault("n", [])) == (None, 5, 0, [])
assert {value: key for key, value in {"a": 1}.items()} | {2: "b"} == {2: "b", 1: "a"}
groups = defaultdict(list)
groups["k"].append(1)
assert dict(groups) == OrderedDict([("k", [1])])
assert list({3, 1, True}) == [1, 3]
assert sorted({30, 10} | {20}) == [10, 20, 30]
assert {1, 2} - {2} == {1} <= {1, 5} & {1, 5, 6}

assert list(itertools.chain([1], itertools.islice(itertools.count(5), 1, 6, 2))) == [1, 6, 8, 10]
assert list(itertools.accumulate([1, 2, 3])) == [1, 3, 6]
assert list(itertools.product("ab", [1])) == [("a", 1), ("b", 1)]
assert list(itertools.combinations(range(3), 2)) == [(0, 1), (0, 2), (1, 2)]
assert len(list(itertools.permutations(range(3)))) == 6


class Clashing:
    def __hash__(self):
        return 1


first, second = Clashing(), Clashing()
table = {first: "first", 1: "one", second: "second"}
del table[first]
assert (table[second], table[1], first in table) == ("second", "one", False)

table, model = {}, []
for step in range(60):
    for key in (step * 7 % 23, step * 1024):
        if key in model:
            assert table.pop(key) == -key
            model.remove(key)
        else:
            table[key] = -key
            model.append(key)
    if step % 3 == 2:
        assert table.popitem()[0] == model.pop()
    assert list(table) == model
