"""Check a user's own labels for verbs, from a mapping or a file."""

from __future__ import annotations

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from lemminflect import getAllLemmas

from spacy_power.connotation.lexica import NAMED, VERB_COLUMNS
from spacy_power.connotation.scores import PredicateScore, RoleScores, parse_label
from spacy_power.connotation.spelling import lemma, tidy
from spacy_power.errors import PowerError, require
from spacy_power.files.cells import as_text
from spacy_power.files.options import typed_by_hand
from spacy_power.files.tables import read_table

_UNKNOWN = "verb in this study like"


def read_mapping(
    corrections: Mapping[str, Any], predicates: Mapping[str, None], dimensions: list[str]
) -> list[PredicateScore]:
    """Turn each verb's label for power, or its labels by dimension, into scores. None leaves the verb unscored."""
    return [_correction(verb, labels, predicates, dimensions) for verb, labels in corrections.items()]


def check_file(path: str | PathLike[str], predicates: Mapping[str, None]) -> tuple[bool, dict[str, dict[str, None]]]:
    """Refuse a misspelt verb. A file may serve several studies, so it may hold verbs that this one lacks.

    Returns:
        Whether the file has labels, and for each verb the dimensions on which it says "None".
    """
    if str(path).lower() in NAMED:
        return True, {}
    labelled, withdrawn, known = False, {}, []
    with typed_by_hand() as options:
        records = list(read_table(Path(path).expanduser(), VERB_COLUMNS, options))
    for record in records:
        row = {name.strip().lower(): text for name, cell in record.items() if (text := as_text(cell))}
        verb = next((row.pop(column) for column in VERB_COLUMNS if column in row), "")
        labelled |= any(parse_label(cell) is not None for cell in row.values())
        known.append(is_used := tidy(verb) in predicates or lemma(verb) in predicates)
        if verb and not is_used and not getAllLemmas(tidy(verb).split()[0], upos="VERB"):
            require(lemma(verb), predicates, _UNKNOWN, f" (In {path}.)")
        if is_used and (names := [name for name in ("power", "agency") if row.get(name, "").lower() == "none"]):
            withdrawn[verb] = dict.fromkeys(names)
    if not any(known):
        raise PowerError(f"{path} corrects no verb of this study. `study.verbs()` lists them.")
    return labelled or not withdrawn, withdrawn


def _correction(verb: str, labels: Any, predicates: Mapping[str, None], dimensions: list[str]) -> PredicateScore:
    predicate = tidy(verb) if tidy(verb) in predicates else require(lemma(verb), predicates, _UNKNOWN)
    scores = {}
    for dimension, label in (labels if isinstance(labels, Mapping) else {"power": labels}).items():
        pair = RoleScores()
        if label is not None:
            value = parse_label(label)
            if value is None or abs(value) > 1:
                raise PowerError(
                    f"Cannot give {verb!r} the score {label!r}. Use agent, theme, equal, high, low, None or -1 to 1."
                )
            pair = pair.updated("relation" if dimension == "power" else "agent", value)
        scores[require(dimension, dimensions, "dimension")] = pair
    return PredicateScore(predicate, scores, dict.fromkeys(scores, 1.0), "corrected")
