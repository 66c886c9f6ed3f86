"""Chooses the bound of each iteration of a deepening search."""

from math import inf

from attrs import define

SLOW_ITERATIONS = 8  # After so many that did not double the work, the bound takes strides.


@define
class BoundSchedule:
    """The textbook's next bound is the lowest g + h that the last iteration turned away.

    Where that adds only a few nodes each time, as with real costs, this strides past it, so that
    the work doubles. A stride may be far too long, so it gets a budget of expansions, and is
    shortened if the budget runs out.
    """

    proved: float  # No solution costs less.
    stride: float = 0
    least_stride: float = 0
    work: int = 0
    slow_iterations: int = 0

    @property
    def bound(self) -> float:
        # A stride that is a float could round a very large whole bound down.
        return max(self.proved, self.proved + self.stride)

    @property
    def budget(self) -> float:
        return 8 * self.work + 64 if self.stride else inf

    def advance(self, lowest_refused: float, work: int) -> None:
        if work < 2 * self.work and lowest_refused < inf:
            self.slow_iterations += 1
            if self.slow_iterations >= SLOW_ITERATIONS:
                self.least_stride = lowest_refused - self.bound
                self.stride = max(2 * self.stride, self.least_stride)
        self.proved, self.work = lowest_refused, work

    def retreat(self) -> None:
        self.stride = self.stride / 4 if self.stride > 4 * self.least_stride else 0
