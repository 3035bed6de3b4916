from contextlib import contextmanager, suppress

log = []


def attempt(action):
    try:
        action()
    except (IndexError, KeyError) as error:
        log.append(type(error).__name__)
    except ZeroDivisionError:
        return "division"
    else:
        log.append("fine")
    finally:
        log.append("finally")


assert [attempt(f) for f in (lambda: [][0], lambda: {}["k"], lambda: 1 // 0, lambda: 0)] == [
    None,
    None,
    "division",
    None,
]
assert log == ["IndexError", "finally", "KeyError", "finally", "finally", "fine", "finally"]


class OwnError(ValueError):
    pass


def overridden():
    try:
        raise OwnError("lost")
    finally:
        return "finally"  # noqa: B012


assert overridden() == "finally"
try:
    try:
        raise OwnError("inner", 2)
    except KeyError:
        log.clear()
    except ValueError:
        raise
except OwnError as error:
    caught = error
assert (caught.args, str(OwnError("text")), str(KeyError("k"))) == (("inner", 2), "text", "'k'")

for action, kind in [
    (lambda: None.size, AttributeError),
    (lambda: 1 + "a", TypeError),
    (lambda: int("x"), ValueError),
    (lambda: [].pop(), IndexError),
    (lambda: len(3), TypeError),
    (lambda: range(4 / 2), TypeError),
    (lambda: undefined, NameError),  # noqa: F821
    (lambda: next(iter([])), StopIteration),
]:
    with suppress(kind):
        action()
        raise AssertionError(kind)


@contextmanager
def guarded(name):
    log.append(f"enter {name}")
    try:
        yield name
    except KeyError:
        log.append("swallowed")


log.clear()
with guarded("a") as outer, guarded("b"):
    raise KeyError(outer)
assert log == ["enter a", "enter b", "swallowed"]

for n in range(2, 9):
    if n % 2 == 0:
        continue
    if n > 3:
        break
else:
    n = None
while n < 7:
    n += 1
else:
    n *= 2
assert n == 14
assert (0 or "x", 1 and [], None or 0, not "") == ("x", [], 0, True)
assert not 1 < 0 < [][0]


def guarded(log):
    try:
        yield 1
        yield 2
    finally:
        log.append("closed")


closings = []
for _ in guarded(closings):
    break
assert closings == ["closed"]
