"""A predicate's scores, and the rules for which of them a use of it gets."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

Source = Literal["lexicon", "trained", "predicted", "corrected"]
# Whom a score is given to. In a relation the theme gets the opposite of the agent's score.
Credit = Literal["agent", "theme", "relation"]

# The scores that belong to one participant in one sentence, and not to a verb.
IN_CONTEXT = ("power_in_context", "agency_in_context")

# They link or possess, and say nothing of what anyone does.
UNSCORED = frozenset({"be", "have"})

RELATION_LABELS = {"agent": 1.0, "theme": -1.0}
_LABELS = {
    **RELATION_LABELS,
    **dict.fromkeys(("pos", "positive", "high", "+"), 1.0),
    **dict.fromkeys(("equal", "neutral", "="), 0.0),
    **dict.fromkeys(("neg", "negative", "low"), -1.0),
}


def bare_label(text: str) -> str:
    """Return a label in lower case, without the prefix that "power_agent" has."""
    return text.strip().lower().rpartition("_")[2]


def parse_label(label: object) -> float | None:
    """Return the score that a label ("agent", "low") or a finite number (0.5, "0,5") stands for, or else None."""
    text = str(label)
    if bare_label(text) in _LABELS:
        return _LABELS[bare_label(text)]
    try:
        value = float(text.replace(",", ".").replace("−", "-"))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


class RoleScores(NamedTuple):
    """What a predicate gives its agent and its theme on one dimension; None where it says nothing."""

    agent: float | None = None
    theme: float | None = None

    def updated(self, role: Credit, score: float) -> "RoleScores":
        """Return the pair with a score given to one role, or to both if it is a relation."""
        if role == "relation":
            return RoleScores(float(score), 0.0 - score)
        return RoleScores(float(score), self.theme) if role == "agent" else RoleScores(self.agent, float(score))


class Use(NamedTuple):
    """A predicate in a sentence, with the words of its arguments if they are stated."""

    predicate: str
    agent: str | None
    theme: str | None
    sentence: str


@dataclass(frozen=True)
class PredicateScore:
    """Everything that is known of one predicate.

    Attributes:
        predicate: The lemma, with any particle and preposition.
        scores: The dimensions that it has a score on.
        confidence: For each of those, how likely the score is to be the raters' label. It is 1 for a
            lexicon's own value, and below 1 for the head's.
        source: "lexicon" if a loaded lexicon has an entry, "trained" if the head was trained on the
            predicate, "predicted" if it was not, "corrected" if the user gave it, and None if there are no scores.
    """

    predicate: str
    scores: Mapping[str, RoleScores] = field(default_factory=dict)
    confidence: Mapping[str, float] = field(default_factory=dict)
    source: Source | None = None

    def overridden_by(self, other: "PredicateScore") -> "PredicateScore":
        """Return these scores with another's in their place, on the dimensions that it has."""
        scores, confidence = {**self.scores, **other.scores}, {**self.confidence, **other.confidence}
        return replace(self, scores=scores, confidence=confidence, source=other.source)

    @property
    def power(self) -> float | None:
        """The agent's power: +1, 0, -1, or None."""
        return self.scores["power"].agent if "power" in self.scores else None

    @property
    def agency(self) -> float | None:
        """The agent's agency: +1, 0, -1, or None."""
        return self.scores["agency"].agent if "agency" in self.scores else None


def frame_scores(
    score: PredicateScore,
    *,
    has_theme: bool,
    reflexive: bool,
    negated: bool,
    require_theme: bool = True,
    score_negated: bool = False,
) -> dict[str, RoleScores]:
    """Select the scores that apply to one use of a predicate.

    Args:
        score: The predicate's scores.
        has_theme: Whether the use has a theme.
        reflexive: Whether that theme is the agent itself.
        negated: Whether the text says that it does not happen.
        require_theme: Power is a relation, so it needs a theme unless this is false.
        score_negated: Whether a negated use is scored like any other.
    """
    if score.predicate in UNSCORED or (negated and not score_negated):
        return {}
    has_power = not reflexive and (has_theme or not require_theme)
    return {dimension: pair for dimension, pair in score.scores.items() if has_power or dimension != "power"}
