"""Decides which tables a search uses: small ones at first, stronger ones as it earns them."""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from math import inf

from attrs import Factory, define, frozen

from nsearch.errors import unknown_name
from nsearch.puzzles.tiles.batched.pruning import automaton, automaton_name
from nsearch.puzzles.tiles.heuristics import MAX_TABLE_CELLS, PATTERNS
from nsearch.puzzles.tiles.patterns.catalogue import CATALOGUE_CELLS, catalogue
from nsearch.puzzles.tiles.patterns.lookup import Lookups, table_name
from nsearch.puzzles.tiles.patterns.partitions import (
    Cells,
    Partition,
    Pattern,
    Size,
    partitions,
    pattern_of,
)
from nsearch.puzzles.tiles.position import Position
from nsearch.runtime.meter import Meter
from nsearch.runtime.table_files import is_stored
from nsearch.runtime.workers import count_cores

SETTING = "NSEARCH_LARGE_TABLES"
BUILD_SECONDS_PER_ENTRY = 6e-9  # On one core.
BUILD_SECONDS_PER_BLOCK = 2e-6  # On any number of cores.
BUILD_BITS_PER_ENTRY = 3
BUILD_BYTES_PER_BLOCK = 1000
CATALOGUE_LOAD_SECONDS = 0.3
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
    has_catalogue: bool = False
    chosen: tuple[Partition, ...] = ()  # From the catalogue, for one start.

    @property
    def views(self) -> tuple[Partition, ...]:
        return self.chosen or partitions(self.goal.shape, self.goal.blank, self.size)

    @property
    def pruning_length(self) -> int:
        """A longer automaton takes longer to build, which only long searches repay."""
        if len(self.goal.tiles) > MAX_TABLE_CELLS:
            return WIDE_BOARD_PRUNING
        if self.size == "small":
            return SHORT_PRUNING
        return 14 if 9 < len(self.goal.tiles) <= 16 else 12

    def groups(self) -> list[Cells]:
        """Return every group of tiles whose table a search may read."""
        every = catalogue(self.goal.shape, self.goal.blank) if self.has_catalogue else self.views
        return sorted({group for partition in every for group in partition})

    def patterns(self) -> set[Pattern]:
        if self.heuristic != PATTERNS:
            return set()
        return {pattern_of(group, self.goal.shape, self.goal.blank)[0] for group in self.groups()}

    def lookups(self, views: Sequence[Partition], meter: Meter) -> Lookups:
        return Lookups.of(self.goal.tiles, self.goal.shape, views, meter, whole=False)

    def missing(self, meter: Meter) -> list[Pattern]:
        return [each for each in self.patterns() if not is_stored(table_name(each, False), meter)]

    def lacks_pruning(self, meter: Meter) -> bool:
        return not is_stored(automaton_name(self.goal.shape, self.pruning_length), meter)

    def load(self, meter: Meter) -> None:
        automaton(self.goal.shape, self.pruning_length, meter)
        if self.heuristic == PATTERNS:
            self.lookups([tuple(self.groups())], meter)


@define
class TableSchedule:
    """The setup in use for a goal and heuristic, and the time searched towards the next one."""

    setup: Setup
    stronger: list[Setup] = Factory(list)  # Those still to come, in order.
    seconds: float = 0
    _due: float = 0  # The `seconds` at which the next setup is considered.

    def add_search_time(self, seconds: float, meter: Meter) -> None:
        """Move to stronger tables once searching without them has taken as long as building would.

        These seconds count from the next call, since the search that spent them may be over.
        """
        if (to_come := self.stronger) and self.seconds >= self._due:
            self._consider(to_come[0], meter)
        self.seconds += seconds

    def _consider(self, stronger: Setup, meter: Meter) -> None:
        build_seconds = 0.0
        with suppress(MemoryError):
            missing = stronger.missing(meter)
            build_seconds = sum(map(_build_seconds, missing))
            build_seconds += LONG_PRUNING_SECONDS * stronger.lacks_pruning(meter)
            if (
                self.seconds >= build_seconds
                and meter.timeout - meter.seconds > 2 * build_seconds
                and (not missing or _may_build_unasked())
                and meter.can_hold(memory_needed(stronger, meter))
            ):
                self._build(stronger, build_seconds, meter)
                build_seconds = CATALOGUE_LOAD_SECONDS
        self._due = max(build_seconds, 1.1 * self.seconds)

    def _build(self, stronger: Setup, build_seconds: float, meter: Meter) -> None:
        """Other threads keep to the weaker tables meanwhile. A build cut short is earned anew."""
        self._due = inf
        try:
            self.upgrade(stronger, meter)
        finally:
            self.seconds, self._due = 0, build_seconds

    def upgrade(self, stronger: Setup, meter: Meter) -> None:
        """No search is sent to the tables until they are there."""
        stronger.load(meter)
        if stronger in (to_come := self.stronger):
            self.setup, self.stronger = stronger, to_come[to_come.index(stronger) + 1 :]


@lru_cache(maxsize=256)
def table_schedule(goal: Position, heuristic: str) -> TableSchedule:
    _may_build_unasked()  # A wrong setting is an error at once, not deep in a long search.
    cells, stronger = len(goal.tiles), []
    if 1 not in goal.shape and 10 < cells <= MAX_TABLE_CELLS:
        stronger.append(Setup(goal, heuristic, "large"))
        if heuristic == PATTERNS and cells in CATALOGUE_CELLS:
            stronger.append(Setup(goal, heuristic, "large", has_catalogue=True))
    return TableSchedule(Setup(goal, heuristic, "small"), stronger)


def memory_needed(setup: Setup, meter: Meter) -> int:
    """Return the bytes that a setup's tables take at the peak of building or loading them."""
    held = sum(pattern.entries for pattern in setup.patterns()) // 8
    builds = list(map(_build_bytes, setup.missing(meter)))
    if setup.size == "large" and setup.lacks_pruning(meter):
        builds.append(LONG_PRUNING_BYTES_PER_CELL * len(setup.goal.tiles))
    return held + max(builds, default=0)


def _build_bytes(pattern: Pattern) -> int:
    return pattern.entries * BUILD_BITS_PER_ENTRY // 8 + pattern.blocks * BUILD_BYTES_PER_BLOCK


def _build_seconds(pattern: Pattern) -> float:
    shared = pattern.entries * BUILD_SECONDS_PER_ENTRY / count_cores()
    return shared + pattern.blocks * BUILD_SECONDS_PER_BLOCK


def _may_build_unasked() -> bool:
    setting = os.environ.get(SETTING, "").strip().lower() or "auto"
    if setting not in ("auto", "never"):
        raise ValueError(unknown_name(SETTING, setting, ("auto", "never")))
    return setting == "auto"
