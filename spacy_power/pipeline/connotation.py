"""The `power_connotation` component: find frames and score them."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable
from typing import Any, Literal, Self

from spacy.tokens import Doc

from spacy_power.connotation.scorer import Scorer
from spacy_power.connotation.scores import PredicateScore, Use, frame_scores
from spacy_power.frames.clauses import Clause, find_clauses
from spacy_power.frames.phrases import extent
from spacy_power.frames.tree import Tree, Word, read_tree
from spacy_power.pipeline.doc import extensions, records
from spacy_power.pipeline.doc.frame_records import clause_fields
from spacy_power.pipeline.stored import StoredInOneFile

# Takes a parse and a lexicon's entries of several words, and returns a clause for each verb, in order.
FrameFinder = Callable[[Tree, Container[str]], list[Clause]]


class PowerConnotation(StoredInOneFile):
    """Sets `doc._.power_frames`.

    Args:
        scorer: Gives predicates their scores.
        finder: Finds the verbs and their arguments.
        require_theme: Whether a verb needs a theme to be scored for power.
        negated: "skip" leaves a negated frame unscored, and "score" scores it.
    """

    file_name = "scorer.msgpack"

    def __init__(
        self,
        scorer: Scorer,
        *,
        finder: FrameFinder = find_clauses,
        require_theme: bool = True,
        negated: Literal["skip", "score"] = "skip",
    ) -> None:
        self.scorer = scorer
        self.finder = finder
        self.require_theme = require_theme
        self.negated = negated

    def __call__(self, doc: Doc) -> Doc:
        """Find, score and store a Doc's frames."""
        self.annotate(doc, read_tree(doc))
        return doc

    def score_predicates(self, predicates: Iterable[str]) -> list[PredicateScore]:
        """Score lemmas such as "deport" and "bow to", out of context."""
        return self.scorer.score_predicates(predicates)

    def annotate(self, doc: Doc, tree: Tree) -> None:
        """Store the frames of a Doc whose parse has been read."""
        clauses = self.finder(tree, self.scorer.lexicon_phrases)
        if self.scorer.mode == "context":
            scores = self.scorer.score_uses(_uses(tree, clauses))
        else:
            scores = self.scorer.score_predicates([clause.predicate for clause in clauses])
        records.clear(doc, records.FRAME, records.FRAMES_FOUND)
        for clause, score in zip(clauses, scores, strict=True):
            records.write(doc, records.FRAME, clause.verb.start, clause.verb.end, self._record(tree, clause, score))
        records.write(doc, records.FRAMES_FOUND, 0, 0, {"dimensions": self.scorer.dimensions})
        extensions.forget(doc)

    def _record(self, tree: Tree, clause: Clause, score: PredicateScore) -> dict[str, Any]:
        scores = frame_scores(
            PredicateScore(clause.predicate) if clause.auxiliary else score,
            has_theme=bool(clause.themes),
            reflexive=clause.reflexive,
            negated=clause.negated,
            require_theme=self.require_theme,
            score_negated=self.negated == "score",
        )
        return {
            **clause_fields(tree, clause),
            "light": False,
            "in_context": {},
            "dimensions": self.scorer.dimensions,
            "scores": {name: tuple(pair) for name, pair in scores.items()},
            "confidence": {name: score.confidence[name] for name in scores},
            "source": score.source if scores else None,
        }

    def describe(self) -> dict[str, Any]:
        """Return the settings and the versions of the head and the lexica, as JSON-ready data."""
        return {**self.scorer.describe(), "require_theme": self.require_theme, "negated": self.negated}

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self.scorer.to_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self.scorer.from_bytes(data)
        return self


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
