"""Reads numpy's scalars as Python's numbers, since a sum of `uint8` costs would wrap round."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from attrs import evolve

from nsearch.engine.kit import Kit
from nsearch.protocols import Heuristic, Successors


def meets_numpy_at_start(kit: Kit) -> bool:
    """Only such searches are widened from the outset, so that the others stay as fast."""
    if "numpy" not in sys.modules:
        return False
    problem, heuristic, start = kit.problem, kit.heuristic, kit.problem.starts[0]
    with suppress(Exception):  # The search will meet the same error, and explain it.
        return any(from_numpy(cost) for _, _, cost in problem.successors(start)) or (
            heuristic is not None and not problem.trusts(heuristic) and from_numpy(heuristic(start))
        )
    return False


def widen_numbers(kit: Kit) -> None:
    problem, back = kit.problem, kit.problem.predecessors
    kit.problem = evolve(
        problem,
        successors=_wide_moves(problem.successors),
        predecessors=_wide_moves(back) if back else None,
    )
    if kit.heuristic is not None and not problem.trusts(kit.heuristic):
        kit.heuristic = _wide_heuristic(kit.heuristic)


def _wide_moves(moves: Successors) -> Successors:
    def wide_moves(state: Any) -> Iterator[tuple[Any, Any, float]]:
        for move, other, cost in moves(state):
            yield move, other, cost if type(cost) is int else _widened(cost)

    return wide_moves


def _wide_heuristic(heuristic: Heuristic) -> Heuristic:
    return lambda state: _widened(heuristic(state))


def _widened(number: Any) -> Any:
    return number.item() if from_numpy(number) else number


def from_numpy(number: object) -> bool:
    return type(number).__module__ == "numpy"
