import json
import os

import numpy as np
import pytest
from xxhash import xxh3_64

from nsearch import LimitReached, tables
from nsearch.runtime import table_files as store
from nsearch.runtime.meter import Meter

ENTRIES = np.arange(5000, dtype="u4").reshape(50, 100)


def sealed(body):
    return body + xxh3_64(body).digest()


def with_header(data, header):
    return sealed(header.ljust(store.HEADER_SIZE, b"\0") + data[store.HEADER_SIZE : -8])


def with_fields(data, **fields):
    header = json.loads(data.partition(b"\n")[0]) | fields
    return with_header(data, json.dumps(header).encode() + b"\n")


DAMAGE = {
    "empty": lambda data: b"",
    "cut in the header": lambda data: data[:20],
    "cut in the entries": lambda data: data[:6000],
    "one byte short": lambda data: data[:-1],
    "one byte long": lambda data: data + b"\0",
    "one bit flipped": lambda data: data[:5000] + bytes([data[5000] ^ 1]) + data[5001:],
    "zeroed": lambda data: bytes(len(data)),
    "another version": lambda data: with_fields(data, format=store.FORMAT + 1),
    "another table": lambda data: with_fields(data, name="other"),
    "another kind of header": lambda data: with_header(data, b'{"version": 2}\n'),
    "a binary header": lambda data: with_header(data, b"\xff\xfe\n"),
}


@pytest.fixture(params=[0, store.MAPPED_SIZE], ids=["mapped", "read"])
def fetch(tmp_path, monkeypatch, request):
    """Ask for a table as a new process would, and tell whether it had to be built."""
    monkeypatch.setenv("NSEARCH_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(store, "MAPPED_SIZE", request.param)

    def fetch(**limits):
        built = []
        arrays = store.load_or_build(
            "test", lambda: built.append(1) or {"entries": ENTRIES}, Meter(**limits)
        )
        assert np.array_equal(arrays["entries"], ENTRIES)
        return bool(built)

    return fetch


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_is_built_again(fetch, damage):
    assert [fetch(), fetch()] == [True, False]
    [file] = tables.stored()
    file.write_bytes(DAMAGE[damage](file.read_bytes()))
    assert not store.is_stored("test", Meter())
    assert [fetch(), fetch()] == [True, False]


@pytest.mark.parametrize("suffix", ["", ".lock"])
def test_a_file_that_cannot_be_opened(fetch, suffix):
    (tables.folder() / f"test{tables.SUFFIX}{suffix}").mkdir(parents=True)
    assert fetch()


def test_the_wait_for_another_builder_keeps_to_the_timeout(fetch):
    from filelock import FileLock

    tables.folder().mkdir()
    with (
        FileLock(tables.folder() / f"test{tables.SUFFIX}.lock"),
        pytest.raises(LimitReached, match="waiting for tables"),
    ):
        fetch(timeout=0.05)


def test_clearing_spares_other_files(fetch):
    fetch()
    (other := tables.folder() / "notes.txt").write_text("mine")
    assert len(tables.clear()) == 1
    assert other.exists()
    assert fetch()


def test_a_search_mends_every_damaged_file(python):
    assert python("print(twelve())") == "17"
    sound = {file: file.read_bytes() for file in python.tables.glob("*.nstable")}
    for file, data in sound.items():
        file.write_bytes(DAMAGE["one bit flipped"](data))
    assert python("print(twelve())") == "17"
    assert {file: file.read_bytes() for file in sound} == sound


def test_a_build_killed_while_it_writes(python):
    killed = python.start("""
        import psutil
        from nsearch.runtime import table_files as store
        store.CHUNK_SIZE = 200_000
        at("saving tables", psutil.Process().kill)
        twelve()
    """)
    killed.communicate()
    assert list(python.tables.glob("*.part"))
    assert python("print(twelve())") == "17"
    assert {file.suffix for file in python.tables.iterdir()} == {tables.SUFFIX}


def test_three_processes_build_each_table_once(python):
    script = """
        from nsearch.runtime import table_files as store
        keep = store._keep
        store._keep = lambda path, *rest: print(path.stem) or keep(path, *rest)
        assert twelve() == 17
    """
    processes = [python.start(script) for _ in range(3)]
    built = [name for process in processes for name in python.finish(process).split()]
    assert sorted(built) == sorted(file.stem for file in python.tables.glob("*.nstable"))
    assert len(built) > 3


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on the size of files")
@pytest.mark.parametrize("room", [0, 5000])
def test_a_full_disk(python, room):
    script = f"""
        import resource
        resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))
        print(twelve())
    """
    assert python(script, PYTHONDONTWRITEBYTECODE="1") == "17"
    assert not [*python.tables.glob("*.nstable"), *python.tables.glob("*.part")]


def test_a_cache_folder_that_cannot_be_made(bare, tmp_path):
    bare.cache.write_text("a file, which stops even root")
    (scratch := tmp_path / "scratch").mkdir()
    script = """
        import numpy
        from nsearch.runtime.table_files import load_or_build
        table = load_or_build("test", lambda: {"entries": numpy.arange(3)}, Meter())
        print(table["entries"], probe.call(probe.double, 21))
    """
    assert bare(script, TMPDIR=str(scratch)) == "[0 1 2] 42"
    assert not list(scratch.iterdir())


def test_a_read_only_cache_is_used(python):
    assert python("print(twelve())") == "17"
    script = """
        from nsearch.compiled.kernels.cache import Kernel
        from nsearch.runtime import table_files as store

        def refuse_writing(event, details):  # Permissions would not stop root.
            writes = event in ("os.utime", "os.mkdir") or event == "open" and details[2] & 3
            if writes and str(details[0]).startswith(os.environ["NSEARCH_CACHE_DIR"]):
                raise PermissionError
        sys.addaudithook(refuse_writing)
        Kernel.compile = store._keep = None
        print(twelve())
    """
    assert python(script) == "17"


def test_the_cache_may_be_deleted_under_a_running_process(python):
    script = """
        import shutil
        twelve()
        shutil.rmtree(os.environ["NSEARCH_CACHE_DIR"], ignore_errors=True)
        print(twelve(), solve(HARDEST_EIGHT, heuristic="pattern-database").cost)
    """
    assert python(script) == "17 31"
