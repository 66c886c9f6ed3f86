"""The reference names everything that is public."""

import importlib
import re
from pathlib import Path

import pytest

from nsearch.api.options import NAMES as OPTIONS

ROOT = Path(__file__).parents[1]
REFERENCE = (ROOT / "docs" / "api.md").read_text("utf-8")
IN_CODE_SPANS = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", REFERENCE))))
PACKAGES = (
    "",
    ".drawing",
    ".frontiers",
    ".patterns",
    ".puzzles",
    ".puzzles.tiles",
    ".testing",
    ".visited",
)


@pytest.mark.parametrize("package", PACKAGES)
def test_reference_covers_each_public_name(package):
    assert set(importlib.import_module(f"nsearch{package}").__all__) <= IN_CODE_SPANS


def test_reference_covers_each_option():
    assert set(OPTIONS) <= IN_CODE_SPANS


@pytest.mark.parametrize(
    "page", [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")], ids=lambda p: p.name
)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
