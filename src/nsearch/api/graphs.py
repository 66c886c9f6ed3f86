"""Successor functions for graphs that are given in other ways."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from itertools import islice
from numbers import Number
from typing import Any, cast

from attrs import frozen

from nsearch.protocols import Successors

SAMPLED_STATES = 100


def neighbours(function: Callable[..., Iterable[Hashable]]) -> Successors:
    """Make successors from a function that gives only the next states.

    Every move costs 1, and is named by the state that it leads to.

    Args:
        function: A function of a state that yields or returns its neighbours.

    >>> from nsearch import solve
    >>> solve(1, 10, successors=neighbours(lambda n: (n + 1, n * 2))).moves
    (2, 4, 5, 10)
    """
    if not callable(function):
        raise TypeError(
            f"neighbours takes a function; for a mapping, use `graph`: {function!r:.200}"
        )
    return _Neighbours(function)


def graph(edges: Any, weight: str | Callable[[Any, Any, Any], float] | None = None) -> Successors:
    """Make successors from a mapping of each state to its neighbours, or from a networkx graph.

    A move is named by the state that it leads to. A state that is no key has no moves.

    Args:
        edges: For each state, a mapping from each neighbour to a cost or to the edge's
            attributes; a list of `(neighbour, cost)`; or just the neighbours, which cost 1.
        weight: The attribute that holds an edge's cost, or a function of its two ends and its
            attributes. By default it is "weight", and an edge without that costs 1.

    >>> from nsearch import solve
    >>> roads = {"S": {"A": 1, "G": 5}, "A": {"G": 2}}
    >>> solve("S", "G", successors=graph(roads)).states
    ('S', 'A', 'G')
    """
    # The dict that networkx's own algorithms read. Its public views are three times as slow.
    exits = getattr(edges, "_adj", edges)
    if not (isinstance(exits, Mapping) and isinstance(next(iter(exits.values()), ()), Iterable)):
        raise TypeError(
            "graph takes a mapping from each state to its neighbours, such as "
            f"{{'a': {{'b': 2}}}}, or a networkx graph; not {edges!r:.200}"
        )
    rows = (row for row in islice(exits.values(), SAMPLED_STATES) if type(row) is dict)
    adapter, edge = _Graph(exits, weight), next((e for row in rows for e in row.values()), None)
    has_attribute = type(edge) is dict and (weight or "weight") in edge
    return adapter.by_attribute if has_attribute else adapter.in_any_form


@frozen
class _Neighbours:
    function: Callable[..., Iterable[Hashable]]

    def __call__(self, state: Any, *args: Any) -> list[tuple[Any, Any, float]]:
        return [(child, child, 1) for child in self.function(state, *args)]


@frozen
class _Graph:
    edges: Mapping[Any, Any]
    weight: str | Callable[[Any, Any, Any], float] | None

    def by_attribute(self, state: Any, *args: Any) -> Iterable[tuple[Any, Any, float]]:
        """The usual form of a networkx graph, which needs no test of each edge."""
        key, moves = self.weight or "weight", []
        try:
            for child, edge in self.edges.get(state, {}).items():
                moves.append((child, child, edge[key]))
        except (LookupError, TypeError, AttributeError):
            return self.in_any_form(state)
        return moves

    def in_any_form(self, state: Any, *args: Any) -> Iterator[tuple[Any, Any, float]]:
        exits, key = self.edges.get(state, ()), self.weight or "weight"
        if type(exits) is not dict and not isinstance(exits, Mapping):
            yield from (self._listed(state, item) for item in exits)
            return
        for child, edge in exits.items():
            cost = edge.get(key) if type(edge) is dict else edge
            if (type(cost) is float or type(cost) is int) and type(key) is str:
                yield child, child, cost
            else:
                yield from ((child, child, each) for each in self._costs(state, child, edge))

    def _listed(self, state: Any, item: Any) -> tuple[Any, Any, float]:
        """Read a neighbour, or a pair of one and its cost, which has another type than a state."""
        if not isinstance(item, tuple | list) or (type(item) is tuple and item in self.edges):
            return item, item, 1
        if len(item) == 2 and isinstance(item[1], Number) and type(item[0]) is type(state):
            return item[0], item[0], cast(float, item[1])
        if not isinstance(state, tuple):
            raise TypeError(f"{state!r} lists {item!r}; write a neighbour, or (neighbour, cost)")
        return item, item, 1

    def _costs(self, state: Any, child: Any, edge: Any) -> list[float]:
        if callable(self.weight):
            cost = self.weight(state, child, edge)
            return [] if cost is None else [cost]
        if not isinstance(edge, Mapping):
            return [edge]
        # A multigraph maps a key for each parallel edge to its attributes.
        is_parallel = edge and all(isinstance(each, Mapping) for each in edge.values())
        edges = edge.values() if is_parallel else [edge]
        if self.weight is not None and not all(self.weight in each for each in edges):
            raise ValueError(f"the edge from {state!r} to {child!r} has no {self.weight!r}")
        return [each.get(self.weight or "weight", 1) for each in edges]
