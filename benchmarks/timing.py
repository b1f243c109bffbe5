"""Timing on one pinned core, in CPU seconds."""

import os
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def one_core() -> Iterator[None]:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def rate(work: Callable[[], object], seconds: float = 1.0) -> float:
    """Give calls a second: the median of three rounds, after one call to warm up."""
    rates = []
    with one_core():
        work()
        for _ in range(3):
            calls, started = 0, time.process_time()
            while (elapsed := time.process_time() - started) < seconds:
                work()
                calls += 1
            rates.append(calls / elapsed)
    return statistics.median(rates)
