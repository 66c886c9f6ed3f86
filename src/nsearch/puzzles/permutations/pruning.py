"""Move pruning: skip a run of moves if a shorter or earlier run does the same (Taylor and Korf).

The first shortest solution in move order has no such run, so IDA* still finds that one.
"""

from collections.abc import Sequence

from nsearch.puzzles.permutations.moves import IDENTITY, Permutation

PRUNED = -1
MOST_TRANSITIONS = 10_000
LONGEST_RUN = 12

Run = tuple[int, ...]


def pruning_automaton(moves: Sequence[Permutation]) -> list[list[int]]:
    """Return the state after each state and move, or `PRUNED`. State 0 is the start.

    A state is the last few moves made.
    """
    kept, memory = _first_runs(moves)
    numbers = {run: number for number, run in enumerate(kept) if len(run) <= memory}

    def after(run: Run) -> int:
        return numbers[run[max(0, len(run) - memory) :]] if run in kept else PRUNED

    return [[after((*run, move)) for move in range(len(moves))] for run in numbers]


def _first_runs(moves: Sequence[Permutation]) -> tuple[dict[Run, None], int]:
    """Return the first run to have each effect, shortest first, and the longest length extended."""
    kept: dict[Run, None] = {(): None}
    effects, length = {IDENTITY}, 0
    layer: list[tuple[Run, Permutation]] = [((), IDENTITY)]
    while length == 0 or (length < LONGEST_RUN and len(kept) * len(moves) <= MOST_TRANSITIONS):
        shorter, layer = layer, []
        for run, effect in shorter:
            for number, longer in enumerate(map(effect.translate, moves)):
                if longer not in effects:
                    effects.add(longer)
                    layer.append(((*run, number), longer))
        kept |= dict.fromkeys(run for run, _ in layer)
        length += 1
    return kept, length - 1
