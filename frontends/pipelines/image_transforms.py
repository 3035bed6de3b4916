"""torchvision transform lists in any config: every image must pass through, and a batch must stack.

Models pytorch/vision at v0.25.0 (January 2026).
"""

from typing import Any

import torch
from image_apply import TRANSFORMS, outcomes
from image_geometry import Image
from image_search import Dataset, Loader, Site, find_loaders, find_sites, nearest_loader
from image_source import read_source
from image_steps import STYLES, Step, UncoveredError, as_list, class_key, class_name, flattened, read_steps, sibling

from shapeproof import config, dim, hint, offer, unknown

CROPS = ("CenterCrop", "RandomCrop", "RandomResizedCrop")


def read_site(site: Site) -> list[Step]:
    if isinstance(site.node, list):
        if len(site.node) > 1 and all(class_name(entry) == "Compose" for entry in site.node):
            raise UncoveredError("these lists may be stages of one transform, or separate views")
    elif class_name(site.node) != "Compose" and site.path and "transform" not in site.path[-1].lower():
        raise UncoveredError(f"{class_name(site.node)} is in no list, so what runs around it is not known")
    return read_steps(as_list(site.node), TRANSFORMS)


def editable_list(site: Site, steps: list[Step]) -> tuple[str, list[Any], list[Step]]:
    """The key, the entries and the steps of the list that a fix may add to. It is empty if there is none."""
    if isinstance(site.node, list):
        return ".".join(site.path), site.node, steps
    holder = STYLES[class_key(site.node) or "_target_"]
    if steps[0].name != "Compose" or (holder is None and "transforms" not in site.node):
        return "", [], []
    path = (*site.path, "transforms") if holder is None else (*site.path, holder, "transforms")
    return ".".join(path), steps[0].args["transforms"], steps[0].children


def offer_rgb(site: Site, steps: list[Step]) -> None:
    key, entries, _ = editable_list(site, steps)
    if entries:
        conversion = {class_key(entries[0]) or "_target_": "torchvision.transforms.v2.RGB"}
        offer(key, [conversion, *entries], "add v2.RGB() at the start")


def offer_crop(site: Site, steps: list[Step]) -> None:
    """Proposes a CenterCrop after a final Resize that keeps the aspect ratio."""
    key, entries, steps = editable_list(site, steps)
    sizing = [index for index, step in enumerate(steps) if step.name == "Resize" or step.name in CROPS]
    if not sizing or steps[sizing[-1]].name != "Resize":
        return
    last = sizing[-1]
    size: Any = steps[last].args["size"]
    if size is not None and len(as_list(size)) == 1:
        side = as_list(size)[0]
        edited = [*entries[: last + 1], sibling(entries[last], "CenterCrop", {"size": side}), *entries[last + 1 :]]
        offer(key, edited, f"add CenterCrop({side}) after Resize({side})")


def collate(site: Site, images: list[Image], steps: list[Step]) -> torch.Tensor:
    advice = "a batch needs images of one shape"
    is_cropped = any(step.name in CROPS for step in steps)
    if not is_cropped and any(step.name == "Resize" and len(as_list(step.args["size"])) == 1 for step in steps):
        advice += ", and Resize with one number keeps the aspect ratio"
    with hint(advice, about=site.node):
        return torch.stack([image.pixels for image in images])


def load_batch(site: Site, steps: list[Step], loader: Loader | None, sources: list[Image]) -> None:
    images = [image for source in sources for image in outcomes(steps, source)]
    if loader is not None and loader.own_collate:
        return
    batch_size = None if loader is None else loader.batch_size
    if batch_size is None:
        batch_size = dim("batch_size", 1, 1024, typical=32, about="images in a batch, if the config does not say")
    if batch_size > 1:
        collate(site, images, flattened(steps))


def check_site(site: Site, steps: list[Step], loader: Loader | None) -> str | None:
    """Returns what is still in doubt, if anything."""
    source = read_source(site, flattened(steps), [other.dataset.root for other in sites])
    offer_crop(site, steps)
    if source.has_file_channels:
        offer_rgb(site, steps)
    load_batch(site, steps, loader, source.images)
    if source.unconverted is not None:
        try:
            load_batch(site, steps, loader, source.unconverted)
        except Exception:
            return "it fails on the files' own channels; if the dataset converts them, declare --dim channels=3"
    if loader is not None and loader.own_collate:
        return "its loader has a collate_fn of its own"
    if source.images[0].kind == "float":
        return "nothing converts the image before Normalize, so this works only if the dataset gives float tensors"
    return source.doubt


sites, loaders = list(find_sites(config, (), Dataset())), list(find_loaders(config))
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
    doubt = check_site(site, steps, nearest_loader(site.path, loaders))
    if doubt is not None:
        doubts.append((site, doubt))
if doubts:
    unknown("; ".join(f"{'.'.join(site.path) or 'the transform'}: {doubt}" for site, doubt in doubts))
