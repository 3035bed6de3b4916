"""Calls that are not followed: the rows that come with the checker, and the user's."""

import time

import pytest

from tests.support.statements import disagreements, real_verdicts, reports, twins
from tools.checker import report, run

HEADER = "import torch\nfrom torch import nn\nnet, x = nn.Linear(4, 2), torch.randn(3, 4)\nloss = net(x).sum().item()\n"
CLASH = "\nnet(torch.zeros(5))"

LOGGING = [
    "import wandb\nwandb.login()\nrun = wandb.init(project='p', config={'net': net})\nwandb.watch(net)\n"
    "wandb.log({'loss': loss, 'text': f'{loss:.2f}', 'x': [wandb.Image(x)]}, step=1)\nrun.summary['best'] = loss\n"
    "if wandb.run is not None:\n    wandb.run.log_code('.')\nwandb.finish()\nassert wandb.run is None",
    "try:\n    import wandb\nexcept ImportError:\n    wandb = None\nif wandb:\n    with wandb.init() as run:\n"
    "        table = wandb.Table(columns=['a'])\n        table.add_data(loss)\n        run.log({'a' + run.id: table})",
    "from torch.utils.tensorboard import SummaryWriter\nwith SummaryWriter('logs') as w:\n    w.add_graph(net, x)\n"
    "if w is not None and isinstance(w, SummaryWriter):\n    w.add_scalar(w.log_dir + '/loss', loss, 0)",
    "import tensorboardX\nclass Log(tensorboardX.SummaryWriter):\n    def __init__(self):\n"
    "        super().__init__(logdir='a')\n        self.step = 1\n    def say(self, value):\n"
    "        self.add_scalar('a', value, self.step + 1)\n        super().flush()\nLog().say(loss)",
    "import mlflow.pytorch\nwith mlflow.start_run() as run:\n    mlflow.log_metric('loss', loss)\n"
    "    mlflow.pytorch.log_model(net, run.info.run_id)",
    "import matplotlib\nmatplotlib.use('agg')\nimport matplotlib.pyplot as plt, seaborn as sns\n"
    "plt.rcParams['font.size'] = 9\nfigure, (left, right) = plt.subplots(1, 2)\nleft.plot([loss])\n"
    "right.spines['top'].set_visible(False)\nsns.heatmap(x, ax=right).set_title('a')\nfigure.savefig('a.png')",
    "from matplotlib import pyplot as plt\n_, axes = plt.subplots(2, 3)\naxes[1, 2].axis('off')\naxes[0][1].grid()\n"
    "for one in axes.flat:\n    one.imshow(x, cmap=plt.cm.gray)\nplt.close()",
    "from rich.progress import Progress, track\nfrom rich.console import Console\nimport rich.tree\n"
    "assert list(track([1, 2], description='a')) == [1, 2]\nwith Progress() as bar, Console().status('a'):\n"
    "    bar.update(bar.add_task('a'), advance=1)\nrich.print(rich.tree.Tree('a').add('b').add(net))",
    "from loguru import logger\nlogger.add('a.log')\nlogger.bind(a=1).info('{}', net)\n"
    "@logger.catch\ndef fail():\n    raise ValueError\nfail()",
    "from termcolor import colored, cprint\nfrom colorama import Fore\ncprint(Fore.RED + colored('a', 'red') + 'b')",
    "import psutil\nprint(psutil.Process().memory_info().rss / psutil.virtual_memory().total, 8 // psutil.cpu_count())",
    "torch.cuda.manual_seed_all(0)\ntorch.cuda.set_device(0)\ntorch.backends.cudnn.benchmark = True\n"
    "a, b = torch.cuda.Event(enable_timing=True), torch.cuda.Event()\na.record()\ntorch.cuda.synchronize()\n"
    "with torch.cuda.stream(torch.cuda.Stream()), torch.cuda.device(0):\n    x.type(torch.cuda.FloatTensor)\n"
    "print(1 / a.elapsed_time(b), torch.cuda.max_memory_allocated() / 2**20, torch.cuda.get_device_name(0))\n"
    "net.to(torch.accelerator.current_accelerator())\ntorch.cuda.empty_cache()",
]


def test_a_call_with_a_row_is_no_gap_and_changes_nothing(tmp_path):
    expected = dict.fromkeys(LOGGING, "proved") | {text + CLASH: "breaks" for text in LOGGING}
    assert disagreements(HEADER, expected, tmp_path) == {}


def test_the_verdict_names_the_packages_that_it_leant_on(tmp_path):
    text = "import logging, mlflow, psutil, wandb\nlogging.captureWarnings(True)\nwandb.save('a')\nmlflow.end_run()"
    assert reports("", [text], tmp_path)[text]["assumptions"] == ["wandb's calls return", "mlflow's calls return"]


def test_what_a_row_does_not_say_is_unknown(tmp_path):
    statements = [
        "import wandb\nwandb.agent('id', lambda: net(x))",
        "import mlflow\nmlflow.trace(lambda: net(x))()",
        "import rich\nrich.print(net(x) for _ in range(2))",
        "import mlflow\nmlflow.pytorch.load_model('a')(x)",
        "import wandb\ntorch.zeros(wandb.init().step)",
        "import wandb\ntorch.zeros(wandb.init(config={}).config.width)",
        "import missing, wandb\nif missing.flag:\n    wandb.init()\nwandb.run.name",
        "import warnings\nwarnings.simplefilter('error')\nwarnings.warn('a')",
        "torch.jit.trace(net, x)(torch.zeros(1, 5))",
        "torch.export.export(net, (x,), dynamic_shapes=({1: torch.export.Dim('width')},))",
        "class Net(nn.Module):\n    def forward(self, x):\n        return x if x.sum() > 0 else -x\n"
        "torch.export.export(Net(), (x,))",
    ]
    assert disagreements(HEADER, dict.fromkeys(statements, "unknown"), tmp_path) == {}


def test_tensorboard_runs_the_model_that_it_draws(tmp_path):
    text = "from torch.utils.tensorboard import SummaryWriter\nSummaryWriter().add_graph(net, {x|x.T})"
    assert disagreements(HEADER, twins([text]), tmp_path) == {}


def test_wandb_gives_back_the_settings(tmp_path):
    statements = [
        "wandb.init(config=dict(width={4|5}))\nnet(torch.zeros(wandb.config.width))",
        "run = wandb.init(config=types.SimpleNamespace(size=(1, {4|5})))\nnet(torch.zeros([1] + run.config['size']))",
        "wandb.init()\nwandb.config.update(dict(a=2))\nwandb.config.b = {2|3}\n"
        "net(torch.zeros(sum(dict(wandb.config).values())))",
    ]
    assert disagreements(HEADER + "import types, wandb\n", twins(statements), tmp_path) == {}


BESIDE_THE_MODEL = [
    "from tqdm import tqdm\nfor _ in tqdm({range(5)|5}, desc='a'): pass",
    "import tqdm.auto\nwith tqdm.auto.tqdm(total=3, {unit|units}='a') as bar:\n    bar.update(len(bar) + bar.n)",
    "from tqdm.autonotebook import trange\nbar = trange(3)\nbar.set_postfix(loss=loss)\nassert bar.total == {3|4}",
    "from tqdm import tqdm\nassert len(tqdm({[1]|None})) == 1\ntqdm.write(f'{{loss}}')",
    "import tqdm\n{tqdm.tqdm|tqdm}([1])",
    "from tqdm.contrib import tenumerate\nassert list(tenumerate('ab')) == [(0, 'a'), ({1|2}, 'b')]",
    "import logging\nlog = logging.getLogger('a.b')\nlog.setLevel('{INFO|info}')\nlog.info('%s', loss, exc_info=False)",
    "import logging\nlogging.getLogger('g').setLevel('{INFO|ERROR}')\nassert logging.getLogger('g.h').isEnabledFor(20)",
    "import logging\nassert logging.getLogger('c').getChild('d') is logging.getLogger('c.{d|e}')",
    "import logging\nclass Ranked(logging.LoggerAdapter):\n    def log(self, level, text):\n"
    "        self.logger.log(level, {'0: '|0} + text)\nRanked(logging.getLogger('f')).info('a')",
    "import warnings\nwith warnings.catch_warnings():\n    warnings.simplefilter('ignore')\n"
    "    warnings.warn('a', {UserWarning|'b'})",
    "import time\nstart = time.time()\ntime.sleep({0|-1})\nprint(1 / (time.time() - start + 1), time.ctime())",
    "import time\nassert len(time.strftime('%Y%m%d-%H%M%S', time.localtime(time.time()))) == {15|14}",
    "torch.set_rng_state(torch.get_rng_state().view({5056|16}))\ntorch.set_printoptions()",
    "traced = torch.jit.trace(net, torch.zeros(1, {4|5}))\ntraced.eval()(torch.ones(1, 4)) + traced.bias",
    "class Net(nn.Module):\n    def forward(self, a, b):\n        return a + b if torch.jit.is_tracing() else a\n"
    "torch.jit.trace(Net(), (x, torch.zeros({4|5})), check_trace=False)",
    "torch.onnx.export(nn.BatchNorm1d(4), torch.zeros(1, {4|5}), 'net.onnx', dynamo=False)",
]


@pytest.mark.filterwarnings("ignore")
def test_agrees_with_the_real_packages(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    expected = twins(BESIDE_THE_MODEL)
    assert real_verdicts(HEADER, expected) == expected
    # The real exporter takes seconds to load.
    expected |= twins(["torch.export.export(net, (torch.zeros(1, {4|5}),)).module()(torch.ones(1, 4))"])
    assert disagreements(HEADER, expected, tmp_path) == {}


def test_dates_are_those_of_the_real_calendar(tmp_path):
    pattern = "%a %A %b %B %c %d %D %e %F %H %I %j %m %M %p %S %T %w %y %Y %%"
    moments = [0, 951_782_400, 951_868_799, 1_709_251_200, 1_735_689_599, 4_107_542_400]
    lines = [
        f"assert time.strftime({pattern!r}, time.gmtime({at})) == {time.strftime(pattern, time.gmtime(at))!r}"
        for at in moments
    ]
    assert disagreements("import time\n", dict.fromkeys(lines, "proved"), tmp_path) == {}


@pytest.mark.parametrize(
    ("text", "gpus", "verdict"),
    [
        ("net.to('cuda' if torch.cuda.is_available() else 'cpu')\nnn.DataParallel(net)(x)", "0..4", "proved"),
        (
            "assert torch.accelerator.current_accelerator() is None and not torch.accelerator.device_count()",
            "0",
            "proved",
        ),
        ("x.cuda()", "0", "breaks"),
        ("net.to(torch.device('cuda'))", "0", "breaks"),
        ("torch.zeros(1, device='cuda:1')", "2", "proved"),
        ("torch.zeros(1, device='cuda:2')", "2", "breaks"),
        ("torch.cuda.set_device(2)", "2", "breaks"),
    ],
)
def test_devices_follow_the_dim(text, gpus, verdict, tmp_path):
    (path := tmp_path / "main.py").write_text(HEADER + text)
    assert report("check", path, {}, f"--dim=gpus={gpus}")["verdict"] == verdict


def test_undeclared_gpus_are_typically_one(tmp_path):
    asks, second = reports(
        HEADER, ["x.to('cuda:0' if torch.cuda.is_available() else 0)", "x.cuda(1)"], tmp_path
    ).values()
    assert asks["verdict"] == "proved"
    assert [found["severity"] for found in second["diagnostics"]] == ["warning"]


ROWS = """\
effects:
  tracker.*:
  tracker.tune(settings):
    changes: settings
  tracker.every(steps, hook):
    calls: hook(steps)
  kernels.softmax(x, dim=-1): {returns: like(x)}
  kernels.pool(x, size=2):
    requires: x.shape[-1] % size == 0
    returns:
      - tensor(*x.shape[:-1], x.shape[-1] // size, dtype=x.dtype)
      - like(x, dtype=torch.int64)
  kernels.fill(out): {changes: out, returns: null}
  own.fused(x): {returns: like(x)}
  torch.ops.mine.double(x):
    returns: tensor(*[2 * size for size in x.shape])
"""


def test_the_users_rows(tmp_path):
    (tmp_path / "shapeproof.yaml").write_text(ROWS)
    (tmp_path / "own.py").write_text(
        "import triton\ndef fused(x):\n    return triton.go(x)\ndef f(x):\n    return fused(x)"
    )
    expected = twins(
        [
            "net(kernels.softmax({x|x.T}, dim=0))",
            "from kernels import pool\npooled, at = pool(torch.zeros({8|9}))\nnet(pooled)",
            "net(kernels.pool(torch.zeros(12), size={3|2})[0])",
            "net(kernels.pool(torch.zeros(8).{float|double}())[0])",
            "assert kernels.fill(x) is None\nnet({x|x.T})",
            "tracker.start(net).log(loss)\nnet({x|x.T})",
            "tracker.every({4|5}, lambda steps: net(torch.zeros(steps)))",
            "import own\nnet(own.f({x|x.T}))",
            "net(torch.ops.mine.double(torch.zeros({2|4})))",
        ]
    )
    unknown = [
        "kernels.other(x)",
        "kernels.softmax(x, 1, 2)",
        "settings = {'width': 5}\ntracker.tune(settings)\nnet(torch.zeros(settings['width']))",
        "at = torch.arange(3)\nkernels.fill(at)\nx[at]",
    ]
    expected |= dict.fromkeys(unknown, "unknown")
    assert disagreements(HEADER + "import kernels, tracker\n", expected, tmp_path) == {}
    (found,) = reports(HEADER, ["import kernels\nkernels.softmax(x)"], tmp_path).values()
    assert found["assumptions"] == ["kernels.softmax does what shapeproof.yaml says"]


def test_an_installed_package_with_rows_is_not_read_but_the_projects_own_is(tmp_path):
    for folder in ("site", "own"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "rich.py").write_text("def print(value):\n    raise ValueError")
    (tmp_path / "job/mlflow").mkdir(parents=True)
    for folder, verdict in (("job", "proved"), ("own", "breaks")):
        (path := tmp_path / folder / "main.py").write_text("import mlflow, rich\nrich.print(mlflow.end_run())")
        assert report("check", path, {}, "--python-path", tmp_path / "site")["verdict"] == verdict


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("  - a.f", "line 1: 'effects' takes a map"),
        ("  pool(x):", "line 2: a row is named with its module"),
        ("  a.*.f:", "line 2: a row is named with its module"),
        ("  a.f: like(x)", "line 2: a row takes any of"),
        ("  a.f:\n    return: 1", "line 3: unknown key 'return'; did you mean 'returns'?"),
        ("  a.f(x:", "line 2: 'a.f(x' is no signature"),
        ("  a.f(x, x):", "line 2: 'a.f(x, x)' is no signature"),
        ("  a.f(x):\n  a.f(y):", "line 3: 'a.f' has a row already"),
        ("  a.f(x):\n    returns: like(x", "line 3: 'like(x' is no Python expression"),
        ("  a.f(x):\n    returns: x), (x", "line 3: 'x), (x' is no Python expression"),
        ("  a.f(query):\n    changes:\n    - query\n    - qeury", "line 5: 'qeury' is not among the parameters"),
        ("  a.f:\n    returns: like(x)", "line 3: 'x' is not among the parameters"),
        ("  a.f:\n    returns: tensor(1, dtype=torch.flot)", "line 3: there is no torch.flot"),
        ("  a.f(x): {returns: tensor(1, 2)}", "line 2: between braces, a formula with a comma needs quotes"),
        ("  a.f(x):\n    returns: {shape: 1}", "line 3: 'returns' takes a Python expression"),
    ],
)
def test_a_bad_row_is_refused_at_its_line(rows, message, tmp_path):
    (tmp_path / "shapeproof.yaml").write_text(f"effects:\n{rows}\n")
    (tmp_path / "main.py").write_text("print(1)")
    done = run("check", "main.py", cwd=tmp_path)
    assert done.returncode == 2
    assert f"shapeproof.yaml: {message}" in done.stdout + done.stderr
