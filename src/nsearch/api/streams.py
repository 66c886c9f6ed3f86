"""Runs a task whose results are not one solution, such as layers or every route."""

from collections.abc import Iterator
from typing import Any

from nsearch.api.arguments import compiled_form
from nsearch.engine.switch import run_task
from nsearch.engine.task import Task
from nsearch.errors import LimitReached


def results_of(task: Task) -> Iterator[Any]:
    """Yield what the algorithm yields, each once even if it starts over, and raise any limit."""
    attempt = given = passed = 0
    try:
        with task.meter:
            for event in run_task(task, compiled_form(task)):
                if isinstance(event, LimitReached):
                    raise event
                if event is not None:
                    passed = passed + 1 if attempt == task.attempt else 1
                    attempt = task.attempt
                    if passed > given:
                        given += 1
                        task.meter.hide_progress()
                        yield event
    finally:
        task.closest = None
        task.meter.forget_search()
