"""Analyse parts on a Dask cluster. Results come back to the caller, so no shared file system is needed."""

from __future__ import annotations

import threading
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from distributed import Client, KilledWorker, WorkerPlugin, get_worker
from distributed.client import ClosedClientError

from spacy_power.errors import PowerError
from spacy_power.run.worker import Pool, Worker

_CONNECT_SECONDS = 10
_GO_ON = "Run the analysis again: with an output folder, it goes on from where it was."
# A pipeline is not safe to share among a Dask worker's threads.
_lock = threading.Lock()


class _Carrier(WorkerPlugin):
    """Brings the pipeline to every Dask worker, also to those that join or restart later."""

    def __init__(self, worker: Worker) -> None:
        self.worker = worker


@contextmanager
def connect(worker: Worker, scheduler: str) -> Iterator[Pool]:
    """Connect to a scheduler for one run."""
    try:
        client = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise PowerError(
            f"No Dask scheduler answers at {scheduler} ({error}). Give the address that `dask scheduler` prints."
        ) from None
    name = f"spacy-power-{uuid.uuid4().hex}"
    with client:
        client.register_plugin(_Carrier(worker), name=name)
        executor = client.get_executor(pure=False)
        try:
            yield Pool(partial(executor.submit, _work, name), lambda: len(client.nthreads()) or 1)
        except (KilledWorker, CancelledError) as error:
            raise PowerError(
                f"The cluster at {scheduler} gave up on a part, or its scheduler was lost ({error!r}). {_GO_ON}"
            ) from None
        except (OSError, ClosedClientError) as error:
            raise PowerError(f"The Dask scheduler at {scheduler} was lost ({error}). {_GO_ON}") from None
        finally:
            with suppress(OSError, CancelledError, ClosedClientError):
                client.unregister_worker_plugin(name)


def _work(name: str, method: Callable[..., Any], *arguments: Any) -> Any:
    with _lock:
        return method(get_worker().plugins[name].worker, *arguments)
