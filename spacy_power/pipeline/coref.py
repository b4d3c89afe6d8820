"""The `power_coref` component: the resolver on its own, and trainable."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, NamedTuple, Self
from weakref import WeakKeyDictionary

import srsly
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model, Optimizer, set_dropout_rate

from spacy_power.entities.dialogue.speech_tags import Tag
from spacy_power.entities.linking.linker import Links, link, prepare
from spacy_power.entities.mentions.mention import ParsedDocument
from spacy_power.entities.ranker.network import Floats, NetworkInput
from spacy_power.entities.ranker.resolver import WEIGHTS_FILE, Resolver
from spacy_power.entities.ranker.supervision import Targets, find_targets, loss_and_gradient, stack
from spacy_power.errors import PowerError
from spacy_power.frames.clauses import find_clauses
from spacy_power.pipeline.doc.span_clusters import cluster_keys, match_mentions, write_clusters
from spacy_power.pipeline.reading import TreeReader
from spacy_power.pipeline.stored import StoredInOneFile

# Set to true in a reference Doc's `user_data` if only some of its people are marked.
PARTIAL = "power_coref_partial"


class _Sample(NamedTuple):
    inputs: NetworkInput
    targets: Targets


class _Samples(WeakKeyDictionary[Doc, _Sample]):
    """Features cost far more than a training step, so they are kept between epochs, but not in a pickle."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _Samples, ()


class PowerCoref(TrainablePipe):
    """Writes clusters of people, groups and organisations to `doc.spans["<prefix>_N"]`.

    Args:
        nlp: The pipeline.
        model: The network to train from scratch if `weights` is None.
        name: The component's name.
        weights: "fast" for the bundled resolver, or the folder of a trained pipeline. Training goes on from these.
        clusters_prefix: Of the span groups that it writes, and learns from.
        encoder: For an older saved resolver with an encoder, a local folder to read that from.
    """

    file_name = WEIGHTS_FILE
    to_disk = StoredInOneFile.to_disk
    from_disk = StoredInOneFile.from_disk

    def __init__(
        self,
        nlp: Language,
        model: Model[NetworkInput, Floats],
        name: str,
        *,
        weights: str | None,
        clusters_prefix: str,
        encoder: str | None,
    ) -> None:
        self.vocab, self.model, self.name = nlp.vocab, model, name
        self.cfg: dict[str, Any] = {"weights": weights, "clusters_prefix": clusters_prefix, "encoder": encoder}
        self.scorer = None
        self.read = TreeReader(nlp)
        self._partial_weight = 1.0
        self._samples = _Samples()

    @cached_property
    def resolver(self) -> Resolver:
        """Read on first use, since `spacy.load` builds the component before it hands over the saved weights."""
        weights, encoder = self.cfg["weights"], self.cfg["encoder"]
        resolver = Resolver(self.model) if weights is None else Resolver.load(weights, encoder)
        self.model = resolver.model
        return resolver

    def predict(self, docs: Iterable[Doc]) -> list[Links]:
        """Link each Doc's mentions, leaving the Doc alone."""
        if not self.resolver.model.has_param("mentions"):
            raise PowerError(f"{self.name} is untrained. Train it with `spacy train`, or set weights to 'fast'.")
        resolver, documents = self.resolver, map(self._prepare, docs)
        return [link(*each, resolver.predict(*each), resolver.speakers.predict) for each in documents]

    def set_annotations(self, docs: Iterable[Doc], predictions: list[Links]) -> None:
        """Write the clusters."""
        for doc, links in zip(docs, predictions, strict=True):
            write_clusters(doc, links, self.cfg["clusters_prefix"])

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        min_documents: int = 1,
        partial_weight: float = 1.0,
    ) -> None:
        """Start a new network, unless there are `weights` to go on from.

        Args:
            get_examples: Returns the training data.
            nlp: The pipeline.
            min_documents: A feature that fewer documents have is left out.
            partial_weight: How much a pronoun counts in a text where only some people are marked.
        """
        if self.model.attrs.get("encoder"):
            raise PowerError(
                "A resolver no longer has an encoder of its own. Take `encoder` out of its model's config."
            )
        self._partial_weight = partial_weight
        if self.cfg["weights"] is None:
            self.resolver.learn_vocabulary(
                (self._prepare(example.predicted) for example in get_examples()), min_documents
            )
            self._samples.clear()
            self.model.initialize(X=self._sample(next(iter(get_examples()))).inputs)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from parsed Docs whose references hold the right clusters."""
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        set_dropout_rate(self.resolver.model, drop)
        samples = [sample for sample in map(self._sample, examples) if len(sample.inputs.pairs.anaphors)]
        if not samples:
            return losses
        # The rest of an ensemble does not learn, and would outvote what the network does.
        self.resolver.averaged_with = None
        inputs, targets = stack([sample.inputs for sample in samples], [sample.targets for sample in samples])
        scores, backprop = self.model.begin_update(inputs)
        loss, gradient = loss_and_gradient(scores, targets)
        backprop(gradient)
        losses[self.name] += loss
        if sgd:
            self.finish_update(sgd)
        return losses

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, float]:
        """Return the share of anaphors whose best candidate is right, by the network alone."""
        hits: list[bool] = []
        for inputs, targets in map(self._sample, examples):
            if len(inputs.pairs.anaphors):
                best = (self.model.predict(inputs) - 1e9 * ~targets.judged).argmax(axis=1)
                hits += targets.right[range(len(best)), best][(targets.judged & ~targets.right).any(axis=1)].tolist()
        return {"coref_link_acc": sum(hits) / max(len(hits), 1)}

    def _prepare(self, doc: Doc) -> tuple[ParsedDocument, list[Tag]]:
        tree = self.read(doc)
        return prepare(tree, find_clauses(tree), people=self.resolver.people)

    def _sample(self, example: Example) -> _Sample:
        reference = example.reference
        if reference not in self._samples:
            document, tags = self._prepare(example.predicted)
            inputs = self.resolver.featurize(document, tags)
            groups = [reference.spans[key] for key in cluster_keys(reference, self.cfg["clusters_prefix"])]
            gold = match_mentions(document, groups)
            partial = reference.user_data.get(PARTIAL, False)
            weight = self._partial_weight if partial else 1.0
            targets = find_targets(document, inputs.pairs, gold, partial=partial, weight=weight)
            self._samples[reference] = _Sample(inputs, targets)
        return self._samples[reference]

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """Serialize the resolver, and the reader whose mentions it links."""
        return self.resolver.to_bytes(reader=self.read.weights.data)

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        """Take the saved network in place of whatever `weights` names."""
        self.resolver = Resolver.from_bytes(data, self.cfg["encoder"])
        self.model = self.resolver.model
        self.read.restore(srsly.msgpack_loads(data).get("reader"))
        self._samples.clear()
        return self
