"""A network with its vocabulary and encoder: what turns a document into probabilities, and how it is stored."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import srsly
from scipy.special import softmax
from thinc.api import Model

from spacy_power.entities.dialogue.speech_tags import Tag
from spacy_power.entities.mentions.finding import ParsedDocument
from spacy_power.entities.ranker.mention_features import describe_mentions
from spacy_power.entities.ranker.network import Floats, NetworkInput, Scores, build_network, count_features
from spacy_power.entities.ranker.pair_features import Pairs, find_pairs
from spacy_power.entities.tables import BUNDLED
from spacy_power.errors import PowerError

if TYPE_CHECKING:
    from spacy_power.entities.ranker.encoder import Encoder

# The features of traits.py, pairs.py and blinding.py are part of the format: a new meaning needs a new number.
FORMAT = 1
BUNDLED_RESOLVERS = ("fast", "transformer")
WEIGHTS_FILE = "resolver.msgpack"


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
        partner: Another resolver, whose probabilities are averaged with the network's.
    """

    def __init__(
        self, model: Model[NetworkInput, Scores], encoder: str | None = None, partner: Resolver | None = None
    ) -> None:
        self.model = model
        self.encoder_folder = encoder
        self.partner = partner

    @classmethod
    def load(cls, name: str, encoder: str | None = None) -> Resolver:
        """Read "fast", "transformer", or the folder of a trained pipeline or of its `power_coref`."""
        folder = Path(name).expanduser()
        bundled = [BUNDLED / f"{name}.msgpack"] if name in BUNDLED_RESOLVERS else []
        for path in (*bundled, folder / WEIGHTS_FILE, folder / "power_coref" / WEIGHTS_FILE):
            if path.is_file():
                resolver = cls.from_bytes(path.read_bytes(), encoder)
                if name == "transformer":
                    # The encoder's network learns its training texts by heart, and the plain one steadies it.
                    resolver.partner = cls.load("fast")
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
            counts.update(
                {name for row in describe_mentions(document, find_pairs(document, tags).mentions) for name in row}
            )
        self.model.attrs["vocabulary"] = sorted(name for name, count in counts.items() if count >= fewest)
        vars(self).pop("_vocabulary", None)

    def featurize(self, document: ParsedDocument, tags: list[Tag]) -> NetworkInput:
        """Turn a document into the network's input."""
        pairs = find_pairs(document, tags)
        return self._featurize(document, pairs, describe_mentions(document, pairs.mentions))

    def _featurize(self, document: ParsedDocument, pairs: Pairs, features: list[list[str]]) -> NetworkInput:
        traits, encoder = count_features(features, self._vocabulary), self.encoder
        return (
            encoder.read(NetworkInput(pairs, traits, encoder.cut(document, pairs)))
            if encoder
            else NetworkInput(pairs, traits)
        )

    def predict(self, document: ParsedDocument, tags: list[Tag]) -> Probabilities:
        """Run the network on a document."""
        pairs = find_pairs(document, tags)
        if not pairs.mentions:
            return Probabilities(pairs, np.zeros((0, 0), np.float32), np.zeros((0, 0), np.float32))
        features = describe_mentions(document, pairs.mentions)
        votes = [
            each.model.predict(each._featurize(document, pairs, features)) for each in (self, self.partner) if each
        ]
        kinds, links = (softmax(logits, axis=2).mean(axis=0) for logits in zip(*votes, strict=True))
        return Probabilities(pairs, kinds, links)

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
            "settings": {name: self.model.attrs[name] for name in ("width", "encoder", "revision", "layers")},
            "vocabulary": self.model.attrs["vocabulary"],
            "weights": [{name: (array.shape, array.tobytes()) for name, array in node.items()} for node in weights],
            **({"partner": self.partner.to_bytes()} if self.partner else {}),
        })  # fmt: skip

    @classmethod
    def from_bytes(cls, data: bytes, encoder: str | None = None) -> Resolver:
        """Read what `to_bytes` wrote."""
        stored = srsly.msgpack_loads(data)
        if stored["format"] != FORMAT:
            raise PowerError(f"The saved resolver has format {stored['format']!r}, not {FORMAT}. Upgrade spacy_power.")
        model = build_network(**stored["settings"])
        model.attrs["vocabulary"] = stored["vocabulary"]
        for node, weights in zip(model.walk(), stored["weights"], strict=True):
            for name, (shape, raw) in weights.items():
                node.set_param(name, np.frombuffer(raw, "<f2").reshape(shape).astype(np.float32))
        return cls(model, encoder, cls.from_bytes(stored["partner"]) if "partner" in stored else None)

    def __reduce__(self) -> tuple[Any, ...]:
        return Resolver.from_bytes, (self.to_bytes(), self.encoder_folder)
