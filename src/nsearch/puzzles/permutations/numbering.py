"""Ranks for arrangements, which let a search keep a bit for each state."""

from functools import reduce

from nsearch.puzzles.permutations.goals import Relabelling
from nsearch.puzzles.permutations.patterns.choosing import Pattern, whole_pattern


def rank(colours: bytes, goal: Relabelling, labels: int) -> int:
    """`goal` is the puzzle's own, and `labels` counts its colours."""
    if pattern := _pattern(colours, goal):
        located = goal.locate(colours)
        return pattern.ranker.rank([located[piece] for piece in pattern.pieces])
    return reduce(lambda number, colour: number * labels + colour, colours, 0)


def rank_count(colours: bytes, goal: Relabelling, labels: int) -> int:
    pattern = _pattern(colours, goal)
    return pattern.ranker.count if pattern else labels ** len(colours)


def _pattern(colours: bytes, goal: Relabelling) -> Pattern | None:
    """Dense ranks cover the goal's part of the space. Elsewhere the colours are read as digits."""
    return None if goal.why_unreachable(colours) else whole_pattern(goal.goals)
