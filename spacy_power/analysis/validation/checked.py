"""Set marked blind sheets beside a study's events, to correct its comparisons."""

from __future__ import annotations

import numpy as np
import pandas as pd

from spacy_power.analysis.filtered import FilteredStudy
from spacy_power.analysis.selection import Selection
from spacy_power.analysis.stats.adjusted import Gap, fit, no_variation, stacked, too_few_clusters
from spacy_power.analysis.stats.adjustment import Adjustment
from spacy_power.analysis.stats.contrasts import Contrast
from spacy_power.analysis.stats.correction import corrected
from spacy_power.analysis.stats.method import Side
from spacy_power.analysis.stats.regression import Slope
from spacy_power.analysis.validation.accuracy import has, weights_of
from spacy_power.analysis.validation.keys import fingerprints
from spacy_power.analysis.validation.marks import Sheets, is_blind, read_marks
from spacy_power.errors import PowerError, require
from spacy_power.phrasing import counted

MIN_MARKED = 10
# Missed members may go unseen if one row from outside the groups stands for more than this share of a side.
_COARSE = 0.25


def marked_rows(filtered: FilteredStudy, sheets: Sheets) -> pd.DataFrame:
    """Read blind sheets that were drawn from this study, with the columns that `read_marks` describes."""
    marks = read_marks(sheets)
    if not is_blind(marks):
        raise PowerError(
            "This sheet says whether we were right, but not what is right, so it can correct nothing. "
            "Draw one with validation_sheet(..., blind=True) or `spacy-power sample --blind`."
        )
    ours = filtered.unfiltered.drop_duplicates("row").set_index("row").reindex(marks["row"]).set_axis(marks.index)
    doc_ids = filtered.linked.documents["doc_id"].reindex(ours["doc"]).set_axis(marks.index)
    same = doc_ids.eq(marks["doc_id"]) & ours["frame_id"].eq(marks["frame_id"]) & ours["role"].eq(marks["role"])
    if not same.all():
        raise PowerError(
            f"{marks['place'][~same].iloc[0]} is no event of this study. Use the one that it was drawn from."
        )
    return marks


class Checked:
    """The people's answers for a sample of a selection's events.

    Attributes:
        n_rows: How many different events they marked.
    """

    def __init__(self, selection: Selection, sheets: Sheets, dimension: str) -> None:
        if selection.method.average != "pooled" or selection.method.min_mentions_per_document:
            raise PowerError(
                "A sheet samples events, so `checked` corrects the pooled mean of all of them. "
                "Drop `average` and `min_mentions_per_document`."
            )
        marks = marked_rows(selection.filtered, sheets)
        population = selection.with_scores(selection.everyone, dimension).drop_duplicates("row")
        _require_same_design(selection, marks, dimension, len(population))
        advice = " The sheet did not ask about it; draw one that does, with `of`."
        names = marks["names"][0]
        self._positions = [
            names.index(require(name, names, "choice on the sheet", advice))
            for name in selection.subjects.names["entity"]
        ]
        marked = _finished(marks)
        marks = marks[marked].assign(weight=weights_of(marks, marked))
        self.n_rows = marks["row"].nunique()
        self._row_weights = marks.groupby("row")["weight"].sum()
        outside = marks[~marks["subjects"].map(bool)]
        self._heaviest = float(outside.groupby("row")["weight"].sum().max()) if len(outside) else 0.0
        answers = marks[["row", "weight", "their_subjects", "their_role", "rating"]]
        self._answers = population[["row", "event", "cell", "doc", "passage", "role"]].merge(answers, on="row")
        self._answers["role"] = self._answers["their_role"].fillna(self._answers["role"])

    def gap(self, pair: Contrast, a: Side, b: Side, unit: str, adjustment: Adjustment) -> Gap:
        """Return the gap that the people would find if they marked every event."""
        slope, _, notes = self.slopes(pair, a, b, unit, adjustment)
        if slope is None:
            return Gap(notes=tuple(notes))
        lacking = too_few_clusters(slope, adjustment, unit)
        notes.append(f"Corrected by {counted(self.n_rows, 'marked row')}.")
        if self._heaviest > _COARSE * min(len(a.scores), len(b.scores)):
            notes.append(
                f"A row from outside the groups stands for up to {self._heaviest:,.0f} events, so missed members may "
                "have gone unseen, and the interval may be too narrow. Mark more rows."
            )
        return Gap.of(slope, notes + lacking, tested=not lacking)

    def slopes(
        self, pair: Contrast, a: Side, b: Side, unit: str, adjustment: Adjustment
    ) -> tuple[Slope | None, Slope | None, list[str]]:
        """Return the corrected gap and our own, with notes that say why if there are none."""
        answers = self._answers
        sides = [
            answers[has(answers["their_subjects"], self._positions[subject]) & answers["cell"].eq(cell)]
            for subject, cell in pair[:2]
        ]
        counts = [side["row"].nunique() for side in sides]
        if min(counts) < MIN_MARKED:
            found = f"{pair.name_a} has {counts[0]} and {pair.name_b} has {counts[1]}"
            return None, None, [f"Too few marked rows: {found}. A correction needs {MIN_MARKED} on each side."]
        events = stacked(a, b, (np.ones(len(a.scores)), np.ones(len(b.scores))))
        model = adjustment.model(events, unit)
        sample = events.assign(weight=events["row"].map(self._row_weights)).dropna(subset="weight")
        theirs = pd.concat([sides[0].assign(x=1.0), sides[1].assign(x=0.0)], ignore_index=True)
        ours, ours_in_sample = fit(model), fit(adjustment.model(sample, unit, like=model))
        people = fit(adjustment.model(theirs.assign(y=theirs["rating"]), unit, like=model))
        if ours is None or people is None:
            return None, None, [*model.notes, no_variation(adjustment, "the marked rows of the two sides never meet")]
        return corrected(ours, ours_in_sample, people), ours, model.notes


def _require_same_design(selection: Selection, marks: pd.DataFrame, dimension: str, n_events: int) -> None:
    """Refuse a sheet in which some of the compared events had no chance to be drawn."""
    if (rated := marks["dimension"][0]) != dimension:
        raise PowerError(f"The sheet rates {rated}, so it cannot correct {dimension}. Give dimension={rated!r}.")
    if not set(marks["filters"][0]) <= set(fingerprints(selection.filtered.settings.filters)):
        raise PowerError("The sheet was drawn under a filter that this study lacks. Apply the same one first.")
    if (covered := int(marks.groupby("stratum")["stratum_events"].first().sum())) < n_events:
        raise PowerError(
            f"The sheet's rows stand for {covered:,} scored events, and the study has {n_events:,}. Restore any rows "
            "that were deleted, and score the study as it was when the sheet was drawn."
        )


def _finished(marks: pd.DataFrame) -> pd.Series:
    """Tell which rows are marked, and refuse the kinds of partial marking that would tilt an estimate."""
    marked = marks["their_subjects"].notna()
    is_member = marks["their_subjects"].map(bool, na_action="ignore").eq(True)
    unfinished = (is_member & marks["rating"].isna()) | (~marked & marks["rating"].notna())
    if unfinished.any():
        raise PowerError(
            f"{marks['place'][unfinished].iloc[0]} is half marked, as are {int(unfinished.sum()) - 1} more. Leaving "
            "those out would tilt the estimate. Give each an entity and, unless that is 'none', a rating."
        )
    if not marked.groupby(marks["stratum"]).any().all():
        raise PowerError(
            "Too few rows are marked for every kind of event to be among them. Mark more, from the top down."
        )
    return marked
