"""Declared puzzles, against breadth-first search over plain tuples."""

import pickle
from collections import Counter
from itertools import permutations
from math import factorial

import pytest
import speeds
from hypothesis import given, settings
from hypothesis import strategies as st
from reference import distances, replay

from nsearch import Unsolvable, layers, solve, tables
from nsearch.puzzles import Arrangement, PermutationPuzzle, cycles, pocket_cube, topspin
from nsearch.puzzles.permutations.packed import ArrangementPacking
from nsearch.puzzles.permutations.patterns.choosing import choose_patterns
from nsearch.puzzles.permutations.pruning import pruning_automaton
from nsearch.runtime.meter import Meter
from nsearch.testing import assert_consistent, check_state


@st.composite
def puzzles(draw, alike=True):
    size = draw(st.integers(1, 6))
    moves = draw(st.lists(st.permutations(range(size)), min_size=1, max_size=3))
    colours = st.lists(st.sampled_from("abc"), min_size=size, max_size=size)
    goal = draw(st.just(range(size)) | colours) if alike else range(size)
    memory = draw(st.sampled_from([0, 8, 40, 1000]))
    return PermutationPuzzle(
        dict(zip("xyz", moves, strict=False)), goal, inverses=draw(st.booleans()), memory=memory
    )


def true_distances(puzzle, pieces):
    """Map each state to the moves that it takes from there to these pieces."""

    def successors(state):
        for name, move in puzzle.moves.items():
            yield name, tuple(state[move.index(cell)] for cell in range(len(move))), 1

    return distances([tuple(pieces)], successors)


@given(puzzles(), st.data())
@settings(max_examples=120)
def test_pattern_databases_solve_any_declaration_optimally(puzzle, data):
    start, goal = (puzzle.state(data.draw(st.permutations(puzzle.goal.pieces))) for _ in "sg")
    truth = true_distances(puzzle, goal.pieces)
    heuristic = goal.heuristic(goal)
    for pieces in list(truth)[:: len(truth) // 20 + 1]:
        assert heuristic(puzzle.state(pieces)) <= truth[pieces]
    if start.pieces in truth:
        solution = solve(start, goal, "a*")
        assert (solution.cost, solution.guarantee) == (truth[start.pieces], "optimal")
        replay(solution, [start], goal.__eq__, Arrangement.successors)
    else:
        with pytest.raises(Unsolvable):
            solve(start, goal, "a*")


@given(puzzles(alike=False))
@settings(max_examples=40)
def test_unreachable_goals_are_known_without_searching(puzzle):
    truth = true_distances(puzzle, puzzle.goal.pieces)
    for pieces in permutations(puzzle.goal.pieces):
        assert (puzzle.state(pieces).why_unreachable(puzzle.goal) is None) == (pieces in truth)
    assert puzzle.goal.rank_count() == len(truth)
    assert puzzle.random_state(1).pieces in truth


@given(puzzles(), st.data())
@settings(max_examples=40)
def test_ranks_are_distinct_and_packing_loses_nothing(puzzle, data):
    start = puzzle.state(data.draw(st.permutations(puzzle.goal.pieces)))
    states = [puzzle.state(pieces) for pieces in true_distances(puzzle, start.pieces)]
    ranks = {state.rank() for state in states}
    assert len(ranks) == len(states)
    assert 0 <= min(ranks) <= max(ranks) < start.rank_count()
    packing = ArrangementPacking.of(start, None)
    assert [packing.unpack(packing.pack(state)) for state in states] == states


RING = {"turn": cycles(9, range(9)), "flip": cycles(9, (0, 3), (1, 2))}
TWO_RINGS = {"left": cycles(9, range(5)), "right": cycles(9, (3, 5, 6, 4, 7, 8))}


@pytest.mark.parametrize(
    "puzzle",
    [topspin(8, memory=400), PermutationPuzzle(TWO_RINGS, "aaabbbccd", memory=1700)],
    ids=["symmetric", "alike"],
)
def test_compiled_searches_give_the_interpreted_moves(puzzle):
    truth = true_distances(puzzle, puzzle.goal.pieces)
    heuristic = puzzle.goal.heuristic(puzzle.goal)
    assert_consistent(heuristic, puzzle.goal)
    for seed in range(30):
        start = puzzle.random_state(seed)
        solution = speeds.compiled(start, puzzle.goal, heuristic=heuristic)
        assert solution.cost == truth[start.pieces]
        replay(solution, [start], puzzle.goal.__eq__, Arrangement.successors)
        if seed < 2:
            assert solution.moves == solve(start, heuristic=lambda state: heuristic(state)).moves


def test_pruning_keeps_one_shortest_way_to_everything():
    puzzle = topspin(7)
    truth, automaton = true_distances(puzzle, range(7)), pruning_automaton(puzzle.group.moves)
    reached, layer = {}, {(puzzle.goal, 0)}
    for depth in range(max(truth.values()) + 1):
        reached |= {state.pieces: depth for state, _ in layer if state.pieces not in reached}
        layer = {
            (child, after)
            for state, history in layer
            if reached[state.pieces] == depth
            for (_, child, _), after in zip(state.successors(), automaton[history], strict=True)
            if after >= 0
        }
    assert reached == truth
    assert automaton[automaton[0][2]][2] < 0


def test_a_ring_has_its_turns_and_reflections():
    assert len(topspin(16).group.symmetries) == 32


def test_distances_too_long_for_a_byte():
    rings = range(5), range(5, 12), range(12, 21), (21, 22)
    puzzle = PermutationPuzzle({"on": cycles(23, *rings)}, range(23))
    assert solve(puzzle.goal.after(*["on"] * 300), algorithm="a*").moves == ("on'",) * 300


def test_the_cube_is_known_by_its_colours():
    cube = pocket_cube()
    assert cube.goal.rank_count() == factorial(7) * 3**6
    twisted = cube.state("UUUFURRRFRFFDDDDLLLLBBBB")
    mirrored = cube.state("UUUUFRRRFRFFDDDDLLLLBBBB")
    for state in twisted, mirrored:
        with pytest.raises(Unsolvable, match="cannot be reached"):
            solve(state, max_nodes=0)


@pytest.mark.parametrize("memory", [100, 5_000, 50_000])
def test_tables_keep_to_the_budget(memory):
    for puzzle in topspin(12, memory=memory), PermutationPuzzle(RING, "aabbcdefg", memory=memory):
        patterns = choose_patterns(puzzle.goal.relabelling.goals, memory, Meter())
        assert memory / 16 < sum(pattern.ranker.count for pattern in patterns) <= memory


def test_easy_searches_and_tiny_tables_need_no_file(tmp_path, monkeypatch):
    monkeypatch.setenv("NSEARCH_CACHE_DIR", str(tmp_path))
    assert solve(topspin(15).goal.after("3")).moves == ("3",)
    assert not tables.stored()
    small = topspin(5, 3, memory=777)
    assert solve(small.goal.after("1", "2"), algorithm="a*").cost == 2
    assert not tables.stored()


def test_a_large_group():
    flips = {str(n): (*range(n)[::-1], *range(n, 30)) for n in range(2, 31)}
    chain = PermutationPuzzle(flips, range(30)).group.chain
    assert chain.order == factorial(30)


def test_layers_from_outside_the_goals_part():
    puzzle = topspin(6)
    start = puzzle.state((1, 0, 2, 3, 4, 5))
    counts = Counter(true_distances(puzzle, start.pieces).values())
    assert [len(layer) for layer in layers(start)] == list(counts.values())


def test_inverses_predecessors_and_pickling():
    puzzle = PermutationPuzzle(RING, "aabbcdefg")
    assert list(puzzle.moves) == ["turn", "turn'", "flip"]
    start = puzzle.goal.after("turn", "flip")
    check_state(start, max_states=200)
    solution = solve(start, algorithm="bidirectional-bfs")
    assert solution.moves == ("flip", "turn'")
    assert pickle.loads(pickle.dumps(solution)).states == solution.states


@pytest.mark.parametrize(
    ("moves", "message"),
    [
        ({"a": (0, 0, 1)}, "'a' is not a permutation of 0 to 2: it lists 0 twice and leaves out 2"),
        ({"a": (1, 2, 3)}, "there is no cell 3"),
        ({"a": (1, 0)}, "lists 2 cells, and the goal has 3"),
        ({"a": (0.5, 1, 2)}, "sequence of cell numbers"),
        ({"a": {0: 1, 1: 2, 2: 0}}, "sequence of cell numbers"),
        ({"a": {1, 2, 0}}, "sequence of cell numbers"),
        ({"a": (1, 2, 0), "a'": (1, 0, 2)}, "does not undo 'a'"),
        ({}, "at least one move"),
        ([(1, 0, 2)], "map each name"),
    ],
)
def test_bad_moves(moves, message):
    with pytest.raises((TypeError, ValueError), match=message):
        PermutationPuzzle(moves, "abc")


def test_bad_states():
    puzzle = topspin(5)
    with pytest.raises(ValueError, match=r"\[4\] are missing, and \[9\] are extra"):
        puzzle.state((0, 1, 2, 3, 9))
    with pytest.raises(TypeError, match=r"state\(\.\.\.\)"):
        solve(puzzle.goal, (0, 1, 2, 3, 4))
    with pytest.raises(ValueError, match="unknown move 'up'"):
        puzzle.goal.after("up")
    with pytest.raises(ValueError, match="at most once"):
        cycles(4, (0, 1), (1, 2))
