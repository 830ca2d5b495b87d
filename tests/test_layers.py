"""Imports point one way: from what a reader sees, down to the checks on the input."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import linreg

PACKAGE = Path(linreg.__file__).parent
# A part may import only from the layers below its own.
LAYERS = [
    {"analysis"},
    {"quiz", "sliders"},
    {"plots"},
    {"diagnostics"},
    {"estimators"},
    {"solvers"},
    {"linalg", "descent", "proximal", "folds"},
    {"inputs", "tables", "verify"},
    {"prose"},
    {"conversion", "datasets", "display", "exact", "printing", "progress", "tabulation"},
]
DEPTH = {part: depth for depth, layer in enumerate(LAYERS) for part in layer}
FILES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
}


def imported_by(module, nodes=ast.walk):
    """The full names that a module imports. Each is a module, or something in one."""
    path = FILES[module]
    package = module if path.stem == "__init__" else module.rpartition(".")[0]
    for node in nodes(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            names = (f"{source}.{alias.name}" for alias in node.names)
            yield from (name if name in FILES or source == "linreg" else source for name in names)


def test_every_part_has_a_layer():
    assert {module.split(".")[1] for module in FILES if module != "linreg"} == set(DEPTH)


def test_a_part_imports_only_from_lower_layers():
    for module in FILES:
        for name in imported_by(module):
            if name.startswith("linreg."):
                part, other = module.split(".")[1], name.split(".")[1]
                assert part == other or DEPTH[part] < DEPTH[other], f"{module} imports {name}"


def test_no_modules_import_each_other_as_they_load():
    graph = {module: set(imported_by(module, ast.iter_child_nodes)) for module in FILES}
    assert set(TopologicalSorter(graph).static_order()) >= set(FILES)  # a cycle raises


def test_the_package_never_imports_its_peers_or_the_books_tools():
    outside = {name.split(".")[0] for module in FILES for name in imported_by(module)}
    assert "numpy" in outside
    assert outside.isdisjoint({"sklearn", "statsmodels", "booktools", "benchmarks"})
