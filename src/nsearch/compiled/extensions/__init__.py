"""Teaches numba attrs classes, columns and the primitives."""
