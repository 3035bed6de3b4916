"""The model of Lightning calls the hooks that the real one calls, and refuses what that refuses."""

import logging
import os
import resource
import sysconfig
import warnings

import lightning
import pytest
import torchmetrics
from torch.utils.data import BatchSampler, DataLoader

from tests.support.statements import disagreements, reports, twins
from tools.checker import evaluate, report

INSTALLED = ("--dim=gpus=0", f"--python-path={sysconfig.get_path('purelib')}")
HEADER = """import lightning as L, torch
from lightning.pytorch.callbacks import EarlyStopping, LearningRateMonitor, ModelCheckpoint, TQDMProgressBar
from lightning.pytorch.loggers import CSVLogger, Logger
from lightning.pytorch.utilities import CombinedLoader
from torch import nn, optim
from torch.optim.lr_scheduler import OneCycleLR, ReduceLROnPlateau, StepLR
from torch.utils.data import DataLoader, IterableDataset, TensorDataset
def loader(count=5, size=2, **options):
    return DataLoader(TensorDataset(torch.rand(count, 3), torch.randint(0, 4, (count,))), size, **options)
class Stream(IterableDataset):
    def __iter__(self):
        for _ in range(5):
            yield torch.rand(3), 1
class Net(L.LightningModule):
    def __init__(self, width=4):
        super().__init__()
        self.save_hyperparameters()
        self.layer = nn.Linear(3, width)
    def forward(self, batch):
        return self.layer(batch[0])
    def loss(self, batch):
        return nn.functional.cross_entropy(self(batch), batch[1])
    def training_step(self, batch, batch_idx):
        return self.loss(batch)
    def validation_step(self, batch, batch_idx, dataloader_idx=0):
        self.log("val", self.loss(batch))
    test_step = validation_step
    def configure_optimizers(self):
        return self.sgd()
    def sgd(self):
        return optim.SGD(self.parameters(), 0.1)
def net(**members):
    return type("Changed", (Net,), members)()
def trainer(**options):
    quiet = dict(max_epochs=2, logger=False, enable_progress_bar=False, enable_model_summary=False)
    saves = any(isinstance(one, ModelCheckpoint) for one in options.get("callbacks", ()))
    return L.Trainer(**{**quiet, "enable_checkpointing": saves, **options})
def fit(module=None, data=None, **options):
    made = trainer(**options)
    made.fit(module or Net(), loader() if data is None else data, loader(3))
    return made
def scheduled(make, **settings):
    def configure_optimizers(self):
        sgd = self.sgd()
        return {"optimizer": sgd, "lr_scheduler": {"scheduler": make(sgd), **settings}}
    return net(configure_optimizers=configure_optimizers)
"""


def hooks_of(*classes):
    names = {name for kind in classes for name in vars(kind) if not name.startswith("_")}
    return sorted(names - {"state_key", "state_dict", "load_state_dict"} - {name for name in names if "loader" in name})


_hooks = lightning.pytorch.core.hooks
MODULE_HOOKS = hooks_of(_hooks.ModelHooks, _hooks.DataHooks, _hooks.CheckpointHooks)
MODULE_HOOKS += [
    "backward",
    "configure_gradient_clipping",
    "lr_scheduler_step",
    "optimizer_step",
    "optimizer_zero_grad",
]
# Lightning acts otherwise if these are overridden.
MODULE_HOOKS = [name for name in MODULE_HOOKS if not name.endswith(("model_train", "sharded_model"))]
SPIES = f"""
LOG = []
def brief(value):
    if isinstance(value, torch.Tensor):
        return str(list(value.shape))
    if isinstance(value, (list, tuple)):
        return ",".join([brief(item) for item in value])
    if isinstance(value, str):
        return "".join([stage for stage in ("fit", "validate", "test", "predict") if value == stage])
    if isinstance(value, dict):
        return "checkpoint" if "state_dict" in value else ",".join([key + brief(value[key]) for key in value])
    return str(value) if value is None or isinstance(value, int) else "_"
def spy(base, who, name):
    def hook(self, *args, **kwargs):
        module = self if who == "module" else args[1]
        at = module.trainer
        state = [at.current_epoch, at.global_step, module.training]
        if "epoch_end" in name:
            state.append({{key: None for key in sorted(at.callback_metrics)}})
        LOG.append(f"{{who}}.{{name}}({{brief(args)}}|{{brief(kwargs)}}) {{brief(state)}}")
        return getattr(base, name)(self, *args, **kwargs)
    return hook
Watcher = type("Watcher", (L.Callback,), {{n: spy(L.Callback, "callback", n) for n in {hooks_of(lightning.Callback)}}})
def watched(module):
    base = type(module)
    return type("Watched", (base,), {{n: spy(base, "module", n) for n in {MODULE_HOOKS}}})()
def logs_both(self, batch):
    self.log("loss", self.loss(batch), on_epoch=True)
    return {{"loss": self.loss(batch), "size": len(batch[0])}}
def by_hand(self, batch, batch_idx):
    for sgd in self.optimizers():
        self.manual_backward(self.loss(batch))
        sgd.step()
def run(module=None, data=None, **options):
    return fit(watched(module or Net()), data, callbacks=[Watcher(), *options.pop("callbacks", ())], **options)
"""
RUNS = [
    "run(net(training_step=logs_both))",
    "run(accumulate_grad_batches=2, check_val_every_n_epoch=2, num_sanity_val_steps=0)",
    "run(max_epochs=None, max_steps=4, val_check_interval=2, num_sanity_val_steps=1)",
    "run(fast_dev_run=True)",
    "run(limit_train_batches=0.7, limit_val_batches=1, max_epochs=1)",
    "run(data=DataLoader(Stream(), 2), max_epochs=1, accumulate_grad_batches=2)",
    "run(scheduled(lambda sgd: StepLR(sgd, 1)), max_epochs=1)",
    "run(scheduled(lambda sgd: StepLR(sgd, 1), interval='step', frequency=2), max_epochs=1)",
    "run(scheduled(ReduceLROnPlateau, monitor='val'), max_epochs=1)",
    "run(net(training_step=by_hand, automatic_optimization=False, configure_optimizers=lambda s: [s.sgd(), s.sgd()]))",
    "run(net(on_train_batch_start=lambda self, batch, index: -1 if index == 1 else None))",
    "run(net(on_train_batch_end=lambda self, *rest: setattr(self.trainer, 'should_stop', True)))",
    "run(net(training_step=lambda self, batch: self.loss(batch['a'])), dict(a=loader(), b=loader(3)), max_epochs=1)",
    "t = run(callbacks=[ModelCheckpoint('best', 'one')], max_epochs=1); t.test(dataloaders=loader(2))",
    "trainer(callbacks=[Watcher()]).validate(watched(Net()), [loader(3), loader(1)])",
    "LOG.append(brief(trainer(callbacks=[Watcher()]).predict(watched(Net()), loader())))",
]


def really_run(source, folder):
    """Its variables, or None if it raises."""
    logging.getLogger("lightning.pytorch").setLevel(logging.ERROR)
    variables, start, environment = {"__name__": "script"}, os.getcwd(), dict(os.environ)
    # Lightning leaves these patched if the hook of a loader raises.
    patched = {kind: dict(vars(kind)) for kind in (DataLoader, BatchSampler)}
    folder.mkdir()
    os.chdir(folder)
    try:
        with warnings.catch_warnings(action="ignore"):
            exec(source, variables)
    except (Exception, SystemExit) as error:
        print(source.rpartition("\n")[2], repr(error))
        return None
    finally:
        for kind, members in patched.items():
            for name in [name for name, member in vars(kind).items() if members.get(name, member) is not member]:
                setattr(kind, name, members[name])
            for name in set(vars(kind)) - set(members):
                delattr(kind, name)
        os.chdir(start)
        os.environ.clear()
        os.environ.update(environment)
    return variables


def test_the_hooks_come_in_the_real_order_with_the_real_arguments(tmp_path):
    expected = {}
    for number, run in enumerate(RUNS):
        real = really_run(HEADER + SPIES + run, tmp_path / f"real{number}")["LOG"]
        assert len(real) > 20
        checks = f"for at, event in enumerate({real}):\n    assert LOG[at] == event, (LOG[at - 1 : at + 1], event)"
        expected[f"{run}\n{checks}\nassert len(LOG) == {len(real)}"] = "proved"
    found = disagreements(HEADER + SPIES, expected, tmp_path, *INSTALLED)
    assert {text.partition("\n")[0]: why for text, why in found.items()} == {}


def assert_as_real(header, samples, folder):
    expected, header = twins(samples), f"{header}assert torch\n"
    real = {text: really_run(header + text, folder / f"real{number}") for number, text in enumerate(expected)}
    assert [text for text in expected if (real[text] is None) != (expected[text] == "breaks")] == []
    assert [f"{text}: {why}" for text, why in disagreements(header, expected, folder, *INSTALLED).items()] == []


OPTIONS = [
    "trainer({max_steps|max_step}=3)",
    "trainer({devices|gpus}=1)",
    "trainer(accelerator={'cpu'|'gpu'})",
    "trainer(strategy={'ddp'|'dpp'})",
    "trainer(precision={'bf16-mixed'|'fp16'})",
    "trainer(max_steps={-1|None})",
    "trainer(limit_val_batches={2.0|2.5})",
    "trainer(callbacks=[TQDMProgressBar()], enable_progress_bar={True|False})",
    "trainer(callbacks=[ModelCheckpoint(), ModelCheckpoint({monitor='val'|})])",
    "trainer(callbacks=[ModelCheckpoint(save_top_k=2{, monitor='val'|})])",
    "fit(limit_train_batches={0.4|0.3})",
    "fit(val_check_interval={3|4})",
    "fit(callbacks=[LearningRateMonitor()], logger={CSVLogger('logs')|False})",
    "L.seed_everything({1|-1}); loader()",
    "import {lightning.pytorch|pytorch_lightning} as pl; pl.Trainer(fast_dev_run=1, logger=False).fit(Net(), loader())",
]
MODULES = [
    "Net().hparams.{width|depth}",
    "Net().{layer|layers}",
    "Net().{logger|trainer}",
    "Net().{place|device} = 'cpu'",
    "fit(Net({4|3}), DataLoader([(torch.rand(3), 3)]))",
    "fit(net({on_train_epoch_end|training_epoch_end}=lambda self, *outputs: None))",
    "fit(net(on_train_epoch_end=lambda self{|, outputs}: None))",
    "fit(net(training_step=lambda self, batch: {self.loss(batch)|self(batch)}))",
    "fit(net(training_step=lambda self, batch: dict({loss|cost}=self.loss(batch))))",
    "fit(net(training_step=lambda self, batch: self.loss(batch){|.item()}))",
    "fit(net(validation_step=lambda self, batch, batch_idx, dataloader_idx{=0|}: None))",
    "fit(net(example_input_array=([torch.rand(1, {3|2})],)), enable_model_summary=True)",
    "fit(net(configure_optimizers=lambda self: [self.sgd(){|, self.sgd()}]))",
    "fit(net(configure_optimizers=lambda self: ({[self.sgd()], []|self.sgd(), StepLR(self.sgd(), 1)})))",
    "fit(scheduled(ReduceLROnPlateau{, monitor='val'|}))",
    "fit(scheduled(ReduceLROnPlateau, monitor={'val'|'val_loss'}))",
    "fit(scheduled(lambda sgd: OneCycleLR(sgd, 0.1, {6|5}), interval='step'))",
    "fit(net(on_train_start=lambda self: torch.ones(6).view(self.trainer.estimated_stepping_batches)),"
    " max_epochs={2|3})",
    "trainer().test(Net(){, loader()|})",
    "trainer().test(datamodule=L.LightningDataModule.from_datasets({test|val}_dataset=loader().dataset), model=Net())",
    "trainer().test(Net(), loader())[0][{'val'|'test'}]",
    "trainer().validate(Net(), [loader(), loader()])[1][{'val/dataloader_idx_1'|'val'}]",
    "trainer().test(net(test_step=lambda self, batch, index{, dataloader_idx|}: None), [loader(), loader()])",
    "torch.cat(trainer().predict(Net(), loader())).view({5|6}, 4)",
    "fit(net(training_step=lambda self, both: self(both[1]).sum()), CombinedLoader([loader(),"
    " loader(2)], {'min'|'max'} + '_size'))",
]
LOGGING = [
    "fit(net(validation_step=lambda self, batch: self.log('x', self(batch){.sum()|})))",
    "fit(net(validation_step=lambda self, batch: self.log('x', {1|'1'})))",
    "fit(net(on_{train|fit}_start=lambda self: self.log('x', 1.0)))",
    "fit(net(on_train_epoch_end=lambda self: self.log('x', 1.0, on_step={False|True})))",
    "fit(net(validation_step=lambda self, batch: [self.log('x', 1, prog_bar=bar) for bar in (True, {True|False})]))",
    "trainer().test(net(test_step=lambda self, batch: self.log('x', 1{, batch_size=1|})), DataLoader(['a']))",
    "fit(callbacks=[EarlyStopping({'val'|'val_loss'})])",
    "fit(callbacks=[EarlyStopping('val')], limit_val_batches={1|0})",
    "fit(callbacks=[ModelCheckpoint(monitor={'val'|'val_loss'})])",
    "fit().callback_metrics[{'val'|'loss'}].item()",
]
CHECKPOINTS = [
    "fit(callbacks=[ModelCheckpoint()], fast_dev_run={False|True}).test(dataloaders=loader())",
    "fit(callbacks=[ModelCheckpoint(monitor='val', filename='{{val:{.2f|d} }}'.replace(' ', ''))])",
    "path = fit(Net(5), callbacks=[ModelCheckpoint(monitor='val')]).checkpoint_callback.best_model_path\n"
    "Net.load_from_checkpoint(path).layer.bias.view({5|4})",
    "fit().save_checkpoint('a/b.ckpt'); {Net|Net()}.load_from_checkpoint('a/b.ckpt')",
    "fit().save_checkpoint('a.ckpt', weights_only={False|True}); trainer(max_epochs=3).fit(Net(),"
    " loader(), ckpt_path='a.ckpt')",
    "m = Net(); m.hparams.extra = nn.ReLU(); fit(m).save_checkpoint('a.ckpt')\n"
    "trainer().test(m, loader(), ckpt_path='a.ckpt'{, weights_only=False|})",
]


@pytest.mark.parametrize(
    "samples", [OPTIONS, MODULES, LOGGING, CHECKPOINTS], ids=["options", "modules", "logs", "saving"]
)
def test_what_lightning_refuses(samples, tmp_path):
    assert_as_real(HEADER, samples, tmp_path)


METRICS_HEADER = (
    HEADER
    + """import torchmetrics as tm
from torchmetrics import classification as kinds, functional
nn.Linear(1, 1)(torch.ones(1))
scores, classes, bits = torch.rand(6, 4), torch.randint(0, 4, (6,)), torch.randint(0, 2, (6,))
class Total(tm.Metric):
    def __init__(self):
        super().__init__()
        self.add_state("seen", [], "cat")
    def update(self, x):
        self.seen.append(x)
    def compute(self):
        return torch.cat(self.seen).sum(0)
def logging(metric, is_part=True):
    def validation_step(self, batch):
        metric.update(self(batch), batch[1])
        self.log("metric", metric, prog_bar=True)
    module = net(validation_step=validation_step)
    module.metric = metric if is_part else None
    return module
"""
)
METRICS = [
    "tm.Accuracy({task='binary'|})",
    "tm.Accuracy('multiclass'{, num_classes=4|})",
    "tm.Accuracy('multiclass', num_classes={4|5})(scores, classes)",
    "tm.Accuracy('multiclass', num_classes=4, top_k={2|5})(scores, classes)",
    "tm.F1Score('multiclass', num_classes=4)(scores.argmax(1{|, True}), classes)",
    "tm.Precision('binary')(scores[:, {0|:1}], bits)",
    "tm.Recall('binary')(scores[:, 0], torch.tensor([0, 1, 0, 1, 0, {1|2}]))",
    "tm.Specificity('multilabel', num_labels={4|3})(scores, (scores > 0.5).float())",
    "tm.AveragePrecision('binary')(scores[:, 0], bits{|.float()})",
    "tm.AUROC('binary')(scores[:, :1], bits.float()).view({1|2})",
    "kinds.MulticlassAveragePrecision(4)({scores|classes}, classes)",
    "kinds.MulticlassAccuracy(4, average=None)(scores, classes).view({4|1})",
    "tm.ConfusionMatrix('multiclass', num_classes=4)(scores, torch.arange(6) % {4|5})[3, 3]",
    "tm.JaccardIndex('multiclass', num_classes=4)(torch.rand(2, 4, 5), torch.zeros(2, {5|6}).long())",
    "functional.accuracy(scores, classes, task='multiclass', num_classes={4|3})",
    "functional.classification.binary_f1_score(bits, bits[:{6|5}])",
    "tm.MeanSquaredError()(scores[:, 0].clone(), torch.rand(6{|, 1}))",
    "tm.MeanAbsoluteError(num_outputs={4|3})(scores, scores)",
    "tm.R2Score()(torch.rand({2|1}), torch.rand({2|1}))",
    "tm.MeanMetric()(scores, torch.ones({4|6}))",
    "m = tm.MetricCollection([tm.Accuracy('binary'), tm.AUROC('binary')], prefix='a').clone('b')\n"
    "m(scores[:, 0], bits)[{'b'|'a'} + 'BinaryAUROC']",
    "m = Total(); m(scores); m.update(scores[:, :{4|3}]); m.compute()",
    "m = Total(); m(scores){|; m.reset()}; m.compute()",
    "fit(logging(tm.Accuracy('multiclass', num_classes=4), {True|False}))",
    "fit(logging(tm.Accuracy('multiclass', num_classes=4, average={'macro'|None})))",
]


def test_what_torchmetrics_refuses(tmp_path):
    assert_as_real(METRICS_HEADER, METRICS, tmp_path)


CLI_HEADER = (
    HEADER
    + """import sys
from typing import Literal, Optional
from lightning.pytorch.cli import LightningCLI, OptimizerCallable
class Typed(Net):
    def __init__(
        self, classes: int, act: Optional[nn.Module] = None, size: tuple[int, int] = (1, 2), rate: float = 0.1,
        mode: Literal["a", "b"] = "a", make: OptimizerCallable = optim.SGD, name: str = "", free=None,
    ):
        super().__init__(classes)
        self.act, self.size, self.rate, self.make, self.name, self.free = act, size, rate, make, name, free
    def configure_optimizers(self):
        return self.make(self.parameters())
class Data(L.LightningDataModule):
    classes = 4
    def __init__(self, size: int = 2):
        super().__init__()
        self.size = size
    def train_dataloader(self):
        return DataLoader([(torch.rand(3), 3)] * 2, self.size)
class Linked(LightningCLI):
    def add_arguments_to_parser(self, parser):
        parser.link_arguments("data.classes", "model.classes", apply_on="instantiate")
        parser.link_arguments("data.size", "model.rate", compute_fn=lambda size: size / 4)
def cli(words, config="", kind=LightningCLI, model=Typed, **options):
    with open("config.yaml", "w") as file:
        file.write(config)
    quiet = dict(max_epochs=1, logger=False, enable_progress_bar=False, enable_model_summary=False)
    return kind(model, Data, None, trainer_defaults=quiet, args=words.split(), **options)
def made(words, config=""):
    return cli("--model.classes=4 " + words, config, run=False).model
"""
)
COMMANDS = [
    "cli('{fit|train} --model.classes 4')",
    "cli('fit --model.classes={4|3}')",
    "cli('fit {--model.classes=4|}')",
    "made('--model.{rate|speed}=1e-3').rate * 2",
    "made('--data.size={2|2.5}')",
    "made('--model.mode={b|c}')",
    "made('--trainer.{max_steps|max_batches}=1')",
    "assert made('--model.size=[3,4]').size == {(3, 4)|[3, 4]}",
    "made('--model.size=[3,4{|,5}]')",
    "assert made('--model.name=12 --model.free=12').{name|free} == '12'",
    "made('--model.act=torch.nn.Linear --model.act.in_features=2"
    " --model.act.init_args.out_features=5').act(torch.ones({2|3}))",
    "made('-c config.yaml', 'model:\\n  act:\\n    class_path: torch.{nn.ReLU|optim.SGD}')",
    "assert made('-c config.yaml --model.rate=2', 'model:\\n  rate: 1e-2').rate == {2|0.01}",
    "cli('fit -c config.yaml', 'model:\\n  classes: 4\\n  make:\\n    class_path: torch.optim.Adam\\n   "
    " init_args:\\n      lr: {1e-3|-1.0}')",
    "cli('fit --model.classes=4 --optimizer=Adam --optimizer.lr=0.1 --lr_scheduler=StepLR"
    " {--lr_scheduler.step_size=1|}')",
    "cli('fit --model.classes=4 --trainer.callbacks+=EarlyStopping --trainer.callbacks.monitor=x"
    " --trainer.callbacks.strict={false|true}')",
    "assert cli('fit --data.size=1', kind=Linked).model.rate == {0.25|0.1}",
    "cli('fit {|--model.rate=1}', kind=Linked)",
    "assert made('--model.size=[3,4]').hparams.size == {[3, 4]|(3, 4)}",
    "cli('--config config.yaml fit', 'fit:\\n  model:\\n    {classes|width}: 4')",
]


def test_what_the_command_line_refuses(tmp_path):
    assert_as_real(CLI_HEADER, COMMANDS, tmp_path)


def test_no_real_attribute_is_taken_to_be_missing(tmp_path):
    made = {
        "Net()": lightning.LightningModule(),
        "L.LightningDataModule()": lightning.LightningDataModule(),
        "L.Callback()": lightning.Callback(),
        "Total()": type("Total", (torchmetrics.Metric,), {"update": lambda self: 0, "compute": lambda self: 0})(),
    }
    statements = [
        f"made = {call}\nfor name in {[n for n in dir(real) if '__' not in n and n != 'trainer']}: getattr(made, name)"
        for call, real in made.items()
    ]
    found = reports(METRICS_HEADER, statements, tmp_path, *INSTALLED).values()
    assert [one["diagnostics"] for one in found if one["verdict"] == "breaks"] == []


def test_what_only_lightning_1_takes_is_no_error_without_a_release(tmp_path):
    old = ["L.Trainer(gpus=1)", "fit(net(training_epoch_end=lambda self, outputs: None))", "tm.Accuracy()"]
    assert disagreements(METRICS_HEADER, dict.fromkeys(old, "unknown"), tmp_path) == {}


NORMALISED = """from shapeproof import dim
module = Net()
module.layer = nn.Sequential(nn.Linear(3, 4), nn.BatchNorm1d(4))
"""


def test_each_rank_gets_its_share_of_the_samples(tmp_path):
    script = tmp_path / "train.py"
    script.write_text(HEADER + NORMALISED + "fit(module, loader(dim('n', 1, 40), 4), max_epochs=1)")
    condition = report("explain", script, {"gpus": (1, 3)})["works_when"]
    for gpus in range(1, 4):
        works = [n for n in range(1, 41) if evaluate(condition, {"n": n, "gpus": gpus})]
        assert works == [n for n in range(1, 41) if -(-n // gpus) % 4 != 1]


def test_a_long_run_costs_what_a_short_one_does(tmp_path):
    def seconds(epochs):
        script = tmp_path / "train.py"
        watchers = "[EarlyStopping('val'), ModelCheckpoint(monitor='val')]"
        script.write_text(
            HEADER + NORMALISED + f"fit(module, loader(50000, 64), max_epochs={epochs}, callbacks={watchers})"
        )
        before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
        assert report("check", script, {"gpus": (0, 0)})["verdict"] == "proved"
        return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before

    assert seconds(1_000_000) < 2 * seconds(20) + 0.5
