"""Make a pipeline's components faster without changing what they predict."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import spacy
import thinc
from packaging.version import Version
from spacy.pipeline import EntityRecognizer, Lemmatizer
from spacy.tokens import Doc
from thinc.api import Model, NumpyOps

from spacy_power.run.attribute_ruler import CachedRuler

# The first and the last version that the tests have passed on. The speed-ups lean on what these do inside.
_TESTED = {spacy: ("3.7.5", "3.8.21"), thinc: ("8.2.5", "10.0.0")}
# With fewer, the cost of a step in Python outweighs the gain.
_MIN_DOCS_IN_STEP = 3


def is_on_gpu(pipe: Any) -> bool:
    """Tell whether a component computes on a GPU."""
    return isinstance(getattr(pipe, "model", None), Model) and pipe.model.ops.device_type == "gpu"


def speed_up(pipe: Any) -> Any:
    """Return a component that does the same as this one in less time. The original is changed, so own it."""
    if all(Version(first) <= Version(each.__version__) <= Version(last) for each, (first, last) in _TESTED.items()):
        for speedup in SPEEDUPS.values():
            pipe = speedup(pipe)
    return pipe


def _use_numpy_blas(pipe: Any) -> Any:
    """NumPy's BLAS multiplies about twice as fast as thinc's own."""
    if isinstance(getattr(pipe, "model", None), Model) and type(pipe.model.ops) is NumpyOps:
        ops = NumpyOps(use_blis=False)
        for node in pipe.model.walk():
            node.ops = ops
    return pipe


def _index_lemmas(pipe: Any) -> Any:
    """The known lemmas come as lists, which are searched from the start for every new word."""
    if isinstance(pipe, Lemmatizer) and pipe.lookups.has_table("lemma_index"):
        index = pipe.lookups.get_table("lemma_index")
        for part_of_speech, lemmas in list(index.items()):
            index[part_of_speech] = frozenset(lemmas)
    return pipe


def _step_recognizer(pipe: Any) -> Any:
    is_greedy = type(pipe) is EntityRecognizer and pipe.cfg["beam_width"] == 1
    return _SteppedRecognizer(pipe) if is_greedy and not is_on_gpu(pipe) else pipe


def _cache_ruler(pipe: Any) -> Any:
    return CachedRuler(pipe) if CachedRuler.supports(pipe) else pipe


SPEEDUPS: dict[str, Callable[[Any], Any]] = {
    "NumPy's matrix products": _use_numpy_blas,
    "Lemmas in sets": _index_lemmas,
    "The entity recognizer stepped from Python": _step_recognizer,
    "A cache before the attribute ruler": _cache_ruler,
}


class _SteppedRecognizer:
    """Takes the entity recognizer's steps from Python.

    Its own loop releases the interpreter's lock and then takes it back for each check of each of its 70 moves,
    which is a third of its time.
    """

    def __init__(self, recognizer: Any) -> None:
        self.recognizer = recognizer

    def pipe(self, docs: list[Doc], *, batch_size: int) -> list[Doc]:
        recognizer = self.recognizer
        # Entities that an earlier component set may have labels that only the recognizer's own loop makes room for.
        if len(docs) < _MIN_DOCS_IN_STEP or any(doc.has_annotation("ENT_IOB") for doc in docs):
            return list(recognizer.pipe(docs, batch_size=batch_size))
        states = recognizer.moves.init_batch(docs)
        step = recognizer.model.predict(docs)
        unfinished = [state for state in states if not state.is_final()]
        while unfinished:
            unfinished = recognizer.transition_states(unfinished, step.predict(unfinished))
        step.clear_memory()
        recognizer.set_annotations(docs, states)
        return docs
