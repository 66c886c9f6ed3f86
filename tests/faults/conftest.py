import os
import shutil
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest

from nsearch import solve
from nsearch.puzzles.tiles.patterns.builder import build
from nsearch.puzzles.tiles.patterns.partitions import Pattern
from nsearch.runtime import cache
from nsearch.runtime.meter import Meter

PRELUDE = """
import os, signal, sys, threading
from nsearch import *
from nsearch.runtime.meter import Meter
from faults import probe
from tiles.truth import *

def at(activity, action, turn=1):
    '''Act once, when a search checks its limits during an activity for the given time.'''
    check, seen = Meter.check, []
    def checking(meter, now=None):
        seen.extend([now] * (now == activity))
        if len(seen) == turn:
            Meter.check = check
            action()
        check(meter, now)
    Meter.check = checking

def advance_clock_while(activity, seconds):
    check = Meter.check
    def checking(meter, now=None):
        if now == activity:
            Meter.check, meter.began = check, meter.began - seconds
        check(meter, now)
    Meter.check = checking

def twelve(**options):
    '''Solve a 3x4 board, 17 moves from its goal, with tables.'''
    start, _ = climb(Board.goal("blank-last", (3, 4)), 17, seed=0)
    return solve(start, heuristic="pattern-database", **options).cost
"""


class Python:
    """Runs scripts in new processes, which share a cache folder of the test's own."""

    def __init__(self, folder):
        self.cache, self.tables = folder, folder / "tables"
        self.path = [str(Path(__file__).parents[1]), *sys.path]
        self.started = []

    def start(self, script, prelude=PRELUDE, **environment):
        defaults = {"NSEARCH_CACHE_DIR": str(self.cache), "PYTHONPATH": os.pathsep.join(self.path)}
        process = subprocess.Popen(
            [sys.executable, "-c", prelude + dedent(script)],
            env=os.environ | defaults | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.started.append(process)
        return process

    def finish(self, process):
        output, errors = process.communicate(timeout=300)
        assert (process.returncode, errors) == (0, ""), output + errors
        return output.strip()

    def __call__(self, script, **options):
        return self.finish(self.start(script, **options))


@pytest.fixture
def bare(tmp_path):
    """Starts from an empty cache."""
    python = Python(tmp_path / "cache")
    yield python
    for process in python.started:
        with process:
            process.kill()


@pytest.fixture(scope="session")
def compiled_code():
    build(Pattern((2, 2), (0,), 1), Meter(), whole_distances=False)
    for heuristic in "pattern-database", "manhattan":
        solve("4 7 14 13 10 3 9 12 11 5 6 15 1 2 8 0", "blank-first", heuristic=heuristic)
    return cache.cache_folder() / "code"


@pytest.fixture
def python(bare, compiled_code):
    """Starts with compiled code but no tables."""
    shutil.copytree(compiled_code, bare.cache / "code")
    return bare
