"""Choose each anaphor's antecedent from the network's probabilities, keeping whole clusters consistent."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from spacy_power.entities.linking.barring import others_than
from spacy_power.entities.linking.clusters import Cluster, Clusters
from spacy_power.entities.linking.descriptions import can_restate
from spacy_power.entities.linking.genders import fit, weigh_genders
from spacy_power.entities.mentions.mention import Mention, ParsedDocument
from spacy_power.entities.ranker.resolver import Probabilities

# Candidates beyond the likeliest few carry too little probability to change a choice.
_LIKELIEST = 8
_NEGLIGIBLE = 1e-4
# An anaphor stays unlinked only if that is likelier than its best cluster, after this weighting.
_ALONE = {"she": 0.3, "he": 0.3, "they": 0.7, "it": 1.0}
_ALONE_IF_REPEATED = 0.3
# A noun or a new name needs this much probability to be linked.
_SURE_NOUN = 0.5
# A pronoun's antecedent counts this many times if it is the document's subject, or a cast member called "they".
_FAVOURED = 24.0
# A chain of pronouns alone takes a name that has this share of the probability which leads out of the chain, counted as
# at least `_LEAST_OUTWARD`. A longer chain than this may well be someone whom the text never names.
_SURE_CHAIN = 0.3
_LEAST_OUTWARD = 0.002
_SHORT_CHAIN = 6
_COUNTING = frozenset({"both", "all", "each", "two", "three", "neither", "either"})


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
    links = weigh_genders(probabilities, clusters)
    order = np.argsort(-links[:, :-1], axis=1, kind="stable")[:, :_LIKELIEST]
    indices, chances = (np.take_along_axis(each, order, axis=1).tolist() for each in (pairs.candidates, links))
    choices = []
    for index, own, likely, alone in zip(pairs.anaphors.tolist(), indices, chances, links[:, -1].tolist(), strict=True):
        if (anaphor := pairs.mentions[index]) not in settled:
            candidates = [(pairs.mentions[i], p) for i, p in zip(own, likely, strict=True) if p > _NEGLIGIBLE]
            choices.append(Choice(anaphor, candidates, alone))
    return [choice for choice in choices if _needed(choice) < 1 - choice.alone]


def _needed(choice: Choice) -> float:
    """Return the probability that a cluster must hold to be given the anaphor."""
    anaphor = choice.anaphor
    if anaphor.family:
        return choice.alone * _ALONE[anaphor.family]
    if choice.candidates and _repeats(anaphor, choice.candidates[0][0]):
        return choice.alone * _ALONE_IF_REPEATED
    return max(choice.alone, _SURE_NOUN)


def _repeats(noun: Mention, earlier: Mention) -> bool:
    """Whether it is a bare "the army", a sentence after "the Dutch army"."""
    is_bare = [child.lower for child in noun.head.children if child.dep != "case"] == ["the"]
    return is_bare and noun.key == earlier.key and noun.head.sentence - earlier.head.sentence <= 1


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
        if support[best] > _needed(choice):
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
            # What points back into the chain says nothing of who it is.
            outward = choice.alone + sum(p for mention, p in choice.candidates if clusters[mention] is not chain)
            for cluster, chance in _support(document, choice, clusters, barred).items():
                totals[cluster] += chance * bool(cluster.aliases) / max(outward, _LEAST_OUTWARD)
        best = max(totals, key=totals.__getitem__, default=None)
        if best and totals[best] > _SURE_CHAIN * len(chain.mentions):
            clusters.join(members[0].anaphor, best.mentions[0])


def give_to_subject(document: ParsedDocument, clusters: Clusters, present: Mapping[Mention, Iterable[Mention]]) -> None:
    """Give the document's subject each "she" or "he" of the narration that has found nobody, if it is theirs."""
    subject = next((m for m in document.mentions if _is_subject(document, clusters[m])), None)
    if subject is None:
        return
    for chain in list(clusters):
        pronoun, own = chain.mentions[0], clusters[subject]
        if len(chain.mentions) == chain.she + chain.he and any(m.head.quote < 0 for m in chain.mentions):
            is_barred = any(own in _barred(document, m, clusters, present.get(m, ())) for m in chain.mentions)
            if not is_barred and pronoun.gender == (own.leaning or subject.hint or pronoun.gender):
                clusters.join(pronoun, subject)


def _is_subject(document: ParsedDocument, cluster: Cluster) -> bool:
    return any(document.cast[alias].subject for alias in cluster.aliases if alias < len(document.cast))


def _barred(document: ParsedDocument, anaphor: Mention, clusters: Clusters, present: Iterable[Mention]) -> set[Cluster]:
    others = [*others_than(document, anaphor), *(present if anaphor.gender else ())]
    return {clusters[mention] for mention in others}


def _support(
    document: ParsedDocument, choice: Choice, clusters: Clusters, barred: set[Cluster]
) -> dict[Cluster, float]:
    anaphor = choice.anaphor
    support: dict[Cluster, float] = defaultdict(float)
    for mention, chance in choice.candidates:
        cluster = clusters[mention]
        if cluster in barred or not clusters.can_join(anaphor, mention):
            continue
        if mention.i > anaphor.i and cluster is clusters[anaphor]:
            continue  # "Her name was Helen" leaves open whose name that was.
        if anaphor.gender and (_is_thing(mention) or (anaphor.family and clusters.would_fuse(anaphor, mention))):
            continue
        if anaphor.family:
            support[cluster] += chance * _pronoun_weight(document, anaphor, cluster)
        elif can_restate(document, clusters, anaphor, mention):
            support[cluster] += chance
    return support


def _is_thing(mention: Mention) -> bool:
    """Whether the reader is sure that it is a house, say, which "she" cannot mean."""
    is_worded = (mention.form in ("NAME", "NOUN") and not mention.personal and mention.alias < 0) or bool(
        mention.known_as
    )
    return is_worded and mention.kinds.person < _NEGLIGIBLE * 100 and mention.noun.category != "animal"


def _pronoun_weight(document: ParsedDocument, pronoun: Mention, cluster: Cluster) -> float:
    if pronoun.family == "they":
        if cluster.singular_they:
            return _FAVOURED
        if _is_several(document, pronoun) and not any(m.plural for m in cluster.mentions[-_LIKELIEST:]):
            return 0.0
        # Singular "they" is not used of a named person whom the text or the user calls "she" or "he".
        is_stated = any(document.cast[alias].pronouns for alias in cluster.aliases if alias < len(document.cast))
        return float(not (is_stated or (cluster.personal and cluster.she + cluster.he)))
    is_favoured = pronoun.gender and _is_subject(document, cluster)
    return fit(cluster, pronoun.gender) * (_FAVOURED if is_favoured else 1.0)


def _is_several(document: ParsedDocument, pronoun: Mention) -> bool:
    """Whether it is "they both", or "each of them"."""
    tree, i = document.tree, pronoun.head.i
    return tree.lower_at(i + 1) in _COUNTING or (tree.lower_at(i - 1) == "of" and tree.lower_at(i - 2) in _COUNTING)
