"""An arrangement as the modules below it see it. `Arrangement` is built on those."""

from typing import Protocol, Self

from nsearch.puzzles.permutations.goals import Relabelling
from nsearch.puzzles.permutations.moves import inverse, padded


class Position(Protocol):
    @property
    def colours(self) -> bytes: ...

    @property
    def relabelling(self) -> Relabelling: ...

    def with_colours(self, colours: bytes) -> Self: ...


def placed(goal: Position, pieces: bytes, cells: bytes) -> Position:
    """Return the state with some pieces in these cells: all pieces, or the chain's bases."""
    group, cells = goal.relabelling.goals.group, cells[: len(pieces)]
    is_all = len(pieces) == group.size
    located = bytes.maketrans(pieces, cells) if is_all else group.chain.complete(cells)
    return goal.with_colours(inverse(located)[: group.size].translate(padded(goal.colours)))
