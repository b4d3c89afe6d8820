"""Weigh all the turns of a dialogue together, as a chain of (speaker, hearer) pairs.

It uses only what NumPy and PyTorch have in common, so that training and prediction are the same code.
"""

from __future__ import annotations

from types import ModuleType
from typing import Any

Array = Any  # of NumPy or of PyTorch

# How a turn's speaker and hearer can follow from those of the turn before.
MOVES = (
    "both_stay",
    "they_swap",
    "speaker_turns_to_another",
    "another_speaks_to_hearer",
    "hearer_speaks_to_another",
    "another_speaks_to_speaker",
    "both_are_new",
)
# Read backwards, two of the moves change places.
_REVERSED = [0, 1, 2, 3, 5, 4, 6]
_FLOOR = 1e-12


def pair_probabilities(xp: ModuleType, pairs: Array, moves: Array, candidates: Array) -> Array:
    """Return the probability of each speaker and hearer in each turn, by the forward-backward algorithm.

    Args:
        xp: `numpy` or `torch`.
        pairs: The weight of each pair by itself, shaped (turn, dialogue, speaker, hearer).
        moves: The weight of each move into a turn, shaped (turn, dialogue, move).
        candidates: Who each candidate is, shaped (turn, dialogue, candidate).
    """
    same = xp.asarray(candidates[1:, :, :, None] == candidates[:-1, :, None, :], dtype=pairs.dtype)
    forward, backward = [pairs[0]], [xp.ones_like(pairs[0])]
    weights, reversed_moves = list(pairs), moves[..., _REVERSED]
    for weight, move, match in zip(weights[1:], moves[1:], same, strict=True):
        forward.append(weight * _step(forward[-1], move, match))
    for weight, move, match in reversed(list(zip(weights[1:], reversed_moves[1:], same, strict=True))):
        backward.append(_step(weight * backward[-1], move, match.swapaxes(-1, -2)))
    return _normalized(xp.stack(forward) * xp.stack(backward[::-1]))


def _normalized(pairs: Array) -> Array:
    return pairs / pairs.sum((-1, -2))[..., None, None]


def _step(previous: Array, move: Array, same: Array) -> Array:
    """Carry one turn's pairs over to the next turn's candidates, in time that is square in their number."""
    previous = _normalized(previous)
    stayed = same @ previous @ same.swapaxes(-1, -2)
    swapped = stayed.swapaxes(-1, -2)
    spoke, heard = same @ previous.sum(-1)[..., None], same @ previous.sum(-2)[..., None]
    shares = (
        stayed,
        swapped,
        spoke - stayed,
        heard.swapaxes(-1, -2) - stayed,
        heard - swapped,
        spoke.swapaxes(-1, -2) - swapped,
    )
    *weights, otherwise = move.T[..., None, None]
    carried = otherwise + sum((weight - otherwise) * share for weight, share in zip(weights, shares, strict=True))
    return carried.clip(_FLOOR, None)
