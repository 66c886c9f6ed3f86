"""The reference has every public module, and each public name explains itself."""

import importlib
import inspect
import pkgutil
import re
from pathlib import Path

import pytest

import nsearch

ROOT = Path(__file__).parents[1]
MODULES = re.findall(r"^::: (\S+)", (ROOT / "docs" / "api.md").read_text("utf-8"), re.MULTILINE)
WITHOUT_ALL = {
    "nsearch.errors": ["NotCompiledWarning"],
    "nsearch.tables": ["clear", "folder", "stored"],
}


def public_objects():
    for name in MODULES:
        module = importlib.import_module(name)
        for member in getattr(module, "__all__", WITHOUT_ALL.get(name, ())):
            value = inspect.unwrap(getattr(module, member))
            if inspect.isclass(value) or inspect.isfunction(value):
                yield member, value


def test_the_reference_has_each_package_that_exports_names():
    packages = [
        f"nsearch.{each.name}" for each in pkgutil.iter_modules(nsearch.__path__) if each.ispkg
    ]
    exporting = {name for name in packages if hasattr(importlib.import_module(name), "__all__")}
    assert exporting - set(MODULES) <= {"nsearch.cli"}


def test_each_public_name_has_a_docstring_with_an_example():
    lacking = {name for name, value in public_objects() if ">>> " not in (value.__doc__ or "")}
    assert sorted(lacking) == []


def test_each_public_function_names_its_arguments():
    undescribed = {
        name
        for name, value in public_objects()
        if inspect.isfunction(value)
        for parameter, about in inspect.signature(value).parameters.items()
        if about.kind is not about.VAR_KEYWORD
        and not re.search(rf"(?s)Args:.*\b{parameter}\b", value.__doc__ or "")
    }
    assert sorted(undescribed) == []


@pytest.mark.parametrize(
    "page", [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")], ids=lambda p: p.name
)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
