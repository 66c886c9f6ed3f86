"""The tuple edits as users get them: with their compiled forms, and so with numba."""

import nsearch.compiled.extensions.tuples  # noqa: F401
from nsearch.primitives.tuples import flipped, replaced, swapped

__all__ = ["flipped", "replaced", "swapped"]
