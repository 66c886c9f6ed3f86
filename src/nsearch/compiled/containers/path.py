"""The route of a compiled depth-first search."""

from typing import Any

from attrs import define

from nsearch.compiled.containers.columns import Column, Item, tuple_of
from nsearch.compiled.containers.vectors import LINK, Vector
from nsearch.primitives.bits import fingerprint
from nsearch.protocols import Node

STATE, CHAIN = 0, 1  # The fields of a step.
LEAST_CHAINS = 1 << 11


@define
class PackedPath:
    """A `CurrentPath` that removes nothing on going back, since how far is hard to predict.

    The steps that hash alike are chained, the shallowest first. `links` has the depth of the first
    in each chain, and then of the next after each step. A link counts only while the step that it
    names is on the route and in that chain.
    """

    steps: Vector
    links: Column
    previous: Any
    chains: int = LEAST_CHAINS
    unlinked: int = 0  # Steps that `settle` has yet to put in the new chains.

    @classmethod
    def of(cls, state_type: Item, start: Any) -> "PackedPath":
        return cls(Vector.of(tuple_of(state_type, LINK)), Column.zeros(LEAST_CHAINS, LINK), start)

    def reserve(self, extra: int) -> bool:
        self.steps.reserve(self.unlinked + extra + 1)
        if self.unlinked == 0 and len(self.steps) > self.chains:
            self.chains = 4 << len(self.steps).bit_length()
            self.links = Column.zeros(self.chains, LINK)
            self.unlinked, self.steps.size = len(self.steps), 0
        if len(self.links) < self.chains + len(self.steps.items):
            self.links.resize(self.chains + len(self.steps.items))
        return self.unlinked > 0

    def settle(self, budget: int) -> None:
        for _ in range(min(budget, self.unlinked)):
            self.extend(self.steps[len(self.steps)][STATE], len(self.steps))
            self.unlinked -= 1

    def extend(self, state: Any, depth: int) -> bool:
        steps, links = self.steps, self.links
        steps.size = depth
        link = chain = fingerprint(state) & self.chains - 1
        # The chain is tested first: it seldom matches, while the depth is a toss-up.
        while steps[links[link]][CHAIN] == chain and links[link] < depth:
            if steps[links[link]][STATE] == state:
                return False
            link = self.chains + links[link]
        links[link], links[self.chains + depth] = depth, depth + 1
        steps.append((state, chain))
        self.previous = steps[max(depth - 1, 0)][STATE]
        return True

    def route(self, node: Node) -> list[Any]:
        return [*(state for state, _ in self.steps.items[: node[2]]), node[0]]

    def __len__(self) -> int:
        return len(self.steps)
