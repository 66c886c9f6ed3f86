"""The names and keywords of `solve`, each a preset of one of the algorithm classes."""

from collections.abc import Mapping
from operator import add
from typing import Any

from attrs import evolve, fields_dict

from nsearch.algorithms.a_star import AStar, WeightedAStar
from nsearch.algorithms.anytime_a_star import AnytimeAStar
from nsearch.algorithms.beam_search import BeamSearch
from nsearch.algorithms.best_first import BestFirst
from nsearch.algorithms.bfs import BFS
from nsearch.algorithms.bidirectional import BidirectionalBFS
from nsearch.algorithms.bidirectional_a_star import BidirectionalAStar
from nsearch.algorithms.dfs import DFS, LocalBestFirst
from nsearch.algorithms.dijkstra import Dijkstra
from nsearch.algorithms.frontier_choice import fitted_to_frontier
from nsearch.algorithms.greedy import Greedy
from nsearch.algorithms.ida_star import EnhancedIDAStar, IDAStar
from nsearch.algorithms.iddfs import IDDFS
from nsearch.algorithms.reduction import Reduction
from nsearch.engine.parts import plain_name
from nsearch.engine.task import Algorithm, LoopAlgorithm
from nsearch.errors import unknown_name

ALGORITHMS: dict[str, Algorithm] = {
    "bfs": BFS(),
    "dfs": DFS(),
    "bidirectional-bfs": BidirectionalBFS(),
    "dijkstra": Dijkstra(),
    "a*": AStar(),
    "weighted-a*": WeightedAStar(),
    "anytime-a*": AnytimeAStar(),
    "bidirectional-a*": BidirectionalAStar(),
    "greedy": Greedy(),
    "best-first": BestFirst(add),
    "beam": BeamSearch(),
    "local-best-first": LocalBestFirst(),
    "iddfs": IDDFS(),
    "ida*": IDAStar(),
    "enhanced-ida*": EnhancedIDAStar(),
    "reduction": Reduction(),
}
_ALIASES = {
    "astar": "a*",
    "idastar": "ida*",
    "anytime-weighted-a*": "anytime-a*",
    "bidirectional-astar": "bidirectional-a*",
    "bae*": "bidirectional-a*",
}
# For each keyword: the field that it sets, and the names that take it. The first is implied by it.
_SETTINGS = {
    "weight": ("weight", ("weighted-a*", "anytime-a*")),
    "priority": ("priority", ("best-first",)),
    "beam_width": ("width", ("beam",)),
    "table_size": ("table_size", ("enhanced-ida*",)),
}
_KEYWORDS = frozenset([*_SETTINGS, "frontier", "visited"])


def choose_algorithm(
    algorithm: str | Algorithm, options: Mapping[str, Any], default: str = "a*"
) -> Algorithm:
    """Return the algorithm that is named or given, as the keywords set it.

    `default` is the name that "auto" prefers.
    """
    if not isinstance(algorithm, str):
        return _with_keywords(_given(algorithm), options, repr(algorithm))
    name = algorithm if algorithm in ALGORITHMS else _known_name(algorithm, options, default)
    if name == "best-first" and "priority" not in options:
        raise ValueError("'best-first' needs priority=lambda g, h: ...")
    if _KEYWORDS.isdisjoint(options):
        return ALGORITHMS[name]
    for keyword, (_, names) in _SETTINGS.items():
        if keyword in options and name not in names:
            raise ValueError(f"{keyword} is an option of {names[0]!r}, not of {name!r}")
    return _with_keywords(ALGORITHMS[name], options, repr(name))


def _known_name(given: str, options: Mapping[str, Any], default: str) -> str:
    name = given if given == "auto" else plain_name(given)
    if name == "auto":
        if not options:
            return default
        implied = [names[0] for keyword, (_, names) in _SETTINGS.items() if keyword in options]
        preset = ALGORITHMS[default]
        is_uninformed = isinstance(preset, LoopAlgorithm) and not preset.informed
        ignored = "heuristic" in options and is_uninformed
        has_parts = "frontier" in options or "visited" in options
        return implied[0] if implied else "a*" if has_parts or ignored else default
    name = _ALIASES.get(name, name)
    if name not in ALGORITHMS:
        raise ValueError(unknown_name("algorithm", given, ["auto", *ALGORITHMS]))
    return name


def _given(algorithm: Any) -> Algorithm:
    if isinstance(algorithm, type) and hasattr(algorithm, "search"):
        raise TypeError(f"the algorithm must be an instance; write {algorithm.__name__}()")
    if not callable(getattr(algorithm, "search", None)):
        names = unknown_name("algorithm", algorithm, ["auto", *ALGORITHMS])
        raise ValueError(f"{names}, or pass an object with a method `search(self, task)`")
    return algorithm  # type: ignore[no-any-return]


def _with_keywords(algorithm: Algorithm, options: Mapping[str, Any], label: str) -> Algorithm:
    fields = fields_dict(type(algorithm)) if isinstance(algorithm, LoopAlgorithm) else {}
    changes = {}
    for keyword in sorted(_KEYWORDS.intersection(options)):
        field = _SETTINGS[keyword][0] if keyword in _SETTINGS else keyword
        if field not in fields:
            raise ValueError(f"{keyword} is not a setting of {label}")
        changes[field] = options[keyword]
    if not isinstance(algorithm, LoopAlgorithm):
        return algorithm
    chosen = fitted_to_frontier(evolve(algorithm, **changes), label)
    makes_many = isinstance(chosen.visited, str | None) or callable(chosen.visited)
    if chosen.bidirectional and not makes_many:
        raise ValueError(f"{label} needs two of each part; pass a class, not an instance")
    return chosen
