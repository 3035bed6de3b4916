"""Reads the names and keywords of a release of PyTorch from its files, without importing it.

Where the source leaves room for doubt, a name counts as present and a function as taking any keyword.
"""

import ast
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

ANY_KEYWORD = "**"
# The parser of the functions that are written in C++ takes NumPy's names too.
NUMPY_KEYWORDS = {"dim": {"axis"}, "keepdim": {"keepdims"}, "input": {"x", "a", "x1"}, "other": {"x2"}}
STUBS = ("__init__.pyi", "_C/__init__.pyi", "_C/_VariableFunctions.pyi")
PARSERS = ("lib/libtorch_python.so", "lib/libtorch_python.dylib")

Definition = ast.FunctionDef | ast.ClassDef
# The module and the name that an import refers to.
Binding = Definition | tuple[str, str] | None


def statements(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Of one scope, whichever way its branches go."""
    for statement in body:
        yield statement
        if not isinstance(statement, Definition):
            for field in ("body", "orelse", "finalbody", "handlers"):
                yield from statements(getattr(statement, field, []))


def strings_in(node: ast.AST) -> set[str]:
    return {part.value for part in ast.walk(node) if isinstance(part, ast.Constant) and isinstance(part.value, str)}


def parameters_of(function: ast.FunctionDef) -> set[str]:
    named = {argument.arg for argument in function.args.args + function.args.kwonlyargs}
    return named | {ANY_KEYWORD} if function.args.kwarg else named


class Release:
    def __init__(self, package: Path | zipfile.Path) -> None:
        self.package = package
        self._scopes: dict[str, dict[str, Binding]] = {}

    @cached_property
    def series(self) -> tuple[int, int]:
        major, minor = re.findall(r"__version__.* = .(\d+)\.(\d+)", self._text("version.py"))[0]
        return int(major), int(minor)

    def _text(self, name: str) -> str:
        return (self.package / name).read_text(encoding="utf-8") if (self.package / name).is_file() else ""

    def _folder(self, module: str) -> str:
        return "".join(f"{part}/" for part in module.split(".")[1:])

    def submodules(self, module: str) -> set[str]:
        folder = self.package / self._folder(module)
        entries = folder.iterdir() if folder.exists() and folder.is_dir() else ()
        return {entry.name.removesuffix(".py") for entry in entries if entry.is_dir() or entry.name.endswith(".py")}

    def scope(self, module: str) -> dict[str, Binding]:
        if module not in self._scopes:
            self._scopes[module] = {}
            folder = self._folder(module)
            package = self._text(folder + "__init__.py")
            text = (package or self._text(folder[:-1] + ".py")) if module.split(".")[0] == "torch" else ""
            home = module if package else module.rpartition(".")[0]
            self._bind(ast.parse(text).body, self._scopes[module], module, home)
        return self._scopes[module]

    def _bind(self, body: list[ast.stmt], scope: dict[str, Binding], module: str, home: str) -> None:
        for statement in statements(body):
            if isinstance(statement, Definition):
                statement.module = module  # type: ignore[union-attr]
                scope[statement.name] = statement
            elif isinstance(statement, ast.Import):
                scope |= {(alias.asname or alias.name).split(".")[0]: None for alias in statement.names}
            elif isinstance(statement, ast.ImportFrom):
                base = home.rsplit(".", statement.level - 1)[0] if statement.level else ""
                source = ".".join(filter(None, [base, statement.module]))
                for alias in statement.names:
                    for name in list(self.scope(source)) if alias.name == "*" else [alias.name]:
                        if alias.name != "*" or self._is_exported(source, name):
                            scope[alias.asname or name] = (source, name)
            elif isinstance(statement, ast.Assign | ast.AnnAssign | ast.AugAssign | ast.Expr):
                self._assign(statement, scope, module)

    def _assign(self, statement: ast.stmt, scope: dict[str, Binding], module: str) -> None:
        names = [part for part in ast.walk(statement) if isinstance(part, ast.Name)]
        if any(name.id == "__all__" for name in names):
            scope |= {f"__all__ {name}": None for name in ("", *strings_in(statement))}
        value = getattr(statement, "value", None)
        if isinstance(value, ast.Call):  # boolean_dispatch() picks one of two functions with the same keywords.
            value = next((keyword.value for keyword in value.keywords if keyword.arg == "if_true"), None)
        for name in names:
            if isinstance(name.ctx, ast.Store) and not isinstance(scope.get(name.id), Definition):
                scope[name.id] = (module, value.id) if isinstance(value, ast.Name) and value.id != name.id else None

    def _is_exported(self, module: str, name: str) -> bool:
        scope = self.scope(module)
        return f"__all__ {name}" in scope if "__all__ " in scope else not name.startswith("_")

    def _resolve(self, binding: Binding) -> Definition | None:
        seen = set()
        while isinstance(binding, tuple) and binding not in seen:
            seen.add(binding)
            binding = self.scope(binding[0]).get(binding[1])
        return binding if isinstance(binding, Definition) else None

    def _members(self, owner: Definition | None) -> dict[str, Binding]:
        members: dict[str, Binding] = {}
        if isinstance(owner, ast.ClassDef):
            for base in reversed(self._bases(owner)):
                members |= self._members(base)
            self._bind(owner.body, members, owner.module, "")  # type: ignore[attr-defined]
        return members

    def _bases(self, owner: ast.ClassDef) -> list[Definition | None]:
        named = [base.value if isinstance(base, ast.Subscript) else base for base in owner.bases]
        found = [self._resolve((owner.module, ast.unparse(base))) for base in named]  # type: ignore[attr-defined]
        return [base for base in found if base is not owner]

    def _find(self, path: str) -> Definition | None:
        owner, _, name = path.rpartition(".")
        is_member = owner.rpartition(".")[2][:1].isupper()
        return self._resolve((self._members(self._find(owner)) if is_member else self.scope(owner)).get(name))

    def _read_stub(self, name: str) -> list[ast.stmt]:
        # Early stubs have a parameter that is now a reserved word.
        return list(statements(ast.parse(re.sub(r"\basync\b(?! def)", "async_", self._text(name))).body))

    @cached_property
    def _stubs(self) -> list[ast.stmt]:
        return [statement for name in STUBS for statement in self._read_stub(name)]

    @cached_property
    def _tensor_stubs(self) -> list[ast.stmt]:
        classes = [found for found in self._stubs if isinstance(found, ast.ClassDef)]
        return [member for found in classes if re.fullmatch("_?Tensor(Base)?", found.name) for member in found.body]

    @cached_property
    def parsed_keywords(self) -> dict[str, set[str]]:
        """Of the functions and methods that are written in C++, from the signatures that their parsers are given."""
        found: dict[str, set[str]] = defaultdict(set)
        (binary,) = [(self.package / name).read_bytes() for name in PARSERS if (self.package / name).is_file()]
        for text in re.findall(rb"\0([a-z]\w*\([ -~]*\)(?:\|\w+)?)(?=\0)", binary):
            name, _, parameters = text.decode().partition("(")
            found[name] |= set(re.findall(r"[\w\]?] (\w+)(?=[=,)])", parameters))
        for stub in self._stubs + self._tensor_stubs + self._read_stub("_C/_nn.pyi"):
            if isinstance(stub, ast.FunctionDef) and stub.name in found:
                found[stub.name] |= parameters_of(stub) - {"self"}
        return dict(found)

    def native_keywords(self, path: str) -> set[str] | None:
        owner, _, name = path.rpartition(".")
        prefix = owner.removeprefix("torch.") + "_" if owner in ("torch.fft", "torch.linalg", "torch.special") else ""
        keywords = self.parsed_keywords.get(prefix + name)
        return keywords and keywords.union(*(NUMPY_KEYWORDS.get(keyword, ()) for keyword in keywords))

    def keywords(self, path: str) -> set[str] | None:
        """Of a function or a class that is written in Python."""
        return self._keywords(self._find(path))

    def _keywords(self, found: Definition | None) -> set[str] | None:
        if not isinstance(found, ast.ClassDef):
            return parameters_of(found) - {"self"} if found else None
        constructor = self._resolve(self._members(found).get("__init__"))
        keywords = self._keywords(constructor)
        if not constructor or not keywords or ANY_KEYWORD not in keywords or not self._bases(found):
            return keywords
        # As the recurrent layers do, it may take some keywords out, and hand the rest to its base.
        inherited = self._keywords(self._bases(found)[0])
        if inherited is None or not re.search(r"super\(.*\)\.__init__\(.*\*\*kwargs\)", ast.unparse(constructor)):
            return keywords
        return keywords - {ANY_KEYWORD} | inherited | set(filter(str.isidentifier, strings_in(constructor)))

    def names(self, namespace: str) -> set[str]:
        if namespace == "torch.Tensor":
            found = self._members(self._find(namespace))
            self._bind(self._tensor_stubs, found, "", "")
            return {*found, *re.findall(r"add_docstr_all\(\s*.(\w+)", self._text("_tensor_docs.py"))}
        found = dict(self.scope(namespace))
        if namespace == "torch":
            self._bind(
                [stub for stub in self._stubs if not isinstance(stub, ast.Import | ast.ImportFrom)], found, "", ""
            )
            found |= dict.fromkeys(re.findall(r"add_docstr\(\s*torch\.(\w+),", self._text("_torch_docs.py")))
        return {*found, *self.submodules(namespace)}
