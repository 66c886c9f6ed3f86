"""Picks from the catalogue the partitions that would prune most of one board's search tree.

Each round samples the nodes that the views so far expand in the first iterations, and adds the
partition that prunes those best. Such views go on to prune trees many thousand times larger.
"""

from typing import Any

import numpy as np
from attrs import evolve
from numpy.typing import NDArray

from nsearch.compiled.containers.columns import Column, Records
from nsearch.compiled.kernels.loader import load
from nsearch.puzzles.tiles.batched.incremental_patterns import IncrementalPatterns, read_distances
from nsearch.puzzles.tiles.batched.loop import BATCH, node_type
from nsearch.puzzles.tiles.batched.setups import Setup
from nsearch.puzzles.tiles.batched.worker import ANY_BOUND, search_piece
from nsearch.puzzles.tiles.geometry import BLANK, Tiles, steps_between
from nsearch.puzzles.tiles.patterns.catalogue import CHOSEN_VIEWS, catalogue
from nsearch.runtime.meter import Meter

WORTH_CHOOSING = 2_000_000  # Expansions. A shorter search would not repay the time.
SAMPLE_SIZE = 200
SAMPLE_SPACING = 500  # Expansions.
GROWTH = 1.5  # Roughly how much more lies below a node for each move of slack.


def best_setup(shared: Setup, own: Setup, tiles: Tiles, meter: Meter) -> Setup:
    """Return what a search should go on with: its goal's `shared` setup, or one of its `own`."""
    if own.chosen:
        return own
    if shared.has_catalogue and meter.expanded >= WORTH_CHOOSING:
        return with_best_views(shared, tiles, meter)
    return shared


def with_best_views(setup: Setup, tiles: Tiles, meter: Meter) -> Setup:
    partitions, groups = catalogue(setup.goal.shape, setup.goal.blank), setup.groups()
    lookups = setup.lookups([(group,) for group in groups], meter)
    heuristic = IncrementalPatterns.of(lookups, setup.goal.shape)
    for _ in range(CHOSEN_VIEWS):
        meter.check()
        nodes, moves_left = _sample(setup, tiles, meter)
        distances = Column.zeros((len(groups), len(nodes)), "i2")
        arguments = heuristic, Records(nodes), distances
        load(meter, (read_distances, *arguments))[0](*arguments)
        distance = dict(zip(groups, distances.array, strict=True))
        work = {
            each: GROWTH ** (moves_left - sum(distance[g] for g in each)) for each in partitions
        }
        so_far = np.min([work[view] for view in setup.views], axis=0)
        best = partitions[np.minimum(list(work.values()), so_far).sum(axis=1).argmin()]
        setup = evolve(setup, chosen=(*setup.chosen, best))
    return setup


def _sample(setup: Setup, tiles: Tiles, meter: Meter) -> tuple[NDArray[Any], NDArray[Any]]:
    """Return nodes, and the moves that the bound of its iteration leaves each."""
    bound = steps_between(tiles.index(BLANK), setup.goal.blank, setup.goal.shape[1])
    stack, nodes, bounds = None, [], []
    for turn in range(SAMPLE_SIZE):
        outcome = search_piece(setup, tiles, stack, bound, ANY_BOUND, SAMPLE_SPACING, meter=meter)
        stack, bound = outcome.left, outcome.bound
        if stack is not None:
            # Any node of the next batch is a fair draw. The top one alone would be too deep.
            nodes.append(stack[-1 - turn % min(len(stack), BATCH)].tobytes())
            bounds.append(bound)
    sample = np.frombuffer(b"".join(nodes), node_type(len(tiles), True, bool(setup.chosen)))
    return sample, np.array(bounds) - sample["depth"]
