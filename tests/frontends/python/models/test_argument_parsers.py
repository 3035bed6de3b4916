"""Each parser that is modelled reads a command as the real one does."""

import json
import runpy
import shlex
import sys
import sysconfig
from pathlib import Path

import pytest

from tools.checker import run

PRELUDE = """\
import dataclasses, enum, pathlib
from typing import Annotated, Literal, Optional, Union
class Seen(Exception): pass
def show(*values): raise Seen(repr(values))
class Colour(enum.Enum): RED = 'r'; BLUE = 'b'
"""
CLICK = """
import click
def widths(text): return [int(part) for part in text.split(',')]
@click.command()
@click.option('-b', '--batch-size', default=8, type=click.IntRange(min=1), show_default=True)
@click.option('--lr', default=0.1)
@click.option('--amp/--no-amp', default=True)
@click.option('-v', 'verbosity', count=True)
@click.option('--dry', '-n', is_flag=True)
@click.option('--mirror', type=bool, default=False)
@click.option('--arch', type=click.Choice(['a', 'b']), default='a', callback=lambda ctx, param, value: value.upper())
@click.option('--tag', multiple=True)
@click.option('--size', type=(int, int))
@click.option('--widths', type=widths, default='1,2')
@click.option('--fast', 'mode', flag_value='fast')
@click.option('--slow', 'mode', flag_value='slow', default=True)
@click.option('--config', type=click.Path(exists=True, dir_okay=False))
@click.argument('data')
@click.argument('more', nargs=-1, type=int)
def main(**values): show(sorted(values.items()))
main()
"""
CLICK_GROUP = """
import click
@click.group()
@click.option('--seed', default=0)
@click.pass_context
def cli(ctx, seed): ctx.ensure_object(dict)['seed'] = seed
@cli.command()
@click.option('--epochs', type=int, required=True)
@click.pass_obj
def train_model(obj, epochs): show(obj, epochs)
@cli.command('eval', context_settings={'ignore_unknown_options': True, 'allow_extra_args': True})
@click.pass_context
def evaluate(ctx): show(ctx.args) if ctx.args else ctx.invoke(train_model, epochs=1)
cli()
"""
FIRE = """
import fire
def train(data, batch_size=8, *, amp=False, betas=None): return data, batch_size, amp, betas
def loose(*args, **kwargs): return args, kwargs
class Trainer:
    def __init__(self, width=4): self.width = width
    def fit(self, epochs=1): return self.width, epochs
show(fire.Fire())
"""
TYRO = """
import tyro
@dataclasses.dataclass
class Adam:
    lr_rate: float = 0.1
    betas: tuple[float, float] = (0.9, 0.99)
@dataclasses.dataclass
class Args:
    env_id: str
    batch_size: Annotated[int, tyro.conf.arg(aliases=['-b'])] = 1
    cuda: bool = True
    seed: Optional[int] = None
    entity: str = None
    hidden: tuple[int, ...] = (1,)
    colour: Colour = Colour.RED
    kind: Literal['a', 3] = 'a'
    sizes: dict[str, int] = dataclasses.field(default_factory=dict)
    opt: Adam = dataclasses.field(default_factory=lambda: Adam(0.5))
args = tyro.cli(Args)
show(dataclasses.asdict(args) | {'colour': args.colour.name})
"""
TYRO_COMMANDS = """
import tyro
@dataclasses.dataclass
class Adam:
    lr: float = 0.1
@dataclasses.dataclass
class PlainSGD:
    momentum: float = 0.0
def main(path: pathlib.Path, /, opt: Union[Adam, PlainSGD] = Adam(), steps=3): show(str(path), opt, steps)
def other(on: bool): show(on)
tyro.extras.subcommand_cli_from_dict({'main': main, 'other': other})
"""
TYPER = """
import typer
app = typer.Typer()
@app.command()
def fit_model(data: pathlib.Path, batch_size: int = 8, amp: bool = False, colour: Colour = Colour.RED,
              depth: Annotated[int, typer.Option('--layers', '-l', min=1)] = 2, tag: Optional[list[str]] = None,
              lr: float = typer.Option(0.1, help='')):
    show(str(data), batch_size, amp, colour.name, depth, tag, lr)
@app.command('eval')
def evaluate(k: int = typer.Option(...), name: str = typer.Argument('x')): show(k, name)
app()
"""
# fmt: off
COMMANDS = {
    CLICK: [
        "d", "d 1 2 -b3 --lr=1e-3 --no-amp -vvn --mirror yes --arch b --tag x --tag y --size 1 2 --widths 3 --fast",
        "--config main.py -- -d", "", "d x", "d --batch 3", "d -b 0", "d --lr", "d --dry=1", "d --arch c",
        "d --widths x", "d --size 1", "d --config absent.yaml", "d --config .", "--help",
    ],
    CLICK_GROUP: [
        "--seed 2 train-model --epochs 3", "eval", "eval --x 1", "train-model", "train-model --seed 1", "fit", "",
    ],
    FIRE: [
        "train a/b.txt", "train --data=1e-3 4 --amp --betas [0.9,x]", "train d -a --batch-size -2", "train d --noamp",
        "train d --betas {a:1,b:(2,None)}", "train d --betas 1,2", "train 1+2 007", "loose 1 x --k=v --nof", "train",
        "train d --epochs 3", "train d 1 2", "train d -b 1", "Trainer --width 2 fit --epochs 3", "Trainer fit 5",
        "Trainer width", "train abc - 0", "Trainer predict", "nothing",
    ],
    TYRO: [
        "--env-id e", "--env_id=e -b 3 --no-cuda --seed -1 --entity me --hidden 2 3 --colour BLUE --kind 3",
        "--env-id e --seed None --hidden --sizes a 1 --opt.betas 1 2", "", "--env-id e --cuda False",
        "--env-id e --batch 2",
        "--env-id e --batch-size 1.5", "--env-id e --opt.betas 1", "--env-id e --colour b", "--env-id", "--help",
    ],
    TYRO_COMMANDS: [
        "main p", "main p --steps 4 opt:plain-sgd --opt.momentum 1", "other --on True", "other --on", "main", "",
        "main p opt:adam --steps 4", "main p --opt.lr 1",
    ],
    TYPER: [
        "fit-model d", "fit-model d --batch-size 2 --amp --colour b -l 3 --tag x --lr 1", "eval --k 1", "eval",
        "fit-model d --layers 0", "fit-model d --colour BLUE", "fit-model",
    ],
}
# Each takes the width of a layer that gets 4 features.
WIDTH = {
    "click": "import click\n@click.command()\n@click.option('--width', default=1)\ndef main(width): use(width)\nmain()",
    "fire": "import fire\nfire.Fire(use)",
    "tyro": "import tyro\ndef main(width: int = 1): use(width)\ntyro.cli(main)",
    "typer": "import typer\ndef main(width: int = 1): use(width)\ntyper.run(main)",
    "absl": "from absl import app, flags\nW = flags.DEFINE_integer('width', 1, '')\napp.run(lambda _: use(W.value))",
}
# fmt: on
USE = "import torch\ndef use(width): torch.nn.Linear(width, 2)(torch.ones(4))\n"
ABSL = """
from absl import app, flags
flags.DEFINE_bool('amp', True, '')
flags.DEFINE_float('lr', 1, '', lower_bound=0)
flags.DEFINE_list('tags', 'a,b', '')
flags.DEFINE_multi_integer('width', 4, '')
flags.DEFINE_enum('arch', None, ['x', 'y'], '', required=True)
F = flags.FLAGS
app.run(lambda argv: show(argv[1:], F.amp, F.lr, F.tags, F.width, F.arch))
"""


def checked(folder, source, words, *options):
    (folder / "main.py").write_text(source)
    done = run("check", "--format=json", *options, "--", "python", "main.py", *words, cwd=folder)
    return json.loads(done.stdout)["files"][0]


def our_outcome(folder, program, command, *options):
    found = checked(folder, PRELUDE + program, shlex.split(command), *options)
    message = "".join(diagnostic["message"] for diagnostic in found["diagnostics"])
    if found["verdict"] != "breaks":
        return "ends" if found["verdict"] == "proved" else message
    return "refused" if message.startswith("SystemExit") else message.removeprefix("Seen: ")


def real_outcome(program, command, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["main.py", *shlex.split(command)])
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    Path("main.py").write_text(PRELUDE + program)
    try:
        runpy.run_path("main.py", run_name="__main__")
    except SystemExit as ending:
        return "refused" if ending.code else "ends"
    except Exception as error:
        return f"{type(error).__name__}: {error}".removeprefix("Seen: ")
    return "ends"


@pytest.mark.parametrize("program", COMMANDS, ids=["click", "click-group", "fire", "tyro", "tyro-commands", "typer"])
def test_a_command_is_read_as_by_the_real_parser(tmp_path, monkeypatch, program):
    monkeypatch.chdir(tmp_path)
    ours = {command: our_outcome(tmp_path, program, command) for command in COMMANDS[program]}
    assert ours == {command: real_outcome(program, command, monkeypatch) for command in COMMANDS[program]}


@pytest.mark.parametrize(
    ("command", "outcome"),
    [
        ("--arch x", "([], True, 1.0, ['a', 'b'], [4], 'x')"),
        ("p -arch=y --noamp --lr 2 --tags= --width 1 --width 2 -- --q", "(['p', '--q'], False, 2.0, [], [1, 2], 'y')"),
        *[
            (command, "refused")
            for command in ("", "--arch z", "--arch x --lr -1", "--arch x --l 1", "--arch x --amp=2")
        ],
    ],
)
def test_the_flags_of_abseil(tmp_path, command, outcome):
    assert our_outcome(tmp_path, ABSL, command) == outcome


@pytest.mark.parametrize("parser", WIDTH)
@pytest.mark.parametrize("words", [["--width", "{w}"], ["--width={w}"]])
def test_a_dim_in_a_word_comes_out_as_that_integer(tmp_path, parser, words):
    (tmp_path / "main.py").write_text(USE + WIDTH[parser])
    done = run("explain", "--format=json", "--dim", "w=1..4096", "--", "python", "main.py", *words, cwd=tmp_path)
    assert json.loads(done.stdout)["works_when"] == "w == 4"


@pytest.mark.parametrize("parser", WIDTH)
def test_a_value_keeps_the_origin_of_its_word(tmp_path, parser):
    [error] = checked(tmp_path, USE + WIDTH[parser], ["--width", "3"])["diagnostics"]
    argparse = (
        "import argparse\np = argparse.ArgumentParser()\np.add_argument('--width', type=int)\nuse(p.parse_args().width)"
    )
    [usual] = checked(tmp_path, USE + argparse, ["--width", "3"])["diagnostics"]
    assert error["size_keys"] == usual["size_keys"] != []


def test_a_missing_argument_is_no_error_without_a_command(tmp_path):
    (tmp_path / "main.py").write_text(PRELUDE + CLICK)
    found = json.loads(run("check", "--format=json", "main.py", cwd=tmp_path).stdout)["files"][0]
    assert found["verdict"] == "unknown"
    assert "needs DATA on its command line" in found["diagnostics"][0]["message"]


@pytest.mark.parametrize(
    ("words", "verdict"), [("--width 4", "proved"), ("--width {w}", "breaks"), ("--width 4 --depth 1", "breaks")]
)
def test_the_parser_of_transformers_runs_from_its_source(tmp_path, words, verdict):
    program = """
import dataclasses, transformers
@dataclasses.dataclass
class Args:
    width: int = 1
    name: str | None = None
use(transformers.HfArgumentParser(Args).parse_args_into_dataclasses(look_for_args_file=False)[0].width)
"""
    options = ["--python-path", sysconfig.get_path("purelib"), *["--dim", "w=1..9"] * ("{w}" in words)]
    assert checked(tmp_path, USE + program, words.split(), *options)["verdict"] == verdict
