"""Set marked blind sheets beside a study's events, to correct its comparisons."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from spacy_power.analysis.selection import Selection
from spacy_power.analysis.stats.adjusted import Gap, fit, no_variation, stacked, too_few_clusters
from spacy_power.analysis.stats.adjustment import Adjustment
from spacy_power.analysis.stats.contrasts import Contrast
from spacy_power.analysis.stats.correction import corrected, unseen_variance
from spacy_power.analysis.stats.method import Side
from spacy_power.analysis.stats.regression import Slope
from spacy_power.analysis.subjects import choose
from spacy_power.analysis.validation.accuracy import has, weights_of
from spacy_power.analysis.validation.finding import marked_rows
from spacy_power.analysis.validation.keys import fingerprints
from spacy_power.analysis.validation.marks import Sheets
from spacy_power.errors import PowerError, require
from spacy_power.phrasing import counted

MIN_MARKED = 10
# A later analysis may have this share of events that a sheet had no chance to draw.
_MOST_NEW = 0.1
# The note names the allowance for unseen members if it makes the interval this many times as wide.
_MUCH_WIDER = 2


class Correction(NamedTuple):
    """A corrected gap, and what it is made of.

    Attributes:
        slope: The gap, or None if the `notes` say why there is none.
        of_corpus: The part of its variance that no marking removes.
        of_unseen: The part that allows for members whom the sheet did not meet.
        distances: For each side, the mean square of how far such a member's rating may lie from its score.
    """

    slope: Slope | None
    notes: list[str]
    of_corpus: float = 0.0
    of_unseen: float = 0.0
    distances: tuple[float, ...] = ()


class Checked:
    """The people's answers for a sample of a selection's events.

    Attributes:
        dimension: What they rated.
        n_rows: How many different events they marked.
    """

    def __init__(self, selection: Selection, sheets: Sheets, dimension: str | None = None) -> None:
        if selection.method.average != "pooled" or selection.method.min_mentions_per_document:
            raise PowerError(
                "A sheet samples events, so `checked` corrects the pooled mean of all of them. "
                "Drop `average` and `min_mentions_per_document`."
            )
        marks = marked_rows(selection.filtered, sheets)
        self.dimension: str = marks["dimension"][0]
        if dimension not in (None, self.dimension):
            raise PowerError(f"The sheet rates {self.dimension}, so it cannot correct {dimension}. Leave that out.")
        self._population = selection.with_scores(selection.everyone, self.dimension).drop_duplicates("row")
        self._own = next((own for own in selection.filtered.settings.own if own.name == self.dimension), None)
        self._event_ids = selection.filtered.linked.identified["event_id"] if self._own else None
        self._positions = _positions(selection, marks["names"][0])
        self._notes = _require_same_design(selection, marks, len(self._population))
        marked = _finished(marks)
        if gone := marks["item"][marked & marks["is_gone"]].nunique():
            self._notes.append(f"Left out, since this study lacks their events: {counted(gone, 'marked row')}.")
        # The other rows of a stratum stand in for those that are gone, and each draw counts by its marked rows.
        marks = marks[marked & ~marks["is_gone"]].assign(weight=weights_of(marks, marked & ~marks["is_gone"]))
        draws = marks.groupby("draw")["item"].nunique()
        marks["weight"] *= marks["draw"].map(draws / draws.sum())
        self._stratum_weights = marks.groupby(["stratum", "item"])["weight"].sum().groupby("stratum").first().to_numpy()
        marks = marks[marks["row"] >= 0]
        self.n_rows = marks["row"].nunique()
        self._row_weights = marks.groupby("row")["weight"].sum()
        answers = marks[["row", "weight", "their_subjects", "their_role", "rating"]]
        self._answers = self._population[["row", "event", "cell", "original", "passage", "role"]].merge(answers)
        self._answers["role"] = self._answers["their_role"].fillna(self._answers["role"])

    def gap(self, pair: Contrast, a: Side, b: Side, unit: str, adjustment: Adjustment) -> Gap:
        """Return the gap that the people would find if they marked every event."""
        slope, notes, _, of_unseen, _ = self.correct(pair, a, b, unit, adjustment)
        if slope is None:
            return Gap(notes=(*notes, *self._notes))
        lacking = too_few_clusters(slope, adjustment, unit)
        notes += [f"Corrected by {counted(self.n_rows, 'marked row')}.", *self._notes]
        if slope.variance > _MUCH_WIDER**2 * (slope.variance - of_unseen):
            notes.append("Most of the interval allows for missed members that the sheet did not meet. Mark more rows.")
        gap = Gap.of(slope, notes + lacking, tested=not lacking)
        most = max(2, 2 * self._answers["rating"].abs().max(), abs(slope.value))
        return gap._replace(low=np.maximum(gap.low, -most), high=np.minimum(gap.high, most))

    def correct(self, pair: Contrast, a: Side, b: Side, unit: str, adjustment: Adjustment) -> Correction:
        """Correct the gap between two sides."""
        answers = self._answers
        sides = [
            answers[has(answers["their_subjects"], self._positions[subject]) & answers["cell"].eq(cell)]
            for subject, cell in pair[:2]
        ]
        counts = [side["row"].nunique() for side in sides]
        if min(counts) < MIN_MARKED:
            found = f"{pair.name_a} has {counts[0]} and {pair.name_b} has {counts[1]}"
            return Correction(None, [f"Too few marked rows: {found}. A correction needs {MIN_MARKED} on each side."])
        events = stacked(a, b, (np.ones(len(a.scores)), np.ones(len(b.scores))))
        model = adjustment.model(events, unit)
        sample = events.assign(weight=events["row"].map(self._row_weights)).dropna(subset="weight")
        if own := self._own:  # A taught model is too right about the events that it learnt from.
            sample["y"] = own.of(sample["row"].map(self._event_ids), "held_out").fillna(sample["y"])
        theirs = pd.concat([sides[0].assign(x=1.0), sides[1].assign(x=0.0)], ignore_index=True)
        ours, ours_in_sample = fit(model), fit(adjustment.model(sample, unit, like=model))
        people = fit(adjustment.model(theirs.assign(y=theirs["rating"]), unit, like=model))
        if ours is None or people is None:
            reason = no_variation(adjustment, "the marked rows of the two sides never meet")
            return Correction(None, [*model.notes, reason])

        scores, of_unseen, distances = self._population[self.dimension], 0.0, []
        for side, marked, (_, cell) in zip((a, b), sides, pair[:2], strict=True):
            distances.append(float(((scores - side.scores.mean()) ** 2).mean() + marked["rating"].var(ddof=0)))
            weights = 1 + (self._stratum_weights - 1).clip(min=0) * self._population["cell"].eq(cell).mean()
            of_unseen += unseen_variance(weights, len(side.scores), distances[-1])
        slope, trust = corrected(ours, ours_in_sample, people, min(counts))
        slope = replace(slope, unseen=ours.unseen + of_unseen)
        of_corpus = trust**2 * (ours.variance - ours.unseen) + ours.unseen
        return Correction(slope, model.notes, of_corpus, of_unseen, tuple(distances))


def _positions(selection: Selection, names: list[str]) -> list[int]:
    """Find each subject among a sheet's choices. A cast may have given an entity another name since."""
    known = {name: at for at, name in enumerate(names)}
    subjects = selection.subjects.names["entity"]
    for at, name in enumerate(names if not known.keys() >= set(subjects) else ()):
        with suppress(PowerError):
            known.setdefault(choose(selection.filtered, [name]).names["entity"][0], at)
    advice = " The sheet did not ask about it; draw one that does, with `of`."
    return [known[require(name, known, "choice on the sheet", advice)] for name in subjects]


def _require_same_design(selection: Selection, marks: pd.DataFrame, n_events: int) -> list[str]:
    """Refuse a sheet that had no chance to draw many of the compared events, and return a note if it is a few."""
    if not set(marks["filters"][0]) <= set(fingerprints(selection.filtered.settings.filters)):
        raise PowerError("The sheet was drawn under a filter that this study lacks. Apply the same one first.")
    covered = marks.drop_duplicates("stratum").groupby("draw")["stratum_events"].sum()
    new = n_events - int(covered.min())
    if (covered < marks.groupby("draw")["n_events"].first()).any() or new > _MOST_NEW * n_events:
        raise PowerError(
            f"The sheet's rows stand for {covered.min():,} scored events, and the study has {n_events:,}. Restore any "
            "rows that were deleted, and use the triggers and the scores with which the sheet was drawn."
        )
    return [f"Taken to be like the others, since they are newer than the sheet: {counted(new, 'event')}."] * (new > 0)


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
