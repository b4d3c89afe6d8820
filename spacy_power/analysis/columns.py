"""The columns that filters and breakdowns can name, and what their values mean."""

from collections.abc import Collection, Iterable

import numpy as np
import pandas as pd

from spacy_power.store.schema import EVENTS, score_columns

OF_DOCUMENTS = ("doc_id", "n_tokens", "n_sentences")
OF_LOCAL_ENTITIES = ("pronouns", "named_by", "narrator", "n_mentions")
# Our columns that give way to a user's column of the same name. With "text_" in front they are always ours.
YIELDING = {f"text_{name}": name for name in ("trigger", "section", "section_title", "event_id")}
# The scores that belong to a verb, as in the papers.
BY_VERB = ("power", "agency")
# The share of events in which someone is the agent, which can be compared like a score.
AGENT_SHARE = "agent_share"
# A score in context that lies this near to zero is neutral.
NEUTRAL_BAND = 0.25

# With these, a misspelt value is an error and not an empty result.
VOCABULARY = {
    "role": ("agent", "theme", "target", "owner"),
    "modality": ("actual", "hypothetical", "question"),
    "counterpart_kind": ("entity", "thing", "unstated"),
    "source": ("lexicon", "trained", "predicted", "corrected"),
    "kind": ("person", "group", "organization", "other"),
    "pronouns": ("she", "he", "they"),
    "named_by": ("name", "noun", "pronoun"),
    "form": ("NAME", "NOUN", "PRONOUN"),
    "trigger": ("verb", "noun", "state"),
    "text_trigger": ("verb", "noun", "state"),
}


def own_name(column: str, metadata: Collection[str]) -> str:
    """Return what users' tables call one of our columns, which gives way to a column of theirs."""
    return own_name(f"text_{column}", metadata) if column in metadata else column


def column_names(metadata: Collection[str], dimensions: Iterable[str]) -> list[str]:
    """List every column, the user's own first."""
    computed = ["entity", "entity_id", "kind", "form", "position", *OF_LOCAL_ENTITIES, *OF_DOCUMENTS]
    computed += ["event_id", own_name("copy_of", metadata)]
    return list(dict.fromkeys([*metadata, *computed, *EVENTS, *YIELDING, *score_columns(dimensions)]))


def signs(scores: pd.Series, graded: bool) -> pd.Series:
    """Return +1, 0 or -1 for each score that counts as positive, neutral or negative. Labels are not `graded`."""
    return np.sign(scores.mask(scores.abs() <= (NEUTRAL_BAND if graded else 0), 0.0))
