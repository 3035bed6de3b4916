"""The torchvision transforms that change or depend on an image's channels and type."""

import torch
from image_geometry import Image, check_fill
from image_steps import Step, as_list

from shapeproof import hint, require


def require_tensor(step: Step, image: Image) -> None:
    require(image.kind != "PIL", f"{step.name} needs a tensor, but gets a PIL image")


def require_gray_or_rgb(step: Step, image: Image) -> None:
    channels = image.pixels.shape[0]
    require((channels == 1) | (channels == 3), f"{step.name} needs 1 or 3 channels, but gets {channels}")


def with_channels(image: Image, channels: int) -> Image:
    return Image(image.pixels.mean(dim=0, keepdim=True).repeat(channels, 1, 1), image.kind)


def to_tensor(step: Step, image: Image) -> Image:
    if image.kind == "PIL":
        return Image(image.pixels, "float" if step.name == "ToTensor" else "uint8")
    require(step.v2, f"{step.name} needs a PIL image, but gets a tensor")
    return image


def to_pil_image(step: Step, image: Image) -> Image:
    if not step.v2:
        require_tensor(step, image)
    channels = image.pixels.shape[0]
    require(channels <= 4, f"a PIL image has at most 4 channels, not {channels}")
    return Image(image.pixels, "PIL")


def to_dtype(step: Step, image: Image) -> Image:
    if not step.v2:
        require_tensor(step, image)
    return image if image.kind == "PIL" else Image(image.pixels, step.args["dtype"])


def normalize(step: Step, image: Image) -> Image:
    require_tensor(step, image)
    require(image.kind == "float", "Normalize needs floating-point values, but gets uint8")
    mean, std = step.args["mean"], step.args["std"]
    if step.v2:
        require(isinstance(mean, list) and isinstance(std, list), "in v2, the mean and std of Normalize must be lists")
    for deviation in as_list(std):
        require(deviation != 0, "Normalize cannot divide by a std of 0")

    pixels, means = torch.zeros_like(image.pixels), torch.zeros(len(as_list(mean)), 1, 1)
    with hint("mean and std each need one value, or one for each channel"):
        if step.v2 and not step.args.get("inplace"):
            pixels = pixels - means  # so three means turn one channel into three
        else:
            pixels -= means
        pixels /= torch.ones(len(as_list(std)), 1, 1)
    return Image(pixels, image.kind)


def grayscale(step: Step, image: Image) -> Image:
    channels = step.args.get("num_output_channels", 1)
    require((channels == 1) | (channels == 3), f"Grayscale gives 1 or 3 channels, not {channels}")
    if image.kind != "PIL":
        require_gray_or_rgb(step, image)
        if not step.v2:  # it returns a tensor that is gray already as it is
            channels = min(channels, image.pixels.shape[0])
    return with_channels(image, channels)


def rgb(step: Step, image: Image) -> Image:
    if image.kind == "PIL":
        return with_channels(image, 3)
    require(image.pixels.shape[0] != 2, "RGB cannot convert a tensor with 2 channels")
    return with_channels(image, max(image.pixels.shape[0], 3))


def enhance(step: Step, image: Image) -> Image:
    """Blends with a gray or blurred copy, which PIL can do in any mode."""
    if image.kind != "PIL":
        require_gray_or_rgb(step, image)
    return image


def color_jitter(step: Step, image: Image) -> Image:
    unchanged = {"brightness": [1, 1], "contrast": [1, 1], "saturation": [1, 1], "hue": [0, 0]}
    active = any(step.args.get(key) and step.args[key] != same for key, same in unchanged.items())
    return enhance(step, image) if active else image


def recolor(step: Step, image: Image) -> Image:
    require_gray_or_rgb(step, image)
    return image


def remap_levels(step: Step, image: Image) -> Image:
    """Treats every channel alike, but only v2 on a tensor takes any number of them."""
    if image.kind == "PIL" or not step.v2:
        require_gray_or_rgb(step, image)
    if step.name in ("RandomEqualize", "RandomPosterize") and not step.v2:
        require(image.kind != "float", f"{step.name} needs a PIL image or uint8, but gets floating-point values")
    if step.name == "RandomSolarize" and image.kind != "PIL":
        threshold, white = step.args["threshold"], 1 if image.kind == "float" else 255
        require(
            threshold <= white, f"the threshold {threshold} of RandomSolarize is above this tensor's white, {white}"
        )
    return image


def auto_augment(step: Step, image: Image) -> Image:
    """Each policy comes to equalize or posterize sooner or later."""
    require(step.v2 or image.kind != "float", f"{step.name} needs a PIL image or uint8, but gets floating-point values")
    check_fill(step, image)
    return recolor(step, image)


def jpeg(step: Step, image: Image) -> Image:
    require(image.kind != "float", "JPEG needs a PIL image or uint8, but gets floating-point values")
    return recolor(step, image)


def gaussian_noise(step: Step, image: Image) -> Image:
    require_tensor(step, image)
    return image


def random_erasing(step: Step, image: Image) -> Image:
    if not step.v2:
        require_tensor(step, image)
    values, channels = len(as_list(step.args.get("value"))), image.pixels.shape[0]
    require((values == 1) | (values == channels), f"RandomErasing has {values} values for {channels} channels")
    return image
