"""Downloads published graphs from Hugging Face (about 650 MB), checks them, and runs each counterexample."""

import sys
import time
from pathlib import Path

from huggingface_hub import hf_hub_download

from tools.checker import report
from tools.compare.onnx_runtime import run_at

MODELS = [
    ("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx"),
    ("Xenova/all-MiniLM-L6-v2", "onnx/model_quantized.onnx"),
    ("rhasspy/piper-voices", "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"),
    ("onnx-community/Kokoro-82M-v1.0-ONNX", "onnx/model.onnx"),
    ("onnx-community/Kokoro-82M-v1.0-ONNX", "onnx/model_quantized.onnx"),
]


def describe(path: Path) -> bool:
    """Prints what the checker finds, and returns whether the runtime bears it out."""
    start = time.perf_counter()
    result = report("explain", path)
    print(f"  {result['verdict']} in {time.perf_counter() - start:.2f} s; works_when: {result['works_when']}")
    is_borne_out = True
    for diagnostic in result["diagnostics"]:
        print(f"  {diagnostic['severity']} at {diagnostic['location']['node']}: {diagnostic['message']}")
        if "counterexample" in diagnostic and diagnostic["rule"] not in ("nonstandard", "stored-shape"):
            fails = isinstance(run_at(path, [diagnostic["counterexample"]], patience_s=120)[0], str)
            print(f"    ONNX Runtime {'fails' if fails else 'RUNS'} at {diagnostic['counterexample']}")
            is_borne_out = is_borne_out and fails
    return is_borne_out


def main() -> int:
    status = 0
    for repository, name in MODELS:
        print(repository, name)
        status |= not describe(Path(hf_hub_download(repository, name)))
    return status


if __name__ == "__main__":
    sys.exit(main())
