import os
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_configure(config):
    """Start from an empty cache, unless NSEARCH_TEST_CACHE_DIR names a folder to reuse.

    The workers of pytest-xdist inherit the folder, and so share it.
    """
    if "NSEARCH_TEST_CACHE_DIR" not in os.environ:
        folder = os.environ["NSEARCH_TEST_CACHE_DIR"] = tempfile.mkdtemp(prefix="nsearch-tests-")
        config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))
    os.environ["NSEARCH_CACHE_DIR"] = os.environ["NSEARCH_TEST_CACHE_DIR"]
    os.environ["NSEARCH_LARGE_TABLES"] = "never"
    os.environ.pop("NSEARCH_CACHE_SIZE", None)


@pytest.fixture(scope="session")
def shared_data():
    if not (folder := os.environ.get("NSEARCH_TEST_DATA")):
        pytest.skip("NSEARCH_TEST_DATA does not name a folder of published data")
    return Path(folder).absolute()
