"""What a reader must know before trusting a group's score."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from spacy_power.analysis.filtered import FilteredStudy
from spacy_power.analysis.groups.definitions import Group, Rule
from spacy_power.analysis.groups.gaps import documents_named
from spacy_power.analysis.selection import KEYS, Key, Selection
from spacy_power.analysis.stats.estimates import MIN_EVENTS
from spacy_power.analysis.stats.people import named_by
from spacy_power.analysis.subjects import GROUP_KIND
from spacy_power.files.cells import some
from spacy_power.phrasing import counted, short

# One entity or document holds much of a group if it has more than this share of its events.
MUCH = 1 / 3
# In a small corpus every document does, so it must also hold this many times an even share.
_UNEVEN = 1.5
# A group that gives this share to the entity that it names is that entity's alias.
_ALIAS = 0.9
_OVERLAPS_LISTED = 20
# One of so many largest entities is in doubt if a question bears on this share of its events.
_MAIN_ENTITIES, _IN_DOUBT = 10, 0.1

ONE_DOCUMENT = "The interval rests on the passages of one document, and says nothing of other texts."
FORMAT_1 = (
    "This study is of format 1, so one matching mention admits an entity to a group (match 'any'). "
    "Analyse the texts again to use the other kinds of match."
)
EARLIER = (
    "This study was made by an earlier release, and keeps that release's numbers. Analyse the texts again for "
    "intervals that allow for copies and for people who recur."
)


class StudyWarning(NamedTuple):
    """A sentence `about` a group, by its name, or about the whole study ("")."""

    about: str
    text: str


def study_warnings(filtered: FilteredStudy) -> list[StudyWarning]:
    """Return the warnings about a study and about each of its groups."""
    general = [*_missing_subjects(filtered), *_copies(filtered)] + [EARLIER] * (filtered.linked.stored.first_format < 3)
    found = [StudyWarning("", text) for text in (*general, *filtered.caveats.values(), *_main_doubts(filtered))]
    if filtered.events["original"].nunique() == 1:
        found.append(
            StudyWarning("", "Intervals rest on the passages of one document, and say nothing of other texts.")
        )
    if not filtered.settings.groups:
        return found
    selection = Selection(filtered, "groups")
    names = selection.subjects.names["entity"]
    for (subject, _), texts in row_warnings(selection).items():
        found += [StudyWarning("" if text in (FORMAT_1, *general) else names[subject], text) for text in texts]
    for (a, b), count in _shared(selection).nlargest(_OVERLAPS_LISTED).items():
        found.append(StudyWarning(names[a], overlap(names[a], names[b], count)))
    return list(dict.fromkeys(found))


def row_warnings(selection: Selection) -> dict[Key, list[str]]:
    """Return the warnings about each `subject` in each `cell` that has any."""
    filtered, names = selection.filtered, selection.subjects.names
    found: dict[Key, list[str]] = defaultdict(list)
    groups = names["entity"][names["kind"] == GROUP_KIND]
    for text in _missing_subjects(filtered):
        in_cast = filtered.linked.local_entities["in_cast"].to_numpy()[selection.events["local_entity"]]
        for key in selection.events.loc[in_cast, KEYS].drop_duplicates().itertuples(index=False, name=None):
            found[key].append(text)
    for text in _copies(filtered):
        counts = selection.events.groupby(KEYS)[["doc", "original"]].nunique()
        for key in counts.index[counts["doc"] > counts["original"]]:
            found[key].append(text)
    if groups.empty:
        return found
    events = selection.events[selection.events["subject"].isin(groups.index)]
    for key, text in [*_large_entities(selection, events), *_large_documents(selection, events)]:
        found[key].append(text)
    cells = events.groupby("subject")["cell"].unique()
    by_words = {group.name for group in filtered.settings.groups if any(rule.matches_mentions for rule in group.rules)}
    for subject, name in groups.items():
        texts = filtered.gaps[name] + [FORMAT_1] * (name in by_words and not filtered.linked.knows_usage)
        for cell in cells.get(subject, [0]) if texts else ():
            found[subject, cell] += texts
    return found


def overlap(a: str, b: str, count: int) -> str:
    """Say that two groups share events."""
    return f"{short(a)!r} and {short(b)!r} share {counted(count, 'event')}, which count for both."


def holders(filtered: FilteredStudy, events: pd.DataFrame) -> pd.DataFrame:
    """Return each event's `entity_id`, and its `doc` if the entity goes by a noun, or else -1.

    Nouns pool by their wording, but "the patient" of one document is not the patient of another.
    """
    by_name = filtered.linked.local_entities["named_by"].eq("name").to_numpy()[events["local_entity"]]
    return pd.DataFrame({"entity_id": events["entity_id"], "doc": np.where(by_name, -1, events["doc"])})


def _largest(events: pd.DataFrame, parts: pd.DataFrame) -> pd.DataFrame:
    """Return the part with the largest `share` of each subject and cell that has enough events to be read."""
    counts = events[KEYS].join(parts).value_counts().reset_index(name="n")
    total = counts.groupby(KEYS)["n"].transform("sum")
    return counts.assign(share=counts["n"] / total)[total >= MIN_EVENTS].drop_duplicates(KEYS)


def _large_entities(selection: Selection, events: pd.DataFrame) -> Iterator[tuple[Key, str]]:
    filtered, names = selection.filtered, selection.subjects.names["entity"]
    groups = {group.name: group for group in filtered.settings.groups}
    one_document = filtered.events["doc"].nunique() == 1
    for row in _largest(events, holders(filtered, events)).itertuples():
        name, entity = names[row.subject], filtered.linked.entities["entity"][row.entity_id]
        could_be_alias = row.share >= _ALIAS and (row.doc < 0 or one_document)
        if row.share > MUCH and not (could_be_alias and _asks_for(groups[name], entity)):
            text = f"One entity, {short(entity)!r}, holds {row.share:.0%} of the events of {short(name)!r}."
            yield (row.subject, row.cell), text


def _asks_for(group: Group, entity: str) -> bool:
    """Whether a group is of narrators, or shares a word with an entity's name, titles aside."""
    named = Group(group.name, (*group.rules, Rule(words=(group.name,))))
    return bool(named_by(named, [entity])[0]) or all(rule.narrator for rule in group.rules)


def _large_documents(selection: Selection, events: pd.DataFrame) -> Iterator[tuple[Key, str]]:
    names = selection.subjects.names["entity"]
    n_documents = selection.everyone.groupby("cell")["doc"].nunique()
    for row in _largest(events, events[["doc"]]).itertuples():
        if row.share > max(MUCH, _UNEVEN / n_documents[row.cell]):
            title, name = selection.filtered.linked.title_of(row.doc), short(names[row.subject])
            yield (row.subject, row.cell), f"One document, {title}, holds {row.share:.0%} of the events of {name!r}."


def _shared(selection: Selection) -> pd.Series:
    """Count the events that each pair of subjects has in common."""
    events = selection.events
    shape = len(selection.everyone), len(selection.subjects.names)
    inside = sparse.csr_array((np.ones(len(events), int), (events["event"], events["subject"])), shape=shape)
    shared = sparse.triu(inside.T @ inside, k=1)
    return pd.Series(shared.data, pd.MultiIndex.from_arrays([shared.row, shared.col])).sort_index()


def weighty(filtered: FilteredStudy) -> pd.DataFrame:
    """Return the doubts that bear on enough of an entity's events to change its score."""
    doubts = filtered.doubts
    return doubts[
        doubts["n_events"] >= _IN_DOUBT * doubts["entity_id"].map(filtered.events["entity_id"].value_counts())
    ]


def _main_doubts(filtered: FilteredStudy) -> Iterator[str]:
    main, doubts = filtered.events["entity_id"].value_counts().index[:_MAIN_ENTITIES], weighty(filtered)
    if names := doubts["entity"][doubts["entity_id"].isin(main)].unique().tolist():
        yield (
            f"Who is who is in doubt for {some(list(map(short, names)))}. To check, write the questions with "
            "`spacy-power doubts DIR doubts.xlsx`, answer them, and give the file to `spacy-power reassign`."
        )


def _copies(filtered: FilteredStudy) -> Iterator[str]:
    if filtered.n_copies:
        yield (
            f"Copies or near copies of other documents: {filtered.n_copies:,} of the {filtered.kept.sum():,}. "
            "A copy counts in scores, but is one with its original in intervals and tests."
        )


def _missing_subjects(filtered: FilteredStudy) -> Iterator[str]:
    linked = filtered.linked
    components = linked.stored.manifest["components"]
    if not (column := components.get("analyze", {}).get("subject_column")):
        return
    subjects = filtered.membership.column(column).astype("string").str.strip()[filtered.kept].dropna()
    cast = components["entity_power"].get("cast") or ()
    names = {alias: member["name"] for member in cast for alias in member["aliases"]}
    present = linked.local_entities[linked.local_entities["in_cast"]]
    found = set(zip(present["doc"], present["base_name"], strict=True))
    if missed := [doc for doc, name in subjects.items() if name and (doc, names.get(name, name)) not in found]:
        where = documents_named(linked.documents["doc_id"][missed].tolist())
        yield f"The subject that {column!r} names was not found in {where}."
