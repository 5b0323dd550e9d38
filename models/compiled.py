"""How trial loops are compiled, and spread over cores."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar, cast

import numba
import numpy as np

_F = TypeVar("_F", bound=Callable[..., Any])
_Job = TypeVar("_Job")
_Result = TypeVar("_Result")

# Fused multiply-adds are allowed, but no reordering: `vector_math` depends on its order of operations.
_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "fastmath": {"contract", "nnan", "nsz"},
}
_worker = threading.local()

# Linux's allocator keeps freed memory only up to twice the largest block freed so far (mallopt(3), to 32 MB).
# Without this untouched block, a third of a fit's time goes to fetching the same pages again.
np.empty(30_000_000, np.uint8)


def kernel(function: _F) -> _F:
    """Compile a function on first use, and keep the result on disk."""
    return _cached(function, _OPTIONS)


def summing_kernel(function: _F) -> _F:
    """Like `kernel`, but sums may be reordered, so that they too use vector instructions."""
    return _cached(function, _OPTIONS | {"fastmath": _OPTIONS["fastmath"] | {"reassoc"}})


def _cached(function: _F, options: dict[str, Any]) -> _F:
    try:
        return cast(_F, numba.njit(cache=True, **options)(function))
    except RuntimeError:
        # Numba found no folder that it may write to, so the function is compiled again in each run.
        return cast(_F, numba.njit(**options)(function))


def inlined(function: _F) -> _F:
    """Compile a function into the kernels that call it."""
    options: dict[str, Any] = _OPTIONS | {"forceinline": True, "no_cpython_wrapper": True}
    return cast(_F, numba.njit(**options)(function))


def cores() -> int:
    """Return how many threads to use: Numba's setting, or one where the caller is already a worker."""
    return 1 if getattr(_worker, "busy", False) else int(numba.get_num_threads())


@contextmanager
def one_core() -> Iterator[None]:
    """Start no threads within the block, as other processes have the other cores."""
    before, _worker.busy = getattr(_worker, "busy", False), True
    try:
        yield
    finally:
        _worker.busy = before


def on_all_cores(function: Callable[[_Job], _Result], jobs: Sequence[_Job]) -> list[_Result]:
    """Map over threads. Kernels release the GIL, and threads need no `__main__` guard."""
    threads = min(cores(), len(jobs))
    if threads <= 1:
        return [function(job) for job in jobs]
    pool = ThreadPoolExecutor(threads, initializer=lambda: setattr(_worker, "busy", True))
    try:
        return list(pool.map(function, jobs))
    finally:
        pool.shutdown(cancel_futures=True)
