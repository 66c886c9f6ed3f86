"""`check_state`, `check_frontier` and `check_visited` pass sound code and catch each mistake."""

import heapq
import itertools

import pytest
from attrs import define, field, frozen

from nsearch import Board
from nsearch.frontiers import Buckets, Fifo, Heap
from nsearch.testing import boards, check_frontier, check_state, check_visited
from nsearch.visited import CantorSet, HashChain


@frozen
class Clock:
    hour: int

    def successors(self):
        yield "on", type(self)((self.hour + 1) % 12), 1
        yield "leap", type(self)((self.hour + 5) % 12), 2.5

    def predecessors(self):
        yield "on", type(self)((self.hour - 1) % 12), 1
        yield "leap", type(self)((self.hour - 5) % 12), 2.5

    def rank(self):
        return self.hour

    def rank_count(self):
        return 12


def clock_with(**methods):
    return type("Faulty", (Clock,), methods)(0)


@define(unsafe_hash=True)
class Mutable:
    hour: int
    undo: bool

    def successors(self):
        self.hour += 1
        yield "on", self, 1
        self.hour -= self.undo


@frozen(hash=False)
class HashesItsHistory:
    hour: int
    steps: int = field(eq=False)

    def successors(self):
        yield "on", HashesItsHistory((self.hour + 1) % 12, self.steps + 1), 1


HashesItsHistory.__hash__ = lambda self: hash((self.hour, self.steps))


@frozen
class IgnoresItsFuel:
    hour: int
    fuel: int = field(eq=False)

    def successors(self):
        if self.fuel:
            yield "on", IgnoresItsFuel(1 - self.hour, self.fuel - 1), 1


class LacksEquality:
    def successors(self):
        yield "on", LacksEquality(), 1


TICKS = itertools.count()
BOARDS = boards(2, 3, max_distance=4)


def test_sound_states_pass():
    assert (check_state(Clock(0)).states, check_state(Clock(0)).exhaustive) == (12, True)
    assert check_state(Board("1 2 3/4 5 0")).states == 360
    assert not check_state("123456780", max_states=50).exhaustive


@pytest.mark.parametrize(
    ("start", "words"),
    [
        (clock_with(__hash__=None), "must be hashable"),
        (clock_with(__hash__=lambda self: id(self)), "equal but have different hashes"),
        (HashesItsHistory(0, 0), "equal but have different hashes"),
        (IgnoresItsFuel(0, 2), "equal but have different successors"),
        (LacksEquality(), "lack `__eq__`"),
        (Mutable(0, undo=False), "changed it"),
        (Mutable(0, undo=True), "which then changed"),
        (clock_with(successors=lambda self: [(next(TICKS), self, 1)]), "not repeatable"),
        (clock_with(successors=lambda self: [("on", self, -1)]), "costs -1"),
        (clock_with(successors=lambda self: [("on", self, float("nan"))]), "costs nan"),
        (clock_with(successors=lambda self: [("on", self)]), "yield move, next_state, cost"),
        (clock_with(predecessors=lambda self: []), "the predecessors of .* lack"),
        (
            clock_with(predecessors=lambda self: [*Clock.predecessors(self), ("x", self, 1)]),
            "the successors of .* lack",
        ),
        (clock_with(rank=lambda self: self.hour // 2), "both have rank 0"),
        (clock_with(rank=lambda self: self.hour + 1), "has rank 12"),
        (clock_with(rank=lambda self: self.hour / 1), "has rank 0.0"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_faulty_states_fail(start, words):
    with pytest.raises(AssertionError, match=words):
        check_state(start)


def test_an_error_in_the_users_code_passes_through():
    with pytest.raises(ValueError, match="invalid literal"):
        check_state("x", successors=lambda state: [("on", int(state), 1)])


class ComparesStates(Heap):
    def push(self, priority, node):
        heapq.heappush(self.entries, (priority, 0, 0, node))


class CopiesNodes(Heap):
    def push(self, priority, node):
        super().push(priority, (*node,))


class HoldsTen(Heap):
    def push(self, priority, node):
        if len(self) < 10:
            super().push(priority, node)


class RaisesWhenEmpty(Heap):
    def pop(self):
        return heapq.heappop(self.entries)[3]


def test_sound_parts_pass():
    count = Board("1 2 3/4 5 0").rank_count()
    assert check_frontier(Heap) is check_frontier(Buckets, whole_priorities=True) is None
    assert check_frontier(Fifo, ordered=False) is check_visited(HashChain) is None
    assert check_visited(lambda: CantorSet.over(Board.rank, count), states=BOARDS) is None


@pytest.mark.parametrize(
    ("frontier", "words", "calls"),
    [
        (Fifo, "priority 1 ahead of one of 0", 3),
        (ComparesStates, "TypeError", 2),
        (CopiesNodes, "not a waiting node", 2),
        (HoldsTen, r"len\(frontier\) is 10 and should be 11", 12),
        (RaisesWhenEmpty, "IndexError", 1),
    ],
)
def test_faulty_frontiers_fail_in_the_fewest_calls(frontier, words, calls):
    with pytest.raises(AssertionError, match=words) as caught:
        check_frontier(frontier)
    assert str(caught.value).count("\n") == calls


def keyed_by(key):
    class Keyed(dict):
        def get(self, state):
            return super().get(key(state))

        def __setitem__(self, state, cost):
            super().__setitem__(key(state), cost)

    return Keyed


@pytest.mark.parametrize(
    "visited",
    [
        keyed_by(hash),
        keyed_by(id),
        type("KeepsTheFirst", (dict,), {"__setitem__": dict.setdefault}),
        type("LosesZero", (dict,), {"get": lambda self, state: dict.get(self, state) or None}),
        type("NeverClears", (dict,), {"clear": lambda self: None}),
    ],
)
def test_faulty_visited_sets_fail(visited):
    with pytest.raises(AssertionError, match="should be"):
        check_visited(visited)


def test_an_instance_is_refused():
    with pytest.raises(TypeError, match="pass the frontier's class"):
        check_frontier(Heap())
