"""A goal in which some cells do not matter, or may hold any of several pieces."""

import re
from collections.abc import Hashable, Iterable, Sequence
from operator import contains
from typing import Any

from attrs import frozen

from nsearch.puzzles.permutations.goals import Allowed, Relabelling, for_pattern

CELL = re.compile(r"\[[^\]]*\]|\S")


@frozen(repr=False)
class GoalPattern:
    """A goal for `solve`, from `PermutationPuzzle.pattern`. Call it to test a state.

    >>> from nsearch.puzzles import topspin
    >>> ring = topspin(5)
    >>> ring.pattern([0, 1, ".", ".", "."])(ring.state([0, 1, 4, 2, 3]))
    True
    """

    labels: tuple[Hashable, ...]
    allowed: Allowed

    @classmethod
    def read(
        cls, cells: Iterable[Any], ignore: Hashable, labels: tuple[Hashable, ...], size: int
    ) -> "GoalPattern":
        if ignore in labels:
            raise ValueError(f"{ignore!r} is one of the pieces; pass another value as ignore=")
        if isinstance(cells, str) and not (len(cells) == size and set(cells) <= {*labels, ignore}):
            cells = [set(cell[1:-1]) if cell[1:] else cell for cell in CELL.findall(cells)]
        if len(cells := tuple(cells)) != size:
            raise ValueError(f"the puzzle has {size} cells, and the pattern has {len(cells)}")
        choices = (labels if cell == ignore else _choices(cell, labels) for cell in cells)
        return cls(labels, tuple(frozenset(map(labels.index, each)) for each in choices))

    def __call__(self, state: Any) -> bool:
        puzzle = getattr(state, "puzzle", None)
        if puzzle is None or (puzzle.labels, len(state.colours)) != (
            self.labels,
            len(self.allowed),
        ):
            raise TypeError(f"the pattern was made for another puzzle than that of {state!r}")
        return all(map(contains, self.allowed, state.colours))

    def relabelling(self, start: Any) -> Relabelling | None:
        """Return None if too many states match to list them."""
        usual = start.puzzle.goal
        sample = usual if usual.relabelling.has_same_pieces(start.colours) else start
        return for_pattern(start.puzzle.group, self.allowed, sample.colours)

    def __repr__(self) -> str:
        count = sum(len(each) < len(self.labels) for each in self.allowed)
        return f"<GoalPattern in which {count} of {len(self.allowed)} cells matter>"


def _choices(cell: Any, labels: tuple[Hashable, ...]) -> Sequence[Hashable]:
    choices = list(cell) if cell not in labels and isinstance(cell, set | frozenset) else [cell]
    for label in choices:
        if label not in labels:
            raise ValueError(f"the pattern has {label!r}, which is no piece and is not ignore=")
    return choices
