"""torchvision transform lists in any config: every image must pass through, and a batch must stack.

Models pytorch/vision at v0.25.0 (January 2026).
"""

from typing import Any

import torch
from image_apply import TRANSFORMS, outcomes
from image_geometry import Image
from image_search import Loader, Site, find_loaders, find_sites, nearest_loader
from image_steps import STYLES, Step, UncoveredError, as_list, class_key, class_name, flattened, read_steps, sibling

from shapeproof import assuming, config, dim, hint, is_declared, measure, offer, unknown

# Channels and side of the torchvision datasets whose images all have one size.
UNIFORM_DATASETS = {
    "CIFAR10": (3, 32),
    "CIFAR100": (3, 32),
    "EMNIST": (1, 28),
    "FashionMNIST": (1, 28),
    "KMNIST": (1, 28),
    "MNIST": (1, 28),
    "QMNIST": (1, 28),
    "STL10": (3, 96),
    "SVHN": (3, 32),
    "USPS": (1, 16),
}
CROPS = ("CenterCrop", "RandomCrop", "RandomResizedCrop")


def read_site(site: Site) -> list[Step]:
    if isinstance(site.node, list):
        if len(site.node) > 1 and all(class_name(entry) == "Compose" for entry in site.node):
            raise UncoveredError("these lists may be stages of one transform, or separate views")
    elif class_name(site.node) != "Compose" and site.path and "transform" not in site.path[-1].lower():
        raise UncoveredError(f"{class_name(site.node)} is in no list, so what runs around it is not known")
    return read_steps(as_list(site.node), TRANSFORMS)


def first_of(steps: list[Step], *names: str) -> str | None:
    found = [step.name for step in steps if step.name in names]
    return found[0] if found else None


def source_kind(steps: list[Step]) -> str:
    """What the dataset must hand to these steps, going by the conversions among them."""
    if first_of(steps, "ToTensor", "PILToTensor", "ToPILImage") in ("ToTensor", "PILToTensor"):
        return "PIL"
    if first_of(steps, "Normalize", "ToDtype", "ConvertImageDtype", "ToPILImage") == "Normalize":
        return "float"
    for step in steps:
        if step.name == "ToImage":
            break
        erases_in_v1 = step.name == "RandomErasing" and not step.v2
        if erases_in_v1 or step.name in ("ToPILImage", "ToDtype", "ConvertImageDtype", "GaussianNoise"):
            return "uint8"
    return "PIL"


def source_channels(steps: list[Step]) -> int:
    """RGB, unless Normalize is written for something else."""
    counts = [len(as_list(step.args["mean"])) for step in steps if step.name == "Normalize"]
    if not counts or counts[0] in (0, 1, 3):
        return 3
    assuming(f"the images have {counts[0]} channels, as Normalize has that many means")
    return counts[0]


def source_images(site: Site, steps: list[Step]) -> list[Image]:
    if site.dataset in UNIFORM_DATASETS and not (is_declared("height[0]") or is_declared("width[0]")):
        bands, side = UNIFORM_DATASETS[site.dataset]
        assuming(f"all images are {side} by {side}, as in {site.dataset}")
        return [Image(torch.zeros(bands, side, side), "PIL") for _ in range(2)]
    name = ".".join(site.path[:-1]) or "images"
    roots = [other.root for other in sites]
    images = measure(name, "class_folders", site.root, {"height": "height", "width": "width"}, count=2, beside=roots)
    if images is None:
        heights = dim("height", 32, 4096, count=2, about="height of each source image")
        widths = dim("width", 32, 4096, count=2, about="width of each source image")
    else:
        heights, widths = [image.height for image in images], [image.width for image in images]
        if site.dataset != "ImageFolder":
            assuming("the dataset gives all images the same channels, and does not apply their EXIF rotation")
    channels = dim("channels", 1, 4, optional=True, count=2, about="channels of each source image")
    return [
        Image(torch.zeros(source_channels(steps) if bands is None else bands, height, width), source_kind(steps))
        for bands, height, width in zip(channels, heights, widths, strict=True)
    ]


def offer_crop(site: Site, steps: list[Step]) -> None:
    """Proposes a CenterCrop after a final Resize that keeps the aspect ratio."""
    path, entries = site.path, site.node
    if not isinstance(entries, list):
        holder = STYLES[class_key(entries) or "_target_"]
        if steps[0].name != "Compose" or (holder is None and "transforms" not in entries):
            return
        path = (*path, "transforms") if holder is None else (*path, holder, "transforms")
        entries, steps = steps[0].args["transforms"], steps[0].children

    sizing = [index for index, step in enumerate(steps) if step.name == "Resize" or step.name in CROPS]
    if not sizing or steps[sizing[-1]].name != "Resize":
        return
    last = sizing[-1]
    size: Any = steps[last].args["size"]
    if size is not None and len(as_list(size)) == 1:
        side = as_list(size)[0]
        edited = [*entries[: last + 1], sibling(entries[last], "CenterCrop", {"size": side}), *entries[last + 1 :]]
        offer(".".join(path), edited, f"add CenterCrop({side}) after Resize({side})")


def collate(site: Site, images: list[Image], steps: list[Step]) -> torch.Tensor:
    advice = "a batch needs images of one shape"
    if any(step.name == "Resize" and len(as_list(step.args["size"])) == 1 for step in steps):
        advice += ", and Resize with one number keeps the aspect ratio"
    with hint(advice, about=site.node):
        return torch.stack([image.pixels for image in images])


def load_batch(site: Site, steps: list[Step], loader: Loader | None) -> str | None:
    """Returns what is still in doubt, if anything."""
    leaves = flattened(steps)
    sources = source_images(site, leaves)
    images = [image for source in sources for image in outcomes(steps, source)]
    if loader is not None and loader.own_collate:
        return "its loader has a collate_fn of its own"
    batch_size = None if loader is None else loader.batch_size
    if batch_size is None:
        batch_size = dim("batch_size", 1, 1024, typical=32, about="images in a batch, if the config does not say")
    if batch_size > 1:
        collate(site, images, leaves)
    if sources[0].kind == "float":
        return "nothing converts the image before Normalize, so this works only if the dataset gives float tensors"
    return None


sites, loaders = list(find_sites(config)), list(find_loaders(config))
if not sites:
    unknown("the config declares no torchvision transforms")

# `unknown` ends the run, so it waits until every list has had its turn.
readable, doubts = [], []
for site in sites:
    try:
        readable.append((site, read_site(site)))
    except UncoveredError as reason:
        doubts.append((site, str(reason)))
for site, steps in readable:
    offer_crop(site, steps)
    doubt = load_batch(site, steps, nearest_loader(site.path, loaders))
    if doubt is not None:
        doubts.append((site, doubt))
if doubts:
    unknown("; ".join(f"{'.'.join(site.path) or 'the transform'}: {doubt}" for site, doubt in doubts))
