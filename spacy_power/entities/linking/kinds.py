"""Decide whether a cluster is a person, a group, an organisation or something else."""

from __future__ import annotations

from typing import Literal

from spacy_power.entities.linking.clusters import Cluster
from spacy_power.entities.mentions.finding import PERSON_NOUN, Mention
from spacy_power.entities.ranker.resolver import Probabilities
from spacy_power.entities.tables import given_names
from spacy_power.entities.words import COLLECTIVES, COUNTRY_NOUNS
from spacy_power.frames.words import COPULAS, words

Kind = Literal["person", "group", "organization", "other"]

_THING, _PERSON = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0)
# A person who is named this often is nearly always called "she" or "he" too.
_OFTEN = 4
# A place that does only this is still a place.
_INERT = COPULAS | words("have lie border include cover contain comprise span stretch extend boast feature sit stand")


class Kinds:
    """Pools the network's view of each mention over whole clusters."""

    def __init__(self, probabilities: Probabilities) -> None:
        self._votes = dict(zip(probabilities.pairs.mentions, probabilities.kinds.tolist(), strict=True))

    def of(self, cluster: Cluster) -> Kind:
        """Return the kind of a cluster."""
        mentions = cluster.mentions
        # "They" and "it" say little of what they stand for.
        telling = [m for m in mentions if m.family not in ("they", "it")] or mentions
        thing, person, organization = (float(sum(v)) for v in zip(*map(self._vote, telling), strict=True))
        names = [m for m in mentions if m.name]
        called_it = sum(m.family == "it" for m in mentions)
        as_person = cluster.she + cluster.he + sum(m.family in ("I", "you") for m in mentions)
        if not as_person or called_it > as_person:
            known = {m.name.known_as for m in names if m.name and not m.personal}
            if "organization" in known or any(map(_is_acting_country, mentions)):
                return "organization"
            if known - {""}:
                return "other"
            # What is no personal name, or is called "it", is no single person.
            labelled = names and all(m.head.ent for m in names) and not any(m.personal or m.plural for m in mentions)
            if called_it or labelled or (len(names) >= _OFTEN and all(map(_could_be_a_brand, mentions))):
                person, organization = 0.0, person + organization
        if thing > person + organization:
            return "other"
        if any(m.form == "NOUN" and m.key in COLLECTIVES for m in telling) and not (
            cluster.aliases or cluster.she or cluster.he
        ):
            return "group"
        if organization > person:
            return "organization"
        return "group" if 2 * sum(m.plural for m in telling) > len(telling) else "person"

    def _vote(self, mention: Mention) -> tuple[float, ...]:
        if mention.family in ("I", "we", "you", "she", "he") or mention.noun is PERSON_NOUN:
            return _PERSON
        if mention.members:
            return tuple(sum(votes) / len(votes) for votes in zip(*map(self._vote, mention.members), strict=True))
        return self._votes.get(mention, _THING)


def _could_be_a_brand(mention: Mention) -> bool:
    name = mention.name
    if name is None:
        return mention.noun.person < 3
    return not (mention.plural or name.titles or len(name.words) > 1 or name.words[0] in given_names())


def _is_acting_country(mention: Mention) -> bool:
    if not mention.acts or mention.personal:
        return False
    if mention.name:
        known = mention.name.known_as
        is_country = known == "country" or (mention.head.ent == "GPE" and known in ("", "place"))
    else:
        is_country = mention.key in COUNTRY_NOUNS
    return is_country and any(
        c.verb.lemma not in _INERT and (c.passive or c.verb is mention.head.head) for c in mention.acts
    )
