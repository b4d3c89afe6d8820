"""The `entity_power` component: group mentions into entities and credit them with frames."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from os import PathLike
from typing import Any, Self, get_args

import srsly
from spacy.tokens import Doc

from spacy_power.connotation.in_context.scorer import InContextScorer
from spacy_power.connotation.scorer import Scorer
from spacy_power.entities.cast import CastEntry, CastSource, read_cast
from spacy_power.entities.dialogue.speech_tags import Tag
from spacy_power.entities.linking.clusters import Cluster
from spacy_power.entities.linking.kinds import Kind
from spacy_power.entities.linking.linker import Links, link, prepare
from spacy_power.entities.mentions.mention import Mention, ParsedDocument
from spacy_power.entities.mentions.usage import descriptor, usage
from spacy_power.entities.names.display import Namer
from spacy_power.entities.ranker.resolver import Probabilities, Resolver
from spacy_power.errors import PowerError
from spacy_power.frames.tree import Tree
from spacy_power.pipeline.casting import DocumentDetails, cast_members
from spacy_power.pipeline.connotation import PowerConnotation
from spacy_power.pipeline.doc import extensions, records
from spacy_power.pipeline.doc.credits import find_credits
from spacy_power.pipeline.doc.frame_records import read_verb_clauses
from spacy_power.pipeline.doc.span_clusters import cluster_keys, match_mentions
from spacy_power.pipeline.reading import TreeReader
from spacy_power.pipeline.stored import StoredInOneFile


class EntityPower(StoredInOneFile):
    """Sets `doc._.entity_power`.

    Args:
        read: Reads the pipeline's Docs.
        coref: "fast" or "transformer", which are both the bundled resolver, or "none" to link names alone.
        clusters_prefix: Clusters in `doc.spans["<prefix>_N"]` win over our own.
        kinds: The kinds of entity to keep.
        people_words: More nouns that count as people.
        encoder: For an older saved resolver with an encoder, a local folder to read that from.
        cast: The people whom the user names; see `read_cast`.
        triggers: What names an event, where no `power_connotation` has found the frames.

    Attributes:
        connotation: Scores the frames where no `power_connotation` has.
    """

    file_name = "entity_power.msgpack"

    def __init__(
        self,
        read: TreeReader,
        *,
        coref: str,
        clusters_prefix: str,
        kinds: Collection[str],
        people_words: Iterable[str],
        encoder: str | None,
        cast: CastSource | None = None,
        triggers: str = "all",
    ) -> None:
        if not kinds or not set(kinds) <= set(get_args(Kind)):
            raise PowerError(f"kinds is {list(kinds)}. Choose one or more of {', '.join(get_args(Kind))}.")
        self.read = read
        self.coref = coref
        self.clusters_prefix = clusters_prefix
        self.kinds = frozenset(kinds)
        self.people_words = frozenset(word.lower() for word in people_words)
        self.encoder = encoder
        self.connotation = PowerConnotation(read, Scorer(), InContextScorer(), triggers=triggers)
        self._cast_source = cast
        if not isinstance(cast, str | PathLike):
            self.cast = read_cast(cast)
        self._name = "entity_power"
        self._has_mapping = isinstance(cast, Mapping)

    @property
    def name(self) -> str:
        """The component's name in its pipeline."""
        return self._name

    @name.setter
    def name(self, name: str) -> None:
        # spaCy sets this once it has stored the settings, which a factory cannot change. It would write each key of a
        # mapping as a section of the config, and then fail to read one such as "Mrs. Lee". So the cast becomes a list.
        self._name = name
        if self._has_mapping:
            self.read.nlp.get_pipe_config(name)["cast"] = [entry.to_dict() for entry in self.cast]
            self._has_mapping = False

    @cached_property
    def cast(self) -> tuple[CastEntry, ...]:
        """A file is read on first use, since a saved pipeline holds its cast and the file may be gone."""
        return read_cast(self._cast_source)

    @property
    def nouns_for_people(self) -> set[str]:
        """The `people_words`, and the nouns by which the cast goes, such as "robot" in "the robot"."""
        last_words = (alias.rpartition(" ")[2] for entry in self.cast for alias in (entry.name, *entry.aliases))
        return {*self.people_words, *filter(str.islower, last_words)}

    @cached_property
    def resolver(self) -> Resolver:
        """Read on first use. Without coreference it still says who speaks."""
        return Resolver.load("fast" if self.coref == "none" else self.coref, self.encoder)

    def __call__(self, doc: Doc) -> Doc:
        """Find and store a Doc's entities."""
        self.annotate([doc], [self.read(doc)], [None])
        return doc

    def annotate(self, docs: Sequence[Doc], trees: Sequence[Tree], details: Sequence[DocumentDetails | None]) -> None:
        """Store the entities of Docs whose parses have been read, and credit them with their frames.

        Each step is taken for all the Docs before the next, which is much faster for short ones.
        """
        prepared = list(map(self._prepare, docs, trees, details))
        links = list(map(self._link, docs, prepared, self.resolver.predict_together(prepared)))
        for doc, (document, _), found in zip(docs, prepared, links, strict=True):
            self._store(doc, document, found)

    def _prepare(self, doc: Doc, tree: Tree, details: DocumentDetails | None) -> tuple[ParsedDocument, list[Tag]]:
        if not records.has(doc, records.FRAMES_FOUND, records.FRAME):
            self.connotation.annotate(doc, tree)
        members = cast_members(self.cast, doc, self.read.entities(doc), details)
        return prepare(tree, read_verb_clauses(doc, tree), self.people_words, members, self.resolver.people)

    def _link(self, doc: Doc, prepared: tuple[ParsedDocument, list[Tag]], probabilities: Probabilities) -> Links:
        document, tags = prepared
        given = match_mentions(document, (doc.spans[key] for key in cluster_keys(doc, self.clusters_prefix)))
        return link(document, tags, probabilities, self.resolver.speakers.predict, given, pronouns=self.coref != "none")

    def _store(self, doc: Doc, document: ParsedDocument, links: Links) -> None:
        # "Helen and Thomas" is an entity only through the "they" that stands for it.
        kept: dict[Cluster, list[Mention]] = {
            cluster: mentions
            for cluster, kind in links.kinds.items()
            if kind in self.kinds and (mentions := [mention for mention in cluster.mentions if not mention.members])
        }
        anchors = {cluster: min(mention.head.start for mention in mentions) for cluster, mentions in kept.items()}
        namer = Namer(document, links)
        records.clear(doc, records.MENTION, records.CREDIT, records.SPEAKER, records.ENTITIES_FOUND)
        for cluster, mentions in kept.items():
            label = namer.label(cluster)._asdict()
            parts = next((mention.members for mention in cluster.mentions if mention.members), ())
            members = dict.fromkeys(links.clusters[part] for part in parts)
            for mention in mentions:
                start = mention.first.start
                place = {
                    "form": mention.form,
                    "usage": usage(document, mention),
                    "descriptor": descriptor(document, mention),
                    "head": mention.head.start - start,
                    "anchor": anchors[cluster] - start,
                    "members": [
                        anchors[member] - start for member in members if member in kept and member is not cluster
                    ],
                }
                records.write(doc, records.MENTION, start, mention.last.end, label | place)
        speakers = {word.start: anchors.get(links.clusters[speaker]) for word, speaker in namer.speakers.items()}
        frames = records.read(doc, records.FRAME)
        for start, end, _ in frames:
            if (anchor := speakers.get(start)) is not None:
                records.write(doc, records.SPEAKER, start, end, {"anchor": anchor - start})
        for credit in find_credits(frames, records.read(doc, records.MENTION)):
            records.write(doc, records.CREDIT, *credit)
        records.write(doc, records.ENTITIES_FOUND, 0, 0, {})
        extensions.forget(doc)

    def describe(self) -> dict[str, Any]:
        """Return the settings and the resolver's version, as JSON-ready data."""
        return {
            "coref": self.coref,
            "clusters_prefix": self.clusters_prefix,
            "kinds": sorted(self.kinds),
            "people_words": sorted(self.people_words),
            "resolver": self.resolver.describe(),
            "cast": [entry.to_dict() for entry in self.cast],
        }

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(
            {
                "connotation": self.connotation.to_bytes(),
                "resolver": self.resolver.to_bytes(),
                "cast": [entry.to_dict() for entry in self.cast],
            }
        )

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        stored = srsly.msgpack_loads(data)
        self.connotation.triggers = "verbs"  # Before format 3, the only kind that this component found.
        self.connotation.from_bytes(stored["connotation"])
        self.resolver = Resolver.from_bytes(stored["resolver"], self.encoder)
        self.cast = read_cast(stored.get("cast"))
        return self
