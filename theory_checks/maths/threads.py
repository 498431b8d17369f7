"""Keeps BLAS to one thread where it is called many times on small matrices.

Its threads wait for each other by spinning, which on a busy machine makes such loops many times slower.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import scipy.linalg  # noqa: F401  (The controller sees only libraries that are loaded, and SciPy has its own BLAS.)
from threadpoolctl import ThreadpoolController

_controller = cache(ThreadpoolController)


@contextmanager
def one_thread() -> Iterator[None]:
    with _controller().limit(limits=1, user_api="blas"):
        yield
