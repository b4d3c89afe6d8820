"""How often we are right by people's marks, and how well the people agree."""

from __future__ import annotations

from collections.abc import Iterator

import krippendorff
import numpy as np
import pandas as pd

from spacy_power.analysis.columns import signs
from spacy_power.analysis.stats.estimates import Z_95, wilson
from spacy_power.analysis.validation.marks import CHECKS, is_blind
from spacy_power.analysis.validation.sampling import EVERYONE
from spacy_power.errors import PowerError

ALL_THREE = "all three"
FOUND = "members found"

_COLUMNS = ["stratum", "check", "accuracy", "low", "high", "n_marked", "n_unmarked", "error_rate", "alpha", "note"]
_UNFINISHED = "No figure, since some rows are begun and not finished. Mark all three checks, or stop only after a no."
_UNSEEN = "No figure, since nothing is marked under {}."


def accuracy_table(marks: pd.DataFrame) -> pd.DataFrame:
    """Return the share of marked events that are right, for each check and stratum, with a 95% Wilson interval."""
    blind = is_blind(marks)
    if blind and marks["draw"].nunique() > 1:
        raise PowerError("These sheets were drawn from different analyses, so each has its own accuracy. Give one.")
    right = _judged(marks) if blind else marks[list(CHECKS)].copy()
    answers = _answers(marks) if blind else right.copy()
    # One "no" settles it, so there is no need to judge the direction of an event whose entity is wrong.
    right[ALL_THREE] = right.min(axis=1, skipna=False).mask(right.eq(0).any(axis=1), 0.0)
    # Rows with a "no" would then count and other begun rows not, which would make the figure too low.
    unfinished = right[ALL_THREE].isna() & right.notna().any(axis=1)
    rows = []
    for stratum, inside in _scopes(marks):
        for check, column in right[inside].items():
            weights, unseen = _weights(marks[inside], column.notna())
            note = _UNFINISHED if check == ALL_THREE and unfinished[inside].any() else unseen
            alpha = (
                _alpha(marks[inside], answers[check][inside], blind and check == "direction")
                if check in answers
                else np.nan
            )
            rows.append(_row(stratum, str(check), marks[inside], column, weights, alpha, note))
    if blind:
        rows += _members_found(marks)
    table = pd.DataFrame(rows, columns=_COLUMNS)
    table.insert(0, "dimension", ", ".join(filter(None, marks["dimension"].unique())))
    return table


def _scopes(marks: pd.DataFrame) -> Iterator[tuple[str, pd.Series]]:
    """Yield each name that gets figures, with its rows. "all" is all that we credited to anyone."""
    strata = sorted(marks["stratum"].unique())
    if not is_blind(marks):
        if len(strata) > 1:
            yield EVERYONE, marks["stratum"].notna()
        yield from ((stratum, marks["stratum"] == stratum) for stratum in strata)
        return
    names, credited = marks["names"][0], marks["subjects"].map(bool)
    if len(names) > 1:
        yield EVERYONE, credited
    for at, name in enumerate(names):
        if (inside := has(marks["subjects"], at)).any():
            yield name, inside


def has(subjects: pd.Series, subject: int) -> pd.Series:
    """Tell for each list of subjects whether it holds one."""
    return pd.Series([isinstance(each, list) and subject in each for each in subjects], subjects.index, dtype=bool)


def _judged(marks: pd.DataFrame) -> pd.DataFrame:
    """Compare a blind sheet's answers with ours."""
    graded = marks["graded"][0]
    pairs = zip(marks["subjects"], marks["their_subjects"], strict=True)
    entity = [set(ours) <= set(theirs) if isinstance(theirs, list) else np.nan for ours, theirs in pairs]
    role = marks["role"].eq(marks["their_role"]).astype(float).where(marks["their_role"].notna())
    same_sign = signs(marks["score"], graded).eq(signs(marks["rating"], graded)).astype(float)
    return pd.DataFrame(
        {"entity": entity, "role": role, "direction": same_sign.where(marks["rating"].notna())}, dtype=float
    )


def _answers(marks: pd.DataFrame) -> pd.DataFrame:
    """Number the people's own answers."""
    given = {"entity": marks["their_subjects"].map(str, na_action="ignore"), "role": marks["their_role"]}
    codes = {check: pd.Series(pd.factorize(column)[0]).where(column.notna()) for check, column in given.items()}
    return pd.DataFrame({**codes, "direction": marks["rating"]})


def weights_of(marks: pd.DataFrame, marked: pd.Series) -> pd.Series:
    """Return how many events each marked row stands for. People who marked the same row share its weight."""
    rows = marks[marked]
    items = rows.groupby("stratum")["item"].transform("nunique")
    return rows["stratum_events"] / items / rows.groupby(["stratum", "item"])["item"].transform("size")


def _weights(marks: pd.DataFrame, marked: pd.Series) -> tuple[pd.Series, str]:
    unseen = sorted(set(marks["stratum"]) - set(marks["stratum"][marked]))
    return weights_of(marks, marked), _UNSEEN.format(", ".join(map(repr, unseen))) if unseen and marked.any() else ""


def _members_found(marks: pd.DataFrame) -> Iterator[tuple]:
    """Yield for each subject the share of its events, by the people's answers, that we credited to it."""
    weights, note = _weights(marks, marks["their_subjects"].notna())
    for at, name in enumerate(marks["names"][0]):
        true = has(marks["their_subjects"], at)
        found = has(marks["subjects"][true], at).astype(float)
        yield _row(name, FOUND, marks[true], found, weights, np.nan, note)


def _row(
    stratum: str, check: str, marks: pd.DataFrame, right: pd.Series, weights: pd.Series, alpha: float, note: str
) -> tuple:
    marked = right.dropna()
    share = low = high = np.nan
    if len(marked) and not note:
        weights = weights[marked.index]
        share = float(np.average(marked, weights=weights))
        of_item = weights.groupby(marks["item"]).sum()
        low, high = ((limit + 1) / 2 for limit in wilson(2 * share - 1, of_item.sum() ** 2 / (of_item**2).sum(), Z_95))
    n_marked = marks["item"][marked.index].nunique()
    return stratum, check, share, low, high, n_marked, marks["item"].nunique() - n_marked, 1 - share, alpha, note


def _alpha(marks: pd.DataFrame, answers: pd.Series, is_scale: bool) -> float:
    """Return Krippendorff's alpha over the rows that several people marked, if their answers vary at all."""
    grid = answers.groupby([marks["sheet"], marks["item"]]).first().unstack()
    grid = grid.loc[:, grid.count() > 1].round(1)
    if grid.stack().nunique() < 2:
        return np.nan
    return float(krippendorff.alpha(grid.to_numpy(float), level_of_measurement="interval" if is_scale else "nominal"))
