import shutil
from pathlib import Path

import nsearch

DOUBLE = "print(probe.call(probe.double, 21))"
NO_COMPILING = """
from nsearch.compiled.kernels import cache as kernels
from numba.core.dispatcher import _FunctionCompiler
kernels._start_child = _FunctionCompiler.compile = None
"""
CALLEE = """
from nsearch.primitives.markers import compilable

@compilable
def version():
    return {}
"""
CALLER = """
from nsearch.callee import version

def kernel():
    return version()
"""


def test_an_easy_board_needs_neither_numba_nor_numpy(bare):
    script = """
        import sys, nsearch
        heavy = lambda: sorted({"numba", "numpy", "llvmlite"} & set(sys.modules))
        print(heavy())
        nsearch.engine.request.LOADING_SECONDS = 60  # However slow this machine is.
        print(nsearch.solve("867254301").cost, heavy())
    """
    assert bare(script, prelude="") == "[]\n31 []"
    assert not bare.cache.exists()


def test_an_upgrade_never_runs_older_code_and_the_install_is_not_written(bare, tmp_path):
    package = tmp_path / "install" / "nsearch"
    shutil.copytree(Path(nsearch.__file__).parent, package, ignore=lambda *_: ["__pycache__"])
    (package / "caller.py").write_text(CALLER)
    bare.path.insert(0, str(package.parent))
    script = "from nsearch.caller import kernel; print(probe.call(kernel))"
    for version in "12":
        (package / "callee.py").write_text(CALLEE.format(version))
        files = sorted(package.rglob("*"))
        assert bare(script, PYTHONDONTWRITEBYTECODE="1") == version
        assert sorted(package.rglob("*")) == files
    assert len(list(bare.cache.rglob("*.nbc"))) == 2


def test_three_processes_compile_at_once_and_altered_code_is_replaced(bare):
    processes = [bare.start(DOUBLE) for _ in range(3)]
    assert list(map(bare.finish, processes)) == ["42"] * 3
    [file] = bare.cache.rglob("*.nbc")
    data = file.read_bytes()
    file.write_bytes(altered := data[:100] + bytes(1000) + data[1100:])
    assert bare(DOUBLE) == "42"
    assert file.read_bytes() != altered
    assert bare(NO_COMPILING + DOUBLE) == "42"


def test_with_no_python_to_start(bare):
    assert bare(f"sys.executable += '-missing'; {DOUBLE}") == "42"


def test_a_compile_outlives_a_timeout(bare):
    script = """
        from nsearch.compiled.kernels import cache as kernels
        try:
            probe.call(probe.double, 21, timeout=0.05)
        except LimitReached as stop:
            print("while compiling" in str(stop))
        kernels._start_child = None
        print(probe.call(probe.double, 21))
    """
    assert bare(script) == "True\n42"


def test_with_numba_switched_off(bare):
    script = """
        try:
            twelve()
        except RuntimeError as error:
            print(error)
    """
    assert "NUMBA_DISABLE_JIT" in bare(script, NUMBA_DISABLE_JIT="1")


def test_nothing_is_read_out_of_bounds(bare):
    shapes = Path(__file__).parents[1] / "tiles" / "test_shapes.py"
    script = f"""
        import pytest
        from nsearch.compiled.containers.columns import Column
        with pytest.raises(IndexError):
            probe.call(probe.read, Column.zeros(3, "u1"), 3)
        sys.exit(pytest.main([{str(shapes)!r}, "-q", "-p", "no:cacheprovider", "-k", PART]))
    """
    cache = str(nsearch.runtime.cache.cache_folder())
    checked = {"NUMBA_BOUNDSCHECK": "1", "NUMBA_OPT": "1"}  # Less optimised code compiles sooner.
    halves = [
        bare.start(script.replace("PART", repr(part)), **checked, NSEARCH_TEST_CACHE_DIR=cache)
        for part in ("a_star", "not a_star")
    ]
    assert all(" passed" in bare.finish(half) for half in halves)


def test_with_no_time_to_compile_the_search_is_interpreted(bare):
    script = """
        from nsearch.compiled.kernels import cache as kernels
        from nsearch.engine import request
        request.LOADING_SECONDS, kernels.COMPILE_SECONDS = 0, 100
        found = solve("867254301", algorithm="a*", timeout=60)
        print(found.cost, found.stats.compiled)
        for child in kernels._children.values():
            child.kill()
    """
    assert bare(script) == "31 False"
