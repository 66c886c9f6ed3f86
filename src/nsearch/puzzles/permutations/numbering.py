"""Ranks for arrangements, which let a search keep a bit for each state."""

from functools import reduce

from nsearch.puzzles.permutations.patterns.choosing import Pattern, whole_pattern
from nsearch.puzzles.permutations.puzzle import Arrangement


def rank(state: Arrangement) -> int:
    if pattern := _pattern(state):
        located = state.puzzle.goal.frame.locate(state.looks)
        assert located is not None
        return pattern.ranker.rank([located[piece] for piece in pattern.pieces])
    return reduce(lambda number, look: number * len(state.puzzle.labels) + look, state.looks, 0)


def rank_count(state: Arrangement) -> int:
    pattern = _pattern(state)
    return pattern.ranker.count if pattern else len(state.puzzle.labels) ** len(state.looks)


def _pattern(state: Arrangement) -> Pattern | None:
    """Dense ranks cover the goal's part of the space. Elsewhere the looks are read as digits."""
    frame = state.puzzle.goal.frame
    return None if frame.why_unreachable(state.looks) else whole_pattern(frame.group, frame.kinds)
