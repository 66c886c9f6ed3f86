"""Imports run one way, wherever they are written: in a function, for typing, or as a string."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

SOURCE = Path(__file__).parents[1] / "src"
FILES = {
    ".".join(path.relative_to(SOURCE).with_suffix("").parts).removesuffix(".__init__"): path
    for path in SOURCE.glob("nsearch/**/*.py")
}
# Lowest first.
LAYERS = [
    "svg",
    "protocols results errors tables primitives runtime",
    "frontiers visited",
    "engine",
    "algorithms",
    "compiled",
    "puzzles",
    "api",
    "nsearch patterns drawing testing",
    "cli __main__",
]
HEIGHTS = {name: height for height, layer in enumerate(LAYERS) for name in layer.split()}


def height(module):
    return HEIGHTS[module.removeprefix("nsearch.").split(".")[0]]


def named_in(module):
    for node in ast.walk(ast.parse(FILES[module].read_text("utf-8"))):
        match node:
            case ast.Import(names):
                yield from (alias.name for alias in names)
            case ast.ImportFrom(source, names, level):
                assert not level, f"{module} has a relative import"
                whole_names = (f"{source}.{alias.name}" for alias in names)
                yield from (name if name in FILES else source for name in whole_names)
            case ast.Constant(str(text)) if text.startswith("nsearch."):
                assert not text.endswith("."), f"{module} puts a module's name together"
                yield text


def imports(module):
    """Importing a module also runs each `__init__` above it that is not above the importer."""
    for name in filter(FILES.__contains__, named_in(module)):
        yield name
        while (name := name.rpartition(".")[0]) and not f"{module}.".startswith(f"{name}."):
            yield name


def test_no_cycle():
    TopologicalSorter({module: imports(module) for module in FILES}).prepare()


def test_no_import_goes_up():
    pairs = {(module, name) for module in FILES for name in imports(module)}
    assert sorted(pair for pair in pairs if height(pair[0]) < height(pair[1])) == []
