"""The channels of a dataset's files, and what its loader makes of them."""

import pytest
import torch
from PIL import Image
from torchvision import datasets, transforms

from tests.frontends.data.test_datasets import image_folder, write_config
from tests.support.samples import check, errors, image

pytestmark = pytest.mark.usefixtures("in_scratch_folder")

TO_TENSOR = {"_target_": "ToTensor"}


def normalize(means):
    return {"_target_": "Normalize", "mean": [0.5] * means, "std": [0.5] * means}


def folder_of(*modes):
    for index, mode in enumerate(modes):
        image(f"set/any/{index}.png", 8, 8, mode)


def bare(*steps):
    """A list that is passed to no class."""
    return {"transform": image_folder("", *steps)["transform"]}


@pytest.mark.parametrize("odd", ["L", "LA", "RGBA", "P"])
def test_mixed_channels_do_not_stack(odd):
    folder_of("RGB", "RGB", odd)
    with Image.open("set/any/0.png") as first, Image.open("set/any/2.png") as last, pytest.raises(RuntimeError):
        torch.stack([transforms.ToTensor()(one) for one in (first, last)])
    config = write_config(data=bare(TO_TENSOR))
    [error] = errors(check(config, "--data=set"))
    assert error["data"][0]["samples"] == ["set/any/2.png"]
    assert check(config, "--data=set", "--dim=channels=3")["verdict"] == "proved"
    fixed = check(config, "--data=set", "--fix")
    assert (fixed["verdict"], fixed["applied"]) == ("proved", ["add v2.RGB() at the start"])


@pytest.mark.parametrize(("means", "verdict"), [(3, "proved"), (4, "breaks")])
def test_image_folder_converts_to_rgb(means, verdict):
    folder_of("RGBA", "L", "P")
    assert {picture.mode for picture, _ in datasets.ImageFolder("set")} == {"RGB"}
    assert check(write_config(data=image_folder("set", TO_TENSOR, normalize(means))))["verdict"] == verdict


@pytest.mark.parametrize(
    "dataset", [{"_target_": "project.Photos"}, {"_target_": "torchvision.datasets.ImageFolder", "loader": "a.load"}]
)
def test_a_loader_of_the_projects_own_may_or_may_not_convert(dataset):
    config = write_config(data=dataset | bare(TO_TENSOR, normalize(3)))
    folder_of("RGB", "RGB")
    assert check(config, "--data=set")["verdict"] == "proved"
    for modes in (("RGB", "L"), ("RGBA", "RGBA")):
        folder_of(*modes)
        file = check(config, "--data=set")
        assert (file["verdict"], errors(file), "own channels" in str(file["diagnostics"])) == ("unknown", [], True)


def test_transforms_that_even_the_channels_out():
    folder_of("RGB", "L", "RGBA", "P")
    assert check(write_config(data=bare({"_target_": "Grayscale"}, TO_TENSOR)), "--data=set")["verdict"] == "proved"


def test_a_mode_that_transforms_treat_differently_is_not_proved():
    folder_of("I;16", "I;16")
    with Image.open("set/any/0.png") as deep, pytest.raises(TypeError):
        transforms.Normalize([0.5], [0.5])(transforms.ToTensor()(deep))
    assert check(write_config(data=bare(TO_TENSOR, normalize(1))), "--data=set")["verdict"] == "unknown"
