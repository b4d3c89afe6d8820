"""Sets of mentions that grow by joining, and the facts that forbid a join."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from spacy_power.entities.mentions.finding import Mention


@dataclass(slots=True, eq=False)
class Cluster:
    """Mentions that refer to the same thing.

    Attributes:
        mentions: In no particular order.
        aliases: The bearers of the names among them; more than one only if another component said so.
        gender: "f" or "m" where a title or a noun says so, else "".
        she: How many mentions are "she" or "her".
        he: How many are "he", "him" or "his".
        personal: Whether it holds a personal name.
        fixed: Whether another component made it.
    """

    mentions: list[Mention]
    aliases: frozenset[int]
    gender: str
    she: int
    he: int
    personal: bool
    fixed: bool = False


def _alone(mention: Mention) -> Cluster:
    return Cluster(
        [mention],
        aliases=frozenset([mention.alias] if mention.alias >= 0 else ()),
        gender="" if mention.form == "PRONOUN" else mention.gender,
        she=int(mention.family == "she"),
        he=int(mention.family == "he"),
        personal=mention.personal,
    )


class Clusters:
    """A partition of a document's mentions, starting with each on its own."""

    def __init__(self, mentions: list[Mention]) -> None:
        self._of = [_alone(mention) for mention in mentions]

    def __getitem__(self, mention: Mention) -> Cluster:
        return self._of[mention.i]

    def __iter__(self) -> Iterator[Cluster]:
        return iter(dict.fromkeys(self._of))

    def can_join(self, first: Mention, second: Mention) -> bool:
        """Whether the two could be one: never two named people, or two clusters from another component."""
        a, b = self[first], self[second]
        if a is b:
            return True
        two_names = a.aliases and b.aliases and a.aliases.isdisjoint(b.aliases)
        two_genders = a.gender and b.gender and a.gender != b.gender
        return not (two_names or two_genders or (a.fixed and b.fixed))

    def join(self, first: Mention, second: Mention, *, force: bool = False) -> None:
        """Join two mentions' clusters if they can be one, or in any case with `force`."""
        a, b = self[first], self[second]
        if a is b or not (force or self.can_join(first, second)):
            return
        if len(a.mentions) < len(b.mentions):
            a, b = b, a
        for mention in b.mentions:
            self._of[mention.i] = a
        a.mentions += b.mentions
        a.aliases |= b.aliases
        a.gender, a.fixed = a.gender or b.gender, a.fixed or b.fixed
        a.personal |= b.personal
        a.she += b.she
        a.he += b.he

    def detach(self, pronoun: Mention) -> None:
        """Make a pronoun a cluster of its own again, unless another component placed it."""
        cluster, alone = self[pronoun], _alone(pronoun)
        if len(cluster.mentions) > 1 and not cluster.fixed:
            # From the end, where the latest joins are, so that a long cluster is not searched.
            place = next(i for i in reversed(range(len(cluster.mentions))) if cluster.mentions[i] is pronoun)
            del cluster.mentions[place]
            cluster.she -= alone.she
            cluster.he -= alone.he
            self._of[pronoun.i] = alone

    def join_all(self, keyed: Iterator[tuple[object, Mention]]) -> None:
        """Join each mention to the latest one with the same key."""
        latest: dict[object, Mention] = {}
        for key, mention in keyed:
            self.join(latest.get(key, mention), mention)
            latest[key] = mention
