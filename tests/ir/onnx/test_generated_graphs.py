"""Random graphs and ONNX's node tests, whole and spoilt: the quick forms of the measurements in docs/accuracy.md."""

from collections import Counter

from tools.compare import backend_tests, onnx_graphs, onnx_loading

# Graphs that meet rare corners: a Concat of empty tensors of two ranks, and refusals at load time.
CORNERS = [1897, 2348, 4166, 8322]


def test_random_graphs_agree_with_the_runtime(tmp_path):
    results = {seed: onnx_graphs.try_seed(seed, tmp_path) for seed in [*range(150), *CORNERS]}
    assert {seed: result.disagreements[0] for seed, result in results.items() if result.disagreements} == {}
    kinds = Counter(map(onnx_graphs.kind_of, results.values()))
    assert kinds["run at some sizes"] > 70
    assert kinds["unknown"] < 15


def test_backend_node_tests():
    verdicts = backend_tests.judge_all()
    wrong = (backend_tests.FALSE_ALARM, backend_tests.WRONG_SHAPE)
    assert {name: verdict for name, verdict in verdicts.items() if verdict in wrong} == {}
    assert Counter(verdicts.values())[backend_tests.DERIVED] >= 0.95 * len(verdicts)


def test_backend_models_are_decided_as_shipped():
    files = backend_tests.check_as_shipped()
    verdicts = Counter(file["verdict"] for file in files)
    assert set(verdicts) == {"proved", "unknown"}
    assert len(files) == 1827
    assert verdicts["unknown"] <= 44


def test_spoilt_graphs_load_as_in_the_runtime(tmp_path):
    results = onnx_loading.try_seeds(range(300), tmp_path)
    wrong = (onnx_loading.FALSE_ERROR, onnx_loading.FALSE_PROOF)
    assert {path.name: result for path, result in results.items() if result[0] in wrong} == {}
    kinds = Counter(kind for kind, _ in results.values())
    assert min(kinds[onnx_loading.REFUSED], kinds[onnx_loading.LOADED]) > 100
