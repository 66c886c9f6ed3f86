"""A mistake gets an error that says what to write; a user's own error comes through as it is."""

from dataclasses import dataclass

import pytest
from reference import PRESETS, Graph, solve_graph

from nsearch import AnyOf, LimitReached, Trace, all_solutions, layers, solve
from nsearch.frontiers import Fifo
from nsearch.visited import CantorSet, SortedTable

LINE = Graph(*((n, n + 1, 1) for n in range(4)))
BOARD = "165420738"


@dataclass(frozen=True)
class Holder:
    items: object


@pytest.mark.parametrize("algorithm", PRESETS)
@pytest.mark.parametrize(
    ("children", "words"),
    [
        ([("on", 2, None)], r"is \('on', 2, None\); write"),
        (None, "successors of 1 are None; write `yield move, next_state, cost`"),
        ([2], "successor of 1 is 2; write `yield move, next_state, cost`"),
        ([("on", 2)], r"successor of 1 is \('on', 2\); write"),
        ([(1, 2, "on")], r"successor of 1 is \(1, 2, 'on'\); write"),
        ([("on", [2], 1)], r"\[2\] is not; use tuples for lists"),
        ([("on", Holder([2]), 1)], "must be hashable"),
    ],
)
def test_a_bad_successor(algorithm, children, words):
    def successors(n):
        return children if n == 1 else LINE.successors(n)

    with pytest.raises(TypeError, match=words):
        solve_graph(LINE, 0, 4, algorithm, successors=successors)


@pytest.mark.parametrize("kind", [TypeError, ValueError, KeyError, StopIteration])
@pytest.mark.parametrize("algorithm", ["a*", "ida*", "anytime-a*"])
@pytest.mark.parametrize("role", ["successors", "heuristic", "observer", "goal"])
def test_a_users_error_comes_through(kind, algorithm, role):
    error = kind("mine")

    def fail(*arguments):
        raise error

    goal, options = (fail, {}) if role == "goal" else (4, {role: fail})
    with pytest.raises(kind) as raised:
        solve_graph(LINE, 0, goal, algorithm, **options)
    assert raised.value is error


def test_anytime_search_does_not_take_an_inner_searchs_limit_for_its_own():
    graph = Graph(("S", "G", 5), ("S", "A", 1), ("A", "B", 1))

    def heuristic(state):
        return solve(BOARD, max_nodes=0).cost if state == "B" else 3 * (state == "A")

    with pytest.raises(LimitReached, match="max_nodes=0"):
        solve_graph(graph, "S", "G", "anytime-a*", heuristic=heuristic)


class Withholding(Fifo):
    def pop(self):
        return None


class Copying(Fifo):
    def pop(self):
        return list(super().pop())


@pytest.mark.parametrize(
    ("algorithm", "options", "kind", "words"),
    [
        ("b*", {}, ValueError, r"unknown algorithm 'b\*'; choose from 'auto', 'bfs'"),
        ("a*", {"frontier": "pile"}, ValueError, "unknown frontier 'pile'; choose from 'heap'"),
        ("a*", {"visited": "set"}, ValueError, "unknown visited set 'set'; choose from 'dict'"),
        ("a*", {"max_node": 1}, TypeError, "unknown option 'max_node'.*'max_nodes'"),
        ("a*", {"max_nodes": -1}, ValueError, "max_nodes must be 0 or more"),
        ("a*", {"max_nodes": 1.5}, ValueError, "whole number"),
        ("a*", {"timeout": "1"}, TypeError, "timeout must be a number"),
        ("a*", {"weight": 2}, ValueError, "weight is an option of 'weighted-a"),
        ("weighted-a*", {"weight": 0.5}, ValueError, "weight must be 1 or more"),
        ("weighted-a*", {"weight": float("inf")}, ValueError, "'greedy'"),
        ("best-first", {}, ValueError, "needs priority="),
        ("greedy", {"frontier": "fifo"}, ValueError, "depends on the order of its own frontier"),
        ("a*", {"observer": Trace}, TypeError, r"write Trace\(\)"),
        ("a*", {"heuristic": 3}, TypeError, "a name or a function"),
        ("a*", {"heuristic": "manhattan"}, TypeError, "pass a function h"),
        ("a*", {"heuristic": {0: 1}.get}, TypeError, "must return a number, but gave None for 1"),
        ("a*", {"visited": "cantor"}, TypeError, r"write `rank\(\)` and `rank_count\(\)`"),
        ("a*", {"visited": "sorted-table"}, TypeError, r"`all_states\(\)`"),
        ("a*", {"visited": set}, TypeError, "set lacks get, __setitem__"),
        ("a*", {"visited": {0: 0}}, ValueError, "not empty; pass its class"),
        ("a*", {"visited": CantorSet.over(int, 3)}, ValueError, "3 has rank 3, outside 0 to 2"),
        ("a*", {"visited": SortedTable([0, 1])}, ValueError, "2 was reached, but is not listed"),
        ("a*", {"frontier": list}, TypeError, "list lacks push"),
        ("a*", {"frontier": Withholding}, TypeError, "must return a node"),
        ("a*", {"frontier": Copying}, TypeError, "the very nodes"),
        ("bidirectional-bfs", {}, TypeError, r"needs `predecessors\(\)`"),
        ("bidirectional-bfs", {"visited": {}}, ValueError, "two of each part"),
        ("bidirectional-bfs", {"frontier": Copying}, ValueError, "only with 'heap' or 'buckets'"),
    ],
)
def test_a_bad_option(algorithm, options, kind, words):
    with pytest.raises(kind, match=words):
        solve(0, 4, algorithm, successors=LINE.successors, **options)


class Estimating(int):
    def successors(self):
        return [("on", type(self)(self + 1), 1)]

    def heuristic(self, goal):
        return goal - self


class Unequal:
    def successors(self):
        return [("on", Unequal(), 1)]


class EstimatingAlone(Estimating):
    def heuristic(self):
        return 4 - self


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: solve([0], 4, successors=LINE.successors), "must be hashable"),
        (lambda: solve(0, [[4]], successors=LINE.successors), "must be hashable"),
        (lambda: solve(0, successors=LINE.successors), "needs a goal"),
        (lambda: solve(0, frozenset({3, 4}), successors=LINE.successors), "several goals"),
        (lambda: solve(0, {3, 4}, successors=LINE.successors), "several goals"),
        (lambda: solve((0, 0), (3, 3)), "pass successors=function"),
        (lambda: solve(Holder(1), Holder(2)), r"`successors\(\)` method"),
        (lambda: solve(Unequal(), Unequal(), max_nodes=9), "Unequal has no `__eq__`"),
        (lambda: solve(0, 4, successors=LINE.successors).notation(), "only a `Board`'s moves"),
        (lambda: solve(Estimating(0), 4), r"must return a function h\(state\)"),
        (lambda: solve(EstimatingAlone(0), 4), r"must return a function h\(state\)"),
        (lambda: solve(BOARD, lambda board: False, "bidirectional-bfs"), "needs a goal state"),
        (lambda: solve(BOARD, lambda board: False, heuristic="manhattan"), "needs a goal state"),
        (lambda: layers(AnyOf(BOARD, "213456780"), visited="cantor"), "lie in several"),
        (lambda: layers(BOARD, weight=2), "unknown option of layers"),
        (lambda: all_solutions(BOARD, weight=2), "unknown option of all_solutions"),
    ],
)
def test_a_bad_problem(call, words):
    with pytest.raises((TypeError, ValueError), match=words):
        call()


def test_lasting_objects_need_no_equality():
    start, goal = Unequal(), Unequal()
    assert solve(start, goal, successors={start: [("on", goal, 1)]}.get).moves == ("on",)


def test_predecessors_that_do_not_mirror_the_moves():
    graph = Graph((0, 1, 1), (0, 2, 1), (1, 3, 1), (3, 4, 1))
    with pytest.raises(ValueError, match="mirror"):
        solve_graph(graph, 0, 4, "bidirectional-bfs", predecessors=lambda n: [("back", 2, 1)])
