"""Loads numba when it is needed, compiles kernels and keeps them on disk."""
