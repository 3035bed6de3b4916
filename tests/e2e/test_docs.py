"""The docs and examples show what the program does today. `./dev docs` brings them up to date."""

import re
import subprocess
import sys

from checker import ROOT
from update_docs import current_pages


def test_quoted_output_is_current():
    for path, text in current_pages().items():
        assert path.read_text() == text, f"{path.name} is out of date: run ./dev docs"


def test_every_standard_operator_has_a_rule():
    page = (ROOT / "docs/operators.md").read_text()
    assert re.search(r"cover (\d+) of the \1 operators .* to (\d+)\. The newest opset in libonnx is \2\.", page)


def test_every_rule_has_a_section_with_an_example():
    names = re.findall(r'return "([a-z-]+)";', (ROOT / "analyzer/wording.cpp").read_text())
    sections = dict(re.findall(r"^### (\S+)\n(.*?)(?=^##|\Z)", (ROOT / "docs/rules.md").read_text(), re.M | re.S))
    assert set(sections) == {*names, "unknown-dim", "unused-setting", "no-kernel-image", "unknown-build"}
    assert [name for name, text in sections.items() if f"[{name}]: " not in text] == []


def test_examples_match_their_source(tmp_path):
    subprocess.run([sys.executable, ROOT / "examples/make_examples.py", tmp_path], check=True)
    built, stored = (
        {p.name: p.read_bytes() for p in folder.glob("*.onnx")} for folder in (tmp_path, ROOT / "examples")
    )
    assert built == stored
