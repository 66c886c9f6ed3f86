"""Frontiers and visited sets on their own, and users' own in a search."""

from itertools import permutations
from random import Random

import pytest
from reference import Graph, solve_graph

from nsearch import LimitReached, solve
from nsearch.frontiers import Beam, Buckets, Deepening, Fifo, Heap
from nsearch.visited import Bounded, CantorSet, HashChain, SortedTable, rank, unrank

DETOUR = Graph(("S", "G", 5), ("S", "A", 1), ("A", "G", 1))


def drain(frontier):
    return [node[0] for node in iter(frontier.pop, None)]


@pytest.mark.parametrize("make", [Heap, Buckets])
def test_queues_go_by_priority_then_depth_then_age(make):
    random, frontier, model = Random(0), make(), []
    for age in range(2000):
        if random.random() < 0.6:
            priority, node = random.randrange(5), (complex(age), random.randrange(3), None)
            frontier.push(priority, node)
            model.append((priority, -node[1], -age, node))
            model.sort()
        else:
            assert frontier.pop() == (model.pop(0)[3] if model else None)
        assert len(frontier) == len(model)
    assert list(frontier) == [entry[3] for entry in model]


@pytest.mark.parametrize(
    ("frontier", "order"),
    [
        (Fifo(), "abcd"),
        (Deepening(), "abcd"),
        (Deepening(ordered=True), "bdca"),
        (Beam(2), "db"),
    ],
)
def test_the_order_of_one_family(frontier, order):
    for state, priority in zip("abcd", [3, 1, 2, 1], strict=True):
        frontier.push(priority, (state, 0, None))
    assert "".join(drain(frontier)) == order


@pytest.mark.parametrize(
    "visited", [HashChain(), CantorSet.over(int, 500), SortedTable(range(499, -1, -1))]
)
def test_visited_sets_act_as_a_dict(visited):
    random = Random(0)
    for _ in range(2):
        model = {}
        for _ in range(600):
            state = random.randrange(500)
            visited[state] = model[state] = random.randrange(3)
        assert list(map(visited.get, range(500))) == list(map(model.get, range(500)))
        assert len(visited) == len(model)
        visited.clear()


def test_a_hash_chain_grows_to_a_prime_and_chains_collisions():
    table = HashChain()
    states = [n * (2**61 - 1) for n in range(100)]  # Every hash is 0.
    for cost, state in enumerate(states):
        table[state] = cost
    assert list(map(table.get, states)) == list(range(100))
    assert len(table.heads) == 197


def test_a_bounded_table_keeps_to_its_size():
    table = Bounded(3)
    for state in range(10):
        table[state] = state
        assert table.get(state) == state
        assert len(table) <= 3


def test_rank_and_unrank_follow_dictionary_order():
    for size in range(6):
        for number, permutation in enumerate(permutations(range(size))):
            assert rank(permutation) == number
            assert unrank(number, size) == permutation
    assert rank(unrank(10**40, 70)) == 10**40
    with pytest.raises(ValueError, match="not a permutation"):
        rank((1, 1, 0))
    with pytest.raises(ValueError, match="ranks 0 to 5, not 6"):
        unrank(6, 3)


class Queue(list):
    def push(self, priority, node):
        self.insert(0, (priority, node))

    def pop(self):
        return super().pop()[1]


class Sorted(Queue):
    def pop(self):
        self.sort(key=lambda entry: -entry[0])
        return super().pop()


class Forgetful(Queue):
    def push(self, priority, node):
        if node[0] == "S":
            super().push(priority, node)


def test_a_users_frontier_gets_the_guarantee_that_it_earns():
    found = solve_graph(DETOUR, "S", "G", "a*", frontier=Sorted())
    assert (found.cost, found.guarantee) == (2, "optimal")
    found = solve_graph(DETOUR, "S", "G", "a*", frontier=Queue)
    assert (found.cost, found.guarantee) == (5, "none")


def test_a_frontier_that_drops_nodes_proves_nothing_unsolvable():
    with pytest.raises(LimitReached, match="dropped some"):
        solve_graph(DETOUR, "S", "G", "a*", frontier=Forgetful)


def test_a_users_visited_set_is_filled():
    costs = {}
    assert solve_graph(DETOUR, "S", "G", "dijkstra", visited=costs).cost == 2
    assert costs == {"S": 0, "A": 1, "G": 2}


def test_a_users_visited_set_may_merge_symmetric_states():
    class Mirrored(dict):
        def get(self, state):
            return super().get(abs(state))

        def __setitem__(self, state, cost):
            super().__setitem__(abs(state), cost)

    def successors(n):
        return [("left", n - 1, 1), ("right", n + 1, 1)]

    found = solve(0, lambda n: abs(n) == 5, successors=successors, visited=Mirrored)
    assert (found.moves, found.stats.stored) == (("left",) * 5, 6)


class Counter(int):
    """A user's state that can rank and list itself."""

    def successors(self):
        return [("add", Counter((self + 1) % 50), 1), ("double", Counter(2 * self % 50), 1)]

    def rank(self):
        return int(self)

    def rank_count(self):
        return 50

    def all_states(self):
        return map(Counter, range(50))

    def default_goal(self):
        return Counter(9)


@pytest.mark.parametrize("visited", ["cantor", "sorted-table"])
def test_a_users_state_can_rank_and_list_itself(visited):
    assert solve(Counter(2), visited=visited).moves == ("double", "double", "add")


@pytest.mark.parametrize(
    ("visited", "words"), [("cantor", r"1\.3 TB"), ("sorted-table", "at most 2,000,000")]
)
def test_the_fifteen_puzzle_is_refused_before_any_work(visited, words):
    hard = "1 5 9 13/2 6 10 14/3 7 11 15/4 8 12 0"
    with pytest.raises(ValueError, match=words):
        solve(hard, None, "a*", visited=visited, timeout=0)


def test_listing_the_states_keeps_to_the_timeout():
    with pytest.raises(LimitReached, match="while listing the states"):
        solve("165420738", visited="sorted-table", timeout=0)
