"""The slope of a score on one variable, given controls, with an interval that allows for clusters.

statsmodels fits the model. Its clustered errors are too small when clusters are few or uneven, as authors are, so each
cluster's pull on the slope is scaled up for its leverage, and the degrees of freedom are Satterthwaite's (Bell and
McCaffrey 2002).
"""

from __future__ import annotations

from dataclasses import dataclass
from math import sqrt

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import stdtr, stdtrit

from spacy_power.errors import PowerError

MAX_CELLS = 30_000_000
_TINY = 1e-9


@dataclass(frozen=True)
class Slope:
    """An estimate and its sampling error.

    Attributes:
        value: The change in the score for one unit of the variable.
        at_zero: The mean score that all events would have if the variable were 0.
        pulls: How far each cluster that bears on the slope moves it. Their squares add up to the variance seen.
        df: Degrees of freedom.
        shares: How much each event's score counts in the slope.
        unseen: Variance that the clusters do not show.
    """

    value: float
    at_zero: float
    pulls: pd.Series
    df: float
    shares: np.ndarray
    unseen: float = 0.0

    @property
    def variance(self) -> float:
        """The square of the standard error."""
        return float((self.pulls**2).sum()) + self.unseen

    def test(self) -> tuple[float, float, float]:
        """Return the 95% limits and the two-sided p."""
        return t_test(self.value, self.variance, self.df)


def t_test(value: float, variance: float, df: float) -> tuple[float, float, float]:
    """Return the 95% limits of an estimate, and its two-sided p against zero."""
    if variance < _TINY**2:
        return value, value, float(abs(value) < _TINY)
    reach = float(stdtrit(df, 0.975)) * sqrt(variance)
    return value - reach, value + reach, float(2 * stdtr(df, -abs(value) / sqrt(variance)))


def regress(events: pd.DataFrame, controls: pd.DataFrame) -> Slope | None:
    """Fit `y` on `x` by weighted least squares.

    Args:
        events: The columns `y`, `x`, `weight` and `cluster`.
        controls: For the same rows, floats as covariates and integer codes as fixed effects.

    Returns:
        The slope, or None if the controls leave `x` no variation.
    """
    from statsmodels.regression.linear_model import OLS  # Slow to import.

    rows, row_of = _collapsed(events, controls)
    levels, design = _design(rows, rows.columns[rows.columns.str.startswith("control")].tolist())
    root = np.sqrt(rows["weight"].to_numpy())
    absorbed = _indicators(levels, root / np.sqrt(np.bincount(levels, rows["weight"]))[levels])
    columns = np.column_stack([rows["y"], rows["x"], design]) * root[:, None]
    scales = np.linalg.norm(columns, axis=0).clip(min=_TINY)
    columns = columns - absorbed @ (absorbed.T @ columns)
    # An orthonormal basis of the other controls, less any that repeat each other or the absorbed one.
    basis, sizes, _ = np.linalg.svd(columns[:, 2:] / scales[2:], full_matrices=False)
    basis = basis[:, sizes > _TINY]
    x = columns[:, 1] - basis @ (basis.T @ columns[:, 1])
    if (length := np.linalg.norm(x)) < _TINY * scales[1]:
        return None
    basis = np.column_stack([x / length, basis])
    fit = OLS(columns[:, 0], basis, hasconst=False).fit()
    value = float(fit.params[0] / length)

    codes, clusters = pd.factorize(rows["cluster"])
    loadings = _indicators(codes, x / length**2).T.tocsr()
    fitted = sparse.hstack([sparse.csr_array(loadings @ basis), loadings @ absorbed]).tocsr()
    scale, df = _small_sample(loadings.power(2).sum(axis=1), fitted)
    pulls = pd.Series(scale * (loadings @ fit.resid), clusters)[scale > 0]
    at_zero = np.average(rows["y"] - value * rows["x"], weights=rows["weight"])
    return Slope(value, float(at_zero), pulls, df, (x / length**2 / root)[row_of] * events["weight"].to_numpy())


def _collapsed(events: pd.DataFrame, controls: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray]:
    """Merge the events that differ in their scores alone, which changes no result, and give each one's row."""
    rows = events[["x", "cluster", "weight"]].assign(y=events["y"] * events["weight"])
    names = [f"control {number}" for number in range(controls.shape[1])]
    rows = rows.assign(**{name: controls.iloc[:, at].to_numpy() for at, name in enumerate(names)})
    groups = rows.groupby(["x", "cluster", *names], as_index=False)
    rows = groups.sum()
    return rows.assign(y=rows["y"] / rows["weight"]), groups.ngroup().to_numpy()


def _design(rows: pd.DataFrame, names: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """Return the levels of the largest fixed effect, which is absorbed, and a matrix of the other controls."""
    effects = sorted((pd.factorize(rows[name])[0] for name in names if rows[name].dtype.kind != "f"), key=np.max)
    largest = effects.pop() if effects else np.zeros(len(rows), int)
    width = sum(int(codes.max()) + 1 for codes in effects)
    if width * (len(rows) + width) > MAX_CELLS:
        raise PowerError(
            f"Beside the one with the most values, the controls have {width:,} values, which is too many for "
            f"{len(rows):,} kinds of event. Drop a control, or use a coarser one, such as 'date:year'."
        )
    covariates = rows[[name for name in names if rows[name].dtype.kind == "f"]]
    dummies = [_indicators(codes, np.ones(len(rows))).toarray() for codes in effects]
    return largest, np.column_stack([(covariates - covariates.mean()).to_numpy(float), *dummies])


def _indicators(codes: np.ndarray, values: np.ndarray) -> sparse.csr_array:
    """Return a matrix with each row's value in the column of its code."""
    return sparse.csr_array((values, (np.arange(len(codes)), codes)))


def _small_sample(sizes: np.ndarray, fitted: sparse.csr_array) -> tuple[np.ndarray, float]:
    """Return the factor for each cluster's pull, and the degrees of freedom.

    Args:
        sizes: The variance that each cluster's pull would have if errors were independent and nothing were fitted.
        fitted: The part of each pull that the fit takes up, in an orthonormal basis.
    """
    taken = fitted.power(2).sum(axis=1)
    bears = sizes - taken > _TINY * sizes.sum()
    scale = np.sqrt(np.divide(sizes, sizes - taken, out=np.zeros(len(sizes)), where=bears))
    scaled = sparse.diags_array(scale) @ fitted
    between = (scaled.T @ scaled).power(2).sum() - ((scale**2 * taken) ** 2).sum()
    total = (sizes[bears] ** 2).sum() + between
    return scale, float(max(sizes[bears].sum() ** 2 / total, 1)) if bears.any() else 1.0
