"""Measure the head: its fit, its accuracy and calibration on held-out verbs, and its reliance on names."""

import random
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from statistics import fmean, pstdev
from typing import Any

import numpy as np
from sklearn.metrics import f1_score
from thinc.api import Config

from spacy_power.connotation.encoders import Encoders
from spacy_power.connotation.head import Head, Prediction, Task
from spacy_power.connotation.lexica import Lexicon
from spacy_power.connotation.live import LiveHead
from spacy_power.connotation.network import LABELS
from spacy_power.connotation.probes import MEN, PROBE_1, PROBE_2, WOMEN
from spacy_power.connotation.scores import PredicateScore
from spacy_power.training.head.labels import MISSING, Labels
from spacy_power.training.head.train import model_settings, train
from spacy_power.training.probing.protocol import f1_scores, split

Figures = dict[str, Any]


def table_fit(head: Head, lexicon: Lexicon) -> Figures:
    """Return the percentage of the lexicon's labels that the table repeats. It says nothing of other verbs."""
    labels = Labels.from_lexicon(lexicon)
    scores = [head.look_up(predicate).scores for predicate in labels.predicates]
    return {
        task.name: _percent(
            [
                task.dimension in row and row[task.dimension][task.role == "theme"] == LABELS[known]
                for row, known in zip(scores, column, strict=True)
                if known != MISSING
            ]
        )
        for task, column in zip(labels.tasks, labels.classes.T, strict=True)
    }


def cross_validate(config: Config | Callable[[Labels], Config], labels: Labels, n_folds: int = 5) -> Figures:
    """Train on each fold's other verbs, calibration included, and score the pooled held-out predictions.

    Args:
        config: The head's config, or a function that chooses one from a fold's training verbs.
        labels: All the verbs.
        n_folds: How many folds to split them into.
    """
    predictions: list[list[Prediction]] = []
    tests = []
    for seen, unseen in labels.folds(n_folds):
        predictions += train(config(seen) if callable(config) else config, seen).predict(unseen.predicates)
        tests.append(unseen.classes)
    folds = np.repeat(range(n_folds), [len(test) for test in tests])
    outcomes, classes = np.array(predictions), np.vstack(tests)
    figures = {}
    for i, task in enumerate(labels.tasks):
        known = classes[:, i] != MISSING
        truth = np.array(LABELS)[classes[known, i]]
        figures[task.name] = _held_out(truth, outcomes[known, i, 0].astype(int), outcomes[known, i, 1], folds[known])
    return figures


def _held_out(truth: np.ndarray, predicted: np.ndarray, confidence: np.ndarray, folds: np.ndarray) -> Figures:
    right = truth == predicted
    classes = np.unique(truth)
    majority = np.full_like(truth, max(classes, key=lambda label: (truth == label).sum()))
    class_f1 = f1_score(truth, predicted, labels=classes, average=None)
    return {
        "verbs": len(truth),
        "macro_f1": macro_f1(truth, predicted),
        "macro_f1_by_fold": [macro_f1(truth[folds == k], predicted[folds == k]) for k in np.unique(folds)],
        "f1_by_class": {f"{label:+d}": round(100 * float(f1), 1) for label, f1 in zip(classes, class_f1, strict=True)},
        "majority_macro_f1": macro_f1(truth, majority),
        "accuracy": _percent(right),
        "majority_accuracy": _percent(truth == majority),
        "calibration_error": round(calibration_error(confidence, right), 3),
        "by_least_confidence": {
            least: {"kept": _percent(kept), "accuracy": _percent(right[kept])}
            for least in (0.5, 0.7, 0.9)
            if (kept := confidence >= least).any()
        },
    }


def calibration_error(confidence: np.ndarray, right: np.ndarray, n_bins: int = 10) -> float:
    """Return the expected calibration error, over bins of equal width."""
    bins = np.minimum((confidence * n_bins).astype(int), n_bins - 1)
    return float(np.abs(np.bincount(bins, weights=confidence - right)).sum() / len(confidence))


def paper_protocol(config: Config, gold: Mapping[str, int], n_train: int = 100, runs: int = 5) -> Figures:
    """Score the head's recipe as the paper scores its models, on the splits that `probe` uses.

    It sees only the power labels of a run's training verbs, and is trained once with each of the two probes.
    """
    second = deepcopy(config)
    for view in model_settings(second)["views"].values():
        view["template"] = PROBE_2 if view["template"] == PROBE_1 else view["template"]
    results = []
    for run in range(runs):
        seen, unseen = split(gold, n_train, run)
        classes = np.array([[LABELS.index(label)] for label in seen.values()])
        labels = Labels((Task("power", "relation"),), tuple(seen), classes)
        by_probe = [[row[0].label for row in train(each, labels).predict(list(unseen))] for each in (config, second)]
        results.append(f1_scores(unseen, np.array(by_probe).T))
    by_name = {name: [result[name] for result in results] for name in ("f1+", "f1-", "macro_f1", "group_macro_f1")}
    return {name: {"mean": round(fmean(each), 1), "sd": round(pstdev(each), 1)} for name, each in by_name.items()}


def name_swaps(head: Head, encoders: Encoders, n_predicates: int = 300) -> Figures:
    """Return the percentage of a sample of the table's labels that change when the head is run with other names.

    "same" changes no name, so it checks the live head against the table. "swapped" puts each man's name for the
    woman's that is listed with it, and back. "others" puts a name of the other gender that the head never saw.
    """
    predicates = random.Random(0).sample(list(head.rows), min(n_predicates, len(head.rows)))
    table = [head.look_up(predicate) for predicate in predicates]
    figures = {}
    shifted = WOMEN[1:] + WOMEN[:1] + MEN[1:] + MEN[:1]
    for name, others in (("same", MEN + WOMEN), ("swapped", WOMEN + MEN), ("others", shifted)):
        new = dict(zip(MEN + WOMEN, others, strict=True))
        live = LiveHead(head, encoders)
        live.views = [
            replace(view, pairs=tuple((new.get(agent, agent), new.get(theme, theme)) for agent, theme in view.pairs))
            for view in live.views
        ]
        figures[name] = disagreement(table, live.score_predicates(predicates), head.dimensions)
    return figures


def disagreement(first: Sequence[PredicateScore], second: Sequence[PredicateScore], names: Sequence[str]) -> Figures:
    """Return, for each dimension, the percentage of predicates that two lists score differently."""
    pairs = list(zip(first, second, strict=True))
    return {name: _percent([a.scores[name] != b.scores[name] for a, b in pairs]) for name in names}


def macro_f1(truth: np.ndarray, predicted: np.ndarray) -> float:
    """Return the mean F1 of the classes that occur, in percent."""
    return round(100 * float(f1_score(truth, predicted, labels=np.unique(truth), average="macro")), 1)


def _percent(flags: Sequence[bool] | np.ndarray) -> float:
    return round(100 * float(np.mean(flags)), 1)
