"""Applies a transform list to an image. Random choices give several outcomes, and all of them are followed."""

from collections.abc import Callable, Sequence
from itertools import permutations

import image_color as color
import image_geometry as geometry
from image_geometry import Image
from image_steps import CONTAINERS, Step

from shapeproof import require


def unchanged(step: Step, image: Image) -> Image:
    return image


TRANSFORMS: dict[str, Callable[[Step, Image], Image]] = {
    "AugMix": color.auto_augment,
    "AutoAugment": color.auto_augment,
    "CenterCrop": geometry.center_crop,
    "ColorJitter": color.color_jitter,
    "ConvertImageDtype": color.to_dtype,
    "ElasticTransform": geometry.elastic_transform,
    "GaussianBlur": geometry.gaussian_blur,
    "GaussianNoise": color.gaussian_noise,
    "Grayscale": color.grayscale,
    "Identity": unchanged,
    "JPEG": color.jpeg,
    "Normalize": color.normalize,
    "PILToTensor": color.to_tensor,
    "Pad": geometry.pad,
    "RGB": color.rgb,
    "RandAugment": color.auto_augment,
    "RandomAdjustSharpness": color.enhance,
    "RandomAffine": geometry.warp,
    "RandomAutocontrast": color.recolor,
    "RandomChannelPermutation": unchanged,
    "RandomCrop": geometry.random_crop,
    "RandomEqualize": color.remap_levels,
    "RandomErasing": color.random_erasing,
    "RandomGrayscale": color.recolor,
    "RandomHorizontalFlip": unchanged,
    "RandomInvert": color.remap_levels,
    "RandomPerspective": geometry.warp,
    "RandomPhotometricDistort": color.enhance,
    "RandomPosterize": color.remap_levels,
    "RandomResizedCrop": geometry.random_resized_crop,
    "RandomRotation": geometry.warp,
    "RandomSolarize": color.remap_levels,
    "RandomVerticalFlip": unchanged,
    "Resize": geometry.resize,
    "ToDtype": color.to_dtype,
    "ToImage": color.to_tensor,
    "ToPILImage": color.to_pil_image,
    "ToPureTensor": unchanged,
    "ToTensor": color.to_tensor,
    "TrivialAugmentWide": color.auto_augment,
}


def alternatives(container: Step) -> list[Sequence[Step]]:
    """The sequences of transforms that a container may run."""
    steps = container.children
    require(len(steps) > 0 or not container.v2, f"in v2, {container.name} needs at least one transform")
    if container.name == "RandomApply":
        return [steps] if container.args.get("p") == 1 else [[], steps]
    if container.name == "RandomChoice":
        weights = container.args.get("p") or [1] * len(steps)
        require(isinstance(weights, list) and 0 < len(steps) == len(weights), "RandomChoice needs a p for each choice")
        return [[step] for step, weight in zip(steps, weights, strict=True) if weight > 0]
    return list(permutations(steps)) if container.name == "RandomOrder" else [steps]


def apply_step(step: Step, image: Image) -> list[Image]:
    if step.args.get("p") == 0:
        return [image]
    if step.name not in CONTAINERS:
        return [TRANSFORMS[step.name](step, image)]
    results = [result for steps in alternatives(step) for result in outcomes(steps, image)]
    # A transform that keeps the shape returns the same object, so that most choices do not multiply the outcomes.
    changed = [result for result in results if result is not image]
    return changed if len(changed) == len(results) else [image, *changed]


def outcomes(steps: Sequence[Step], image: Image) -> list[Image]:
    images = [image]
    for step in steps:
        images = [result for earlier in images for result in apply_step(step, earlier)]
    return images
