"""Breadth-first search from both ends, which solves an easy state with nothing prepared."""

from collections.abc import Sequence
from typing import Self

from attrs import Factory, define

from nsearch.puzzles.permutations.goals import Allowed
from nsearch.puzzles.permutations.group import Group
from nsearch.puzzles.permutations.moves import inverse, padded

COMPARED_AT_ONCE = 200


@define
class _Side:
    moves: list[bytes]  # Each lists where the cells' pieces come from.
    reached: dict[bytes, int]  # A state's depth times the number of moves, plus its last move.
    layer: list[bytes]  # The deepest that is whole, in the order of the first routes to them.
    depth: int = 0
    expanded: int = 0  # Of that layer.
    next_layer: list[bytes] = Factory(list)

    def expand(self, most: int) -> int:
        reached, reach = self.reached, self.next_layer.append
        moves = list(enumerate(self.moves, (self.depth + 1) * len(self.moves)))
        parents = self.layer[self.expanded : self.expanded + most]
        for table in map(padded, parents):
            for label, move in moves:
                if (child := move.translate(table)) not in reached:
                    reached[child] = label
                    reach(child)
        self.expanded += len(parents)
        if self.expanded == len(self.layer):
            self.layer, self.next_layer = self.next_layer, []
            self.depth, self.expanded = self.depth + 1, 0
        return len(parents)


@define
class Bidirectional:
    forward: _Side
    backward: _Side
    have_met: bool = False

    @classmethod
    def between(cls, group: Group, starts: Sequence[bytes], ends: Sequence[bytes]) -> Self:
        """No start may be one of the ends."""
        sources = [inverse(move)[: group.size] for move in group.moves]
        targets = [move[: group.size] for move in group.moves]
        forward = _Side(sources, dict.fromkeys(starts, 0), list(starts))
        return cls(forward, _Side(targets, dict.fromkeys(ends, 0), list(ends)))

    @property
    def depth(self) -> int:
        return self.forward.depth + self.backward.depth

    @property
    def lower_bound(self) -> int:
        return self.depth + 1

    @property
    def stored(self) -> int:
        return len(self.forward.reached) + len(self.backward.reached)

    @property
    def is_exhausted(self) -> bool:
        return not (self.forward.layer and self.backward.layer)

    def advance(self, most: int) -> int:
        """Expand up to so many states of the narrower side, and return how many that was."""
        side, depth = min(self.backward, self.forward, key=lambda side: len(side.layer)), self.depth
        count = side.expand(most)
        if self.depth > depth:
            self.compare_sides(side)
        return count

    def compare_sides(self, deepened: _Side) -> None:
        other = self.backward if deepened is self.forward else self.forward
        self.have_met = not other.reached.keys().isdisjoint(deepened.layer)

    def is_at(self, depth: int, state: bytes) -> bool:
        """Tell whether a state is so many moves from the end, given that it is no fewer."""
        return self.backward.reached.get(state, -1) // len(self.backward.moves) == depth

    def route(self) -> list[int]:
        """Return the numbers of the moves, once the sides have met."""
        forward, backward = self.forward, self.backward
        state = meeting = self.meeting()
        route = []
        for _ in range(forward.depth):
            route.append(forward.reached[state] % len(forward.moves))
            state = backward.moves[route[-1]].translate(padded(state))
        route.reverse()
        for depth in reversed(range(backward.depth)):
            children = [move.translate(padded(meeting)) for move in forward.moves]
            meeting = next(child for child in children if self.is_at(depth, child))
            route.append(children.index(meeting))
        return route

    def meeting(self) -> bytes:
        return next(filter(self.backward.reached.__contains__, self.forward.layer))


@define
class ToPattern(Bidirectional):
    """The backward side moves a pattern about. Its "states" give the number of each cell's rule."""

    rules: list[frozenset[int]] = Factory(list)
    # For each depth, cell and colour: a bit for each pattern that allows that colour there.
    indexes: list[list[list[int]]] = Factory(list)
    compared: int = 0  # The states of the forward layer that match no pattern of the last index.

    @classmethod
    def of(cls, group: Group, starts: Sequence[bytes], allowed: Allowed) -> Self:
        rules = list(dict.fromkeys(allowed))
        search = cls.between(group, starts, [bytes(map(rules.index, allowed))])
        search.rules = rules
        search.compare_sides(search.backward)
        return search

    @property
    def lower_bound(self) -> int:
        return self.depth + (self.compared == len(self.forward.layer))

    def advance(self, most: int) -> int:
        if self.compared == len(self.forward.layer):
            return super().advance(most)
        for state in self.forward.layer[self.compared : self.compared + COMPARED_AT_ONCE]:
            if self.is_at(self.backward.depth, state):
                self.have_met = True
                break
            self.compared += 1
        return 0

    def compare_sides(self, deepened: _Side) -> None:
        self.compared = 0
        if deepened is self.backward and deepened.layer:
            size, joined = len(deepened.layer[0]), b"".join(deepened.layer)
            digits = [
                padded(b"01"[colour in rule] for rule in self.rules)
                for colour in range(max(self.forward.layer[0]) + 1)
            ]
            columns = (joined[cell::size] for cell in range(size))
            self.indexes.append([_bits_by_colour(column, digits) for column in columns])

    def is_at(self, depth: int, state: bytes) -> bool:
        matching = -1
        for by_colour, colour in zip(self.indexes[depth], state, strict=True):
            if not (matching := matching & by_colour[colour]):
                return False
        return True

    def meeting(self) -> bytes:
        return self.forward.layer[self.compared]


def _bits_by_colour(column: bytes, digits: list[bytes]) -> list[int]:
    bits = {table: int(column.translate(table), 2) for table in set(digits)}
    return [bits[table] for table in digits]
