"""The torchvision transforms that change or depend on an image's height and width."""

from dataclasses import dataclass
from typing import Any

import torch
import torch.nn.functional as F
from image_steps import Step, as_list

from shapeproof import hint, require


@dataclass
class Image:
    pixels: torch.Tensor  # channels, height, width
    kind: str  # "PIL", or for a tensor "uint8" or "float"


def two_sides(step: Step, key: str) -> tuple[int, int]:
    sides = as_list(step.args[key])
    require(len(sides) in (1, 2), f"{step.name} takes one or two numbers as its {key}, not {len(sides)}")
    return sides[0], sides[-1]


def resized_sides(step: Step, height: int, width: int) -> tuple[int, int]:
    size = step.args["size"]
    limit: Any = step.args.get("max_size")
    if size is None:
        require(step.v2 and limit is not None, "Resize needs a size; only in v2 can max_size stand in for it")
        return min(limit, limit * height // width), min(limit, limit * width // height)
    short, other = two_sides(step, "size")
    if len(as_list(size)) == 2:
        require(limit is None, "Resize takes max_size only with a single size")
        return short, other

    # The shorter side becomes `short`, and the longer one keeps the aspect ratio.
    height, width = max(short, short * height // width), max(short, short * width // height)
    if limit is None:
        return height, width
    require(short > 0, f"the size of Resize must be positive, not {short}")
    require(limit > short, f"max_size {limit} must be greater than the size, {short}")
    return min(height, limit * short // width), min(width, limit * short // height)


def resize(step: Step, image: Image) -> Image:
    sides = resized_sides(step, image.pixels.shape[1], image.pixels.shape[2])
    return Image(F.interpolate(image.pixels.unsqueeze(0), size=sides).squeeze(0), image.kind)


def random_resized_crop(step: Step, image: Image) -> Image:
    return Image(F.interpolate(image.pixels.unsqueeze(0), size=two_sides(step, "size")).squeeze(0), image.kind)


def center_crop(step: Step, image: Image) -> Image:
    """Cuts what is too long, and pads what is too short."""
    height, width = two_sides(step, "size")
    _, old_height, old_width = image.pixels.shape
    return Image(F.pad(image.pixels, (0, width - old_width, 0, height - old_height)), image.kind)


def margins(step: Step) -> list[int]:
    """The `padding` argument in PyTorch's order: left, right, top, bottom."""
    given = as_list(step.args["padding"])
    require(len(given) in (1, 2, 4), f"{step.name} takes one, two or four numbers as its padding, not {len(given)}")
    left, top, right, bottom = given * (4 // len(given))
    return [left, right, top, bottom]


def check_fill(step: Step, image: Image, unused: Any = False) -> None:
    values, channels = len(as_list(step.args.get("fill"))), image.pixels.shape[0]
    fits = unused | (values == 1) | (values == channels)
    require(fits, f"{step.name} has {values} fill values for an image with {channels} channels")


def padded(step: Step, image: Image, amounts: list[int], skipped: Any = False) -> Image:
    """`skipped` tells when torchvision makes no call, and so checks no arguments."""
    mode, fill = step.args.get("padding_mode", "constant"), step.args.get("fill")
    require(mode in ("constant", "edge", "reflect", "symmetric"), f"{mode} is not a padding_mode")
    if mode == "constant":
        check_fill(step, image, skipped)
    if image.kind == "PIL":
        return Image(F.pad(image.pixels, amounts), image.kind)

    if isinstance(fill, list) and not (step.v2 and (mode == "constant" or len(fill) == 1)):
        require(skipped, f"{step.name} takes a list as the fill of a tensor only in v2, with constant padding")
    if mode == "symmetric":
        _, height, width = image.pixels.shape
        for side, before, after in ((width, amounts[0], amounts[1]), (height, amounts[2], amounts[3])):
            widest, kept = max(before, after), side + min(before, 0) + min(after, 0)
            require(widest <= kept, f"symmetric padding of {widest} is wider than the tensor's side, {kept}")
    return Image(F.pad(image.pixels, amounts, mode="reflect" if mode == "reflect" else "constant"), image.kind)


def pad(step: Step, image: Image) -> Image:
    return padded(step, image, margins(step))


def random_crop(step: Step, image: Image) -> Image:
    height, width = two_sides(step, "size")
    has_padding = step.args.get("padding") is not None
    left, right, top, bottom = margins(step) if has_padding else [0, 0, 0, 0]
    # v1 pads twice, and v2 once by the sum. That matters to reflection.
    if has_padding and not step.v2:
        image = pad(step, image)
        left, right, top, bottom = 0, 0, 0, 0
    if step.args.get("pad_if_needed"):
        rows = max(height - image.pixels.shape[1] - top - bottom, 0)
        columns = max(width - image.pixels.shape[2] - left - right, 0)
        left, right, top, bottom = left + columns, right + columns, top + rows, bottom + rows
    if step.args.get("pad_if_needed") or (has_padding and step.v2):
        nothing = (left == 0) & (right == 0) & (top == 0) & (bottom == 0)
        image = padded(step, image, [left, right, top, bottom], skipped=nothing)

    _, old_height, old_width = image.pixels.shape
    require(
        (old_height >= height) & (old_width >= width),
        f"RandomCrop cannot cut {height}x{width} from an image of {old_height}x{old_width}",
    )
    return center_crop(step, image)


def warp(step: Step, image: Image) -> Image:
    check_fill(step, image)
    return image


def gaussian_blur(step: Step, image: Image) -> Image:
    across, down = two_sides(step, "kernel_size")
    for size in (across, down):
        require((size > 0) & (size % 2 == 1), f"the kernel_size of GaussianBlur must be odd and positive, not {size}")
    with hint("GaussianBlur reflects the image by half its kernel"):
        F.pad(image.pixels, (across // 2, across // 2, down // 2, down // 2), mode="reflect")
    return image


def elastic_transform(step: Step, image: Image) -> Image:
    reach = max(int(8 * sigma + 1) // 2 for sigma in as_list(step.args.get("sigma", 5.0)))
    with hint("ElasticTransform blurs its displacements, reflecting them by four times sigma"):
        F.pad(image.pixels, (reach, reach, reach, reach), mode="reflect")
    return warp(step, image)
