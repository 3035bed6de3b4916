"""Checking configs: the founding failures, blame, fixes, --vary, and projects."""

import json
import shutil

import onnx
import pytest

from tools.checker import ROOT, evaluate, report, run

EXAMPLES = ROOT / "examples"
REPORTED_IMAGES = ["--dim=height[0]=532", "--dim=width[0]=801", "--dim=height[1]=400", "--dim=width[1]=600"]
# Each example, the report's sizes, the operator that fails, and the report's numbers.
FOUNDING = [
    ("stable-audio/{}.json", [], "add", "14 with 12"),
    ("styletts2/{}.yml", ["--dim=gpus=4", "--dim=min_frames=286"], "conv1d", "284 channels"),
    ("nemo-talknet/{}/config.yaml", [], "add", "648 with 649"),
    ("image-transforms/{}.yaml", REPORTED_IMAGES, "stack", "[3, 512, 770] and [3, 512, 768]"),
]
STYLETTS = EXAMPLES / "styletts2/broken.yml"
STABLE_AUDIO = EXAMPLES / "stable-audio/broken.json"


def check(path, *options):
    return report("check", path, {}, *options)


def check_folder(folder, *options):
    done = run("check", "--format=json", *options, cwd=folder)
    return done.returncode, {file["path"]: file for file in json.loads(done.stdout)["files"]}


@pytest.mark.parametrize(("path", "sizes", "operator", "numbers"), FOUNDING)
def test_founding_failure(path, sizes, operator, numbers):
    (error,) = check(EXAMPLES / path.format("broken"), *sizes)["diagnostics"]
    assert (error["severity"], error["location"]["op"]) == ("error", operator)
    assert numbers in error["message"]
    assert check(EXAMPLES / path.format("fixed"), *sizes)["verdict"] == "proved"


@pytest.mark.parametrize("path", [path for path, *_ in FOUNDING])
def test_without_flags_it_is_an_error_or_names_the_flag(path, tmp_path):
    alone = shutil.copy(EXAMPLES / path.format("broken"), tmp_path)
    diagnostics = check(alone)["diagnostics"]
    assert diagnostics
    assert all(found["severity"] == "error" or "--dim" in found["help"][-1] for found in diagnostics)


@pytest.mark.parametrize(("path", "sizes"), [(path, sizes) for path, sizes, *_ in FOUNDING if "nemo" not in path])
def test_the_fix_works(path, sizes):
    broken = EXAMPLES / path.format("broken")
    fix = check(broken, *sizes)["diagnostics"][0]["fix"]
    assert check(broken, *sizes, f"--set={fix['key']}={json.dumps(fix['value'])}")["verdict"] == "proved"


def test_no_fix_changes_what_describes_the_data():
    (error,) = check(EXAMPLES / "nemo-talknet/broken/config.yaml")["diagnostics"]
    assert "fix" not in error
    assert error["nearest"]


def test_every_line_involved_is_named():
    (error,) = check(STABLE_AUDIO)["diagnostics"]
    lines = STABLE_AUDIO.read_text().splitlines()
    assert [related["key"] for related in error["related"]] == ["training.demo.num_demos", "training.demo.demo_cond"]
    assert all(related["key"].split(".")[-1] in lines[related["line"] - 1] for related in error["related"])
    assert error["location"]["line"] == error["related"][0]["line"]


def test_vary_frees_a_list_length():
    varied = ["--vary=training.demo.demo_cond", "--vary=training.demo.num_demos"]
    for options in (varied, []):
        condition = report("explain", STABLE_AUDIO, {}, *options)["works_when"]
        assert sorted(condition.split(" == ")) == ["training_demo_demo_cond", "training_demo_num_demos"]


def test_vary_gives_the_batch_by_gpu_grid():
    result = report("explain", STYLETTS, {}, "--vary=batch_size=1..32")
    assert (result["ranges"]["batch_size"], result["ranges"]["gpus"]) == ([1, 32], [1, 8])
    for gpus in range(1, 9):
        for batch in range(1, 33):
            chunk = -(-batch // gpus)
            assert evaluate(result["works_when"], {"batch_size": batch, "gpus": gpus}) == ((batch - 1) % chunk != 0)


def test_with_nothing_failing_the_batch_size_varies():
    assert "batch_size" in report("explain", EXAMPLES / "styletts2/fixed.yml", {"gpus": (1, 1)})["ranges"]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--vary=nothing"], "no such key"),
        (["--vary=model_params"], "only an integer or a list"),
        (["--vary=batch_size=9..1"], "the range is empty"),
        (["--pipeline=styletts"], "did you mean 'styletts2'?"),
        (["--pipeline=stable-audio@1999"], "2026-02 and 2024-07"),
        (["--pipeline=missing.py"], "its pipeline missing.py"),
        (["--set=batch_size"], "batch_size"),
    ],
)
def test_bad_usage(options, complaint):
    done = run("explain", STYLETTS, *options)
    assert (done.returncode, complaint in done.stderr) == (2, True)


def test_a_release_can_be_chosen():
    path = EXAMPLES / "stable-audio/fixed.json"
    options = [
        "--set=model.diffusion.prepend_cond_ids=[prompt]",
        "--set=model.diffusion.config.prepend_cond_dim=256",
        "--set=model.diffusion.config.global_cond_type=adaLN",
    ]
    assert check(path, *options)["verdict"] == "proved"
    assert check(path, *options, "--pipeline=stable-audio@2024-07")["verdict"] == "breaks"


def test_an_uncovered_model_type_is_unknown_at_its_line(tmp_path):
    path = tmp_path / "config.json"
    path.write_text(STABLE_AUDIO.read_text().replace('"diffusion_cond"', '"lm"'))
    result = check(path)
    assert result["verdict"] == "unknown"
    assert result["diagnostics"][0]["related"][0]["key"] == "model_type"


def test_pipelines_lists_dims_and_releases():
    listed = {entry["name"]: entry for entry in json.loads(run("pipelines", "--format=json").stdout)["pipelines"]}
    assert len(listed) == 9
    assert all(entry["upstream"].startswith("Models ") for entry in listed.values())
    assert all(entry["dims"] for name, entry in listed.items() if name != "piper")
    assert listed["stable-audio"]["releases"] == ["2026-02", "2024-07"]
    assert listed["styletts2"]["dims"][0].items() >= {"name": "gpus", "range": [1, 8]}.items()


@pytest.fixture
def own(tmp_path):
    """Writes a config and a pipeline for it, and gives the options that join them."""

    def write(config, body):
        (tmp_path / "config.yaml").write_text(config)
        (tmp_path / "own.py").write_text("import torch\nfrom shapeproof import *\n" + body)
        return tmp_path / "config.yaml", f"--pipeline={tmp_path / 'own.py'}"

    return write


def test_blame_follows_references_into_groups(own, tmp_path):
    (tmp_path / "size").mkdir()
    (tmp_path / "size/small.yaml").write_text("# the width\nwidth: 10\n")
    config = "defaults:\n  - size: small\ninner: ${size.width}\nheads: 4\nunused: 10\n"
    (error,) = check(*own(config, "torch.zeros(config.inner).view(config.heads, -1)"))["diagnostics"]
    places = {(related["path"].split("/")[-1], related["line"]) for related in error["related"]}
    assert places == {("small.yaml", 2), ("config.yaml", 4)}
    assert error["fix"].items() >= {"key": "size.width", "value": 12}.items()


def test_a_varied_value_reaches_its_references(own):
    path, pipeline = own("a: 3\nb: ${multiply:${a},2}\n", "assert config.b <= 10")
    assert report("explain", path, {}, pipeline, "--vary=a")["works_when"] == "a <= 5"


def test_an_unresolved_value_matters_only_if_used(own):
    assert check(*own("a: ???\nb: 2\n", "path = config.a\ntorch.zeros(config.b)"))["verdict"] == "proved"
    (note,) = check(*own("b: 2\na: ???\n", "torch.zeros(config.a)"))["diagnostics"]
    assert (note["rule"], note["location"]["line"]) == ("unsupported", 2)


def test_a_missing_defaults_file_may_hold_any_key(own):
    assert check(*own("defaults:\n  - gone\nb: 2\n", "assert config.get('a', 1) == 1"))["verdict"] == "unknown"


def test_a_default_of_an_environment_variable_is_an_assumption(own):
    result = check(*own("a: ${oc.decode:${oc.env:WIDTH,4}}\nb: ${oc.env:OTHER,x}\n", "torch.zeros(config.a)"))
    assert result["verdict"] == "proved"
    assert [text.split()[0] for text in result["assumptions"]] == ["WIDTH"]


def test_typical_values_decide_the_severity(own):
    def severity(typical, *options):
        body = f"require(dim('frames', 1, 900, typical={typical}) <= config.limit, 'too long')"
        return check(*own("limit: 500\n", body), *options)["diagnostics"][0]["severity"]

    assert (severity(100), severity(600), severity(100, "--dim=frames=1..501")) == ("warning", "error", "error")


def voice(folder, rows, speaker_rows=None, **changes):
    text = (
        "voice (int64[b, n] input, int64[b] input_lengths, float[3] scales{}) => (float[b, n, 1] output) <{}> {{ {} }}"
    )
    tables = {"phonemes": (rows, "input", "output")} | (
        {"speakers": (speaker_rows, "sid", "s")} if speaker_rows else {}
    )
    graph = text.format(
        ", int64[1] sid" if speaker_rows else "",
        ", ".join(
            f"float[{count}, 1] {name} = {{{', '.join(['0'] * count)}}}" for name, (count, _, _) in tables.items()
        ),
        "\n".join(f"{output} = Gather({name}, {index})" for name, (_, index, output) in tables.items()),
    )
    onnx.save(onnx.parser.parse_model('<ir_version: 8, opset_import: ["": 15]>' + graph), folder / "voice.onnx")
    ids = {"_": [0], "^": [1], "$": [2], "a": [5]}
    config = {"audio": {"sample_rate": 22050}, "espeak": {"voice": "en"}, "phoneme_id_map": ids}
    (folder / "voice.onnx.json").write_text(json.dumps(config | {"num_symbols": 256, "num_speakers": 1} | changes))
    return check(folder / "voice.onnx.json")


def test_a_piper_voice_is_checked_against_its_graph(tmp_path):
    assert voice(tmp_path, 6)["verdict"] == voice(tmp_path, 6, 2, num_speakers=2)["verdict"] == "proved"
    (error,) = voice(tmp_path, 5)["diagnostics"]
    assert (error["rule"], error["related"][0]["key"]) == ("index-out-of-range", "phoneme_id_map.a.0")
    assert "fix" not in error
    assert "feeds 'sid'" in voice(tmp_path, 6, num_speakers=2)["diagnostics"][0]["message"]
    assert "does not feed 'sid'" in voice(tmp_path, 6, 2)["diagnostics"][0]["message"]
    assert voice(tmp_path, 6, 2, num_speakers=3)["verdict"] == "breaks"


@pytest.fixture
def project(tmp_path):
    for name in ("a/train.yml", "b/train.yml", "old/train.yml", "ignored/train.yml"):
        (tmp_path / name).parent.mkdir()
        shutil.copy(STYLETTS, tmp_path / name)
    (tmp_path / ".gitignore").write_text("ignored/\n")
    (tmp_path / "chart.yaml").write_text("defaults: {{ not yaml\n")
    (tmp_path / "package.json").write_text("{")
    (tmp_path / "requirements.txt").write_text("torch==1.11.0\n")
    settings = "dims: {gpus: 4}\nexclude: [old/]\noverrides:\n  - files: [b/]\n    dims: {gpus: 2}\n"
    (tmp_path / "shapeproof.yaml").write_text(settings)
    return tmp_path


def add_settings(project, text):
    with (project / "shapeproof.yaml").open("a") as file:
        file.write(text)


def test_a_project_declares_dims_by_path(project):
    status, files = check_folder(project)
    assert (status, {path: file["verdict"] for path, file in files.items()}) == (
        1,
        {"a/train.yml": "breaks", "b/train.yml": "proved"},
    )
    assert run("check", cwd=project).stdout.endswith("2 files: 1 proved, 1 breaks\n")
    assert check_folder(project, "--dim=gpus=1")[0] == 0


def test_a_project_sets_rule_levels_and_gpus(project):
    add_settings(project, "rules: {rank-mismatch: warning}\n")
    assert check_folder(project)[0] == 0
    add_settings(project, "gpus: [A100]\n")
    status, files = check_folder(project)
    assert (status, files["requirements.txt"]["verdict"]) == (1, "breaks")


@pytest.mark.parametrize("setting", ["rules: {rank-mismach: off}", "gpus: [A1000000]", "pipeline: styletts"])
def test_an_unknown_name_in_a_project_is_refused_at_its_line(project, setting):
    add_settings(project, setting + "\n")
    done = run("check", cwd=project)
    assert (done.returncode, "shapeproof.yaml: line 6: " in done.stderr) == (2, True)


def test_a_malformed_config_of_ours_is_reported(project):
    (project / "a/train.yml").write_text(STYLETTS.read_text() + "  - [\n")
    status, files = check_folder(project)
    assert (status, files["a/train.yml"]["verdict"], files["b/train.yml"]["verdict"]) == (2, "unreadable", "proved")


def test_a_hydra_group_is_checked_only_as_part_of_its_config(tmp_path):
    (tmp_path / "transform").mkdir()
    steps = "_target_: torchvision.transforms.Compose\ntransforms:\n  - _target_: torchvision.transforms.ToTensor\n"
    (tmp_path / "transform/plain.yaml").write_text(steps)
    (tmp_path / "train.yaml").write_text("defaults:\n  - transform: plain\nbatch_size: 1\n")
    assert {path: file["verdict"] for path, file in check_folder(tmp_path)[1].items()} == {"train.yaml": "proved"}


def test_blame_follows_ranks_types_indices_and_choices(own):
    config = "batch: 1\nwidth: 4\nrate: 2.0\nlast: 4\nmono: true\nparts: [a, b]\n"
    for body, keys in [
        ("torch.nn.Linear(4, 2)(torch.zeros(config.batch, 4).squeeze()).chunk(2, 1)", ["batch"]),
        ("torch.zeros(config.width, config.rate)", ["rate"]),
        ("torch.nn.Embedding(config.width, 2)(torch.full((config.batch, 99), config.last))", ["last", "width"]),
        ("torch.zeros(3 if config.mono else 4) + torch.zeros(config.width)", ["mono", "width"]),
        ("torch.cat([torch.zeros(3) for _ in config.parts]) + torch.zeros(5)", ["parts"]),
    ]:
        assert sorted(related["key"] for related in check(*own(config, body))["diagnostics"][0]["related"]) == keys


def test_a_value_from_set_is_shown_at_its_line_and_mended_first(own):
    path, pipeline = own("width: 100\nheads: 4\n", "assert config.width % config.heads == 0")
    (error,) = check(path, pipeline, "--set=heads=7")["diagnostics"]
    assert (error["location"]["line"], error["fix"]["key"], error["fix"]["value"]) == (2, "heads", 5)


def test_slips_in_flags_are_named():
    (warning,) = check(STYLETTS, "--dim=gpus=1", "--dim=batch_size=4")["diagnostics"]
    assert "--set batch_size=" in warning["message"]
    (warning,) = check(STYLETTS, "--dim=gpus=1", "--set=batchsize=4")["diagnostics"]
    assert (warning["rule"], "'batch_size'" in warning["message"]) == ("unused-setting", True)


def test_sizes_that_are_left_out_are_an_assumption_and_no_remedy(own):
    body = "n = dim('n', 1, 99)\nif n < 10:\n    assuming('short ones are dropped')\nelse:\n    assert n >= 40"
    assert check(*own("a: 1\n", body), "--dim=n=5")["assumptions"] == ["short ones are dropped"]
    assert check(*own("a: 1\n", body), "--dim=n=11")["diagnostics"][0]["nearest"] == [{"n": 40}]


@pytest.mark.parametrize("use", ["config.rates[i + 1 :]", "sorted(config.rates)", "config.rates[-1]"])
def test_a_varied_list_may_be_used_while_a_loop_goes_through_it(tmp_path, use):
    (tmp_path / "config.yaml").write_text("rates: [10, 5, 3]\n")
    (tmp_path / "pipeline.py").write_text(
        "from shapeproof import config, require\nseen = []\n"
        f"for i, rate in enumerate(config.rates):\n    {use}\n    seen.append(rate)\n"
        "require(seen == [10, 5, 3, 3], 'other rates')\n"
    )
    options = [f"--pipeline={tmp_path / 'pipeline.py'}", "--vary=rates=1..6"]
    assert report("explain", tmp_path / "config.yaml", {}, *options)["works_when"] == "rates == 4"
