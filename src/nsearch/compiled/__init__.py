"""The bridge to numba. Importing this package does not import numba or numpy."""
