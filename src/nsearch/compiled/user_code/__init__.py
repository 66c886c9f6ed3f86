"""Runs the functions that users write for numba in the engine's compiled loops."""
