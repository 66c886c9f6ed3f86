"""Successor functions for graphs that are given in other ways."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any

from attrs import frozen

from nsearch.protocols import Successors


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


def graph(edges: Any, weight: str = "weight") -> Successors:
    """Make successors from a mapping of each state to its neighbours, or from a networkx graph.

    A move is named by the state that it leads to. A state that is no key has no moves.

    Args:
        edges: For each state, a mapping from each neighbour to a cost or to the edge's
            attributes; or just a collection of neighbours, which cost 1.
        weight: The attribute that holds an edge's cost. An edge without it costs 1.

    >>> from nsearch import solve
    >>> roads = {"S": {"A": 1, "G": 5}, "A": {"G": 2}}
    >>> solve("S", "G", successors=graph(roads)).states
    ('S', 'A', 'G')
    """
    if not (hasattr(edges, "__getitem__") and hasattr(edges, "__contains__")):
        raise TypeError(f"graph takes a mapping of mappings, not {edges!r:.200}")
    # The dict that networkx's own algorithms read. Its public views are three times as slow.
    return _Graph(getattr(edges, "_adj", edges), weight)


@frozen
class _Neighbours:
    function: Callable[..., Iterable[Hashable]]

    def __call__(self, state: Any, *args: Any) -> list[tuple[Any, Any, float]]:
        return [(child, child, 1) for child in self.function(state, *args)]


@frozen
class _Graph:
    edges: Any
    weight: str

    def __call__(self, state: Any) -> list[tuple[Any, Any, float]]:
        try:
            exits = self.edges[state]
        except KeyError:
            return []
        if type(exits) is not dict and not isinstance(exits, Mapping):
            return [(child, child, 1) for child in exits]
        moves = []
        for child, edge in exits.items():
            cost = edge.get(self.weight) if type(edge) is dict else edge
            if type(cost) is float or type(cost) is int:
                moves.append((child, child, cost))
            else:
                moves += [(child, child, each) for each in self._costs(edge)]
        return moves

    def _costs(self, edge: Any) -> list[float]:
        if not isinstance(edge, Mapping):
            return [edge]
        # A multigraph maps a key for each parallel edge to its attributes.
        is_parallel = edge and all(isinstance(each, Mapping) for each in edge.values())
        return [each.get(self.weight, 1) for each in (edge.values() if is_parallel else [edge])]
