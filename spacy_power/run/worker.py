"""The work itself, the same in every process: a part's documents in, its tables out."""

from __future__ import annotations

import gc
import sys
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, suppress
from pickle import PicklingError
from typing import Any, NamedTuple

import srsly
from spacy.language import Language
from spacy.tokens.underscore import Underscore
from threadpoolctl import threadpool_limits

from spacy_power.corpus.document import Document
from spacy_power.errors import PowerError
from spacy_power.network.encoder import THREADS
from spacy_power.run.annotating import Annotator
from spacy_power.run.options import Advance
from spacy_power.run.parsing import Batch
from spacy_power.run.pipeline import versions
from spacy_power.run.rows import Row, flatten
from spacy_power.store.parts import Tables
from spacy_power.store.schema import TABLES, TableName, schemas
from spacy_power.store.stored import to_tables

# spaCy keeps every word that it meets. Past this many new ones, a fresh copy of the pipeline takes over.
_MAX_NEW_STRINGS = 250_000
# Python looks for garbage after 700 new objects, of which a parse makes millions that are none.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000
# A part that is one document of this length is parsed by all the workers.
LONG_CHARS = 100_000


class Part(NamedTuple):
    """The tables of some documents, and the `doc_id` and `reason` of each that failed."""

    tables: Tables
    failed: list[dict[str, str]]


class Pool(NamedTuple):
    """Has some worker call a method of `Worker` with the given arguments, and knows how many workers there are now."""

    submit: Callable[..., Future[Any]]
    size: Callable[[], int]


class Worker:
    """Analyses parts with its own pipeline. It can be sent to another process, where it loads on first use."""

    def __init__(self, nlp: Language, manifest: Mapping[str, Any]) -> None:
        self.dimensions = manifest["dimensions"]
        self.schemas = schemas(self.dimensions, manifest["metadata"])
        self.versions = manifest["versions"]
        self._pipeline = srsly.pickle_dumps(nlp)
        self._max_strings = len(nlp.vocab.strings) + _MAX_NEW_STRINGS
        self._annotator: Annotator | None = Annotator(nlp)
        self._extensions: list[bytes] = []  # Those to set in the process that this worker was sent to.

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_annotator": None, "_extensions": _pack_extensions()}

    def __call__(
        self,
        documents: Sequence[Document],
        parsed: Sequence[bytes] = (),
        threads: int = 1,
        advance: Advance | None = None,
    ) -> Part:
        """Analyse one part. A document that fails is listed, and the others finish.

        Args:
            documents: The part.
            parsed: What `parse` gave for each of the part's `shares`, if they were parsed ahead.
            threads: How many windows the encoders may read at once.
            advance: Told of progress within a long document.
        """
        annotator = self._ready()
        rows: dict[TableName, list[Row]] = {name: [] for name in TABLES}
        failed = []
        with _one_thread(threads), _collecting_seldom():
            runs = deque(annotator.runs(documents))
            while runs:
                first, *others = run = runs.popleft()
                try:
                    analysed = annotator.together(run) if others else [annotator(first, advance, parsed)]
                    found = [
                        flatten(each, *result, self.dimensions) for each, result in zip(run, analysed, strict=True)
                    ]
                except Exception as error:
                    if others:
                        runs.extendleft([document] for document in reversed(run))
                    else:
                        failed.append({"doc_id": first.doc_id, "reason": f"{type(error).__name__}: {error}"})
                else:
                    for name in TABLES:
                        rows[name] += (row for of_document in found for row in of_document[name])
        return Part(to_tables(rows, self.schemas), failed)

    def shares(self, documents: Sequence[Document]) -> list[Batch]:
        """Return what several workers can parse of a part: the batches of a long document, or nothing."""
        if len(documents) == 1 and len(documents[0].text) >= LONG_CHARS:
            with suppress(Exception):  # The part's own worker meets the same fault, and lists it.
                return self._ready().batches(documents[0])
        return []

    def parse(self, share: Batch) -> bytes:
        """Parse one of `shares`. The result is empty if that fails."""
        annotator = self._ready()
        with _one_thread(), suppress(Exception):
            return annotator.parse_apart(share)
        return b""

    def _ready(self) -> Annotator:
        if versions() != self.versions:
            raise PowerError(f"A worker has {versions()}, not {self.versions}. Install the same versions everywhere.")
        while self._extensions:
            kind, name, extension = srsly.pickle_loads(self._extensions.pop())
            Underscore.get_state()[kind][name] = extension
        if self._annotator is None or len(self._annotator.nlp.vocab.strings) > self._max_strings:
            self._annotator = Annotator(srsly.pickle_loads(self._pipeline))
        return self._annotator


def _pack_extensions() -> list[bytes]:
    """Pickle the `._` extensions of Docs, Spans and Tokens, which the user's components may need."""
    packed = []
    for kind, extensions in enumerate(Underscore.get_state()):
        for name, extension in extensions.items():
            with suppress(TypeError, PicklingError):  # One that holds an open file must not stop a run that ignores it.
                packed.append(srsly.pickle_dumps((kind, name, extension)))
    return packed


@contextmanager
def _one_thread(windows: int = 1) -> Iterator[None]:
    """Compute on one thread for a while: sums then round alike however many cores or workers there are."""
    torch = sys.modules.get("torch")
    with ExitStack() as stack:
        if torch:
            stack.callback(torch.set_num_threads, torch.get_num_threads())
            torch.set_num_threads(1)
        stack.callback(THREADS.reset, THREADS.set(windows))
        with threadpool_limits(1):
            yield


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    first, *others = gc.get_threshold()
    gc.set_threshold(first and max(first, _OBJECTS_BETWEEN_COLLECTIONS), *others)
    try:
        yield
    finally:
        gc.set_threshold(first, *others)
