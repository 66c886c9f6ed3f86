"""Reads numpy's scalars as Python's numbers, since a sum of `uint8` costs would wrap round."""

import sys
from contextlib import suppress
from typing import Any

from attrs import evolve

from nsearch.engine.kit import Kit
from nsearch.protocols import Heuristic, Successors


def widen_numbers(kit: Kit) -> None:
    """Wrap the functions that give numpy's scalars at the start. The others stay as fast."""
    if "numpy" not in sys.modules:
        return
    problem, start = kit.problem, kit.problem.starts[0]
    with suppress(Exception):  # The search will meet the same error, and explain it.
        if any(_from_numpy(cost) for _, _, cost in problem.successors(start)):
            forward, back = problem.successors, problem.predecessors
            kit.problem = evolve(
                problem,
                successors=_wide_moves(forward),
                predecessors=_wide_moves(back) if back else None,
            )
        heuristic = kit.heuristic
        if heuristic and not problem.trusts(heuristic) and _from_numpy(heuristic(start)):
            kit.heuristic = _wide_heuristic(heuristic)


def _wide_moves(moves: Successors) -> Successors:
    return lambda state: [(move, other, _widened(cost)) for move, other, cost in moves(state)]


def _wide_heuristic(heuristic: Heuristic) -> Heuristic:
    return lambda state: _widened(heuristic(state))


def _widened(number: Any) -> Any:
    return number.item() if _from_numpy(number) else number


def _from_numpy(number: object) -> bool:
    return type(number).__module__ == "numpy"
