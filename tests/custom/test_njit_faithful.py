"""Whatever numba would make of an `njit` function, a search gives the answer of its source."""

import functools
import gc
import os
import subprocess
import sys
import weakref
from collections import namedtuple
from contextlib import nullcontext
from threading import Event
from types import ModuleType

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numba import njit
from numba.core.runtime import _nrt_python, rtsys
from numba.extending import overload, register_jitable

from nsearch import LimitReached, Unsolvable, layers, solve
from nsearch.compiled.extensions.checked import Overflow
from nsearch.compiled.user_code import adapters
from nsearch.compiled.user_code.copies import copies_of
from nsearch.compiled.user_code.faithful import faithful
from nsearch.errors import NotCompiledWarning
from nsearch.puzzles import replaced
from nsearch.testing import check_heuristic

pytestmark = pytest.mark.filterwarnings("error::nsearch.errors.NotCompiledWarning")


@njit
def steps(number):
    yield "add", number + 1, 1
    yield "double", number * 2, 1


def test_a_wrapper_round_an_njit_function_is_plain_python():
    @functools.wraps(steps)
    def no_doubling(number):
        return [each for each in steps.py_func(number) if each[0] != "double"]

    for options in {}, {"observer": lambda step: None}:
        assert solve(1, 20, successors=no_doubling, **options).cost == 19


def test_a_wrapper_round_an_njit_heuristic_is_the_one_checked():
    misplaced = njit(lambda tiles: int(tiles[8] != 0))
    tripled = functools.wraps(misplaced)(lambda board: 3 * (board.tiles[8] != 0))
    assert not check_heuristic(tripled, "123456780").admissible


WALLS = np.zeros(30, np.uint8)
STRIDE = 2
settings = ModuleType("settings")
settings.toll = 1


@njit
def is_open(number):
    return number < len(WALLS) and not WALLS[number]


@njit
def strides(number):
    for to in (number + 1, number + STRIDE):
        if is_open(to):
            yield to, to, settings.toll


def test_globals_are_read_as_they_are_now(monkeypatch):
    def route():
        solution = solve(0, 6, successors=strides)
        assert solution.stats.compiled
        return solution.moves, solution.cost

    list(strides(0))  # Numba's own code is now frozen.
    assert route() == ((2, 4, 6), 3)
    WALLS[[1, 4]] = 1
    assert route() == ((2, 3, 5, 6), 4)
    monkeypatch.setitem(globals(), "STRIDE", 3)
    monkeypatch.setattr(settings, "toll", 5)
    assert route() == ((3, 6), 10)


@pytest.mark.parametrize("options", [{}, {"observer": lambda step: None}])
def test_a_closure_is_read_as_it_is_now(options):
    goal = np.array([5])
    is_goal = njit(lambda number: number == goal[0])
    for goal[0] in 5, 12:
        with pytest.warns(NotCompiledWarning) if options else nullcontext():
            assert solve(1, is_goal, successors=steps, **options).states[-1] == goal[0]


@njit
def keys(state):
    """The key that matters is far along, beyond any sample."""
    place, held = state
    if place < 900:
        yield "on", (place + 1, held), 1
    elif not held:
        yield "take", (place, held | 1 << place - 831), 1


@pytest.mark.parametrize("options", [{}, {"observer": lambda step: None}])
def test_a_state_that_overflows(options):
    has_key = njit(lambda state: state[1] > 100)
    with pytest.warns(
        NotCompiledWarning, match="overflows 64 bits at line" * (not options) or "observer"
    ):
        solution = solve((0, 0), has_key, successors=keys, **options)
    assert solution.states[-1] == (900, 1 << 69)


def test_layers_that_overflow():
    with pytest.warns(NotCompiledWarning, match="overflows"):
        assert list(list(layers((0, 0), successors=keys))[-1]) == [(900, 1 << 69)]


@pytest.mark.parametrize("successors", [steps, steps.py_func])
def test_a_heuristic_and_a_goal_test_that_overflow(successors):
    level = njit(lambda number: 0 if 3**number > 0 else np.inf)
    is_large = njit(lambda number: number * 2**56 > 2**62 * 3.5)
    with pytest.warns(NotCompiledWarning):
        assert solve(1, 41, successors=successors, heuristic=level).cost == 7
    with pytest.warns(NotCompiledWarning):
        assert solve(1, is_large, successors=successors).cost == 8


def test_the_interpreter_leaves_compiled_code_that_overflows():
    function = faithful(njit(lambda number: number << 40))
    function.compile_for(1)
    assert (function(3), function.is_compiled) == (3 << 40, True)
    assert [function(n) for n in (2**30, 2**63, 5)] == [2**70, 2**103, 5 << 40]


def test_a_heuristic_under_test_is_that_of_its_source():
    shifts = np.array([0])
    lit = njit(lambda tiles: (tiles[0] != 1) << shifts[0])
    assert check_heuristic(lit, "1 2/3 0").admissible
    shifts[0] = 64  # Numba would shift by 0.
    assert not check_heuristic(lit, "1 2/3 0").admissible


def test_an_overflow_in_a_function_marked_jitable():
    last_step = register_jitable(lambda number: (number << 58) >> 58)
    moves = njit(lambda n: [("on", n + 1 if n != 99 else min(last_step(n) + 1, 100), 1)])
    with pytest.warns(NotCompiledWarning, match="overflows 64 bits"):
        assert solve(0, 100, "bfs", successors=moves).cost == 100


def unchecked(function):
    """Numba compiles an overload itself."""
    overload(function)(lambda number: function)
    return function


def test_a_difference_where_a_short_search_runs_out():
    is_on_map = unchecked(lambda number: number << 57 >= 0)
    moves = njit(lambda n: [("on", n + 1, 1) for _ in range(is_on_map(n))])
    with pytest.warns(NotCompiledWarning, match="its Python source"):
        assert solve(0, 100, "bfs", successors=moves).cost == 100


def test_a_timeout_is_heard_while_a_function_compiles(monkeypatch):
    may_end = Event()
    monkeypatch.setattr(adapters, "_expander", lambda *arguments: may_end.wait())
    try:
        with pytest.raises(LimitReached, match=r"timeout=0\.5 while"):
            solve(1, 20, successors=njit(steps.py_func), timeout=0.5)
    finally:
        may_end.set()


@njit
def calculate(operation, left, right):
    if operation < 3:
        return left + right if operation == 0 else left - right if operation == 1 else left * right
    return left << right if operation == 3 else left >> right if operation == 4 else left**right


WORDS = st.integers(-(2**63), 2**63 - 1) | st.integers(-3, 70) | st.sampled_from([2**62, -(2**63)])


@given(st.integers(0, 5), WORDS, WORDS, st.integers(-3, 70))
def test_checked_arithmetic_is_exact_or_raises(operation, left, right, small):
    right = right if operation < 3 else small
    try:
        found = copies_of(calculate).callable(operation, left, right)
    except (Overflow, ZeroDivisionError):
        assert not (0 <= right < 63 and abs(calculate.py_func(operation, left, right)) < 2**62)
    else:
        assert found == calculate.py_func(operation, left, right)


@njit
def reads(items, index):
    total = 0
    for item in items:
        total = 3 * total + item
    return items[index], items.index(items[index] + 1), total


@given(st.integers(-7, 7))
def test_tuples_are_read_as_python_reads_them(index):
    def outcome(function):
        try:
            return function((4, 7, 5, 8, 5), index)
        except (IndexError, ValueError) as error:
            return type(error)

    assert outcome(copies_of(reads).callable) == outcome(reads.py_func)


def test_a_bad_index_is_an_error():
    table = np.ones(800, np.int64)
    with pytest.raises(IndexError):
        solve(0, -1, successors=njit(lambda n: [("on", n + 1, table[n])]), max_nodes=2000)


def test_narrow_tables_add_up_as_they_do_compiled():
    table = np.full(3, 200, np.uint8)
    solution = solve(0, 800, successors=njit(lambda n: [("on", n + table[0] + table[1], 1)]))
    assert (solution.states, solution.stats.compiled) == ((0, 400, 800), True)


@pytest.mark.parametrize(
    "is_open",
    [
        lambda at, heights: int(heights[at + 1]) - int(heights[at]) < 0,
        lambda at, heights: heights[at + 1] + heights[at + 1] - (heights[at] + heights[at]) < 0,
        lambda at, heights: -heights[at] < 0,
        lambda at, heights: ~heights[at] < 0,
        lambda at, heights: ~(at > 5),
        lambda at, heights: -(-(1 << 62) * 2 + at - 700) > 0,
        lambda at, heights: int(1e19 * at) > 0,
    ],
)
def test_arithmetic_that_differs_at_one_state_beyond_any_sample(is_open):
    is_open = njit(is_open)

    @njit
    def climbs(at, heights):
        yield "step", min(at + 1, 999), 1
        if at == 700 and is_open(at, heights):
            yield "slide", 999, 1

    heights = np.arange(1000) <= 700
    with pytest.warns(NotCompiledWarning, match="at line"):
        assert solve(0, 999, "bfs", successors=climbs, args=(heights.view(np.uint8),)).cost == 701


def test_a_function_that_asks_for_uint64_may_wrap_round():
    lowest_bit = njit(lambda mask: np.uint64(mask) & np.uint64(0) - np.uint64(mask))
    assert copies_of(lowest_bit).callable(12) == 4


def test_a_narrow_array_that_the_function_makes():
    moves = njit(lambda n: [("on", n + np.full(1, 100, np.int8)[0], 1)])
    assert solve(0, 300, successors=moves).states == (0, 100, 200, 300)


def test_the_source_reads_arrays_as_numpy_does():
    sizes, is_wall = np.array([[1, 2], [3, 4]]), np.arange(99) == 3

    @njit
    def moves(n):
        return [("on", n + row.sum(), sizes.min()) for row in sizes if ~is_wall[n + row.sum()]]

    solution = solve(0, 10, successors=moves)
    assert (solution.states, solution.cost, solution.stats.compiled) == ((0, 7, 10), 2, True)


@pytest.mark.parametrize("role", ["successors", "heuristic", "goal"])
def test_any_other_difference_from_the_source_is_caught(role):
    wraps = unchecked(lambda number: (number << 62) >> 62 != number)
    functions = {"successors": steps, "heuristic": None, "goal": 40}
    functions[role] = {
        "successors": njit(lambda n: [("add", n + 1, 1), ("double", 1 if wraps(n) else 2 * n, 1)]),
        "heuristic": njit(lambda n: np.inf if wraps(n) else 0.0),
        "goal": njit(lambda n: n == 40 or wraps(n)),
    }[role]
    with pytest.warns(NotCompiledWarning, match="its Python source"):
        solution = solve(1, functions.pop("goal"), **functions)
    assert (solution.states[-1], solution.cost) == (40, 6)


@pytest.mark.parametrize("algorithm", ["a*", "bfs", "ida*"])
def test_a_frozenset_in_a_state(algorithm):
    @njit
    def collect(state):
        place, held = state
        yield "on", (place + 1, held | {place}), 1

    start, goal = (0, frozenset()), (2, frozenset({0, 1}))
    with pytest.warns(NotCompiledWarning):
        assert solve(start, goal, algorithm, successors=collect).cost == 2
    with pytest.warns(NotCompiledWarning):
        assert (
            solve(start, njit(lambda state: state[0] == 2), algorithm, successors=collect).cost == 2
        )


SCRIPT = """
from numba import njit
from nsearch import scramble, solve

@njit(cache=True)
def steps(number):
    yield "add", number + 1, 1
    yield "double", number * 2, 1

@njit(cache=True)
def misplaced(tiles):
    return sum([tile != 0 and tile != cell + 1 for cell, tile in enumerate(tiles)])

list(steps(1))
found = solve(1, 20, successors=steps)
print(found.cost, found.stats.compiled)
"""


def run_script(folder, script, **environment):
    (folder / "script.py").write_text(script)
    command = [sys.executable, "script.py"]
    done = subprocess.run(
        command, cwd=folder, env=os.environ | environment, capture_output=True, text=True
    )
    assert done.stderr == ""
    return done.stdout.split()


def test_a_function_cached_by_numba(tmp_path):
    assert [run_script(tmp_path, SCRIPT) for _ in range(2)] == [["5", "True"]] * 2


def test_with_numba_disabled(tmp_path):
    more = """
print(solve("165420738", heuristic=misplaced).cost)
print(max(solve("867254301").cost for _ in range(6)))
"""
    assert run_script(tmp_path, SCRIPT + more, NUMBA_DISABLE_JIT="1") == ["5", "False", "13", "31"]


@njit
def named_moves(number):
    yield f"add to {number}", number + 1, 1


@njit
def passed_on(number):
    for move, child, cost in named_moves(number):
        yield np.array([len(move)]), child, cost


def test_yielded_strings_and_arrays_are_freed():
    _nrt_python.memsys_enable_stats()
    try:
        with pytest.raises(LimitReached) as limit:
            solve(0, -1, successors=passed_on, max_nodes=1000)
        counts = rtsys.get_allocation_stats()
    finally:
        _nrt_python.memsys_disable_stats()
    assert limit.value.stats.compiled
    assert counts.alloc == counts.free >= 1000


def test_nothing_keeps_a_function_or_its_args_alive():
    table = np.ones(5)
    moves = njit(lambda n, costs: [("on", n + 1, costs[n])])
    assert solve(0, 3, successors=moves, args=(table,)).stats.compiled
    references = weakref.ref(moves), weakref.ref(table)
    del moves, table
    gc.collect()
    assert [each() for each in references] == [None, None]


Level = namedtuple("Level", "walls goal toll")


@njit
def walk(cell, level, reach):
    row, column = cell
    found = []
    for y, x in ((row + reach, column), (row, column + reach)):
        if y < level.walls.shape[0] and x < level.walls.shape[1] and not level.walls[y, x]:
            found.append(((y, x), (y, x), level.toll))
    return found


@njit
def is_there(cell, level, reach):
    return cell == level.goal


@njit
def as_the_crow_flies(cell, level, reach):
    return level.toll * abs(level.goal[0] - cell[0]) / reach


def test_new_args_compile_nothing():
    def cost(walls, goal, toll, reach):
        args = Level(walls, goal, toll), reach
        solution = solve((0, 0), is_there, successors=walk, heuristic=as_the_crow_flies, args=args)
        assert solution.stats.compiled
        return solution.cost

    assert cost(np.zeros((3, 3), bool), (2, 2), 1.5, 1) == 6
    adapters = dict(copies_of(walk).kept)
    walls = np.zeros((41, 9), bool)
    assert cost(walls, (40, 8), 0.25, 2) == 6
    walls[20] = True
    with pytest.raises(Unsolvable):
        cost(walls, (40, 8), 0.25, 2)
    assert copies_of(walk).kept == adapters


def test_args_that_compiled_code_cannot_take():
    moves = njit(lambda n, sizes: [("on", n + sizes[0], 1)])
    with pytest.warns(NotCompiledWarning, match="args holds a value of type list"):
        assert solve(0, 6, successors=moves, args=([3],)).cost == 2


def test_nested_tuples_are_states():
    Game = namedtuple("Game", "player lamps score")

    @njit
    def play(game):
        (x, y), lamps, score = game
        yield "step", Game((x + 1, y - 1), lamps, score), 1
        yield "light", Game((x, y), replaced(lamps, x % 3, True), score + 2**40), 1

    start, goal = Game((0, 0), (False,) * 3, 0), Game((2, -2), (True, False, True), 2**41)
    solution = solve(start, goal, "bfs", successors=play)
    assert (solution.moves, solution.stats.compiled) == (("light", "step", "step", "light"), True)
    assert repr(solution.states[-1]) == repr(goal)


def discards_its_list(n):
    found = [("leap", n + 5, 1)]
    found.append(("skip", n + 3, 1))
    if n == 0:
        return [("step", 1, 1)]
    return found


def edits_its_list(n):
    found = [("step", n + size, 1) for size in (1, 4, 9)]
    found.pop()
    return found


def keeps_an_earlier_list(n):
    best = [("step", n + 1, 1)]
    for size in (4, 9):
        found = [("step", n + size, 1)]
        if size == 4:
            best = found
    return best if n else [("step", 1, 1)]


@pytest.mark.parametrize("listed", [discards_its_list, edits_its_list, keeps_an_earlier_list])
def test_a_list_of_successors_is_the_one_returned(listed):
    solution = solve(0, 9, successors=njit(listed))
    assert (solution.cost, solution.stats.compiled) == (3, True)
