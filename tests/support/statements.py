"""Verdicts on many short scripts at once, ours and PyTorch's."""

import json

from tools.checker import run
from tools.compare.torch_programs import run_program


def variant(sample, index):
    """Takes that side of each `{a|b}`."""
    parts = sample.replace("{{", "\0").replace("}}", "\1").replace("}", "{").split("{")
    text = "".join(part.split("|")[index] if number % 2 else part for number, part in enumerate(parts))
    return text.replace("\0", "{").replace("\1", "}")


def twins(samples):
    """In each `{a|b}`, the first runs and the second raises."""
    return {variant(sample, index): ("proved", "breaks")[index] for sample in samples for index in (0, 1)}


def reports(header, statements, folder, *options):
    for number, statement in enumerate(statements):
        (folder / f"{number}.py").write_text(f"{header}{statement}\n")
    done = run("check", "--format=json", *options, *[f"{number}.py" for number in range(len(statements))], cwd=folder)
    return dict(zip(statements, json.loads(done.stdout)["files"], strict=True))


def disagreements(header, expected, folder, *options):
    """For each statement with another verdict, that verdict and its messages."""
    return {
        text: (found["verdict"], [diagnostic["message"] for diagnostic in found["diagnostics"]])
        for text, found in reports(header, list(expected), folder, *options).items()
        if found["verdict"] != expected[text]
    }


def real_verdicts(header, statements, with_gradients=False):
    return {text: "breaks" if run_program(header + text, {}, with_gradients)[0] else "proved" for text in statements}
