"""Times whole processes, from empty caches on: what a user waits for, and the memory it takes."""

import argparse
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from time import perf_counter, sleep

import psutil
from harness import run_peer, show, timed
from tiles import random_boards

SOLVE = "import sys, nsearch\nfor line in sys.stdin: nsearch.solve(line, 'blank-first', threads=1)"
HARDEST_EIGHT = """import sys, nsearch
assert nsearch.solve('867254301').cost == 31 and 'numba' not in sys.modules"""


def run(arguments, text=""):
    return subprocess.run(
        [sys.executable, *arguments], input=text, text=True, check=True, stdout=subprocess.DEVNULL
    )


def seconds_and_peak(arguments, text=""):
    """Return the time, and the most memory that the process and its children held together."""
    began, peak = perf_counter(), 0
    process = psutil.Popen([sys.executable, *arguments], stdin=subprocess.PIPE, text=True)
    with process.stdin:
        process.stdin.write(text)
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        sleep(0.01)
    assert process.returncode == 0
    return f"{perf_counter() - began:.2f}", f"{peak / 1e6:.0f}"


def fastest(arguments, text="", before=lambda: None):
    return min((before(), timed(lambda: run(arguments, text))[0])[1] for _ in range(5))


def lines(boards):
    return "".join(" ".join(map(str, board.tiles)) + "\n" for board in boards)


def measure(cache, boards, peer):
    def forget_tables():
        shutil.rmtree(cache / "tables")

    def size_on_disk():
        return sum(file.stat().st_size for file in (cache / "tables").iterdir())

    yield "hardest 8-puzzle, empty caches", f"{fastest(['-c', HARDEST_EIGHT]):.2f}", ""
    yield "nsearch --help", f"{fastest(['-m', 'nsearch', '--help']):.2f}", ""
    yield (
        "nsearch solve, an easy board",
        f"{fastest(['-m', 'nsearch', 'solve', '123456708']):.2f}",
        "",
    )
    yield "first 15-puzzle ever", *seconds_and_peak(["-c", SOLVE], lines(boards[:1]))
    later = [timed(lambda b=board: run(["-c", SOLVE], lines([b])))[0] for board in boards[:10]]
    yield "a 15-puzzle later, slowest of 10", f"{max(later):.2f}", ""
    hundred = fastest(["-c", SOLVE], lines(boards), before=forget_tables)
    yield "100 15-puzzles, no tables on disk", f"{hundred:.2f}", ""
    if peer:
        whole = min(run_peer(peer, boards).whole for _ in range(3))
        yield f"  the peer, {whole / hundred:.2f}x as long", f"{whole:.2f}", ""
    forget_tables()
    for shape in (4, 4), (5, 5):
        building = seconds_and_peak(["-c", f"import nsearch; nsearch.prepare(shape={shape})"])
        yield f"prepare {shape}: {size_on_disk() / 1e6:.0f} MB on disk", *building
        if shape == (4, 4):
            yield (
                "a 15-puzzle later, large tables",
                f"{fastest(['-c', SOLVE], lines(boards[:1])):.2f}",
                "",
            )
        forget_tables()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    parser.add_argument("--peer", metavar="COMMAND")
    options = parser.parse_args()
    print(f"seed {options.seed}\n")
    with tempfile.TemporaryDirectory() as cache:
        os.environ["NSEARCH_CACHE_DIR"] = cache
        rows = measure(Path(cache), random_boards(100, options.seed), options.peer)
        show(["", "seconds", "peak MB"], *rows)


if __name__ == "__main__":
    main()
