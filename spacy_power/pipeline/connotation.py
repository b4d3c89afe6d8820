"""The `power_connotation` component: find frames and score them."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable
from typing import Any, Literal, Self

import srsly
from spacy.tokens import Doc

from spacy_power.connotation.in_context.scorer import InContextScorer
from spacy_power.connotation.scorer import Scorer
from spacy_power.connotation.scores import IN_CONTEXT, PredicateScore, Use, frame_scores
from spacy_power.errors import PowerError
from spacy_power.frames.clauses import Clause, add_nouns_and_states, find_clauses, light_verbs
from spacy_power.frames.phrases import extent
from spacy_power.frames.tree import Tree
from spacy_power.frames.word import Word
from spacy_power.pipeline.doc import extensions, records
from spacy_power.pipeline.doc.frame_records import clause_fields
from spacy_power.pipeline.doc.results import ROLES
from spacy_power.pipeline.reading import TreeReader
from spacy_power.pipeline.stored import StoredInOneFile

# Takes a parse and a lexicon's entries of several words, and returns a clause for each verb, in order.
FrameFinder = Callable[[Tree, Container[str]], list[Clause]]


FORMAT = 3


class PowerConnotation(StoredInOneFile):
    """Sets `doc._.power_frames`.

    Args:
        read: Reads the pipeline's Docs.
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
        read: TreeReader,
        scorer: Scorer,
        in_context: InContextScorer | None,
        *,
        finder: FrameFinder = find_clauses,
        triggers: str = "all",
        require_theme: bool = True,
        negated: Literal["skip", "score"] = "skip",
    ) -> None:
        self.read = read
        self.scorer = scorer
        self.in_context = in_context
        self.finder = finder
        self.triggers = triggers
        self.require_theme = require_theme
        self.negated = negated

    def __call__(self, doc: Doc) -> Doc:
        """Find, score and store a Doc's frames."""
        self.annotate(doc, self.read(doc))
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
        for clause in verbs if self.scorer.predict else ():
            # "Delve into" has no label of its own, and takes that of "delve".
            if clause.preposition and not self.scorer.score_predicates([clause.predicate])[0].source:
                clause.predicate = clause.predicate.removesuffix(clause.preposition)
        clauses = add_nouns_and_states(tree, verbs) if self.triggers == "all" else verbs
        labels, dimensions = self._labels(tree, verbs), self.dimensions
        people = {word for pipe in self.read.pipes("entity_power") for word in pipe.nouns_for_people}
        in_context = self.in_context.score(tree, clauses, people) if self.in_context else None
        light = light_verbs(clauses)  # Their nouns and states have the scores in context, which count once.
        records.clear(doc, records.FRAME, records.FRAMES_FOUND)
        for number, clause in enumerate(clauses):
            record = {
                **clause_fields(clause),
                **self._label_fields(clause, labels.get(clause.verb) or PredicateScore(clause.predicate)),
                "in_context": _by_role(clause, in_context[number]) if in_context and clause.verb not in light else {},
                "dimensions": dimensions,
            }
            records.write(doc, records.FRAME, clause.verb.start, clause.verb.end, record)
        records.write(doc, records.FRAMES_FOUND, 0, 0, {"dimensions": dimensions})
        extensions.forget(doc)

    def _labels(self, tree: Tree, clauses: list[Clause]) -> dict[Word, PredicateScore]:
        if self.scorer.mode == "context":
            scores = self.scorer.score_uses(_uses(tree, clauses))
        else:
            scores = self.scorer.score_predicates([clause.predicate for clause in clauses])
        return {clause.verb: score for clause, score in zip(clauses, scores, strict=True)}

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
            "reader": {"checksum": self.read.weights.checksum, "encoder": self.read.weights.description["encoder"]},
            "require_theme": self.require_theme,
            "negated": self.negated,
            "triggers": self.triggers,
            "in_context": self.in_context and self.in_context.describe(),
            "finder": getattr(self.finder, "__name__", type(self.finder).__name__),
        }

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps({
            "format": FORMAT,
            "reader": self.read.weights.data,
            "scorer": self.scorer.to_bytes(),
            "in_context": self.in_context and self.in_context.to_bytes(),
            "triggers": self.triggers,
        })  # fmt: skip

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        stored = srsly.msgpack_loads(data)
        if stored["format"] == 1:  # It was the scorer alone, so the bundled in-context model stays.
            stored = {"scorer": data, "in_context": None, "triggers": "verbs"}
        elif stored["format"] not in (2, FORMAT):
            raise PowerError(f"The saved scores have format {stored['format']!r}, not {FORMAT}. Upgrade spacy_power.")
        self.triggers = stored.get("triggers", self.triggers)  # Format 2 has them in its config alone.
        self.read.restore(stored.get("reader"))
        self.scorer.from_bytes(stored["scorer"])
        if self.in_context and stored["in_context"]:
            self.in_context.from_bytes(stored["in_context"])
        return self


def in_context_scorer(name: str, encoder: str | None = None) -> InContextScorer | None:
    """Return the model that the setting `in_context` names."""
    return None if name == "none" else InContextScorer(name, encoder)


def _by_role(clause: Clause, scores: list[list[float]]) -> dict[str, list]:
    """List each role's scores in the order of its arguments."""
    scored = list(zip(clause.participants, scores, strict=True))
    return {role: [pair for (own, _), pair in scored if own == role] for role in ROLES}


def _uses(tree: Tree, clauses: list[Clause]) -> list[Use]:
    openers = {word.sentence: word for word in reversed(tree.words)}
    closers = {word.sentence: word for word in tree.words}

    def text(first: Word, last: Word) -> str:
        return " ".join(tree.text[first.start : last.end].split())

    def argument(heads: list[Word]) -> str | None:
        return " and ".join(text(*extent(head)) for head in heads) or None

    return [
        Use(
            c.predicate,
            argument(c.agents),
            argument(c.themes),
            text(openers[c.verb.sentence], closers[c.verb.sentence]),
        )
        for c in clauses
    ]
