import pytest

from nsearch.api import solve as solving
from nsearch.engine import request
from nsearch.puzzles.tiles.batched import hunt
from nsearch.puzzles.tiles.batched.setups import Account, Setup


@pytest.fixture
def use(monkeypatch):
    """Hold searches to one tier: "interpreted", or compiled with "small" or "large" tables."""
    fast_path = solving.fast_path

    def choose(tier):
        offer = (lambda _: None) if tier == "interpreted" else fast_path
        monkeypatch.setattr(solving, "fast_path", offer)
        monkeypatch.setattr(request, "LOADING_SECONDS", 0)
        monkeypatch.setattr(hunt, "account", lambda *wanted: Account(Setup(*wanted, tier)))

    return choose
