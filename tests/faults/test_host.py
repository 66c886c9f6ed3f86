"""nsearch is a guest: it changes no setting of the process, and starts no other."""

import io
import sys
from importlib.util import find_spec
from threading import Event, Lock, active_count

import pytest

from nsearch import LimitReached
from nsearch.compiled.kernels.loader import in_background
from nsearch.primitives.markers import CannotCompile
from nsearch.runtime.meter import Meter
from nsearch.runtime.progress import ProgressLine

ON_A_TERMINAL = """
import gc, io, multiprocessing, numba
from nsearch.runtime import meter, progress

class Terminal(io.StringIO):
    isatty = lambda self: True

class Watched(type(numba.config)):
    __setattr__ = lambda self, *setting: changes.append(setting)

def note_processes(event, details):
    if event in ("subprocess.Popen", "os.fork", "os.posix_spawn", "os.exec", "os.system"):
        changes.append(details)

changes, sys.stderr = [], Terminal()
meter.QUIET_SECONDS = progress.REDRAW_SECONDS = 0
numba.config.__class__ = Watched
sys.addaudithook(note_processes)
signal.signal = gc.disable = gc.set_threshold = gc.freeze = lambda *how: changes.append(how)
print(probe.call(probe.double, 21), twelve(), "building tables" in sys.stderr.getvalue())
print(changes, multiprocessing.get_start_method(allow_none=True), "tqdm" in sys.modules)
"""


def test_compiling_and_building_on_a_terminal_change_nothing(python):
    assert python(ON_A_TERMINAL) == "42 17 True\n[] None False"


def test_short_timeouts_run_one_job_at_a_time_and_queue_none():
    running, release, started = Lock(), Event(), []

    def job():
        started.append(running.acquire(blocking=False))
        release.wait(60)
        running.release()

    in_background(Meter(), "waiting for earlier tests", int)
    threads = active_count()
    try:
        for _ in range(12):
            with pytest.raises(LimitReached, match="while compiling"):
                in_background(Meter(timeout=0.02), "compiling", job)
        assert started == [True]
        assert active_count() < threads + 6
    finally:
        release.set()


def test_a_job_gives_its_result_or_its_error_and_may_hold_another():
    assert in_background(Meter(), "outer", lambda: in_background(Meter(), "inner", list)) == []
    with pytest.raises(ZeroDivisionError):
        in_background(Meter(), "dividing", lambda: 1 / 0)


def test_an_optional_job_leaves_time_to_do_without_it():
    meter, release = Meter(timeout=1000), Event()

    def slow():
        meter.began -= 600
        release.wait(60)

    with pytest.raises(CannotCompile):
        in_background(meter, "compiling", slow, optional=True)
    release.set()


def test_a_compile_outlives_a_timeout(bare):
    script = """
        from nsearch.compiled.kernels.cache import Kernel
        compile, compiled = Kernel.compile, []
        Kernel.compile = lambda kernel: compiled.append(kernel) or compile(kernel)
        advance_clock_while("compiling", 1000)
        try:
            probe.call(probe.double, 21, timeout=1000)
        except LimitReached as stop:
            print("while compiling" in str(stop))
        print(probe.call(probe.double, 21), len(compiled))
    """
    assert bare(script) == "True\n42 1"


def test_the_program_may_end_while_llvm_is_at_work(bare):
    script = """
        import atexit, time
        atexit.register(lambda: print(inside.is_set()))  # It runs after nsearch's own hook.
        from llvmlite.binding import ffi
        from threading import Event, Thread
        from nsearch.compiled.kernels.loader import Meter, in_background

        def work():
            while True:
                with ffi.lib._lock:
                    inside.set()
                    time.sleep(0.2)
                    inside.clear()
                time.sleep(0.001)

        inside = Event()
        Thread(target=in_background, args=(Meter(), "compiling", work), daemon=True).start()
        inside.wait()
    """
    assert bare(script, prelude="") == "False"


def test_a_module_may_compile_while_it_is_being_imported(bare, tmp_path):
    (tmp_path / "eager.py").write_text(
        "from faults import probe\n"
        "def triple(number): return 3 * number\n"
        "print(probe.call(triple, 14, timeout=60))\n"
    )
    bare.path.append(str(tmp_path))
    assert bare("import eager") == "42"


@pytest.mark.skipif(find_spec("gevent") is None, reason="needs gevent")
def test_under_gevent(python):
    script = """
        from gevent import monkey, spawn
        monkey.patch_all()
        from faults import probe
        from nsearch import solve
        from tiles.truth import KORF_5
        compiles = [spawn(probe.call, probe.double, number) for number in (21, 1.5)]
        search = spawn(solve, KORF_5, "blank-first", heuristic="manhattan", threads=2)
        print([each.get() for each in compiles], search.get().cost)
    """
    assert python(script, prelude="") == "[42, 3.0] 56"


@pytest.mark.parametrize(
    ("is_terminal", "setting", "drawn"),
    [(True, "auto", "\rworking\r       \r"), (True, "never", ""), (False, "auto", "")],
)
def test_progress_is_drawn_only_where_it_is_wanted(monkeypatch, is_terminal, setting, drawn):
    monkeypatch.setenv("NSEARCH_PROGRESS", setting)
    monkeypatch.setattr(sys, "stderr", stream := io.StringIO())
    monkeypatch.setattr(stream, "isatty", lambda: is_terminal)
    line = ProgressLine()
    line.show("working")
    line.close()
    assert stream.getvalue() == drawn
