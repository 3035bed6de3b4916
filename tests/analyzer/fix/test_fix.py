"""`check --fix`, and comments that suppress a rule."""

import json
import stat

import pytest
import yaml

from tests.support.repository import EXAMPLES, Repository
from tools.checker import run

ROWS = 'import torch\nfrom shapeproof import config\ntorch.zeros(config["rows"], 2).reshape(7, 2)\n'
PHOTOS = f"--data={EXAMPLES}/image-transforms/photos"
OFFER = """from shapeproof import config, offer, require
wanted = {wanted!r}
offer("outer.items", wanted, "mend the items")
require(config["outer"].get("items") == wanted, "the items are wrong")
"""


@pytest.fixture
def repo(tmp_path):
    repository = Repository(tmp_path / "repo")
    repository.write("pipeline.py", ROWS)
    return repository


def fix(repo, name, *options):
    status, files = repo.check("--fix", "--pipeline=pipeline.py", name, *options)
    return status, files[name]


def refusal(file):
    return file["diagnostics"][0]["help"][-1]


@pytest.mark.parametrize(
    ("example", "options"),
    [("stable-audio/{}.json", []), ("styletts2/{}.yml", ["--dim=gpus=4"]), ("image-transforms/{}.yaml", [PHOTOS])],
)
def test_the_founding_examples_become_their_fixed_versions(repo, example, options):
    name = example.format("config").partition("/")[2]
    repo.copy(example.format("broken"), name)
    status, files = repo.check("--fix", name, *options)
    assert (status, files[name]["verdict"], len(files[name]["applied"])) == (0, "proved", 1)
    assert (repo.root / name).read_text() == (EXAMPLES / example.format("fixed")).read_text()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encoding_line_ends_comments_and_permissions_are_kept(repo, encoding, line_end):
    def saved(rows):
        mark = "\ufeff" if encoding == "utf-16-be" else ""
        text = f"{mark}# café 🎵\n\n{{'🎵': 1, rows: &n   {rows}}}   # why\n"
        return text.replace("\n", line_end).encode(encoding)

    path = repo.root / "config.yaml"
    path.write_bytes(saved("0x10"))
    path.chmod(0o640)
    old_inode = path.stat().st_ino
    assert fix(repo, "config.yaml")[0] == 0
    assert path.read_bytes() == saved(7)
    assert stat.S_IMODE(path.stat().st_mode) == 0o640
    assert path.stat().st_ino != old_inode
    assert sorted(entry.name for entry in repo.root.iterdir()) == [".git", "config.yaml", "pipeline.py"]


def test_a_reference_is_fixed_where_its_value_is_written(repo):
    repo.write("config.yaml", "defaults:\n  - sizes: small\nrows: ${sizes.rows}\n")
    repo.write("sizes/small.yaml", "rows: 5  # five\n")
    assert fix(repo, "config.yaml")[0] == 0
    assert (repo.root / "sizes/small.yaml").read_text() == "rows: 7  # five\n"


def test_references_that_the_fix_needs_or_that_repeat_its_name_follow_it(repo):
    text = "size: 5\nrows: ${size}\nloader:\n  size: ${size}\n"
    repo.write("config.yaml", text)
    assert fix(repo, "config.yaml")[0] == 0
    assert (repo.root / "config.yaml").read_text() == text.replace("5", "7")


LAYOUTS = [
    ("yaml", "outer:\n  items: [1, 2]  # c\n", [1, 2, 3], "outer:\n  items: [1, 2, 3]  # c\n"),
    ("yaml", "outer:\n  items: [1, 2, 3]\n", [3], "outer:\n  items: [3]\n"),
    ("yaml", "outer:\n  items: [1, 2, 3]\n", [1, 5, 3], "outer:\n  items: [1, 5, 3]\n"),
    (
        "yaml",
        "outer:\n  items:\n  - a  # c\n  - b\n",
        ["a", "yes", "b"],
        'outer:\n  items:\n  - a  # c\n  - "yes"\n  - b\n',
    ),
    (
        "yaml",
        "outer:\n  items:\n    - a: 1\n      b: 2\n    - a: 3\n# c\n",
        [{"a": 1, "b": 2}],
        "outer:\n  items:\n    - a: 1\n      b: 2\n# c\n",
    ),
    ("yaml", "outer:\n  items: [{a: it's}]\n", [{"a": "it's"}] * 2, "outer:\n  items: [{a: it's}, {a: it's}]\n"),
    ("yaml", "outer:\n  items:\n    - 2", [1, 2], "outer:\n  items:\n    - 1\n    - 2"),
    ("yaml", "outer:\n  a: 1\n", True, "outer:\n  items: true\n  a: 1\n"),
    ("yaml", "outer: {a: 1}\n", [1], "outer: {items: [1], a: 1}\n"),
    ("json", '{"outer": {\n\t"a": 1\n}}', "x", '{"outer": {\n\t"items": "x",\n\t"a": 1\n}}'),
    (
        "json",
        '{"outer": {"items": [\n  {"a": "]"}\n]}}',
        [{"a": "]"}, {"b": 1}],
        '{"outer": {"items": [\n  {"a": "]"},\n  {"b": 1}\n]}}',
    ),
]


@pytest.mark.parametrize(("kind", "before", "wanted", "after"), LAYOUTS)
def test_an_offer_is_written_in_the_layout_around_it(repo, kind, before, wanted, after):
    repo.write("pipeline.py", OFFER.format(wanted=wanted))
    repo.write(f"config.{kind}", before)
    assert fix(repo, f"config.{kind}")[0] == 0
    assert (repo.root / f"config.{kind}").read_text() == after
    assert (json.loads if kind == "json" else yaml.safe_load)(after)["outer"]["items"] == wanted


def test_text_that_would_not_load_as_checked_is_left(repo):
    text = "first: &x 1\nouter:\n  items: [*x, 2]\n"
    repo.write("pipeline.py", OFFER.format(wanted=[5, 2]))
    repo.write("config.yaml", text)
    status, file = fix(repo, "config.yaml")
    assert (status, (repo.root / "config.yaml").read_text()) == (1, text)
    assert "not written in a form that can be edited" in refusal(file)


@pytest.mark.parametrize(
    ("text", "others"),
    [
        ("rows: &n 5\nworkers: *n\nsizes: [1, *n]\n", "workers, sizes.1"),
        ("base: &base {rows: 5}\nother: {<<: *base}\nown: {<<: *base, rows: 1}\nrows: ${base.rows}\n", "other.rows"),
        ("rows: 5\nworkers: ${rows}\nlog: runs/${rows}\n", "workers, log"),
        ("size: 5\nrows: ${size}\nsizes: [1, '${size}']\n", "sizes.1"),
    ],
)
def test_a_value_that_other_keys_share_is_left(repo, text, others):
    repo.write("config.yaml", text)
    status, file = fix(repo, "config.yaml")
    assert (status, (repo.root / "config.yaml").read_text()) == (1, text)
    assert refusal(file) == f"--fix left it, since that would change {others} too, through a YAML anchor or a reference"


def test_nothing_is_written_for_a_warning(repo):
    script = OFFER.format(wanted=9).replace("== wanted", ">= dim('n') % 9").replace("config,", "config, dim,")
    repo.write("pipeline.py", script)
    repo.write("config.yaml", "outer: {items: 4}\n")
    status, file = fix(repo, "config.yaml")
    assert (status, refusal(file)) == (0, "--fix left it, since this is no error")
    assert (repo.root / "config.yaml").read_text() == "outer: {items: 4}\n"


def test_a_choice_is_left_to_the_user(repo):
    for name in ("config.yaml", "pipeline.py"):
        repo.copy(f"own-pipeline/{name}", name)
    status, file = fix(repo, "config.yaml")
    assert status == 1
    assert "set data.image_size to 28" in refusal(file)
    assert (repo.root / "config.yaml").read_text() == (EXAMPLES / "own-pipeline/config.yaml").read_text()


def test_entries_of_a_list_are_never_dropped(repo):
    repo.write("pipeline.py", ROWS.replace('config["rows"]', 'len(config["rows"])'))
    repo.write("config.yaml", "rows: [1, 2, 3, 4, 5, 6, 7, 8]\n")
    status, file = fix(repo, "config.yaml")
    assert (status, file["diagnostics"][0]["fix"]["value"]) == (1, [1, 2, 3, 4, 5, 6, 7])
    assert "8]" in (repo.root / "config.yaml").read_text()


def test_a_shared_group_is_not_fixed_at_the_cost_of_another_config(repo):
    repo.write(
        "pipeline.py", ROWS.replace("(7, 2)", '(keep(config["needs"]), 2)').replace("config\n", "config, keep\n")
    )
    repo.write("sizes/shared.yaml", "rows: 5\n")
    for name, needs in (("a", 7), ("b", 5)):
        repo.write(f"{name}.yaml", f"defaults:\n  - sizes@_global_: shared\nneeds: {needs}\n")
    status, file = fix(repo, "a.yaml")
    assert (status, refusal(file)) == (1, "--fix left it, since it would break b.yaml")
    assert (repo.root / "sizes/shared.yaml").read_text() == "rows: 5\n"


COUNTED = (
    'import torch\nfrom shapeproof import config\ntorch.zeros(config["rows"]) @ torch.zeros(len(config["items"]))\n'
)


@pytest.mark.parametrize(
    ("others", "options", "harmed"),
    [
        ({"a/main.yaml": "defaults: [../base@_here_, _self_]\nitems: [1, 2, 3]\n"}, [], "base.yaml"),
        ({"a/main.yaml": "defaults: [../base@_here_, _self_]\n"}, ["--set=items=[1,2,3]"], "base.yaml"),
        (
            {
                "base.yaml": "rows: 2\n",
                "a/main.yaml": "defaults: [../base@_here_, _self_]\nitems: [1, 2, 3]\n",
                "b/main.yaml": "defaults: [../base@_here_, _self_]\nitems: [1, 2]\n",
            },
            [],
            "b/main.yaml",
        ),
    ],
)
def test_no_other_way_to_run_the_file_is_broken(repo, others, options, harmed):
    for name, text in ({"pipeline.py": COUNTED, "base.yaml": "rows: 2\nitems: [1, 2]\n"} | others).items():
        repo.write(name, text)
    assert refusal(fix(repo, "a/main.yaml", *options)[1]) == f"--fix left it, since it would break {harmed}"


def test_a_value_far_from_its_match_is_still_a_choice(repo):
    repo.write("pipeline.py", COUNTED.replace('len(config["items"])', 'config["columns"]'))
    repo.write("config.yaml", "rows: 768\ncolumns: 128\n")
    assert "set columns to 768" in refusal(fix(repo, "config.yaml")[1])


def test_an_aliased_value_gets_one_suggestion(repo):
    text = (EXAMPLES / "image-transforms/broken.yaml").read_text().replace("transform:", "transform: &shared")
    repo.write("config.yaml", text + "  val_transform: *shared\n")
    assert "through a YAML anchor or a reference" in refusal(repo.check("--fix", PHOTOS)[1]["config.yaml"])


def test_a_link_is_followed_only_inside_the_project(repo, tmp_path):
    for name, target in (("in.yaml", repo.root / "real.yaml"), ("out.yaml", tmp_path / "real.yaml")):
        target.write_text("rows: 5\n")
        (repo.root / name).symlink_to(target)
        fix(repo, name)
        assert (repo.root / name).is_symlink()
    assert ((repo.root / "real.yaml").read_text(), (tmp_path / "real.yaml").read_text()) == ("rows: 7\n", "rows: 5\n")


def test_a_fix_that_undoes_the_whole_change_is_still_reported(repo):
    repo.copy("stable-audio/fixed.json", "model.json")
    repo.branch()
    repo.copy("stable-audio/broken.json", "model.json")
    assert (
        "model.json: fixed: set training.demo.num_demos to 7"
        in run("check", "--fix", "--base=main", cwd=repo.root).stdout
    )


def test_a_value_from_set_is_not_written(repo):
    repo.write("config.yaml", "rows: 7\n")
    assert fix(repo, "config.yaml", "--set=rows=5")[0] == 1
    assert (repo.root / "config.yaml").read_text() == "rows: 7\n"


@pytest.mark.parametrize(
    ("text", "is_suppressed"),
    [
        ("rows: 5  # shapeproof: ignore[reshape-mismatch]\n", True),
        ("rows: 5  # see the wiki  # shapeproof: ignore[exception, reshape-mismatch] resized later\n", True),
        ("# shapeproof: ignore[reshape-mismatch]\nrows: 5\n", True),
        ("rows: 5\n\n# shapeproof: ignore-file[reshape-mismatch]\n", True),
        ("rows: ${n}\nn: 5  # shapeproof: ignore[reshape-mismatch]\n", True),
        ("#shapeproof:ignore [reshape-mismatch]\n# shapeproof: ignore[exception]\n# Why.\nrows: 5\n", True),
        ("rows: 5  # shapeproof: ignore[size-mismatch]\n", False),
        ("rows: 5  # never write shapeproof: ignore[reshape-mismatch] here\n", False),
        ("other: 1  # shapeproof: ignore[reshape-mismatch]\nrows: 5\n", False),
        ("# shapeproof: ignore[reshape-mismatch]\nother: 1\nrows: 5\n", False),
        ("{rows: 5, note: ' # shapeproof: ignore[reshape-mismatch]'}\n", False),
        ("note: |\n  # shapeproof: ignore-file[reshape-mismatch]\nrows: 5\n", False),
    ],
)
def test_comments(repo, text, is_suppressed):
    repo.write("config.yaml", text)
    status, files = repo.check("--strict", "--pipeline=pipeline.py", "config.yaml")
    file = files["config.yaml"]
    assert (status, file.get("suppressed", 0), file["verdict"]) == (
        int(not is_suppressed),
        int(is_suppressed),
        "breaks",
    )


@pytest.mark.parametrize("comment", ["ignore", "ignore[reshape_mismatch]", "ignore[]"])
def test_a_comment_that_names_no_rule_is_pointed_out(repo, comment):
    repo.write("config.yaml", f"rows: 5  # shapeproof: {comment}\n")
    done = run("check", "--pipeline=pipeline.py", "config.yaml", cwd=repo.root)
    assert done.returncode == 1
    assert "config.yaml:1 does not name this rule; write `shapeproof: ignore[reshape-mismatch]`" in done.stdout


def test_comments_in_python_and_requirements(repo):
    repo.write("alone.py", "import torch\ntorch.zeros(2) + torch.zeros(3)  # shapeproof: ignore[broadcast-mismatch]\n")
    repo.write("requirements.txt", "torch==1.11.0  # shapeproof: ignore[no-kernel-image]\n")
    status, files = repo.check("alone.py", "requirements.txt", "--gpu=A100")
    assert (status, [file["suppressed"] for file in files.values()]) == (0, [1, 1])


def test_a_comment_on_the_operation_covers_the_values_that_it_blames(repo):
    repo.write("pipeline.py", ROWS.rstrip() + "  # shapeproof: ignore[reshape-mismatch]\n")
    repo.write("config.yaml", "rows: 5\n")
    assert repo.check("--pipeline=pipeline.py", "config.yaml")[0] == 0


def test_what_is_suppressed_is_not_fixed(repo):
    text = "rows: 5  # shapeproof: ignore[reshape-mismatch]\n"
    repo.write("config.yaml", text)
    assert (fix(repo, "config.yaml")[0], (repo.root / "config.yaml").read_text()) == (0, text)
