"""Choose each anaphor's antecedent from the network's probabilities, keeping whole clusters consistent."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from spacy_power.entities.linking.clusters import Cluster, Clusters
from spacy_power.entities.linking.syntax import is_predicate
from spacy_power.entities.mentions.finding import Mention, ParsedDocument
from spacy_power.entities.ranker.network import Floats
from spacy_power.entities.ranker.resolver import Probabilities
from spacy_power.entities.words import COUNTRY_NOUNS
from spacy_power.frames.words import REFLEXIVES

# Candidates beyond the likeliest few carry too little probability to change a choice.
_LIKELIEST = 8
_NEGLIGIBLE = 1e-4
# In judging whether "she" or "he" fits someone, as numbers of pronouns: the benefit of the doubt, and a given name.
_DOUBT = 0.2
_HINT = 1.0
_ROUNDS = 3
# An anaphor stays unlinked only if that is likelier than its best cluster, after this weighting.
_ALONE = {"she": 0.3, "he": 0.3, "they": 0.7, "it": 1.0, "": 1.0}
# A noun needs this much probability to be linked, and a different noun or a name counts only in part.
_SURE_NOUN = 0.4
_OTHER_NOUN = 0.7
# A chain of pronouns alone takes a name for which they average this much probability. A longer chain than this may
# well be someone whom the text never names.
_SURE_CHAIN = 0.05
_SHORT_CHAIN = 6
# Beyond this many sentences, "the lady" need no longer be the named person that it last was.
NEAR = 15
# How many mentions, counting from a subject pronoun, are searched for those that its clause names.
_AHEAD = 8
_NEXT_CLAUSE = frozenset({"conj", "cc", "ccomp", "advcl", "parataxis", "dep"})
_OBJECT_PREPOSITIONS = frozenset({"to", "for", "at", "of", "on", "by", "against", "from"})
_SIGNS = {"f": 1, "m": -1, "": 0}


class Choice(NamedTuple):
    """An anaphor, its likeliest antecedents with their probabilities, and the probability that it has none."""

    anaphor: Mention
    candidates: list[tuple[Mention, float]]
    alone: float


def list_choices(probabilities: Probabilities, clusters: Clusters, settled: set[Mention]) -> list[Choice]:
    """Return the anaphors that may have an antecedent, in order."""
    pairs = probabilities.pairs
    if not len(pairs.anaphors):
        return []
    links = _weigh_genders(probabilities, clusters)
    order = np.argsort(-links[:, :-1], axis=1, kind="stable")[:, :_LIKELIEST]
    rows = zip(
        (pairs.mentions[index] for index in pairs.anaphors.tolist()),
        np.take_along_axis(pairs.candidates, order, axis=1).tolist(),
        np.take_along_axis(links, order, axis=1).tolist(),
        links[:, -1].tolist(),
        strict=True,
    )
    return [
        Choice(
            anaphor, [(pairs.mentions[i], p) for i, p in zip(indices, chances, strict=True) if p > _NEGLIGIBLE], alone
        )
        for anaphor, indices, chances, alone in rows
        if anaphor not in settled and alone * _ALONE[anaphor.family] < 1 - alone
    ]


def resolve(document: ParsedDocument, choice: Choice, clusters: Clusters, present: Iterable[Mention] = ()) -> None:
    """Give an anaphor to the cluster whose mentions hold the most probability between them.

    Args:
        document: The document.
        choice: The anaphor and its candidates.
        clusters: The links so far.
        present: Those whom "she" or "he" cannot mean: in a quotation its speaker and hearer, and in a speech tag
            whoever the quotation names.
    """
    anaphor = choice.anaphor
    if support := _support(document, choice, clusters, _barred(document, anaphor, clusters, present)):
        best = max(support, key=support.__getitem__)
        if support[best] > max(choice.alone * _ALONE[anaphor.family], 0 if anaphor.family else _SURE_NOUN):
            clusters.join(anaphor, best.mentions[0])


def name_chains(
    document: ParsedDocument,
    choices: Iterable[Choice],
    clusters: Clusters,
    present: Mapping[Mention, Iterable[Mention]],
) -> None:
    """Give a name to each short chain of pronouns that began before it: "He sang. Fame changed Novak. He left."

    The later pronoun's probability is split between the name and the earlier pronoun, though both are right.
    """
    chains: dict[Cluster, list[Choice]] = defaultdict(list)
    for choice in choices:
        cluster = clusters[choice.anaphor]
        if 1 < len(cluster.mentions) == cluster.she + cluster.he <= _SHORT_CHAIN:
            chains[cluster].append(choice)
    for chain, members in chains.items():
        barred = {c for m in chain.mentions for c in _barred(document, m, clusters, present.get(m, ()))}
        totals: dict[Cluster, float] = defaultdict(float)
        for choice in members:
            for cluster, chance in _support(document, choice, clusters, barred).items():
                totals[cluster] += chance * bool(cluster.aliases)
        best = max(totals, key=totals.__getitem__, default=None)
        if best and totals[best] > _SURE_CHAIN * len(chain.mentions):
            clusters.join(members[0].anaphor, best.mentions[0])


def _barred(document: ParsedDocument, anaphor: Mention, clusters: Clusters, present: Iterable[Mention]) -> set[Cluster]:
    others = [*_co_arguments(document, anaphor), *(present if anaphor.gender else ()), document.owner_of(anaphor)]
    return {clusters[mention] for mention in (*others, *_named_below(document, anaphor)) if mention}


def _support(
    document: ParsedDocument, choice: Choice, clusters: Clusters, barred: set[Cluster]
) -> dict[Cluster, float]:
    anaphor = choice.anaphor
    support: dict[Cluster, float] = defaultdict(float)
    for mention, chance in choice.candidates:
        cluster = clusters[mention]
        # Singular "they" is not used of a named person whom the text calls "she" or "he".
        misgenders = anaphor.family == "they" and cluster.personal and cluster.she + cluster.he > 0
        if cluster not in barred and not misgenders and clusters.can_join(anaphor, mention):
            weight = (
                _fit(cluster, anaphor.gender) if anaphor.family else _restates(document, clusters, anaphor, mention)
            )
            support[cluster] += chance * weight
    return support


def _weigh_genders(probabilities: Probabilities, clusters: Clusters) -> Floats:
    """Let all the pronouns of a document settle together who is "she" and who is "he".

    In "The officer arrested Maria. She begged him", the officer is the only one that "him" can be, and so is
    unlikely to be "she". Each pronoun is weighed against what the others make of its candidates.
    """
    pairs = probabilities.pairs
    numbers: dict[Cluster, int] = {}
    cluster_of = np.array([numbers.setdefault(clusters[mention], len(numbers)) for mention in pairs.mentions])
    # A pronoun or a titled name has its gender already, and only suitable ones are candidates.
    is_open = np.array([not mention.gender for mention in pairs.mentions])
    hints = np.array([_SIGNS[mention.hint] for mention in pairs.mentions])
    signs = np.array([_SIGNS[m.gender] * bool(m.family) for m in pairs.mentions])[pairs.anaphors]
    rows = np.flatnonzero(signs)
    candidates, sign = pairs.candidates[rows], signs[rows, None]
    own_side = 2 * cluster_of[candidates] + (sign > 0)
    prior = probabilities.links[rows]
    weighed = prior
    for _ in range(_ROUNDS):
        mass = np.bincount(own_side.ravel(), weighed[:, :-1].ravel(), minlength=2 * len(numbers))
        same = mass[own_side] - weighed[:, :-1] + _DOUBT + _HINT * (hints[candidates] == sign)
        other = mass[own_side ^ 1] + _HINT * (hints[candidates] == -sign)
        weighed = prior.copy()
        weighed[:, :-1] *= np.where(is_open[candidates], same / (same + other), 1)
        weighed /= weighed.sum(axis=1, keepdims=True)
    links = probabilities.links.copy()
    links[rows] = weighed
    return links


def _fit(cluster: Cluster, gender: str) -> float:
    """Weigh a cluster by the pronouns that it has been given so far."""
    if not gender or cluster.gender:
        return float(not gender or gender == cluster.gender)
    same, other = (cluster.she, cluster.he) if gender == "f" else (cluster.he, cluster.she)
    return (same + _DOUBT) / (same + other + _DOUBT)


def _co_arguments(document: ParsedDocument, mention: Mention) -> list[Mention]:
    """Return the agents that an object cannot be, since it would then be a reflexive: "she" in "she thanked her"."""
    head = mention.head
    # "She took it with her" and "he looked behind him" show why only some prepositions count.
    governed = head.dep == "pobj" and head.head.lower in _OBJECT_PREPOSITIONS
    if head.lower in REFLEXIVES or not (governed or head.dep in ("dobj", "dative")):
        return []
    clause = document.clause_of.get(head.head.head if governed else head.head)
    subjects = (clause.themes if clause.passive else clause.agents) if clause else []
    return [document.at[word] for word in subjects if word in document.at and word is not head]


def _named_below(document: ParsedDocument, pronoun: Mention) -> list[Mention]:
    """Return those whom a subject pronoun's own clause goes on to name: "she" is not Helen in "she thanked Helen"."""
    head = pronoun.head
    if pronoun.family not in ("she", "he") or head.dep not in ("nsubj", "nsubjpass"):
        return []
    verb = head.head
    end = min((w.left for w in verb.children if w.i > verb.i and w.dep in _NEXT_CLAUSE), default=verb.right + 1)
    return [
        m
        for m in document.mentions[pronoun.i + 1 : pronoun.i + _AHEAD]
        if m.form in ("NAME", "NOUN") and verb.i < m.head.i < end and m.head.quote == head.quote and not is_predicate(m)
    ]


def _restates(document: ParsedDocument, clusters: Clusters, noun: Mention, earlier: Mention) -> float:
    """Weigh the link from a noun. A wrong one hands a whole run of events to someone else, so it must be safe."""
    if noun.noun.person < 3 and noun.noun.category != "unknown" and clusters[earlier].personal:
        return 0.0
    if noun.key != earlier.key:
        misplaced = noun.key in COUNTRY_NOUNS and earlier.name and earlier.head.ent != "GPE"
        return 0.0 if misplaced else _OTHER_NOUN
    # "The appeals court" is not the Supreme Court, nor "the Chinese government" the British one.
    sorts = [_sorting_words(document, mention) for mention in (noun, earlier)]
    if all(sorts) and sorts[0].isdisjoint(sorts[1]):
        return 0.0
    first, second = document.owner_of(noun), document.owner_of(earlier)
    # "My doctor" is not "her doctor". Those with one owner are joined once all owners are known.
    if first and second and clusters[first] is not clusters[second]:
        return 0.0
    far = noun.head.sentence - earlier.head.sentence > NEAR
    return 0.0 if far and earlier.form == "NOUN" and clusters[earlier].aliases and noun.noun.person >= 3 else 1.0


def _sorting_words(document: ParsedDocument, mention: Mention) -> set[str]:
    """Return the nouns and capitalised words before a head, which say what sort it is."""
    words = document.tree.words[mention.first.i : mention.head.i]
    return {w.lemma[:4] for w in words if w.dep == "compound" or (w.dep == "amod" and w.ent in ("NORP", "ORG"))}
