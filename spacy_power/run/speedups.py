"""Make a pipeline's components faster without changing what they predict."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import spacy
import thinc
from packaging.version import Version
from spacy.pipeline import Lemmatizer
from thinc.api import Model

from spacy_power.run.attribute_ruler import CachedRuler
from spacy_power.run.word_encoder import lighten

# The first and the last version that the tests have passed on. The speed-ups lean on what these do inside.
_TESTED = {spacy: ("3.7.5", "3.8.21"), thinc: ("8.2.5", "10.0.0")}


def is_on_gpu(pipe: Any) -> bool:
    """Tell whether a component computes on a GPU."""
    return isinstance(getattr(pipe, "model", None), Model) and pipe.model.ops.device_type == "gpu"


def speed_up(pipe: Any) -> Any:
    """Return a component that does the same as this one in less time. The original is changed, so own it."""
    if all(Version(first) <= Version(each.__version__) <= Version(last) for each, (first, last) in _TESTED.items()):
        for speedup in SPEEDUPS.values():
            pipe = speedup(pipe)
    return pipe


def _index_lemmas(pipe: Any) -> Any:
    """The known lemmas come as lists, which are searched from the start for every new word."""
    if isinstance(pipe, Lemmatizer) and pipe.lookups.has_table("lemma_index"):
        index = pipe.lookups.get_table("lemma_index")
        for part_of_speech, lemmas in list(index.items()):
            index[part_of_speech] = frozenset(lemmas)
    return pipe


def _lighten_encoder(pipe: Any) -> Any:
    if isinstance(getattr(pipe, "model", None), Model) and not is_on_gpu(pipe):
        lighten(pipe.model)
    return pipe


def _cache_ruler(pipe: Any) -> Any:
    return CachedRuler(pipe) if CachedRuler.supports(pipe) else pipe


SPEEDUPS: dict[str, Callable[[Any], Any]] = {
    "Lemmas in sets": _index_lemmas,
    "A lighter encoder of words": _lighten_encoder,
    "A cache before the attribute ruler": _cache_ruler,
}
