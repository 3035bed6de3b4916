"""What there is to compare, and the cache of its cases. Torch is imported only for what the cache lacks."""

import ast
import hashlib
import pickle
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from tempfile import NamedTemporaryFile

from .cases import Amount, Case

PACKAGE = Path(__file__).parent
# A change to any other file may change the cases.
READERS_OF_CASES = ("__main__", "grading", "summary")


@dataclass(frozen=True)
class Subject:
    """An operator or module of PyTorch's tests, or one `line` from the file of a `family`."""

    operator: str
    family: str | None = None
    line: str | None = None

    @property
    def name(self) -> str:
        return f"{self.family}:{self.operator}" if self.family else self.operator


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


def operator_of(node: ast.expr) -> str:
    """As op_db would name the outermost operation."""
    match node:
        case ast.Call(function):
            return operator_of(function)
        case ast.Attribute(ast.Call() as module, "eval" | "train"):
            return operator_of(module)
        case ast.Attribute(owner, attribute):
            path = ast.unparse(owner)
            if not all(part.isidentifier() for part in path.split(".")):
                return attribute
            return f"{'nn.functional' if path == 'F' else path}.{attribute}".removeprefix("torch.")
        case ast.Subscript():
            return "__getitem__"
    return "expression"


def own_subjects() -> Iterator[Subject]:
    for file in sorted(PACKAGE.glob("families/*.txt")):
        for number, line in enumerate(map(str.strip, file.read_text().splitlines()), 1):
            if line and not line.startswith("#"):
                try:
                    yield Subject(operator_of(ast.parse(line, mode="eval").body), file.stem, line)
                except SyntaxError as error:
                    raise SystemExit(f"{file}:{number}: not a Python expression: {error.msg}") from None


class Corpus:
    def __init__(self, cache: Path) -> None:
        code = [file.read_text() for file in sorted(PACKAGE.glob("*.py")) if file.stem not in READERS_OF_CASES]
        self.folder = cache / digest(version("torch"), code)
        self.folder.mkdir(parents=True, exist_ok=True)

    def subjects(self) -> list[Subject]:
        def names() -> list[str]:
            from .samples import sources

            return sorted(sources())

        return [*map(Subject, self.cached("names", names)), *own_subjects()]

    def cases(self, subject: Subject, amount: Amount) -> list[Case]:
        def make() -> list[Case]:
            from .generation import generate

            return generate(subject.operator, subject.line, amount)

        return self.cached(f"{subject.operator}-{digest(subject.line, amount)}", make)

    def cached[T](self, key: str, make: Callable[[], T]) -> T:
        path = self.folder / f"{key}.pickle"
        if not path.exists():
            made = pickle.dumps(make())
            # Another process sees the whole file or none.
            with NamedTemporaryFile(dir=self.folder, delete=False) as draft:
                draft.write(made)
            Path(draft.name).replace(path)
        kept: T = pickle.loads(path.read_bytes())
        return kept
