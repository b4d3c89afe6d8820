"""What lies behind a score: its verbs and wordings, and what it leaves out."""

from __future__ import annotations

import numpy as np
import pandas as pd

from spacy_power.analysis import scorer_settings
from spacy_power.analysis.columns import VOCABULARY
from spacy_power.analysis.selection import KEYS, Selection
from spacy_power.connotation.scores import IN_CONTEXT, UNSCORED

USE = ["predicate", "role"]


def verb_table(selection: Selection, dimension: str) -> pd.DataFrame:
    """Return each subject's verbs, commonest first. Their `contribution`s add up to its score."""
    scored = selection.scored(dimension)
    by_document = selection.method.average == "documents"
    weight = 1 / scored.groupby([*KEYS, "doc"])["doc"].transform("size") if by_document else 1.0
    scored = scored.assign(weight=weight)
    scored["contribution"] = scored[dimension] * scored["weight"] / scored.groupby(KEYS)["weight"].transform("sum")
    table = scored.groupby([*KEYS, *USE], as_index=False).agg(
        n=("doc", "size"),
        score=(dimension, "mean"),
        contribution=("contribution", "sum"),
        n_documents=("doc", "nunique"),
        source=("source", "first"),
    )
    if dimension in selection.filtered.graded:
        table["source"] = "in context" if dimension in IN_CONTEXT else "your own"
    return table.sort_values([*KEYS, "n"], ascending=[True, True, False], kind="stable")


def wording_table(selection: Selection) -> pd.DataFrame:
    """Return how each subject is mentioned, and how often."""
    filtered = selection.filtered
    mentions = filtered.linked.mentions
    found = mentions.loc[filtered.kept[mentions["doc"]], ["local_entity", "mention_id", "doc", "wording", "form"]]
    found = selection.subjects.members.attach(found)
    found["wording"] = found["wording"].str.lower()
    table = found.groupby(["subject", "wording"], as_index=False).agg(
        form=("form", "first"), n=("doc", "size"), n_documents=("doc", "nunique")
    )
    return table.sort_values(["subject", "n"], ascending=[True, False], kind="stable")


def coverage_table(selection: Selection, dimension: str) -> pd.DataFrame:
    """Return how many of each subject's events are scored, and by what."""
    events = selection.events
    scored = events[selection.filtered.dimension(dimension)].notna()
    by_verb = scored & (dimension not in selection.filtered.graded)
    counts = {f"n_{source}": by_verb & events["source"].eq(source) for source in VOCABULARY["source"]}
    table = pd.DataFrame({"n_events": scored | True, "n_scored": scored, **counts}).astype(int)
    table = table.groupby([events[key] for key in KEYS]).sum()
    table.insert(2, "scored_share", table["n_scored"] / table["n_events"])
    return table.reset_index()


def unscored_table(selection: Selection, dimension: str) -> pd.DataFrame:
    """Return each subject's commonest events without a score, and why they have none."""
    events = selection.events[selection.events[selection.filtered.dimension(dimension)].isna()]
    rules = scorer_settings.frame_rules(selection.filtered.linked.stored.manifest)
    is_power = dimension == "power"
    reasons = {
        "its noun or state has the score": pd.Series(dimension in IN_CONTEXT, events.index),
        "not given a score": pd.Series(dimension in selection.filtered.graded, events.index),
        "scored in context alone": events["trigger"].isin(["noun", "state"]) | events["role"].eq("owner"),
        "target": events["role"].eq("target") & (selection.filtered.settings.rescoring.targets is None),
        "never scored": events["predicate"].isin(UNSCORED),
        "not the agent": events["role"].ne("agent") & (dimension == "agency"),
        "negated": events["negated"] & (not rules["score_negated"]),
        "reflexive": events["reflexive"] & is_power,
        "no theme": ~events["has_theme"] & (is_power and rules["require_theme"]),
    }
    reason = np.select([mask.to_numpy(bool) for mask in reasons.values()], list(reasons), "verb has no score")
    table = events.assign(reason=reason).groupby([*KEYS, *USE, "reason"]).size().reset_index(name="n")
    return table.sort_values([*KEYS, "n"], ascending=[True, True, False], kind="stable")
