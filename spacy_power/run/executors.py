"""Where parts are analysed: in this process, in several, or on a Dask cluster."""

from __future__ import annotations

import multiprocessing.connection
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import AbstractContextManager, contextmanager
from itertools import islice
from typing import Any, NamedTuple

from spacy_power.corpus.document import Document
from spacy_power.errors import PowerError
from spacy_power.run.options import Advance
from spacy_power.run.worker import Part, Worker

Task = tuple[int, list[Document]]

_POLL_SECONDS = 5
_worker: Worker  # Set in each worker process as it starts.


class Pool(NamedTuple):
    """Takes a part's documents, and knows how many parts it can work on now."""

    submit: Callable[[list[Document]], Future[Part]]
    size: Callable[[], int]


def run_tasks(
    worker: Worker, tasks: Iterable[Task], workers: int, scheduler: str | None, advance: Advance
) -> Generator[tuple[int, Part]]:
    """Yield each task's number and result as it finishes, reading only a few tasks ahead."""
    if scheduler is None and workers == 1:
        yield from ((number, worker(documents, advance)) for number, documents in tasks)
        return
    tasks = iter(tasks)
    running: dict[Future[Part], int] = {}
    with _cluster(worker, scheduler) if scheduler else _processes(worker, workers) as pool:
        while True:
            for number, documents in islice(tasks, max(0, 2 * pool.size() - len(running))):
                running[pool.submit(documents)] = number
            if not running:
                return
            # The timeout lets workers that join a cluster late be given work.
            for future in wait(running, timeout=_POLL_SECONDS, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()
            advance(0)


def _cluster(worker: Worker, scheduler: str) -> AbstractContextManager[Pool]:
    try:
        from spacy_power.run.dask_pool import connect
    except ImportError as error:
        raise PowerError('A scheduler needs Dask. Install it with: pip install "dask[distributed]"') from error
    return connect(worker, scheduler)


@contextmanager
def _processes(worker: Worker, workers: int) -> Iterator[Pool]:
    # A forked process starts with the pipeline loaded. Only Linux forks safely.
    context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    stop, stopping = context.Pipe(duplex=False)
    with stop, stopping, ProcessPoolExecutor(workers, context, _start, (worker, stop)) as executor:
        try:
            yield Pool(lambda documents: executor.submit(_work, documents), lambda: workers)
        except BrokenProcessPool:
            raise PowerError(
                "A worker process died, perhaps for lack of memory. Run the analysis again with fewer workers."
            ) from None
        except BaseException:
            stopping.send(None)
            raise


def _start(worker: Worker, stop: Any) -> None:
    global _worker
    _worker = worker
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches every process; the parent answers for all.
    threading.Thread(target=_exit_with_parent, args=(stop,), daemon=True).start()


def _exit_with_parent(stop: Any) -> None:
    """End this process when the run is abandoned or killed, or it would work on and keep the folder locked."""
    parent: Any = multiprocessing.parent_process()
    multiprocessing.connection.wait([stop, parent.sentinel])
    os._exit(1)


def _work(documents: list[Document]) -> Part:
    return _worker(documents)
