"""Decides which tables a search uses: small ones at first, large ones once it has earned them."""

import os
from contextlib import suppress
from functools import lru_cache
from math import comb, inf

from attrs import define, frozen

from nsearch.errors import unknown_name
from nsearch.puzzles.tiles.batched.pruning import automaton, automaton_name
from nsearch.puzzles.tiles.heuristics import MAX_TABLE_CELLS, PATTERNS
from nsearch.puzzles.tiles.patterns.layouts import block_size
from nsearch.puzzles.tiles.patterns.lookup import make_lookups, table_name
from nsearch.puzzles.tiles.patterns.partitions import Pattern, Size, pattern_of, views
from nsearch.puzzles.tiles.position import Position
from nsearch.runtime.meter import Meter
from nsearch.runtime.table_files import is_stored
from nsearch.runtime.workers import count_cores

SETTING = "NSEARCH_LARGE_TABLES"
BUILD_SECONDS_PER_ENTRY = 6e-9  # On one core.
BUILD_SECONDS_PER_BLOCK = 2e-6  # On any number of cores.
BUILD_BITS_PER_ENTRY = 3
BUILD_BYTES_PER_BLOCK = 1000
SHORT_PRUNING = 10
WIDE_BOARD_PRUNING = 6  # Half the shortest cycle: enough to prune it, and quick to build.
LONG_PRUNING_SECONDS = 0.7
LONG_PRUNING_BYTES_PER_CELL = 16 << 20


@frozen(cache_hash=True)
class Setup:
    """All that a worker needs to know to take up a piece of a search."""

    goal: Position
    heuristic: str
    size: Size

    @property
    def pruning_length(self) -> int:
        """A longer automaton takes longer to build, which only long searches repay."""
        if len(self.goal.tiles) > MAX_TABLE_CELLS:
            return WIDE_BOARD_PRUNING
        if self.size == "small":
            return SHORT_PRUNING
        return 14 if 9 < len(self.goal.tiles) <= 16 else 12

    def patterns(self) -> set[Pattern]:
        if self.heuristic != PATTERNS:
            return set()
        shape, blank = self.goal.shape, self.goal.blank
        groups = (group for view in views(shape, blank, self.size) for group in view)
        return {pattern_of(group, shape, blank)[0] for group in groups}

    def missing(self, meter: Meter) -> list[Pattern]:
        return [each for each in self.patterns() if not is_stored(table_name(each, False), meter)]

    def lacks_pruning(self, meter: Meter) -> bool:
        return not is_stored(automaton_name(self.goal.shape, self.pruning_length), meter)

    def load(self, meter: Meter) -> None:
        goal = self.goal
        automaton(goal.shape, self.pruning_length, meter)
        if self.heuristic == PATTERNS:
            make_lookups(goal.tiles, goal.shape, self.size, meter, whole_distances=False)


@define
class Account:
    """The setup in use for a goal and heuristic, and the time spent towards a better one."""

    setup: Setup
    better: Setup | None = None
    seconds: float = 0
    _price: float = 0  # What the large tables cost, as last reckoned.

    def spend(self, seconds: float, meter: Meter) -> None:
        """Move to the large tables once searching without them has cost as much as they would.

        These seconds count from the next call, since the search that spent them may be over.
        """
        if self.better is not None and self.seconds >= self._price:
            self._consider(self.better, meter)
        self.seconds += seconds

    def _consider(self, better: Setup, meter: Meter) -> None:
        price = 0.0
        with suppress(MemoryError):
            missing = better.missing(meter)
            price = sum(map(_build_seconds, missing))
            price += LONG_PRUNING_SECONDS * better.lacks_pruning(meter)
            if (
                self.seconds >= price
                and meter.timeout - meter.seconds > 2 * price
                and (not missing or _may_build_unasked())
                and meter.can_hold(memory_needed(better, meter))
            ):
                self._buy(price, meter)
        self._price = max(price, 1.1 * self.seconds)

    def _buy(self, price: float, meter: Meter) -> None:
        """Other threads keep to the small tables meanwhile. A build cut short is earned anew."""
        self._price = inf
        try:
            self.upgrade(meter)
        finally:
            self.seconds, self._price = 0, price

    def upgrade(self, meter: Meter) -> None:
        """No search is sent to the large tables until they are there."""
        if (better := self.better) is not None:
            better.load(meter)
            self.setup, self.better = better, None


@lru_cache(maxsize=256)
def account(goal: Position, heuristic: str) -> Account:
    _may_build_unasked()  # A wrong setting is an error at once, not deep in a long search.
    small, large = Setup(goal, heuristic, "small"), Setup(goal, heuristic, "large")
    worth_having = 1 not in goal.shape and 10 < len(goal.tiles) <= MAX_TABLE_CELLS
    return Account(small, large if worth_having else None)


def memory_needed(setup: Setup, meter: Meter) -> int:
    """Return the bytes that a setup's tables take at the peak of building or loading them."""
    held = sum(map(_entries, setup.patterns())) // 8
    builds = list(map(_build_bytes, setup.missing(meter)))
    if setup.size == "large" and setup.lacks_pruning(meter):
        builds.append(LONG_PRUNING_BYTES_PER_CELL * len(setup.goal.tiles))
    return held + max(builds, default=0)


def _build_bytes(pattern: Pattern) -> int:
    return _entries(pattern) * BUILD_BITS_PER_ENTRY // 8 + _blocks(pattern) * BUILD_BYTES_PER_BLOCK


def _build_seconds(pattern: Pattern) -> float:
    shared = _entries(pattern) * BUILD_SECONDS_PER_ENTRY / count_cores()
    return shared + _blocks(pattern) * BUILD_SECONDS_PER_BLOCK


def _entries(pattern: Pattern) -> int:
    return _blocks(pattern) * block_size(len(pattern.homes))


def _blocks(pattern: Pattern) -> int:
    """Estimate from above. Crowded and narrow boards fall into more regions."""
    cells, tiles = pattern.shape[0] * pattern.shape[1], len(pattern.homes)
    regions = 1 + 3.7 * tiles**2 / (cells * pattern.shape[1] ** 1.5)
    return int(comb(cells, tiles) * regions)


def _may_build_unasked() -> bool:
    setting = os.environ.get(SETTING, "").strip().lower() or "auto"
    if setting not in ("auto", "never"):
        raise ValueError(unknown_name(SETTING, setting, ("auto", "never")))
    return setting == "auto"
