import configparser
import csv
import json
import pprint
import shlex
import string
import textwrap
import tomllib
from urllib.parse import urlparse


def raised(action):
    try:
        action()
    except Exception as error:
        return f"{type(error).__name__}: {error}"


document = json.loads(' {"a": [1, -2.5e1, true, null], "b": {"c": "\\u00e9\\n\\ud83d\\ude00"}, "a": []} ')
assert document == {"a": [], "b": {"c": "é\n😀"}}
assert json.loads("[Infinity, 1E2, -0]") == [float("inf"), 100.0, 0]
assert json.loads(b'\xef\xbb\xbf["\xc3\xa9"]') == ["é"]
assert json.loads('{"a": {"b": 1}}', object_hook=len) == 1
assert json.JSONDecoder().raw_decode("[1] [2]") == ([1], 3)
assert raised(lambda: json.loads('{"a": 1,\n}')).endswith("line 2 column 1 (char 9)")
assert raised(lambda: json.loads("")) == "JSONDecodeError: Expecting value: line 1 column 1 (char 0)"
assert json.dumps({1: (1.0, None), "é": [True, {}], None: float("nan")}) == (
    '{"1": [1.0, null], "\\u00e9": [true, {}], "null": NaN}'
)
assert json.dumps({"b": [1], "a": "é"}, indent=1, sort_keys=True, ensure_ascii=False) == (
    '{\n "a": "é",\n "b": [\n  1\n ]\n}'
)
assert json.dumps([range(2)], default=list, separators=(",", ":")) == "[[0,1]]"
assert raised(lambda: json.dumps({"a": {1}})) == "TypeError: Object of type set is not JSON serializable"
assert raised(lambda: json.dumps({(1,): 2})).startswith("TypeError: keys must be")

rows = ["name,size\r\n", '"a, ""b""",1\n', "\n", '"two\n', 'lines"x,\n']
assert list(csv.reader(rows)) == [["name", "size"], ['a, "b"', "1"], [], ["two\nlinesx", ""]]
assert [row["size"] for row in csv.DictReader(rows)] == ["1", ""]
assert next(csv.reader(['1; "2"'], delimiter=";", skipinitialspace=True, quoting=csv.QUOTE_NONNUMERIC)) == [1.0, "2"]
assert raised(lambda: csv.reader([], delimiter="\\t")).startswith("TypeError")


class Lines(list):
    write = list.append


written = Lines()
table = csv.DictWriter(written, ["epoch", "note"])
table.writeheader()
table.writerow({"epoch": 1.5, "note": 'a "b"'})
csv.writer(written, "excel-tab").writerows([[None, "a,b"], [""]])
assert written == ["epoch,note\r\n", '1.5,"a ""b"""\r\n', "\ta,b\r\n", '""\r\n']
assert raised(lambda: table.writerow({"loss": 1})) == "ValueError: dict contains fields not in fieldnames: 'loss'"

settings = configparser.ConfigParser()
settings.read_string("[DEFAULT]\nRoot = runs\n; note\n[model]\nwidth: 8\nbias = yes\nout = %(root)s/a\n  more\n")
model = settings["model"]
assert (model["width"], model.getint("width"), model.getboolean("bias"), model["out"]) == ("8", 8, True, "runs/a\nmore")
assert raised(lambda: settings.get("data", "size")) == "NoSectionError: No section: 'data'"
assert tomllib.loads('name = "a"\n[model]\nsizes = [1, 2.5]\n') == {"name": "a", "model": {"sizes": [1, 2.5]}}

assert string.Template("$a-${b}$$").substitute(a=1, b="c") == "1-c$"
assert string.Formatter().format("{{{0[1]}{name!r:>4}", [1, 2], name="a") == "{2 'a'"
assert string.capwords("a b") + string.punctuation[0] == "A B!"
assert textwrap.wrap("one two-part three", 8) == ["one two-", "part", "three"]
assert textwrap.indent(textwrap.dedent("  a\n   b\n"), "> ") == "> a\n>  b\n"
assert isinstance(pprint.pformat({"b": [1, 2]}, width=20), str)
assert shlex.split("a 'b c' --d=\"e\"") == ["a", "b c", "--d=e"]
assert urlparse("hf-hub://timm/resnet?x=1")[:3] == ("hf-hub", "timm", "/resnet")
