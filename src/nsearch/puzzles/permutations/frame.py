"""Arrangements as seen from a goal: each piece is named for its home cell there."""

from functools import cached_property, lru_cache
from itertools import groupby

from attrs import frozen

from nsearch.puzzles.permutations.group import Group
from nsearch.puzzles.permutations.moves import Permutation, inverse, padded

Kinds = tuple[tuple[int, ...], ...]


@frozen(eq=False)
class Frame:
    group: Group
    goal: bytes
    _homes: bytes  # In the order of their signatures,
    _signatures: list[bytes]  # which are these.

    @staticmethod
    @lru_cache(maxsize=64)
    def of(group: Group, goal: bytes) -> "Frame":
        return Frame(group, goal, *_sorted_cells(group, goal))

    @cached_property
    def kinds(self) -> Kinds:
        """The pieces, in sets that nothing tells apart."""
        signature = dict(zip(self._homes, self._signatures, strict=True))
        return tuple(sorted(tuple(alike) for _, alike in groupby(self._homes, signature.get)))

    @property
    def is_distinct(self) -> bool:
        return len(self.kinds) == self.group.size

    def locate(self, looks: bytes) -> Permutation | None:
        """Return the cell of each piece, or None if these are not the goal's pieces.

        Of pieces that are alike, the one with the lower home is taken to be in the lower cell.
        """
        cells, signatures = _sorted_cells(self.group, looks)
        return bytes.maketrans(self._homes, cells) if signatures == self._signatures else None

    def looks(self, located: Permutation) -> bytes:
        return inverse(located)[: self.group.size].translate(padded(self.goal))

    def why_unreachable(self, looks: bytes) -> str | None:
        located = self.locate(looks)
        if located is None:
            return "some piece would have to leave its track, or the pieces that it travels with"
        if self.is_distinct and not self.group.chain.holds(located):
            return "no sequence of the moves makes the permutation that is needed"
        return None


def _sorted_cells(group: Group, looks: bytes) -> tuple[bytes, list[bytes]]:
    signatures = group.signatures(looks)
    return bytes(sorted(range(group.size), key=signatures.__getitem__)), sorted(signatures)
