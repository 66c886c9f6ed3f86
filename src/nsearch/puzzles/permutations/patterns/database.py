"""The pattern databases for a goal. Goals whose pieces are alike in the same way share them."""

from functools import cached_property, lru_cache
from math import inf
from typing import Any

import numpy as np
from attrs import define
from numpy.typing import NDArray
from xxhash import xxh3_64_hexdigest

from nsearch.compiled.containers.columns import Column, with_columns
from nsearch.puzzles.permutations.goals import Goals
from nsearch.puzzles.permutations.moves import Permutation, inverse
from nsearch.puzzles.permutations.patterns.choosing import Pattern, choose_patterns, views_of
from nsearch.puzzles.permutations.patterns.lookup import FAR, UNSEEN, NoTable, Table
from nsearch.puzzles.permutations.patterns.ranked_layers import ranked_layers
from nsearch.runtime.memory import format_bytes
from nsearch.runtime.meter import Meter
from nsearch.runtime.table_files import load_or_build


@define(eq=False)
class Database:
    goals: Goals
    memory: int
    _tables: Any = None

    @staticmethod
    @lru_cache(maxsize=8)
    def of(goals: Goals, memory: int) -> "Database":
        return Database(goals, memory)

    @cached_property
    def packed_tables(self) -> Any:
        return with_columns(self._tables)

    @property
    def is_loaded(self) -> bool:
        return self._tables is not None

    def load(self, meter: Meter) -> None:
        if not self.is_loaded:
            tables: Any = NoTable()
            for pattern in choose_patterns(self.goals, self.memory, meter):
                tables = self._table(pattern, tables, meter)
            self._tables = tables

    def estimate(self, located: Permutation) -> float:
        moves = self._tables.estimate(self._row.translate(located), [0] * self.goals.group.size)
        return inf if moves == UNSEEN else moves

    @cached_property
    def _row(self) -> bytes:
        return bytes(piece for kind in self.goals.kinds for piece in kind)

    def _table(self, pattern: Pattern, others: Any, meter: Meter) -> Table:
        group = self.goals.group
        facts = repr((sorted(set(group.moves)), pattern.kinds, pattern.ranker)).encode()
        name = f"permutation-{group.size}-{xxh3_64_hexdigest(facts)}"
        arrays = load_or_build(name, lambda: {"distances": self._build(pattern, meter)}, meter)
        views = views_of(self.goals, pattern)
        slots = [self._row.index(view[piece]) for view in views for piece in pattern.pieces]
        names = [cell for view in views for cell in inverse(view)[: group.size]]
        return Table(pattern.ranker, Column(arrays["distances"]), len(views), slots, names, others)

    def _build(self, pattern: Pattern, meter: Meter) -> NDArray[np.uint8]:
        count = pattern.ranker.count
        if not meter.can_hold(count + count // 2):
            advice = ". Declare the puzzle with a smaller memory="
            raise meter.stop(f"would need {format_bytes(count)} for a table", advice)
        distances = np.full(count, UNSEEN, "u1")
        layers = ranked_layers(self.goals.group, pattern, meter, "building tables", backward=True)
        for depth, layer in enumerate(layers):
            for ranks in layer.in_chunks():
                meter.check("building tables")
                distances[ranks] = min(depth, FAR)
        return distances
