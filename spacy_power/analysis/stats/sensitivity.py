"""Repeat a comparison under other reasonable settings."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from spacy_power.analysis.breakdown import By, label
from spacy_power.analysis.filtered import FilteredStudy
from spacy_power.analysis.rescoring import Location
from spacy_power.analysis.selection import Selection
from spacy_power.analysis.settings import StudySettings
from spacy_power.analysis.stats.comparisons import Contrast, comparison_table, contrasts
from spacy_power.analysis.stats.method import Method, Side
from spacy_power.errors import PowerError, require

_FILTERS = {
    "between people only": "counterpart_kind == 'entity'",
    "narration only": "not in_quote",
    "actual events only": "modality == 'actual'",
    "names and nouns, no pronouns": "form != 'PRONOUN'",
}


def sensitivity_table(
    base: Selection, by: By, values: Sequence[Any] | None, dimension: str, lexicon: Location | None
) -> pd.DataFrame:
    """Return the comparison of a selection's two sides as it stands, and then with one thing changed at a time."""
    names = base.subjects.names["entity"].tolist()
    pair = _only_contrast(base, values)
    rows = []
    for setting, settings, method in _variants(base, pair, dimension, lexicon):
        selection = Selection(FilteredStudy(base.filtered.linked, settings, like=base.filtered), names, by, method)
        # A filter may empty some cells and so renumber the rest; a side without a cell has no events.
        cells = {name: cell for cell, name in enumerate(selection.breakdown.labels)}
        a, b = ((subject, cells.get(base.breakdown.labels[cell], -1)) for subject, cell in pair[:2])
        row = comparison_table(selection, dimension, [pair._replace(a=a, b=b)]).iloc[0]
        rows.append({"setting": setting, **row.drop(["entity", "p_holm", "note"], errors="ignore")})
    table = pd.DataFrame(rows)
    cases = [table["p"].isna(), table["p"] >= 0.05, table["difference"] > 0]
    table["verdict"] = np.select(
        cases, ["too little data", "no clear difference", f"{pair.name_a} higher"], f"{pair.name_b} higher"
    )
    tested = table["p"].notna() & table["p"].notna()[0]
    table["survives"] = (table["verdict"] == table["verdict"][0]).astype("boolean").where(tested)
    return table


def _only_contrast(base: Selection, values: Sequence[Any] | None) -> Contrast:
    labels = base.breakdown.labels
    one_subject, split = len(base.subjects.names) == 1, not base.breakdown.levels.columns.empty
    if one_subject and split and values is not None and len(values) == 2:
        a, b = (require(label(value), labels, "value") for value in values)
        return Contrast((0, labels.index(a)), (0, labels.index(b)), a, b)
    if one_subject == split and values is None and len(pairs := contrasts(base)) == 1:
        return pairs[0]
    raise PowerError("A sensitivity table follows one comparison. Give two names, or one with `by` and two `values`.")


def _variants(
    base: Selection, pair: Contrast, dimension: str, lexicon: Location | None
) -> Iterator[tuple[str, StudySettings, Method]]:
    settings, method, linked = base.filtered.settings, base.method, base.filtered.linked

    def narrowed(condition: str) -> StudySettings:
        return replace(settings, filters=(*settings.filters, condition))

    yield "as given", settings, method
    if lexicon:
        yield (
            "lexicon alone",
            replace(settings, rescoring=settings.rescoring.with_lexicon(linked, lexicon, False)),
            method,
        )
    elif _has_ratings(base.filtered, dimension):
        yield "lexicon alone", narrowed(f"source in ['lexicon', 'corrected'] and `confidence_{dimension}` == 1"), method
    else:
        yield "verbs that the head was trained on", narrowed("source != 'predicted'"), method
    if method.average == "pooled":
        yield "mean of document means", settings, replace(method, average="documents")
    else:
        yield "pooled mean", settings, replace(method, average="pooled")
    for setting, condition in _FILTERS.items():
        yield setting, narrowed(condition), method
    yield "targets scored", replace(settings, rescoring=settings.rescoring.with_targets(linked)), method

    scored = base.scored(dimension)
    a, b = (scored[(scored["subject"] == subject) & (scored["cell"] == cell)] for subject, cell in pair[:2])
    if (verb := _most_needed(a, b, "predicate", dimension, method)) is not None:
        yield f"without the verb that helps most ({verb})", narrowed(f"predicate != {verb!r}"), method
    if (doc := _most_needed(a, b, "doc", dimension, method)) is not None:
        doc_id = linked.documents["doc_id"][doc]
        yield f"without the document that helps most ({doc_id})", narrowed(f"doc_id != {doc_id!r}"), method


def _has_ratings(filtered: FilteredStudy, dimension: str) -> bool:
    """Tell whether a lexicon rates this dimension. A verb's source is "lexicon" even if it is rated on others only."""
    from_lexicon = filtered.events["source"].eq("lexicon")
    return bool(from_lexicon.any() and filtered.column(f"confidence_{dimension}")[from_lexicon].eq(1).any())


def _most_needed(a: pd.DataFrame, b: pd.DataFrame, column: str, dimension: str, method: Method) -> Any:
    """Leave out each value in turn, and return the one without which the difference shrinks or reverses most."""
    values = pd.Index(sorted({*a[column], *b[column]}))

    def without_each(side: pd.DataFrame) -> pd.Series:
        weights = pd.Series(method.weights(Side.of(side, dimension)), side.index)
        parts = pd.DataFrame({"mass": weights, "sum": weights * side[dimension]}).groupby(side[column]).sum()
        rest = parts.sum() - parts.reindex(values, fill_value=0)
        return rest["sum"] / rest["mass"].where(rest["mass"] > 1e-9)

    gaps = (without_each(a) - without_each(b)).dropna()
    sign = -1 if method.mean(Side.of(a, dimension)) < method.mean(Side.of(b, dimension)) else 1
    return (gaps * sign).idxmin() if len(gaps) else None
