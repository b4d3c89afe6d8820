"""The columns that filters and breakdowns can name."""

from collections.abc import Iterable

from spacy_power.store.schema import EVENTS, score_columns

OF_DOCUMENTS = ("doc_id", "n_tokens", "n_sentences")
OF_LOCAL_ENTITIES = ("pronouns", "named_by", "narrator")

# With these, a misspelt value is an error and not an empty result.
VOCABULARY = {
    "role": ("agent", "theme", "target"),
    "modality": ("actual", "hypothetical", "question"),
    "counterpart_kind": ("entity", "thing", "unstated"),
    "source": ("lexicon", "trained", "predicted", "corrected"),
    "kind": ("person", "group", "organization", "other"),
    "pronouns": ("she", "he", "they"),
    "named_by": ("name", "noun", "pronoun"),
    "form": ("NAME", "NOUN", "PRONOUN"),
}


def column_names(metadata: Iterable[str], dimensions: Iterable[str]) -> list[str]:
    """List every column, the user's own first."""
    computed = ["entity", "entity_id", "kind", "form", "position", *OF_LOCAL_ENTITIES, *OF_DOCUMENTS]
    return list(dict.fromkeys([*metadata, *computed, *EVENTS, *score_columns(dimensions)]))
