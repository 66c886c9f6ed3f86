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

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"


def pytest_configure(config):
    """Start from empty caches, unless NSEARCH_TEST_CACHE_DIR names a folder to reuse."""
    folder = os.environ.get("NSEARCH_TEST_CACHE_DIR")
    if folder is None:
        folder = tempfile.mkdtemp(prefix="nsearch-tests-")
        config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))
    os.environ["NSEARCH_CACHE_DIR"] = folder
    os.environ["NSEARCH_LARGE_TABLES"] = "never"


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("the published data is not beside this checkout")
    return SHARED_DATA
