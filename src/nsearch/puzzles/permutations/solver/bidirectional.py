"""Breadth-first search from both ends, which solves an easy state with nothing prepared."""

from attrs import Factory, define

from nsearch.puzzles.permutations.goals import Goals
from nsearch.puzzles.permutations.moves import inverse, padded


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
    have_met: bool

    @classmethod
    def between(cls, start: bytes, goals: Goals) -> "Bidirectional":
        moves, size, ends = goals.group.moves, goals.group.size, list(goals.states)
        forward = _Side([inverse(move)[:size] for move in moves], {start: 0}, [start])
        backward = _Side([move[:size] for move in moves], dict.fromkeys(ends, 0), ends)
        return cls(forward, backward, start in ends)

    @property
    def depth(self) -> int:
        """The length of the route once the sides have met. Until then, every route is longer."""
        return self.forward.depth + self.backward.depth

    @property
    def stored(self) -> int:
        return len(self.forward.reached) + len(self.backward.reached)

    @property
    def narrower(self) -> _Side:
        return min(self.backward, self.forward, key=lambda side: len(side.layer))

    def expand(self, most: int) -> int:
        """Expand up to so many states of the narrower side, and return how many that was."""
        side, depth = self.narrower, self.depth
        count = side.expand(most)
        if self.depth > depth:
            other = self.backward if side is self.forward else self.forward
            self.have_met = not other.reached.keys().isdisjoint(side.layer)
        return count

    def route(self) -> list[int]:
        """Return the numbers of the moves, once the sides have met."""
        forward, backward, count = self.forward, self.backward, len(self.forward.moves)
        state = meeting = next(filter(backward.reached.__contains__, forward.layer))
        route = []
        for _ in range(forward.depth):
            route.append(forward.reached[state] % count)
            state = backward.moves[route[-1]].translate(padded(state))
        route.reverse()
        for depth in reversed(range(backward.depth)):
            children = [move.translate(padded(meeting)) for move in forward.moves]
            route.append(
                [backward.reached.get(each, -1) // count for each in children].index(depth)
            )
            meeting = children[route[-1]]
        return route
