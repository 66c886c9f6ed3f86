"""Solves a small problem on the way to another."""

from typing import Any

from nsearch.algorithms.a_star import AStar
from nsearch.engine.assembly import best_first
from nsearch.engine.problem import Problem
from nsearch.engine.task import Task, to_the_end
from nsearch.runtime.meter import Meter


def cheapest_route(problem: Problem, meter: Meter) -> list[Any] | None:
    """Return the states of a cheapest route, found within the meter's time and memory."""
    task = Task(problem, algorithm := AStar(), meter.for_subtask(), {})
    search = best_first(task, algorithm)
    search.begin()
    goal = to_the_end(search.next_goal())
    task.closest = None
    return None if goal is None else search.route_to(goal)
