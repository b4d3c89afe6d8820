"""A study's results in a few lines, for the command line, a notebook and a page that is read without scripts."""

from __future__ import annotations

import pandas as pd

from spacy_power.analysis import scorer_settings
from spacy_power.analysis.breakdown import By, split
from spacy_power.analysis.columns import BY_VERB
from spacy_power.analysis.filtered import FilteredStudy
from spacy_power.analysis.selection import Selection
from spacy_power.analysis.tables.scores import score_table
from spacy_power.notebook import html_table, signed
from spacy_power.output.labels import unnamed

_ENTITIES = 10
_BROKEN_DOWN = 20


def summary_table(filtered: FilteredStudy, by: By) -> pd.DataFrame:
    """Return the main scores of the groups, broken down if that is short, or else of the commonest named entities."""
    if groups := filtered.settings.groups:
        is_short = len(groups) * len(split(filtered, by).levels) <= _BROKEN_DOWN
        selection = Selection(filtered, "groups", by if is_short else None)
    else:
        counts = filtered.events["entity_id"].value_counts()
        named = counts[~unnamed(filtered.linked)[counts.index]]
        names = filtered.linked.entities["entity"][(named if len(named) else counts).index[:_ENTITIES]]
        selection = Selection(filtered, names.tolist() or "entities")
    table = score_table(selection)
    power, agency = filtered.leading
    limits = zip(table[f"{power}_low"], table[f"{power}_high"], strict=True)
    columns = {
        _heading(power): table[power],
        "95% interval": ["too little data" if pd.isna(low) else f"{low:+.2f} to {high:+.2f}" for low, high in limits],
        **{_heading(name): table[name] for name in (agency, *BY_VERB, *filtered.graded) if name in table},
        "events": table["n_events"],
        "docs": table["n_documents"],
    }
    return selection.spell_out(table[["subject", "cell"]].assign(**columns))


def summary_html(filtered: FilteredStudy, caption: str) -> str:
    """Return `summary_table` for a notebook."""
    if reason := why_empty(filtered):
        return html_table(f"{caption}. {reason}", [], [])
    table = summary_table(filtered, None)
    scores = table.select_dtypes("float").map(signed)
    return html_table(f"{caption}. {triggers_sentence(filtered)}", table.columns, table.assign(**scores).to_numpy())


def _heading(dimension: str) -> str:
    return f"{dimension}\nby verb" if dimension in BY_VERB else dimension.replace("_in_context", "\nin context")


def triggers_sentence(filtered: FilteredStudy) -> str:
    """Say what counted as an event."""
    if scorer_settings.connotation(filtered.linked.stored.manifest).get("triggers") == "all":
        return "Events come from verbs, nouns and states (triggers: all)."
    return "Events come from verbs alone (triggers: verbs)."


def why_empty(filtered: FilteredStudy) -> str | None:
    """Say why a study has no events, if it has none."""
    if len(filtered.events):
        return None
    if len(filtered.unfiltered):
        return "No event meets the filter, so there is nothing to score."
    if len(filtered.linked.entities):
        return "The people in these texts take part in no event, so there is nothing to score."
    return "No people were found in these texts, so there is nothing to score."
