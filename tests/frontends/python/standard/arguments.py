import argparse
import contextlib


class Pairs(argparse.Action):
    def __call__(self, parser, namespace, values, option_string=None):
        setattr(namespace, self.dest, dict(value.split("=") for value in values))


def positive(text):
    if int(text) <= 0:
        raise argparse.ArgumentTypeError("must be positive")
    return int(text)


common = argparse.ArgumentParser(add_help=False)
common.add_argument("-v", "--verbose", action="count", default=0)
parser = argparse.ArgumentParser("train", parents=[common], formatter_class=argparse.ArgumentDefaultsHelpFormatter)
parser.add_argument("data", nargs="?", default="images")
parser.add_argument("-b", "--batch-size", type=positive, default="32", help="samples in a batch")
parser.add_argument("--lr", type=float, default=1e-3, metavar="RATE")
parser.add_argument("--sizes", type=int, nargs=2, default=[8, 8])
parser.add_argument("--tag", action="append")
parser.add_argument("--amp", action=argparse.BooleanOptionalAction, default=True)
parser.add_argument("--extra", nargs="*", action=Pairs, default={})
parser.add_argument("--truthy", type=bool, default=False)
group = parser.add_mutually_exclusive_group()
group.add_argument("--sgd", dest="optimizer", action="store_const", const="sgd")
group.add_argument("--optimizer", choices=["adam", "sgd"])
parser.set_defaults(optimizer="adam", seed=1)

args = parser.parse_args([])
assert (args.data, args.batch_size, args.lr, args.optimizer, args.seed, args.tag) == (
    "images",
    32,
    0.001,
    "adam",
    1,
    None,
)
args = parser.parse_args("text -vv -b4 --lr=-0.5 --siz 3 4 --tag a --tag b --no-amp --truthy False --extra k=1".split())
assert vars(args) == {
    "verbose": 2,
    "data": "text",
    "batch_size": 4,
    "lr": -0.5,
    "sizes": [3, 4],
    "tag": ["a", "b"],
    "amp": False,
    "extra": {"k": "1"},
    "truthy": True,
    "optimizer": "adam",
    "seed": 1,
}
assert parser.parse_known_args(["--sgd", "--other=1"])[1] == ["--other=1"]
assert "seed" in args
assert not hasattr(args, "epochs")
assert repr(argparse.Namespace(size=1, name="a")) == "Namespace(size=1, name='a')"
assert "samples in a batch (default: 32)" in parser.format_help()

statuses = []
for words in ("--nope", "-b 0", "--lr x", "--sizes 1", "--optimizer lion", "--sgd --optimizer sgd", "--t a", "-h"):
    try:
        parser.parse_args(words.split())
    except SystemExit as ending:
        statuses.append(ending.code)
assert statuses == [2, 2, 2, 2, 2, 2, 2, 0]

for mistake in ({"typ": int}, {"action": "store_true", "type": bool}, {"type": "int"}, {"action": "keep"}):
    with contextlib.suppress(TypeError, ValueError):
        parser.add_argument("--new", **mistake)
        raise AssertionError
with contextlib.suppress(argparse.ArgumentError):
    parser.add_argument("--lr")
    raise AssertionError

tool = argparse.ArgumentParser()
commands = tool.add_subparsers(dest="command", required=True)
fit = commands.add_parser("fit", aliases=["train"], help="fits")
fit.add_argument("--epochs", type=int, required=True)
fit.add_argument("rest", nargs=argparse.REMAINDER)
fit.set_defaults(run=lambda chosen: chosen.epochs * 2)
chosen = tool.parse_args(["train", "--epochs", "3", "a", "--b"])
assert (chosen.command, chosen.run(chosen), chosen.rest) == ("train", 6, ["a", "--b"])
