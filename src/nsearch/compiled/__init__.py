"""The bridge to numba. Importing this package, or `marks`, does not import numba or numpy."""
