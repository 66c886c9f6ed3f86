"""Ranks for arrangements, which let a search keep a bit for each state."""

from functools import reduce

from nsearch.puzzles.permutations.frame import Frame
from nsearch.puzzles.permutations.patterns.choosing import Pattern, whole_pattern


def rank(looks: bytes, frame: Frame, labels: int) -> int:
    """`frame` is that of the puzzle's goal, and `labels` counts its distinct pieces."""
    if pattern := _pattern(looks, frame):
        located = frame.locate(looks)
        assert located is not None
        return pattern.ranker.rank([located[piece] for piece in pattern.pieces])
    return reduce(lambda number, look: number * labels + look, looks, 0)


def rank_count(looks: bytes, frame: Frame, labels: int) -> int:
    pattern = _pattern(looks, frame)
    return pattern.ranker.count if pattern else labels ** len(looks)


def _pattern(looks: bytes, frame: Frame) -> Pattern | None:
    """Dense ranks cover the goal's part of the space. Elsewhere the looks are read as digits."""
    return None if frame.why_unreachable(looks) else whole_pattern(frame.group, frame.kinds)
