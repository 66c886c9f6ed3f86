"""Goals in a standard form, so that those which differ only in their colours share tables."""

from functools import cached_property, lru_cache
from itertools import count, groupby
from typing import TypeAlias

from attrs import define, frozen

from nsearch.puzzles.permutations.group import Group
from nsearch.puzzles.permutations.moves import IDENTITY, Permutation, padded

Allowed: TypeAlias = tuple[frozenset[int], ...]
"""The colours that each cell may hold."""

Kinds: TypeAlias = tuple[tuple[int, ...], ...]

OFF_TRACK = "some piece would have to leave its track, or the pieces that it travels with"
NO_PERMUTATION = "no sequence of the moves makes the permutation that is needed"
MOST_GOALS = 5_000
MOST_LISTING_STEPS = 60_000


@frozen(cache_hash=True)
class Goals:
    """The states at which a route may end.

    A state has a byte for each cell: the kind of the piece there. Pieces are of one kind if the
    goal does not tell them apart, and a kind is named for its first cell in the first goal.
    """

    group: Group
    states: tuple[bytes, ...]

    @property
    def are_distinct(self) -> bool:
        return self.states == (IDENTITY[: self.group.size],)

    @cached_property
    def kinds(self) -> Kinds:
        """The home cells of the pieces of each kind."""
        goal = self.states[0]
        homes = sorted(range(len(goal)), key=goal.__getitem__)
        return tuple(tuple(alike) for _, alike in groupby(homes, goal.__getitem__))

    @property
    def fewest_kinds(self) -> Kinds:
        """Pieces whose cells are enough to tell states apart."""
        if self.are_distinct:
            return tuple((level.base,) for level in self.group.chain.levels)
        return self.kinds


@define(eq=False)
class Relabelling:
    """Turns a puzzle's colours into the kinds of some goals."""

    goals: Goals
    kinds: dict[bytes, int]  # For each signature.
    _last: tuple[bytes, bytes] = (b"", b"")

    def state(self, colours: bytes) -> bytes:
        if (last := self._last)[0] is not colours:  # A search asks about its start several times.
            state = bytes(map(self.kinds.__getitem__, self.goals.group.signatures(colours)))
            last = self._last = colours, state
        return last[1]

    def has_same_pieces(self, colours: bytes) -> bool:
        return self._state_if_possible(colours) is not None

    def locate(self, colours: bytes) -> Permutation:
        """Return the cell of each piece. Of like pieces, lower homes go with lower cells."""
        state, cells = self._state_if_possible(colours), range(len(colours))
        if state is None:
            raise ValueError(OFF_TRACK)
        homes = sorted(cells, key=self.goals.states[0].__getitem__)
        return bytes.maketrans(bytes(homes), bytes(sorted(cells, key=state.__getitem__)))

    def why_unreachable(self, colours: bytes, *, at_any_cost: bool = False) -> str | None:
        """Unless asked to, this leaves out what would take long to find."""
        state, group = self._state_if_possible(colours), self.goals.group
        if state is None:
            return OFF_TRACK
        can_tell = self.goals.are_distinct and (at_any_cost or group.is_small)
        return NO_PERMUTATION if can_tell and not group.chain.holds(padded(state)) else None

    def _state_if_possible(self, colours: bytes) -> bytes | None:
        try:
            state = self.state(colours)
        except KeyError:
            return None
        return state if sorted(state) == sorted(self.goals.states[0]) else None


@lru_cache(maxsize=64)
def for_state(group: Group, goal: bytes) -> Relabelling:
    signatures = group.signatures(goal)
    kinds = {signature: cell for cell, signature in reversed(list(enumerate(signatures)))}
    return Relabelling(Goals(group, (bytes(map(kinds.__getitem__, signatures)),)), kinds)


@lru_cache(maxsize=64)
def for_pattern(group: Group, allowed: Allowed, sample: bytes) -> Relabelling | None:
    """List the states that match a pattern, or return None if there are too many.

    `sample` is any state with the pieces to be placed. A piece is named for its cell there.
    """
    fits = _without_pieces_needed_elsewhere(_fitting_pieces(group, allowed, sample))
    homes = [tuple(fit >> piece & 1 for fit in fits) for piece in range(group.size)]
    kinds = bytes(map(homes.index, homes))
    if (states := _placings(group, fits, kinds)) is None:
        return None
    names = padded(states[0].index(kind) for kind in kinds) if states else IDENTITY
    goals = Goals(group, tuple(state.translate(names) for state in states))
    return Relabelling(goals, dict(zip(group.signatures(sample), names, strict=False)))


def _fitting_pieces(group: Group, allowed: Allowed, sample: bytes) -> list[int]:
    """For each cell, a bit for each piece that may be there, given those that travel with it."""
    signatures, colours = group.signatures(sample), set(sample)
    fits = []
    for orbit, block in group.blocks:
        rules = [(at, allowed[cell]) for at, cell in enumerate(block, 1) if colours - allowed[cell]]
        fits.append(
            sum(
                1 << piece
                for piece, signature in enumerate(signatures)
                if signature.startswith(orbit) and all(signature[at] in rule for at, rule in rules)
            )
        )
    return fits


def _without_pieces_needed_elsewhere(fits: list[int]) -> list[int]:
    """Where n cells can hold only some n pieces, no other cell can hold those (Hall)."""
    while True:
        narrowed = fits
        for pieces in set(fits):
            spare = pieces.bit_count() - sum(fit & ~pieces == 0 for fit in fits)
            if spare < 0:
                return [0] * len(fits)
            if spare == 0:
                pairs = zip(fits, narrowed, strict=True)
                narrowed = [left & ~pieces if fit & ~pieces else left for fit, left in pairs]
        if narrowed == fits:
            return fits
        fits = narrowed


def _placings(group: Group, fits: list[int], kinds: bytes) -> list[bytes] | None:
    """List each way to fill the cells with pieces that fit, or return None if that takes long."""
    rigid = group.rigid_sets
    cells = [cell for cell in range(group.size) if cell == min(rigid[cell])]
    cells.sort(key=lambda cell: fits[cell].bit_count())
    choices = [[kind for kind in sorted(set(kinds)) if fits[cell] >> kind & 1] for cell in cells]
    stock, state = [kinds.count(kind) for kind in range(group.size)], bytearray(group.size)
    states, steps = list[bytes](), count()

    def fill(done: int) -> bool:
        if done == len(cells):
            states.append(bytes(state))
            return len(states) <= MOST_GOALS
        for kind in filter(stock.__getitem__, choices[done]):
            used = rigid[kind].translate(padded(kinds))
            for place, each in zip(rigid[cells[done]], used, strict=True):
                state[place] = each
                stock[each] -= 1
            is_in_stock = min(map(stock.__getitem__, used)) >= 0
            if next(steps) > MOST_LISTING_STEPS or (is_in_stock and not fill(done + 1)):
                return False
            for each in used:
                stock[each] += 1
        return True

    return states if fill(0) else None
