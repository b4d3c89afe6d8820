"""The paper's evaluation: its verbs, its splits, and F1 in single and group evaluation."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score
from sklearn.model_selection import train_test_split

from spacy_power.connotation.lexica import Lexicon
from spacy_power.connotation.spelling import lemma
from spacy_power.errors import PowerError

Gold = dict[str, int]


def read_gold(verbs: Path, lexicon: Lexicon, dimension: str = "power") -> Gold:
    """Give each verb of a list, one a line, the sign of its agent's score in a lexicon."""
    if not verbs.is_file():
        raise PowerError(f"There is no list of verbs {str(verbs)!r}. Give a file with one verb a line.")
    gold = {}
    for predicate in filter(None, map(str.strip, verbs.read_text(encoding="utf-8-sig").splitlines())):
        scores = lexicon.entries.get(lemma(predicate), {}).get(dimension)
        if scores is None or not scores.agent:
            raise PowerError(f"{lexicon.name} gives {predicate!r} no {dimension}, up or down. Take it out of {verbs}.")
        gold[lemma(predicate)] = 1 if scores.agent > 0 else -1
    return gold


def split(gold: Mapping[str, int], n_train: int, run: int, n_test: int | None = None) -> tuple[Gold, Gold]:
    """Draw stratified verbs to train on and to test. With `n_test`, a run tests the same verbs at every `n_train`."""
    n_test = n_test or len(gold) - n_train
    if min(n_train, n_test) < 2 or n_train + n_test > len(gold):
        raise PowerError(f"{len(gold)} verbs are too few to train on {n_train} and test. Train on fewer.")
    train, test = train_test_split(list(gold), test_size=n_test, stratify=list(gold.values()), random_state=run)
    if n_train < len(train):
        train, _ = train_test_split(
            train, train_size=n_train, stratify=[gold[verb] for verb in train], random_state=run
        )
    return {verb: gold[verb] for verb in train}, {verb: gold[verb] for verb in test}


def f1_scores(gold: Mapping[str, int], predicted: np.ndarray) -> dict[str, float]:
    """Score predictions of +1 and -1, shaped (verbs, templates), in percent.

    Single evaluation counts each template's prediction. Group evaluation takes a verb's worst one.
    """
    truth = np.array(list(gold.values()))
    worst = np.where((predicted == truth[:, None]).all(axis=1), truth, -truth)
    scores: dict[str, float] = {}
    for prefix, pair in (("", (truth.repeat(predicted.shape[1]), predicted.ravel())), ("group_", (truth, worst))):
        positive, negative = 100 * f1_score(*pair, labels=[1, -1], average=None, zero_division=0)
        scores |= {f"{prefix}f1+": positive, f"{prefix}f1-": negative, f"{prefix}macro_f1": (positive + negative) / 2}
    return {name: float(score) for name, score in scores.items()}


def random_baseline(test: Mapping[str, int], n_templates: int, run: int) -> np.ndarray:
    """Toss a coin for each verb and template."""
    return np.random.default_rng(run).choice([1, -1], size=(len(test), n_templates))


def majority_baseline(train: Mapping[str, int], test: Mapping[str, int], n_templates: int) -> np.ndarray:
    """Predict the commoner label of the training verbs."""
    return np.full((len(test), n_templates), 1 if sum(train.values()) >= 0 else -1)
