"""Inputs on which a solver is apt to claim more than it knows, each with the right outcome."""

from dataclasses import dataclass
from datetime import timedelta
from fractions import Fraction
from functools import partial
from itertools import islice, permutations
from math import inf

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reference import PRESETS, Graph, distances, grid, replay, solve_graph

from nsearch import (
    AnyOf,
    Board,
    LimitReached,
    Solution,
    Unsolvable,
    all_solutions,
    layers,
    scramble,
    solve,
    solve_many,
)
from nsearch.patterns import maximum, pattern_database
from nsearch.puzzles import Hanoi, Pancakes


class Wrapping(Board):
    """The blank may also leave one end of its row for the other."""

    def successors(self):
        yield from super().successors()
        blank, columns = self.blank, self.shape[1]
        if blank % columns in (0, columns - 1):
            other = blank + (columns - 1) * (1 if blank % columns == 0 else -1)
            tiles = list(self)
            tiles[blank], tiles[other] = tiles[other], 0
            yield "W", self.with_tiles(tuple(tiles)), 1


class WrappingWithHooks(Wrapping):
    def heuristic(self, goal, name=None):
        return lambda board: sum(0 != tile != home for tile, home in zip(board, goal, strict=True))

    def why_unreachable(self, goal):
        return None


def test_a_subclass_with_other_moves_is_searched_by_them(compile_after):
    compile_after(0)
    found = solve(WrappingWithHooks("867254301"))
    assert (found.cost, found.stats.compiled) == (21, False)
    replay(found, [Board("867254301")], Board("123456780").__eq__, Wrapping.successors)


@pytest.mark.parametrize("algorithm", ["auto", "a*", "bfs", "ida*"])
def test_a_subclass_inherits_nothing_that_rests_on_the_moves(compile_after, algorithm):
    compile_after(0)
    goal = Wrapping("123/450")
    truth = distances([goal], Wrapping.successors)
    assert len(truth) == 720  # Parity no longer rules out half.
    for start in islice(truth, 0, 200, 13):
        found = solve(start, None, algorithm)
        assert (found.cost, found.guarantee) == (truth[start], "optimal")
    assert sum(map(len, layers(goal))) == 720
    for options in {"heuristic": "manhattan"}, {"visited": "cantor"}:
        with pytest.raises(TypeError, match="needs states that have"):
            solve(Wrapping("123/405"), **options)


def test_the_base_puzzles_heuristic_is_not_trusted_on_other_moves():
    start, goal = Wrapping("123/045"), Board("123/450")
    assert solve(start, heuristic=goal.heuristic(goal)).guarantee == "optimal-if-admissible"


def test_a_subclass_with_other_costs_is_not_taken_for_unit_moves(compile_after):
    class Dear(Pancakes):
        def successors(self):
            return [(n, Dear(stack.sizes), n * n) for n, stack, _ in super().successors()]

    compile_after(0)
    start, goal = Dear([2, 5, 3, 1, 4]), Dear([1, 2, 3, 4, 5])
    assert solve(start, goal).cost == distances([start], Dear.successors)[goal]


def test_a_subclass_that_keeps_the_moves_keeps_the_abilities():
    class Named(Board):
        pass

    assert solve(Named("867254301")).guarantee == "optimal"
    with pytest.raises(Unsolvable, match="parity"):
        solve(Named("213456780"))


def test_a_board_is_the_sequence_of_its_tiles():
    board = Board("123/405")
    assert (list(board), len(board), board[4], board[:2]) == ([1, 2, 3, 4, 0, 5], 6, 0, (1, 2))
    assert board.index(0) == 4


def test_a_predicate_is_not_taken_for_a_state():
    start, end = object(), object()
    found = solve(start, lambda state: state is end, successors={start: [("on", end, 1)]}.get)
    assert found.states == (start, end)


def test_functions_as_states_need_the_goal_spelled_out():
    def first():
        return "first"

    def last():
        return "last"

    moves = {first: [("on", last, 1)], last: []}.get
    with pytest.raises(TypeError, match="a state or a predicate"):
        solve(first, last, successors=moves)
    assert solve(first, AnyOf(last), successors=moves).cost == 1
    assert solve(first, partial(lambda state: state is last), successors=moves).cost == 1


def onward(number):
    return [("on", number + 1, 1)]


def round_a_ring(number):
    return [("on", (number + 1) % 9, 1)]


@pytest.mark.parametrize("entry", [solve, all_solutions])
def test_a_set_of_goals_is_told_to_use_any_of(entry):
    with pytest.raises(TypeError, match=r"AnyOf"):
        entry(0, frozenset({5, 6}), successors=onward)


def test_a_frozenset_is_a_goal_where_states_are_such():
    found = solve(0, frozenset({0}), successors=lambda state: [("wrap", frozenset({state}), 1)])
    assert found.cost == 1


@pytest.mark.parametrize("entry", [solve, all_solutions])
@pytest.mark.parametrize("goal", ["5", ("5", 6), None])
def test_a_goal_of_another_type_is_named(entry, goal):
    words = f"of type {type(goal).__name__}, and the states are not"
    with pytest.raises(TypeError, match=words):
        entry(0, goal, successors=round_a_ring)
    with pytest.raises(LimitReached, match=words):
        entry(0, goal, successors=onward, max_nodes=50)


def test_a_heuristic_that_knows_its_goal_refuses_another():
    start, goal, other = Hanoi(3), Hanoi([2, 2, 2]), Hanoi([1, 1, 1])
    table = pattern_database(lambda towers: Hanoi(towers.discs[1:]), goal)
    stack, board = Pancakes([3, 1, 2]), Board("123405786")
    for arguments, heuristic in [
        ((start, other), table),
        ((start, AnyOf(goal, other)), maximum(table, lambda towers: 0)),
        ((stack, Pancakes([2, 1, 3])), stack.heuristic(stack.default_goal())),
        ((board, "blank-last"), board.heuristic(board)),
    ]:
        for entry in solve, all_solutions:
            with pytest.raises(ValueError, match="made for another goal"):
                entry(*arguments, heuristic=heuristic)


@pytest.mark.parametrize("algorithm", ["a*", "ida*", "greedy", "anytime-a*", "bidirectional-a*"])
@pytest.mark.parametrize("cut", [0, 2])
def test_unsolvable_says_when_it_rests_on_the_heuristic(algorithm, cut):
    line = Graph((0, 1, 1), (1, 2, 1), (2, 3, 1), (3, 4, 1), (4, 5, 1), (5, 6, 1))
    with pytest.raises(Unsolvable, match="rests on the heuristic"):
        solve_graph(line, 0, 6, algorithm, heuristic=lambda n: inf if n == cut else 0)
    with pytest.raises(Unsolvable) as proof:
        solve_graph(line, 0, 7, algorithm, heuristic=lambda n: 0)
    assert "heuristic" not in str(proof.value)


@pytest.mark.parametrize(
    ("low", "high"), [(1e13, 1e13 + 5), (10**18, 10**18 + 1), (1.0, 1 + 1e-13)]
)
def test_only_the_cheaper_of_two_close_routes_is_optimal(low, high):
    graph = Graph(("S", "G", high), ("S", "G", low))
    assert [each.cost for each in all_solutions("S", "G", successors=graph.successors)] == [low]


def test_a_bound_is_not_past_the_truth():
    try:
        bound = max(each.cost for each in all_solutions("123405786", max_nodes=3))
    except LimitReached as limit:
        bound = limit.lower_bound
    assert bound <= 2


COSTS = st.sampled_from(
    [
        st.integers(0, 9),
        st.fractions(0, 3, max_denominator=7),
        st.integers(10**18, 10**18 + 9) | st.integers(0, 3),
        st.integers(0, 30).map(lambda tenths: tenths / 10),
    ]
)


@given(COSTS.flatmap(lambda costs: st.lists(st.tuples(*[st.integers(0, 6)] * 2, costs))), st.data())
@settings(max_examples=150)
def test_no_bound_or_ratio_is_past_the_truth(edges, data):
    graph = Graph(*edges, (0, 6, sum(cost for _, _, cost in edges)))
    optimum = distances([0], graph.successors)[6]
    left = distances([6], graph.predecessors)
    is_exact = not isinstance(optimum, float)
    share = data.draw(st.sampled_from([0, Fraction(1, 2), 1]))
    for algorithm in PRESETS:
        for limit in 0, 1, 2, 4, None:
            try:
                found = solve_graph(
                    graph,
                    0,
                    6,
                    algorithm,
                    heuristic=lambda state: left[state] * share if state in left else inf,
                    max_nodes=limit,
                )
            except LimitReached as stop:
                assert stop.lower_bound <= optimum  # noqa: PT017
            else:
                slack = 0 if is_exact else 1e-14 * optimum
                assert found.ratio is None or found.cost <= Fraction(found.ratio) * optimum + slack


@pytest.mark.parametrize("limit", [{"timeout": 0.2}, {"max_memory": 2_000_000}])
def test_listing_routes_keeps_to_its_limits(limit):
    def steps(cell):
        return [way for way in grid(cell) if 0 <= min(way[1]) <= max(way[1]) < 30]

    with pytest.raises(LimitReached, match=next(iter(limit))):
        list(all_solutions((0, 0), (29, 29), successors=steps, **limit))


def test_listing_routes_walks_no_dead_end():
    clique = [(a, b, 0) for a, b in permutations(range(14), 2)]
    graph = Graph(("S", 0, 1), (0, "G", 1), *clique)
    assert len(list(all_solutions("S", "G", successors=graph.successors, timeout=20))) == 1


def test_a_states_own_estimate_is_not_ignored_beside_a_predicate():
    @dataclass(frozen=True)
    class Counter:
        number: int

        def successors(self):
            return [("on", Counter(self.number + 1), 1)]

        def heuristic(self):
            return 3 - self.number

    with pytest.raises(TypeError, match=r"heuristic=MyState\.heuristic"):
        solve(Counter(0), lambda state: state.number == 3)
    assert solve(Counter(0), lambda state: state.number == 3, heuristic=Counter.heuristic).cost == 3


@pytest.mark.parametrize("algorithm", PRESETS)
@pytest.mark.parametrize("cost", [(1, 2), timedelta(minutes=1)])
def test_a_cost_that_is_no_number_is_named(algorithm, cost):
    with pytest.raises(TypeError, match=f"whose cost is a {type(cost).__name__}"):
        solve_graph(Graph((0, 1, cost)), 0, 1, algorithm)


@pytest.mark.parametrize("algorithm", ["bidirectional-bfs", "bidirectional-a*"])
def test_predecessors_of_a_goal_that_no_move_enters_are_the_ones_blamed(algorithm):
    graph = Graph(("S", "A", 1), ("A", "S", 1), ("A", "B", 1), ("A", "C", 1), ("G", "B", 1))
    with pytest.raises(ValueError, match="the predecessors of 'G' include 'B'"):
        solve("S", "G", algorithm, successors=graph.successors, predecessors=graph.successors)


def test_ida_star_out_of_memory_is_not_advised_to_use_itself():
    def successors(state):
        raise MemoryError

    for algorithm, is_advised in ("a*", True), ("ida*", False), ("iddfs", False):
        with pytest.raises(LimitReached, match="out of memory") as stopped:
            solve(0, 1, algorithm, successors=successors)
        assert ("ida*" in str(stopped.value)) == is_advised


def test_an_error_in_a_puzzle_is_not_taken_for_a_bad_start():
    def successors(number):
        if number == 7:
            raise ValueError("mine")
        return onward(number)

    results = solve_many([8, [], 6], 9, successors=successors)
    assert [type(each) for each in islice(results, 2)] == [Solution, TypeError]
    with pytest.raises(ValueError, match="mine"):
        next(results)


@pytest.mark.parametrize("limit", [2000, 30_000])
def test_a_limit_on_nodes_gives_one_outcome_whatever_has_run_before(compile_after, limit):
    def outcome(board):
        try:
            return solve(board, max_nodes=limit).stats.expanded
        except LimitReached as stop:
            return stop.lower_bound, stop.stats.expanded

    boards = ["867254301", scramble((4, 4), seed=3)]
    before = list(map(outcome, boards))
    compile_after(0)
    assert all(solve(board).stats.compiled for board in boards)
    assert list(map(outcome, boards)) == before


def test_an_infinite_estimate_is_owned_up_to_with_real_costs():
    for algorithm in "a*", "ida*", "enhanced-ida*":
        with pytest.raises(Unsolvable, match="rests on the heuristic"):
            solve_graph(Graph((0, 1, 1.0)), 0, 1, algorithm, heuristic=lambda n: n and inf)


@pytest.mark.parametrize("body", ["raise NotImplementedError", "...", '"""To be written."""'])
def test_a_base_class_with_no_moves_of_its_own_hands_down_its_abilities(body):
    names = {}
    exec(f"def successors(self):\n    {body}", names)
    base = type("Base", (int,), {**names, "why_unreachable": lambda self, goal: "so I say"})
    counter = type("Counter", (base,), {"successors": lambda self: [("on", self, 1)]})
    with pytest.raises(Unsolvable, match="so I say"):
        solve(counter(0), counter(1))


def test_a_lost_ability_is_explained():
    with pytest.raises(TypeError, match="Wrapping overrides `successors`"):
        solve(Wrapping("123/405"), None, "bidirectional-bfs")


def test_starts_of_two_classes_each_move_by_their_own():
    starts = Board("123456078"), Wrapping("123456087")
    assert solve(AnyOf(*starts)).cost == solve(AnyOf(*starts[::-1])).cost == 1


def test_any_of_nests_and_takes_only_states():
    assert solve(0, AnyOf(AnyOf(5, 6), 20), successors=onward).cost == 5
    with pytest.raises(TypeError, match="AnyOf takes states"):
        solve(0, AnyOf(3, lambda number: True), successors=onward)


@pytest.mark.parametrize("collect", [tuple, list, set, frozenset])
@pytest.mark.parametrize("wrap", [AnyOf, lambda goals: goals])
def test_a_collection_of_goals_is_told_how_to_be_given(collect, wrap):
    def steps(cell):
        return [("right", (0, cell[1] + 1), 1)] if cell[1] < 3 else []

    with pytest.raises((TypeError, Unsolvable), match=r"AnyOf\(\*goals\)"):
        solve((0, 0), wrap(collect([(0, 2), (0, 3)])), successors=steps)
