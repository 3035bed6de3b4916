"""What a job's diagnostics say of the cause, and that their fixes work in real PyTorch."""

import json
import re
import subprocess
import sys
from textwrap import dedent

import pytest

from tests.support.repository import Repository
from tools.checker import run

TRAIN = """\
import argparse
import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

parser = argparse.ArgumentParser()
parser.add_argument("-b", "--batch-size", type=int, default=20)
parser.add_argument("--features", type=int, default=8)
args = parser.parse_args()
data = TensorDataset(torch.randn(101, args.features), torch.randint(2, (101,)))
model = nn.Sequential(nn.Linear(8, 16), nn.BatchNorm1d(16), nn.Linear(16, 2))
for x, y in DataLoader(data, batch_size=args.batch_size, shuffle=True):
    nn.functional.cross_entropy(model(x), y).backward()
"""
HEADS = "import torch\ntorch.nn.MultiheadAttention(width, heads)\n"


@pytest.fixture
def repo(tmp_path):
    return Repository(tmp_path / "repo")


def write(repo, files):
    for name, text in files.items():
        repo.write(name, dedent(text))
    repo.branch()


def report(repo, command, *options):
    done = run("check", "--format", "json", *options, "--", *command.split(), cwd=repo.root)
    assert done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout)["files"][0]


def finding(repo, command, *options):
    (found,) = report(repo, command, *options)["diagnostics"]
    return found


def fixes(found):
    return [fix["message"] for fix in ([found["fix"], *found.get("other_fixes", [])] if "fix" in found else [])]


def blamed(found):
    return [(one["message"], one.get("path"), one.get("line")) for one in found["related"]]


def test_the_last_batch_is_named_with_its_numbers_and_two_fixes(repo):
    write(repo, {"train.py": TRAIN})
    found = finding(repo, "python train.py --batch-size=10")
    assert found["because"] == "101 samples in batches of 10 (--batch-size) leave a last batch of 1 in each epoch"
    assert fixes(found) == ["pass drop_last=True to the DataLoader at train.py:12", "use --batch-size=11"]
    assert ("--batch-size=10", None, None) in blamed(found)
    assert (found["location"]["line"], found["stack"]) == (13, [])
    text = run("check", "--", "python", "train.py", "-b", "10", cwd=repo.root).stdout
    assert "or use -b 11 (checked)" in text
    assert "in 1..64, it works unless it divides 100" in text


def test_an_options_default_is_blamed_on_its_line(repo):
    write(repo, {"train.py": TRAIN})
    found = finding(repo, "python train.py")
    assert blamed(found)[0] == ("--batch-size defaults to 20", "train.py", 7)
    assert found["other_fixes"][0]["command"] == ["python", "train.py", "--batch-size", "21"]


def test_the_fixes_run_in_pytorch(repo):
    write(repo, {"train.py": TRAIN, "dropping.py": TRAIN.replace("shuffle=True", "shuffle=True, drop_last=True")})
    mended = [finding(repo, "python train.py" + words)["other_fixes"][0]["command"] for words in ("", " -b 2")]
    mended += [finding(repo, "python train.py -b 8 --features 9")["fix"]["command"], ["python", "dropping.py"]]
    driver = "import runpy, sys\nfor words in %r:\n    sys.argv = words[1:]\n    runpy.run_path(words[1])\n"
    subprocess.run([sys.executable, "-c", driver % mended], cwd=repo.root, check=True)


@pytest.mark.parametrize(
    ("call", "is_offered"),
    [
        ("DataLoader(data, args.batch_size, drop_last=False)", True),
        ("torch.utils.data.DataLoader(\n    data,\n    args.batch_size,  # (\n)", True),
        ("DataLoader(data, args.batch_size, drop_last=args.features < 0)", False),
        ("DataLoader(data, args.batch_size, **{'drop_last': False})", False),
    ],
)
def test_drop_last_is_offered_only_where_the_edit_works(repo, call, is_offered):
    write(repo, {"train.py": TRAIN.replace("DataLoader(data, batch_size=args.batch_size, shuffle=True)", call)})
    found = finding(repo, "python train.py")
    assert "last batch of 1" in found["because"]
    assert (found["fix"]["key"] == "drop_last") == is_offered


def test_the_only_batch_is_not_dropped(repo):
    write(repo, {"train.py": TRAIN.replace("model(x)", "model(x.view(args.batch_size, 8))")})
    found = finding(repo, "python train.py -b 120")
    assert "first and last batch of 101" in found["because"]
    assert fixes(found)[0] == "use -b 101"


def test_a_failure_of_every_batch_is_not_put_down_to_the_last(repo):
    write(repo, {"train.py": TRAIN})
    found = finding(repo, "python train.py -b 8 --features 9")
    assert "because" not in found
    assert fixes(found) == ["use --features 8", "give Linear 9 in place of 8 at train.py:11"]


def test_a_layer_is_given_the_width_of_the_one_before(repo):
    model = "import torch\nfrom torch import nn\nnet = nn.Sequential(\nnn.Conv2d(3, 16, 5),\nnn.Flatten(),\n"
    write(repo, {"train.py": model + "nn.Linear(16 * 5 * 5, 10))\nnet(torch.zeros(2, 3, 12, 12))\n"})
    assert fixes(finding(repo, "python train.py"))[0] == "give Linear 1024 in place of 16 * 5 * 5 at train.py:6"


@pytest.mark.parametrize(
    ("name", "text", "reading", "line"),
    [
        ("c.yaml", "# sizes\nheads: 7\n", "import yaml\nheads = yaml.safe_load(open('c.yaml'))['heads']\n", 2),
        ("c.json", '{\n"a": 1,\n"heads": 7}', "import json\nheads = json.load(open('c.json'))['heads']\n", 3),
        ("c.py", "a = 1\n\n\nheads = 7\n", "exec(open('c.py').read())\n", 4),
        ("c.py", "class Sizes:\n    heads: int = 7\n", "import c\nheads = c.Sizes().heads\n", 2),
    ],
)
def test_a_size_keeps_its_line_through_a_config(repo, name, text, reading, line):
    write(repo, {name: text, "train.py": reading + "width = 64\n" + HEADS})
    found = finding(repo, "python train.py")
    assert ("heads = 7", name, line) in blamed(found)
    assert fixes(found)[0] == f"set heads to 8 at {name}:{line}"
    assert found["location"]["path"] == "train.py"


@pytest.mark.parametrize(
    ("reading", "word", "fix"),
    [
        ("width = ast.literal_eval(sys.argv[1].split('=')[1])", "--width=65", "use --width=64"),
        ("exec(sys.argv[1])", "width=65", "use width=64"),
        ("width = json.loads(sys.argv[1])[1]", "[3,65]", "use [3,64] in place of [3,65]"),
    ],
)
def test_a_size_keeps_its_word_through_text(repo, reading, word, fix):
    write(repo, {"train.py": f"import ast, json, sys\n{reading}\nheads = 8\n{HEADS}"})
    assert fixes(finding(repo, f"python train.py {word}"))[0] == fix


def test_a_word_is_blamed_in_its_shell_script(repo):
    write(repo, {"train.py": TRAIN, "run.sh": "SIZE=10\npython train.py \\\n  --batch-size $SIZE\n"})
    assert blamed(finding(repo, "bash run.sh"))[0] == ("--batch-size 10", "run.sh", 1)


def test_a_fix_that_leaves_an_error_is_not_offered(repo):
    write(repo, {"train.py": TRAIN + "raise ValueError\n"})
    assert fixes(finding(repo, "python train.py")) == []


def test_a_fix_says_if_the_rest_of_the_job_is_unknown(repo):
    write(repo, {"train.py": TRAIN + "import absent\nabsent.finish(model)\n"})
    assert finding(repo, "python train.py")["fix"]["partly_checked"]


def test_fix_writes_nothing_for_a_job(repo):
    reading = "import yaml\nheads = yaml.safe_load(open('c.yaml'))['heads']\nwidth = 64\n"
    write(repo, {"c.yaml": "heads: 7\n", "train.py": reading + HEADS})
    done = run("check", "--fix", "--", "python", "train.py", cwd=repo.root)
    assert (done.returncode, repo.git("status", "--porcelain")) == (1, "")
    assert "--fix left it" in done.stdout


def test_a_private_config_is_not_quoted(repo):
    reading = "import json\nheads = [*json.load(open('c.json')).values()][0]\nwidth = 64\n"
    write(repo, {".gitignore": "c.json\n", "c.json": '{"hunter2": 7}', "train.py": reading + HEADS})
    assert "hunter2" not in json.dumps(report(repo, "python train.py"))


@pytest.mark.parametrize(("count", "pair"), [(6, "samples 0 and 1"), (600, r"samples \d+ and \d+")])
def test_the_samples_that_cannot_be_collated_are_named(repo, count, pair):
    program = f"""\
        import torch
        class Clips:
            def __len__(self):
                return {count}
            def __getitem__(self, index):
                return torch.zeros(5 + index % 2), 0
        for clips, labels in torch.utils.data.DataLoader(Clips(), batch_size=2):
            pass
        """
    write(repo, {"train.py": program})
    assert re.search(pair + " of the dataset cannot be collated", finding(repo, "python train.py")["help"][0])


def test_unknown_says_how_much_was_checked_and_what_to_do(repo):
    program = "import absent, torch\nx = torch.zeros(3).exp()\nfor y in absent.load():\n    x = x + y\n    x.sum()\n"
    write(repo, {"train.py": program})
    result = report(repo, "python train.py")
    assert result["checked"] == {
        "operations": 2,
        "lines": 1,
        "skipped": [{"path": "train.py", "line": 3, "end_line": 5}],
    }
    assert "effects" in result["diagnostics"][0]["help"][-1]
    assert "checked 2 tensor operations on 1 line" in run("check", "--", "python", "train.py", cwd=repo.root).stdout


def test_a_size_that_data_decides_has_a_letter_and_a_place(repo):
    write(repo, {"train.py": "import torch\nx = torch.randn(9)\nkept = x[x > 0]\nkept + torch.zeros(4)\n"})
    found = finding(repo, "python train.py")
    assert not re.search(r"\?\d", json.dumps(found))
    assert re.match(r"n is a number that is .*train\.py:3", found["help"][0])


def test_a_job_is_replayed_and_never_started(repo):
    write(repo, {"train.py": "open('started', 'w')\n" + TRAIN})
    refused = finding(repo, "python train.py", "--confirm-with", sys.executable)["confirmation"]
    assert (refused["status"], (repo.root / "started").exists()) == ("unavailable", False)
    assert "does not start a job" in refused["message"]
    confirmed = finding(repo, "python train.py", "--confirm", "--device", "cpu")["confirmation"]
    assert (confirmed["status"], confirmed["control"]) == ("confirmed", True)
