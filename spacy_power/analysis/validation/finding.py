"""Find the events of a blind sheet in a study, which may be a later analysis of the same texts."""

from __future__ import annotations

import pandas as pd

from spacy_power.analysis.filtered import FilteredStudy
from spacy_power.analysis.highlight import SENTENCE_COLUMNS, bracketed
from spacy_power.analysis.validation.marks import Sheets, is_blind, read_marks
from spacy_power.errors import PowerError

_MOST_GONE = 0.5


def marked_rows(filtered: FilteredStudy, sheets: Sheets) -> pd.DataFrame:
    """Read blind sheets, with the columns that `read_marks` describes.

    `row` becomes the event's in this study, or -1. It `is_gone` if its document is here and it is not.
    """
    marks = read_marks(sheets)
    if not is_blind(marks):
        raise PowerError(
            "This sheet says whether we were right, but not what is right, so it can correct nothing. "
            "Draw one with validation_sheet(..., blind=True) or `spacy-power sample --blind`."
        )
    doc_ids = filtered.linked.documents["doc_id"]
    events = filtered.unfiltered.drop_duplicates("row")
    events = events.assign(doc_id=doc_ids.to_numpy()[events["doc"]])
    events = events[events["doc_id"].isin(marks["doc_id"])]
    events = pd.concat(filtered.detailed(events, ["event_id", *SENTENCE_COLUMNS]))
    rows = marks["event_id"].map(events.drop_duplicates("event_id").set_index("event_id")["row"])
    if (is_old := marks["event_id"].eq("")).any():
        rows = rows.fillna(_without_ids(marks[is_old], events))
    is_here = marks["doc_id"].isin(doc_ids)
    if not rows[is_here].notna().mean() >= 1 - _MOST_GONE:
        raise PowerError(
            f"{marks['place'][rows.isna()].iloc[0]} is no event of this study, and nor are {rows.isna().sum() - 1} "
            "more. Use a study of the texts that the sheet was drawn from, with the same ids."
        )
    return marks.assign(row=rows.fillna(-1).astype(int), is_gone=is_here & rows.isna())


def _without_ids(marks: pd.DataFrame, events: pd.DataFrame) -> pd.Series:
    """A sheet of format 1 holds positions, which fit its own study alone. In any other, its sentences must tell."""
    place = ["row", "doc_id", "frame_id", "role"]
    if pd.MultiIndex.from_frame(marks[place]).isin(pd.MultiIndex.from_frame(events[place])).all():
        return marks["row"]
    events = events.assign(sentence=[bracketed(event) for event in events.itertuples()])
    # A spreadsheet may have changed quotation marks and spaces.
    asked, known = (
        table[place].assign(words=table["sentence"].str.replace(r"[^\w\[\]*]", "", regex=True))
        for table in (marks, events)
    )
    found = asked.reset_index().merge(known, on=["doc_id", "role", "words"], suffixes=("_then", ""))
    found = found.assign(shift=(found["frame_id"] - found["frame_id_then"]).abs()).sort_values("shift", kind="stable")
    return found.drop_duplicates("index").set_index("index")["row"]
