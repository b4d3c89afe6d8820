"""Give each cluster the name and the pronouns that the text uses for it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import Literal, NamedTuple

from spacy_power.entities.linking.clusters import Cluster
from spacy_power.entities.linking.kinds import Kind
from spacy_power.entities.linking.linker import Links
from spacy_power.entities.linking.syntax import is_predicate
from spacy_power.entities.mentions.finding import Mention, ParsedDocument
from spacy_power.entities.names.parsing import without_trailer
from spacy_power.entities.words import GIVEN_NAME_TITLES, STYLES
from spacy_power.frames.proper_names import is_title
from spacy_power.frames.tree import Word

Pronouns = Literal["she", "he", "they"]


class Label(NamedTuple):
    """How an entity is presented; see `Entity`. The name has no suffix yet."""

    name: str
    kind: Kind
    pronouns: Pronouns | None
    named_by: Literal["name", "noun", "pronoun"]
    narrator: bool
    in_cast: bool = False


class Namer:
    """Labels the clusters of one document."""

    def __init__(self, document: ParsedDocument, links: Links) -> None:
        self.document, self.links = document, links
        bearers = {(m.alias, m.name.core[-1]) for m in document.mentions if m.personal and m.name}
        bearers |= {(m.alias, m.name.core[0]) for m in document.mentions if m.personal and m.name}
        self._bearers = Counter(word for _, word in bearers)

    def label(self, cluster: Cluster) -> Label:
        """Return a cluster's label."""
        mentions = sorted(cluster.mentions, key=lambda mention: mention.i)
        kind = self.links.kinds[cluster]
        narrator = any(m.family == "I" and m.head.quote < 0 for m in mentions)
        pronouns = _pronouns(mentions)
        if members := [
            self.document.cast[alias] for alias in sorted(cluster.aliases) if alias < len(self.document.cast)
        ]:
            return Label(members[0].name, kind, members[0].pronouns or pronouns, "name", narrator, in_cast=True)
        if names := [m for m in mentions if m.name]:
            name = self._proper_name(names)
            return Label(without_trailer(name) if names[0].personal else name, kind, pronouns, "name", narrator)
        if joined := next((m for m in mentions if m.members), None):
            parts = [self._member_name(member, cluster) for member in joined.members]
            return Label(f"{', '.join(parts[:-1])} and {parts[-1]}", kind, pronouns, "noun", narrator)
        nouns = [m for m in mentions if m.form == "NOUN"]
        referring = [m for m in nouns if not is_predicate(m)]
        if not narrator and (referring or len(nouns) == len(mentions)):
            # Of "the officer" and "the young officer", the commoner; on a tie, the earlier.
            phrases = Counter(self._noun_phrase(m) for m in referring or nouns)
            return Label(phrases.most_common(1)[0][0], kind, pronouns, "noun", narrator)
        words = Counter(m.key for m in mentions if m.form == "PRONOUN")
        return Label("I" if narrator else words.most_common(1)[0][0], kind, pronouns, "pronoun", narrator)

    def _member_name(self, member: Mention, whole: Cluster) -> str:
        cluster = self.links.clusters[member]
        nested = cluster is whole or any(mention.members for mention in cluster.mentions)
        return self.document.text_of(member) if nested else self.label(cluster).name

    def _proper_name(self, mentions: list[Mention]) -> str:
        sizes = {m: len(m.name.core) for m in mentions if m.name}
        most = max(sizes.values())
        longest = [m for m in mentions if sizes[m] == most]
        if not longest[0].personal:
            return _commonest([self._without(m, lambda word: word.lower == "the") for m in longest])
        counts = Counter(m.name.core for m in longest if m.name)
        core = counts.most_common(1)[0][0]
        wordings = [m for m in longest if m.name and m.name.core == core]
        titled = [m for m in wordings if m.name and m.name.titles]
        if titled and self._needs_title(core, titled, wordings):
            return _commonest([self.document.text_of(m) for m in titled])
        name = _commonest(
            [self._without(m, lambda word: is_title(word) or word.lower in ("the", ".")) for m in wordings]
        )
        # A signature may be the only place with the full name.
        return name.title() if name.isupper() and len(core) > 1 else name

    def _needs_title(self, core: tuple[str, ...], titled: list[Mention], wordings: list[Mention]) -> bool:
        """Whether the title tells this person from another: one in the text, or one it implies, as "Mrs." does."""
        titles = {title for m in titled if m.name for title in m.name.titles}
        if len(core) > 1:
            return "mrs" in titles and len(titled) == len(wordings) and self._bearers[core[0]] > 1
        always = len(titled) == len(wordings) and not titles.isdisjoint(STYLES | GIVEN_NAME_TITLES | {"ms"})
        return self._bearers[core[0]] > 1 or always

    def _without(self, mention: Mention, skip: Callable[[Word], bool]) -> str:
        words = self.document.tree.words[mention.first.i : mention.last.i + 1]
        first = next((word for word in words if not skip(word)), words[-1])
        return " ".join(self.document.tree.text[first.start : mention.last.end].split()).strip("_")

    def _noun_phrase(self, mention: Mention) -> str:
        head = mention.head
        lead = [
            c.right for c in head.children if c.i < head.i and (c.dep in ("det", "predet", "nummod") or c.tag == "PRP$")
        ]
        start = max(lead, default=-1)
        text = self._without(mention, lambda word: word.i <= start or not word.text[0].isalnum())
        opener = self.document.tree.words[min(max(start + 1, mention.first.i), head.i)]
        # A capital that only starts the sentence is no part of the name.
        plain = opener.pos != "PROPN" and not opener.ent and text[1:2].islower()
        return text[:1].lower() + text[1:] if plain else text


def _commonest(texts: list[str]) -> str:
    """Prefer "Darcy" to a heading's "DARCY"."""
    counts = Counter(texts)
    return max(counts, key=lambda text: (not text.isupper(), counts[text]))


def _pronouns(mentions: list[Mention]) -> Pronouns | None:
    counts = Counter(mention.family for mention in mentions)
    options: tuple[Pronouns, ...] = ("she", "he", "they")
    commonest = max(options, key=counts.__getitem__)
    tied = sum(counts[option] == counts[commonest] for option in options[:2]) > 1
    return None if tied or not counts[commonest] else commonest
