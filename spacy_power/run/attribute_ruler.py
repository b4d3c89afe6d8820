"""A faster way to apply a pipeline's attribute ruler, with the same result."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.matcher import Matcher
from spacy.pipeline import AttributeRuler
from spacy.tokens import Doc

_ATTRS: list[int | str] = ["TAG", "POS", "MORPH", "DEP", "LEMMA"]
_READ = {*_ATTRS, "LOWER", "IS_SPACE"}

_Row = tuple[int, ...]


class CachedRuler:
    """Asks the ruler once about each kind of token, where it would try every pattern on every token.

    Tokens are of one kind if they agree on all that the patterns read. The few patterns that have several tokens or
    a regular expression are still matched, and each run of words that they match is a kind of its own.
    """

    def __init__(self, ruler: AttributeRuler) -> None:
        self.ruler = ruler
        self.phrases = Matcher(ruler.vocab)
        self.phrases.add("phrase", [pattern for pattern in _patterns(ruler) if _words(pattern) is None])
        self.words = {ruler.vocab.strings[word] for pattern in _patterns(ruler) for word in _words(pattern) or ()}
        self.answers: dict[tuple[_Row, ...], list[list[int]]] = {}

    @staticmethod
    def supports(ruler: object) -> bool:
        """Tell whether a ruler reads and writes only what the cache knows of, as the English pipelines' does."""
        if type(ruler) is not AttributeRuler:
            return False
        patterns = _patterns(ruler)
        return (
            any(_words(pattern) is None for pattern in patterns)
            and all(set(rule["attrs"]) <= set(_ATTRS) for rule in ruler.patterns)  # type: ignore[arg-type]
            and all(set(token) <= _READ for pattern in patterns for token in pattern)
        )

    def __call__(self, doc: Doc) -> Doc:
        """Set the attributes that the ruler would."""
        rows = doc.to_array(["LOWER", "IS_SPACE", *_ATTRS]).tolist()
        matches = [range(start, end) for _, start, end in self.phrases(doc, allow_missing=True)]
        openers = {match[0] for match in matches}
        joined = {i for match in matches for i in match[1:]}
        answers = []
        for start, end in pairwise(i for i in range(len(doc) + 1) if i not in joined):
            is_plain = start not in openers and rows[start][0] not in self.words
            key = (tuple(rows[start][1:]),) if is_plain else tuple(map(tuple, rows[start:end]))
            if key not in self.answers:
                sample = Doc(doc.vocab, words=[token.text for token in doc[start:end]])
                sample.from_array(_ATTRS, _array([row[2:] for row in rows[start:end]]))
                self.answers[key] = self.ruler(sample).to_array(_ATTRS).tolist()
            answers += self.answers[key]
        return doc.from_array(_ATTRS, _array(answers)) if answers else doc


def _array(rows: list[list[int]]) -> Any:
    return np.array(rows, dtype=np.uint64)


def _patterns(ruler: Any) -> list[list[dict[str, Any]]]:
    return [pattern for rule in ruler.patterns for pattern in rule["patterns"]]


def _words(pattern: list[dict[str, Any]]) -> Sequence[str] | None:
    """Return the words that a pattern names, or None if it has several tokens or tests words in another way."""
    test = pattern[0].get("LOWER", {"IN": []})
    test = {"IN": [test]} if isinstance(test, str) else test
    return test["IN"] if len(pattern) == 1 and set(test) == {"IN"} else None
