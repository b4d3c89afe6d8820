"""Read a document, window by window."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.special import expit, softmax

from spacy_power.network.encoder import load_encoder
from spacy_power.network.weights import Weights
from spacy_power.reader.blinding import blind, layout
from spacy_power.reader.heads import HEADS, ROLES
from spacy_power.reader.windows import Window, Word, windows

LONGEST_PHRASE = 14
# A trigger or a mention is the word that most probably is one, of whatever sort.
_LIKELY = 0.5
_POSSIBLE = 0.12


@dataclass
class Reading:
    """What the reader says of a document's words, which are known by their positions.

    Attributes:
        tags: For each head, every word's probabilities of its classes.
        participants: For each trigger, the role of each word that takes part.
        guesses: The same for the mentions that only may take part, the likeliest first.
        firsts: For the last word of each mention or participant, its first.
    """

    tags: dict[str, np.ndarray]
    participants: dict[int, dict[int, str]] = field(default_factory=dict)
    guesses: dict[int, dict[int, str]] = field(default_factory=dict)
    firsts: dict[int, int] = field(default_factory=dict)
    _pairs: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int64))
    _odds: np.ndarray = field(default_factory=lambda: np.zeros(0, np.float32))

    def tag(self, name: str, i: int) -> str:
        """Return a word's likeliest class. Of a trigger or a mention, that is never the class of other words."""
        classes = HEADS.tags[name]
        skipped = not classes[0]
        return classes[skipped + int(self.tags[name][i, skipped:].argmax())]

    def same(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Return the log odds that mentions with these last words are one entity, or NaN if no window held both."""
        keys = np.maximum(first, second) << 32 | np.minimum(first, second)
        places = self._pairs.searchsorted(keys)
        return np.where(self._pairs[places] == keys, self._odds[places], np.nan)

    def pairs(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the later word, the earlier word and the log odds of every pair that `same` knows."""
        return self._pairs[:-1] >> 32, self._pairs[:-1] & (2**32 - 1), self._odds[:-1]


def read(words: Sequence[Word], weights: Weights) -> Reading:
    """Read a document's words. The result depends on nothing else."""
    encoder, flags = load_encoder(weights), layout(words)
    reading = Reading({name: np.zeros((len(words), len(each)), np.float32) for name, each in HEADS.tags.items()})
    pairs, cut = [], list(windows(words))
    shown = (blind([word.text for word in words[start:end]], flags[start:end]) for start, _, end in cut)
    for window, (_, vectors) in zip(cut, encoder.read_all(shown), strict=True):
        part = slice(window.start, window.end)
        paragraphs = np.array([word.paragraph for word in words[part]])
        pairs.append(_read_window(reading, window, vectors, paragraphs))
    pairs.append((np.array([np.iinfo(np.int64).max]), np.zeros(1, np.float32)))  # So that every search ends on a pair.
    reading._pairs, reading._odds = map(np.concatenate, zip(*pairs, strict=True))
    return reading


def _read_window(
    reading: Reading, window: Window, vectors: np.ndarray, paragraphs: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    start, fresh, end = window
    for name, table in reading.tags.items():
        table[fresh:end] = softmax(HEADS.tag(name, vectors[fresh - start :]), axis=1)
    places = np.arange(end - start)
    is_mention = reading.tags["form"][start:end, 0] < _LIKELY

    triggers = places[fresh - start :][reading.tags["trigger"][fresh:end, 0] < _LIKELY]
    scores = np.stack([HEADS.pair(role, vectors, triggers) for role in ROLES])
    chances = expit(scores) * ((paragraphs[triggers, None] == paragraphs) & (triggers[:, None] != places))
    takes_part = chances.sum(0) > _LIKELY
    for row, trigger in enumerate((start + triggers).tolist()):
        roles, faint = chances[:, row].argmax(0), chances[:, row].max(0) * (is_mention & ~takes_part[row])
        reading.participants[trigger] = {start + i: ROLES[roles[i]] for i in np.flatnonzero(takes_part[row]).tolist()}
        possible = sorted(np.flatnonzero(faint > _POSSIBLE).tolist(), key=faint.item, reverse=True)
        reading.guesses[trigger] = {start + i: ROLES[roles[i]] for i in possible}

    lasts = np.flatnonzero(is_mention | takes_part.any(0))
    apart = lasts[:, None] - places
    may_begin = (apart >= 0) & (apart < LONGEST_PHRASE) & (paragraphs[lasts, None] == paragraphs)
    firsts = np.where(may_begin, HEADS.pair("first", vectors, lasts), -np.inf).argmax(1)
    for last, first in zip(lasts.tolist(), firsts.tolist(), strict=True):
        reading.firsts.setdefault(start + last, start + first)

    odds = HEADS.pair("same", vectors, lasts)[:, lasts]
    later, earlier = np.nonzero((lasts[:, None] > lasts) & (lasts[:, None] >= fresh - start))
    return (start + lasts[later]) << 32 | (start + lasts[earlier]), (odds[later, earlier] + odds[earlier, later]) / 2
