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
from typing import Any

from spacy_power.corpus.document import Document
from spacy_power.errors import PowerError
from spacy_power.run.options import Advance
from spacy_power.run.parsing import Batch
from spacy_power.run.worker import Part, Pool, Worker

Task = tuple[int, list[Document]]

_POLL_SECONDS = 5
# A long document is read by this many threads of one worker, while the others may have nothing to do.
_MOST_THREADS = 4
_worker: Worker  # Set in each worker process as it starts.


class _Running:
    """A part on its way: first the shares of its parse, if it has any, and then its analysis."""

    def __init__(self, pool: Pool, documents: list[Document], shares: list[Batch]) -> None:
        self.pool, self.documents = pool, documents
        self.shares = [pool.submit(Worker.parse, share) for share in shares]
        self.analysis: Future[Part] | None = None
        self.unreported = dict(zip(self.shares, (sum(map(len, share)) for share in shares), strict=True))

    def step(self, advance: Advance) -> Iterable[Future[Any]]:
        """Start the analysis if it can start, and return what the part waits for."""
        advance(sum(self.unreported.pop(share) for share in list(self.unreported) if share.done()))
        if self.unreported:
            return self.unreported
        if self.analysis is None:
            parsed = [share.result() for share in self.shares]
            threads = min(self.pool.size(), _MOST_THREADS) if parsed else 1
            self.analysis = self.pool.submit(Worker.__call__, self.documents, parsed if all(parsed) else (), threads)
        return [self.analysis]


def run_tasks(
    worker: Worker, tasks: Iterable[Task], workers: int, scheduler: str | None, advance: Advance
) -> Generator[tuple[int, Part]]:
    """Yield each task's number and result as it finishes, reading only a few tasks ahead."""
    if scheduler is None and workers == 1:
        yield from ((number, worker(documents, advance=advance)) for number, documents in tasks)
        return
    tasks = iter(tasks)
    running: dict[int, _Running] = {}
    with _cluster(worker, scheduler) if scheduler else _processes(worker, workers) as pool:
        while True:
            for number, documents in islice(tasks, max(0, 2 * pool.size() - len(running))):
                running[number] = _Running(pool, documents, worker.shares(documents))
            if not running:
                return
            awaited = [future for part in running.values() for future in part.step(advance)]
            # The timeout lets workers that join a cluster late be given work.
            wait(awaited, timeout=_POLL_SECONDS, return_when=FIRST_COMPLETED)
            for number, part in list(running.items()):
                if part.analysis and part.analysis.done():
                    del running[number]
                    yield number, part.analysis.result()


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
            yield Pool(lambda *call: executor.submit(_work, *call), lambda: workers)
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


def _work(method: Callable[..., Any], *arguments: Any) -> Any:
    return method(_worker, *arguments)
