"""Tells someone whose search of a board cannot finish that "reduction" would."""

import logging
from math import log, sqrt

from attrs import define

from nsearch.algorithms import IDAStar
from nsearch.engine.task import Task
from nsearch.puzzles.tiles.heuristics import MAX_TABLE_CELLS, named
from nsearch.puzzles.tiles.position import Position
from nsearch.runtime.meter import Meter

LOG = logging.getLogger("nsearch.forecast")
# A progress line has little room, so what matters comes first.
SUGGESTION = '"reduction", an algorithm that finds a short solution in seconds'

FAR_DISTANCE = 100  # A Manhattan distance. A random 6x6 board has about 140.
LEAST_EXPANSIONS = 10_000  # Fewer show no growth.
LEAST_WITH_TABLES = 30_000_000  # By then a search has any stronger tables that are in the cache.
SECONDS_PER_EXPANSION = 50e-9  # The clock would also count compiling and building tables.
GROWTH_LIMITS = 3, 10  # From one iteration to the next.
DETOUR = 1.65  # A random board takes about 1 + DETOUR / side times its Manhattan distance.
HOUR = 3600
DAY = 24 * HOUR
SPANS = {
    "Centuries": 73_000 * DAY,
    "Years": 730 * DAY,
    "Months": 60 * DAY,
    "Days": 2 * DAY,
    "Hours": 2 * HOUR,
}


def advise(task: Task) -> None:
    """Set what the progress line and `LimitReached` say, where a board may be out of reach."""
    meter, start, goals = task.meter, task.starts[0], task.problem.goals
    if len(task.starts) != 1 or len(goals) != 1:
        return
    if isinstance(task.algorithm, IDAStar):
        meter.advice = _Forecast(meter, start, goals[0])
    elif len(start.tiles) > MAX_TABLE_CELLS:
        meter.advice, meter.memory_advice = lambda: f"Try {SUGGESTION}", ""


@define
class _Forecast:
    meter: Meter
    start: Position
    goal: Position
    length: float | None = None  # That of most boards as far from the goal as this one.
    is_logged: bool = False

    def __call__(self) -> str:
        has_tables = len(self.goal.tiles) <= MAX_TABLE_CELLS
        if self.meter.expanded < (LEAST_WITH_TABLES if has_tables else LEAST_EXPANSIONS):
            # A first search may spend all its time compiling.
            is_far = not has_tables and named("manhattan", self.goal)(self.start) > FAR_DISTANCE
            return f"If it takes too long, try {SUGGESTION}" if is_far else ""
        log_seconds = self.log_seconds()
        span = next((name for name, least in SPANS.items() if log_seconds >= log(least)), None)
        if span is None:
            return ""
        if not self.is_logged:
            self.is_logged = True
            LOG.info("a shortest solution may take %s to find", span.lower())
        return f"{span} to go: try {SUGGESTION}"

    def log_seconds(self) -> float:
        """Extend the growth so far to the likely length. The time itself may overflow a float."""
        meter, (least, most) = self.meter, GROWTH_LIMITS
        if self.length is None:
            distance = named("manhattan", self.goal)(self.start)
            self.length = distance * (1 + DETOUR / sqrt(len(self.goal.tiles)))
        growth = min(most, max(least, meter.expanded ** (1 / (meter.iterations + 1))))
        iterations_left = max(1, (self.length - meter.lower_bound()) / 2)
        return log(meter.expanded * SECONDS_PER_EXPANSION) + iterations_left * log(growth)
