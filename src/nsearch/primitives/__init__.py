"""Small Python functions that also have compiled forms. Nothing here imports numba."""
