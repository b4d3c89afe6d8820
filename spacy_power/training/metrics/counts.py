"""Precision, recall and F1 from counts."""

from __future__ import annotations

from typing import NamedTuple


class Counts(NamedTuple):
    """How many items were right, predicted and in the gold."""

    right: int = 0
    predicted: int = 0
    gold: int = 0

    def plus(self, right: int, predicted: int, gold: int) -> Counts:
        """Return these counts with more added."""
        return Counts(self.right + right, self.predicted + predicted, self.gold + gold)

    @property
    def f1(self) -> float:
        """F1 as a percentage."""
        return 200 * self.right / max(self.predicted + self.gold, 1)
