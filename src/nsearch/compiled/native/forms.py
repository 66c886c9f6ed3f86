"""Finds or compiles the code for one search of a `@native` class.

How much room the states need is a guess from a sample. A search that proves it wrong starts again
with more, and the better guess is kept for later searches.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from attrs import evolve, frozen

from nsearch.compiled.native.entries import STORABLE, Form, Start, place_of
from nsearch.compiled.native.kinds import LIMITS, Misfit, Outgrown, Sizes
from nsearch.engine.problem import nearby_states
from nsearch.primitives.markers import CannotCompile
from nsearch.primitives.records import compares_its_fields, updated
from nsearch.primitives.with_args import WithArgs

SAMPLE_SIZE = 300
MOST_FORMS = 32

Compiled = tuple[Form, list[WithArgs]]

_forms: deque[Form] = deque(maxlen=MOST_FORMS)  # The newest is first.


@frozen
class Request:
    """The Python functions of one search, each after its role in `entries`, and its ends."""

    functions: Sequence[tuple[Any, Any]]  # The successors are first.
    origins: Sequence[Any]  # The states that the search sets out from.
    targets: Sequence[Any] = ()

    def find(self, *, may_compile: bool = False) -> Compiled | None:
        """Look among the forms that earlier searches made."""
        for form in list(_forms):
            if form.program.state.cls is type(self.origins[0]) and form.program.is_current():
                with suppress(Misfit, CannotCompile):  # A form made for this data may do better.
                    return form, self._entries(form, may_compile)
        return None

    def compile(self) -> Compiled:
        cls = type(self.origins[0])
        if not compares_its_fields(cls):
            raise CannotCompile(f"`{cls.__name__}` has an `__eq__` of its own; leave it out")
        return self.find(may_compile=True) or self.compile_anew(Sizes())

    def compile_anew(self, sizes: Sizes) -> Compiled:
        states = self._sample()
        while True:
            try:
                form = _kept(Form.holding(states, sizes))
                return form, self._entries(form, may_compile=True)
            except Outgrown as need:
                sizes = _grown(sizes, *need.args)
            except Misfit as misfit:
                reason = str(misfit) or "the ends differ in form"
                raise CannotCompile(f"{place_of(self.functions[0][1])}: {reason}") from None

    def make_room(self, form: Form, need: Outgrown) -> None:
        """Learn from a search that outgrew its states. It does not know by how much."""
        with suppress(ValueError):
            _forms.remove(form)
        name, sizes = need.args[0], form.program.sizes
        if name in ("length", "rows"):
            sizes = evolve(sizes, lengths_vary=True)
        if name == "item_bits":
            sizes = evolve(sizes, sign_bits=1)
        size, limit = getattr(sizes, name), LIMITS[name][0]
        wanted = max(2 * size, 16 if name == "item_bits" else 1)
        self.compile_anew(_grown(sizes, name, wanted if size == limit else min(wanted, limit)))

    def _sample(self) -> list[Any]:
        """Return states near the ends. The search may never go there, so errors do not count."""
        ends, (_, successors) = [*self.origins, *self.targets], self.functions[0]

        def some_successors(state: Any) -> Iterator[Any]:
            with suppress(Exception):
                for move, child, cost in islice(successors(state), SAMPLE_SIZE):
                    if type(child) is type(state) and hash(child) is not None:
                        yield move, child, cost

        return list(nearby_states(ends, some_successors, len(ends) + SAMPLE_SIZE))

    def _entries(self, form: Form, may_compile: bool) -> list[WithArgs]:
        if not form.offsets:
            raise CannotCompile(f"{form.program.state} has no field that can be stored; {STORABLE}")
        for state in (*self.origins, *self.targets):
            form.encode(state)
        start, entries = Start(form, self.origins[0]), []
        self._require_same_data(form, start)
        for role, function in self.functions:
            entry = form.entry(role, function, start)
            if entry is None and not may_compile:
                raise Misfit
            entries.append(entry or form.new_entry(role, function, start))
        return entries

    def _require_same_data(self, form: Form, start: Start) -> None:
        """A target's shared data is never read, but it may count for equality."""
        kind = form.program.state
        for place, state in enumerate((*self.origins, *self.targets)):
            for name in kind.names:
                if name in form.stored or getattr(state, name) is getattr(start.state, name):
                    continue
                mixed = updated(start.state, **{name: getattr(state, name)})
                is_read = place < len(self.origins)
                if mixed != start.state or (
                    is_read and kind.encode(mixed, start.memory) != start.bits
                ):
                    raise CannotCompile(
                        f"the starts and goals differ in the field `{name}`; {STORABLE}"
                    )


def _kept(new: Form) -> Form:
    for form in list(_forms):
        if (form.program.state, form.program.sizes) == (new.program.state, new.program.sizes):
            if form.program.is_current():
                return form
            _forms.remove(form)
    _forms.appendleft(new)
    return new


def _grown(sizes: Sizes, name: str, needed: int) -> Sizes:
    limit, reason = LIMITS[name]
    if name in ("members", "item_bits"):
        needed = 1 << (needed - 1).bit_length()
    if needed > limit:
        raise CannotCompile(reason)
    if needed <= getattr(sizes, name):
        raise CannotCompile("the states, or their shared data, differ in form")
    return evolve(sizes, **{name: needed})  # type: ignore[arg-type]
