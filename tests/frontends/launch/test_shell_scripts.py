"""A shell script starts the same jobs as under bash."""

import json
import subprocess

import pytest

from tests.support.repository import Repository
from tools.checker import run

SHOW = "import os, sys\nraise ValueError([sys.argv[1:], os.environ.get('SIZE'), os.path.basename(os.getcwd())])\n"
PYTHON = """#!/bin/bash
shift; printf '%s\\0' "$@" "${SIZE-None}" "${PWD##*/}" >> "$LOG"; echo >> "$LOG"
"""
SCRIPTS = [
    'set -eu\nN=${1:-8} M=${3:-"a b"}\npython show.py \\\n  --n "$N" $M "$M" ${M}c # "$2"\n',
    """A=x; python show.py a$A'_'$A "$A'" \\$A '$A' "\\"\\n" "" a\\ b a#b $9 "$9" $# "$@" "<$*>" $@ $0""",
    "export SIZE=3\npython show.py\nSIZE=4 python show.py\nunset SIZE\nSIZE=5\npython show.py\nexport SIZE\n"
    "python show.py",
    "for n in 1 '2 3' {4..5} $(seq 6 7); do\n  for m in a; do python show.py $n$m; done\ndone",
    'n=6; python show.py $((n * 2 + 1)) $(( ($n - 8) / 3 )) $((${n} % 4)) "$((n))"',
    'args=(\n  --a "1 2"  # why\n  $1\n)\nargs+=(z)\ni=1\npython show.py "${args[@]}" ${args[$i]} $args',
    'A=1; A+=2; B="--x $A"; B="$B --y"; python show.py $B ${C:=new} $C ${A:+set} ${D:+unset} ${D-none}',
    'if [ -z "$3" ]; then python show.py a; else python show.py b; fi\n[ $# -gt 5 ] && exit 1\npython show.py c',
    'if [[ $1 == two ]]; then python show.py a\nelif test "$1" != one; then python show.py b\n'
    "else python show.py c; fi",
    "if [ ! -d logs ]; then mkdir logs; fi\nnohup python show.py a >logs/a 2>&1 &\nwait\npython show.py b 2>&1 | cat",
    '(cd sub && python show.py a)\npython show.py b\ncd "$(dirname "$0")/sub" || exit\npython show.py c',
    'HERE=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)\npython "$HERE/show.py" `basename a/b`',
    'source sub/settings.sh\npython show.py $W\nSIZE=2 bash sub/inner.sh "$W 1"\nshift\npython show.py "$@"\n'
    "exit\npython show.py",
]


@pytest.fixture
def project(tmp_path):
    repository = Repository(tmp_path / "project")
    repository.write("show.py", SHOW)
    repository.write("sub/show.py", SHOW)
    repository.write("sub/settings.sh", "W=5\n")
    repository.write("sub/inner.sh", 'python show.py "$1" "${W:-unexported}"\n')
    return repository.root


def checked(project, script, *options):
    (project / "run.sh").write_bytes(script if isinstance(script, bytes) else script.encode())
    return run("check", "--format=json", *options, "--", "bash", "run.sh", "one", "t wo", cwd=project)


def started_by_bash(project):
    folder = project.parent
    (folder / "python").write_text(PYTHON)
    (folder / "python").chmod(0o755)
    environment = {"PATH": f"{folder}:/usr/bin:/bin", "LOG": str(folder / "log")}
    subprocess.run(["bash", "run.sh", "one", "t wo"], cwd=project, env=environment, check=True)
    lines = dict.fromkeys((folder / "log").read_text().splitlines())
    starts = [line.split("\0")[:-1] for line in lines]
    return [f"ValueError: {[words, None if size == 'None' else size, here]}" for *words, size, here in starts]


@pytest.mark.parametrize("script", SCRIPTS)
def test_jobs_get_the_words_that_bash_gives_them(project, script):
    done = checked(project, script)
    found = [job["diagnostics"][0]["message"] for job in json.loads(done.stdout)["files"]]
    assert found == started_by_bash(project)


def test_a_script_saved_on_windows(project):
    done = checked(project, b"\xef\xbb\xbfN=1\r\npython show.py \\\r\n $N\r\n")
    assert json.loads(done.stdout)["files"][0]["command"] == ["python", "show.py", "1"]


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("python show.py $SLURM_JOB_ID", "$SLURM_JOB_ID at run.sh:1 is not set"),
        ("N=$(nproc)\npython show.py $N", "$(nproc) at run.sh:1 is not followed"),
        ("python show.py *.txt", "is a pattern"),
        ("python show.py ${1%.*}", "is not followed"),
        ("N=1\nif [ -f absent ]; then N=2; fi\npython show.py $N", "course from run.sh:2"),
        ("which nvcc && python show.py", "course from run.sh:1"),
    ],
)
def test_what_the_text_does_not_decide_is_unknown(project, script, reason):
    [job] = json.loads(checked(project, script).stdout)["files"]
    assert job["verdict"] == "unknown"
    assert reason in job["diagnostics"][0]["message"]


def test_an_earlier_command_may_make_a_file(project):
    (project / "reads.py").write_text("open('made.yaml')\n")
    scripts = ("python reads.py", "cp a.yaml made.yaml\npython reads.py")
    assert [checked(project, script).returncode for script in scripts] == [1, 0]


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("echo\nwhile true; do :; done", "run.sh: line 2: 'while' is not followed"),
        ("f() { :; }", "a shell function"),
        ("cat <<END\nEND", "here-document"),
        ("\npython 'show.py", "line 2: a quote is never closed"),
        ("if true; then python show.py", "expected 'fi'"),
        ("python show.py ${3:?}", "needs $3"),
        ("echo done", "starts no Python script"),
        ("bash run.sh", "too deeply"),
        ("(" * 10_000, "too deeply"),
        ("A=x\nfor i in {1..99}; do A=$A$A; done", "too long"),
        ("for i in {1..999999999}; do :; done", "too long"),
        ("for i in {1..300}; do python show.py $i; done", "over 256 jobs"),
    ],
)
def test_a_script_that_cannot_be_followed_is_refused(project, script, cause):
    done = checked(project, script)
    assert done.returncode == 2
    assert cause in done.stderr


def test_a_script_cannot_read_what_is_private(project):
    (project / ".gitignore").write_text(".env\nsecret.sh\n")
    for name in (".env", "secret.sh", "../outside.sh"):
        (project / name).write_text("TOKEN=sesame\n")
        done = checked(project, f"source {name}\npython show.py $TOKEN")
        assert "sesame" not in done.stdout + done.stderr
        assert json.loads(done.stdout)["files"][0]["verdict"] == "unknown"
