"""Compares the memory formulas with the peaks of real runs on the CPU, and our time with that of PyTorch's MemTracker.

./dev python -m tools.compare.memory --python-path SITE
"""

import argparse
import multiprocessing
import statistics
import subprocess
import sys
import tempfile
import time
import weakref
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from tools.checker import evaluate, report

TRAINING = """
optimizer = torch.optim.{optimizer}
for _ in range(2):
    loss = {loss}
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
"""
IMAGE_LOSS = "torch.nn.functional.cross_entropy(model(torch.randn(batch, 3, {0}, {0})), torch.randint(0, 10, (batch,)))"
TEXT_LOSS = "model(input_ids=(ids := torch.randint(10, 100, (batch, 96))), labels=ids).loss"
TORCHVISION = (
    "convnext_tiny densenet121 efficientnet_b0 mnasnet0_5 mobilenet_v2 regnet_y_400mf resnet34 resnext50_32x4d"
    " shufflenet_v2_x1_0 squeezenet1_1 swin_t"
)
TIMM = (
    "convnext_atto edgenext_xx_small efficientnetv2_rw_t ghostnet_100 mobilevit_xxs poolformer_s12 repvgg_a0"
    " resnetv2_18 vit_tiny_patch16_224"
)
SMALL = "vocab_size=2000, hidden_size=128, intermediate_size=512, num_hidden_layers=3, num_attention_heads=4"
TRANSFORMERS = {
    "BartForConditionalGeneration": "vocab_size=2000, d_model=128, encoder_layers=2, decoder_layers=2",
    "BertForMaskedLM": SMALL,
    "DistilBertForMaskedLM": "vocab_size=2000, dim=192, hidden_dim=512, n_layers=3",
    "GPT2LMHeadModel": "vocab_size=2000, n_embd=128, n_layer=3, n_head=4",
    "GPTNeoXForCausalLM": SMALL,
    "GemmaForCausalLM": f"{SMALL}, num_key_value_heads=1, head_dim=32",
    "LlamaForCausalLM": SMALL,
    "PhiForCausalLM": SMALL,
    "Qwen3ForCausalLM": f"{SMALL}, num_key_value_heads=2, head_dim=32",
    "T5ForConditionalGeneration": "vocab_size=2000, d_model=128, d_ff=512, num_layers=2, decoder_start_token_id=0",
}
BATCHES = (2, 8)
WITH_MEMTRACKER = """
import torch
from torch._subclasses.fake_tensor import FakeTensorMode
from torch.distributed._tools.mem_tracker import MemTracker
from torchvision.models import resnet34
with FakeTensorMode():
    model = resnet34(num_classes=10)
    optimizer = torch.optim.SGD(model.parameters(), 0.1, 0.9)
    tracker = MemTracker()
    tracker.track_external(model, optimizer)
    with tracker:
        for _ in range(2):
            tracker.reset_mod_stats()
            model(torch.randn(8, 3, 128, 128)).sum().backward()
            optimizer.step()
"""


class Storages(TorchDispatchMode):
    """Weighs the storages that operators have made and Python has not freed, after each operator."""

    def __init__(self) -> None:
        super().__init__()
        self.seen: weakref.WeakSet[Any] = weakref.WeakSet()
        self.weights = [0]
        self.peak = 0

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = func(*args, **kwargs or {})
        for storage in [leaf.untyped_storage() for leaf in tree_leaves(result) if isinstance(leaf, torch.Tensor)]:
            if storage not in self.seen:
                self.seen.add(storage)
                self.weights.append(storage.nbytes())
                weakref.finalize(storage, self.weights.append, -storage.nbytes())
        self.weights[:] = [sum(self.weights)]
        self.peak = max(self.peak, self.weights[0])
        return result


def real_peak(program: str, batch: int) -> int:
    storages = Storages()
    with storages:
        exec(f"import torch\n{program}", {"batch": batch})
    return storages.peak


@dataclass
class Prediction:
    at_least: str
    peak: str | None
    seconds: float


def predict(program: str, *options: str, device: str = "cpu") -> Prediction:
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "train.py")
        script.write_text(f"import torch\nfrom shapeproof import dim\nbatch = dim('batch', 2, 64)\n{program}")
        started = time.perf_counter()
        formulas = report("explain", script, {}, *options)["memory"][device]
        return Prediction(formulas["at_least"], formulas["peak"], time.perf_counter() - started)


def programs() -> dict[str, str]:
    def for_images(build: str, side: int) -> str:
        return build + TRAINING.format(optimizer="SGD(model.parameters(), 0.1, 0.9)", loss=IMAGE_LOSS.format(side))

    found = {}
    for name in TORCHVISION.split():
        found[name] = for_images(f"from torchvision.models import {name}\nmodel = {name}(num_classes=10)", 128)
    for name in TIMM.split():
        build = f"import timm\nmodel = timm.create_model('{name}', num_classes=10)"
        found[name] = for_images(build, 224 if name.endswith("224") else 128)
    for name, settings in TRANSFORMERS.items():
        build = f"from transformers import {name}\nmodel = {name}({name}.config_class({settings}))"
        found[name] = build + TRAINING.format(optimizer="AdamW(model.parameters())", loss=TEXT_LOSS)
    return found


def real_peaks(program: str) -> list[int]:
    torch.set_num_threads(1)
    return [real_peak(program, batch) for batch in BATCHES]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--python-path", required=True, help="a folder that holds timm")
    options = parser.parse_args()
    sys.path.insert(0, options.python_path)
    paths = [f"--python-path={path}" for path in (options.python_path, Path(torch.__file__).parents[1])]
    chosen = programs()
    with multiprocessing.get_context("fork").Pool(2) as pool:
        measured = pool.map(real_peaks, chosen.values(), 1)

    errors, bounds = [], []
    for (name, program), peaks in zip(chosen.items(), measured, strict=True):
        ours = predict(program, *paths)
        for batch, peak in zip(BATCHES, peaks, strict=True):
            errors.append(evaluate(ours.peak or 0, {"batch": batch}) / peak - 1)
            bounds.append(evaluate(ours.at_least, {"batch": batch}) / peak)
            print(f"{name:30} batch {batch}: {peak:11} bytes, estimate {errors[-1]:+.1%}, bound {bounds[-1]:.1%}")
    usual = statistics.median(bounds)
    misses = [abs(error) for error in errors]
    print(f"\nThe estimate is off by {statistics.median(misses):.1%} at the median, and by {max(misses):.1%} at worst.")
    print(f"The bound is {min(bounds):.1%} to {max(bounds):.2%} of the peak; the median is {usual:.1%}.")

    started = time.perf_counter()
    subprocess.run([sys.executable, "-c", WITH_MEMTRACKER], check=True)
    theirs = time.perf_counter() - started
    print(f"ResNet-34 takes {predict(chosen['resnet34'], *paths).seconds:.2f} s, and {theirs:.2f} s with MemTracker.")
    return int(max(bounds) > 1)


if __name__ == "__main__":
    sys.exit(main())
