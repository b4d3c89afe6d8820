"""Calibrate the head on verbs that it has not seen, without training it again for each.

The readout is the smallest linear map that fits its targets, so what it would predict for a verb that was left
out of training has a closed form. Those predictions are the inner folds: one fold for each base verb.
"""

from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from thinc.api import Model

from spacy_power.connotation.network import LABELS

_JITTER = 1e-3
_FREE_INTERCEPT = 1e3
_INVERSE_PENALTY = 3.0
_IMPOSSIBLE = -30.0


def prepare(network: Model, states: np.ndarray, truth: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Fit the basis and the calibration, and return the held-out outputs. The readout is left to be trained.

    Args:
        network: From `build_network`.
        states: Shaped (rows, width).
        truth: One-hot classes, shaped (rows, tasks, classes), NaN where a row has no label in a task.
        groups: A key for each row. Rows that share one are left out together.
    """
    network.initialize(X=states, Y=truth.reshape(len(states), -1))
    outputs = held_out_outputs(network.get_ref("basis").predict(states), truth - np.nanmean(truth, axis=0), groups)
    calibrate(network.get_ref("calibration"), outputs, truth)
    return outputs


def held_out_outputs(features: np.ndarray, targets: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Return the readout's output for each row, had the rows of its group been left out of training.

    Args:
        features: The basis, shaped (rows, features).
        targets: Shaped (rows, tasks, classes), NaN where a row has no label in a task.
        groups: A key for each row.
    """
    # Training without a group would centre the features and the targets anew. A free intercept and the others'
    # mean stand in for that; without them each output would lean away from its own label.
    gram = (features @ features.T).astype(np.float64) + _FREE_INTERCEPT
    outputs = np.empty_like(targets)
    _, numbers = np.unique(groups, return_inverse=True)
    for task in range(targets.shape[1]):
        known = ~np.isnan(targets[:, task, 0])
        wanted, kernel, known_numbers = targets[known, task], gram.compress(known, axis=1), numbers[known]
        inverse = np.linalg.inv(kernel[known] + _JITTER * np.eye(len(wanted)))
        dual, total = inverse @ wanted, wanted.sum(axis=0)
        for group in range(numbers.max() + 1):
            rows, left_out = np.flatnonzero(numbers == group), np.flatnonzero(known_numbers == group)
            block = inverse[left_out]
            predicted = kernel[rows] @ (dual - block.T @ np.linalg.solve(block[:, left_out], dual[left_out]))
            outputs[rows, task] = predicted - (total - wanted[left_out].sum(axis=0)) / (len(wanted) - len(left_out))
    return outputs.reshape(len(features), -1)


def calibrate(layer: Model, outputs: np.ndarray, truth: np.ndarray) -> None:
    """Fit each task's probabilities to the held-out outputs of all tasks, so that agency informs power.

    Args:
        layer: The network's calibration layer.
        outputs: From `held_out_outputs`.
        truth: One-hot classes, shaped (rows, tasks, classes), NaN where a row has no label in a task.
    """
    n_tasks = truth.shape[1]
    weights = np.zeros((outputs.shape[1], n_tasks, len(LABELS)), dtype=np.float32)
    biases = np.full((n_tasks, len(LABELS)), _IMPOSSIBLE, dtype=np.float32)
    for task in range(n_tasks):
        known = ~np.isnan(truth[:, task, 0])
        fit = LogisticRegression(C=_INVERSE_PENALTY, max_iter=500).fit(outputs[known], truth[known, task].argmax(1))
        # With two classes, scikit-learn gives the logit of the second against the first.
        modelled = fit.classes_[-len(fit.intercept_) :]
        biases[task, fit.classes_] = 0
        biases[task, modelled] = fit.intercept_
        weights[:, task, modelled] = fit.coef_.T
    priors = np.nanmean(truth, axis=0)
    fitted: dict[str, Any] = {
        "W": weights.reshape(len(weights), -1),
        "b": biases.ravel(),
        "priors": np.where(priors > 0, priors, 1).astype(np.float32),
    }
    for name, value in fitted.items():
        layer.set_param(name, value)
