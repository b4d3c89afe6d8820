"""The verb head as a trainable spaCy component. A Doc is one predicate, and its `cats` are the classes.

Importing this module registers the factory and the architecture. They have no entry points, since a
pipeline that scores text reads the compiled head instead.
"""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from spacy import registry
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model, chain

from spacy_power.connotation.encoders import Encoders
from spacy_power.connotation.network import LABELS, build_network, frozen
from spacy_power.connotation.views import View, side_by_side
from spacy_power.training.head.cache import CachedEncoders
from spacy_power.training.head.calibration import prepare
from spacy_power.training.head.labels import base_verbs

FACTORY = "power_verb_head"


def category(task: str, label: int) -> str:
    """Name a class in `doc.cats`: "power:+1"."""
    return f"{task}:{label:+d}"


@registry.architectures("spacy_power.VerbHead.v1")
def build_verb_head(
    views: dict[str, dict[str, Any]], network: dict[str, Any], encoder: str | None = None, cache: str | None = None
) -> Model:
    """Build the model from predicates to uncalibrated class scores.

    Args:
        views: The settings of each `View`.
        network: The settings of `build_network`.
        encoder: A local folder to read the encoders from.
        cache: A file to keep the frozen states in.
    """
    encoders = CachedEncoders(Path(cache), encoder) if cache else Encoders(encoder)
    attrs = {"views": [View.from_dict(view) for view in views.values()], "encoders": encoders, "seen": _Seen()}
    reader: Model = Model("probes", _read_probes, attrs=attrs)
    head = build_network(**network)
    model: Model = chain(reader, head)
    model.set_ref("probes", reader)
    model.set_ref("network", head)
    return model


class _Seen(dict[str, np.ndarray]):
    """The states of each predicate so far. They are frozen, so every epoch reads the same ones."""


def _read_probes(model: Model, docs: Sequence[Doc], is_train: bool) -> tuple[np.ndarray, Callable]:
    seen = model.attrs["seen"]
    predicates = [doc.text for doc in docs]
    if new := [predicate for predicate in dict.fromkeys(predicates) if predicate not in seen]:
        states = side_by_side([view.of_predicates(model.attrs["encoders"], new) for view in model.attrs["views"]])
        seen.update(zip(new, states, strict=True))
    return np.stack([seen[predicate] for predicate in predicates]), frozen


class VerbHead(TrainablePipe):
    """Learns three classes for each of several tasks. A task that an example's `cats` lack is not trained on it."""

    def __init__(self, vocab: Vocab, model: Model, name: str = FACTORY) -> None:
        self.vocab = vocab
        self.model = model
        self.name = name
        self.cfg: dict[str, Any] = {"tasks": [], "priors": []}

    @property
    def labels(self) -> tuple[str, ...]:
        """The keys that it sets in `doc.cats`."""
        return tuple(category(task, label) for task in self.cfg["tasks"] for label in LABELS)

    @property
    def network(self) -> Model:
        """The trained layers."""
        return self.model.get_ref("network")

    def states(self, docs: Sequence[Doc]) -> np.ndarray:
        """Return the frozen states that the trained layers read."""
        return self.model.get_ref("probes").predict(docs)

    def initialize(  # type: ignore[override]
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None, tasks: Sequence[str] = ()
    ) -> None:
        """Fit the basis to the examples, and calibrate on what the readout would predict with each left out."""
        examples = list(get_examples())
        found = (key.rpartition(":")[0] for example in examples for key in example.reference.cats)
        self.cfg["tasks"] = list(tasks or dict.fromkeys(found))
        truth = self._truth(examples)
        self.cfg["priors"] = np.nanmean(truth, axis=0).tolist()
        docs = [example.predicted for example in examples]
        prepare(self.network, self.states(docs), truth, base_verbs([doc.text for doc in docs]))

    def get_loss(self, examples: Iterable[Example], scores: np.ndarray) -> tuple[float, np.ndarray]:  # type: ignore[override]
        """Return the squared error and its gradient."""
        errors = np.nan_to_num(scores - self._targets(list(examples)).reshape(scores.shape))
        return float((errors**2).sum()), errors

    def predict(self, docs: Iterable[Doc]) -> np.ndarray:
        """Return calibrated probabilities, shaped (docs, tasks, classes)."""
        return self.network.get_ref("calibration").predict(self.model.predict(list(docs)))

    def set_annotations(self, docs: Iterable[Doc], scores: np.ndarray) -> None:
        """Write the probabilities to `doc.cats`."""
        for doc, chances in zip(docs, scores, strict=True):
            doc.cats.update(zip(self.labels, chances.ravel().tolist(), strict=True))

    def _truth(self, examples: Sequence[Example]) -> np.ndarray:
        labels = self.labels
        rows = [[example.reference.cats.get(label, np.nan) for label in labels] for example in examples]
        return np.array(rows, dtype=np.float32).reshape(len(examples), -1, len(LABELS))

    def _targets(self, examples: Sequence[Example]) -> np.ndarray:
        # The readout has no bias, so an output of zero stands for the classes' overall shares.
        return self._truth(examples) - np.array(self.cfg["priors"], dtype=np.float32)


@Language.factory(FACTORY, assigns=["doc.cats"])
def make_verb_head(nlp: Language, name: str, model: Model) -> VerbHead:
    """Create the component; configs/head.cfg has its settings."""
    return VerbHead(nlp.vocab, model, name)
