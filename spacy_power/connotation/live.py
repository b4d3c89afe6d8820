"""Run a trained head itself, where its table is not enough."""

from collections.abc import Sequence

import numpy as np

from spacy_power.connotation.encoders import Encoders
from spacy_power.connotation.head import WEIGHTS, Head
from spacy_power.connotation.network import build_network, decide, load_weights
from spacy_power.connotation.scores import PredicateScore, Use
from spacy_power.connotation.views import View, side_by_side
from spacy_power.errors import PowerError

_CACHED_USES = 20_000
_BATCH = 512
_CHECKED_ROWS = 8
_TOLERANCE = 0.025


class LiveHead:
    """A head with its encoders, which load when they are first needed.

    Args:
        head: The trained head.
        encoders: Where its encoders come from.
    """

    def __init__(self, head: Head, encoders: Encoders) -> None:
        self.head = head
        self.views = [View.from_dict(view) for view in head.meta["views"]]
        self.encoders = encoders
        self.network = load_weights(build_network(**head.meta["network"]), head.files[WEIGHTS])
        self._uses: dict[Use, PredicateScore] = {}

    def check_encoders(self) -> None:
        """Refuse local encoders that do not reproduce some rows of the table, as their scores would be noise."""
        sample = list(self.head.rows)[:: max(1, len(self.head.rows) // _CHECKED_ROWS)]
        states = [view.of_predicates(self.encoders, sample) for view in self.views]
        fits = side_by_side(states).shape[1:] == self.network.get_ref("basis").get_param("mean").shape
        if not fits or not all(map(self._is_as_compiled, self._score(sample, states))):
            raise PowerError(
                f"The encoders in {self.encoders.folder!r} are not those that the head was trained on. "
                f"Save each of these there, in a folder of its name: {', '.join(self.head.meta['encoders'])}."
            )

    def _is_as_compiled(self, score: PredicateScore) -> bool:
        compiled = self.head.look_up(score.predicate).confidence
        return all(abs(chance - compiled[name]) <= _TOLERANCE for name, chance in score.confidence.items())

    def score_predicates(self, predicates: Sequence[str]) -> list[PredicateScore]:
        """Score predicates between names, as they were when the table was compiled."""
        scores = []
        for start in range(0, len(predicates), _BATCH):
            batch = predicates[start : start + _BATCH]
            scores += self._score(batch, [view.of_predicates(self.encoders, batch) for view in self.views])
        return scores

    def score_uses(self, uses: Sequence[Use]) -> list[PredicateScore]:
        """Score predicates in their sentences, between their own arguments."""
        if len(self._uses) > _CACHED_USES:
            self._uses.clear()
        new = [use for use in dict.fromkeys(uses) if use not in self._uses]
        for start in range(0, len(new), _BATCH):
            batch = new[start : start + _BATCH]
            states = [view.of_uses(self.encoders, batch) for view in self.views]
            self._uses.update(zip(batch, self._score([use.predicate for use in batch], states), strict=True))
        return [self._uses[use] for use in uses]

    def _score(self, predicates: Sequence[str], states: list[np.ndarray]) -> list[PredicateScore]:
        rows = decide(self.network, side_by_side(states))
        return [
            self.head.to_score(predicate, row, self.head.look_up(predicate).source or "predicted")
            for predicate, row in zip(predicates, rows, strict=True)
        ]
