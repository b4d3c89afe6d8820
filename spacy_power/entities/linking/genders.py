"""Settle who is "she" and who is "he" by all the pronouns of a document together."""

from __future__ import annotations

import numpy as np

from spacy_power.entities.linking.clusters import Cluster, Clusters
from spacy_power.entities.mentions.mention import Mention
from spacy_power.entities.ranker.features.table import GENDER_SIGNS
from spacy_power.entities.ranker.network import Floats
from spacy_power.entities.ranker.resolver import Probabilities

# In judging whether "she" or "he" fits someone, as numbers of pronouns: the benefit of the doubt, and a given name.
_DOUBT = 0.2
_HINT = 10.0
_ROUNDS = 3
# One pronoun has won a cluster if it has this many uses, and this many times the other's.
_FIRM_USES = 3
_FIRM_RATIO = 3


def weigh_genders(probabilities: Probabilities, clusters: Clusters) -> Floats:
    """Return the probabilities of the links, with those of "she" and "he" weighed against each other.

    In "The officer arrested Maria. She begged him", the officer is the only one that "him" can be, and so is
    unlikely to be "she". Each pronoun is weighed against what the others make of its candidates.
    """
    pairs = probabilities.pairs
    numbers: dict[Cluster, int] = {}
    cluster_of = np.array([numbers.setdefault(clusters[mention], len(numbers)) for mention in pairs.mentions])
    # A pronoun or a titled name has its gender already, and only suitable ones are candidates.
    is_open = np.array([not mention.gender for mention in pairs.mentions])
    hints = np.array([GENDER_SIGNS[mention.hint] for mention in pairs.mentions])
    signs = np.array([GENDER_SIGNS[m.gender] * bool(m.family) for m in pairs.mentions])[pairs.anaphors]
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


def fit(cluster: Cluster, gender: str) -> float:
    """Weigh a cluster by the pronouns that it has been given so far."""
    if not gender or cluster.gender:
        return float(not gender or gender == cluster.gender)
    same, other = (cluster.she, cluster.he) if gender == "f" else (cluster.he, cluster.she)
    return (same + _DOUBT) / (same + other + _DOUBT)


def settle_genders(clusters: Clusters) -> set[Mention]:
    """Fix the gender of each cluster that one pronoun has won, and return the uses of the other, now detached."""
    strays = set()
    for cluster in list(clusters):
        fewer, more = sorted((cluster.she, cluster.he))
        if more >= max(_FIRM_USES, _FIRM_RATIO * fewer) and not (cluster.gender or cluster.fixed):
            cluster.gender = "f" if cluster.she == more else "m"
            strays |= {m for m in cluster.mentions if m.family in ("she", "he") and m.gender != cluster.gender}
    for pronoun in sorted(strays, key=lambda mention: -mention.i):
        clusters.detach(pronoun)
    return strays
