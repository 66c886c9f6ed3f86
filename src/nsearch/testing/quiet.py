"""Settings for the Hypothesis runs that a check makes on its own behalf."""

from contextlib import AbstractContextManager

from hypothesis import HealthCheck, Verbosity, settings
from hypothesis._settings import local_settings


def quiet_settings() -> settings:
    """The user's settings, but printing and saving nothing, and allowing a slow first call."""
    return settings(
        database=None,
        deadline=None,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )


def nesting_allowed() -> AbstractContextManager[object]:
    """Let a check run inside a user's `@given` test.

    Hypothesis asks the current settings whether to allow that, not those of the inner run, and has
    no public way to replace them for a while.
    """
    return local_settings(quiet_settings())
