"""An arrangement as its heuristic and its packed form see it. `Arrangement` is built on those."""

from typing import Protocol, Self

from nsearch.puzzles.permutations.frame import Frame


class Position(Protocol):
    @property
    def looks(self) -> bytes: ...

    @property
    def frame(self) -> Frame: ...

    def with_looks(self, looks: bytes) -> Self: ...
