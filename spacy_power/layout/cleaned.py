"""A text that remembers where each of its characters came from."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

Stretch = tuple[int, int]


@dataclass(frozen=True)
class Cleaned:
    """A text, and for each of its characters the stretch of the original that it stands for."""

    text: str
    starts: np.ndarray
    ends: np.ndarray

    @classmethod
    def unchanged(cls, text: str) -> Cleaned:
        """Map a text onto itself."""
        positions = np.arange(len(text) + 1, dtype=np.int32)
        return cls(text, positions[:-1], positions[1:])

    def locate(self, start: int, end: int) -> Stretch:
        """Return the original's offsets for a stretch of the cleaned text that is not empty."""
        return int(self.starts[start]), int(self.ends[end - 1])

    def find(self, offset: int) -> int:
        """Return where the original's text from this offset on begins in the cleaned text."""
        return int(self.starts.searchsorted(np.int32(offset)))  # Any other type would have the array copied.

    def sub(self, pattern: re.Pattern[str], replacement: str | Callable[[re.Match[str]], str]) -> Cleaned:
        """Replace every match, as `re.sub` does."""
        matches = pattern.finditer(self.text)
        return self.edit((*m.span(), replacement if isinstance(replacement, str) else replacement(m)) for m in matches)

    def without(self, stretches: Iterable[Stretch]) -> Cleaned:
        """Drop some stretches, which are in order and apart."""
        return self.edit((start, end, "") for start, end in stretches)

    def edit(self, edits: Iterable[tuple[int, int, str]]) -> Cleaned:
        """Give some stretches, which are in order and apart, another text."""
        texts, starts, ends = [], [], []
        done = 0
        for start, end, new in edits:
            if new != self.text[start:end]:
                texts += [self.text[done:start], new]
                # What is put between two characters stands for the first of them.
                first = start - (start == end)
                starts += [self.starts[done:start], self.starts[first : first + 1].repeat(len(new))]
                ends += [self.ends[done:start], self.ends[end - 1 : end].repeat(len(new))]
                done = end
        if not texts:
            return self
        return Cleaned(
            "".join(texts) + self.text[done:],
            np.concatenate([*starts, self.starts[done:]]),
            np.concatenate([*ends, self.ends[done:]]),
        )
