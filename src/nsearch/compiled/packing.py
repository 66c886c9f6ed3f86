"""What a puzzle must say about itself for the engine's loops to search it compiled."""

from collections.abc import Callable
from contextlib import suppress
from math import inf
from typing import Any

import numpy as np

from nsearch.compiled.containers.path import PackedPath
from nsearch.engine.loops.base import Goal, Loop, Space
from nsearch.protocols import Heuristic, Node


class Packing:
    """A puzzle whose states are words, or tuples of words. The parts that it gives are compiled."""

    __slots__ = ()

    @property
    def state_type(self) -> np.dtype[Any]:
        raise NotImplementedError

    @property
    def branching(self) -> int:
        """No state has more successors."""
        raise NotImplementedError

    @property
    def stores_floats(self) -> bool:
        """Costs are added as floats,"""
        return False

    @property
    def whole_costs(self) -> bool:
        """though the puzzle's own may be integers."""
        return True

    @property
    def never_zero(self) -> bool:
        """No state packs to 0."""
        return False

    @property
    def highest_f(self) -> float:
        """No optimal search meets a higher g or f."""
        return inf

    def pack(self, state: Any) -> Any:
        raise NotImplementedError

    def unpack(self, packed: Any) -> Any:
        raise NotImplementedError

    def try_pack(self, value: Any) -> Any:
        """Return None for what does not fit. What is no state may be taken for one."""
        with suppress(TypeError, ValueError, AttributeError):
            return self.pack(value)
        return None

    def space(self, heuristic: Heuristic | None, *, backward: bool) -> Space:
        raise NotImplementedError

    def goal_test(self) -> Goal | None:
        """Return a goal test, if comparing packed states with the packed goals is not one."""
        return None

    def table(self, cost: str) -> Any:
        """Return a visited set that suits these states better than a hash table, if one does."""
        return None

    def path(self, start: Any) -> Any:
        """Return the part that holds the route of a depth-first search."""
        return PackedPath.of(self.state_type, start)

    def ranker(self) -> Any:
        """Return a part whose method `of` ranks a packed state."""
        raise NotImplementedError

    def incremental(self, space: Space, plain: Space) -> Space:
        """Wrap a loop's space, which wraps `plain`, to estimate children from their parent."""
        return space

    def run(self, kernel: Callable[..., Node | None], loop: Loop, *budget: int) -> Node | None:
        return kernel(loop, *budget)
