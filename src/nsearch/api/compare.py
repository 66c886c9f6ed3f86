"""`compare`: several configurations on the same starts."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from attrs import frozen

from nsearch.api.arguments import AnyOf
from nsearch.api.solve_many import Result, solve_many
from nsearch.engine.abilities import has_moves
from nsearch.engine.problem import MISSING
from nsearch.engine.task import Algorithm
from nsearch.errors import SearchError
from nsearch.results import Solution, Stats

DEFAULT_CONFIGURATIONS = ("a*", "ida*", "weighted-a*", "greedy")


@frozen
class Row:
    """One configuration's results, one for each start, and their summary."""

    label: str
    results: tuple[Result, ...]

    @property
    def solutions(self) -> list[Solution[Any, Any]]:
        return [result for result in self.results if isinstance(result, Solution)]

    @property
    def cost(self) -> float | None:
        """The mean cost of the solutions found."""
        costs = [float(found.cost) for found in self.solutions]
        return sum(costs) / len(costs) if costs else None

    @property
    def expanded(self) -> int:
        return sum(stats.expanded for stats in self._stats())

    @property
    def generated(self) -> int:
        return sum(stats.generated for stats in self._stats())

    @property
    def seconds(self) -> float:
        return sum(stats.seconds for stats in self._stats())

    @property
    def stored(self) -> int:
        """The most states that any one search held."""
        return max((stats.stored for stats in self._stats()), default=0)

    def _stats(self) -> list[Stats]:
        return [result.stats for result in self.results if hasattr(result, "stats")]


@frozen(repr=False)
class Comparison:
    """Prints as a table. `comparison[label]` is a row."""

    rows: tuple[Row, ...]

    def __getitem__(self, label: str) -> Row:
        return {row.label: row for row in self.rows}[label]

    def __repr__(self) -> str:
        heads = ["", "solved", "mean cost", "expanded", "generated", "peak stored", "seconds"]
        return format_table([heads, *map(_cells, self.rows)])


def compare(
    starts: Iterable[Any],
    goal: Any = MISSING,
    configurations: Iterable[str | Algorithm] | Mapping[str, Any] | None = None,
    **shared: Any,
) -> Comparison:
    """Solve every start with each configuration, on one thread.

    The result prints as a table. An unsolvable start or a limit counts as not solved.

    Args:
        starts: The starts, or one.
        goal: As for `solve`.
        configurations: Algorithms, by name or as objects; or a dict from each label to an
            algorithm or to options for `solve`.
        **shared: Options that go to every configuration.

    >>> table = compare(["123405786"], None, ["bfs", "a*"])
    >>> table["bfs"].cost, table["a*"].expanded < table["bfs"].expanded
    (2.0, True)
    """
    just_one = isinstance(starts, str | AnyOf) or has_moves(starts)
    starts = [starts] if just_one else list(starts)
    chosen = configurations or shared.get("algorithm") or DEFAULT_CONFIGURATIONS
    streams = {
        label: solve_many(starts, goal, **{"threads": 1, **shared, **options})
        for label, options in _labelled(chosen).items()
    }
    return Comparison(
        tuple(Row(label, tuple(map(_raise_mistake, stream))) for label, stream in streams.items())
    )


def _labelled(configurations: Any) -> Mapping[str, Mapping[str, Any]]:
    if _is_algorithm(configurations):
        configurations = [configurations]
    if not isinstance(configurations, Mapping):
        configurations = {_label(each): each for each in configurations}
    labelled = {
        label: {"algorithm": each} if _is_algorithm(each) else each
        for label, each in configurations.items()
    }
    if not all(isinstance(options, Mapping) for options in labelled.values()):
        raise TypeError(
            "configurations must be algorithms, or labels with options, such as "
            f"{{'quick': {{'weight': 2}}}}, not {configurations!r}"
        )
    return labelled


def _is_algorithm(value: object) -> bool:
    return isinstance(value, str) or hasattr(value, "search")


def _label(algorithm: object) -> str:
    if not _is_algorithm(algorithm):
        raise TypeError(f"configurations must be algorithms, or labels with options: {algorithm!r}")
    has_own_text = type(algorithm).__repr__ is not object.__repr__
    return str(algorithm) if has_own_text else type(algorithm).__name__


def format_table(rows: Sequence[Sequence[str]]) -> str:
    """Align the first column left and the others right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows
    )


def _raise_mistake(result: Result) -> Result:
    if not isinstance(result, Solution | SearchError):
        raise result
    return result


def _cells(row: Row) -> list[str]:
    return [
        str(row.label),
        f"{len(row.solutions)}/{len(row.results)}",
        "-" if row.cost is None else f"{row.cost:.6g}",
        *(f"{count:,}" for count in (row.expanded, row.generated, row.stored)),
        f"{row.seconds:.3f}",
    ]
