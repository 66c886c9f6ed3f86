"""What the searches for some goals have done so far, and the tables that this has earned."""

from functools import lru_cache
from typing import TYPE_CHECKING, ClassVar

from attrs import define

from nsearch.compiled.kernels.loader import import_compiler
from nsearch.puzzles.permutations.goals import Goals
from nsearch.puzzles.permutations.group import finished
from nsearch.runtime.meter import Meter

if TYPE_CHECKING:
    from nsearch.puzzles.permutations.solver.perimeter import Perimeter

TABLE_WORK = 3  # Nodes that may be generated for tables, for each that searches have generated.
MOST_PREPARED_WORK = 3  # Nodes for each byte of memory.
UNEVEN_LAYERS = 4  # Symmetry makes the first few seem to grow slowly.


@define
class Work:
    """Nodes generated."""

    interpreted: int = 0
    compiled: int = 0

    @property
    def earned(self) -> int:
        return TABLE_WORK * (self.compiled + self.interpreted)


@define(eq=False)
class Progress:
    goals: Goals
    memory: int
    work: Work
    perimeter: "Perimeter | None" = None
    _missing: int = 0  # The last layer that was looked for on disk in vain.

    has_loaded_code: ClassVar[bool] = False

    @staticmethod
    @lru_cache(maxsize=8)
    def of(goals: Goals, memory: int) -> "Progress":
        return Progress(goals, memory, Work())

    def load_perimeter(self, meter: Meter, *, optional: bool = False) -> "Perimeter":
        if self.perimeter is None:
            import_compiler(meter, optional=optional)
            from nsearch.puzzles.permutations.solver.perimeter import Perimeter  # It needs numpy.

            made = Perimeter.of(self.goals, self.memory, meter, optional=optional)
            self.perimeter = self.perimeter or made  # Another thread may have been quicker.
            Progress.has_loaded_code = True
        return self.perimeter

    def provide_layer(self, perimeter: "Perimeter", depth: int, work: Work, meter: Meter) -> bool:
        """Get a layer if the work has earned it, or if it is free and the work is everyone's."""
        last = perimeter.layers[depth - 1]
        if last.next_total_work <= work.earned:
            is_due = meter.can_hold(last.next_bytes)
        elif is_due := work is self.work and depth > self._missing:
            is_due = perimeter.is_stored(depth, meter)
            self._missing = 0 if is_due else depth
        if is_due:
            perimeter.reach(depth, meter)
        return is_due

    def prepare(self, meter: Meter) -> None:
        """Build layers for as long as they fit, and the space has not begun to run out."""
        finished(self.goals.group.build_chain(), meter)
        perimeter = self.load_perimeter(meter)
        for depth, layer in enumerate(perimeter.layers, 1):
            is_growing = depth <= UNEVEN_LAYERS or layer.growth**2 > perimeter.forward.count
            if is_growing and layer.next_total_work <= MOST_PREPARED_WORK * self.memory:
                perimeter.reach(depth, meter)
