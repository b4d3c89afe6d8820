"""Turn gold clusters into what the network should say, and measure how far it is from that."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import vstack
from scipy.special import softmax

from spacy_power.entities.linking.clusters import Clusters
from spacy_power.entities.linking.syntax import link_by_syntax
from spacy_power.entities.mentions.mention import Mention, ParsedDocument
from spacy_power.entities.ranker.features.sets import Pairs
from spacy_power.entities.ranker.network import KINDS, Encoded, Floats, NetworkInput, Scores

_EXCLUDED = -1e9


class Targets(NamedTuple):
    """The right answers, shaped like `Scores`.

    Attributes:
        kinds: Which kinds each mention may be; all of them where it is not known.
        right: Which choices are right for each anaphor.
        judged: Which choices are known to be right or wrong.
        weights: How much each anaphor counts in the loss.
    """

    kinds: NDArray[np.bool_]
    right: NDArray[np.bool_]
    judged: NDArray[np.bool_]
    weights: Floats


def find_targets(
    document: ParsedDocument, pairs: Pairs, gold: Sequence[tuple[str, list[Mention]]], *, partial: bool, weight: float
) -> Targets:
    """Line up gold clusters with the network's choices.

    Args:
        document: The document.
        pairs: Its anaphors and candidates.
        gold: Each cluster's label (one of KINDS, "group", or "" for someone of any kind) and mentions.
        partial: Whether only some people are marked. If false, an unmarked mention is a thing.
        weight: How much each of its anaphors counts.
    """
    number_of = {mention: number for number, (_, mentions) in enumerate(gold) for mention in mentions}
    # Corpora differ on whether appositions and the like corefer, and we always take them to.
    grammar = Clusters(document.mentions)
    link_by_syntax(document, grammar)
    by_grammar: dict[object, int] = {}
    for mention in sorted(number_of, key=lambda m: -len(gold[number_of[m]][1])):
        by_grammar.setdefault(grammar[mention], number_of[mention])
    marked = np.array([number_of.get(m, -1) for m in pairs.mentions], dtype=np.int64)
    implied = np.array([by_grammar.get(grammar[m], -1) for m in pairs.mentions], dtype=np.int64)

    kinds = np.full((len(marked), len(KINDS)), partial) | (np.array(KINDS) == "thing")
    for i in np.flatnonzero(marked >= 0):
        label = {"group": "person", "other": "thing"}.get(gold[marked[i]][0], gold[marked[i]][0])
        kinds[i] = [kind == label if label in KINDS else kind != "thing" for kind in KINDS]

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
        kinds,
        np.hstack([right & judged, alone | ~judged.any(axis=1, keepdims=True)]),
        np.hstack([judged, np.ones_like(alone)]),
        np.full(len(alone), weight, np.float32),
    )


def stack(batch: Sequence[NetworkInput], targets: Sequence[Targets]) -> tuple[NetworkInput, Targets]:
    """Join documents into one, so that a training step runs the network once."""
    each = [inputs.pairs for inputs in batch]
    offsets = np.cumsum([0, *(len(pairs.mentions) for pairs in each[:-1])])
    pairs = Pairs(
        [mention for pairs in each for mention in pairs.mentions],
        np.concatenate([p.anaphors + offset for p, offset in zip(each, offsets, strict=True)]),
        np.concatenate([p.candidates + offset * (p.candidates >= 0) for p, offset in zip(each, offsets, strict=True)]),
        np.concatenate([pairs.features for pairs in each]),
    )
    parts = [inputs.encoded for inputs in batch if inputs.encoded]
    encoded = Encoded(*map(np.concatenate, zip(*parts, strict=True))) if parts else None
    pair_offsets = np.cumsum([0, *(len(pairs.features) for pairs in each[:-1])])
    windows = [
        window._replace(mentions=window.mentions + offset, pairs=window.pairs + pair_offset)
        for inputs, offset, pair_offset in zip(batch, offsets, pair_offsets, strict=True)
        for window in inputs.windows
    ]
    inputs = NetworkInput(pairs, vstack([inputs.mention_features for inputs in batch], format="csr"), windows, encoded)
    return inputs, Targets(*map(np.concatenate, zip(*targets, strict=True)))


def loss_and_gradient(scores: Scores, targets: Targets) -> tuple[float, Scores]:
    """Return the negative log of the probability that falls on any right answer, and its gradient."""
    kind_losses, d_kinds = _marginal(scores.kinds, targets.kinds)
    link_losses, d_links = _marginal(np.where(targets.judged, scores.links, _EXCLUDED), targets.right)
    return float(kind_losses.sum() + link_losses @ targets.weights), Scores(d_kinds, d_links * targets.weights[:, None])


def _marginal(logits: NDArray[np.floating], right: NDArray[np.bool_]) -> tuple[Floats, Floats]:
    if not len(logits):
        return np.zeros(0, np.float32), logits.astype(np.float32)
    guesses, truths = softmax(logits, axis=1), softmax(np.where(right, logits, _EXCLUDED), axis=1)
    return -np.log((guesses * right).sum(axis=1).clip(1e-12)), (guesses - truths).astype(np.float32)
