"""Fit the corrector's network to labelled verbs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from spacy_power.frames.corrector.correcting import has_theme_by_convention, is_doubtful
from spacy_power.frames.corrector.features import read_choices
from spacy_power.frames.corrector.network import ROLES, Network, count_features
from spacy_power.frames.phrases import referents
from spacy_power.frames.tree import Tree, Word
from spacy_power.frames.verbs import roles_by_rule
from spacy_power.training.frames.labels import Labels

_WIDTH = 64
_RAREST_FEATURE = 8
_EPOCHS = 12
_BATCH = 64
_LEARNING_RATE = 4e-3
_WEIGHT_DECAY = 0.2
_DROPOUT = 0.3
_FEATURE_DROPOUT = 0.15
# Where the treebanks are silent the rules' answer stands in. Else the network would never see an unstated agent.
_WEIGHT_OF_RULES = 0.3
_IMPOSSIBLE = -1e4


class Example(NamedTuple):
    """One verb.

    Attributes:
        features: For each candidate.
        right: (n_candidates, len(ROLES)) whether the candidate fills the role.
        weights: For each role, how much it counts.
    """

    features: list[list[str]]
    right: NDArray[np.bool_]
    weights: list[float]


def examples_of(tree: Tree, labels: Labels) -> Iterator[Example]:
    """Yield the verbs of a parsed text that have a label."""
    found = roles_by_rule(tree)
    verbs = [verb for verb in found if is_doubtful(tree, verb, found[verb])]
    choices = read_choices(tree, found, verbs)
    pairs = zip(choices.pair_features, choices.word_rows, strict=True)
    at = {word.start: word for word in tree.words}
    for verb, candidates, shared in zip(verbs, choices.candidates, choices.verb_features, strict=True):
        features = [own + choices.word_features[row] + shared for _, (own, row) in zip(candidates, pairs, strict=False)]
        theme = None if has_theme_by_convention(verb, found[verb]) else labels.get((verb.start, "theme"))
        right, weights = [], []
        for offsets, by_rule in ((labels.get((verb.start, "agent")), found[verb].agents), (theme, found[verb].themes)):
            gold = set(by_rule) if offsets is None else {at[offset] for offset in offsets if offset in at}
            right.append(_right(candidates, gold))
            weights.append(_WEIGHT_OF_RULES if offsets is None else 1.0)
        yield Example(features, np.array(right).T, weights)


def _right(candidates: list[Word | None], gold: set[Word]) -> list[bool]:
    gold |= {whole for word in gold for whole in referents(word)}
    # If no candidate is right, the best answer is none.
    return [word in gold if word else gold.isdisjoint(candidates) for word in candidates]


def fit(examples: Sequence[Example], seed: int = 0) -> Network:
    """Train a network to put its probability on the right candidates."""
    torch.manual_seed(seed)
    counts = Counter(name for example in examples for name in {name for row in example.features for name in row})
    names = ["", *sorted(name for name, count in counts.items() if count >= _RAREST_FEATURE)]
    vocabulary = {name: number for number, name in enumerate(names)}
    matrix = count_features([row for example in examples for row in example.features], vocabulary)
    right = torch.from_numpy(np.concatenate([example.right for example in examples]))
    role_weights = torch.tensor([example.weights for example in examples])
    sizes = np.array([len(example.features) for example in examples])
    rows = np.split(np.arange(sizes.sum()), np.cumsum(sizes)[:-1])

    embed = nn.EmbeddingBag(len(names), _WIDTH, mode="sum", padding_idx=0, include_last_offset=True)
    nn.init.normal_(embed.weight[1:], std=0.02)
    hidden, output = nn.Linear(_WIDTH, _WIDTH), nn.Linear(_WIDTH, len(ROLES), bias=False)
    layers = nn.Sequential(nn.ReLU(), nn.Dropout(_DROPOUT), hidden, nn.ReLU(), output)
    optimizer = torch.optim.AdamW([embed.weight, *layers.parameters()], weight_decay=_WEIGHT_DECAY, fused=True)
    batches = [batch for _ in range(_EPOCHS) for batch in torch.randperm(len(examples)).split(_BATCH)]
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, _LEARNING_RATE, total_steps=len(batches), pct_start=0.1)
    for batch in batches:
        chosen = np.concatenate([rows[i] for i in batch.tolist()])
        part = matrix[chosen]
        kept = (torch.rand(part.nnz) > _FEATURE_DROPOUT) / (1 - _FEATURE_DROPOUT)
        logits = layers(embed(torch.from_numpy(part.indices), torch.from_numpy(part.indptr), kept))
        optimizer.zero_grad()
        losses = _losses(logits, right[chosen], torch.from_numpy(sizes[batch.numpy()]))
        (losses * role_weights[batch]).mean().backward()
        optimizer.step()
        schedule.step()
    weights = (embed.weight, hidden.weight.T, hidden.bias, output.weight.T)
    return Network(vocabulary, *(weight.detach().numpy() for weight in weights))


def _losses(logits: Tensor, right: Tensor, sizes: Tensor) -> Tensor:
    """The negative log of the probability that a verb's right candidates have together."""
    present = torch.arange(int(sizes.max())) < sizes[:, None]

    def total(values: Tensor) -> Tensor:
        padded = torch.full((*present.shape, len(ROLES)), _IMPOSSIBLE).index_put((present,), values)
        return padded.logsumexp(dim=1)

    return total(logits) - total(logits.masked_fill(~right, _IMPOSSIBLE))
