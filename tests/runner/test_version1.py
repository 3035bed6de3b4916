"""Replay files of version 1 keep their outcomes.

The stored files and outcomes were written by the last checker and runner that used version 1: one file that runs every
operator, and then one for each failure.
"""

import gzip
import json
import re

from tests.support.fake_cuda import needs_fake_cuda, runner_with_fake_cuda
from tools.checker import ROOT
from tools.compare.onnx_replays import RUNNER
from tools.compare.operator_replays import outcomes_of

with gzip.open(ROOT / "tests/analyzer/confirm/replays_version1.jsonl.gz") as lines:
    STORED = [json.loads(line) for line in lines]


def test_the_files_hold_each_operator_of_the_migration():
    table = (ROOT / "runner/aten/version1.cpp").read_text().partition("kVersion1 = ")[2].partition("});")[0]
    listed = " ".join(re.findall(r'^    \{((?:\s*".*?")+),', table, re.MULTILINE)).replace('"', "").split()
    used = {operation["op"].removeprefix("aten.") for one in STORED for operation in one["replay"]["operations"]}
    assert used - {"Constant"} == set(listed)


def test_each_file_has_its_old_outcome():
    outcomes = outcomes_of([one["replay"] for one in STORED], [RUNNER, "--device=cpu"])
    # The words of a failure are those of a release of LibTorch.
    ignored = {"version", "torch", "device", *([] if outcomes[0]["torch"].startswith("2.10.") else ["message"])}
    for stored, outcome in zip(STORED, outcomes, strict=True):
        for key in (stored["outcome"].keys() | outcome.keys()) - ignored:
            assert outcome.get(key) == stored["outcome"].get(key), (key, outcome)


@needs_fake_cuda
def test_every_operator_runs_on_a_gpu():
    stored = STORED[0]
    (outcome,) = outcomes_of([stored["replay"]], [*runner_with_fake_cuda(), "--device=cuda"])
    assert outcome.get("shapes") == stored["outcome"]["shapes"], outcome
