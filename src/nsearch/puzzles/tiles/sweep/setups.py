"""Decides which tables a search uses: small ones at first, large ones once it has earned them."""

import os
from functools import lru_cache
from math import comb

from attrs import define, frozen

from nsearch.errors import unknown_name
from nsearch.meter import Meter
from nsearch.patterns.store import is_stored
from nsearch.patterns.tiles.layouts import block_size
from nsearch.patterns.tiles.lookup import table_name
from nsearch.patterns.tiles.partitions import Pattern, Size, pattern_of, views
from nsearch.puzzles.tiles.board import Board
from nsearch.puzzles.tiles.heuristics import PATTERNS
from nsearch.workers import count_cores

SETTING = "NSEARCH_LARGE_TABLES"
BUILD_SECONDS_PER_ENTRY = 4e-9  # On one core.
BUILD_BITS_PER_ENTRY = 3


@frozen(cache_hash=True)
class Setup:
    """All that a worker needs to know to take up a piece of a search."""

    goal: Board
    heuristic: str
    size: Size

    @property
    def pruning_length(self) -> int:
        """A longer automaton takes longer to build, which only long searches repay."""
        if self.size == "small" and self.heuristic == PATTERNS:
            return 10
        return 14 if 9 < len(self.goal.tiles) <= 16 else 12

    def patterns(self) -> set[Pattern]:
        shape, blank = self.goal.shape, self.goal.blank
        groups = (group for view in views(shape, blank, self.size) for group in view)
        return {pattern_of(group, shape, blank)[0] for group in groups}


@define
class Account:
    """The setup in use for a goal and heuristic, and the time spent towards a better one."""

    setup: Setup
    better: Setup | None = None
    seconds: float = 0

    def spend(self, seconds: float, meter: Meter) -> None:
        """Move to the large tables once searching without them has cost as much as they would."""
        self.seconds += seconds
        if self.better is not None and self.seconds >= self._price:
            self._consider(self.better, meter)

    _price: float = 0  # What the large tables cost, as last reckoned.

    def _consider(self, better: Setup, meter: Meter) -> None:
        missing = [_entries(p) for p in better.patterns() if not is_stored(table_name(p, False))]
        self._price = sum(missing) * BUILD_SECONDS_PER_ENTRY / count_cores()
        if missing and not (
            self.seconds >= self._price
            and _may_build_unasked()
            and meter.timeout - meter.seconds > 2 * self._price
        ):
            self._price = max(self._price, 1.1 * self.seconds)
        elif meter.can_hold(memory_needed(better)):
            self.upgrade()
        else:
            self._price = self.seconds + 1

    def upgrade(self) -> None:
        self.setup, self.better = self.better or self.setup, None


@lru_cache(maxsize=256)
def account(goal: Board, heuristic: str) -> Account:
    small, large = Setup(goal, heuristic, "small"), Setup(goal, heuristic, "large")
    worth_having = heuristic == PATTERNS and 1 not in goal.shape and len(goal.tiles) > 10
    return Account(small, large if worth_having else None)


def memory_needed(setup: Setup) -> int:
    """Return the bytes that a setup's tables take at the peak of building or loading them."""
    entries = {pattern: _entries(pattern) for pattern in setup.patterns()}
    missing = [n for pattern, n in entries.items() if not is_stored(table_name(pattern, False))]
    return (sum(entries.values()) + BUILD_BITS_PER_ENTRY * max(missing, default=0)) // 8


def _entries(pattern: Pattern) -> int:
    """Estimate a table's length. Crowded and narrow boards fall into more regions."""
    cells, tiles = pattern.shape[0] * pattern.shape[1], len(pattern.homes)
    regions = 1 + 3 * tiles**2 / (cells * pattern.shape[1] ** 1.5)
    return int(comb(cells, tiles) * regions * block_size(tiles))


def _may_build_unasked() -> bool:
    setting = os.environ.get(SETTING, "").strip().lower() or "auto"
    if setting not in ("auto", "never"):
        raise ValueError(unknown_name(SETTING, setting, ("auto", "never")))
    return setting == "auto"
