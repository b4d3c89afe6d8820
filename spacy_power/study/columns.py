"""The columns that filters and breakdowns can name."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches
from typing import Any

from spacy_power.errors import PowerError
from spacy_power.study.schema import EVENTS, score_columns

OF_DOCUMENTS = ("doc_id", "n_tokens", "n_sentences")
OF_FIGURES = ("pronouns", "named_by", "narrator")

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

_LISTED = 50


def column_names(metadata: Iterable[str], dimensions: Iterable[str]) -> list[str]:
    """List every column, the user's own first."""
    computed = ["entity", "entity_id", "kind", "form", "position", *OF_FIGURES, *OF_DOCUMENTS]
    return list(dict.fromkeys([*metadata, *computed, *EVENTS, *score_columns(dimensions)]))


def require(value: Any, known: Collection[str], what: str, advice: str = "") -> str:
    """Return the value if it is known, or raise with the nearest known ones."""
    if isinstance(value, str) and value in known:
        return value
    text = str(value).casefold()
    near = [each for each in known if text in each.casefold()][:5] or get_close_matches(str(value), known)
    if near:
        choices = f" Did you mean {' or '.join(map(repr, near))}?"
    else:
        choices = f" Choose from: {', '.join(known)}." if 0 < len(known) <= _LISTED else ""
    raise PowerError(f"There is no {what} {value!r}.{choices}{advice}")
