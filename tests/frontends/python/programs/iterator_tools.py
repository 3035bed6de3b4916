import itertools as it


def raises(kind, function, *args):
    try:
        function(*args)
    except kind:
        return True
    return False


source = iter(range(10))
assert list(it.islice(source, 1, 6, 2)) == [1, 3, 5]
assert next(source) == 6
assert list(it.islice(it.cycle("ab"), 5)) == ["a", "b", "a", "b", "a"]
assert list(it.cycle([])) == []
assert list(zip(it.count(5, -2), it.repeat("x", 2), strict=False)) == [(5, "x"), (3, "x")]
assert raises(ValueError, it.islice, [], -1)
assert raises(ValueError, it.islice, [], 1.5)
assert raises(ValueError, it.batched, [], 0)
assert raises(TypeError, it.cycle, 3)

joined = it.chain([1], (2, 3))
assert isinstance(joined, it.chain)
assert (next(joined), list(joined)) == (1, [2, 3])
assert raises(StopIteration, next, joined)
assert next(it.chain.from_iterable(it.repeat([7]))) == 7
assert list(it.batched(range(5), 2)) == [(0, 1), (2, 3), (4,)]
assert list(it.accumulate([1, 2, 3])) == [1, 3, 6]
assert list(it.accumulate([1, 2], max, initial=0)) == [0, 1, 2]
assert list(it.compress("abc", [1, 0, 1])) == ["a", "c"]
assert list(it.filterfalse(None, [0, 1, ""])) == [0, ""]
assert list(it.takewhile(lambda x: x < 2, it.count())) == [0, 1]
assert list(it.dropwhile(lambda x: x < 2, [1, 2, 1])) == [2, 1]
assert list(it.starmap(pow, [(2, 3)])) == [8]
assert next(it.pairwise(it.count())) == (0, 1)
assert list(it.zip_longest([1, 2], [3], fillvalue=0)) == [(1, 3), (2, 0)]

first, second = it.tee(x for x in range(3))
assert (next(first), list(second), list(first)) == (0, [0, 1, 2], [1, 2])
assert [(key, list(group)) for key, group in it.groupby([1, 3, 2, 5], lambda x: x % 2)] == [
    (1, [1, 3]),
    (0, [2]),
    (1, [5]),
]
assert [list(group) for _, group in list(it.groupby("aab"))] == [[], []]

assert list(it.product("ab", range(2))) == [("a", 0), ("a", 1), ("b", 0), ("b", 1)]
assert (list(it.product()), list(it.product([], "a"))) == ([()], [])
assert len(list(it.product("ab", repeat=3))) == 8
assert list(it.permutations(range(3), 2)) == [(0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)]
assert list(it.combinations(range(3), 2)) == [(0, 1), (0, 2), (1, 2)]
assert list(it.combinations_with_replacement(range(2), 2)) == [(0, 0), (0, 1), (1, 1)]
