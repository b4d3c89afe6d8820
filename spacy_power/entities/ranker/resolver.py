"""A network with its vocabulary and encoder: what turns a document into probabilities, and how it is stored."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import srsly
from scipy.special import softmax
from thinc.api import Model

from spacy_power.entities.dialogue.speech_tags import Tag
from spacy_power.entities.mentions.mention import ParsedDocument
from spacy_power.entities.ranker.features.sets import FIRST_FEATURES, Pairs, feature_set
from spacy_power.entities.ranker.network import Floats, NetworkInput, Scores, build_network, count_features
from spacy_power.entities.tables import BUNDLED
from spacy_power.errors import PowerError

if TYPE_CHECKING:
    from spacy_power.entities.ranker.encoder import Encoder

FORMAT = 2
BUNDLED_RESOLVERS = ("fast", "transformer")
WEIGHTS_FILE = "resolver.msgpack"
_SETTINGS = ("width", "encoder", "revision", "layers", "features")


@dataclass(frozen=True)
class Probabilities:
    """The network's probabilities, shaped like `Scores`, and the pairs that they are for."""

    pairs: Pairs
    kinds: Floats
    links: Floats


class Resolver:
    """Judges what each mention is, and which earlier mention it refers to.

    Args:
        model: A network from `build_network`, trained or not.
        encoder: A local folder to read the network's encoder from, instead of the hub.
        averaged_with: Another resolver with the same features, whose probabilities are averaged with the network's.
    """

    def __init__(
        self, model: Model[NetworkInput, Scores], encoder: str | None = None, averaged_with: Resolver | None = None
    ) -> None:
        self.model = model
        self.features = feature_set(model.attrs["features"])
        self.encoder_folder = encoder
        self.averaged_with = averaged_with

    @classmethod
    def load(cls, name: str, encoder: str | None = None) -> Resolver:
        """Read "fast", "transformer", or the folder of a trained pipeline or of its `power_coref`."""
        folder = Path(name).expanduser()
        bundled = [BUNDLED / f"{name}.msgpack"] if name in BUNDLED_RESOLVERS else []
        for path in (*bundled, folder / WEIGHTS_FILE, folder / "power_coref" / WEIGHTS_FILE):
            if path.is_file():
                resolver = cls.from_bytes(path.read_bytes(), encoder)
                if name == "transformer":
                    # The network with the encoder overfits, so it is used in an ensemble with the plain one.
                    resolver.averaged_with = cls.load("fast")
                return resolver
        raise PowerError(f"There is no resolver {name!r}. Use 'fast', 'transformer' or a trained pipeline's folder.")

    @cached_property
    def _vocabulary(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.model.attrs["vocabulary"])}

    @property
    def encoder(self) -> Encoder | None:
        """The transformer with the network's present deltas, if it has one. It is loaded on first use."""
        if self.model.attrs["encoder"] is None:
            return None
        if not self.model.has_param("deltas"):
            self.model.set_param("deltas", self._transformer.new_deltas())
        self._transformer.adapt(self.model.get_param("deltas"))
        return self._transformer

    @cached_property
    def _transformer(self) -> Encoder:
        from spacy_power.entities.ranker.encoder import Encoder

        attrs = self.model.attrs
        return Encoder(attrs["encoder"], attrs["revision"], attrs["layers"], self.encoder_folder)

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
        inputs = NetworkInput(pairs, count_features(described, self._vocabulary))
        if encoder := self.encoder:
            return encoder.read(replace(inputs, windows=encoder.cut(document, pairs)))
        return inputs

    def predict(self, document: ParsedDocument, tags: list[Tag]) -> Probabilities:
        """Run the network on a document."""
        return self.predict_together([(document, tags)])[0]

    def predict_together(self, documents: Sequence[tuple[ParsedDocument, list[Tag]]]) -> list[Probabilities]:
        """Run the network once on several short documents. An encoder reads one at a time."""
        if len(documents) > 1 and self.encoder:
            return [self.predict(*each) for each in documents]
        several, described = zip(*(self.features.extract(*each) for each in documents), strict=True)
        pairs, rows = Pairs.stack(several), [row for each in described for row in each]
        kinds = links = np.zeros((0, 0), np.float32)
        if pairs.mentions:
            ensemble = [self, self.averaged_with] if self.averaged_with else [self]
            votes = [each.model.predict(each._featurize(documents[0][0], pairs, rows)) for each in ensemble]
            kinds, links = (softmax(logits, axis=2).mean(axis=0) for logits in zip(*votes, strict=True))
        own_kinds = np.split(kinds, np.cumsum([len(each.mentions) for each in several]))
        own_links = np.split(links, np.cumsum([len(each.anaphors) for each in several]))
        return list(map(Probabilities, several, own_kinds, own_links))

    def describe(self) -> dict[str, Any]:
        """Return what identifies the weights and the encoder."""
        attrs = self.model.attrs
        checksum = sha256(self.to_bytes()).hexdigest()[:16]
        return {"checksum": checksum, "encoder": attrs["encoder"], "revision": attrs["revision"]}

    def to_bytes(self) -> bytes:
        """Serialize the network in half precision, with the encoder's deltas but not the encoder."""
        weights = [
            {name: node.get_param(name).astype("<f2") for name in node.param_names if node.has_param(name)}
            for node in self.model.walk()
        ]
        return srsly.msgpack_dumps({
            "format": FORMAT,
            "settings": {name: self.model.attrs[name] for name in _SETTINGS},
            "vocabulary": self.model.attrs["vocabulary"],
            "weights": [{name: (array.shape, array.tobytes()) for name, array in node.items()} for node in weights],
            **({"averaged_with": self.averaged_with.to_bytes()} if self.averaged_with else {}),
        })  # fmt: skip

    @classmethod
    def from_bytes(cls, data: bytes, encoder: str | None = None) -> Resolver:
        """Read what `to_bytes` wrote."""
        stored = srsly.msgpack_loads(data)
        if stored["format"] == 1:
            stored = _from_format_1(stored)
        elif stored["format"] != FORMAT:
            raise PowerError(f"The saved resolver has format {stored['format']!r}, not {FORMAT}. Upgrade spacy_power.")
        model = build_network(**stored["settings"])
        model.attrs["vocabulary"] = stored["vocabulary"]
        for node, weights in zip(model.walk(), stored["weights"], strict=True):
            for name, (shape, raw) in weights.items():
                node.set_param(name, np.frombuffer(raw, "<f2").reshape(shape).astype(np.float32))
        other = stored.get("averaged_with")
        return cls(model, encoder, cls.from_bytes(other) if other else None)

    def __reduce__(self) -> tuple[Any, ...]:
        return Resolver.from_bytes, (self.to_bytes(), self.encoder_folder)


def _from_format_1(stored: dict[str, Any]) -> dict[str, Any]:
    """Format 1 named no features, and had other keys for two matrices and for the ensemble."""
    renamed = {"traits": "mentions", "values": "pairs"}
    return {
        "settings": stored["settings"] | {"features": FIRST_FEATURES},
        "vocabulary": stored["vocabulary"],
        "weights": [{renamed.get(name, name): array for name, array in node.items()} for node in stored["weights"]],
        "averaged_with": stored.get("partner"),
    }
