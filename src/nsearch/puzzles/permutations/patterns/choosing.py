"""Chooses the pieces that each table follows, within a budget of one byte an entry."""

from functools import lru_cache
from math import inf, prod

from attrs import frozen

from nsearch.puzzles.permutations.chain import Chain
from nsearch.puzzles.permutations.goals import Goals, Kinds
from nsearch.puzzles.permutations.group import Group, finished
from nsearch.puzzles.permutations.moves import IDENTITY, Permutation
from nsearch.puzzles.permutations.patterns.ranking import MOST_MASKED_CELLS, Placings, Sifted
from nsearch.runtime.meter import Meter

MOST_TABLES = 4


@frozen(eq=False)
class Pattern:
    kinds: Kinds
    ranker: Sifted | Placings
    settled: frozenset[int]  # The pieces that are home whenever the pattern's are.

    @property
    def pieces(self) -> list[int]:
        return [piece for kind in self.kinds for piece in kind]


@lru_cache(maxsize=16)
def whole_pattern(goals: Goals) -> Pattern | None:
    """Return a pattern that tells all arrangements apart, if they can be numbered."""
    if goals.are_distinct:
        return _of_distinct(goals.group, goals.group.chain, inf) if goals.group.is_small else None
    return _of_alike(goals.group, goals.kinds, inf, frozenset())


def choose_patterns(goals: Goals, memory: int, meter: Meter) -> list[Pattern]:
    """Share the memory among as few tables as will, with their symmetries, see every piece."""
    for count in range(1, MOST_TABLES + 1):
        patterns, seen = list[Pattern](), frozenset[int]()
        while len(patterns) < count:
            pattern = _largest_pattern(goals, memory // count, seen, meter)
            if pattern is None or pattern.settled <= seen:
                return patterns
            patterns.append(pattern)
            seen |= {view[at] for view in views_of(goals, pattern) for at in pattern.settled}
            if len(seen) == goals.group.size:
                return patterns
    return patterns


def views_of(goals: Goals, pattern: Pattern) -> list[Permutation]:
    """Return the symmetries under which one table serves different sets of pieces."""
    if not goals.are_distinct or len(pattern.settled) == goals.group.size:
        return [IDENTITY]
    views: dict[frozenset[int], Permutation] = {}
    for symmetry in goals.group.symmetries:
        views.setdefault(frozenset(symmetry[piece] for piece in pattern.settled), symmetry)
    return list(views.values())


def _largest_pattern(goals: Goals, room: int, seen: frozenset[int], meter: Meter) -> Pattern | None:
    group = goals.group
    if not goals.are_distinct:
        return _of_alike(group, goals.kinds, room, seen)
    chain = group.chain_from(seen, meter) if seen else finished(group.build_chain(), meter)
    return _of_distinct(group, chain, room)


def _of_distinct(group: Group, chain: Chain, room: float) -> Pattern | None:
    levels = list(chain.levels)
    while (count := prod(len(level.transversal) for level in levels)) > room:
        if len(levels) <= 1:
            return None
        levels.pop()
    kinds = tuple((level.base,) for level in levels)
    still_free = [way for level in chain.levels[len(levels) :] for way in level.generators]
    settled = frozenset(c for c in range(group.size) if all(way[c] == c for way in still_free))
    # `Placings` is the faster, and as dense where the moves can put the pieces anywhere.
    if group.size <= MOST_MASKED_CELLS and Placings.count_for(group, kinds) == count:
        return Pattern(kinds, Placings.of(group, kinds), settled)
    return Pattern(kinds, Sifted.of(group.size, levels), settled)


def _of_alike(group: Group, kinds: Kinds, room: float, seen: frozenset[int]) -> Pattern | None:
    if group.size > MOST_MASKED_CELLS:
        return None
    chosen: Kinds = ()
    for kind in sorted(kinds, key=lambda kind: (kind[0] in seen, group.orbits[kind[0]])):
        if Placings.count_for(group, (*chosen, kind)) <= room:
            chosen += (kind,)
    settled = frozenset(piece for kind in chosen for piece in kind)
    return Pattern(chosen, Placings.of(group, chosen), settled) if chosen else None
