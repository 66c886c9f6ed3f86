"""The tables of one permutation puzzle. Goals whose pieces are alike in the same way share them."""

from functools import cached_property, lru_cache, partial
from math import inf
from typing import Any

from attrs import define
from xxhash import xxh3_64_hexdigest

from nsearch.compiled.containers.columns import Column, with_columns
from nsearch.puzzles.permutations.frame import Kinds
from nsearch.puzzles.permutations.group import Group
from nsearch.puzzles.permutations.moves import Permutation, inverse
from nsearch.puzzles.permutations.patterns.builder import build, is_quick
from nsearch.puzzles.permutations.patterns.choosing import Pattern, choose_patterns, views_of
from nsearch.puzzles.permutations.patterns.lookup import FAR, UNSEEN, NoTable, Table
from nsearch.runtime.meter import Meter
from nsearch.runtime.table_files import is_stored, load_or_build


@define(eq=False)
class Database:
    group: Group
    kinds: Kinds
    patterns: list[Pattern]
    _tables: Any = None

    @staticmethod
    @lru_cache(maxsize=16)
    def of(group: Group, kinds: Kinds, memory: int) -> "Database":
        return Database(group, kinds, choose_patterns(group, kinds, memory))

    @staticmethod
    def fewest_kept(group: Group, kinds: Kinds) -> Kinds:
        """Return pieces whose cells are enough to tell arrangements apart."""
        is_distinct = len(kinds) == group.size
        return tuple((level.base,) for level in group.chain.levels) if is_distinct else kinds

    @cached_property
    def is_whole(self) -> bool:
        """The pieces are distinct, and one table has the true distance of every arrangement."""
        is_distinct = len(self.kinds) == self.group.size
        return is_distinct and any(len(each.settled) == self.group.size for each in self.patterns)

    @cached_property
    def kept(self) -> Kinds:
        """The pieces that the tables need to be told about."""
        return self.patterns[0].kinds if self.is_whole else self.kinds

    @cached_property
    def packed_tables(self) -> Any:
        return with_columns(self._tables)

    @property
    def is_loaded(self) -> bool:
        return self._tables is not None

    def is_slow_to_get(self, meter: Meter) -> bool:
        return not self.is_loaded and not all(
            is_quick(self.group, each) or is_stored(self._name(each), meter)
            for each in self.patterns
        )

    def load(self, meter: Meter) -> None:
        if not self.is_loaded:
            tables: Any = NoTable()
            for pattern in reversed(self.patterns):
                tables = self._table(pattern, tables, meter)
            self._tables = tables

    def estimate(self, located: Permutation | None) -> float:
        moves = self._tables.estimate(self._row.translate(located), [0] * self.group.size, inf)
        return inf if moves == UNSEEN else moves

    def descend(self, located: Permutation | None, meter: Meter) -> list[int] | None:
        """Read a whole table for the first move that gets nearer, until the goal is reached."""
        ranker, distances = self._tables.ranker, self._tables.distances
        cells, numbers = self._row.translate(located), []
        distance = distances[ranker.rank(list(cells))]
        if distance >= FAR:
            return None
        meter.iterations, meter.lower_bound = 1, partial(int, distance)
        for left in reversed(range(distance)):
            meter.expanded += meter.allow(1)
            for number, moved in enumerate(map(cells.translate, self.group.moves)):
                meter.generated += 1
                if distances[ranker.rank(list(moved))] == left:
                    numbers.append(number)
                    cells = moved
                    break
        return numbers

    @cached_property
    def _row(self) -> bytes:
        return bytes(piece for kind in self.kept for piece in kind)

    def _table(self, pattern: Pattern, others: Any, meter: Meter) -> Table:
        def build_arrays() -> dict[str, Any]:
            return {"distances": build(self.group, pattern, meter)}

        distances = load_or_build(self._name(pattern), build_arrays, meter)["distances"]
        views, size = views_of(self.group, self.kinds, pattern), self.group.size
        slots = [self._row.index(view[piece]) for view in views for piece in pattern.pieces]
        names = [cell for view in views for cell in inverse(view)[:size]]
        has_duals = len(self.kinds) == size and not self.is_whole
        return Table(pattern.ranker, Column(distances), len(views), slots, names, has_duals, others)

    def _name(self, pattern: Pattern) -> str:
        facts = sorted(set(self.group.moves)), pattern.kinds, pattern.ranker
        return f"permutation-{self.group.size}-{xxh3_64_hexdigest(repr(facts).encode())}"
