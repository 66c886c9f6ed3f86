"""The compiled visited set for narrow states, and the compiled path, beside Python's own."""

import random

import pytest
from numba import njit

from nsearch import Unsolvable, explore, solve
from nsearch.compiled.containers import direct_table, path
from nsearch.compiled.containers.direct_table import DirectTable
from nsearch.compiled.containers.path import PackedPath
from nsearch.compiled.user_code.layouts import Layout, kind_of
from nsearch.engine.search_tree import CurrentPath


def make_room(part, extra):
    while part.reserve(extra):
        part.settle(100)


@pytest.mark.parametrize("fields", [1, 2, 3])
def test_a_direct_table_is_a_dict_as_its_box_grows_and_bursts(fields, monkeypatch):
    monkeypatch.setattr(direct_table, "FIRST_LOOK", 16)
    monkeypatch.setattr(direct_table, "MOST_MOVED", 100)
    rng, origin = random.Random(fields), (0,) * fields
    layout = Layout.holding(kind_of(origin), [origin])
    table = DirectTable.of("i8", [field.shift for field in layout.fields], layout.salt)
    table.next_look, expected, modes = 16, {}, []
    for step in range(3000):
        reach = 10**5 if step > 2500 else 1 + int(step ** (1 / fields) / 2)
        state = layout.pack(tuple(rng.randint(-reach, reach) for _ in origin))
        make_room(table, 1)
        assert table.get(state) == expected.get(state)
        if step % 2:
            table[state] = expected[state] = step
        else:
            assert table.admit(state, step, table.key_of(state)) == (state not in expected)
            expected.setdefault(state, step)
        modes.append(len(table.slots) > 0)
    assert (modes[0], modes[2500], modes[-1]) == (False, True, False)
    assert len(table) == len(expected)
    assert {state: table.get(state) for state in expected} == expected


def test_a_packed_path_finds_the_cycles_that_a_dict_does(monkeypatch):
    monkeypatch.setattr(path, "LEAST_CHAINS", 4)
    rng, packed, plain = random.Random(1), PackedPath.of("i8", 0), CurrentPath({}, 0, 0)
    packed.chains = 4
    for _ in range(3000):
        state, depth = rng.randrange(90), max(0, len(plain) - rng.choice([0] * 9 + [1, 2, 3]))
        make_room(packed, 1)
        is_new = plain.extend(state, depth)
        assert packed.extend(state, depth) == is_new
        assert packed.route((state, 0, len(plain))) == plain.route((state, 0, len(plain)))
        assert not (is_new and depth) or packed.previous == plain.previous
    assert packed.chains > 64


@njit
def jumps(square):
    x, y = square
    for across, up in ((1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)):
        yield (across, up), (x + across, y + up), 1


def test_a_knight_on_an_endless_board():
    fast, slow = (solve((0, 0), (60, -7), "bfs", successors=f) for f in (jumps, jumps.py_func))
    assert (fast.cost, fast.guarantee, fast.stats.compiled) == (31, "optimal", True)
    assert (fast.moves, fast.stats.expanded) == (slow.moves, slow.stats.expanded)
    fast, slow = (explore((0, 0), successors=f, max_cost=30) for f in (jumps, jumps.py_func))
    assert dict(fast) == dict(slow)


def test_bfs_sees_every_cost_in_the_layer_before_the_goal():
    def fan(state):
        """The goal is queued first. The last of a wide layer has a cheaper way there."""
        if state == 0:
            return [(child, child, 1) for child in range(1, 20_001)]
        return {1: [("dear", -1, 1)], 20_000: [("cheap", -1, 0)]}.get(state, [])

    assert solve(0, -1, "bfs", successors=fan).guarantee == "none"


def test_bfs_does_not_expand_the_layer_of_a_goal_that_it_has_queued():
    def halves(number):
        return [(0, 2 * number, 1), (1, 2 * number + 1, 1)]

    solution = solve(1, 2**16 - 1, "bfs", successors=halves)
    assert (solution.cost, solution.guarantee) == (15, "optimal")
    assert solution.stats.expanded < 1.2 * 2**15


@njit
def wide_tree(number):
    """Three levels of 60 branches, and then dead ends."""
    for branch in range(60 if number < 61**2 else 0):
        yield branch, 61 * number + branch + 1, 1


@pytest.mark.parametrize("algorithm", ["bfs", "dijkstra"])
def test_states_that_are_skipped_or_have_no_successors_fit_in_the_tree(algorithm):
    assert solve(0, 61**3 - 1, algorithm, successors=wide_tree).moves == (59, 59, 59)
    with pytest.raises(Unsolvable):
        solve(0, -1, algorithm, successors=wide_tree)
