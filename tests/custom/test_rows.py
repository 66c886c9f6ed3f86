"""Compiled reads and edits of tuples, at each length and size of item where the method changes."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numba import njit

from nsearch import solve
from nsearch.compiled.extensions.checked import CheckedCompiler
from nsearch.compiled.extensions.rows import packed_width
from nsearch.compiled.user_code.layouts import Layout, kind_of
from nsearch.errors import NotCompiledWarning
from nsearch.primitives.markers import CannotCompile
from nsearch.puzzles import flipped, replaced, swapped

LENGTHS = 3, 5, 9, 16, 17, 25, 64, 65


def edits(items, one, other, item):
    return flipped(items, other), replaced(items, one, item), swapped(items, one, other)


def reads(items, one, item):
    mixed = 0
    for place, each in enumerate(items):
        mixed ^= each >> place % 3
    return mixed, items[one], items.index(item)


@cache
def compiled(function):
    return njit(function, pipeline_class=CheckedCompiler)


def outcome(function, *arguments):
    try:
        return function(*arguments)
    except (IndexError, ValueError) as error:
        return type(error)


@pytest.mark.parametrize("length", LENGTHS)
@given(data=st.data())
def test_a_row_is_read_and_edited_as_python_does(length, data):
    top = 1 << packed_width(length)
    fitting = st.integers(0, top - 1) | st.sampled_from([0, 1, top - 1])
    numbers = fitting | st.sampled_from([top, -1, 2**63 - 1, -(2**63)])
    places = st.integers(-length - 1, length + 1)
    items = data.draw(st.tuples(*[fitting] * length))
    for _ in range(data.draw(st.integers(0, 2))):
        items = replaced(items, data.draw(st.integers(0, length - 1)), data.draw(numbers))
    one, other, item = data.draw(st.tuples(places, places, numbers | st.sampled_from(items)))
    for function, arguments in (edits, (one, other, item)), (reads, (one, item)):
        expected = outcome(function, items, *arguments)
        assert outcome(compiled(function), items, *arguments) == expected


@pytest.mark.parametrize("length", [5, 16, 17, 64])
def test_every_count_is_flipped(length):
    items = tuple(range(length))
    for count in range(-length, length):
        assert compiled(edits)(items, 0, count, 0)[0] == items[:count][::-1] + items[count:]


@pytest.mark.parametrize("kind", [bool, float, np.int8, np.uint64])
def test_rows_of_other_numbers_are_edited(kind):
    items = tuple(map(kind, (1, 0, 0, 1, 1, 0)))
    assert njit(edits)(items, 0, 5, kind(0)) == edits(items, 0, 5, kind(0))


@pytest.mark.parametrize("length", [5, 9, 16, 17, 25, 28, 40, 64])
def test_a_permutation_is_laid_out_as_its_row_is_packed(length):
    """Otherwise each edit would pack it anew."""
    row = tuple(range(length))
    alone, nested = (Layout.holding(kind_of(state), [state]) for state in (row, (0, row)))
    assert set(alone.widths) == {packed_width(length)}
    assert not any(alone.signs + nested.signs[1:])
    assert max(nested.widths[1:]) <= packed_width(length)


@pytest.mark.parametrize(
    ("kind", "item"),
    [(np.uint8, 256), (np.uint64, -1), (int, np.uint64(2**63)), (float, 2**53 + 1)],
)
def test_an_item_is_never_changed_to_fit_its_row(kind, item):
    items = kind(1), kind(2)
    assert njit(edits)(items, 0, 1, type(item)(255))[1] == (255, 2)
    with pytest.raises(CannotCompile, match="does not fit"):
        njit(edits)(items, 0, 1, item)


def test_a_search_with_such_an_item_has_the_answer_of_python():
    @njit
    def steps(number, table):
        tolls = replaced((table[0], table[1]), 0, 300 if number == 4321 else 1)
        yield "step", number + 1, tolls[0]
        yield "jump", number + 1, 100

    with pytest.warns(NotCompiledWarning, match="does not fit"):
        found = solve(0, 9000, "dijkstra", successors=steps, args=(np.ones(2, "u1"),))
    assert found.cost == 8999 + 100


def bubble_passes(row):
    for last in range(len(row) - 1):
        child = row
        for place in range(last + 1):
            if child[place] > child[place + 1]:
                child = swapped(child, place, place + 1)
        yield last, child, 1


def pairs_moved(pieces):
    for place, (row, column) in enumerate(pieces):
        if row < 3:
            yield place, swapped(replaced(pieces, place, (row + 1, column)), 0, place), 1
    yield -1, flipped(pieces, 2), 1


@pytest.mark.parametrize(
    ("moves", "start", "goal"),
    [
        (bubble_passes, (4, 3, 2, 1, 0), (0, 1, 2, 3, 4)),
        (pairs_moved, ((0, 0), (0, 1), (0, 2)), ((3, 0), (3, 1), (3, 2))),
    ],
)
def test_rows_that_are_reassigned_or_nested_compile(moves, start, goal):
    found = solve(start, goal, "bfs", successors=njit(moves))
    assert found.stats.compiled
    assert found.moves == solve(start, goal, "bfs", successors=moves).moves
