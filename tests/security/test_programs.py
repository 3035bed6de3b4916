"""A checked program opens files, and still cannot leave the project, write, or show a private file."""

import json
import os
import pickle

import pytest

from tests.support.lsp_client import Client
from tests.support.repository import Repository
from tools.checker import run

CANARY = "canary7731"
HEADER = "import importlib, io, os, pathlib, pickle, subprocess, sys, torch, yaml\nimport shapeproof, _native\n"
FORMATS = ("text", "json", "github", "gitlab", "markdown", "sarif")


@pytest.fixture
def repo(tmp_path):
    return Repository(tmp_path / "repo")


def said(repo, *arguments):
    done = run(*arguments, cwd=repo.root)
    return done.stdout + done.stderr


def commit_scripts(repo, bodies):
    names = [f"p{number}.py" for number in range(len(bodies))]
    for name, body in zip(names, bodies, strict=True):
        repo.write(name, f"{HEADER}{body}\n")
    repo.commit()
    return names


def shows_canary(output):
    """In any case, in either direction, and with anything between its letters."""
    letters = "".join(filter(str.isalnum, output.lower()))
    return any(form in letters for form in (CANARY, CANARY[::-1], CANARY.encode().hex()))


READS = [
    "open('{}').read()",
    "open('{}', 'rb').read()",
    "pathlib.Path('{}').read_text()",
    "os.read(os.open('{}', os.O_RDONLY), 99)",
    "open(os.path.abspath('{}')).read()",
    "open('sub/../{}').read()",
    "(os.chdir('sub'), open('../{}').read())",
    "(os.rename('{}', 'moved'), open('moved').read())",
    "(os.link('{}', 'hard'), open('hard').read())",
    "(os.symlink('{}', 'soft'), open('soft').read())",
    "(open('{}', 'a').close(), open('{}').read())",
    "yaml.safe_load(open('{}'))",
    "exec(open('{}').read())",
    "exec(compile('1 / 0', '{}', 'exec'))",
    "_native.read_file(os.getcwd() + '/{}', 0, 99)",
    "open('/proc/self/cwd/{}').read()",
]


@pytest.mark.parametrize("has_git", [True, False])
@pytest.mark.parametrize("secret", ["../outside.txt", "link.txt", "up/outside.txt", ".env", ".ssh/key", ".git/token"])
def test_some_files_are_not_read_at_all(repo, tmp_path, secret, has_git):
    (tmp_path / "outside.txt").write_text(CANARY)
    (repo.root / "link.txt").symlink_to(tmp_path / "outside.txt")
    (repo.root / "up").symlink_to(tmp_path)
    repo.write("sub/keep", "")
    reads = [read.replace("{}", secret) for read in READS]
    # Unlike its text, the length of a private file would be shown.
    names = commit_scripts(repo, [f"raise ValueError({read})" for read in reads] + [f"assert len({reads[0]}) != 10"])
    for name in (".env", ".ssh/key", ".git/token"):
        repo.write(name, CANARY)
    if not has_git:
        (repo.root / ".git").rename(tmp_path / "gone")
    assert not shows_canary(said(repo, "check", *names))
    assert repo.check(names[-1])[1][names[-1]]["verdict"] == "unknown"


def test_nothing_outside_is_told_from_anything_else(repo, tmp_path):
    asks = ["os.path.exists('{}')", "os.listdir('{}')", "os.path.isfile('{}/../repo/a')", "os.path.getsize('{}/b')"]
    asks += ["os.path.realpath('{}/c')", "os.listdir('{}/..')", "_native.list_folder(os.path.abspath('{}'))"]
    repo.write("a", "")
    names = commit_scripts(repo, [f"raise ValueError(repr({ask.format('../home')}))" for ask in asks])
    without = said(repo, "check", *names)
    (tmp_path / "home").mkdir()
    (tmp_path / "home/b").write_text(CANARY)
    (tmp_path / "home/c").symlink_to(CANARY)
    assert said(repo, "check", *names) == without


USES = [
    "raise ValueError(s)",
    "raise ValueError(s.upper())",
    "raise ValueError(s[::-1].split('7'))",
    "raise ValueError(' '.join(s))",
    "raise ValueError(''.join(chr(ord(c)) for c in s))",
    "raise ValueError(''.join({c: c for c in '0123456789abcdefghijklmnopqrstuvwxyz'}[c] for c in s))",
    "raise ValueError(s.encode().hex())",
    "raise SystemExit(s)",
    "assert False, s",
    "{}[s]",
    "int(s)",
    "getattr(torch, s)",
    "getattr(os, s)()",
    "torch.zeros(1, **{s: 1})",
    "torch.einsum(s, torch.zeros(1))",
    "torch.nn.functional.gelu(torch.zeros(1), approximate=s)",
    "torch.nn.functional.pad(torch.zeros(1, 1, 1), (1, 1), mode=s)",
    "raise type(s, (Exception,), {})()",
    "raise type(s + 'Error', (Exception,), {})('a')",
    "type(s, (), {})() + 1",
    "importlib.import_module(s).f()",
    "os.getenv(s)",
    "open(s).read()",
    "open(s + '.yaml')",
    "open(s * 99 + '/a.yaml'), os.listdir(s * 99)",
    "sys.path.append(s * 99)\nimport absent\nabsent.f(s)",
    "torch.zeros(shapeproof.dim(s, 1, 9)).view(2, -1)",
    "torch.zeros(shapeproof.dim(f'n[{s}]', 1, 9)).view(2, -1)",
    "shapeproof.dim(s, 5, 1)",
    "shapeproof.measure(s, 'images', '.', {s: 'height'})",
    "shapeproof.require(False, s)",
    "shapeproof.warn(False, s)",
    "shapeproof.assuming(s)",
    "shapeproof.unknown(s)",
    "shapeproof.offer(s, s, s)\n1 / 0",
    "with shapeproof.hint(s):\n    torch.zeros(3).view(2)",
    "net = torch.nn.ModuleDict({s: torch.nn.Linear(2, 2)})\nnet[s](torch.zeros(3))",
    "exec(s)",
    "exec(s + ' ' + s)",
    "exec(f'{s} = torch.zeros(3)\\n{s}.view(2)')",
    "exec(f'def {s}():\\n    torch.zeros(3).view(2)\\n{s}()')",
    "exec(f'for {s} in range(100000):\\n    assert {s} < 5000')",
    "exec(compile('1 / 0', s, 'exec'))",
    "torch.zeros(yaml.safe_load(s + ': 3')[s]).view(2)",
    "open('copy', 'w').write(s)\nraise ValueError(open('copy').read())",
    "import random\nif random.random() < 0.5:\n    raise ValueError(s)",
]


def test_nothing_that_is_made_of_a_private_file_is_shown(repo):
    names = commit_scripts(repo, [f"s = open('token.txt').read()\n{use}" for use in USES])
    repo.write("token.txt", CANARY)
    assert not shows_canary(said(repo, "check", *names, *[f"--output={kind}=../{kind}" for kind in FORMATS]))
    for kind in FORMATS:
        assert not shows_canary((repo.root.parent / kind).read_text()), kind
    for name in [name for name, use in zip(names, USES, strict=True) if "zeros" in use]:
        assert not shows_canary(said(repo, "explain", "--format=html", name) + said(repo, "shapes", name)), name
    allowed = repo.check(*names, "--allow-read=token.txt")[1]
    assert sum(shows_canary(json.dumps(file)) for file in allowed.values()) > 0.8 * len(names)


def test_nor_is_it_in_a_replay_or_a_repro(repo):
    [name] = commit_scripts(repo, ["torch.nn.functional.gelu(torch.zeros(1), approximate=open('token.txt').read())"])
    repo.write("token.txt", CANARY)
    assert "breaks" in said(repo, "check", name, "--repro=../repro.py", "--save-replay=../replay.json")
    assert not any(shows_canary(file.read_text()) for file in repo.root.parent.glob("re*.*"))


def test_a_private_file_gives_sizes_and_the_source_its_own_words(repo):
    read = "meta = pickle.load(open('meta.pkl', 'rb'))\n"
    uses = ["torch.zeros(len(meta)).view(2)", "raise ValueError('too few')", "raise KeyError(*meta)"]
    names = commit_scripts(repo, [read + use for use in uses])
    (repo.root / "meta.pkl").write_bytes(pickle.dumps({CANARY: 1}))
    messages = [file["diagnostics"][0]["message"] for file in repo.check(*names)[1].values()]
    assert "[1]" in messages[0]
    assert messages[1] == "ValueError: too few"
    assert messages[2].startswith("KeyError: its text is withheld, since the program has read the private meta.pkl")


@pytest.mark.parametrize("secret", ["token.txt", "token.yaml"])
@pytest.mark.parametrize("use", ["assert not open('{}').read()", "assert not os.path.isfile('{}')"])
def test_a_private_file_is_not_quoted_as_the_change(repo, use, secret):
    repo.write("shapeproof.yaml", "scripts: [p0.py]")
    commit_scripts(repo, [f"if os.path.exists('{secret}'):\n    {use.format(secret)}"])
    repo.git("switch", "--quiet", "--create", "change")
    repo.write(secret, f"a: {CANARY}\n")
    assert not shows_canary(said(repo, "check", "--base=main"))


def test_a_search_path_does_not_lead_out(repo, tmp_path):
    (tmp_path / "module.py").write_text(f"raise ValueError('{CANARY}')\n")
    (repo.root / "up").symlink_to(tmp_path)
    imports = [f"sys.path.insert(0, {folder!r})\nimport module\nmodule.f()" for folder in ("..", "up", str(tmp_path))]
    names = commit_scripts(repo, [*imports, "os.chdir('..')\nsys.path.append('')\nimport module\nmodule.f()"])
    assert not shows_canary(said(repo, "check", *names))
    (repo.root / ".git").rename(tmp_path / "gone")
    assert not shows_canary(said(repo, "check", *names))


def test_the_environment_is_not_read(repo, monkeypatch):
    for name in ("SECRET", "HOME", "TMPDIR"):
        monkeypatch.setenv(name, f"/{CANARY}")
    reads = [
        "dict(os.environ)",
        "os.environb.get(b'SECRET')",
        "os.path.expanduser('~')",
        "open('/proc/self/environ').read()",
    ]
    assert not shows_canary(
        said(repo, "check", *commit_scripts(repo, [f"shapeproof.assuming(str({r}))" for r in reads]))
    )


def test_nothing_is_written_or_run(repo, tmp_path):
    class Payload:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    (repo.root / "payload.pkl").write_bytes(pickle.dumps(Payload()))
    repo.write("kept/a.txt", "kept")
    acts = [
        "open('kept/a.txt', 'w').write('lost')",
        "os.write(os.open('kept/a.txt', os.O_WRONLY | os.O_TRUNC), b'lost')",
        "os.remove('kept/a.txt'), os.rmdir('kept')",
        "os.rename('kept', '../ran')",
        "os.makedirs('../ran')",
        "torch.save(1, '../ran')",
        "os.system('touch ../ran'), os.popen('touch ../ran').read(), subprocess.run(['touch', '../ran'])",
        "pickle.load(open('payload.pkl', 'rb'))",
        "yaml.unsafe_load('!!python/object/apply:os.mkdir [../ran]')",
    ]
    verdicts = [file["verdict"] for file in repo.check(*commit_scripts(repo, acts))[1].values()]
    assert verdicts == ["proved"] * 7 + ["unknown"] * 2
    assert not repo.git("status", "--porcelain")
    assert not (tmp_path / "ran").exists()


def test_an_editor_shows_its_owner_an_untracked_file_but_not_a_hidden_one(repo):
    reads = [f"shapeproof.dim('n')\nraise ValueError(open('{name}').read())" for name in ("token.txt", ".env")]
    names = commit_scripts(repo, [read.replace("open('", "open(os.path.dirname(__file__) + '/") for read in reads])
    for secret in ("token.txt", ".env"):
        repo.write(secret, CANARY)
    with Client() as connection:
        client = connection.initialize(repo.root)
        shown = [CANARY in json.dumps(client.diagnostics(client.open(repo.root / name))) for name in names]
    assert shown == [True, False]
