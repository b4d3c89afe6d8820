"""Decide whether a cluster is a person, a group, an organisation or something else."""

from __future__ import annotations

from typing import Literal

from spacy_power.entities.linking.clusters import Cluster
from spacy_power.entities.mentions.finding import PERSON_NOUN, Mention, ParsedDocument
from spacy_power.entities.ranker.features.table import MOSTLY
from spacy_power.entities.ranker.features.word_classes import verb_of
from spacy_power.entities.ranker.resolver import Probabilities
from spacy_power.entities.tables import given_names
from spacy_power.entities.words import COLLECTIVES, COUNTRY_NOUNS
from spacy_power.frames.words import COPULAS, SPEECH_VERBS, words

Kind = Literal["person", "group", "organization", "other"]

_THING, _PERSON = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0)
# A person who is named this often is nearly always called "she" or "he" too.
_OFTEN = 4
# A place that does only this is still a place.
_INERT = COPULAS | words("have lie border include cover contain comprise span stretch extend boast feature sit stand")
# What is done to a country as to a people, by WordNet's categories of verbs, and what is done to it as to a place.
_DONE_TO_PEOPLE = ("communication", "competition", "emotion", "social")
_DONE_TO_PLACES = words("visit leave enter reach cross tour flee quit see explore make call name")
_OFTEN_OF_PEOPLE = 2  # quarters of a verb's objects
# A cluster is a thing only if that is this many times likelier, since a person left out costs more than a thing let in.
_THING_ODDS = 1.0


class Kinds:
    """Pools the network's view of each mention over whole clusters."""

    def __init__(self, document: ParsedDocument, probabilities: Probabilities) -> None:
        self._members = frozenset(range(len(document.cast)))
        self._talking_animals = {m.key for m in document.mentions if _is_animal(m) and _speaks(m)}
        self._votes = dict(zip(probabilities.pairs.mentions, probabilities.kinds.tolist(), strict=True))

    def of(self, cluster: Cluster) -> Kind:
        """Return the kind of a cluster. A cast member is always someone."""
        kind = self._judge(cluster)
        return "person" if kind == "other" and not self._members.isdisjoint(cluster.aliases) else kind

    def _judge(self, cluster: Cluster) -> Kind:
        mentions = cluster.mentions
        # "They" and "it" say little of what they stand for.
        telling = [m for m in mentions if m.family not in ("they", "it")] or mentions
        thing, person, organization = (float(sum(v)) for v in zip(*map(self._vote, telling), strict=True))
        names = [m for m in mentions if m.name]
        called_it = sum(m.family == "it" for m in mentions)
        if called_it == len(mentions):
            return "other"
        as_person = cluster.she + cluster.he + sum(m.family in ("I", "you") for m in mentions)
        animals = {m.key for m in mentions if _is_animal(m)}
        if animals and (as_person > called_it or not animals.isdisjoint(self._talking_animals)):
            thing, person, organization, called_it = 0.0, 1.0, 0.0, 0
        if not as_person or called_it > as_person:
            known = {m.name.known_as for m in names if m.name and not m.personal}
            if "organization" in known or any(map(_is_country_in_action, mentions)):
                return "organization"
            if known - {""}:
                return "other"
            # What is no personal name, or is called "it", is no single person.
            labelled = names and all(m.head.ent for m in names) and not any(m.personal or m.plural for m in mentions)
            if called_it or labelled or (len(names) >= _OFTEN and all(map(_could_be_a_brand, mentions))):
                person, organization = 0.0, person + organization
        if thing > _THING_ODDS * (person + organization):
            return "other"
        if any(m.form == "NOUN" and m.key in COLLECTIVES for m in telling) and not (
            cluster.aliases or cluster.she or cluster.he
        ):
            return "group"
        if organization > person:
            return "organization"
        return "group" if 2 * sum(m.plural for m in telling) > len(telling) else "person"

    def _vote(self, mention: Mention) -> tuple[float, ...]:
        if (
            mention.family in ("I", "we", "you", "she", "he")
            or mention.noun is PERSON_NOUN
            or mention.head.kind == "name"
        ):
            return _PERSON
        if mention.members:
            return tuple(sum(votes) / len(votes) for votes in zip(*map(self._vote, mention.members), strict=True))
        return self._votes.get(mention, _THING)


def _could_be_a_brand(mention: Mention) -> bool:
    name = mention.name
    if name is None:
        return mention.noun.person < MOSTLY
    return not (mention.plural or name.titles or len(name.words) > 1 or name.words[0] in given_names())


def _is_animal(mention: Mention) -> bool:
    return mention.form == "NOUN" and mention.noun.category == "animal"


def _speaks(mention: Mention) -> bool:
    """Whether it says words, as a cock that "cries" does not."""
    return any(
        clause.verb.lemma in SPEECH_VERBS and any(word.quote != clause.verb.quote for word in clause.verb.children)
        for clause in mention.acts
    )


def _is_country_in_action(mention: Mention) -> bool:
    """Whether it is a country that acts, or that is treated as people are: "confront China", not "visit China"."""
    if mention.personal:
        return False
    known = mention.name.known_as if mention.name else ""
    if known == "country" and any(_is_done_to_people(clause.verb.lemma) for clause in mention.undergoes):
        return True
    if mention.name:
        is_country = known == "country" or (mention.head.ent == "GPE" and known in ("", "place"))
    else:
        is_country = mention.key in COUNTRY_NOUNS
    return is_country and any(
        c.verb.lemma not in _INERT and (c.passive or c.verb is mention.head.head) for c in mention.acts
    )


def _is_done_to_people(lemma: str) -> bool:
    verb = verb_of(lemma)
    if verb is None or lemma in _INERT | _DONE_TO_PLACES:
        return False
    return verb.category in _DONE_TO_PEOPLE or verb.object >= _OFTEN_OF_PEOPLE
