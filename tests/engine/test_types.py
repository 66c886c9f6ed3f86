"""mypy infers the state and move types of a puzzle."""

from pathlib import Path

import pytest

from nsearch.runtime.cache import cache_folder

ROOT = Path(__file__).parents[2]


def test_mypy_infers_states_and_moves(monkeypatch):
    api = pytest.importorskip("mypy.api")
    monkeypatch.chdir(ROOT)
    monkeypatch.setenv("MYPYPATH", "src")
    sample = Path(__file__).with_name("typed_puzzles.py")
    report, errors, status = api.run(
        ["--follow-imports=silent", f"--cache-dir={cache_folder() / 'mypy'}", str(sample)]
    )
    assert status == 0, report + errors
