"""A user's function, bound to the data that `args=` gives it."""

from collections.abc import Callable
from typing import Any

from attrs import define


@define(eq=False)
class WithArgs:
    """Calls `function(state, *args)`. Unlike a closure, it shows the compiler both halves."""

    function: Callable[..., Any]
    args: tuple[Any, ...]

    def __call__(self, state: Any) -> Any:
        return self.function(state, *self.args)
