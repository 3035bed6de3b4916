"""`check --base`: only what a change broke, on the line that changed."""

import hashlib
import os
import random
import re

import onnx
import pytest

from tests.support.repository import EXAMPLES, Repository
from tools.checker import evaluate, run

LAST_PROMPT = '{"prompt": "Gulls over a harbour", "seconds_total": 5}'
NEW_PROMPT = '{"prompt": "A typewriter", "seconds_total": 3}'
OWN_PROJECT = "overrides:\n  - files: [config.yaml]\n    pipeline: pipeline.py\n"
GROUPS = """import torch
from shapeproof import config, dim

batch = dim("batch", 1, 64)
x = torch.zeros(batch, config["width"])
x.reshape(config["groups"], batch // config["groups"], config["width"])
torch.zeros(config["rows"]) + torch.zeros(config["columns"])
"""


@pytest.fixture
def repo(tmp_path):
    return Repository(tmp_path / "a repo")


def place(diagnostic):
    return diagnostic["location"]["path"], diagnostic["location"]["line"]


def with_groups(repo, dims="batch: 1..64", groups=1, rows=3):
    repo.write("shapeproof.yaml", f"{OWN_PROJECT}dims: {{{dims}}}\n")
    repo.write("pipeline.py", GROUPS)
    repo.write("config.yaml", f"width: 8\n\ngroups: {groups}\n\nrows: {rows}\ncolumns: 3\n")


def with_own_pipeline(repo):
    for name in ("config.yaml", "pipeline.py", "shapeproof.yaml"):
        repo.copy(f"own-pipeline/{name}", name)
    repo.replace("config.yaml", "image_size: 30", "image_size: 32")


def add_prompt(repo, name):
    repo.replace(name, LAST_PROMPT, f"{LAST_PROMPT},\n        {NEW_PROMPT}")


def test_a_new_prompt_gets_one_annotation_on_its_line_and_an_old_break_gets_none(repo):
    repo.copy("stable-audio/fixed.json", "model.json")
    repo.copy("stable-audio/broken.json", "old.json")
    repo.branch()
    add_prompt(repo, "model.json")
    repo.replace("model.json", '"demo_steps": 100', '"demo_steps": 50')
    repo.replace("old.json", '"demo_steps": 100', '"demo_steps": 50')
    repo.commit()
    done = run("check", "--base", "main", "--format", "github", cwd=repo.root)
    (annotation,) = re.findall(r"^::(?:error|warning|notice) (.*?)::", done.stdout, re.MULTILINE)
    assert f"file=model.json,line={repo.line_with('model.json', 'typewriter')}," in annotation
    assert done.returncode == 1
    old = repo.check("--base=main")[1]["old.json"]
    assert (old["verdict"], old["diagnostics"], old["on_base"]) == ("breaks", [], 1)


def test_it_writes_nothing(repo):
    repo.copy("stable-audio/fixed.json", "model.json")
    repo.copy("styletts2/fixed.yml", "touched.yml")
    repo.branch()
    add_prompt(repo, "model.json")
    (repo.root / "touched.yml").touch()

    def state():
        return {path: (path.stat().st_mtime_ns, path.stat().st_size) for path in repo.root.rglob("*")}

    before = state()
    assert len(repo.news()) == 1
    assert state() == before


def test_it_compares_with_the_merge_base_and_not_the_tip(repo):
    repo.copy("stable-audio/broken.json", "model.json")
    repo.branch()
    repo.git("switch", "--quiet", "main")
    repo.copy("stable-audio/fixed.json", "model.json")
    repo.commit()
    repo.git("switch", "--quiet", "change")
    assert repo.check("--base=main") == (0, {})


def test_narrowed_sizes_are_spelled_out(repo):
    with_groups(repo)
    repo.branch()
    with_groups(repo, groups=2)
    (found,) = repo.news()
    assert found["change"] == "it worked for batch 1..64 on the base, and now works only when batch % 2 == 0"
    assert place(found) == ("config.yaml", 3)


def test_exactly_the_changes_that_lose_a_size_are_reported(repo):
    chance = random.Random(0)
    for _ in range(12):
        old, new = chance.sample([1, 2, 3, 4, 6, 12], 2)
        with_groups(repo, groups=old)
        repo.write("note.txt", str(chance.random()))
        repo.commit()
        with_groups(repo, groups=new)
        lost = [batch for batch in range(1, 65) if batch % old == 0 and batch % new != 0]
        found = repo.check("--base=HEAD")[1]["config.yaml"]["diagnostics"]
        assert bool(found) == bool(lost), (old, new)
        for one in found:
            assert one["counterexample"]["batch"] in lost
            assert evaluate(one["when"], one["counterexample"])


def test_a_second_cause_in_a_broken_file_is_new_but_one_that_comes_to_light_is_not(repo):
    with_groups(repo, dims="batch: 3", rows=4)
    repo.branch()
    with_groups(repo, dims="batch: 3", rows=4, groups=2)
    assert [found["rule"] for found in repo.news()] == ["reshape-mismatch"]
    repo.commit()
    with_groups(repo, dims="batch: 3", rows=4)
    status, files = repo.check("--base=HEAD")
    assert (status, files["config.yaml"]["verdict"]) == (0, "breaks")


@pytest.mark.parametrize("before", ["", "dims:\n  gpus: 2\n"])
def test_a_declared_dim_that_makes_an_error_is_blamed(repo, before):
    repo.copy("styletts2/broken.yml", "config.yml")
    repo.write("shapeproof.yaml", "version: 1\n" + before)
    repo.branch()
    repo.write("shapeproof.yaml", "version: 1\ndims:\n  gpus: 4\n")
    (found,) = repo.news()
    assert (found["severity"], place(found)) == ("error", ("shapeproof.yaml", 3))


def with_hydra_groups(repo):
    with_own_pipeline(repo)
    repo.write("config.yaml", "defaults:\n  - model: small\n  - _self_\ndata:\n  batch_size: 2\n  image_size: 32\n")
    for name, heads in (("small", 6), ("odd", 7)):
        repo.write(f"model/{name}.yaml", f"patch_size: 4\nclasses: 10\nwidth: 96\nheads: {heads}\n")
    repo.branch()


def test_a_changed_group_rechecks_the_config_that_uses_it(repo):
    with_hydra_groups(repo)
    repo.replace("model/odd.yaml", "heads: 7", "heads: 11")
    assert repo.check("--base=main") == (0, {})
    repo.replace("model/small.yaml", "width: 96", "width: 100")
    assert [place(found) for found in repo.news()] == [("model/small.yaml", 3)]


def test_a_swapped_option_is_blamed_though_the_values_are_elsewhere(repo):
    with_hydra_groups(repo)
    repo.replace("config.yaml", "defaults:\n  - model: small", "# A comment.\ndefaults:\n  - model: odd")
    repo.replace("config.yaml", "batch_size: 2", "batch_size: 3")
    assert [place(found) for found in repo.news()] == [("config.yaml", 3)]


def test_a_changed_module_rechecks_the_pipeline_that_imports_it(repo):
    with_own_pipeline(repo)
    repo.write("sizes.py", "UNUSED = 1\n\n\nCOLOURS = 3\n")
    repo.replace("pipeline.py", "nn.Linear(3 *", "nn.Linear(COLOURS *")
    repo.replace("pipeline.py", "import torch\n", "import torch\nfrom sizes import COLOURS\n")
    repo.branch()
    repo.write("sizes.py", "UNUSED = 2\n\n\nCOLOURS = 4\n")
    assert [place(found) for found in repo.news()] == [("sizes.py", 4)]


def test_a_removed_line_is_pointed_at(repo):
    repo.copy("image-transforms/fixed.yaml", "images.yaml")
    repo.branch()
    line = repo.line_with("images.yaml", "CenterCrop")
    repo.replace("images.yaml", "      - _target_: torchvision.transforms.CenterCrop\n        size: 512\n", "")
    (found,) = repo.news()
    assert place(found) == ("images.yaml", line)


def test_graphs(repo):
    repo.copy("classifier_fixed.onnx", "classifier.onnx")
    repo.copy("positions.onnx", "limited.onnx")
    repo.copy("unet.onnx", "untouched.onnx")
    repo.branch()
    repo.copy("classifier.onnx", "classifier.onnx")
    model = onnx.load(EXAMPLES / "positions.onnx")
    for node in model.graph.node:
        node.name += "_1"
    onnx.save(model, repo.root / "limited.onnx")
    status, files = repo.check("--base=main")
    assert {path: len(file["diagnostics"]) for path, file in files.items()} == {"classifier.onnx": 1, "limited.onnx": 0}
    assert status == 1


def test_a_graph_in_git_lfs_is_read_from_its_store(repo):
    graph = (EXAMPLES / "classifier.onnx").read_bytes()
    name = hashlib.sha256(graph).hexdigest()
    repo.write("model.onnx", f"version https://git-lfs.github.com/spec/v1\noid sha256:{name}\nsize {len(graph)}\n")
    repo.branch()
    repo.copy("classifier.onnx", "model.onnx")
    assert "git lfs fetch" in repo.news()[0]["change"]
    stored = repo.root / ".git/lfs/objects" / name[:2] / name[2:4] / name
    stored.parent.mkdir(parents=True)
    stored.write_bytes(graph)
    assert repo.news() == []


def test_torch_pins(repo):
    repo.write("requirements.txt", "numpy\ntorch==1.13.1\n")
    repo.branch()
    repo.write("requirements.txt", "numpy\ntorch==1.11.0\n")
    assert [place(found) for found in repo.news("--gpu=A100")] == [("requirements.txt", 2)]
    repo.commit()
    repo.write("requirements.txt", "scipy\nnumpy\ntorch==1.11.0\n")
    assert repo.check("--base=HEAD", "--gpu=A100")[0] == 0


@pytest.mark.parametrize("is_staged", [True, False])
def test_renames(repo, is_staged):
    repo.copy("styletts2/broken.yml", "old.yml")
    repo.copy("stable-audio/fixed.json", "old.json")
    repo.branch()
    (repo.root / "new folder").mkdir()
    for name in ("old.yml", "old.json"):
        (repo.root / name).rename(repo.root / "new folder" / f"é {name}")
    add_prompt(repo, "new folder/é old.json")
    if is_staged:
        repo.git("add", "--all")
    (found,) = repo.news("--dim=gpus=4")
    assert place(found) == ("new folder/é old.json", repo.line_with("new folder/é old.json", "typewriter"))


def test_all_of_a_new_file_is_new_even_if_git_ignores_it(repo):
    repo.write(".gitignore", "*.onnx\n")
    repo.branch()
    repo.copy("stable-audio/broken.json", "new.json")
    repo.copy("classifier.onnx", "exported.onnx")
    assert [place(found) for found in repo.news()] == [("new.json", repo.line_with("new.json", "num_demos"))]
    assert len(repo.news("exported.onnx")) == 1


def test_a_named_file_that_the_change_does_not_reach_is_listed(repo):
    repo.copy("stable-audio/broken.json", "model.json")
    repo.branch()
    status, files = repo.check("--base=main", "model.json")
    assert (status, files["model.json"]["verdict"]) == (0, "skipped")


def test_only_a_newly_unreadable_file_fails(repo):
    for name in ("old.json", "model.json"):
        repo.copy("stable-audio/fixed.json", name)
    repo.replace("old.json", LAST_PROMPT, LAST_PROMPT + ",")
    repo.branch()
    assert repo.check("--base=main") == (0, {})
    repo.replace("model.json", LAST_PROMPT, LAST_PROMPT + ",")
    status, files = repo.check("--base=main")
    assert (status, list(files)) == (2, ["model.json"])


def test_from_a_subfolder_of_a_linked_work_tree(repo, tmp_path):
    (repo.root / "configs").mkdir()
    repo.copy("stable-audio/fixed.json", "configs/model.json")
    repo.commit()
    repo.git("worktree", "add", "--quiet", "-b", "change", tmp_path / "linked")
    linked = Repository(tmp_path / "linked")
    add_prompt(linked, "configs/model.json")
    done = run("check", "--base=main", cwd=linked.root / "configs")
    assert f"--> model.json:{linked.line_with('configs/model.json', 'typewriter')}:" in done.stdout


@pytest.mark.parametrize("branches", ["--single-branch", "--no-single-branch"])
def test_a_shallow_clone_is_told_a_command_that_works(repo, tmp_path, branches):
    repo.copy("stable-audio/fixed.json", "model.json")
    repo.branch()
    add_prompt(repo, "model.json")
    repo.commit()
    repo.git("clone", "--quiet", "--depth=1", branches, repo.root.as_uri(), tmp_path / "clone")
    clone = Repository(tmp_path / "clone")
    done = run("check", "--base=origin/main", cwd=clone.root)
    assert (done.returncode, done.stdout) == (2, "")
    clone.git(*re.search(r"shallow.*`git (.*?)`", done.stderr)[1].split())
    assert clone.check("--base=origin/main")[0] == 1


@pytest.mark.parametrize("ref", ["no-such-branch", "--output=stolen"])
def test_a_bad_revision(repo, ref):
    repo.write("a.txt", "")
    repo.commit()
    done = run("check", f"--base={ref}", cwd=repo.root)
    assert done.returncode == 2
    assert f"--base {ref}: there is no such revision" in done.stderr


def test_outside_a_repository(tmp_path):
    done = run("check", "--base=main", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (2, "shapeproof: --base main: . is not in a git repository\n")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("rules: {reshape-mismatch: off}", ""),
        ("rules: {reshape-mismatch: warning}", ""),
        ("exclude: [config.yaml]", ""),
        ("rules: {reshape-mismatch: warning}", "rules: {reshape-mismatch: error}"),
    ],
)
def test_an_error_that_the_change_switches_on_is_new(repo, before, after):
    with_groups(repo, groups=2)
    repo.write("shapeproof.yaml", f"{before}\n{OWN_PROJECT}dims: {{batch: 3}}\n")
    repo.branch()
    repo.write("shapeproof.yaml", f"{after}\n{OWN_PROJECT}dims: {{batch: 3}}\n")
    assert [(found["severity"], *place(found)) for found in repo.news()] == [("error", "shapeproof.yaml", 1)]


def test_so_is_one_whose_comment_is_removed(repo):
    with_groups(repo, groups="2  # shapeproof: ignore[reshape-mismatch]")
    repo.branch()
    with_groups(repo, groups=2)
    assert [place(found) for found in repo.news()] == [("config.yaml", 3)]


def test_a_config_that_stops_being_recognised_is_pointed_out(repo):
    repo.copy("stable-audio/fixed.json", "model.json")
    repo.branch()
    repo.replace("model.json", '"sample_size"', '"sample_sise"')
    lost, found = repo.news()
    assert "nothing recognises it now" in found["message"]
    assert (lost["rule"], place(lost), place(found)) == ("lost-proof", ("model.json", 3), ("model.json", 3))
    assert repo.check("--base=main", "--strict")[0] == 1


def test_like_operations_are_told_apart_by_their_values_and_not_by_their_function(repo):
    def with_sizes(first, second, function="run"):
        steps = "".join(f"    torch.zeros(config[{key!r}]).reshape(4, -1)\n" for key in "ab")
        repo.write(
            "pipeline.py", f"import torch\nfrom shapeproof import config\ndef {function}():\n{steps}{function}()\n"
        )
        repo.write("config.yaml", f"a: {first}\n\nb: {second}\n")

    repo.write("shapeproof.yaml", OWN_PROJECT)
    with_sizes(30, 32)
    repo.branch()
    with_sizes(30, 32, "renamed")
    assert repo.news() == []
    with_sizes(32, 33)
    assert [place(found) for found in repo.news()] == [("config.yaml", 3)]


def test_a_retargeted_link_to_a_folder(repo):
    with_hydra_groups(repo)
    (repo.root / "model").rename(repo.root / "v1")
    repo.write("v2/small.yaml", (repo.root / "v1/odd.yaml").read_text())
    (repo.root / "model").symlink_to("v1")
    repo.commit()
    (repo.root / "model").unlink()
    (repo.root / "model").symlink_to("v2")
    assert repo.check("--base=HEAD")[0] == 1


def test_a_named_folder_that_git_ignores_is_new(repo):
    repo.write(".gitignore", "out/\n")
    repo.branch()
    (repo.root / "out").mkdir()
    repo.copy("classifier.onnx", "out/model.onnx")
    assert len(repo.news("out")) == 1


def test_a_deleted_file_is_the_former_self_of_only_one(repo):
    repo.copy("stable-audio/broken.json", "old.json")
    repo.branch()
    (repo.root / "old.json").rename(repo.root / "a.json")
    repo.copy("stable-audio/broken.json", "b.json")
    assert len(repo.news()) == 1


def test_touching_a_file_is_no_change(repo):
    repo.write("model.json", (EXAMPLES / "stable-audio/fixed.json").read_text()[:-20])
    repo.branch()
    os.utime(repo.root / "model.json", (0, 0))
    assert repo.check("--base=main") == (0, {})


def test_what_an_open_merge_brings_from_the_base_is_not_new(repo):
    repo.write("a.txt", "")
    repo.branch()
    repo.write("b.txt", "")
    repo.commit()
    repo.git("switch", "--quiet", "main")
    repo.copy("stable-audio/broken.json", "model.json")
    repo.commit()
    repo.git("switch", "--quiet", "change")
    repo.git("merge", "--quiet", "--no-commit", "main")
    assert repo.news() == []
