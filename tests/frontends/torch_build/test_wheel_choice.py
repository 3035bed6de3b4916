"""The choice of a wheel against pip's resolver, and markers against `packaging`. The wheels are empty stand-ins."""

import json
import os
import random
import subprocess
import sys
import zipfile

import pytest
from packaging.markers import Marker

from tools.checker import ROOT, run

PLATFORMS = {"x86_64": "A100", "aarch64": "GH200"}


def rows(name):
    lines = (ROOT / "frontends/torch_build/data" / name).read_text().splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]


def publish(index, package, version, pythons, machine, requires=""):
    first, last = (int(python[2:]) for python in pythons.split("-"))
    tags = ".".join(f"cp3{minor}" for minor in range(first, last + 1))
    name = f"{package}-{version}-{tags}-none-manylinux2014_{machine}.whl"
    folder = index / package
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(folder / name, "w") as wheel:
        info = f"{package}-{version}.dist-info"
        wheel.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {package}\nVersion: {version}\n{requires}")
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr(f"{info}/RECORD", "")
    with (folder / "index.html").open("a") as page:
        page.write(f'<a href="{name}">{name}</a>\n')


def publish_tables(root):
    """A default index and one for each variant, with what the tables are certain of. Returns the default variants."""
    defaults = {}
    for series, last, *columns in rows("releases.tsv"):
        for machine, (default, pythons) in zip(PLATFORMS, (columns[0:2], columns[2:4]), strict=True):
            variants = ["cpu", *(row[2] for row in rows("builds.tsv") if row[:2] == [series, machine])]
            for version in (f"{series}.{patch}" for patch in range(int(last) + 1)):
                defaults[version, machine] = default
                indexes = {root / "default": ""} | {
                    root / "pytorch/whl" / v: f"+{v}" for v in variants if v in VARIANTS
                }
                for index, suffix in indexes.items():
                    publish(index, "torch", version + suffix, pythons, machine)
                    for package, release, _, torch, tags, _ in (row for row in COMPANIONS if row[2] == version):
                        requires = f"Requires-Dist: torch{torch.strip('*')}\n"
                        publish(index, package, release + suffix, tags, machine, requires)
    return defaults


COMPANIONS = rows("companions.tsv")
VARIANTS = ["cpu", "cu113", "cu118", "cu128"]


def random_lines(rng, root):
    """What is near one release, so that most of it can be met."""
    series = rng.choice(rows("releases.tsv")[2:17])[0]
    lines = [f"torch{rng.choice(['', '>=1.11', f'<={series}', f'~={series}.0', f'!={series}.*,<2.9'])}"]
    for package, release, built_with, *_ in COMPANIONS:
        if built_with == f"{series}.0" and rng.random() < 0.5:
            lines.append(package + rng.choice(["", f"=={release}", f"<={release}"]))
    for _ in range(rng.randrange(3)):
        option = rng.choice(["-i", "--extra-index-url", "--extra-index-url"])
        lines.append(f"{option} {(root / 'pytorch/whl' / rng.choice(VARIANTS)).as_uri()}")
    rng.shuffle(lines)
    return lines


@pytest.fixture(scope="module")
def indexes(tmp_path_factory):
    root = tmp_path_factory.mktemp("indexes")
    return root, publish_tables(root)


@pytest.mark.parametrize("seed", range(int(os.environ.get("SHAPEPROOF_PIP_CASES", "8"))))
def test_the_wheel_is_the_one_that_pip_picks(seed, indexes, tmp_path):
    root, defaults = indexes
    rng = random.Random(seed)
    machine, python = rng.choice(["x86_64"] * 3 + ["aarch64"]), rng.choice(["3.8", "3.9", "3.10", "3.10", "3.12"])
    lines = random_lines(rng, root)
    cut = rng.randint(1, len(lines))
    (tmp_path / "requirements.txt").write_text("\n".join([*lines[:cut], f"{rng.choice(['-r', '-c'])} more.txt"]))
    (tmp_path / "more.txt").write_text("\n".join(lines[cut:]))
    (tmp_path / ".python-version").write_text(python)
    command = [sys.executable, "-m", "pip", "--isolated", "--disable-pip-version-check", "install", "--quiet"]
    command += ["--dry-run", "--report=-", "--ignore-installed", "--target=unused", "--only-binary=:all:"]
    command += [f"--python-version={python}", f"--platform=manylinux2014_{machine}", "--no-cache-dir"]
    command += ["--index-url", (root / "default").as_uri(), "-r", "requirements.txt"]
    pip = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    done = run("check", "requirements.txt", "--format=json", f"--gpu={PLATFORMS[machine]}", cwd=tmp_path)
    (result,) = json.loads(done.stdout)["files"]
    if pip.returncode != 0:
        assert "ResolutionImpossible" in pip.stderr or "No matching distribution" in pip.stderr
        assert result["verdict"] == "unknown", lines
        return
    versions = {item["metadata"]["name"]: item["metadata"]["version"] for item in json.loads(pip.stdout)["install"]}
    if "torch" not in versions:
        assert result["verdict"] == "skipped", lines
        return
    wheel = (
        versions["torch"] if "+" in versions["torch"] else f"{versions['torch']}+{defaults[versions['torch'], machine]}"
    )
    assert result["scope"].split()[1] == wheel, lines


def random_marker(rng, depth=0):
    if depth < 2 and rng.random() < 0.6:
        marker = f"{random_marker(rng, depth + 1)} {rng.choice(['and', 'or'])} {random_marker(rng, depth + 1)}"
        return rng.choice([marker, f"({marker})"])
    order = rng.choice(["==", "!=", "<", "<=", ">", ">="])
    equality = rng.choice(["==", "!="])
    return rng.choice(
        [
            f"python_version {order} '3.{rng.randint(8, 12)}'",
            f'"3.{rng.randint(8, 12)}"{order}python_version',
            f"python_full_version {equality} '3.{rng.randint(8, 12)}.*'",
            f"python_full_version {rng.choice(['<', '>='])} '3.{rng.randint(8, 12)}'",
            f"sys_platform {equality} '{rng.choice(['linux', 'darwin', 'Linux'])}'",
            f"platform_system {equality} 'Linux'",
            f"platform_machine {rng.choice([equality, 'in', 'not in'])} '{rng.choice(['aarch64', 'x86_64 AMD64'])}'",
            f"'linux' {rng.choice(['in', 'not in'])} sys_platform",
        ]
    )


@pytest.mark.parametrize("machine", PLATFORMS)
def test_markers_agree_with_packaging(machine, tmp_path):
    rng = random.Random(machine)
    markers = {f"requirements-{n}.txt": random_marker(rng) for n in range(150)}
    for name, marker in markers.items():
        (tmp_path / name).write_text(f"torch==2.4.1+cpu; {marker}")
    (tmp_path / ".python-version").write_text("3.10")
    host = {"python_version": "3.10", "python_full_version": "3.10.4", "platform_machine": machine}
    host |= {"sys_platform": "linux", "platform_system": "Linux"}
    files = json.loads(run("check", "--format=json", f"--gpu={PLATFORMS[machine]}", cwd=tmp_path).stdout)["files"]
    expected = {name: "breaks" for name, marker in markers.items() if Marker(marker).evaluate(host)}
    assert {file["path"]: file["verdict"] for file in files} == expected
