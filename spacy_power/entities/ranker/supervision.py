"""Turn gold clusters into what the network should say, and measure how far it is from that."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import vstack
from scipy.special import softmax

from spacy_power.entities.linking.clusters import Clusters
from spacy_power.entities.linking.syntax import link_by_syntax
from spacy_power.entities.mentions.mention import Mention, ParsedDocument
from spacy_power.entities.ranker.features.sets import Pairs
from spacy_power.entities.ranker.network import Floats, NetworkInput

_EXCLUDED = -1e9


class Targets(NamedTuple):
    """The right answers, shaped like the network's logits.

    Attributes:
        right: Which choices are right for each anaphor.
        judged: Which choices are known to be right or wrong.
        weights: How much each anaphor counts in the loss.
    """

    right: NDArray[np.bool_]
    judged: NDArray[np.bool_]
    weights: Floats


def find_targets(
    document: ParsedDocument, pairs: Pairs, gold: Sequence[list[Mention]], *, partial: bool, weight: float
) -> Targets:
    """Line up gold clusters with the network's choices.

    Args:
        document: The document.
        pairs: Its anaphors and candidates.
        gold: Each cluster's mentions.
        partial: Whether only some people are marked. If false, an unmarked mention is a thing.
        weight: How much each of its anaphors counts.
    """
    number_of = {mention: number for number, mentions in enumerate(gold) for mention in mentions}
    # Corpora differ on whether appositions and the like corefer, and we always take them to.
    grammar = Clusters(document.mentions)
    link_by_syntax(document, grammar)
    by_grammar: dict[object, int] = {}
    for mention in sorted(number_of, key=lambda m: -len(gold[number_of[m]])):
        by_grammar.setdefault(grammar[mention], number_of[mention])
    marked = np.array([number_of.get(m, -1) for m in pairs.mentions], dtype=np.int64)
    implied = np.array([by_grammar.get(grammar[m], -1) for m in pairs.mentions], dtype=np.int64)

    exists = pairs.candidates >= 0
    own = marked[pairs.anaphors, None]
    theirs, theirs_implied = marked[pairs.candidates], implied[pairs.candidates]
    right = exists & ((theirs == own) | ((own >= 0) & (theirs_implied == own)))
    # An unmarked anaphor may refer to anything unmarked, or to nothing.
    alone = ~right.any(axis=1, keepdims=True) | (own < 0)
    # LitBank seldom marks "Helen and Thomas" as a whole, so that is no sign that "they" means someone else.
    pair = np.array([any(member in number_of for member in m.members) for m in pairs.mentions], dtype=bool)
    judged = exists & ~(pair & (marked < 0))[pairs.candidates]
    if partial:
        is_pronoun = np.array([m.form == "PRONOUN" for m in pairs.mentions], dtype=bool)
        # A pronoun with no marked antecedent in reach may refer to anything unmarked.
        lone = ~right.any(axis=1, keepdims=True)
        unknown = exists & (theirs_implied < 0) & (is_pronoun[pairs.candidates] | lone)
        judged &= (own >= 0) & ~(unknown & ~lone)
        right |= unknown & lone
        # Only the marked pronouns were asked about.
        judged &= is_pronoun[pairs.anaphors, None]
    return Targets(
        np.hstack([right & judged, alone | ~judged.any(axis=1, keepdims=True)]),
        np.hstack([judged, np.ones_like(alone)]),
        np.full(len(alone), weight, np.float32),
    )


def stack(batch: Sequence[NetworkInput], targets: Sequence[Targets]) -> tuple[NetworkInput, Targets]:
    """Join documents into one, so that a training step runs the network once."""
    added: Any = tuple(map(np.concatenate, zip(*(each.added for each in batch if each.added), strict=True))) or None
    features = vstack([each.mention_features for each in batch], format="csr")
    inputs = NetworkInput(Pairs.stack([each.pairs for each in batch]), features, added)
    return inputs, Targets(*map(np.concatenate, zip(*targets, strict=True)))


def loss_and_gradient(logits: Floats, targets: Targets) -> tuple[float, Floats]:
    """Return the negative log of the probability that falls on any right answer, and its gradient."""
    guesses = softmax(np.where(targets.judged, logits, _EXCLUDED), axis=1)
    truths = softmax(np.where(targets.right & targets.judged, logits, _EXCLUDED), axis=1)
    losses = -np.log((guesses * targets.right).sum(axis=1).clip(1e-12))
    return float(losses @ targets.weights), ((guesses - truths) * targets.weights[:, None]).astype(np.float32)
