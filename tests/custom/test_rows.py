"""Compiled reads and edits of tuples, at each length and size of item where the method changes."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numba import njit

from nsearch.compiled.extensions.checked import CheckedCompiler
from nsearch.compiled.extensions.rows import packed_width
from nsearch.compiled.user_code.layouts import Layout, kind_of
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
