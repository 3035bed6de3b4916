"""Random lists of torchvision transforms, and two small images for them."""

import random
from typing import Any

Transform = tuple[str, dict[str, Any]]

V2_ONLY = {"GaussianNoise", "JPEG", "RGB", "RandomChannelPermutation", "RandomPhotometricDistort", "ToDtype", "ToImage"}
MODES = ["constant", "constant", "edge", "reflect", "symmetric"]


def numbers(rng: random.Random, lo: int, hi: int, counts: list[int]) -> int | list[int]:
    """A list with one of the lengths in `counts`, where 0 stands for a bare number."""
    return [rng.randint(lo, hi) for _ in range(rng.choice(counts))] or rng.randint(lo, hi)


def geometry(rng: random.Random) -> Transform:
    size = numbers(rng, 6, 20, [0] * 10 + [1] * 2 + [2] * 8 + [3])
    padding = numbers(rng, 0, 12, [0, 0, 0, 1, 2, 2, 4, 4, 4, 3])
    border = {"padding_mode": rng.choice(MODES), "fill": rng.choice([0, 0, 0, 0, [0], [0, 0, 0]])}
    options: list[Transform] = [
        ("Resize", {"size": size}),
        ("Resize", {"size": rng.choice([size, size, None]), "max_size": rng.randint(12, 30)}),
        ("CenterCrop", {"size": size}),
        ("RandomResizedCrop", {"size": size}),
        ("RandomCrop", {"size": size}),
        ("RandomCrop", {"size": size, "padding": rng.choice([None, padding]), "pad_if_needed": True} | border),
        ("RandomCrop", {"size": size, "padding": padding} | border),
        ("Pad", {"padding": padding} | border),
        ("Pad", {"padding": -1}),
    ]
    return rng.choice(options)


def appearance(rng: random.Random) -> Transform:
    always, fill = {"p": 1.0}, {"fill": rng.choice([0, 0, [0, 0, 0]])}
    options: list[Transform] = [
        ("ColorJitter", {rng.choice(["brightness", "contrast", "saturation", "hue"]): rng.choice([0, 0.3, 0.3])}),
        ("ElasticTransform", {"sigma": rng.choice([1.0, 2.2])}),
        ("GaussianBlur", {"kernel_size": rng.choice([3, 5, 4, 19, [3, 21], [21, 3]])}),
        ("GaussianNoise", {}),
        ("Grayscale", {"num_output_channels": rng.choice([1, 1, 3, 3, 2])}),
        ("JPEG", {"quality": 50}),
        ("RGB", {}),
        ("RandomAdjustSharpness", {"sharpness_factor": 2} | always),
        ("RandomChannelPermutation", {}),
        ("RandomErasing", {"value": rng.choice([0, "random", [0, 0, 0]])} | always),
        ("RandomPosterize", {"bits": 4} | always),
        ("RandomSolarize", {"threshold": rng.choice([0.5, 128])} | always),
        (rng.choice(["AugMix", "AutoAugment", "RandAugment", "TrivialAugmentWide"]), {}),
        (rng.choice(["RandomAffine", "RandomRotation"]), {"degrees": 10} | fill),
        (rng.choice(["RandomAutocontrast", "RandomEqualize", "RandomInvert"]), always),
        (rng.choice(["RandomGrayscale", "RandomPhotometricDistort"]), {"p": rng.choice([0.0, 1.0, 1.0])}),
        (rng.choice(["RandomHorizontalFlip", "RandomVerticalFlip"]), {}),
    ]
    return rng.choice(options)


def any_transform(rng: random.Random, v2: bool, nested: bool = False) -> Transform:
    if not nested and rng.random() < 0.15:
        name = rng.choice(["Compose", "RandomApply", "RandomChoice", "RandomOrder"])
        return name, {"transforms": [any_transform(rng, v2, nested=True) for _ in range(2)]}
    while True:
        transform = rng.choice([geometry, appearance])(rng)
        if v2 or transform[0] not in V2_ONLY:
            return transform


def draw_transforms(rng: random.Random, v2: bool, from_pil: bool) -> list[Transform]:
    """A list whose conversions show whether it starts from a PIL image or from a uint8 tensor."""

    def some(most: int) -> list[Transform]:
        return [any_transform(rng, v2) for _ in range(rng.randint(0, most))]

    to_float: Transform = ("ToDtype" if v2 else "ConvertImageDtype", {"dtype": "torch.float32"})
    steps: list[Transform]
    if not from_pil:
        steps = [*some(1), rng.choice([to_float, to_float, ("ToPILImage", {})])]
    elif v2 and rng.random() < 0.3:
        steps = [geometry(rng), ("ToImage", {}), to_float]
    else:
        steps = [*some(2), (rng.choice(["ToTensor"] * 4 + ["PILToTensor"]), {})]
    steps += some(1)
    if rng.random() < 0.3:
        mean, std = ([0.5] * rng.choice([1, 1, 3, 3, 3, 3, 4]) for _ in range(2))
        steps.append(("Normalize", {"mean": mean, "std": std, "inplace": rng.random() < 0.2}))
    return steps


def as_config(transform: Transform, v2: bool, style: str) -> dict[str, Any]:
    name, args = transform
    if "transforms" in args:
        args = args | {"transforms": [as_config(inner, v2, style) for inner in args["transforms"]]}
    path = f"torchvision.transforms.{'v2.' if v2 else ''}{name}"
    if style == "_target_":
        return {style: path} | args
    return {style: path, "init_args" if style == "class_path" else "params": args}


def draw(rng: random.Random) -> tuple[dict[str, Any], dict[str, int]]:
    v2, style = rng.random() < 0.5, rng.choice(["_target_", "class_path", "target"])
    steps = draw_transforms(rng, v2, from_pil=rng.random() < 0.75)
    if rng.random() < 0.6:
        steps.append(("CenterCrop", {"size": 8}))
    listed = [as_config(step, v2, style) for step in steps]
    data: dict[str, Any] = {"transform": rng.choice([listed, as_config(("Compose", {"transforms": steps}), v2, style)])}
    if rng.random() < 0.8:
        data["batch_size"] = rng.choice([1, 2, 4])

    dims = {"batch_size": rng.choice([1, 4])}
    for sample in range(2):
        dims |= {f"height[{sample}]": rng.randint(8, 32), f"width[{sample}]": rng.randint(8, 32)}
    if rng.random() < 0.4:
        dims |= {f"channels[{sample}]": rng.choice([1, 2, 3, 3, 3, 4]) for sample in range(2)}
    return {"data": data}, dims
