"""Sizes from real data: verdicts, the samples that are named, where data is looked for, and the other commands."""

import collections
import importlib
import os
import pty
import random
import runpy
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import torch
import yaml
from torchvision import datasets, transforms

import shapeproof
from tests.support.lsp_client import Client
from tests.support.repository import Repository
from tests.support.samples import check, errors, image, manifest, measuring, unread, wav
from tools.checker import BINARY, ROOT, report, run

pytestmark = pytest.mark.usefixtures("in_scratch_folder")

RESIZE = ROOT / "examples/image-transforms/broken.yaml"
TALKNET = ROOT / "examples/nemo-talknet/broken/config.yaml"


def image_folder(root, *steps):
    steps = steps or ({"_target_": "Resize", "size": 64},)
    steps = [step | {"_target_": f"torchvision.transforms.{step['_target_']}"} for step in steps]
    transform = {"_target_": "torchvision.transforms.Compose", "transforms": steps}
    return {"_target_": "torchvision.datasets.ImageFolder", "root": str(root), "transform": transform}


def write_config(path="config.yaml", **sections):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(yaml.safe_dump({"batch_size": 4, **sections}, sort_keys=False))
    return path


@pytest.fixture
def photos():
    for name, size in {"a": (532, 801), "b": (400, 600), "c": (200, 300), "d": (600, 900), "e": (64, 64)}.items():
        image(f"photos/any/{name}.png", *size)
    return "photos"


def test_images_that_do_not_stack_are_named(photos):
    [error] = errors(check(RESIZE, "--data", photos))
    assert "[3, 512, 768] and [3, 512, 770]" in error["message"]
    named = [f"photos/any/{name}.png" for name in "aebcd"]
    assert error["data"] == [{"source": "photos", "total": 5, "count": 2, "samples": named[:2], "beside": named[2:]}]
    for form in ("text", "github", "sarif", "markdown", "gitlab"):
        done = run("check", RESIZE, "--data", photos, "--format", form)
        assert done.returncode == 1
        assert all(words in done.stdout for words in ("2 of the 5 images", named[0], named[2])), form


def test_square_images_pass_at_any_size():
    for side in (1, 31, 512, 5000):
        image(f"tiles/{side}.png", side, side, "1")
    done = run("check", RESIZE, "--data=tiles", "--strict")
    assert done.returncode == 0
    assert "proved (image-transforms: for the 4 images of tiles)" in done.stdout


@pytest.mark.parametrize("seed", range(12))
def test_verdict_and_count_agree_with_torchvision(seed):
    chance = random.Random(seed)
    for index in range(chance.randint(2, 9)):
        side = chance.randint(8, 40)
        image(
            f"set/{index % 2}/{index}.png",
            side,
            side * chance.choice([1, 1, 1 + seed % 3]) + chance.randint(0, seed % 2),
        )
    image("set/in_no_class.png", 3, 99)
    size, crop = chance.randint(4, 30), chance.randint(8, 16)
    step = {"_target_": "RandomCrop", "size": crop} if seed % 4 == 3 else {"_target_": "Resize", "size": size}
    dataset = datasets.ImageFolder("set", getattr(transforms, step["_target_"])(step["size"]))
    outcomes = collections.Counter()
    for index in range(len(dataset)):
        try:
            outcomes[dataset[index][0].size] += 1
        except ValueError:
            outcomes["fails"] += 1

    file = check(write_config(train=image_folder("set", step)))
    affected = outcomes["fails"] or len(dataset) - max(outcomes.values())
    assert file["verdict"] == ("breaks" if affected else "proved")
    assert sum(error["data"][0]["count"] for error in errors(file)) == affected


def test_each_list_has_its_own_dataset(photos):
    image("tiles/any/a.png", 40, 40)
    config = write_config(train=image_folder("tiles"), val=image_folder(photos), test=image_folder("absent"))
    file = check(config)
    assert [(data["source"], data["read"]) for data in file["data"]] == [("tiles", 1), ("photos", 5)]
    assert [data["source"] for data in errors(file)[0]["data"]] == ["photos"]
    assert file["ranges"]["height[0]"] == [32, 4096]


def test_unread_files_stand_in_the_way_of_a_proof():
    image("set/good.png", 8, 8)
    Path("set/other.avif").write_bytes(b"\0\0\0 ftypavif")
    Path("set/absent.jpg").write_text("version https://git-lfs.github.com/spec/v1\n")
    Path("set/notes.txt").write_text("not a sample")
    Path("set/dangling.png").symlink_to("nowhere")
    Path("set/circle").symlink_to(".")
    os.mkfifo("set/pipe.png")
    file = check(RESIZE, "--data=set")
    assert (file["verdict"], file["data"]) == ("unknown", [{"source": "set", "read": 1, "unread": 4}])
    assert "set/other.avif: its format is not one that is read" in unread(file)
    image("set/wide.png", 8, 9)
    assert check(RESIZE, "--data=set")["verdict"] == "breaks"


def test_data_that_nothing_uses_is_a_warning():
    wav("set/a.wav", 10)
    assert "unused-data" in [found["rule"] for found in check(RESIZE, "--data=set")["diagnostics"]]
    assert run("check", RESIZE, "--data=absent").returncode == 2


def test_declared_sizes_win_over_the_configs_data(photos):
    config = write_config(train=image_folder(photos))
    assert check(config, "--dim=height=64", "--dim=width=64")["verdict"] == "proved"


def test_the_data_setting(photos):
    shutil.copy(RESIZE, "config.yaml")
    Path("shapeproof.yaml").write_text("data: photos\n")
    assert check("config.yaml")["data"][0]["read"] == 5
    assert check("config.yaml", "--data=photos/any/a.png")["verdict"] == "proved"
    Path("shapeproof.yaml").write_text("data: ..\n")
    assert "outside the project" in run("check", "config.yaml").stderr


def test_a_project_cannot_make_us_read_beyond_it(photos, tmp_path):
    Path("project/inside/any").mkdir(parents=True)
    Path("project/link").symlink_to(tmp_path / photos)
    for root in (tmp_path / photos, "../photos", "link"):
        config = write_config("project/config.yaml", train=image_folder(root))
        assert "data" not in check(config)
        assert check(config, "--data", tmp_path)["data"][0]["read"] == 5

    Path("project/inside/any/secret.png").symlink_to(tmp_path / "photos/any/a.png")
    file = check(write_config("project/config.yaml", train=image_folder("inside")))
    assert (file["data"][0]["read"], len(unread(file))) == (0, 1)
    assert "outside the project" in unread(file)[0]
    assert check("project/config.yaml", "--allow-read=photos")["data"][0]["read"] == 1


def test_gits_own_files_are_no_samples():
    image(".git/a.png", 8, 8)
    Path("inside/any").mkdir(parents=True)
    Path("inside/any/a.png").symlink_to("../../.git/a.png")
    assert "outside the project" in unread(check(write_config(train=image_folder("inside"))))[0]


def test_a_verdict_says_which_sizes_of_the_samples_were_overridden(photos):
    verdict = run("check", RESIZE, f"--data={photos}", "--dim=data.height=32", "--dim=data.width=32").stdout
    assert "but with data.height[0] 32" in verdict


def test_our_own_report_is_no_config():
    Path("report.json").write_text(run("check", RESIZE, "--format=json").stdout)
    assert check("report.json")["verdict"] == "skipped"


def test_a_manifest_cannot_tell_what_is_outside(tmp_path, monkeypatch):
    wav("secret.wav", 10)
    manifest("project/all.jsonl", {"audio_filepath": "../secret.wav"}, {"audio_filepath": "../absent.wav"})
    monkeypatch.chdir("project")
    reasons = [line.partition("): ")[2] for line in unread(measuring("manifest", {"n": "samples"}, "all.jsonl"))]
    assert reasons == ["its audio file is missing, or out of reach"] * 2
    assert measuring("manifest", {"n": "samples"}, "all.jsonl", "../secret.wav")["data"][0]["read"] == 1


def voice(clips, with_audio=True):
    """As NeMo's tutorial makes it. Each clip is its samples and its manifest's duration."""
    manifest("voice/train.json", *[{"audio_filepath": f"{name}.wav", "duration": d} for name, (_, d) in clips.items()])
    durations, pitch = {}, {}
    for name, (samples, duration) in clips.items():
        frames = min(samples, int(duration * 22050)) // 256 + 1
        durations[name] = {"blanks": torch.tensor([1, 0, 2]), "tokens": torch.tensor([frames - 4, 1])}
        pitch[name] = torch.zeros(samples // 256 + 1)
        if with_audio:
            wav(f"voice/{name}.wav", samples)
    torch.save(durations, "voice/durations.pt")
    torch.save(pitch, "voice/f0s.pt")
    return shutil.copy(TALKNET, "config.yaml")


@pytest.mark.parametrize("with_audio", [True, False])
def test_talknet_names_the_clip_whose_durations_are_short(with_audio):
    config = voice({"c0": (165888, 7.523265), "c1": (22050, 1.0)}, with_audio)
    unset = [f"--set=model.train_ds.dataset.{key}=???" for key in ("manifest_filepath", "durs_file", "f0_file")]
    for options in ([], ["--data=voice", *unset]):
        [error] = check(config, *options)["diagnostics"]
        assert (error["severity"], "648 with 649" in error["message"]) == ("error", True)
        assert error["data"][0]["samples"] == ["c0.wav (voice/train.json:1)"]
    assert (
        check(voice({"c0": (165888, 7.53 if with_audio else 7.5233), "c1": (22050, 1.0)}, with_audio))["verdict"]
        == "proved"
    )


def test_talknet_with_unrounded_durations():
    clips = {f"n{samples}": (samples, samples / 22050) for samples in range(256 * 16, 256 * 48, 256)}
    short = [name for name, (samples, duration) in clips.items() if int(duration * 22050) < samples]
    [error] = errors(check(voice(clips), "--set=model.train_ds.dataloader_params.batch_size=1"))
    assert [name.partition(".")[0] for name in error["data"][0]["samples"]] == sorted(short)


def test_talknet_leaves_out_what_its_filter_drops_and_reports_what_is_missing():
    config = voice({"c0": (165888, 7.523265), "c1": (22050, 1.0), "c2": (22050, 1.0)})
    shorter = "--set=+model.train_ds.dataset.max_duration=5"
    assert check(config, shorter)["verdict"] == "proved"
    Path("voice/c2.wav").unlink()
    file = check(config, shorter)
    assert (file["verdict"], [line.split()[0] for line in unread(file)]) == ("unknown", ["c2.wav"])


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("name", ["nemo_fastpitch", "nemo_hifigan"])
def test_speech_pipelines_agree_with_pytorch_on_each_clip(name, seed):
    chance = random.Random(seed)
    config, _ = importlib.import_module(f"tools.random_inputs.configs.{name}").draw(chance)
    for split in ("train_ds", "validation_ds"):
        if split in config["model"]:
            config["model"][split]["dataset"]["manifest_filepath"] = "all.json"
            config["model"][split]["dataloader_params"] = {"batch_size": 1}
    lines, fails = [], False
    for index in range(3):
        samples, frames = chance.randint(1500, 9000), chance.randint(20, 200)
        wav(f"{index}.wav", samples)
        np.save(f"{index}.npy", np.zeros((8, frames)))
        lines.append({"audio_filepath": f"{index}.wav", "duration": samples / 22050, "mel_filepath": f"{index}.npy"})
        dims = {"data.samples": samples, "data.mel_frames": frames, "data.manifest_us": round(samples / 22050 * 1e6)}
        try:
            shapeproof.run(ROOT / f"frontends/pipelines/{name}.py", config, dims)
        except (RuntimeError, AssertionError):
            fails = True
    manifest("all.json", *lines)
    file = check(write_config(**config), f"--pipeline={name.replace('_', '-')}")
    assert (file["verdict"], bool(errors(file))) == ("breaks" if fails else "proved", fails)


def test_talknet_pads_a_clip_that_is_never_the_longest():
    config = voice({"c0": (165888, 7.523265), "c1": (220500, 10.0)})
    assert check(config)["verdict"] == "proved"
    assert check(config, "--set=model.train_ds.dataloader_params.batch_size=1")["verdict"] == "breaks"


def vocoder(lengths, channels=1, loader=None, **options):
    """A sound HiFi-GAN config with these clips."""
    for samples in set(lengths):
        wav(f"{samples}.wav", samples, channels=channels)
    manifest("all.json", *[{"audio_filepath": f"{n}.wav", "duration": n / 22050} for n in lengths])
    features = {"n_window_size": 1024, "n_window_stride": 256, "nfilt": 80, "pad_to": 0, "exact_pad": True}
    generator = {"upsample_rates": [16, 16], "upsample_kernel_sizes": [32, 32], "upsample_initial_channel": 8}
    generator |= {"resblock": 2, "resblock_kernel_sizes": [3], "resblock_dilation_sizes": [[1, 2]]}
    dataset = {"_target_": "VocoderDataset", "manifest_filepath": "all.json", "sample_rate": 22050, "n_segments": 8192}
    model = {
        "preprocessor": {"_target_": "FilterbankFeatures"} | features,
        "generator": {"_target_": "nemo.collections.tts.modules.hifigan_modules.Generator"} | generator,
        "train_ds": {"dataset": dataset | options, "dataloader_params": loader or {"batch_size": 4}},
    }
    return write_config(model=model)


@pytest.mark.parametrize(
    ("short", "long", "drop_last", "verdict"),
    [(3, 5, False, "proved"), (4, 4, False, "breaks"), (1, 4, False, "breaks"), (1, 4, True, "proved")],
)
def test_short_clips_break_a_vocoder_only_if_they_can_fill_a_batch(short, long, drop_last, verdict):
    config = vocoder([5000] * short + [9000] * long, loader={"batch_size": 4, "drop_last": drop_last})
    assert check(config)["verdict"] == verdict


@pytest.mark.parametrize("seed", range(10))
def test_a_loader_that_does_not_shuffle_makes_only_its_own_batches(seed):
    chance = random.Random(seed)
    lengths = [9000, *chance.choices([1000, 5000, 5000, 9000], k=8), 5000]
    options = {"batch_size": chance.randint(2, 3), "shuffle": False, "drop_last": seed % 2 == 0}
    batches = torch.utils.data.DataLoader([length for length in lengths if length > 2205], **options)
    has_short_batch = any(batch.max() < 8192 for batch in batches)
    file = check(vocoder(lengths, loader=options, min_duration=0.1))
    assert file["verdict"] == ("breaks" if has_short_batch else "proved")


@pytest.mark.parametrize(
    ("lengths", "verdict"), [([65535, 65536], "proved"), ([65535, 65534], "breaks"), ([400, 65536], "breaks")]
)
def test_fastpitch_pads_a_clip_that_is_never_the_longest(lengths, verdict):
    """With a hop of 255 the pitch of 65535 samples is a frame short. The dataset cannot reflect 400 samples."""
    for samples in lengths:
        wav(f"{samples}.wav", samples)
    manifest("all.json", *[{"audio_filepath": f"{samples}.wav"} for samples in lengths])
    block = {"d_model": 8, "d_inner": 8, "kernel_size": 3}
    predictor = {"_target_": "TemporalPredictor", "input_size": 8, "filter_size": 8, "kernel_size": 3}
    features = {"window_size": False, "window_stride": False, "n_window_size": 1024, "n_window_stride": 255}
    dataset = {"_target_": "TTSDataset", "manifest_filepath": "all.json", "sample_rate": 22050, "hop_length": 255}
    dataset |= {"sup_data_types": ["pitch", "align_prior_matrix"]}
    model = {
        "learn_alignment": True,
        "n_mel_channels": 80,
        "symbols_embedding_dim": 8,
        "pitch_embedding_kernel_size": 3,
        "preprocessor": {"_target_": "AudioToMelSpectrogramPreprocessor", "features": 80, "pad_to": 0} | features,
        "input_fft": {"_target_": "FFTransformerEncoder"} | block,
        "output_fft": {"_target_": "FFTransformerDecoder"} | block,
        "alignment_module": {"_target_": "AlignmentEncoder", "n_text_channels": 8},
        "duration_predictor": predictor,
        "pitch_predictor": predictor,
        "train_ds": {"dataset": dataset, "dataloader_params": {"batch_size": 2}},
    }
    assert check(write_config(model=model))["verdict"] == verdict


def test_a_short_segment_in_fine_tuning_is_not_proved_to_stack():
    config = vocoder([9000], load_precomputed_mel=True, hop_length=256)
    Path(config).write_text(Path(config).read_text().replace("train_ds", "validation_ds"))
    manifest("all.json", *[{"audio_filepath": "9000.wav", "mel_filepath": "mel.npy"}] * 2)
    for frames, verdict in ((36, "proved"), (40, "unknown")):
        np.save("mel.npy", np.zeros((80, frames)))
        assert check(config)["verdict"] == verdict


def test_clips_that_the_filter_drops_fill_no_batch():
    assert check(vocoder([1000] * 4 + [5000] + [9000] * 3, min_duration=0.1))["verdict"] == "proved"


def test_data_that_the_job_cannot_use_proves_nothing():
    for lengths, options, words in [
        ([9000], {"channels": 2}, "several channels"),
        ([9000], {"min_duration": 5}, "drop every clip"),
        ([], {"min_duration": 1}, "lists no samples"),
    ]:
        file = check(vocoder(lengths, **options))
        assert (file["verdict"], words in str(file["diagnostics"])) == ("unknown", True), words


def test_a_manifest_with_an_ignore_file_is_not_used():
    file = check(vocoder([5000], ignore_file="ignored.pkl"))
    assert ("data" in file, errors(file), "ignore_file" in str(file["assumptions"])) == (False, [], True)


@pytest.mark.parametrize("start", ["\ufeff", "\r\n"])
def test_a_manifest_that_json_loads_refuses_is_an_error(start):
    config = vocoder([9000])
    assert check(config)["diagnostics"] == []
    Path("all.json").write_text(start + Path("all.json").read_text())
    [error] = errors(check(config))
    assert "json.loads raises" in error["message"]


def test_a_declared_dim_that_data_replaces_is_not_called_proved():
    file = check(vocoder([9000]), "--data=all.json", "--dim=samples=5000")
    assert "samples" not in file["ranges"]
    assert "'samples' while sizes come from data" in str(file["diagnostics"])


def test_data_for_one_split_does_not_stand_for_another(photos):
    image("tiles/any/a.png", 40, 40)
    for roots in (("tiles", photos), (photos, "tiles")):
        file = check(write_config(train=image_folder(roots[0]), val=image_folder(roots[1])), "--data=tiles")
        assert [data["source"] for data in errors(file)[0]["data"]] == ["photos"]
    file = check(write_config(train=image_folder("tiles"), val=image_folder("absent")), "--data=tiles")
    assert [data["source"] for data in file["data"]] == ["tiles"]


def test_a_report_is_the_same_whether_or_not_something_outside_exists():
    image("project/set/any/a.png", 40, 40)
    Path("project/set/link").symlink_to("../../outside")

    def reports():
        roots = ("set", "../outside/../project/set")
        return [check(write_config("project/config.yaml", train=image_folder(root))) for root in roots]

    before = reports()
    Path("outside").mkdir()
    assert reports() == before
    assert (before[0]["verdict"], "data" in before[1]) == ("unknown", False)


def test_a_folder_whose_real_path_is_too_long_leads_nowhere(tmp_path):
    image("secret.png", 40, 40)
    write_config("project/config.yaml", train=image_folder("set"))
    half = Path(*["d" * 200] * 12)
    Path("project", half).mkdir(parents=True)
    Path("project/first").symlink_to(half)
    Path("project/first", half).mkdir(parents=True)
    Path("project/first", half, "a.png").symlink_to(tmp_path / "secret.png")
    Path("project/set").mkdir()
    Path("project/set/any").symlink_to("../first" / half)
    file = check("project/config.yaml")
    assert (file["data"][0]["read"], len(unread(file))) == (0, 1)


def test_a_folder_with_many_ways_to_it_is_read_once():
    image("set/30/a.png", 8, 8)
    for level in range(30):
        Path(f"set/{level}").mkdir()
        for name in "ab":
            Path(f"set/{level}/{name}").symlink_to(f"../{level + 1}")
    assert check(RESIZE, "--data=set/0")["data"][0]["read"] == 1


def test_confirm_replays_a_break_found_from_data(photos):
    [error] = errors(report("check", RESIZE, {}, "--data", photos, "--confirm"))
    assert (error["data"][0]["count"], error["confirmation"]["status"]) == (2, "confirmed")


OWN = """\
import torch

from shapeproof import config, dim, measure

clip = measure("train", "audio", config.clips, {"samples": "samples"})
samples = dim("samples") if clip is None else clip.samples
torch.zeros(samples).unfold(0, config.window, 1)
"""


def test_a_pipeline_of_ones_own_and_its_counterexample_under_pytorch():
    for samples in (100, 399, 400, 70_000):
        wav(f"clips/{samples}.wav", samples)
    Path("own.py").write_text(OWN)
    config = {"clips": "clips", "window": 400}
    [error] = errors(check(write_config(**config), "--pipeline=own.py"))
    assert error["data"][0]["samples"] == ["clips/100.wav", "clips/399.wav"]
    assert error["fix"]["value"] == 100
    with pytest.raises(RuntimeError, match="maximum size"):
        shapeproof.run(Path("own.py"), config, error["counterexample"])
    shapeproof.run(Path("own.py"), config, {"train.samples": 400})
    assert run("check", "config.yaml", "--pipeline=own.py", "--set=window=100", "--strict").returncode == 0


def test_sizes_between_the_samples_do_not_count():
    for samples in (10, 20, 30):
        wav(f"clips/{samples}.wav", samples)

    def findings(rest):
        file = measuring("audio", {"n": "samples"}, "clips", rest=rest)
        return file["verdict"], [(d["severity"], d.get("data", [{}])[0].get("count")) for d in file["diagnostics"]]

    assert findings("assert sample.n % 10 == 0\nwarn(sample.n == 15, '')\nif sample.n == 25: unknown('')") == (
        "proved",
        [],
    )
    assert findings("warn(sample.n > 15, 'long')") == ("proved", [("warning", 2)])
    assert findings("if sample.n == 20: unknown('why')")[0] == "unknown"
    assert findings("assert sample.n + dim('more', 0, 9, typical=0) < 35") == ("breaks", [("warning", 1)])
    assert findings("assert sample.n + dim('more', 0, 9, typical=0) < 25") == ("breaks", [("error", 1)])


def test_a_wrong_request_is_an_error_with_its_line():
    Path("own.py").write_text("from shapeproof import measure\nmeasure('a', 'audio', None, {'n': 'height'})\n")
    done = run("check", "own.py")
    assert (done.returncode, "own.py:2: 'height' is no property of audio" in done.stderr) == (2, True)


def test_fix_repro_and_explain(photos):
    config = shutil.copy(RESIZE, "config.yaml")
    run("check", config, "--data", photos, "--repro=bug.py")
    with pytest.raises(RuntimeError, match=r"\[3, 512, 768\].*\[3, 512, 770\]"):
        runpy.run_path("bug.py", run_name="__main__")
    assert errors(report("explain", config, None, "--data", photos))[0]["data"][0]["count"] == 2
    assert run("shapes", config, "--data", photos).returncode == 0
    fixed = check(config, "--data", photos, "--fix")
    assert (fixed["verdict"], fixed["applied"]) == ("proved", ["add CenterCrop(512) after Resize(512)"])


def test_base_sees_the_data_of_each_revision(tmp_path):
    repository = Repository(tmp_path)
    for name in "ab":
        image(f"set/any/{name}.png", 40, 40)
    write_config(train=image_folder("set"))
    repository.branch()
    assert repository.news() == []
    image("set/any/wide.png", 40, 50)
    [new] = repository.news()
    assert new["data"][0]["samples"] == ["set/any/wide.png"]

    repository.commit()
    repository.git("branch", "--force", "main")
    Path("set/any/wide.png").rename("set/any/renamed.png")
    assert repository.news() == []


def test_base_sees_a_changed_manifest_or_clip(tmp_path):
    repository = Repository(tmp_path)
    voice({"c0": (165888, 7.53)})
    repository.branch()
    wav("voice/c0.wav", 22050)
    assert len(repository.news()) == 1
    repository.git("checkout", ".")
    repository.replace("voice/train.json", "7.53", "7.52")
    assert len(repository.news()) == 1


def many_images(count):
    image("set/any/0.png", 40, 50)
    for index in range(1, count):
        os.link("set/any/0.png", f"set/any/{index}.png")


def test_the_editor_reads_only_small_datasets(tmp_path):
    many_images(3)
    image("set/any/tall.png", 50, 40)
    config = tmp_path / write_config(train=image_folder("set"))
    with Client() as client:
        client.initialize(tmp_path)
        [found] = client.diagnostics(client.open(config))
        assert (found["severity"], "tall.png" in found["message"]) == (1, True)
    shutil.rmtree("set")
    many_images(2001)
    with Client() as client:
        client.initialize(tmp_path)
        [found] = client.diagnostics(client.open(config))
        assert found["severity"] == 2
    assert check(config)["verdict"] == "proved"


def test_progress_shows_on_a_terminal_and_is_wiped():
    many_images(300)
    ours, theirs = pty.openpty()
    subprocess.run([BINARY, "check", RESIZE, "--data=set"], stdout=subprocess.DEVNULL, stderr=theirs, check=True)
    assert os.read(ours, 4096) == b"reading set: 256\r\x1b[K"
