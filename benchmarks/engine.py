"""Times the engine on plain-Python puzzles, beside hand-written loops and py-search."""

import argparse
import gc
import tracemalloc
from statistics import geometric_mean

from harness import best_of, show
from py_search.base import Node, Problem
from py_search.informed import best_first_search, iterative_deepening_best_first_search
from py_search.uninformed import breadth_first_search
from workloads import WORKLOADS

PY_SEARCH = {
    "bfs": breadth_first_search,
    "a*": best_first_search,
    "ida*": iterative_deepening_best_first_search,
}


def by_py_search(workload):
    class Adapted(Problem):
        def successors(self, node):
            for move, state, cost in workload.successors(node.state):
                yield Node(state, node, move, node.cost() + cost)

        def node_value(self, node):
            return node.cost() + workload.heuristic(node.state)

    def search(start):
        problem, options = Adapted(start, workload.goal), {}
        if workload.algorithm == "ida*":  # Its kindest settings: the bounds that IDA* would use.
            options = {"initial_cost_limit": workload.heuristic(start), "cost_inc": 2}
        return next(PY_SEARCH[workload.algorithm](problem, **options)).cost()

    return [search(start) for start in workload.starts]


def peak_bytes(work):
    """The lesser of two runs, since the first one under tracing is slow enough to import psutil."""
    return min(traced_peak(work), traced_peak(work))


def traced_peak(work):
    gc.collect()  # It empties the free lists, whose reuse tracemalloc would not see.
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=15)
    rounds = parser.parse_args().rounds
    rows, gains = [], []
    for name, make in WORKLOADS.items():
        work = make()
        (hand, truth), (ours, costs), (theirs, _) = best_of(
            rounds, work.by_hand, work.by_nsearch, lambda work=work: by_py_search(work)
        )
        assert all(abs(a - b) < 1e-6 for a, b in zip(costs, truth, strict=True))
        gains.append(theirs / ours)
        memory = "-"  # IDA* stores next to nothing.
        if work.algorithm != "ida*":
            memory = f"{peak_bytes(work.by_nsearch) / peak_bytes(work.by_hand):.2f}"
        rows.append([name, f"{hand:.3f}", f"{ours / hand:.2f}", memory, f"{gains[-1]:.2f}"])
    show(["", "hand loop, s", "time / hand", "bytes / hand", "py-search / nsearch"], *rows)
    print(f"py-search / nsearch, geometric mean: {geometric_mean(gains):.2f}")


if __name__ == "__main__":
    main()
