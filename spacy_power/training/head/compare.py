"""Compare variants of a head on inner folds, and score the choice among them on outer folds that it never saw."""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from typing import Any

import numpy as np
from thinc.api import Config

from spacy_power.connotation.encoders import Encoders
from spacy_power.connotation.network import LABELS, build_network, choose
from spacy_power.connotation.views import View, side_by_side
from spacy_power.training.head.calibration import prepare
from spacy_power.training.head.evaluate import Figures, cross_validate, macro_f1
from spacy_power.training.head.labels import MISSING, Labels, base_verbs
from spacy_power.training.head.train import model_settings


def compare(
    config: Config, labels: Labels, encoders: Encoders, other: Labels | None = None, n_folds: int = 5
) -> Figures:
    """Return each variant's macro F1 on inner folds, each outer fold's choice, and the outer score of those choices.

    Args:
        config: The head to vary.
        labels: What it learns.
        encoders: Where its states come from.
        other: Another lexicon, to try learning its tasks too.
        n_folds: How many outer folds. Within one, each base verb is an inner fold.
    """
    candidates = dict(variants(config))
    views = {name: View.from_dict(view) for name, view in model_settings(config)["views"].items()}
    by_fold: list[dict[str, list[float]]] = []
    chosen: list[str] = []

    def best(seen: Labels) -> Config:
        states = {name: view.of_predicates(encoders, seen.predicates) for name, view in views.items()}
        scores = {}
        for name, variant in candidates.items():
            settings = model_settings(variant)
            scores[name] = inner_f1(
                side_by_side([states[view] for view in settings["views"]]), seen, settings["network"]
            )
        chosen.append(max(scores, key=lambda name: sum(scores[name])))
        by_fold.append(scores | dict(_contrasts(views, states, seen, model_settings(config)["network"], other)))
        return candidates[chosen[-1]]

    outer = cross_validate(best, labels, n_folds)
    names = [task.name for task in labels.tasks]
    means = {name: np.mean([fold[name] for fold in by_fold], axis=0).round(1).tolist() for name in by_fold[0]}
    inner = {name: dict(zip(names, scores, strict=True)) for name, scores in means.items()}
    figures = {"inner_macro_f1": inner, "chosen": chosen, "outer": outer}
    if other:
        # The calibration is fitted to the inner folds, so more tasks, which give it more inputs, flatter their score.
        together = cross_validate(config, labels.joined(other), n_folds)
        figures["outer_macro_f1_with_other_tasks"] = {name: together[name]["macro_f1"] for name in names}
    return figures


def variants(config: Config) -> Iterator[tuple[str, Config]]:
    """Yield the config, then each view alone, each view left out, and the extremes of class weighting."""
    settings = model_settings(config)
    views, network = settings["views"], settings["network"]
    changes: dict[str, dict[str, Any]] = {"as configured": {}}
    if len(views) > 1:
        changes |= {f"only {name}": {"views": {name: view}} for name, view in views.items()}
    if len(views) > 2:
        changes |= {f"without {name}": {"views": {key: views[key] for key in views if key != name}} for name in views}
    changes |= {f"balance {balance}": {"network": {**network, "balance": balance}} for balance in (0, 1)}
    for name, change in changes.items():
        variant = deepcopy(config)
        model_settings(variant).update(change)
        yield name, variant


def inner_f1(states: np.ndarray, labels: Labels, settings: Mapping[str, Any]) -> list[float]:
    """Return each task's macro F1 when each base verb in turn is left out of the readout's training."""
    known = labels.classes != MISSING
    truth = np.where(known[..., None], np.eye(len(LABELS))[labels.classes], np.nan).astype(np.float32)
    network = build_network(**settings)
    predicted = np.array(choose(network, prepare(network, states, truth, base_verbs(labels.predicates))))[..., 0]
    wanted = np.array(LABELS)[labels.classes]
    return [macro_f1(wanted[rows, task], predicted[rows, task]) for task, rows in enumerate(known.T)]


def _contrasts(
    views: Mapping[str, View],
    states: Mapping[str, np.ndarray],
    labels: Labels,
    settings: Mapping[str, Any],
    other: Labels | None,
) -> Iterator[tuple[str, list[float]]]:
    """Score designs that are reported but never chosen: one position of a masked probe, and fewer or more tasks."""
    for name, view in views.items():
        for i, position in enumerate(view.positions if "mask" in view.positions else ()):
            yield f"only {name}, at {position}", inner_f1(states[name][:, i], labels, settings)
    whole = side_by_side(list(states.values()))
    apart = (Labels((task,), labels.predicates, labels.classes[:, [i]]) for i, task in enumerate(labels.tasks))
    yield "each task alone", [inner_f1(whole, each, settings)[0] for each in apart]
    if other:
        yield "with the other lexicon's tasks", inner_f1(whole, labels.joined(other), settings)[: len(labels.tasks)]
