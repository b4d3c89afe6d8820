"""The training loop that both models share."""

import logging
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch

from spacy_power.training.context.records import N_KEPT, TARGETS, Item

logger = logging.getLogger(__name__)

_RELATED_WEIGHT = 0.3
_WARM_UP = 0.06


class Targets:
    """The items' targets and weights as tensors. An unknown target weighs nothing."""

    def __init__(self, items: Sequence[Item], device: torch.device) -> None:
        values = torch.tensor([[item.targets.get(name, np.nan) for name in TARGETS] for item in items])
        weights = torch.tensor([item.weight for item in items])[:, None] * ~values.isnan()
        weights[:, N_KEPT:] *= _RELATED_WEIGHT
        self.values, self.weights = values.nan_to_num().float().to(device), weights.float().to(device)

    def loss(self, predicted: torch.Tensor, rows: torch.Tensor) -> torch.Tensor:
        """Return the weighted squared error on some of the items."""
        width = predicted.shape[1]
        errors = (predicted.float() - self.values[rows, :width]) ** 2
        return (errors * self.weights[rows, :width]).sum() / len(rows)


def fit(
    network: torch.nn.Module, groups: list[dict[str, Any]], batches: Sequence[Any], loss: Callable[[Any], torch.Tensor]
) -> None:
    """Take one step of AdamW for each batch, at a rate that rises and then falls to nothing.

    Args:
        network: What is trained. It is left in evaluation mode.
        groups: Its parameters, with their learning rates.
        batches: Of all the epochs.
        loss: Gives a batch's loss.
    """
    optimizer = torch.optim.AdamW(groups, fused=True)
    n_steps = len(batches)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (_WARM_UP * n_steps), 1 - step / n_steps)
    )
    trained = [parameter for group in optimizer.param_groups for parameter in group["params"]]
    network.train()
    for batch in batches:
        loss(batch).backward()
        torch.nn.utils.clip_grad_norm_(trained, 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
    network.eval()


def report(name: str, predicted: np.ndarray, items: Sequence[Item]) -> None:
    """Log how closely predictions follow the items' labels."""
    figures = []
    for column, target in enumerate(TARGETS[:N_KEPT]):
        labels = np.array([item.targets.get(target, np.nan) for item in items])
        known = ~np.isnan(labels)
        if known.sum() > 1:
            figures.append(f"{target} {100 * np.corrcoef(predicted[known, column], labels[known])[0, 1]:.1f}")
    logger.info("%s: correlation with %d held-out labels: %s", name, len(items), ", ".join(figures))
