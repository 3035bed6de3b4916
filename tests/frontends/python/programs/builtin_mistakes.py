"""Each misuse of a builtin raises what it does in Python."""

MISTAKES = {
    TypeError: [
        "sorted(3)",
        "sorted([1], None)",
        "sorted([1, 'a'])",
        "list(None)",
        "set(3)",
        "[1].append(1, 2)",
        "[1].extend(3)",
        "{}.get(1, default=3)",
        "dict(**3)",
        "{[1]}",
        "sum(['a'])",
        "sum(['a'], '')",
        "max()",
        "max(1, 'a')",
        "abs('a')",
        "vars(3)",
        "isinstance(3, [int])",
    ],
    KeyError: ["{}.popitem()", "set().pop()"],
    AttributeError: ["{}.iteritems()", "int.__origin__"],
}


def raised_by(text):
    try:
        eval(text)
    except Exception as error:
        return error
    return None


for kind, texts in MISTAKES.items():
    for text in texts:
        assert type(raised_by(text)) is kind, text


def chained(cause):
    try:
        {}["key"]
    except KeyError:
        raise ValueError from cause


def again():
    raise


def passed_on():
    try:
        chained(None)
    except ValueError:
        again()


explicit, silent = raised_by("chained(IndexError)"), raised_by("passed_on()")
assert (type(explicit.__cause__), type(explicit.__context__)) == (IndexError, KeyError)
assert (type(silent), silent.__cause__, silent.__suppress_context__) == (ValueError, None, True)
assert type(raised_by("chained(3)")) is TypeError
