"""States that almost follow the protocol."""

from dataclasses import dataclass

import pytest

from nsearch import solve


@dataclass(frozen=True)
class WithProperty:
    number: int

    @property
    def successors(self):
        yield "+", WithProperty(self.number + 1), 1


@dataclass(frozen=True)
class WithAttribute:
    successors: tuple


@pytest.mark.parametrize(
    ("start", "goal"),
    [
        (WithProperty(0), WithProperty(1)),
        (WithAttribute((("+", WithAttribute(()), 1),)), WithAttribute(())),
    ],
)
def test_successors_that_are_no_method(start, goal):
    with pytest.raises(TypeError, match=r"must be a method.*`def successors\(self\):`.*lambda"):
        solve(start, goal)
    assert solve(start, goal, successors=lambda state: state.successors).moves == ("+",)
