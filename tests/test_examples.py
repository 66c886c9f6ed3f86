"""Every example in the manual and in a docstring runs, and prints what it shows."""

import doctest
import importlib
import pkgutil
import re
import subprocess
import sys
from pathlib import Path

import pytest

import nsearch

ROOT = Path(__file__).parents[1]
PAGES = [
    page
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if "\n>>> " in page.read_text("utf-8")
]
SCRIPTS = [
    script
    for page in PAGES
    for script in re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), flags=re.DOTALL)
]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page):
    text = re.sub(r"^```.*$", "", page.read_text("utf-8"), flags=re.MULTILINE)
    if re.search(r"^>>> .*\.plot\(", text, flags=re.MULTILINE):
        pytest.importorskip("matplotlib")
    test = doctest.DocTestParser().get_doctest(
        text, {"__name__": "manual"}, page.name, str(page), 0
    )
    result = doctest.DocTestRunner(optionflags=FLAGS).run(test)
    assert result.attempted
    assert not result.failed


@pytest.mark.parametrize("script", SCRIPTS, ids=range(len(SCRIPTS)))
def test_script(script):
    if "dask" in script:
        pytest.importorskip("distributed")
    Path("script.py").write_text(script, "utf-8")
    done = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True, check=True)
    assert done.stdout.split() == script.partition("# Prints")[2].split()


def test_docstrings():
    names = [module.name for module in pkgutil.walk_packages(nsearch.__path__, "nsearch.")]
    modules = [importlib.import_module(name) for name in names if not name.endswith("__main__")]
    results = [doctest.testmod(module, optionflags=FLAGS) for module in modules]
    assert sum(result.attempted for result in results) > 5
    assert sum(result.failed for result in results) == 0


def test_the_code_that_the_architecture_quotes_is_the_source():
    def stripped(text):
        return "\n".join(line.strip() for line in text.splitlines())

    source = stripped("".join(file.read_text("utf-8") for file in ROOT.glob("src/**/*.py")))
    quoted = re.findall(
        r"```py\n(.*?)```", (ROOT / "docs/architecture.md").read_text("utf-8"), re.S
    )
    assert [stripped(code) in source for code in quoted] == [True, True]
