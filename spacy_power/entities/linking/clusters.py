"""Sets of mentions that grow by joining, and the facts that forbid a join."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from spacy_power.entities.mentions.members import CastMember
from spacy_power.entities.mentions.mention import Mention

_GENDERS = {"she": "f", "he": "m"}
# In a long text a wrong parse or link will set any two mentions apart, so one sign in this many mentions is needed.
_MENTIONS_FOR_A_SIGN = 30
# Someone who is named this often has had the chance to show that their given name misleads.
_NAMED_OFTEN = 5
_ESTABLISHED = 3


@dataclass(slots=True, eq=False)
class Cluster:
    """Mentions that refer to the same thing.

    Attributes:
        mentions: In no particular order.
        aliases: The bearers of the names among them; more than one only if another component said so.
        gender: "f" or "m" where the cast, a title, a noun or its many pronouns say so, else "".
        she: How many mentions are "she" or "her".
        he: How many are "he", "him" or "his".
        personal: Whether it holds a personal name.
        singular_they: Whether it is a cast member who is called "they".
        fixed: Whether another component made it.
        hint: The gender that a given name suggests, or "".
        n_worded: How many of its mentions are names or nouns.
    """

    mentions: list[Mention]
    aliases: frozenset[int]
    gender: str
    she: int
    he: int
    personal: bool
    singular_they: bool = False
    fixed: bool = False
    hint: str = ""
    n_worded: int = 0

    @property
    def is_established(self) -> bool:
        """Whether the text has several names or nouns for it."""
        return self.n_worded >= _ESTABLISHED

    @property
    def leaning(self) -> str:
        """Its gender, or else that of most of its pronouns, or ""."""
        return self.gender or ("f" if self.she > self.he else "m" if self.he > self.she else "")


def _alone(mention: Mention, cast: Sequence[CastMember] = ()) -> Cluster:
    stated = cast[mention.alias].pronouns if 0 <= mention.alias < len(cast) else None
    own = "" if mention.form == "PRONOUN" else mention.gender
    return Cluster(
        [mention],
        aliases=frozenset([mention.alias] if mention.alias >= 0 else ()),
        gender=_GENDERS.get(stated, "") if stated else own,
        she=int(mention.family == "she"),
        he=int(mention.family == "he"),
        personal=mention.personal,
        singular_they=stated == "they",
        hint="" if stated else mention.hint,
        n_worded=int(not mention.family),
    )


def _belies(noun: Cluster, name: Cluster) -> bool:
    """Whether a noun would settle a gender against a much-used given name, and so bar all of its own pronouns."""
    return {noun.gender, name.hint} == {"f", "m"} and name.leaning != noun.gender and len(name.mentions) >= _NAMED_OFTEN


class Clusters:
    """A partition of a document's mentions, starting with each on its own."""

    def __init__(self, mentions: list[Mention], cast: Sequence[CastMember] = ()) -> None:
        self._of = [_alone(mention, cast) for mention in mentions]
        self._apart: dict[Mention, list[Mention]] = defaultdict(list)

    def keep_apart(self, pairs: Iterable[tuple[Mention, Mention]]) -> None:
        """From now on, take each pair as a sign that its mentions' clusters are two people."""
        for pair in pairs:
            for mention, other in (pair, pair[::-1]):
                self._apart[mention].append(other)

    def __getitem__(self, mention: Mention) -> Cluster:
        return self._of[mention.i]

    def __iter__(self) -> Iterator[Cluster]:
        return iter(dict.fromkeys(self._of))

    def can_join(self, first: Mention, second: Mention) -> bool:
        """Whether the two could be one: never two names, a "she" and a "he", or two clusters from another component."""
        a, b = self[first], self[second]
        if a is b:
            return True
        two_names = a.aliases and b.aliases and a.aliases.isdisjoint(b.aliases)
        # A lone pronoun may still correct a cluster that only leans the other way.
        is_pronoun = any(len(each.mentions) == 1 and each.she + each.he for each in (a, b))
        two_genders = {a.gender, b.gender} == {"f", "m"} or (not is_pronoun and {a.leaning, b.leaning} == {"f", "m"})
        misgenders = (a.singular_they and b.she + b.he) or (b.singular_they and a.she + a.he)
        if two_names or two_genders or misgenders or (a.fixed and b.fixed):
            return False
        return bool(a.aliases and b.aliases) or not (_belies(a, b) or _belies(b, a) or self._are_apart(a, b))

    def would_fuse(self, pronoun: Mention, other: Mention) -> bool:
        """Whether a pronoun that is already tied to the tailor would make him the goat. One link is too little."""
        a, b = self[pronoun], self[other]
        return a is not b and a.is_established and b.is_established

    def _are_apart(self, a: Cluster, b: Cluster) -> bool:
        small, large = (a, b) if len(a.mentions) <= len(b.mentions) else (b, a)
        if len(small.mentions) == 1 and small.mentions[0].family:
            return False  # A lone pronoun follows its own evidence, whatever else is linked wrongly.
        signs = sum(self[other] is large for mention in small.mentions for other in self._apart.get(mention, ()))
        return signs * _MENTIONS_FOR_A_SIGN >= len(small.mentions)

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
        a.hint = a.hint or b.hint
        a.personal |= b.personal
        a.singular_they |= b.singular_they
        a.she += b.she
        a.he += b.he
        a.n_worded += b.n_worded

    def detach(self, mention: Mention) -> None:
        """Make a mention a cluster of its own again, unless another component placed it."""
        cluster, alone = self[mention], _alone(mention)
        if len(cluster.mentions) > 1 and not cluster.fixed:
            # From the end, where the latest joins are, so that a long cluster is not searched.
            place = next(i for i in reversed(range(len(cluster.mentions))) if cluster.mentions[i] is mention)
            del cluster.mentions[place]
            cluster.she -= alone.she
            cluster.he -= alone.he
            cluster.n_worded -= alone.n_worded
            self._of[mention.i] = alone

    def join_all(self, keyed: Iterator[tuple[object, Mention]]) -> None:
        """Join each mention to the latest one with the same key."""
        latest: dict[object, Mention] = {}
        for key, mention in keyed:
            self.join(latest.get(key, mention), mention)
            latest[key] = mention
