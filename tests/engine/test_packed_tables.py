"""The packed visited sets against a dict. Their source runs interpreted as it does compiled."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nsearch.compiled.containers.columns import tuple_of
from nsearch.compiled.containers.hash_tables import IndexedTable, PackedChain, ProbedTable
from nsearch.primitives.bits import fingerprint, multipliers

PAIR = tuple_of("i8", "i8")


def signed(word):
    return (word + (1 << 63)) % (1 << 64) - (1 << 63)


FIRST, SECOND = multipliers(2)
TWINS = [(signed(n * SECOND), signed(-n * FIRST)) for n in range(5)]
PAIRS = st.sampled_from(TWINS) | st.tuples(st.integers(-2, 2), st.integers(0, 9))
WORDS = st.integers(1, 40) | st.sampled_from([-1, -(1 << 63), (1 << 63) - 1])


def test_the_twins_share_a_fingerprint():
    assert (len(set(TWINS)), len(set(map(fingerprint, TWINS)))) == (5, 1)


@pytest.mark.parametrize(
    ("make", "states"),
    [
        (lambda: ProbedTable.of("u1"), WORDS),
        (lambda: IndexedTable.of(PAIR, "f8"), PAIRS),
        (lambda: PackedChain.of(PAIR, "i8"), PAIRS),
    ],
    ids=["probed", "indexed", "chain"],
)
@given(data=st.data())
def test_a_table_acts_as_a_dict(make, states, data):
    table, model = make(), {}
    calls = data.draw(st.lists(st.tuples(st.booleans(), states, st.integers(0, 255)), max_size=40))
    for only_if_new, state, cost in calls:
        while table.reserve(2):
            table.settle(3)
        if only_if_new:
            assert table.admit(state, cost, table.key_of(state)) == (state not in model)
            model.setdefault(state, cost)
        else:
            table[state] = model[state] = cost
        assert len(table) == len(model)
    for _, state, _ in calls:
        assert table.get(state) == model[state]
