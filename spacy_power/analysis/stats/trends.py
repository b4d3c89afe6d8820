"""The slope of a score over a date or a number."""

from __future__ import annotations

import numpy as np
import pandas as pd
from pandas.api import types

from spacy_power.analysis.breakdown import columns_of, in_periods
from spacy_power.analysis.selection import KEYS, Selection
from spacy_power.analysis.stats.adjusted import fit, no_variation, too_few_clusters
from spacy_power.analysis.stats.adjustment import DAYS_IN_YEAR, Adjustment, as_number
from spacy_power.analysis.stats.comparisons import holm
from spacy_power.analysis.stats.estimates import MIN_EVENTS, MIN_UNITS
from spacy_power.analysis.stats.method import Side
from spacy_power.analysis.warnings import ONE_DOCUMENT, row_warnings
from spacy_power.errors import PowerError
from spacy_power.phrasing import counted

_YEARS = {"decade": 10, "year": 1, "quarter": 1 / 4, "month": 1 / 12, "week": 7 / DAYS_IN_YEAR, "day": 1 / DAYS_IN_YEAR}
_NUMBERS = ["slope", "low", "high", "p", "p_holm"]


def trend_table(selection: Selection, over: str, dimension: str, adjustment: Adjustment) -> pd.DataFrame:
    """Return for each subject and cell how much its score changes for each step of `over`."""
    steps, per = _steps(selection, over)
    scored = selection.tested(dimension)
    scored = scored.assign(x=steps[scored["event"]], y=scored[dimension])
    found, warnings = dict(iter(scored.groupby(KEYS))), row_warnings(selection)
    unsplit = selection.breakdown.levels.columns.empty
    rows = []
    for key in [(subject, 0) for subject in selection.subjects.names.index] if unsplit else found:
        events = found.get(key, scored[:0])
        notes = list(warnings.get(key, ()))
        if undated := int(events["x"].isna().sum()):
            notes.append(f"Left out for having no {over}: {counted(undated, 'event')}.")
        side = Side(events.dropna(subset="x"), dimension)
        unit = selection.method.unit_for(side)
        numbers, remarks = _trend(selection, side, unit, adjustment, over)
        counts = len(side.scores), side.events["doc"].nunique()
        rows.append((*key, over, per, *numbers, np.nan, *counts, adjustment.cluster or unit, " ".join(notes + remarks)))
    table = pd.DataFrame(rows, columns=[*KEYS, "over", "per", *_NUMBERS, "n", "n_documents", "unit", "note"])
    table = selection.spell_out(table.assign(p_holm=holm(table["p"].astype(float))))
    return selection.filtered.showing(dimension, table)


def _trend(
    selection: Selection, side: Side, unit: str, adjustment: Adjustment, over: str
) -> tuple[list[float], list[str]]:
    untested = [np.nan] * 3
    if side.events["x"].nunique() == 1:
        return [np.nan, *untested], [f"All its events have the same {over}."]
    model = adjustment.model(side.events.assign(weight=selection.method.weights(side)), unit)
    slope = fit(model)
    if has := side.shortfall(unit):
        note = f"Too little data: {has}. A test needs {MIN_EVENTS} scored events in {MIN_UNITS} {unit}s."
        advice = [] if side.shortfall("passage") else ["For a claim about these texts alone, set unit to 'passage'."]
        return [slope.value if slope else np.nan, *untested], [note, *advice]
    if slope is None:
        return [np.nan, *untested], [*model.notes, no_variation(adjustment, f"{over} never varies")]
    if lacking := too_few_clusters(slope, adjustment, unit):
        return [slope.value, *untested], [*model.notes, *lacking]
    return [slope.value, *slope.test()], model.notes + [ONE_DOCUMENT] * (side.n_units["document"] == 1)


def _steps(selection: Selection, over: str) -> tuple[np.ndarray, str]:
    """Return each event's value in the steps that the slope is given for, and the name of a step."""
    if not isinstance(over, str) or not over:
        raise PowerError(f"`over` is the name of one column of dates or numbers, such as 'date', not {over!r}.")
    [(column, period)] = columns_of(selection.filtered, over)
    values = selection.filtered.column(column)
    is_date = types.is_datetime64_any_dtype(values)
    if not is_date and not types.is_numeric_dtype(values):
        raise PowerError(
            f"A trend runs over dates or numbers, and {column!r} holds neither. Use compare(by={column!r})."
        )
    if period:
        in_periods(values[:1], period)  # Refuses the month of a number.
    period = period or ("year" if is_date else "")
    return (as_number(values) / _YEARS.get(period, 1)).to_numpy(), period or f"unit of {column}"
