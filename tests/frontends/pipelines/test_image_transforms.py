"""The image-transforms pipeline, run under PyTorch, against torchvision itself."""

import random
from unittest.mock import patch

import pytest
import torch
from PIL import Image
from torchvision import transforms
from torchvision.transforms import v2

import shapeproof
from tools.checker import ROOT
from tools.random_inputs.configs.image_transforms import as_config, draw_transforms

PIPELINE = ROOT / "frontends/pipelines/image_transforms.py"
TWO_SHAPES = {"height[0]": 40, "width[0]": 60, "height[1]": 60, "width[1]": 40}
FAILS = "fails"

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def build(transform, namespace):
    name, args = transform
    if "transforms" in args:
        args = args | {"transforms": [build(inner, namespace) for inner in args["transforms"]]}
    return getattr(namespace, name)(**args | ({"dtype": torch.float32} if "dtype" in args else {}))


def predicted_shapes(config, dims):
    with patch.object(torch, "stack") as stack:
        try:
            shapeproof.run(PIPELINE, {"batch_size": 2, "transform": config}, dims)
        except (RuntimeError, shapeproof.RequirementError):
            return FAILS
    return {tuple(image.shape) for image in stack.call_args.args[0]}


def real_shapes(transform, namespace, image, expected):
    """Transforms choose at random, so this keeps trying for as long as it has not seen all that is `expected`."""
    shapes = set()
    for attempt in range(300):
        try:
            result = build(transform, namespace)(image)
        except (OSError, RuntimeError, TypeError, ValueError, IndexError, AttributeError, NotImplementedError):
            return FAILS
        shapes.add(tuple(v2.functional.get_dimensions(result)))
        if attempt >= 5 and shapes == expected:
            break
    return shapes


def compare(seed):
    rng = random.Random(seed)
    random.seed(seed)
    torch.manual_seed(seed)
    is_v2, from_pil = rng.random() < 0.5, rng.random() < 0.7
    transform = ("Compose", {"transforms": draw_transforms(rng, is_v2, from_pil)})
    dims = {"channels": rng.choice([1, 2, 3, 3, 3, 4]), "height": rng.randint(8, 32), "width": rng.randint(8, 32)}
    if from_pil:
        image = Image.new(["L", "LA", "RGB", "RGBA"][dims["channels"] - 1], (dims["width"], dims["height"]))
    else:
        image = torch.zeros(*dims.values(), dtype=torch.uint8)

    predicted = predicted_shapes(as_config(transform, is_v2, rng.choice(["_target_", "class_path", "target"])), dims)
    real = real_shapes(transform, v2 if is_v2 else transforms, image, predicted)
    assert predicted == real, f"seed {seed}: {'v2' if is_v2 else 'v1'} {transform} on {image!r:.40} {dims}"
    return real != FAILS


def test_random_lists_give_the_shapes_that_torchvision_gives():
    passed = sum(compare(seed) for seed in range(250))
    assert 75 < passed < 200


def listed(*steps, style="_target_"):
    return [as_config(step, False, style) for step in steps]


RESIZE, TO_TENSOR = ("Resize", {"size": 16}), ("ToTensor", {})


def test_each_list_gets_the_batch_size_of_its_split():
    data = {"val_transform": listed(RESIZE), "train_batch_size": 8, "val_batch_size": 1}
    shapeproof.run(PIPELINE, {"data": data}, TWO_SHAPES)
    with pytest.raises(RuntimeError, match="stack expects"):
        shapeproof.run(PIPELINE, {"data": data | {"train_transform": listed(RESIZE)}}, TWO_SHAPES)


def test_an_uncovered_transform_loses_only_its_own_list():
    config = {"first": [*listed(RESIZE), {"_target_": "project.Blur"}], "batch_size": 2}
    with pytest.raises(shapeproof.UnknownError, match=r"first: project\.Blur is not covered"):
        shapeproof.run(PIPELINE, config, TWO_SHAPES)
    with pytest.raises(RuntimeError, match="stack expects"):
        shapeproof.run(PIPELINE, config | {"second": listed(RESIZE)}, TWO_SHAPES)


def test_normalize_without_a_conversion_is_neither_an_error_nor_proved():
    with pytest.raises(shapeproof.UnknownError, match="float tensors"):
        shapeproof.run(PIPELINE, {"transform": listed(("Normalize", {"mean": [0.5], "std": [0.5]}))})


def test_a_dataset_of_one_size_needs_no_crop():
    dataset = {"_target_": "torchvision.datasets.CIFAR10", "transform": listed(RESIZE, TO_TENSOR)}
    shapeproof.run(PIPELINE, {"dataset": dataset, "batch_size": 8})
    with pytest.raises(RuntimeError, match="stack expects"):
        shapeproof.run(PIPELINE, {"dataset": dataset, "batch_size": 8}, TWO_SHAPES)


@pytest.mark.parametrize(
    ("style", "key"),
    [
        ("_target_", "transform.transforms"),
        ("class_path", "transform.init_args.transforms"),
        ("target", "transform.params.transforms"),
    ],
)
def test_the_offered_crop_is_in_the_style_of_the_config(style, key):
    compose = as_config(("Compose", {"transforms": [RESIZE, TO_TENSOR]}), False, style)
    with patch.object(shapeproof, "offer") as offer:
        shapeproof.run(PIPELINE, {"transform": compose})
    fixed = listed(RESIZE, ("CenterCrop", {"size": 16}), TO_TENSOR, style=style)
    offer.assert_called_once_with(key, fixed, "add CenterCrop(16) after Resize(16)")
    shapeproof.run(PIPELINE, {"transform": fixed}, TWO_SHAPES)
