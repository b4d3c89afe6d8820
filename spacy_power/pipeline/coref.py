"""The `power_coref` component: the resolver on its own, and trainable."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Self
from weakref import WeakKeyDictionary

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model, Optimizer, set_dropout_rate

from spacy_power.entities.dialogue.speech_tags import Tag
from spacy_power.entities.linking.linker import Links, link, prepare
from spacy_power.entities.mentions.mention import ParsedDocument
from spacy_power.entities.ranker.network import NetworkInput, Scores
from spacy_power.entities.ranker.resolver import WEIGHTS_FILE, Resolver
from spacy_power.entities.ranker.supervision import Targets, find_targets, loss_and_gradient, stack
from spacy_power.errors import PowerError
from spacy_power.frames.clauses import find_clauses
from spacy_power.frames.tree import read_tree
from spacy_power.pipeline.doc.span_clusters import cluster_keys, match_mentions, write_clusters
from spacy_power.pipeline.stored import StoredInOneFile

if TYPE_CHECKING:
    from spacy_power.entities.ranker.encoder import Encoder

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
        weights: "fast", "transformer", or the folder of a trained pipeline. Training goes on from these.
        clusters_prefix: Of the span groups that it writes, and learns from.
        encoder: A local folder to read the transformer from, instead of the hub.
    """

    file_name = WEIGHTS_FILE
    to_disk = StoredInOneFile.to_disk
    from_disk = StoredInOneFile.from_disk

    def __init__(
        self,
        nlp: Language,
        model: Model[NetworkInput, Scores],
        name: str,
        *,
        weights: str | None,
        clusters_prefix: str,
        encoder: str | None,
    ) -> None:
        self.vocab, self.model, self.name = nlp.vocab, model, name
        self.cfg: dict[str, Any] = {"weights": weights, "clusters_prefix": clusters_prefix, "encoder": encoder}
        self.scorer = None
        self._frozen_steps = 0
        self._partial_weight = 1.0
        self._samples = _Samples()

    @cached_property
    def resolver(self) -> Resolver:
        """Read on first use, since `spacy.load` builds the component before it hands over the saved weights."""
        weights, encoder = self.cfg["weights"], self.cfg["encoder"]
        resolver = Resolver(self.model, encoder) if weights is None else Resolver.load(weights, encoder)
        self.model = resolver.model
        return resolver

    def predict(self, docs: Iterable[Doc]) -> list[Links]:
        """Link each Doc's mentions, leaving the Doc alone."""
        if not self.resolver.model.has_param("mentions"):
            raise PowerError(f"{self.name} is untrained. Train it with `spacy train`, or set weights to 'fast'.")
        documents = map(_prepare, docs)
        return [link(document, tags, self.resolver.predict(document, tags)) for document, tags in documents]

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
        frozen_steps: int = 0,
        partial_weight: float = 1.0,
    ) -> None:
        """Start a new network, unless there are `weights` to go on from.

        Args:
            get_examples: Returns the training data.
            nlp: The pipeline.
            min_documents: A feature that fewer documents have is left out.
            frozen_steps: The encoder's deltas start to learn after this many updates, which are far cheaper.
            partial_weight: How much a pronoun counts in a text where only some people are marked.
        """
        self._frozen_steps, self._partial_weight = frozen_steps, partial_weight
        if self.cfg["weights"] is None:
            self.resolver.learn_vocabulary((_prepare(example.predicted) for example in get_examples()), min_documents)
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
        samples = [sample for sample in map(self._sample, examples) if sample.inputs.pairs.mentions]
        if not samples:
            return losses
        # The rest of an ensemble does not learn, and would outvote what the network does.
        self.resolver.averaged_with = None
        self._frozen_steps -= 1
        inputs, targets = stack([sample.inputs for sample in samples], [sample.targets for sample in samples])
        backprop_encoder = None
        if encoder := self._learning_encoder():
            inputs, backprop_encoder = encoder.begin_update(inputs)
        scores, backprop = self.model.begin_update(inputs)
        loss, gradient = loss_and_gradient(scores, targets)
        d_encoded = backprop(gradient)
        if backprop_encoder:
            self.model.inc_grad("deltas", backprop_encoder(d_encoded))
        losses[self.name] += loss
        if sgd:
            self.finish_update(sgd)
        return losses

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, float]:
        """Return the shares of anaphors whose best candidate is right, and of mentions whose kind is."""
        right = {"coref_link_acc": [], "coref_kind_acc": []}  # type: dict[str, list[bool]]
        encoder = self._learning_encoder()
        for inputs, targets in map(self._sample, examples):
            if inputs.pairs.mentions:
                scores = self.model.predict(encoder.read(inputs) if encoder else inputs)
                links = scores.links - 1e9 * ~targets.judged
                for name, logits, truth, open_choice in (
                    ("coref_link_acc", links, targets.right, (targets.judged & ~targets.right).any(axis=1)),
                    ("coref_kind_acc", scores.kinds, targets.kinds, ~targets.kinds.all(axis=1)),
                ):
                    right[name] += truth[range(len(truth)), logits.argmax(axis=1)][open_choice].tolist()
        return {name: sum(hits) / max(len(hits), 1) for name, hits in right.items()}

    def _learning_encoder(self) -> Encoder | None:
        """Return the encoder if its deltas have begun to learn, so that the samples' states are out of date."""
        return self.resolver.encoder if self._frozen_steps < 0 else None

    def _sample(self, example: Example) -> _Sample:
        reference = example.reference
        if reference not in self._samples:
            document, tags = _prepare(example.predicted)
            inputs = self.resolver.featurize(document, tags)
            groups = [reference.spans[key] for key in cluster_keys(reference, self.cfg["clusters_prefix"])]
            labels = [group[0].label_.lower() if group else "" for group in groups]
            gold = list(zip(labels, match_mentions(document, groups), strict=True))
            partial = reference.user_data.get(PARTIAL, False)
            weight = self._partial_weight if partial else 1.0
            targets = find_targets(document, inputs.pairs, gold, partial=partial, weight=weight)
            self._samples[reference] = _Sample(inputs, targets)
        return self._samples[reference]

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """Serialize the network, without the encoder."""
        return self.resolver.to_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        """Take the saved network in place of whatever `weights` names."""
        self.resolver = Resolver.from_bytes(data, self.cfg["encoder"])
        self.model = self.resolver.model
        self._samples.clear()
        return self


def _prepare(doc: Doc) -> tuple[ParsedDocument, list[Tag]]:
    tree = read_tree(doc)
    return prepare(tree, find_clauses(tree))
