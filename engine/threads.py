"""Spreading work over the cores, where most of it is done outside Python."""

import os
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

MOST_THREADS = 4

Job = TypeVar("Job")
Answer = TypeVar("Answer")


def in_threads(work: Callable[[Job], Answer], jobs: Iterable[Job]) -> Generator[Answer, None, None]:
    """The answers in order. Closing it drops the jobs that have not started, and does not wait for the rest."""
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS))
    try:
        yield from pool.map(work, jobs)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
