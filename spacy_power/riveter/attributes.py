"""The dicts that Riveter's notebooks read as attributes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import pandas as pd

from spacy_power.riveter.personas import ByPersona, Personas


def attribute_dicts(personas: Personas, ids: Sequence[Any]) -> dict[str, Any]:
    """Return, by their names, those dicts that no getter gives."""

    def by_document(values: pd.Series) -> dict[Any, ByPersona]:
        found = {text_id: ByPersona({}, personas, int) for text_id in ids}
        for (doc, *names), value in values.to_dict().items():
            found[ids[doc]][tuple(names) if len(names) > 1 else names[0]] = value
        return found

    def verb_counts(role: str) -> dict[Any, ByPersona]:
        return by_document(uses[uses["role"] == role].groupby(["doc", "persona", "predicate"]).size())

    uses = personas.uses
    scored = uses.dropna(subset="score")
    clusters: dict[str, dict[str, int]] = {}
    for persona, wording, n in personas.wordings[["persona", "wording", "n"]].itertuples(index=False):
        clusters.setdefault(persona, {})[wording] = n
    return {
        "persona_match_count_dict": ByPersona(scored.groupby("persona").size().to_dict(), personas, int),
        "id_persona_score_dict": by_document(scored.groupby(["doc", "persona"])["score"].sum()),
        "id_persona_count_dict": by_document(uses.groupby(["doc", "persona"]).size()),
        "id_nsubj_verb_count_dict": verb_counts("agent"),
        "id_dobj_verb_count_dict": verb_counts("theme"),
        "entity_match_count_dict": ByPersona(clusters, personas, dict),
    }
