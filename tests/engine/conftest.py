from collections import defaultdict
from math import inf

import pytest

from nsearch.engine import request


@pytest.fixture(autouse=True)
def compile_after(monkeypatch):
    """Keep searches interpreted, or until a test says after how many seconds they compile."""

    def set_patience(seconds):
        monkeypatch.setattr(request, "LOADING_SECONDS", seconds)
        monkeypatch.setattr(request, "_interpreted_seconds", defaultdict(float))

    set_patience(inf)
    return set_patience
