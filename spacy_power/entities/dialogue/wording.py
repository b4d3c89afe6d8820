"""Measure how well a turn's words fit what each candidate says, and is told, in the turns that have tags."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from spacy_power.entities.dialogue.candidates import NOBODY, Ints
from spacy_power.entities.dialogue.turn_features import shifted
from spacy_power.entities.dialogue.turns import Turn
from spacy_power.entities.mentions.mention import ParsedDocument

# Each person is taken to have said this many words just as everyone does, so that a few turns prove little.
_PRIOR_WORDS = 1000


def wording_fit(
    document: ParsedDocument, turns: list[Turn], tagged: Ints, candidates: Ints
) -> Iterator[tuple[str, NDArray]]:
    """Yield naive Bayes log odds, from this document alone. `tagged` is the person in each turn's tag."""
    vocabulary: dict[str, int] = {}
    rows, columns, is_name = [], [], []
    for number, turn in enumerate(turns):
        quotes = (document.tree.quotes[quote] for quote in turn.quotes)
        said = {w.lower: w for quote in quotes for w in document.tree.words[quote.first + 1 : quote.last]}
        rows += [number] * len(said)
        columns += [vocabulary.setdefault(lower, len(vocabulary)) for lower in said]
        is_name += [word.pos == "PROPN" for word in said.values()]
    turn_of, word_of, names = np.array(rows, int), np.array(columns, int), np.array(is_name, bool)
    before, after = (shifted(tagged - NOBODY, offset) + NOBODY for offset in (-1, 1))
    addressed = np.where(before != NOBODY, before, after)
    for role, known in (("says", tagged), ("hears", np.where(addressed != tagged, addressed, NOBODY))):
        odds = _log_odds(turn_of, word_of, known, candidates)
        for sort, chosen in (("words", ~names), ("names", names)):
            total = np.zeros(candidates.shape)
            np.add.at(total, turn_of[chosen], odds[chosen])
            yield f"usually_{role}_these_{sort}", np.arcsinh(total)


def _log_odds(turn_of: Ints, word_of: Ints, known: Ints, candidates: Ints) -> NDArray:
    """Return the odds for each word of each turn and each candidate, leaving that turn's own evidence out."""
    person_of = known[turn_of]
    seen = person_of != NOBODY
    people = candidates[turn_of]
    if not seen.any():
        return np.zeros(people.shape)
    n_people, n_words = max(candidates.max(), known.max()) + 2, word_of.max() + 1
    people = np.where(people < 0, n_people - 1, people)
    counts = csr_array((np.ones(seen.sum()), (person_of[seen], word_of[seen])), shape=(n_people, n_words))
    own, lengths = people == person_of[:, None], np.bincount(turn_of)[turn_of]
    theirs = counts[people.ravel(), word_of.repeat(people.shape[1])].reshape(people.shape) - own
    their_total = counts.sum(axis=1)[people] - own * lengths[:, None]
    everyones = counts.sum(axis=0)[word_of] - seen
    usual = ((everyones + 1) / (seen.sum() - seen * lengths + n_words))[:, None]
    odds = np.log((theirs + _PRIOR_WORDS * usual) / (their_total + _PRIOR_WORDS) / usual)
    return odds * (everyones > 0)[:, None]
