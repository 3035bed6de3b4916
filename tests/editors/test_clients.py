"""What is under editors/: Neovim as a real client of the server, and the VS Code extension's package."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest

from tools.checker import BINARY, ROOT

EDITORS = ROOT / "editors"


def output_of(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def use_neovim(config, home):
    """What neovim_user.lua saw. The shipped configuration finds the program on PATH."""
    environment = {"HOME": str(home), "PATH": f"{BINARY.parent}{os.pathsep}{os.defpath}"}
    neovim, script = Path(sys.executable).with_name("nvim"), Path(__file__).with_name("neovim_user.lua")
    return json.loads(
        output_of(neovim, "--clean", "--headless", "-l", script, EDITORS / "neovim", config, env=environment, cwd=home)
    )


def test_neovim_shows_explains_and_fixes_a_config(tmp_path):
    project = tmp_path / "voix d'été"
    project.mkdir()
    (project / "shapeproof.yaml").write_text("dims: {gpus: 4}\n")
    config = Path(shutil.copy(ROOT / "examples/styletts2/broken.yml", project))
    text = config.read_text()

    seen = use_neovim(config, tmp_path)

    assert seen["diagnostics"] == [{"code": "rank-mismatch", "severity": "ERROR", "line": 7, "text": "4"}]
    assert "batch_size >= 6" in seen["hover"]
    assert "batch_size to 6" in seen["menu"][0]
    assert seen["buffer"] == text.replace("batch_size: 4", "batch_size: 6").splitlines()
    assert config.read_text() == text


def test_neovim_fixes_a_value_after_wide_characters(tmp_path):
    config = tmp_path / "config.json"
    text = (ROOT / "examples/stable-audio/broken.json").read_text().replace('"num_demos"', '"🎧é": 1, "num_demos"')
    config.write_text(text)

    seen = use_neovim(config, tmp_path)

    assert seen["diagnostics"] == [{"code": "broadcast-mismatch", "severity": "ERROR", "line": 53, "text": "6"}]
    assert seen["buffer"] == text.replace('"num_demos": 6', '"num_demos": 7').splitlines()


def test_helix_starts_the_server_for_the_same_languages_as_vscode():
    helix = tomllib.loads((EDITORS / "helix/languages.toml").read_text())
    events = json.loads((EDITORS / "vscode/package.json").read_text())["activationEvents"]
    assert helix["language-server"] == {"shapeproof": {"command": "shapeproof", "args": ["lsp"]}}
    served = [language["name"] for language in helix["language"] if "shapeproof" in language["language-servers"]]
    assert [f"onLanguage:{name}" for name in served] == events


def test_vsix_holds_the_bundle_and_nothing_that_built_it(tmp_path):
    vsix = tmp_path / "shapeproof.vsix"
    output_of("npm", "run", "package", "--", "--out", vsix, cwd=EDITORS / "vscode")

    with zipfile.ZipFile(vsix) as archive:
        assert sorted(archive.namelist()) == [
            "[Content_Types].xml",
            "extension.vsixmanifest",
            "extension/out/extension.js",
            "extension/package.json",
            "extension/readme.md",
        ]
        archive.extractall(tmp_path)
    extension = tmp_path / "extension"
    manifest = json.loads((extension / "package.json").read_text())
    assert output_of(BINARY, "--version").split() == ["shapeproof", manifest["version"]]
    # A workspace's settings cannot set a machine's.
    assert manifest["contributes"]["configuration"]["properties"]["shapeproof.path"]["scope"] == "machine"

    # The bundle loads with no node_modules, given a `vscode` in which everything is an empty class.
    (extension / "node_modules").mkdir()
    (extension / "node_modules/vscode.js").write_text("module.exports = new Proxy({}, { get: () => class {} });")
    assert output_of("node", "-p", "Object.keys(require('./')).join()", cwd=extension) == "activate,deactivate\n"


@pytest.mark.parametrize(
    ("setting", "interpreter", "path", "expected"),
    [
        ("{home}/chosen/shapeproof", "{home}/venv/python", "{home}/system", "{home}/chosen/shapeproof"),
        ("~/chosen/shapeproof", "", "", "{home}/chosen/shapeproof"),
        ("", "{home}/venv/python", "{home}/system", "{home}/venv/shapeproof"),
        ("", "{home}/bare/python", "{home}/plain:{home}/folder:{home}/system", "{home}/system/shapeproof"),
        ("", "", ":.:system", "The shapeproof program was not found on PATH."),
        ("", "{home}/bare/python", "", "The shapeproof program was not found beside {home}/bare/python or on PATH."),
        ("./shapeproof", "", "{home}/system", "shapeproof.path is ./shapeproof, which is not an absolute path."),
        ("~/plain/shapeproof", "", "{home}/system", "shapeproof.path is ~/plain/shapeproof, which is not an exec"),
    ],
)
def test_which_program_vscode_runs(tmp_path, setting, interpreter, path, expected):
    for folder, mode in {".": 0o755, "chosen": 0o755, "venv": 0o755, "system": 0o755, "plain": 0o644}.items():
        (tmp_path / folder).mkdir(exist_ok=True)
        (tmp_path / folder / "shapeproof").touch(mode)
    (tmp_path / "folder/shapeproof").mkdir(parents=True)
    setting, interpreter, path, expected = (t.format(home=tmp_path) for t in (setting, interpreter, path, expected))

    script = """const [, module, setting, interpreter] = process.argv;
                try { require(module).findProgram(setting, interpreter) } catch (error) { error.message }"""
    command = [shutil.which("node"), "-p", script, EDITORS / "vscode/src/program.ts", setting, interpreter]
    assert output_of(*command, env={"HOME": str(tmp_path), "PATH": path}, cwd=tmp_path).startswith(expected)
