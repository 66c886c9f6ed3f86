"""A search puts off full collections, and must leave no trace of having done so."""

import gc
from weakref import WeakSet

import pytest

from nsearch import LimitReached, solve


class Knot:
    def __init__(self):
        self.itself = self


def test_cycles_made_by_a_puzzle_are_freed_during_the_search():
    alive, most = WeakSet(), 0

    def onward(number):
        nonlocal most
        alive.add(Knot())
        most = max(most, len(alive))
        yield "on", number + 1, 1

    assert solve(0, 200_000, successors=onward).cost == 200_000
    assert most < 100_000


@pytest.mark.parametrize("was_enabled", [True, False])
def test_the_collector_is_left_as_it_was(was_enabled):
    thresholds = gc.get_threshold()
    (gc.enable if was_enabled else gc.disable)()
    try:
        with pytest.raises(LimitReached):
            solve(0, -1, successors=lambda number: [("on", number + 1, 1)], max_nodes=100)
        assert (gc.isenabled(), gc.get_threshold()) == (was_enabled, thresholds)
    finally:
        gc.enable()
