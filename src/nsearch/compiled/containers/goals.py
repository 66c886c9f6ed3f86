"""Goal tests for packed states."""

from typing import Any

from attrs import frozen

from nsearch.compiled.containers.columns import Column


@frozen
class Among:
    """A few goals, or none."""

    goals: Column

    def accepts(self, state: Any) -> bool:
        if len(self.goals) == 1:
            return self.goals[0] == state  # type: ignore[no-any-return]
        found = False
        for goal in self.goals:
            found |= goal == state
        return found


@frozen
class InTable:
    """Many goals."""

    goals: Any

    def accepts(self, state: Any) -> bool:
        return self.goals.get(state) is not None
