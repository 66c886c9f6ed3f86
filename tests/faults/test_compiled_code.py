import shutil
from pathlib import Path
from textwrap import dedent

import pytest

import nsearch

DOUBLE = "print(probe.call(probe.double, 21))"
NO_COMPILING = """
from nsearch.compiled.kernels.cache import Kernel
Kernel.compile = None
"""
VERSION = "from nsearch.caller import kernel; print(probe.call(kernel))"
EAGER = "from nsearch.engine import switch; switch.LOADING_SECONDS = 0"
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
        nsearch.engine.switch.LOADING_SECONDS = 60  # However slow this machine is.
        print(nsearch.solve("867254301").cost, heavy())
    """
    assert bare(script, prelude="") == "[]\n31 []"
    assert not bare.cache.exists()


@pytest.fixture
def install(bare, tmp_path):
    """A copy of nsearch with a kernel of its own, which calls a function in another file."""
    package = tmp_path / "install" / "nsearch"
    shutil.copytree(Path(nsearch.__file__).parent, package, ignore=lambda *_: ["__pycache__"])
    (package / "caller.py").write_text(CALLER)
    (package / "callee.py").write_text(CALLEE.format(1))
    bare.path.insert(0, str(package.parent))
    return package


def test_an_upgrade_replaces_older_code_and_the_install_is_not_written(bare, install):
    files = sorted(install.rglob("*"))
    assert bare(VERSION, PYTHONDONTWRITEBYTECODE="1") == "1"
    edit = f"open({str(install / 'callee.py')!r}, 'w').write({CALLEE.format(2)!r})"
    # The process that sees the edit still runs the older source, and must not save it as the newer.
    assert bare(f"import nsearch.caller; {edit}; {VERSION}", PYTHONDONTWRITEBYTECODE="1") == "1"
    assert bare(VERSION, PYTHONDONTWRITEBYTECODE="1") == "2"
    assert sorted(install.rglob("*")) == files
    assert len(list(bare.cache.glob("code/*"))) == len(list(bare.cache.rglob("*.nscode"))) == 1


def test_an_edited_zip_file_never_runs_older_code(bare, install):
    bare.path[0] = f"{install.parent}.zip"
    for version in "12":
        (install / "callee.py").write_text(CALLEE.format(version))
        shutil.make_archive(str(install.parent), "zip", install.parent)
        assert bare(VERSION) == version
    assert len(list(bare.cache.rglob("*.nscode"))) == 1


def test_python_without_docstrings_shares_the_cache(bare):
    stripped = {"PYTHONOPTIMIZE": "2"}
    assert bare(DOUBLE) == "42"
    [file] = bare.cache.rglob("*.nscode")
    data = file.read_bytes()
    assert [bare(DOUBLE, **stripped), bare(NO_COMPILING + DOUBLE, **stripped)] == ["42", "42"]
    assert file.read_bytes() == data


def test_two_processes_compile_at_once_and_altered_code_is_replaced(bare):
    processes = [bare.start(DOUBLE) for _ in range(2)]
    assert list(map(bare.finish, processes)) == ["42"] * 2
    [file] = bare.cache.glob("code/*/*")
    data = file.read_bytes()
    file.write_bytes(altered := data[:100] + bytes(1000) + data[1100:])
    assert bare(DOUBLE) == "42"
    assert file.read_bytes() != altered
    assert bare(NO_COMPILING + DOUBLE) == "42"


def test_with_numba_switched_off(bare):
    script = """
        print({solve(HARDEST_EIGHT, algorithm=name).cost for name in ("auto", "auto", "a*")})
        try:
            twelve()
        except LimitReached as error:
            print(error)
    """
    solved, refusal = bare(EAGER + dedent(script), NUMBA_DISABLE_JIT="1").splitlines()
    assert solved == "{31}"
    assert "NUMBA_DISABLE_JIT" in refusal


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
        from nsearch.compiled.kernels.cache import Kernel
        Kernel.compile = lambda kernel: threading.Event().wait()
        advance_clock_while("compiling", 600)
        found = solve("867254301", algorithm="a*", timeout=1000)
        print(found.cost, found.stats.compiled)
    """
    assert bare(EAGER + dedent(script)) == "31 False"
