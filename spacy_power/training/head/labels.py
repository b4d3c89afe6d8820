"""A lexicon as three-way classes to train on."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold

from spacy_power.connotation.head import Task
from spacy_power.connotation.lexica import Lexicon
from spacy_power.connotation.spelling import spelling_key
from spacy_power.errors import PowerError

MISSING = -1
# Rashkin et al.'s cut-off between a neutral rating and a polar one.
_NEUTRAL_WITHIN = 0.25
_FEWEST_VERBS = 10


@dataclass(frozen=True)
class Labels:
    """The class of each predicate in each task.

    Attributes:
        tasks: The columns.
        predicates: The rows.
        classes: Indices into `network.LABELS`, or MISSING, shaped (predicates, tasks).
    """

    tasks: tuple[Task, ...]
    predicates: tuple[str, ...]
    classes: np.ndarray

    @classmethod
    def from_lexicon(cls, lexicon: Lexicon) -> "Labels":
        """Cut a lexicon's scores into classes, and refuse a lexicon that nothing can be learnt from."""
        predicates = tuple(sorted(lexicon.entries))
        columns: dict[Task, np.ndarray] = {}
        for dimension in lexicon.dimensions:
            pairs = [lexicon.entries[predicate].get(dimension, (None, None)) for predicate in predicates]
            agent, theme = np.array(pairs, dtype=float).T
            if np.array_equal(agent, -theme, equal_nan=True):
                columns[Task(dimension, "relation")] = _classes(agent)
                continue
            for task, scores in ((Task(dimension, "agent"), agent), (Task(dimension, "theme"), theme)):
                if not np.isnan(scores).all():
                    columns[task] = _classes(scores)
        for task, classes in columns.items():
            known = classes[classes != MISSING]
            if len(known) < _FEWEST_VERBS or len(set(known)) < 2:
                raise PowerError(
                    f"{lexicon.name} labels {len(known)} verbs for {task.name!r}, in {len(set(known))} classes. "
                    f"Training needs {_FEWEST_VERBS} verbs and two classes (numbers are cut at ±{_NEUTRAL_WITHIN})."
                )
        return cls(tuple(columns), predicates, np.column_stack(list(columns.values())))

    def take(self, rows: Sequence[int] | np.ndarray) -> "Labels":
        """Return some of the rows."""
        return Labels(self.tasks, tuple(self.predicates[row] for row in rows), self.classes[rows])

    def joined(self, other: "Labels") -> "Labels":
        """Add another lexicon's tasks, for the predicates that are here."""
        rows = dict(zip(other.predicates, other.classes, strict=True))
        added = [rows.get(predicate, [MISSING] * len(other.tasks)) for predicate in self.predicates]
        return Labels(self.tasks + other.tasks, self.predicates, np.hstack([self.classes, added]))

    def folds(self, n_folds: int) -> Iterator[tuple["Labels", "Labels"]]:
        """Yield verbs to train on and verbs to test, stratified by the first task and split by base verb."""
        splitter = StratifiedGroupKFold(n_folds, shuffle=True, random_state=0)
        with warnings.catch_warnings():
            # The few verbs that lack the first task's label need not be in every fold.
            warnings.filterwarnings("ignore", "The least populated class")
            splits = list(splitter.split(self.classes, self.classes[:, 0], base_verbs(self.predicates)))
        for train, test in splits:
            yield self.take(train), self.take(test)


def base_verbs(predicates: Sequence[str]) -> np.ndarray:
    """Return one key for "appeal" and "appeal to", which must not be on both sides of a split."""
    return np.array([spelling_key(predicate).split()[0] for predicate in predicates])


def _classes(scores: np.ndarray) -> np.ndarray:
    return np.where(np.isnan(scores), MISSING, 1 + (scores > _NEUTRAL_WITHIN) - (scores < -_NEUTRAL_WITHIN))
