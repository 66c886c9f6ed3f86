"""The orders in which best-first search can expand nodes. A lower priority comes first."""

from collections.abc import Callable
from operator import add
from typing import Protocol

from attrs import frozen


class Order(Protocol):
    def priority(self, g: float, h: float, /) -> float: ...


@frozen
class Sum:
    """g + h."""

    priority = staticmethod(add)


@frozen
class Weighted:
    g_weight: float
    h_weight: float

    def priority(self, g: float, h: float) -> float:
        return self.g_weight * g + self.h_weight * h


@frozen
class ByFunction:
    priority: Callable[[float, float], float]


SUM = Sum()


def weighted_sum(weight: float) -> Order:
    return SUM if weight == 1 else Weighted(1, weight)
