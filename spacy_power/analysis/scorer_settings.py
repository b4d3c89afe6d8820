"""What a manifest says about how its events were scored."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from spacy_power.connotation.lexica import NAMED
from spacy_power.connotation.scorer import Scorer


def connotation(manifest: Mapping[str, Any]) -> Mapping[str, Any]:
    """Return the description of the component that scored the verbs."""
    return manifest["components"].get("power_connotation", {})


def frame_rules(manifest: Mapping[str, Any]) -> dict[str, bool]:
    """Return the keywords of `frame_scores` that the analysis used."""
    used = connotation(manifest)
    return {"require_theme": used.get("require_theme", True), "score_negated": used.get("negated") == "score"}


def scorer(manifest: Mapping[str, Any]) -> Scorer | None:
    """Build the analysis's scorer again, unless it used a head or a lexicon that is not to hand."""
    used = connotation(manifest)
    names = [lexicon["name"] for lexicon in used.get("lexica", [])]
    if not used or not set(names) <= set(NAMED):
        return None
    rebuilt = Scorer(mode=used["mode"], lexicon=names, predict=used["predict"])
    now = rebuilt.describe()
    return rebuilt if (now["head"], now["lexica"]) == (used["head"], used["lexica"]) else None
