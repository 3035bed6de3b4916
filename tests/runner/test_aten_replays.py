"""PyTorch's operators in the runner and in repro scripts. tools/compare/operator_replays.py tries all of them."""

import pytest
import torch

from tests.support.fake_cuda import needs_fake_cuda, runner_with_fake_cuda
from tools.checker import ROOT
from tools.compare.onnx_replays import RUNNER
from tools.compare.operator_replays import Trial, outcomes_of, replay_faults, repro_faults, trials_of, written_for
from tools.compare.torch_operators.calls import IMPORTS
from tools.compare.torch_operators.cases import Amount
from tools.compare.torch_operators.corpus import Corpus, digest, own_subjects

ON_CPU = [RUNNER, "--device=cpu"]

# Scripts that fail in their last line, and words of the error. Each needs one mechanism of the runner.
FAILURES = {
    # Arguments.
    "torch.zeros(3, 5 / 2)": "must be an integer",
    "torch.rand(4).topk(torch.tensor(5))": "out of range",
    "torch.ones(2, dtype=torch.int32).add_(0.5)": "can't be cast",
    "torch.add(torch.rand(2), 1, out=torch.ones(2, dtype=torch.int64))": "can't be cast",
    "torch.rand(2, 3).contiguous(memory_format=torch.channels_last)": "rank 4",
    "torch.rand(2, 3).squeeze(None)": "dimensions by name",
    "torch.cat([torch.rand(2)] * n).view(2, 2, -1)": "is invalid",
    "torch.rand(2).clamp(max=float('inf')).to(torch.int8).fill_(300)": "without overflow",
    "torch.cat([torch.rand(2, 6).split(4, 1)[1], torch.rand(2, 4)])": "Expected size 2",
    "x = torch.rand(2, 3)\nx[:, torch.tensor([0, 2])] = torch.rand(3)": "shape mismatch",
    "torch.unique(torch.rand(2, 3), dim=2)": "out of range",
    "torch.tensordot(torch.rand(2, 3), torch.rand(4, 2), 1)": "need to match",
    # Values.
    "F.embedding(torch.randint(0, 9, (3,)), torch.rand(8, 2))": "out of range",
    "torch.rand(3)[torch.rand(1100, 1000).argmax(1)]": "index 999",
    "torch.bernoulli(torch.randn(3))": "p_in >= 0",
    "x = torch.zeros(3, dtype=torch.int64)\nx[1] = 7\ntorch.rand(5)[x]": "index 7",
    "torch.linalg.cholesky(torch.zeros(3, 3)).view(2)": "is invalid",
    "torch.multinomial(nn.Linear(2, 4)(torch.rand(1, 2)).relu(), 2).view(3)": "is invalid",
    # Memory, and tensors without data.
    "x = torch.rand(2000, 2000)\nx[1:] += x[:-1]": "single memory location",
    "x = torch.rand(3)\ny = x.view(3)\nx.unsqueeze_(0)\ntorch.stack([x, y])": "equal size",
    "torch.rand(30000, 30000).copy_(torch.rand(3))": "must match",
    "torch.ones(5000, 5000, dtype=torch.int64).softmax(1)": "not implemented",
    "F.max_pool2d(nn.BatchNorm2d(8)(nn.Conv2d(3, 8, 3)(torch.rand(999, 3, 999, 999))).relu(), 2).view(11)": "invalid",
    # Our own steps.
    "x = torch.zeros(3)\nx[1:] = 2\nx.view(2)": "is invalid",
    "nn.DataParallel(nn.Flatten(0), [0, 1])(torch.rand(3, 2)).view(7)": "is invalid",
    "from torch.utils.data import DataLoader, Subset, TensorDataset\n"
    "rows = Subset(TensorDataset(torch.rand(900, 2), torch.arange(900)), range(900))\n"
    "next(iter(DataLoader(rows, 100)))[1].view(7)": "is invalid",
    "nn.BatchNorm1d(4)(torch.rand(1, 4))": "more than 1 value per channel",
    "nn.InstanceNorm1d(4)(torch.rand(2, 4, 1))": "more than 1 value per channel",
    "nn.GroupNorm(1, 1)(torch.rand(1, 1))": "more than 1 value per channel",
    "F.binary_cross_entropy(torch.rand(2, 1), torch.rand(2))": "must be the same as input size",
    "F.gaussian_nll_loss(torch.rand(2), torch.rand(2), torch.tensor([-1.0, 1.0]))": "negative",
    "nn.GRU(3, 5)(torch.rand(2, 3, 4))": "must be equal to input_size",
    "nn.GRU(4, 5)(torch.rand(2, 3, 4), torch.rand(1, 2, 5))": "Expected hidden size",
    "nn.MultiheadAttention(4, 2, batch_first=True).eval()(*[torch.rand(2, 3, 4)] * 3)[0].reshape(7)": "is invalid",
}


def rows_of(table):
    return [line.split("\t") for line in (ROOT / "ir/aten" / table).read_text().splitlines()[1:]]


def failure_of(lines):
    written = written_for(f"{IMPORTS}from shapeproof import dim\nn = dim('n', 3, 3)\n{lines}\n")
    assert written, f"no operator is predicted to fail in {lines}"
    return Trial(lines, written[0], repro=written[1], errors=("TypeError:",) * ("5 / 2" in lines))


@pytest.fixture(scope="module")
def failures():
    return [failure_of(lines) for lines in FAILURES]


@pytest.fixture(scope="module")
def drawn(tmp_path_factory):
    corpus = Corpus(tmp_path_factory.mktemp("cases"))
    # In this order a new line displaces at most one other.
    subjects = sorted(own_subjects(), key=digest)[:30]
    cases = [corpus.cases(subject, Amount(samples=1, mutants=4, seed=0)) for subject in subjects]
    # Each seed and its random mutants, without the sweep over element types that lies between them.
    return trials_of([case for some in cases for case in some[:1] + some[1:][-3:]])


def test_the_dispatcher_has_each_overload_and_parameter():
    for name, overload, _, parameters, *rest in rows_of("schemas.tsv"):
        listed = {}
        for parameter in parameters.split(", "):
            kind, _, named = parameter.partition("=")[0].partition(" ")
            listed[named] = kind
        names = listed.keys() - {"", "requires_grad"}
        outs = {named for named in names if listed[named] == "Out"}
        options = {"dtype", "layout", "device", "pin_memory"} if "layout" in names else set()
        for called, passed in [(overload, names - outs), *[(out, names - options) for out in rest[1:]]]:
            assert passed <= {one.name for one in torch._C._get_schema(f"aten::{name}", called).arguments}, name


def test_each_own_step_is_tried(failures):
    replayed = {one["op"].removeprefix("aten.") for trial in failures for one in trial.replay["operations"]}
    assert {name for name, *_ in rows_of("own_schemas.tsv")} <= replayed


def test_each_mechanism_gives_the_real_error(failures):
    for trial, outcome in zip(failures, outcomes_of([one.replay for one in failures], ON_CPU), strict=True):
        assert (outcome["status"], outcome.get("operation")) == ("failed", trial.replay["operations"][-1]["id"]), (
            outcome
        )
        assert FAILURES[trial.call] in outcome["message"], trial.call


def test_drawn_calls_replay_as_they_run(drawn):
    assert list(replay_faults(drawn, ON_CPU)) == []
    assert min(sum(bool(one.repro) for one in drawn), sum(not one.repro for one in drawn)) > 15


@needs_fake_cuda
def test_no_tensor_is_on_the_wrong_device(drawn):
    running = [trial for trial in drawn if not trial.repro]
    assert list(replay_faults(running, [*runner_with_fake_cuda(), "--device=cuda"])) == []


def test_each_repro_script_raises_in_its_last_line(failures, drawn):
    # These would allocate more than a test may.
    small = [trial for trial in failures if "30000" not in trial.call and "999" not in trial.call]
    assert list(repro_faults([*small, *drawn])) == []


def test_arbitrary_floats_confirm_no_false_claim():
    """Each file is cut short, and so claims that a call fails which only the replay's own floats would make fail."""
    replays = []
    for call in ("torch.linalg.cholesky(torch.rand(3, 3))", "torch.multinomial(torch.empty(4), 2)"):
        replays.append(replay := failure_of(f"{call}.view(7919)").replay)
        del replay["operations"][-2:]
        replay["operations"][-1]["outputs"] = []
    assert [outcome["status"] for outcome in outcomes_of(replays, ON_CPU)] == ["passed"] * 2


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"overload": "later"}, "no operator aten::mm.later"),
        ({"parameters": ["self", "later"]}, "no parameter 'later'"),
    ],
)
def test_what_this_release_lacks_is_unavailable(changes, words):
    replay = failure_of("torch.mm(torch.rand(2, 3), torch.rand(4, 5))").replay
    replay["operations"][-1].update(changes)
    (outcome,) = outcomes_of([replay], ON_CPU)
    assert (outcome["status"], outcome["kind"], words in outcome["message"]) == ("unavailable", "unsupported", True)


def test_what_lacks_a_meta_kernel_gets_its_shape_without_memory():
    calls = [
        "F.conv1d(x[0], x[:5, :, :3], stride=2)",
        "F.max_pool1d(x, 3, return_indices=True)[1]",
        "F.pad(x, (1, 2), 'reflect')",
        "F.unfold(x, 3)",
        "torch.polar(x, x[0])",
        "x.clone().relu_()",
        "x.std((0, 2), keepdim=True)",
        "x.logsumexp(1)",
        "x.max()",
        "F.layer_norm(x, x.shape[2:])",
        "F.l1_loss(x, x)",
        "F.cross_entropy(x, x[:, 0].long() * 0, reduction='none')",
        "F.embedding(torch.zeros(9000, 9000, dtype=torch.int64), x[0])",
        "x.index_select(1, torch.arange(3))",
        "F.scaled_dot_product_attention(x, x[:, :7], x[:, :7, :5])",
    ]
    lines = f"x = torch.rand(9000, 2000, 1000)\nresults = [{', '.join(calls)}]\n"
    replay = failure_of(lines + "torch.stack(results, 99)").replay
    replay["outputs"] = replay["operations"].pop()["inputs"][:-1]
    (outcome,) = outcomes_of([replay], ["prlimit", f"--data={2**31}", *ON_CPU])
    # Python has the meta kernels that LibTorch lacks.
    names = {}
    with torch.device("meta"):
        exec(IMPORTS + lines, names)
    assert outcome.get("shapes") == [list(result.shape) for result in names["results"]], outcome


def test_a_write_through_a_view_reaches_the_whole():
    replay = failure_of("x = torch.zeros(5)\nx[2:] = 1\nx.nonzero().transpose(0, 9)").replay
    replay["outputs"] = replay["operations"].pop()["inputs"][:1]
    assert outcomes_of([replay], ON_CPU)[0]["shapes"] == [[3, 1]]


def test_floats_reach_the_runner_as_they_are():
    replay = failure_of("F.threshold(torch.rand(2), -float('inf'), 1e-30).clamp(max=float('nan')).view(3)").replay
    constants = [one["attributes"]["value"]["tensor"] for one in replay["operations"] if one["op"] == "Constant"]
    assert [one["values"] for one in constants if one["type"] == "float64"] == [["-inf"], [1e-30], ["nan"]]
