"""What the benchmarks share: clocks, peers and tables."""

import gc
import re
import shlex
import subprocess
from dataclasses import dataclass
from time import perf_counter

from nsearch.api.compare import format_table


def timed(work):
    """Return the seconds that `work()` took, and its result."""
    began = perf_counter()
    result = work()
    return perf_counter() - began, result


def best_of(rounds, *works):
    """Take turns, so that a noisy moment hits every side, and keep each side's fastest round."""
    times = [[_timed_afresh(work) for work in works] for _ in range(rounds)]
    return [min(side, key=lambda run: run[0]) for side in zip(*times, strict=True)]


def _timed_afresh(work):
    gc.collect()  # Else one side may pay for a collection that another made due.
    return timed(work)


@dataclass(frozen=True)
class PeerRun:
    lengths: list[int]
    whole: float
    search: float
    expanded: int | None


def run_peer(command, boards):
    """Feed a peer one board a line, for the blank-first goal, and read one length a line.

    If its standard error says `search SECONDS`, that is its time without start-up and tables.
    """
    text = "".join(" ".join(map(str, board.tiles)) + "\n" for board in boards)
    whole, done = timed(
        lambda: subprocess.run(
            shlex.split(command), input=text, capture_output=True, text=True, check=True
        )
    )
    said = dict(re.findall(r"(search|expanded) ([\d.]+)", done.stderr))
    expanded = int(said["expanded"]) if "expanded" in said else None
    return PeerRun(
        list(map(int, done.stdout.split())), whole, float(said.get("search", whole)), expanded
    )


def show(*rows):
    print(format_table([[str(cell) for cell in row] for row in rows]), end="\n\n", flush=True)
