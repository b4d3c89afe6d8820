"""Repeat a comparison under other reasonable settings."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from spacy_power.analysis.breakdown import By
from spacy_power.analysis.columns import AGENT_SHARE
from spacy_power.analysis.filtered import FilteredStudy
from spacy_power.analysis.groups.definitions import MATCHES
from spacy_power.analysis.rescoring import Location
from spacy_power.analysis.scorer_settings import labels_of_targets
from spacy_power.analysis.selection import Selection
from spacy_power.analysis.settings import StudySettings
from spacy_power.analysis.stats.adjustment import Adjustment
from spacy_power.analysis.stats.comparisons import comparison_table
from spacy_power.analysis.stats.contrasts import Contrast, only_contrast
from spacy_power.analysis.stats.method import Method, Side
from spacy_power.analysis.subjects import GROUP_KIND
from spacy_power.analysis.warnings import holders
from spacy_power.connotation.scores import IN_CONTEXT

SHUFFLED = "shuffled verb labels"
# A finding fails if labels that mean nothing give the same verdict, and this share of its gap.
_EXPLAINED = 0.5
_FILTERS = {
    "between people only": "counterpart_kind == 'entity'",
    "narration only": "not in_quote",
    "actual events only": "modality == 'actual'",
    "names and nouns, no pronouns": "form != 'PRONOUN'",
}


@dataclass(frozen=True)
class _Variant:
    """All that a row of the table can change."""

    settings: StudySettings
    method: Method
    dimension: str
    controls: tuple[str, ...]

    def where(self, condition: str) -> _Variant:
        return self.with_settings(filters=(*self.settings.filters, condition))

    def with_settings(self, **changes: Any) -> _Variant:
        return replace(self, settings=replace(self.settings, **changes))


_Variants = Iterator[tuple[str, _Variant]]


def sensitivity_table(
    base: Selection,
    by: By,
    values: Sequence[Any] | None,
    dimension: str,
    lexicon: Location | None,
    adjustment: Adjustment,
) -> pd.DataFrame:
    """Return the comparison of a selection's two sides as it stands, and then with one thing changed at a time."""
    names = base.subjects.names["entity"].tolist()
    pair = only_contrast(base, values)
    given = _Variant(base.filtered.settings, base.method, dimension, adjustment.controls)
    rows, notes = [], []
    for setting, variant in _variants(base, pair, given, lexicon):
        filtered = FilteredStudy(base.filtered.linked, variant.settings, like=base.filtered)
        selection = Selection(filtered, names, by, variant.method)
        if setting == SHUFFLED:
            selection.events[dimension] = _shuffled(selection, dimension)
        # A filter may empty some cells and so renumber the rest; a side without a cell has no events.
        cells = {name: cell for cell, name in enumerate(selection.breakdown.labels)}
        a, b = ((subject, cells.get(base.breakdown.labels[cell], -1)) for subject, cell in pair[:2])
        adjusted = Adjustment(filtered, variant.controls, adjustment.cluster)
        row = comparison_table(selection, variant.dimension, [pair._replace(a=a, b=b)], adjustment=adjusted).iloc[0]
        rows.append({"setting": setting, **row.drop(["entity", "p_holm", "note"], errors="ignore")})
        notes.append(row["note"])
    table = _judged(pd.DataFrame(rows), pair)
    return table.assign(note=[notes[0], *("" if note == notes[0] else note for note in notes[1:])])


def _judged(table: pd.DataFrame, pair: Contrast) -> pd.DataFrame:
    cases = [table["p"].isna(), table["p"] >= 0.05, table["difference"] > 0]
    table["verdict"] = np.select(
        cases, ["too little data", "no clear difference", f"{pair.name_a} higher"], f"{pair.name_b} higher"
    )
    same = table["verdict"] == table["verdict"][0]
    explained = same & (table["p"] < 0.05) & (table["difference"].abs() >= _EXPLAINED * abs(table["difference"][0]))
    tested = table["p"].notna() & table["p"].notna()[0]
    return table.assign(survives=same.mask(table["setting"] == SHUFFLED, ~explained).astype("boolean").where(tested))


def _shuffled(selection: Selection, dimension: str) -> pd.Series:
    """Return each event's mean score over all the ways of dealing the verbs' labels out among the verbs."""
    scored = selection.with_scores(selection.everyone, dimension)
    by_role = scored.groupby(["role", "predicate"])[dimension].mean().groupby("role").mean()
    return selection.events["role"].map(by_role).astype(float).where(selection.events[dimension].notna())


def _variants(base: Selection, pair: Contrast, given: _Variant, lexicon: Location | None) -> _Variants:
    filtered, dimension, method = base.filtered, given.dimension, given.method
    scored = base.scored(dimension)
    a, b = (scored[(scored["subject"] == subject) & (scored["cell"] == cell)] for subject, cell in pair[:2])
    by_verb = dimension not in (*filtered.graded, AGENT_SHARE)

    yield "as given", given
    if by_verb:
        yield _rated_verbs(filtered, given, lexicon)
    if method.average == "pooled":
        yield "mean of document means", replace(given, method=replace(method, average="documents"))
    else:
        yield "pooled mean", replace(given, method=replace(method, average="pooled"))
    for setting, condition in _FILTERS.items():
        yield setting, given.where(condition)
    if filtered.n_copies:
        yield "without copies", given.where(f"{filtered.own_name('copy_of')} is None")
    if by_verb and labels_of_targets(filtered.linked) is not None:
        yield "targets scored", given.with_settings(rescoring=given.settings.rescoring.with_targets(filtered.linked))
    if (verb := _most_needed(a, b, "predicate", dimension, method)) is not None:
        yield f"without the verb that helps most ({verb})", given.where(f"predicate != {verb!r}")
    if (doc := _most_needed(a, b, "doc", dimension, method)) is not None:
        doc_id = filtered.linked.documents["doc_id"][doc]
        yield f"without the document that helps most ({doc_id})", given.where(f"doc_id != {doc_id!r}")
    if dimension != AGENT_SHARE:
        if "role" not in given.controls:
            yield "given grammatical role", replace(given, controls=(*given.controls, "role"))
        yield SHUFFLED, given
    yield from _other_matches(base, given)
    groups = [
        side
        for side, (subject, _) in zip((a, b), pair[:2], strict=True)
        if base.subjects.names["kind"][subject] == GROUP_KIND
    ]
    yield from _without_largest(filtered, groups, given)
    if f"{dimension}_in_context" in filtered.dimensions:
        yield "scores in context", replace(given, dimension=f"{dimension}_in_context")
    elif dimension in IN_CONTEXT:
        yield "scores by verb", replace(given, dimension=dimension.removesuffix("_in_context"))


def _rated_verbs(filtered: FilteredStudy, given: _Variant, lexicon: Location | None) -> tuple[str, _Variant]:
    if lexicon:
        rescoring = given.settings.rescoring.with_lexicon(filtered.linked, lexicon, predict=False)
        return "lexicon alone", given.with_settings(rescoring=rescoring)
    if _has_ratings(filtered, given.dimension):
        return "lexicon alone", given.where(
            f"source in ['lexicon', 'corrected'] and `confidence_{given.dimension}` == 1"
        )
    return "verbs that the head was trained on", given.where("source != 'predicted'")


def _other_matches(base: Selection, given: _Variant) -> _Variants:
    compared = set(base.subjects.names["entity"])
    groups = given.settings.groups
    for match in MATCHES if base.filtered.linked.knows_usage else ():
        changed = tuple(group.with_match(match) if group.name in compared else group for group in groups)
        if changed != groups:
            yield f"match: {match}", given.with_settings(groups=changed)


def _without_largest(filtered: FilteredStudy, sides: list[pd.DataFrame], given: _Variant) -> _Variants:
    """Leave out the entity with the largest share of either side."""
    shares = [holders(filtered, side).value_counts(normalize=True) for side in sides if len(side)]
    if shares := [each for each in shares if len(each) > 1]:
        entity_id, doc = max(shares, key=lambda each: each.iloc[0]).index[0]
        name, plain_name, public_id = filtered.linked.entities.loc[entity_id, ["entity", "plain_name", "public_id"]]
        condition = f"entity_id != {public_id}"
        if doc >= 0:
            doc_id = filtered.linked.documents["doc_id"][doc]
            name, condition = f"{plain_name} in {doc_id}", f"{condition} or doc_id != {doc_id!r}"
        yield f"without the largest entity ({name})", given.where(condition)


def _has_ratings(filtered: FilteredStudy, dimension: str) -> bool:
    """Tell whether a lexicon rates this dimension. A verb's source is "lexicon" even if it is rated on others only."""
    from_lexicon = filtered.events["source"].eq("lexicon")
    return bool(from_lexicon.any() and filtered.column(f"confidence_{dimension}")[from_lexicon].eq(1).any())


def _most_needed(a: pd.DataFrame, b: pd.DataFrame, column: str, dimension: str, method: Method) -> Any:
    """Leave out each value in turn, and return the one without which the difference shrinks or reverses most."""
    values = pd.Index(sorted({*a[column], *b[column]}))

    def without_each(side: pd.DataFrame) -> pd.Series:
        weights = pd.Series(method.weights(Side(side, dimension)), side.index)
        parts = pd.DataFrame({"mass": weights, "sum": weights * side[dimension]}).groupby(side[column]).sum()
        rest = parts.sum() - parts.reindex(values, fill_value=0)
        return rest["sum"] / rest["mass"].where(rest["mass"] > 1e-9)

    gaps = (without_each(a) - without_each(b)).dropna()
    sign = -1 if method.mean(Side(a, dimension)) < method.mean(Side(b, dimension)) else 1
    return (gaps * sign).idxmin() if len(gaps) else None
