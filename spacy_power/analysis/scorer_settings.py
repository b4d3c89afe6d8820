"""What a manifest says about how its events were scored."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from spacy_power.analysis.linked import LinkedStudy
from spacy_power.connotation.lexica import NAMED
from spacy_power.connotation.scorer import Scorer
from spacy_power.connotation.scores import PredicateScore, RoleScores


def connotation(manifest: Mapping[str, Any]) -> Mapping[str, Any]:
    """Return the description of the component that scored the verbs."""
    return manifest["components"].get("power_connotation", {})


def frame_rules(manifest: Mapping[str, Any]) -> dict[str, bool]:
    """Return the keywords of `frame_scores` that the analysis used."""
    used = connotation(manifest)
    return {"require_theme": used.get("require_theme", True), "score_negated": used.get("negated") == "score"}


def labels_of_targets(linked: LinkedStudy) -> list[PredicateScore] | None:
    """Return the labels that the analysis had for the verbs with a target, or None if they cannot be known."""
    stored, events = linked.stored, linked.events
    used = connotation(stored.manifest)
    if used and stored.first_format > 2:
        labels: dict[str, Any] = {}
        for row in stored.across("labels").to_pylist():
            label = labels.setdefault(row["predicate"], PredicateScore(row["predicate"], {}, {}, row["source"]))
            label.scores[row["dimension"]] = RoleScores(row["agent"], row["theme"])
            label.confidence[row["dimension"]] = row["confidence"]
        return list(labels.values())
    # Earlier formats did not store them, so their scorer is built again if its head and lexica are to hand.
    names = [lexicon["name"] for lexicon in used.get("lexica", [])]
    if not set(names) <= set(NAMED):
        return None
    scorer = Scorer(lexicon=names, predict=used.get("predict", True))
    if used and any(scorer.describe()[key] != used[key] for key in ("head", "lexica")):
        return None
    return scorer.score_predicates(events.query("role == 'target' and trigger == 'verb'")["predicate"].unique())
