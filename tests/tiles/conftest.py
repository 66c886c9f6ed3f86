import pytest

from nsearch.api import runner
from nsearch.engine import switch
from nsearch.puzzles.tiles.batched import driver
from nsearch.puzzles.tiles.batched.setups import Setup, TableSchedule


@pytest.fixture
def use(monkeypatch):
    """Hold searches to one tier: "interpreted", or compiled with "small" or "large" tables."""
    compiled_form = runner.compiled_form

    def choose(tier):
        offer = (lambda _: None) if tier == "interpreted" else compiled_form
        monkeypatch.setattr(runner, "compiled_form", offer)
        monkeypatch.setattr(switch, "LOADING_SECONDS", 0)
        monkeypatch.setattr(
            driver, "table_schedule", lambda *wanted: TableSchedule(Setup(*wanted, tier))
        )

    return choose
