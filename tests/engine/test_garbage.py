"""The garbage collector belongs to the host program, even while a search runs."""

import gc
from weakref import WeakSet

import pytest

from nsearch import all_solutions, layers, solve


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


@pytest.mark.parametrize(
    "search",
    [
        lambda onward: solve(0, 100, successors=onward),
        lambda onward: list(all_solutions(0, 100, successors=onward)),
        lambda onward: list(layers(0, successors=onward)),
    ],
    ids=["solve", "all_solutions", "layers"],
)
def test_the_collector_is_never_changed(search):
    seen = set()

    def onward(number):
        seen.add((gc.isenabled(), gc.get_threshold()))
        return [(step, number + step, 1) for step in (1, 100) if number + step <= 5000]

    search(onward)
    assert seen == {(gc.isenabled(), gc.get_threshold())}
