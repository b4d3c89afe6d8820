"""Learn a score from a few marked events, measure it on held-out documents, and give it to all the others."""

from __future__ import annotations

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from spacy_power.analysis.filtered import FilteredStudy
from spacy_power.analysis.own.scores import OwnScore, Table, checked_scores, read_scores
from spacy_power.analysis.own.vectors import COLUMNS, EventVectors
from spacy_power.analysis.validation.finding import marked_rows
from spacy_power.connotation.in_context.scorer import FILE, MODEL
from spacy_power.errors import PowerError
from spacy_power.files.user_sheets import read_sheet
from spacy_power.network.weights import Weights, bundled
from spacy_power.phrasing import counted

FEWEST_MARKS = 30
_TAUGHT = "taught.safetensors"
_FOLDS, _SAMPLES = 5, 1000
_PENALTIES = np.geomspace(0.03, 30, 7)

Progress = Callable[[int, int], None]


class Taught(NamedTuple):
    """A ridge regression, with its `name`, `source` and `accuracy`, and the encoder whose vectors it reads."""

    model: Weights
    encoder: Weights

    @classmethod
    def read(cls, folder: Path) -> Taught:
        """Read what `save` wrote."""
        if not all((folder / name).is_file() for name in (_TAUGHT, FILE)):
            raise PowerError(f"There is no taught model in {folder}. Give a folder that `teach` saved.")
        return cls(Weights.read(folder / _TAUGHT, "taught"), Weights.read(folder / FILE, MODEL))

    def save(self, folder: Path) -> None:
        """Write both files, so that a later release gives the same scores."""
        folder.mkdir(parents=True, exist_ok=True)
        (folder / FILE).write_bytes(self.encoder.data)
        (folder / _TAUGHT).write_bytes(self.model.data)

    def score(self, filtered: FilteredStudy, progress: Progress | None = None, held_out: Any = None) -> OwnScore:
        """Score every event of a study."""
        about, arrays = self.model.description, self.model.arrays()
        vectors = EventVectors(self.encoder, filtered.linked.stored.manifest, blind=about["blind"])
        table = filtered.linked.identified.drop_duplicates("event_id")
        scores: dict[int, float] = {}
        for part in filtered.detailed(table[["row", "doc"]], COLUMNS):
            for row, vector in vectors(part):
                scores[row] = float(vector @ arrays["weights"] + arrays["bias"][0])
                if progress and (len(scores) % 500 == 0 or len(scores) == len(table)):
                    progress(len(scores), len(table))
        table = table[["doc_id", "event_id"]].assign(score=pd.Series(scores, dtype=float).clip(-1, 1).round(3) + 0.0)
        table["held_out"] = np.nan if held_out is None else table["event_id"].map(held_out)
        return OwnScore(about["name"], f"{about['source']} ({self.model.checksum[:12]})", table, about["accuracy"])


def require_room(folder: Path) -> None:
    """Refuse a folder in which a model would replace anything."""
    if folder.exists() and (not folder.is_dir() or any((folder / name).exists() for name in (_TAUGHT, FILE))):
        raise PowerError(f"{folder} is a file or holds a model already. Choose a new folder, or delete it.")


def teach(filtered: FilteredStudy, name: str, marks: Table, *, blind: bool) -> tuple[Taught, pd.Series]:
    """Return a model, and for each marked event the guess of one that saw nothing of its document."""
    scores, where = _read_marks(filtered, name, marks)
    events = filtered.linked.identified.drop_duplicates("event_id")
    events = pd.concat(filtered.detailed(events[events["event_id"].isin(scores.index)], COLUMNS))
    if len(events) < FEWEST_MARKS or scores.nunique() < 2:
        found = f"{counted(len(events), 'marked event')} with {counted(scores.nunique(), 'value')}"
        raise PowerError(f"Teaching needs at least {FEWEST_MARKS} events whose marks differ, and {where} has {found}.")
    encoder = bundled(MODEL)
    vectors = dict(EventVectors(encoder, filtered.linked.stored.manifest, blind=blind)(events))
    events = events.loc[list(vectors)]
    x, y = np.array(list(vectors.values()), float), scores[events["event_id"]].to_numpy()
    places = filtered.linked.events.drop_duplicates("row").set_index("row").loc[events["row"]]
    unit = "documents" if places["original"].nunique() >= _FOLDS else "passages"
    units = pd.factorize(places["original" if unit == "documents" else "passage"], sort=True)[0]
    if units.max() + 1 < _FOLDS:
        raise PowerError(
            f"The marks lie in fewer than {_FOLDS} passages, so none can be held out. Mark events from all over."
        )
    folds = np.random.default_rng(0).permutation(units.max() + 1)[units] % _FOLDS
    guesses, by_role, roles = np.zeros(len(y)), np.zeros(len(y)), events["role"].to_numpy()
    for out in (folds == fold for fold in range(_FOLDS)):
        weights, bias = _ridge(x[~out], y[~out])
        guesses[out] = (x[out] @ weights + bias).clip(-1, 1)
        by_role[out] = pd.Series(y[~out]).groupby(roles[~out]).mean().reindex(roles[out]).fillna(y[~out].mean())
    weights, bias = _ridge(x, y)
    hidden = "with the words for people hidden" if blind else "with the words for people in view"
    source = f"a ridge regression on the sentence {hidden}, taught by {counted(len(y), 'marked event')} in {where}"
    accuracy = json.loads(_accuracy(y, guesses, by_role, units).assign(held_out=unit).to_json(orient="records"))
    arrays = {"weights": weights.astype(np.float32), "bias": np.array([bias], np.float32)}
    model = Weights.build("taught", arrays, name=name, source=source, blind=blind, accuracy=accuracy)
    return Taught(model, encoder), pd.Series(guesses.round(3), events["event_id"])


def _read_marks(filtered: FilteredStudy, name: str, marks: Table) -> tuple[pd.Series, str]:
    known = filtered.linked.identified["event_id"]
    if isinstance(marks, str | Path) and any("key" in row for row in read_sheet(Path(marks).expanduser(), "event_id")):
        rows = marked_rows(filtered, marks).query("row >= 0")
        return checked_scores(name, rows["row"].map(known), rows["rating"], known), f"the sheet {Path(marks).name}"
    return read_scores(name, marks, known)


def _ridge(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]:
    """Fit with the penalty that does best when each event in turn is left out."""
    centre, mean = x.mean(axis=0), y.mean()
    left, sizes, right = np.linalg.svd(x - centre, full_matrices=False)
    along = left.T @ (y - mean)
    shrunk = sizes**2 / (sizes**2 + _PENALTIES[:, None])
    misses = (y - mean - (shrunk * along) @ left.T) / (1 - 1 / len(y) - shrunk @ left.T**2)
    weights = right.T @ (sizes / (sizes**2 + _PENALTIES[(misses**2).mean(axis=1).argmin()]) * along)
    return weights, float(mean - centre @ weights)


def _accuracy(y: np.ndarray, guesses: np.ndarray, by_role: np.ndarray, units: np.ndarray) -> pd.DataFrame:
    """Return both models' correlations with the marks, with intervals from resampling the documents."""
    n_units = units.max() + 1
    draws = np.random.default_rng(0).multinomial(n_units, np.full(n_units, 1 / n_units), _SAMPLES)
    weights = np.vstack([np.ones(n_units), draws])[:, units]

    def correlations(scores: np.ndarray) -> np.ndarray:
        a, b = (each - (weights @ each / weights.sum(axis=1))[:, None] for each in (y, scores))
        spread = np.sqrt((weights * a * a).sum(axis=1) * (weights * b * b).sum(axis=1))
        return (weights * a * b).sum(axis=1) / spread.clip(1e-12)

    rows, base = [], correlations(by_role).clip(0)  # A baseline that is worse than none is no harder to beat.
    for model, scores in (("taught", guesses), ("role alone", by_role)):
        found = correlations(scores)
        low, high = np.quantile(found[1:], [0.025, 0.975])
        gain = np.quantile((found - base)[1:], 0.025) if model == "taught" else np.nan
        rows.append((model, found[0], low, high, np.abs(scores - y).mean(), gain, len(y)))
    return pd.DataFrame(rows, columns=["model", "correlation", "low", "high", "mean_error", "gain_low", "n_marks"])
