"""A pretrained encoder with two layers on top, in torch, and how far its output is from a sample's labels."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel

from spacy_power.network.heads import Heads
from spacy_power.network.pieces import N_FLAGS, Pieces
from spacy_power.training.network.samples import Sample

# The new layers are stored this many times too small, and so learn this many times as fast as the encoder.
GAIN = 8


class WordNetwork(nn.Module):
    """Gives each word a vector of `config.n_outputs` numbers. The word pieces' embeddings never change."""

    def __init__(self, encoder: Any) -> None:
        super().__init__()
        self.encoder, self.config = encoder, encoder.config
        width = self.config.hidden_size
        encoder.pooler = None
        encoder.embeddings.word_embeddings.requires_grad_(False)
        self.flags = nn.Parameter(torch.zeros(N_FLAGS, width))
        self.inner, self.outer = nn.Linear(width, width), nn.Linear(width, self.config.n_outputs)
        for weight in (*self.inner.parameters(), *self.outer.parameters()):
            weight.data /= GAIN

    @classmethod
    def from_config(cls, config: Any) -> WordNetwork:
        """Return an untrained network, as spacy-transformers needs to load a saved one."""
        return cls(AutoModel.from_config(config))

    def forward(self, batch: Sequence[Pieces]) -> torch.Tensor:
        """Return the vectors of all the words of a batch, one after another."""
        device = self.flags.device
        ids, flags = (
            pad_sequence([torch.from_numpy(each[part]) for each in batch], True).to(device) for part in (0, 1)
        )
        lengths = torch.tensor([len(each.ids) for each in batch], device=device)
        bits = (flags[..., None] >> torch.arange(N_FLAGS, device=device)) & 1
        embedded = self.encoder.embeddings.word_embeddings(ids) + (bits[..., None] * self.flags).sum(2)
        mask = torch.arange(ids.shape[1], device=device) < lengths[:, None]
        states = self.encoder(inputs_embeds=embedded, attention_mask=mask).last_hidden_state
        rows = np.repeat(np.arange(len(batch)), [len(each.firsts) for each in batch])
        words = states[rows, np.concatenate([each.firsts for each in batch])]
        return (self.outer(functional.gelu(self.inner(words) * GAIN)) * GAIN).float()


def loss_of(heads: Heads, vectors: torch.Tensor, sample: Sample) -> torch.Tensor:
    """Return the sum of the losses of all that is known of one sample."""
    loss = vectors.sum() * 0
    for name, rows in sample.tags.items():
        logs = heads.tag(name, vectors).log_softmax(1)
        truth = torch.from_numpy(rows.astype(np.float32))
        # Where several classes are allowed, the network may choose among them.
        chosen = (logs.detach() + truth.clamp(1e-30).log()).softmax(1)
        loss = loss - (torch.where(truth.sum(1, keepdim=True) > 1.5, chosen, truth) * logs).sum()
    for name in sample.links:
        table = sample.targets(name)
        if len(rows := np.flatnonzero(~np.isnan(table).all(1))):
            truth = torch.from_numpy(table[rows])
            known = ~truth.isnan()
            measure = functional.mse_loss if heads.regress else functional.binary_cross_entropy_with_logits
            losses = measure(heads.pair(name, vectors, rows), truth.nan_to_num(), reduction="none") * known
            # A mention with many others of its entity would otherwise outweigh all else.
            loss = loss + (losses.sum(1) / (1 if heads.regress else truth.nansum(1).clamp(1).sqrt())).sum()
    return loss
