"""Processes to work in. Unlike the standard pools, they report progress from inside a job and stop at once."""

import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from multiprocessing.connection import wait
from typing import Any, Self, TypeVar

from engine.errors import EngineError
from engine.types import Progress

MOST_BY_DEFAULT = 4
MAX_WORKERS = 64
_CHECK_EVERY_S = 0.1

Job = TypeVar("Job")
Answer = TypeVar("Answer")


def _serve(pipe: Any) -> None:
    """A worker's whole life. It ends when the pipe closes, so none outlives a crash of the app."""
    from threadpoolctl import threadpool_limits

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # One thread each, in libraries loaded now or later, which also keeps the arithmetic the same from run to run.
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
    threadpool_limits(1)
    try:
        while True:
            kind, message = pipe.recv()
            if kind == "work":
                work = message
                continue
            try:
                pipe.send(("answer", work(message, lambda fraction, text: pipe.send(("progress", fraction)))))
            except Exception as error:
                error.add_note(traceback.format_exc())
                pipe.send(("error", error))
    except (EOFError, OSError):
        return


@contextmanager
def _deaf_to_interrupts() -> Iterator[None]:
    """Processes started meanwhile inherit this, so Ctrl+C cannot make one print a traceback while it loads."""
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            stack.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.SIG_IGN))
        yield


class Workers:
    """Leaving the `with` block ends the processes, whatever they are doing."""

    def __init__(self, count: int | None = None) -> None:
        if count is not None and not 1 <= count <= MAX_WORKERS:
            raise EngineError(f"Workers must be from 1 to {MAX_WORKERS}, not {count}.")
        self._count = count or min(os.cpu_count() or 1, MOST_BY_DEFAULT)
        self._processes: dict[Any, Any] = {}  # by the pipe that leads to each

    def __enter__(self) -> Self:
        # A forked copy of a program with threads can deadlock.
        context = multiprocessing.get_context("spawn")
        for _ in range(self._count):
            ours, theirs = context.Pipe()
            self._processes[ours] = context.Process(target=_serve, args=(theirs,), daemon=True)
            with _deaf_to_interrupts():
                self._processes[ours].start()
            theirs.close()
        return self

    def __exit__(self, *exception: object) -> None:
        for pipe, process in self._processes.items():
            process.kill()
            process.join()
            pipe.close()

    def map(
        self, work: Callable[[Job, Progress], Answer], jobs: Iterable[Job], on_progress: Callable[[float], None]
    ) -> Iterator[tuple[int, Answer]]:
        """Each job's number and answer, as they finish. `on_progress` gets how many are done, and may raise.

        A process gets `work` once, so what that caches serves all of its jobs.
        """
        waiting, idle, done = enumerate(jobs), list(self._processes), 0
        numbers: dict[Any, int] = {}
        fractions: dict[Any, float] = {}
        try:
            for pipe in idle:
                pipe.send(("work", work))
            while True:
                while idle and (numbered := next(waiting, None)):
                    numbers[pipe := idle.pop()] = numbered[0]
                    pipe.send(("job", numbered[1]))
                if not numbers:
                    return
                on_progress(done + sum(fractions.values()))
                ready: list[Any] = wait(list(numbers), _CHECK_EVERY_S)
                for pipe in ready:
                    kind, message = pipe.recv()
                    if kind == "error":
                        raise message
                    if kind == "progress":
                        fractions[pipe] = max(message, fractions.get(pipe, 0))
                        continue
                    done += 1
                    fractions.pop(pipe, None)
                    idle.append(pipe)
                    yield numbers.pop(pipe), message
        except (EOFError, ConnectionError, MemoryError) as error:
            raise EngineError("The work was stopped, perhaps for lack of memory. Try less at a time.") from error
