"""Make a pipeline's components faster without changing what they predict."""

from __future__ import annotations

from typing import Any

from spacy.pipeline import EntityRecognizer, Lemmatizer
from spacy.tokens import Doc
from thinc.api import Model, NumpyOps

from spacy_power.run.attribute_ruler import CachedRuler

# With fewer, the cost of a step in Python outweighs the gain.
_MIN_DOCS_IN_STEP = 3


def is_on_gpu(pipe: Any) -> bool:
    """Tell whether a component computes on a GPU."""
    return isinstance(getattr(pipe, "model", None), Model) and pipe.model.ops.device_type == "gpu"


def speed_up(pipe: Any) -> Any:
    """Return a component that does the same as this one in less time. The original is changed, so own it."""
    if isinstance(getattr(pipe, "model", None), Model) and type(pipe.model.ops) is NumpyOps:
        ops = NumpyOps(use_blis=False)  # NumPy's BLAS multiplies about twice as fast as thinc's own.
        for node in pipe.model.walk():
            node.ops = ops
    if isinstance(pipe, Lemmatizer) and pipe.lookups.has_table("lemma_index"):
        # The index of known lemmas comes as lists, which are searched from the start for every new word.
        index = pipe.lookups.get_table("lemma_index")
        for part_of_speech, lemmas in list(index.items()):
            index[part_of_speech] = frozenset(lemmas)
    if type(pipe) is EntityRecognizer and pipe.cfg["beam_width"] == 1 and not is_on_gpu(pipe):
        return _SteppedRecognizer(pipe)
    return CachedRuler(pipe) if CachedRuler.supports(pipe) else pipe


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
