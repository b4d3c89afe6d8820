"""The `power_connotation` component: find frames and score them."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Mapping
from typing import Any, Literal, Self

import srsly
from spacy.tokens import Doc

from spacy_power.connotation.in_context.scorer import InContextScorer
from spacy_power.connotation.scorer import Scorer
from spacy_power.connotation.scores import IN_CONTEXT, PredicateScore, Use, frame_scores
from spacy_power.entities.mentions.people import hidden_words
from spacy_power.errors import PowerError
from spacy_power.frames.clauses import Clause, add_nouns_and_states, find_clauses
from spacy_power.frames.phrases import extent
from spacy_power.frames.tree import Tree, Word, read_tree
from spacy_power.pipeline.doc import extensions, records
from spacy_power.pipeline.doc.frame_records import clause_fields
from spacy_power.pipeline.doc.results import ROLES
from spacy_power.pipeline.stored import StoredInOneFile

# Takes a parse and a lexicon's entries of several words, and returns a clause for each verb, in order.
FrameFinder = Callable[[Tree, Container[str]], list[Clause]]


FORMAT = 3


class PowerConnotation(StoredInOneFile):
    """Sets `doc._.power_frames`.

    Args:
        scorer: Gives predicates their scores.
        in_context: Gives each participant its scores in context, or None to leave those out.
        finder: Finds the verbs and their arguments.
        triggers: "verbs" leaves out the events that nouns and states name.
        require_theme: Whether a verb needs a theme to be scored for power.
        negated: "skip" leaves a negated frame unscored, and "score" scores it.
    """

    file_name = "scorer.msgpack"

    def __init__(
        self,
        scorer: Scorer,
        in_context: InContextScorer | None,
        *,
        finder: FrameFinder = find_clauses,
        triggers: str = "all",
        require_theme: bool = True,
        negated: Literal["skip", "score"] = "skip",
    ) -> None:
        self.scorer = scorer
        self.in_context = in_context
        self.finder = finder
        self.triggers = triggers
        self.require_theme = require_theme
        self.negated = negated

    def __call__(self, doc: Doc) -> Doc:
        """Find, score and store a Doc's frames."""
        self.annotate(doc, read_tree(doc))
        return doc

    @property
    def dimensions(self) -> tuple[str, ...]:
        """All that events are scored on."""
        if self.in_context and (clashes := set(IN_CONTEXT) & set(self.scorer.dimensions)):
            raise PowerError(f"The lexicon's dimension {min(clashes)!r} is one of the scores in context. Rename it.")
        return (*self.scorer.dimensions, *(IN_CONTEXT if self.in_context else ()))

    def score_predicates(self, predicates: Iterable[str]) -> list[PredicateScore]:
        """Score lemmas such as "deport" and "bow to", out of context."""
        return self.scorer.score_predicates(predicates)

    def annotate(self, doc: Doc, tree: Tree) -> None:
        """Store the frames of a Doc whose parse has been read."""
        verbs = self.finder(tree, self.scorer.lexicon_phrases)
        clauses = add_nouns_and_states(tree, verbs) if self.triggers == "all" else verbs
        labels = self._labels(tree, [clause for clause in clauses if clause.trigger == "verb"])
        in_context = self.in_context.score(tree, clauses, hidden_words(tree)) if self.in_context else None
        dimensions = self.dimensions
        found = {}
        for number, clause in enumerate(clauses):
            label = labels.get(clause.verb) or PredicateScore(clause.predicate)
            found[clause.verb] = {
                **clause_fields(tree, clause),
                **self._label_fields(clause, label),
                "in_context": _by_role(clause, in_context[number]) if in_context else {},
                "dimensions": dimensions,
                "light": False,
            }
        # "Made" in "made an arrest" is no frame, but who is who must not depend on the triggers.
        for clause in verbs:
            if clause.verb not in found:
                found[clause.verb] = {**clause_fields(tree, clause), "light": True}
        records.clear(doc, records.FRAME, records.FRAMES_FOUND)
        for word, record in found.items():
            records.write(doc, records.FRAME, word.start, word.end, record)
        records.write(doc, records.FRAMES_FOUND, 0, 0, {"dimensions": dimensions})
        extensions.forget(doc)

    def _labels(self, tree: Tree, clauses: list[Clause]) -> dict[Word, PredicateScore]:
        if self.scorer.mode == "context":
            scores = self.scorer.score_uses(_uses(tree, clauses))
        else:
            scores = self.scorer.score_predicates([clause.predicate for clause in clauses])
        return {clause.verb: score for clause, score in zip(clauses, scores, strict=True) if not clause.auxiliary}

    def _label_fields(self, clause: Clause, label: PredicateScore) -> dict[str, Any]:
        scores = frame_scores(
            label,
            has_theme=bool(clause.themes),
            reflexive=clause.reflexive,
            negated=clause.negated,
            require_theme=self.require_theme,
            score_negated=self.negated == "score",
        )
        return {
            "scores": {name: tuple(pair) for name, pair in scores.items()},
            "confidence": {name: label.confidence[name] for name in scores},
            "source": label.source if scores else None,
        }

    def describe(self) -> dict[str, Any]:
        """Return the settings and the versions of the models and the lexica, as JSON-ready data."""
        return {
            **self.scorer.describe(),
            "require_theme": self.require_theme,
            "negated": self.negated,
            "triggers": self.triggers,
            "in_context": self.in_context and self.in_context.describe(),
            "finder": getattr(self.finder, "__name__", type(self.finder).__name__),
        }

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        in_context = self.in_context and self.in_context.to_bytes()
        return srsly.msgpack_dumps(
            {"format": FORMAT, "scorer": self.scorer.to_bytes(), "in_context": in_context, "triggers": self.triggers}
        )

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        stored = srsly.msgpack_loads(data)
        if stored["format"] == 1:  # It was the scorer alone, so the bundled in-context model stays.
            stored = {"scorer": data, "in_context": None, "triggers": "verbs"}
        elif stored["format"] not in (2, FORMAT):
            raise PowerError(f"The saved scores have format {stored['format']!r}, not {FORMAT}. Upgrade spacy_power.")
        self.triggers = stored.get("triggers", self.triggers)  # Format 2 has them in its config alone.
        self.scorer.from_bytes(stored["scorer"])
        if self.in_context and stored["in_context"]:
            self.in_context.from_bytes(stored["in_context"])
        return self


def in_context_scorer(name: str, encoder: str | None = None) -> InContextScorer | None:
    """Return the model that the setting `in_context` names."""
    return None if name == "none" else InContextScorer(name, encoder)


def _by_role(clause: Clause, scores: Mapping[tuple[str, Word], tuple[float, float]]) -> dict[str, list]:
    """List each role's scores in the order of its arguments."""
    heads = zip(ROLES, (clause.agents, clause.themes, clause.targets), strict=True)
    return {role: [scores[role, head] for head in arguments] for role, arguments in heads}


def _uses(tree: Tree, clauses: list[Clause]) -> list[Use]:
    openers = {word.sentence: word for word in reversed(tree.words)}
    closers = {word.sentence: word for word in tree.words}

    def text(first: Word, last: Word) -> str:
        return " ".join(tree.text[first.start : last.end].split())

    def argument(heads: list[Word]) -> str | None:
        return " and ".join(text(*extent(tree, head)) for head in heads) or None

    return [
        Use(
            c.predicate,
            argument(c.agents),
            argument(c.themes),
            text(openers[c.verb.sentence], closers[c.verb.sentence]),
        )
        for c in clauses
    ]
