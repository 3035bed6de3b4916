"""The docs and examples show what the program does today. `./dev docs` brings them up to date."""

import json
import re
import subprocess
import sys

from tools.checker import ROOT, run
from tools.generate.update_docs import current_pages

LEVELS = {"Failures": "error", "Advice": "warning", "Notes": "note"}


def test_quoted_output_is_current():
    for path, text in current_pages().items():
        assert path.read_text() == text, f"{path.name} is out of date: run ./dev docs"


def test_every_standard_operator_has_a_rule():
    page = (ROOT / "docs/operators.md").read_text()
    assert re.search(r"cover (\d+) of the \1 operators .* to (\d+)\. The newest opset in libonnx is \2\.", page)


def test_the_rules_page_agrees_with_the_catalogue():
    log = json.loads(run("check", ROOT / "examples/classifier_fixed.onnx", "--format", "sarif").stdout)
    rules = {rule["id"]: rule for rule in log["runs"][0]["tool"]["driver"]["rules"] if rule["id"] != "unreadable"}
    assert set(re.findall(r'return "([a-z-]+)";', (ROOT / "analyzer/diagnostics/wording.cpp").read_text())) <= set(
        rules
    )
    page = (ROOT / "docs/rules.md").read_text()
    sections = dict(re.findall(r"^### (\S+)\n\n(.*?)(?=^##|\Z)", page, re.M | re.S))
    assert list(sections) == list(rules)
    for name, text in sections.items():
        prose = re.sub(r"\[(.*?)\]\(.*?\)", r"\1", text.replace("\n", " "))
        assert prose.startswith(rules[name]["shortDescription"]["text"][:-1])
        assert f"[{name}]: " in text, "it has no example"
        group = re.findall(r"^## (.*)", page[: page.index(f"### {name}\n")], re.M)[-1]
        assert LEVELS[group] == rules[name]["defaultConfiguration"]["level"]


def test_examples_match_their_source(tmp_path):
    subprocess.run([sys.executable, ROOT / "examples/make_examples.py", tmp_path], check=True)
    built, stored = (
        {p.name: p.read_bytes() for p in folder.glob("*.onnx")} for folder in (tmp_path, ROOT / "examples")
    )
    assert built == stored
