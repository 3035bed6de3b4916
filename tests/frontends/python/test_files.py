"""`open`, `os` and the readers on them, against CPython in a real folder."""

import contextlib
import json
import pickle
import random
import shutil
import textwrap
import warnings
from collections import OrderedDict

import pytest
import yaml

from tests.support.repository import Repository
from tests.support.statements import reports

HEADER = "import argparse, io, os, pathlib, pickle, subprocess, torch, yaml\nfrom torch import nn\n"
PLAIN = {"size": 65, "names": ["é", b"\0", None, True], 3: (-1.5, -(2**40)), "more": OrderedDict(a={1}, b=frozenset())}
SAMPLES = {
    "notes.txt": "one\r\ntwø\rthree\n\nend".encode(),
    "marked.txt": b"\xef\xbb\xbfa\nb\n",
    "latin.txt": b"caf\xe9\n",
    "conf/a.yaml": b"model:\n  width: 8\n  heads: 3\nlr: 1e-4\n",
    "conf/deep/b.json": b"{}",
    "plain.pkl": pickle.dumps(PLAIN) + pickle.dumps([7], 2),
    "call.pkl": pickle.dumps(print),
    "empty.pkl": b"",
    "data/.gitkeep": b"",
    ".gitignore": b"local/\n*.local.yaml\n",
}


@pytest.fixture
def repo(tmp_path):
    repo = Repository(tmp_path / "repo")
    for name, content in SAMPLES.items():
        (repo.root / name).parent.mkdir(parents=True, exist_ok=True)
        (repo.root / name).write_bytes(content)
    (repo.root / "alias").symlink_to("conf/deep")
    repo.commit()
    return repo


def paragraphs(text):
    return [textwrap.dedent(part).strip() for part in text.split("\n\n")]


def really_raises(program, folder):
    """The classes of its exception. It runs in a copy of the folder."""
    copy = folder.with_name("copy")
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(folder, copy, symlinks=True, ignore=shutil.ignore_patterns(".git", "[0-9]*.py"))
    main = __import__("__main__")
    before = dict(vars(main))
    try:
        with contextlib.chdir(copy), warnings.catch_warnings(action="ignore"):
            exec(HEADER + program, vars(main))
    except Exception as error:
        return [kind.__name__ for kind in type(error).__mro__]
    finally:
        vars(main).clear()
        vars(main).update(before)
    return []


def disagreements(programs, folder):
    found = {}
    for program, result in reports(HEADER, programs, folder).items():
        real, messages = really_raises(program, folder), [one["message"] for one in result["diagnostics"]]
        agrees = result["verdict"] == ("breaks" if real else "proved")
        if not agrees or (real and "AssertionError" not in real and messages[0].partition(":")[0] not in real):
            found[program] = real[:1], result["verdict"], messages
    return found


STREAMS = r"""
    assert open("notes.txt").read() == "one\ntwø\nthree\n\nend"
    assert list(open("notes.txt")) == ["one\n", "twø\n", "three\n", "\n", "end"]
    assert open("notes.txt", newline="").readlines() == ["one\r\n", "twø\r", "three\n", "\n", "end"]
    assert open("notes.txt", newline="\n").readlines()[1] == "twø\rthree\n"
    assert open("notes.txt", "rb").readlines()[:2] == [b"one\r\n", "twø\rthree\n".encode()]
    assert open("marked.txt").read()[0] == "\ufeff" and open("marked.txt", encoding="utf-8-sig").read() == "a\nb\n"
    assert open("latin.txt", encoding="latin-1").read() == "café\n"
    assert open("latin.txt", errors="ignore").read() == "caf\n"

    with open("notes.txt") as f:
        assert (f.read(2), f.read(5), f.readline(), next(f)) == ("on", "e\ntwø", "\n", "three\n")
        assert (f.read(), f.read(), f.readline()) == ("\nend", "", "")
        f.seek(0)
        assert (f.readline(), f.name, f.mode, f.closed) == ("one\n", "notes.txt", "r", False)
    assert f.closed

    with open("a.bin", "w+b") as f:
        assert f.write(b"abcdef") == 6
        f.seek(2)
        f.write(b"XY")
        assert (f.tell(), f.read(1), f.seek(0, 2), f.seek(-2, 1), f.read()) == (4, b"e", 6, 4, b"ef")
        f.truncate(3)
    assert open("a.bin", "rb").read() == b"abX"

    with open("notes.txt", "a") as f:
        f.writelines(["!", "\n"])
        print(1, 2, sep="-", file=f)
    assert open("notes.txt").read().endswith("end!\n1-2\n")
    open("notes.txt", "w").write("5")
    assert pathlib.Path("notes.txt").read_text() == "5" and os.path.getsize("notes.txt") == 1

    s = io.StringIO("a\nb\n")
    assert (s.readline(), s.write("c"), s.getvalue(), isinstance(s, io.TextIOBase)) == ("a\n", 1, "a\nc\n", True)
    assert io.TextIOWrapper(io.BytesIO(b"x\r\ny")).readlines() == ["x\n", "y"]

    with os.fdopen(os.open("made", os.O_WRONLY | os.O_CREAT | os.O_EXCL), "w") as f:
        f.write("x")
        f.flush()
        os.fsync(f.fileno())
        assert open("made").read() == "x"

    import codecs, tempfile
    with tempfile.NamedTemporaryFile("w+") as f:
        with codecs.open(f.name, "wb", "latin-1") as other:
            other.write("é\r\n")
        assert f.buffer.read() == b"\xe9\r\n"
    assert not os.path.exists(f.name) and codecs.open("notes.txt", encoding="utf-8").readline() == "one\r\n"

    import csv, json
    with open("a.csv", "w", newline="") as f:
        csv.writer(f).writerows([["a", "b"], [1, "x,y"]])
    json.dump(list(csv.DictReader(open("a.csv"))), open("a.json", "w"))
    assert json.load(open("a.json")) == [{"a": "1", "b": "x,y"}]

    open("latin.txt").read()

    open("conf")

    open("conf/b.yaml")

    open("conf/b.json")

    open("notes.txt/a.bin")

    open("notes.txt", "x")

    open("logs/a.txt", "w")

    open("notes.txt").write("a")

    open("a", "w").read()

    open("a", "w").write(3)

    open("a", "wb").write("3")

    open("a", "w").write(b"3")

    open("a", "rw")

    open("a", "wb", encoding="utf-8")

    open(None)

    with open("a", "w") as f:
        pass
    f.write("a")
"""
FOLDERS = r"""
    assert sorted(os.listdir("conf")) == ["a.yaml", "deep"]
    assert [(top, files) for top, _, files in os.walk("conf")] == [("conf", ["a.yaml"]), ("conf/deep", ["b.json"])]
    assert [str(path) for path in pathlib.Path("conf").rglob("*.json")] == ["conf/deep/b.json"]
    assert os.path.isfile("conf/a.yaml") and os.path.isdir("conf/") and not os.path.exists("conf/b.yaml")

    assert os.path.islink("alias") and os.path.realpath("alias") == os.path.abspath("conf/deep")
    assert os.path.isfile("alias/../a.yaml") and os.path.samefile("alias", "conf/deep")

    out = pathlib.Path("out/run/1")
    out.mkdir(parents=True)
    os.makedirs(out, exist_ok=True)
    (out / "a.txt").write_text("a")
    os.rename("out/run", "out/old")
    assert os.listdir("out") == ["old"] and open("out/old/1/a.txt").read() == "a" and not out.exists()
    os.remove("out/old/1/a.txt")
    os.rmdir("out/old/1")
    assert os.listdir("out/old") == []

    os.chdir("conf")
    assert os.getcwd().endswith("/conf") and os.path.exists("deep/b.json") and open("../marked.txt").read()

    os.replace("conf", "settings")
    assert "width" in open("settings/a.yaml").read()
    open("conf/a.yaml")

    try:
        open("resume.pt")
    except FileNotFoundError as error:
        assert (error.errno, error.filename) == (2, "resume.pt")

    os.environ["A_TEST_VARIABLE"] = "3"
    assert os.getenv("A_TEST_VARIABLE") == "3" and os.path.expandvars("$A_TEST_VARIABLE") == "3"
    del os.environ["A_TEST_VARIABLE"]
    assert os.getenv("A_TEST_VARIABLE") is None

    for epoch in range(3):
        os.makedirs(f"runs/{epoch}")
        if os.path.lexists("runs/last"):
            os.remove("runs/last")
        os.symlink(str(epoch), "runs/last")
    pathlib.Path("runs/last/a.txt").write_text("a")
    assert os.listdir("runs/2") == ["a.txt"] and os.path.realpath("runs/last") == os.path.abspath("runs/2")

    import glob, shutil
    shutil.copytree("conf", "copy")
    shutil.move(shutil.copy("notes.txt", "data"), "copy/deep")
    assert sorted(glob.glob("copy/**/*.[jt]*", recursive=True)) == ["copy/deep/b.json", "copy/deep/notes.txt"]
    assert open("copy/a.yaml").read() == open("conf/a.yaml").read()
    shutil.rmtree("copy")
    assert not os.path.exists("copy")

    import shutil, tempfile
    with tempfile.TemporaryDirectory() as folder:
        torch.save({"epoch": 1}, f"{folder}/last.pt")
        assert torch.load(shutil.copyfile(f"{folder}/last.pt", "best.pt")) == {"epoch": 1}
    assert not os.path.exists(folder)

    import logging
    logging.FileHandler("logs/a.log")

    os.makedirs(os.path.dirname("last.pt"), exist_ok=True)

    os.mkdir("conf")

    os.mkdir("a/b")

    os.rmdir("conf")

    os.remove("conf")

    os.listdir("notes.txt")

    os.remove("notes.txt")
    open("notes.txt")
"""
PICKLES = rf"""
    from collections import OrderedDict
    with open("plain.pkl", "rb") as f:
        assert pickle.load(f) == {PLAIN!r} and pickle.load(f) == [7]

    shared = [1]
    data = pickle.dumps({{"a": shared, "b": shared, "args": argparse.Namespace(x=(2, 3))}})
    shared.append(2)
    back = pickle.loads(data)
    assert back["a"] == [1] and back["a"] is back["b"] and back["args"].x == (2, 3) and len(data) > 0

    with open("a.pkl", "wb") as f:
        pickle.dump(1, f)
        pickle.dump("b", f)
    with open("a.pkl", "rb") as f:
        assert (pickle.load(f), pickle.load(f)) == (1, "b")
        pickle.load(f)

    class Reader:
        def __init__(self):
            self.size, self.file = 3, open("notes.txt")
        def __getstate__(self):
            return {{"size": self.size}}
        def __setstate__(self, state):
            self.size = state["size"] + 1
    class Pair:
        def __reduce__(self):
            return divmod, (7, 2)
    reader, pair = pickle.loads(pickle.dumps([Reader(), Pair()]))
    assert reader.size == 4 and not hasattr(reader, "file") and pair == (3, 1)

    class Settings(dict):
        def __getattr__(self, name):
            return self[name]
    settings = Settings()
    settings.a = 1
    pickle.loads(pickle.dumps(settings))

    pickle.dumps({{"f": lambda: 1}})

    def make():
        class Local: ...
        return Local()
    pickle.dumps(make())

    pickle.dumps(open("notes.txt"))

    pickle.dumps(os)

    pickle.dump(1, open("a.pkl", "w"))

    pickle.dump(1, "a.pkl")

    pickle.load(open("empty.pkl", "rb"))
"""
CHECKPOINTS = r"""
    model = nn.Sequential(nn.Linear(3, 4), nn.BatchNorm1d(4))
    optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
    torch.save({"model": model.state_dict(), "optimizer": optimizer.state_dict(), "epoch": 7}, "last.pt")
    saved = torch.load("last.pt", map_location="cpu")
    model.load_state_dict(saved["model"])
    optimizer.load_state_dict(saved["optimizer"])
    assert saved["epoch"] == 7 and saved["model"]["0.weight"].shape == (4, 3)

    torch.save({"model": 1}, pathlib.Path("last.pt"))
    torch.load("last.pt")["net"]

    ids = torch.arange(4)
    buffer = io.BytesIO()
    torch.save(ids, buffer)
    ids += 10
    buffer.seek(0)
    nn.Embedding(4, 2)(torch.load(buffer))

    with open("whole.pt", "wb") as f:
        torch.save(nn.Sequential(nn.Linear(3, 4)), f)
    assert torch.load("whole.pt", weights_only=False)(torch.zeros(2, 3)).shape == (2, 4)
    with torch.serialization.safe_globals([nn.Sequential, nn.Linear]):
        torch.load("whole.pt")

    torch.save(nn.Linear(3, 4), "whole.pt")
    torch.load("whole.pt")

    torch.save({"args": argparse.Namespace()}, "last.pt")
    torch.load("last.pt")

    torch.save(1, "checkpoints/last.pt")
"""
YAML = r"""
    config = yaml.safe_load(open("conf/a.yaml"))
    assert config == {"model": {"width": 8, "heads": 3}, "lr": "1e-4"}
    assert yaml.load(open("conf/a.yaml", "rb"), Loader=yaml.FullLoader) == config

    config = yaml.safe_load("a: &base {x: [1]}\nb: *base\nc: {<<: *base, y: 2}")
    assert config["a"] is config["b"] and config["c"] == {"x": [1], "y": 2} and yaml.safe_load("") is None

    with open("out.yaml", "w") as f:
        yaml.safe_dump({"b": (1, 2), "a": 1e-4}, f)
    assert list(yaml.safe_load(open("out.yaml")).items()) == [("a", 1e-4), ("b", [1, 2])]
    assert yaml.full_load(yaml.dump({"b": (1, 2)})) == {"b": (1, 2)}
    print("config:\n" + yaml.dump(argparse.Namespace()))

    yaml.safe_load(yaml.dump({"size": (1, 2)}))

    yaml.safe_dump({"path": pathlib.Path("a")})

    try:
        yaml.safe_load("a: [1")
    except yaml.YAMLError:
        pass

    yaml.safe_load("a: 1\n---\nb: 2")

    yaml.safe_load("a:\t1")

    yaml.safe_load("a: [1,, 2]")

    from yaml.loader import SafeLoader
    assert yaml.load("a: [1, null, ]\nb: {c, d: }\n~:\n-\n", SafeLoader)["b"] == {"c": None, "d": None}
"""


@pytest.mark.parametrize(
    "programs", [STREAMS, FOLDERS, PICKLES, CHECKPOINTS, YAML], ids=["streams", "folders", "pickles", "torch", "yaml"]
)
def test_agrees_with_cpython(repo, programs):
    assert not disagreements(paragraphs(programs), repo.root)
    assert not repo.git("status", "--porcelain", "--untracked-files=no")


def test_scalars_get_pyyamls_types(repo):
    draw = random.Random(0)
    pieces = ["1", "0", "12", "-", "+", ".", ".", "e", "e-", "E+", "_", ":", "x", "no", "inf"]
    words = sorted({"".join(draw.choices(pieces, k=draw.randint(1, 5))) for _ in range(1500)})
    lines = []
    for word in words:
        with contextlib.suppress(yaml.YAMLError, ValueError):
            value = yaml.safe_load(f"a: {word}")["a"]
            lines.append(f"check({word!r}, {value!r})")
    check = "def check(word, real):\n    ours = yaml.safe_load('a: ' + word)['a']\n"
    check += "    assert ours == real and type(ours) is type(real), word\ninf = float('inf')\n"
    [result] = reports(HEADER, [check + "\n".join(lines)], repo.root).values()
    assert (result["verdict"], result["diagnostics"]) == ("proved", [])


def test_a_failure_names_the_line_of_the_config(repo):
    program = "config = yaml.safe_load(pathlib.Path('conf/a.yaml').read_text())['model']\n"
    [result] = reports(HEADER, [program + "torch.zeros(config['width']).view(config['heads'], -1)"], repo.root).values()
    related = result["diagnostics"][0]["related"]
    assert [(one["path"], one["line"]) for one in related] == [
        ("conf/a.yaml", 2),
        ("conf/a.yaml", 3),
    ]


def test_a_change_to_a_file_that_the_program_reads_is_blamed(repo):
    repo.write("shapeproof.yaml", "scripts: [main.py]")
    repo.write("main.py", "import torch\ntorch.zeros(int(open('width.txt').read())).view(2, -1)\n")
    repo.write("width.txt", "8\n")
    repo.branch()
    repo.write("width.txt", "7\n")
    assert [found["location"]["path"] for found in repo.news()] == ["width.txt"]


@pytest.mark.parametrize(
    ("program", "verdict", "assumptions"),
    [
        ("open('corpus/a.txt').read().strip()", "proved", ["corpus is there when the job runs"]),
        ("assert os.path.isdir('images')", "proved", ["images is there when the job runs"]),
        ("if not os.path.exists('a.csv'):\n    raise SystemExit(1)", "proved", ["a.csv is there when the job runs"]),
        ("if os.path.exists('last.pt'):\n    1 / 0", "proved", ["last.pt does not exist"]),
        ("os.makedirs('/srv/runs/1', exist_ok=True)\nopen('/srv/runs/1/log', 'w')", "proved", []),
        ("open('local/log', 'w')", "proved", ["the folder local exists"]),
        ("open('log', 'a').write(f'{torch.rand(1).item():.3f}')", "proved", []),
        ("int(open('size.txt').read())", "unknown", None),
        ("yaml.safe_load(open('a.local.yaml'))['a']", "unknown", None),
        ("yaml.safe_load(open('/srv/a.yaml'))['a']", "unknown", None),
        ("open('labels/train.json').read()[0] == '['or 1 / 0", "unknown", None),
        ("assert os.listdir('images')[0] == 'a.png'", "unknown", None),
        ("os.listdir('data')[5]", "breaks", None),
        ("list(pathlib.Path('images').glob('*.png'))[0]", "proved", None),
        ("is_there = os.path.exists('a.csv')\nassert is_there", "unknown", None),
        ("os.environ['A_TEST_VARIABLE']", "unknown", None),
        ("os.system('make')\nassert open('made.yaml').read()", "unknown", None),
        ("os.system('echo 8 >notes.txt')\nint(open('notes.txt').read())", "unknown", None),
        ("os.system('rm -r conf')\nos.mkdir('conf')", "unknown", None),
        ("open('a', 'w')\nimport absent\nabsent.fill('a')\nint(open('a').read())", "unknown", None),
        ("f = open('a', 'w')\nf.write('1')\nint(open('a').read())", "unknown", None),
        ("pickle.load(open('call.pkl', 'rb'))", "unknown", None),
        ("yaml.safe_load('a: !include b.yaml')", "unknown", None),
        (
            "torch.save(nn.Linear(3, 4).state_dict(), 'a')\nnn.Linear(3, 5).load_state_dict(torch.load('a'))",
            "breaks",
            None,
        ),
    ],
)
def test_what_is_absent_or_not_known(repo, program, verdict, assumptions):
    [result] = reports(HEADER, [program], repo.root).values()
    assert result["verdict"] == verdict, json.dumps(result["diagnostics"])
    assert assumptions is None or result["assumptions"] == assumptions


SAVING = {
    """
    for epoch in range(100_000):
        if random.random() < 0.5:
            torch.save({"epoch": epoch}, out / "some.pt")
        torch.save(model.state_dict(), out / "last.pt")
        torch.save(model.state_dict(), os.path.join(out, f"{epoch}_{torch.rand(1).item():.3f}.pt"))
        torch.save(epoch, out / f"{torch.rand(1).item():.3f}.pt")
        with open(out / "log.txt", "a") as log:
            print(epoch, torch.rand(1).item(), file=log)
    assert torch.load(out / "last.pt")["weight"].shape == (4, 3) and open("notes.txt").read()
    """: "proved",
    """
    for step in range(100_000):
        if step % 5000 == 4999:
            torch.save(model.state_dict(), f"absent/{step}.pt")
    """: "breaks",
    """
    if random.random() < 0.5:
        torch.save(model.state_dict(), "best.pt")
    model.load_state_dict(torch.load("best.pt"))
    """: "breaks",
    """
    (out / "size").write_text("4")
    if random.random() < 0.5:
        (out / "size").write_text("5")
    torch.zeros(int((out / "size").read_text())).view(2, -1)
    """: "breaks",
}


def test_writes_in_branches_and_long_loops(repo):
    header = HEADER + "import random\nmodel, out = nn.Linear(3, 4), pathlib.Path('data')\n"
    results = reports(header, [textwrap.dedent(program) for program in SAVING], repo.root).values()
    assert [result["verdict"] for result in results] == list(SAVING.values())


def test_a_library_finds_its_own_files(repo, tmp_path):
    (tmp_path / "site/library").mkdir(parents=True)
    (tmp_path / "site/library/table.txt").touch()
    (tmp_path / "site/library/__init__.py").write_text("import os\nTABLE = os.path.dirname(__file__) + '/table.txt'\n")
    repo.write(
        "main.py", "import library, os\nassert [os.path.isfile(library.TABLE + end) for end in ('', '~')] == [1, 0]"
    )
    assert repo.check("main.py", "--python-path=../site")[1]["main.py"]["verdict"] == "proved"


def test_the_output_of_a_command_parses_as_expected(repo):
    program = """
        _, width = os.popen("stty size", "r").read().split()
        commit = subprocess.check_output(["git", "rev-parse", "HEAD"]).decode().strip()[:7]
        open("log", "w").write(f"{commit} {int(width) - 3}\\n")
        assert subprocess.run("true", capture_output=True, text=True).returncode == 0
    """
    [result] = reports(HEADER, [textwrap.dedent(program)], repo.root).values()
    assumed = ["the commands that the program starts succeed, and print what it expects"]
    assert (result["verdict"], result["assumptions"]) == ("proved", assumed)
