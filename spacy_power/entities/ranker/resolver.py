"""What turns a document into the probabilities of its links, and how that is stored."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import srsly
from scipy.special import softmax
from thinc.api import Model

from spacy_power.entities.dialogue.model import SpeakerModel
from spacy_power.entities.dialogue.speech_tags import Tag
from spacy_power.entities.mentions.mention import ParsedDocument
from spacy_power.entities.ranker.features.sets import Pairs, feature_set
from spacy_power.entities.ranker.network import Floats, NetworkInput, build_network, count_features, parameters
from spacy_power.entities.ranker.older.stored import convert
from spacy_power.errors import PowerError
from spacy_power.network.weights import Weights, bundled

FORMAT = 3
WEIGHTS_FILE = "resolver.msgpack"
# The reader's log odds that two mentions are one count this much beside the network's logit. A pair that no window
# held, and the choice of no antecedent, count as these odds.
_READERS_SAY, _UNSEEN, _ALONE = 0.5, -2.0, -2.0
# It is surer than it has a right to be.
_SUREST = 4.0


class Probabilities(NamedTuple):
    """The pairs, and for each anaphor the probability of each candidate and, last, of none."""

    pairs: Pairs
    links: Floats


class Resolver:
    """Judges which earlier mention each refers to, and holds the models of who speaks and of who is who in a book.

    Args:
        model: A network from `build_network`, trained or not.

    Attributes:
        averaged_with: An older resolver's second network.
    """

    def __init__(self, model: Model[NetworkInput, Floats]) -> None:
        self.model = model
        self.features = feature_set(model.attrs["features"])
        self.speakers = SpeakerModel(bundled("speakers"))
        self.people = bundled("people")
        self.averaged_with: Resolver | None = None
        self._older: tuple[dict[str, Any], dict[str, Floats], str | None] = ({}, {}, None)

    @classmethod
    def load(cls, name: str, encoder: str | None = None) -> Resolver:
        """Read the bundled resolver, or that in the folder of a trained pipeline or of its `power_coref`."""
        if name in ("fast", "transformer"):
            return cls.from_weights(bundled("resolver"))
        folder = Path(name).expanduser()
        for path in (folder / WEIGHTS_FILE, folder / "power_coref" / WEIGHTS_FILE):
            if path.is_file():
                return cls.from_bytes(path.read_bytes(), encoder)
        raise PowerError(f"There is no resolver {name!r}. Use 'fast' or a trained pipeline's folder.")

    @cached_property
    def _vocabulary(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.model.attrs["vocabulary"])}

    @cached_property
    def _encoder(self) -> Any:
        if not self._older[0]:
            return None
        from spacy_power.entities.ranker.older.encoder import Encoder

        return Encoder(*self._older)

    def learn_vocabulary(self, documents: Iterable[tuple[ParsedDocument, list[Tag]]], fewest: int) -> None:
        """Keep the features that occur in at least `fewest` of these documents."""
        counts: Counter[str] = Counter()
        for document, tags in documents:
            _, described = self.features.extract(document, tags)
            counts.update({name for row in described for name in row})
        self.model.attrs["vocabulary"] = sorted(name for name, count in counts.items() if count >= fewest)
        vars(self).pop("_vocabulary", None)

    def featurize(self, document: ParsedDocument, tags: list[Tag]) -> NetworkInput:
        """Turn a document into the network's input."""
        return self._featurize(document, *self.features.extract(document, tags))

    def _featurize(self, document: ParsedDocument, pairs: Pairs, described: list[list[str]]) -> NetworkInput:
        added = self._encoder.read(document, pairs) if self._encoder and len(pairs.anaphors) else None
        return NetworkInput(pairs, count_features(described, self._vocabulary), added)

    def predict(self, document: ParsedDocument, tags: list[Tag]) -> Probabilities:
        """Run the network on a document."""
        return self.predict_together([(document, tags)])[0]

    def predict_together(self, documents: Sequence[tuple[ParsedDocument, list[Tag]]]) -> list[Probabilities]:
        """Run the network once on several short documents, and weigh its logits with the reader's."""
        if len(documents) > 1 and self._encoder:
            return [self.predict(*each) for each in documents]
        several, described = zip(*(self.features.extract(*each) for each in documents), strict=True)
        pairs, rows = Pairs.stack(several), [row for each in described for row in each]
        links = np.zeros((0, 0), np.float32)
        if len(pairs.anaphors):
            odds = np.concatenate([_readers_odds(each, own) for (each, _), own in zip(documents, several, strict=True)])
            ensemble = [self, self.averaged_with] if self.averaged_with else [self]
            votes = np.array([each.model.predict(each._featurize(documents[0][0], pairs, rows)) for each in ensemble])
            links = softmax(votes + _READERS_SAY * odds, axis=2).mean(axis=0)
        return list(map(Probabilities, several, np.split(links, np.cumsum([len(each.anaphors) for each in several]))))

    def describe(self) -> dict[str, Any]:
        """Return what identifies the weights."""
        weights = self.to_weights()
        others = {"speakers": self.speakers.weights.checksum, "people": self.people.checksum}
        return {"checksum": weights.checksum, **others, "encoder": weights.description.get("encoder")}

    def to_weights(self) -> Weights:
        """Pack the network in half precision."""
        settings, arrays, _ = self._older
        arrays = arrays | {
            key: node.get_param(name) for key, node, name in parameters(self.model) if node.has_param(name)
        }
        own = {name: self.model.attrs[name] for name in ("width", "features", "vocabulary")}
        return Weights.build(
            "resolver", {key: each.astype(np.float16) for key, each in arrays.items()}, **own, **settings
        )

    @classmethod
    def from_weights(cls, weights: Weights, encoder: str | None = None) -> Resolver:
        """Read what `to_weights` packed. An older resolver's `encoder` is read from that folder, or from the hub."""
        settings, arrays = weights.description, weights.arrays()
        resolver = cls(build_network(settings["width"], settings["features"]))
        resolver.model.attrs["vocabulary"] = settings["vocabulary"]
        for key, node, name in parameters(resolver.model):
            if key in arrays:
                node.set_param(name, arrays.pop(key))
        if settings.get("encoder"):
            resolver._older = {name: settings[name] for name in ("encoder", "revision", "layers")}, arrays, encoder
        return resolver

    def to_bytes(self, **more: bytes) -> bytes:
        """Serialize the networks, the other two models and `more`."""
        networks = [each.to_weights().data for each in (self, self.averaged_with) if each]
        others = {"speakers": self.speakers.weights.data, "people": self.people.data}
        return srsly.msgpack_dumps({"format": FORMAT, "networks": networks, **others, **more})

    @classmethod
    def from_bytes(cls, data: bytes, encoder: str | None = None) -> Resolver:
        """Read what `to_bytes` wrote, in any release."""
        stored = srsly.msgpack_loads(data)
        if stored["format"] not in (1, 2, FORMAT):
            raise PowerError(f"The saved resolver has format {stored['format']!r}, not {FORMAT}. Upgrade spacy_power.")
        networks = (
            [Weights(each, "resolver") for each in stored["networks"]] if "networks" in stored else convert(stored)
        )
        resolver, *others = (cls.from_weights(each, encoder) for each in networks)
        resolver.averaged_with = others[0] if others else None
        if "speakers" in stored:
            resolver.speakers = SpeakerModel(Weights(stored["speakers"], "speakers"))
            resolver.people = Weights(stored["people"], "people")
        return resolver

    def __reduce__(self) -> tuple[Any, ...]:
        return Resolver.from_bytes, (self.to_bytes(), self._older[2])


def _readers_odds(document: ParsedDocument, pairs: Pairs) -> Floats:
    """The network never learns from these: the reader has seen its training texts, and is too often right there."""
    lasts = np.array([-1 if mention.members else mention.last.i for mention in pairs.mentions], np.int64)
    odds = document.tree.reading.same(lasts[pairs.anaphors, None], lasts[pairs.candidates])
    return np.column_stack(
        [np.nan_to_num(odds, nan=_UNSEEN).clip(-_SUREST, _SUREST), np.full(len(odds), _ALONE)]
    ).astype(np.float32)
