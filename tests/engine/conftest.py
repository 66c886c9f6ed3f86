from math import inf

import pytest

from nsearch.engine import switch


@pytest.fixture(autouse=True)
def compile_after(monkeypatch):
    """Keep searches interpreted, or until a test says after how many seconds they compile."""

    def set_patience(seconds):
        monkeypatch.setattr(switch, "LOADING_SECONDS", seconds)
        switch._usage.cache_clear()

    set_patience(inf)
    return set_patience
