"""Settings for the Hypothesis runs that a check makes on its own behalf."""

from hypothesis import HealthCheck, Verbosity, settings


def quiet_settings() -> settings:
    """The user's settings, but printing and saving nothing, and allowing a slow first call."""
    return settings(
        database=None,
        deadline=None,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
