"""The page of `explain --format html`, as a parser sees it."""

import base64
import hashlib
import re
from html.parser import HTMLParser
from xml.etree.ElementTree import TreeBuilder

import pytest

from tests.support.graphs import parse, save
from tools.checker import ROOT, evaluate, report, run

EXAMPLES = ROOT / "examples"
STYLETTS = (EXAMPLES / "styletts2/broken.yml", "--vary=batch_size=1..32")
UNET = (EXAMPLES / "unet.onnx",)
POSITIONS = (EXAMPLES / "positions.onnx",)
HOSTILE = '</script></title><img src=x onerror=alert(1)>" onfocus="x\' &lt; {0}'


class Parser(HTMLParser):
    def __init__(self):
        super().__init__()
        self.tree = TreeBuilder()

    def handle_starttag(self, tag, attributes):
        self.tree.start(tag, dict(attributes))
        if tag == "meta":
            self.tree.end(tag)

    def handle_endtag(self, tag):
        assert self.tree.end(tag).tag == tag

    def handle_data(self, text):
        self.tree.data(text)


def page_of(*args):
    done = run("explain", *args, "--format", "html")
    assert done.returncode == 0, done.stderr
    parser = Parser()
    parser.feed(done.stdout)
    return parser.tree.close()


def text_of(element):
    return "".join(element.itertext())


def sizes_of(cell):
    return {name: int(size) for name, size in re.findall(r"(\S+) = (\d+)", cell.get("data-sizes"))}


def rows_of(page, stage):
    return [text_of(row) for row in page.findall(f".//li[@class='{stage}']/ul/li")]


@pytest.mark.parametrize(("args", "count"), [(STYLETTS, 32 * 8), (UNET, 40 * 16), (POSITIONS, 64)])
def test_cells_agree_with_the_formula(args, count):
    page, explanation = page_of(*args), report("explain", args[0], None, *args[1:])
    cells = page.findall(".//td")
    assert len(cells) == count
    findings = {section.get("id") for section in page.iter("section")} - {None}
    for cell in cells:
        works = evaluate(explanation["works_when"], sizes_of(cell) | explanation["map"]["held"])
        assert cell.get("class") == ("works" if works else "breaks")
        assert bool(cell.get("data-reason")) == (cell.get("data-finding") in findings) == (not works)


def test_headers_name_their_cells():
    page = page_of(*STYLETTS)
    columns = [int(text_of(header)) for header in page.findall(".//th[@scope='col']")]
    for row in page.findall(".//tbody/tr"):
        assert [sizes_of(cell) for cell in row[1:]] == [{"batch_size": n, "gpus": int(row[0].text)} for n in columns]


def test_a_reason_is_what_check_says_at_that_size():
    broken = page_of(*UNET).findall(".//td[@class='breaks']")
    for cell in broken[::97]:
        pinned = {name: (size, size) for name, size in sizes_of(cell).items()}
        assert cell.get("data-reason") == report("check", *UNET, pinned)["diagnostics"][0]["message"]


def test_each_cell_points_at_its_own_finding(tmp_path):
    (tmp_path / "job.py").write_text(
        "from shapeproof import dim\nn = dim('n', 1, 6)\nassert n > 1, 'small'\nassert n % 2 == 0, f'{n} is odd'\n"
    )
    page = page_of(tmp_path / "job.py")
    cells = page.findall(".//td")
    assert [cell.get("data-reason") for cell in cells] == ["small", None, "3 is odd", None, "5 is odd", None]
    titles = {section.get("id"): section.findtext("header/h2") for section in page.iter("section")}
    assert [titles[cell.get("data-finding")] for cell in cells[::2]] == ["small", "3 is odd", "3 is odd"]


def test_unknown_cells_say_what_is_unknown(tmp_path):
    text = """(float[n] x) => (y) <int64 far = {2}> { a = Gather(x, far)  y = acme.Fused(a) }"""
    page = page_of(save(parse(text), tmp_path), "--dim=n=1..4")
    cells = page.findall(".//td")
    assert [cell.get("class") for cell in cells] == ["breaks", "breaks", "unknown", "unknown"]
    assert cells[3].get("data-reason") == "there is no shape rule for this operator"
    assert text_of(page.find(".//h1")) == "breaks unless n >= 3; not everything else could be checked"


def test_the_path_runs_from_the_config_to_the_clash():
    page = page_of(*STYLETTS)
    assert "batch_size: 4 line 7" in rows_of(page, "config")[0]
    assert page.find(".//mark").text == "4"
    diagnostics = report("explain", STYLETTS[0], None, STYLETTS[1])["diagnostics"]
    steps = [step for diagnostic in diagnostics for step in diagnostic["steps"]]
    assert [code.text for code in page.findall(".//li[@class='steps']//code")] == [step["value"] for step in steps]
    assert rows_of(page, "clash")[1].startswith("conv1d in DecoderInput")


def test_a_file_that_works_everywhere_has_no_map():
    page = page_of(EXAMPLES / "classifier_fixed.onnx")
    assert text_of(page.find(".//h1")) == "works at every size in range"
    assert page.findall(".//section") == []


def test_the_page_loads_nothing_and_admits_only_its_own_script():
    page = page_of(*POSITIONS)
    content = page.find(".//meta[@http-equiv='Content-Security-Policy']").get("content")
    policy = dict(directive.split(" ", 1) for directive in content.split("; "))
    assert policy["default-src"] == "'none'"
    for tag in ("style", "script"):
        (element,) = page.iter(tag)
        digest = base64.b64encode(hashlib.sha256(element.text.encode()).digest()).decode()
        assert policy[f"{tag}-src"] == f"'sha256-{digest}'"
    assert not {name for element in page.iter() for name in element.attrib} & {"src", "href", "style"}


def test_users_text_stays_text(tmp_path):
    def page_with(name):
        model = parse("(float[n] x, float[3] z) => (y) { y = Add(x, z) }")
        model.graph.node[0].name = name + "\x1b"
        model.graph.input[0].type.tensor_type.shape.dim[0].dim_param = name
        return page_of(save(model, tmp_path, name.replace("/", "") + ".onnx"))

    plain, hostile = page_with("x" * len(HOSTILE)), page_with(HOSTILE)
    assert [(e.tag, list(e.attrib)) for e in hostile.iter()] == [(e.tag, list(e.attrib)) for e in plain.iter()]
    cell = hostile.find(".//td[@class='breaks']")
    assert (cell.get("data-sizes"), cell.get("data-place")) == (f"{HOSTILE} = 2", f"Add '{HOSTILE}\\x1b'")


def test_an_excerpt_stays_text_and_is_marked_by_code_points(tmp_path):
    (tmp_path / "job.py").write_text("from shapeproof import config\nassert config.n == 2\n")
    (tmp_path / "job.json").write_text('{"é<b>": "</code>",\t"n": 3\n}')
    page = page_of(tmp_path / "job.json", "--pipeline", tmp_path / "job.py")
    excerpt = page.find(".//code[@class='excerpt']")
    assert (excerpt.text, excerpt[0].text) == ('{"é<b>": "</code>", "n": ', "3")
