"""The default search of declared puzzles, against breadth-first search over plain tuples."""

import gc
import os
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import islice, permutations
from random import Random
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nsearch import AnyOf, LimitReached, Search, Unsolvable, layers, solve, tables
from nsearch.compiled.containers.columns import Column
from nsearch.compiled.kernels.loader import load
from nsearch.engine import switch
from nsearch.primitives.tabulation import KEY, LANES, unordered_hash
from nsearch.puzzles import (
    GoalPattern,
    PermutationPuzzle,
    cycles,
    pocket_cube,
    rubiks_cube,
    topspin,
)
from nsearch.puzzles.permutations.goals import Goals
from nsearch.puzzles.permutations.group import Group, finished
from nsearch.puzzles.permutations.solver.progress import Progress
from nsearch.puzzles.permutations.solver.reachability import can_reach
from nsearch.runtime.meter import Meter


@pytest.fixture(autouse=True)
def _nothing_prepared():
    Progress.of.cache_clear()


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    pocket_cube(memory=0).prepare()  # Compiling again would only slow the test.
    monkeypatch.setenv("NSEARCH_CACHE_DIR", str(tmp_path))


def first_routes(puzzle, pieces):
    """Map each state that can be reached to the first of its shortest routes, nearest first."""
    routes = {tuple(pieces): ()}
    for state in (pending := list(routes)):
        for name, move in puzzle.moves.items():
            if (child := tuple(state[source] for source in move)) not in routes:
                routes[child] = (*routes[state], name)
                pending.append(child)
    return routes


def outcome(start, goal, **options):
    try:
        solution = solve(start, goal, **options)
    except Unsolvable:
        return None
    assert (solution.cost, solution.guarantee) == (len(solution.moves), "optimal")
    return solution.moves


def torus(side, goal):
    rows = {f"r{n}": cycles(side**2, range(n * side, (n + 1) * side)) for n in range(side)}
    columns = {f"c{n}": cycles(side**2, range(n, side**2, side)) for n in range(side)}
    return PermutationPuzzle(rows | columns, goal)


def random_puzzle(rng):
    """Pieces of one to three stickers each, whose moves may be turned copies of one move."""
    sides = rng.choice([1, 1, 2, 3])
    count = rng.randint(2, {1: 7, 2: 5, 3: 4}[sides])
    size = count * sides

    def random_move():
        places = list(range(count))
        some = rng.sample(places, rng.randint(2, count))
        for place, source in zip(some, rng.sample(some, len(some)), strict=True):
            places[place] = source
        twists = [rng.randrange(sides) * (place in some) for place in range(count)]
        pairs = zip(places, twists, strict=True)
        return [place * sides + (n + twist) % sides for place, twist in pairs for n in range(sides)]

    moves = [random_move() for _ in range(rng.randint(1, 3))]
    moves.insert(rng.randrange(len(moves)), rng.choice([*moves, range(size), random_move()]))
    if rng.random() < 0.4:
        turns = range(0, size, sides)
        moves = [[(moves[0][(n - by) % size] + by) % size for n in range(size)] for by in turns]
    goal = rng.choice([range(size), rng.choices("abc", k=size), ("ab" * size)[:size]])
    memory = rng.choice([0, 700, 3_000, 100_000])
    named = {f"m{n}": move for n, move in enumerate(moves)}
    return PermutationPuzzle(named, goal, inverses=rng.random() < 0.6, memory=memory)


def random_goal(puzzle, start, rng):
    """Return a state or a pattern, and the pieces that each cell of it may hold."""
    pieces = list(rng.choice(list(first_routes(puzzle, start.pieces))))
    if rng.random() < 0.25:
        one, other = rng.sample(range(len(pieces)), 2)
        pieces[one], pieces[other] = pieces[other], pieces[one]
    if rng.random() < 0.5:
        return puzzle.state(pieces), [{piece} for piece in pieces]
    cells = [rng.choice([piece, piece, None, {piece, rng.choice(pieces)}]) for piece in pieces]
    sets = [set(pieces) if c is None else c if isinstance(c, set) else {c} for c in cells]
    return puzzle.pattern(cells, ignore=None), sets


@given(st.integers(0, 2**32))
@settings(max_examples=200)
def test_random_puzzles_get_the_first_shortest_route_with_and_without_tables(seed):
    rng = Random(seed)
    puzzle = random_puzzle(rng)
    start = puzzle.random_state(seed)
    goal, allowed = random_goal(puzzle, start, rng)
    routes = first_routes(puzzle, start.pieces).items()
    matching = (route for state, route in routes if all(map(set.__contains__, allowed, state)))
    expected = next(matching, None)
    Progress.of.cache_clear()
    with patch.object(GoalPattern, "relabelling", return_value=None):
        assert outcome(start, goal) == expected  # As if too many states matched to list them.
    assert outcome(start, goal) == expected
    puzzle.prepare(goal)
    assert outcome(start, goal) == expected


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.parametrize("is_prepared", [False, True])
def test_several_starts_and_goals(seed, is_prepared):
    puzzle = random_puzzle(Random(seed))
    states = [puzzle.random_state(seed + n) for n in range(5)]
    starts, goals = states[:2], list(dict.fromkeys(states[2:]))
    if is_prepared:
        relabelling = goals[0].relabelling
        ends = Goals(puzzle.group, tuple(relabelling.state(goal.colours) for goal in goals))
        Progress.of(ends, puzzle.memory).prepare(Meter())
    routes = [first_routes(puzzle, start.pieces) for start in starts]
    solution = solve(AnyOf(*starts), AnyOf(*goals))
    assert solution.cost == min(len(each[goal.pieces]) for each in routes for goal in goals)
    assert (solution.states[0] in starts, solution.states[-1] in goals) == (True, True)
    assert solution.stats.compiled == (is_prepared and solution.cost > 0)


def test_states_within_reach_of_both_ends_need_no_compiler():
    script = (
        "from nsearch import solve; from nsearch.puzzles import pocket_cube;"
        "from nsearch.puzzles.permutations.solver import search; search.NODES_TO_LOAD = 0;"
        "print(solve(pocket_cube().random_state(1)).cost)"
    )
    environment = {**os.environ, "NUMBA_DISABLE_JIT": "1"}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment)
    assert int(printed) == solve(pocket_cube().random_state(1)).cost > 4


@pytest.mark.parametrize("seed", range(40))
def test_the_group_tells_which_states_of_like_pieces_can_be_reached(seed):
    rng = Random(seed)
    puzzle = random_puzzle(rng)
    reached, relabelling = first_routes(puzzle, puzzle.goal.pieces), puzzle.goal.relabelling
    for _ in range(30):
        pieces = list(rng.choice(list(reached)))
        at = rng.randrange(len(pieces) - 1)
        pieces[at : at + 3] = rng.choice(list(permutations(pieces[at : at + 3])))
        colours = puzzle.state(pieces).colours
        answer = relabelling.has_same_pieces(colours) and finished(
            can_reach(relabelling.state(colours), relabelling.goals)
        )
        assert answer == (tuple(pieces) in reached)


@pytest.mark.parametrize(
    "puzzle", [pocket_cube(memory=200_000), topspin(9, memory=30_000)], ids=["cube", "topspin"]
)
def test_tables_keep_to_the_budget_and_change_no_moves(puzzle):
    starts = [puzzle.random_state(seed) for seed in range(8)]
    unaided = [solve(start, max_nodes=10**9) for start in starts]
    assert not unaided[0].stats.compiled
    puzzle.prepare()
    aided = [solve(start) for start in starts]
    assert [each.moves for each in aided] == [each.moves for each in unaided]
    assert all(each.stats.compiled and each.states[-1] == puzzle.goal for each in aided)
    perimeter = Progress.of(puzzle.goal.relabelling.goals, puzzle.memory).perimeter
    assert puzzle.memory / 8 < sum(each.words.nbytes for each in perimeter.layers) <= puzzle.memory


def test_the_table_has_one_entry_for_each_class_of_symmetric_cubes():
    cube = rubiks_cube(memory=1_000_000)
    cube.prepare()
    perimeter = Progress.of(cube.goal.relabelling.goals, cube.memory).perimeter
    published = [1, 2, 9, 75, 934, 12_077, 159_131]  # Positions up to the 48 symmetries.
    assert [layer.states for layer in perimeter.layers] == pytest.approx(published, rel=0.02)


def test_the_compiled_hash_is_the_plain_one_and_ignores_the_order_of_lanes():
    def hashed(keys, values, places):
        return unordered_hash(keys, values, places)

    rng = np.random.default_rng(0)
    keys = rng.integers(0, 256, (5, 256, LANES), "u1")
    values, places = (Column(rng.integers(0, 256, size, "u1")) for size in (256, 5))
    shuffled = np.ascontiguousarray(keys[:, :, rng.permutation(LANES)])
    plain, other = (Column(each.view(KEY)[:, :, 0]) for each in (keys, shuffled))
    [compiled] = load(Meter(), (hashed, plain, values, places))
    assert compiled(other, values, places) == hashed(plain, values, places)


def test_an_easy_state_of_a_large_torus_needs_no_table_and_no_chain(empty_cache):
    Group.of.cache_clear()
    puzzle = torus(16, range(256))
    assert solve(puzzle.goal.after("r1 c3"), timeout=60).moves == ("c3'", "r1'")
    solution = solve(puzzle.goal.after("r1 c3 r5 c7"))
    assert (solution.cost, solution.stats.compiled) == (4, False)
    assert puzzle.group._chain is None
    assert not tables.stored()


@pytest.mark.parametrize("algorithm", ["auto", "a*", "bfs"])
def test_a_large_puzzle_is_still_found_unsolvable(algorithm):
    """Every move of a torus with an odd side is an even permutation."""
    moves = torus(9, range(81)).moves
    puzzle = PermutationPuzzle(moves, range(81), memory=10_000)
    with pytest.raises(Unsolvable):
        solve(puzzle.state([1, 0, *range(2, 81)]), algorithm=algorithm)


def test_a_flipped_edge_cannot_reach_a_pattern_of_oriented_edges():
    cube = rubiks_cube(memory=100_000)
    oriented = cube.pattern(
        "[UD]" * 9 + "." * 9 + "...[FB].[FB]..." + "[UD]" * 9 + "." * 9 + "...[FB].[FB]..."
    )
    stickers = list(cube.random_state(1).pieces)
    stickers[5], stickers[10] = stickers[10], stickers[5]
    with pytest.raises(Unsolvable):
        solve(cube.state(stickers), oriented)


def test_max_nodes_gives_the_same_outcome_whatever_is_prepared():
    cube = rubiks_cube(memory=1_000_000)
    start = cube.goal.after("R U F2 D' L B R2 U' F D2 B'")

    def attempts():
        for max_nodes in 100, 5_000, 10**9:
            try:
                solution = solve(start, max_nodes=max_nodes)
                yield solution.moves, solution.stats.expanded
            except LimitReached as limit:
                yield limit.lower_bound, limit.stats.expanded

    first = list(attempts())
    assert [expanded for _, expanded in first[:2]] == [100, 5_000]
    assert first[0][0] < first[1][0] <= len(first[2][0]) == 11
    cube.prepare()
    assert list(attempts()) == first
    assert solve(start).moves == first[2][0]


def test_threads_that_begin_together_share_one_table(empty_cache):
    cube, rng = rubiks_cube(memory=2_000_000), Random(1)
    starts = [cube.goal.after(*rng.choices(list(cube.moves), k=11)) for _ in range(8)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda start: solve(start, timeout=60).moves, starts))
    assert together == [solve(start).moves for start in starts]
    assert {start.after(*moves) for start, moves in zip(starts, together, strict=True)} == {
        cube.goal
    }


def test_a_stopped_search_and_its_tables_carry_on(empty_cache, monkeypatch):
    """The search is cancelled at every third look at its limits while it builds."""
    cube, check, looks = rubiks_cube(memory=3_000_000), Meter.check, []

    def impatient(meter, activity=None):
        if activity == "building tables":
            looks.append(activity)
            if len(looks) % 3 == 0:
                raise meter.stop("was cancelled")
        check(meter, activity)

    monkeypatch.setattr(Meter, "check", impatient)
    search, solution = Search(cube.goal.after("R U F2 D' L B R2 U' F D2 B'")), None
    while solution is None and len(looks) < 1000:
        with suppress(LimitReached):
            solution = search.run()
    assert (solution.cost, len(looks) > 3) == (11, True)


def test_stored_layers_are_used_without_being_earned(empty_cache):
    cube = rubiks_cube(memory=1_000_000)
    start = cube.goal.after("R U F2 D' L B R2 U' F D2")
    cube.prepare()
    written = {path: path.stat().st_ino for path in tables.stored()}
    Progress.of.cache_clear()
    assert solve(start).cost == 10
    assert len(Progress.of(cube.goal.relabelling.goals, cube.memory).perimeter.layers) == 7
    assert {path: path.stat().st_ino for path in tables.stored()} == written != {}


def test_many_puzzles_and_goals_leave_little_behind(empty_cache):
    rings = {"a": cycles(13, range(7)), "b": cycles(13, range(6, 13))}
    puzzle = PermutationPuzzle(rings, "aaaabbbbccccd")
    near = (state for layer in layers(puzzle.goal) for state in layer)
    for goal in islice(near, 1, 1101):
        assert solve(goal.after("a b"), goal).cost <= 2
    for move in islice(permutations(range(7)), 1, 1101):
        small = PermutationPuzzle({"m": move}, range(7))
        assert solve(small.goal.after("m")).cost == 1
    gc.collect()
    assert sum(type(each) is Group for each in gc.get_objects()) < 200
    assert sum(type(each) is Progress for each in gc.get_objects()) <= 8
    assert not tables.stored()


def test_a_narrow_space_with_long_routes():
    rings = range(5), range(5, 12), range(12, 21), range(21, 32), (32, 33)
    puzzle = PermutationPuzzle({"on": cycles(34, *rings)}, range(34), inverses=False)
    assert solve(puzzle.goal.after("on")).cost == 5 * 7 * 9 * 11 * 2 - 1
    small = PermutationPuzzle(puzzle.moves, range(34), inverses=False, memory=20_000)
    small.prepare()
    assert solve(small.goal, small.goal.after("on " * 300)).moves == ("on",) * 300


def test_naming_the_default_heuristic_changes_nothing():
    start = topspin(9).random_state(1)
    plain, named = (
        solve(start, max_nodes=10**7, **options)
        for options in ({}, {"heuristic": "pattern-database"})
    )
    assert (named.moves, named.stats.expanded) == (plain.moves, plain.stats.expanded)


def test_a_subset_of_the_moves():
    cube = rubiks_cube()
    start = cube.goal.after("R2 U")
    assert solve(start.using("U", "R")).moves == ("U", "U", "U", "R", "R")
    with pytest.raises(Unsolvable):
        solve(cube.goal.after("F").using("R R' U U'"))
    with pytest.raises(TypeError, match="other moves"):
        solve(start.using("U R"), cube.goal)
    with pytest.raises(ValueError, match="unknown move 'X'"):
        cube.using("R X")


def test_a_pattern_with_too_many_matches_to_list():
    puzzle = torus(6, "ab" * 9 + "cd" * 9)
    goal = puzzle.pattern("ab" + "a" * 4 + "." * 30)
    start = puzzle.state("abaaaa" + "aaaabb" + "bbbbbb" + "cd" * 9).after("r0 c3")
    assert goal.relabelling(start) is None
    solution = solve(start, goal)
    assert not any(goal(child) for _, child, _ in start.successors())
    assert (solution.cost, goal(solution.states[-1])) == (2, True)


@pytest.mark.parametrize(
    ("cells", "ignore", "message"),
    [
        ("ab", ".", "has 3 cells, and the pattern has 2"),
        ("a?.", ".", "'\\?', which is no piece"),
        ("[ax]..", ".", "'x', which is no piece"),
        ("abc", "a", "'a' is one of the pieces"),
    ],
)
def test_bad_patterns(cells, ignore, message):
    with pytest.raises(ValueError, match=message):
        PermutationPuzzle({"turn": (1, 2, 0)}, "abc").pattern(cells, ignore)


def test_a_pattern_of_another_puzzle():
    with pytest.raises(TypeError, match="another puzzle"):
        solve(topspin(5).goal, topspin(6).pattern([0, 1, *"...."]))


@pytest.mark.parametrize("seed", range(25))
def test_layers_as_bits_hold_the_states_at_each_depth(seed, monkeypatch):
    monkeypatch.setattr(switch, "LOADING_SECONDS", 0)
    puzzle = random_puzzle(Random(seed))
    start = puzzle.state(Random(seed).sample(puzzle.goal.pieces, puzzle.group.size))
    depths = {state: len(route) for state, route in first_routes(puzzle, start.pieces).items()}
    found = list(layers(start))
    assert {state.pieces: layer.depth for layer in found for state in layer} == depths
    assert sum(map(len, found)) == len(depths)


def test_layers_of_the_pocket_cube_take_a_few_bits_a_state(monkeypatch):
    monkeypatch.setattr(switch, "LOADING_SECONDS", 0)
    goal = pocket_cube().goal
    with pytest.raises(LimitReached, match="max_nodes=100 after expanding 100 nodes"):
        list(layers(goal, max_nodes=100))
    tracemalloc.start()
    try:
        counts = [len(layer) for layer in layers(goal)]
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert (sum(counts), len(counts) - 1, counts[-1]) == (3_674_160, 11, 2_644)
    assert peak < sum(counts) * 5 / 8
