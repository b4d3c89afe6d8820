"""A faster way to apply a pipeline's attribute ruler, with the same result."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from spacy.matcher import Matcher
from spacy.pipeline import AttributeRuler
from spacy.tokens import Doc

_ATTRS = ["TAG", "POS", "MORPH", "DEP", "LEMMA"]
_READ = {*_ATTRS, "LOWER", "IS_SPACE"}

_Row = tuple[int, ...]


class CachedRuler:
    """Asks the ruler once about each kind of token, where it would try every pattern on every token.

    Tokens are of one kind if they agree on all that the patterns read. The few patterns of several tokens are still
    matched, and each run of words that they match is a kind of its own.
    """

    def __init__(self, ruler: AttributeRuler) -> None:
        self.ruler = ruler
        self.phrases = Matcher(ruler.vocab)
        self.phrases.add("phrase", [pattern for pattern in _patterns(ruler) if len(pattern) > 1])
        singles = [pattern[0] for pattern in _patterns(ruler) if len(pattern) == 1]
        self.words = {ruler.vocab.strings[word] for token in singles for word in _words(token) or ()}
        self.answers: dict[tuple[_Row, ...], list[list[int]]] = {}

    @staticmethod
    def supports(ruler: object) -> bool:
        """Tell whether a ruler reads and writes only what the cache knows of, as the English pipelines' does."""
        if type(ruler) is not AttributeRuler:
            return False
        patterns = _patterns(ruler)
        return (
            any(len(pattern) > 1 for pattern in patterns)
            and all(set(rule["attrs"]) <= set(_ATTRS) for rule in ruler.patterns)  # type: ignore[arg-type]
            and all(set(token) <= _READ for pattern in patterns for token in pattern)
            and all(_words(pattern[0]) is not None for pattern in patterns if len(pattern) == 1)
        )

    def __call__(self, doc: Doc) -> Doc:
        """Set the attributes that the ruler would."""
        rows = doc.to_array(["LOWER", "IS_SPACE", *_ATTRS]).tolist()
        answers = []
        for start, end in self._units(doc):
            is_plain = end - start == 1 and rows[start][0] not in self.words
            key = (tuple(rows[start][1:]),) if is_plain else tuple(map(tuple, rows[start:end]))
            if key not in self.answers:
                sample = Doc(doc.vocab, words=[token.text for token in doc[start:end]])
                sample.from_array(_ATTRS, np.array([row[2:] for row in rows[start:end]], dtype=np.uint64))
                self.answers[key] = self.ruler(sample).to_array(_ATTRS).tolist()
            answers += self.answers[key]
        return doc.from_array(_ATTRS, np.array(answers, dtype=np.uint64)) if answers else doc

    def _units(self, doc: Doc) -> Iterator[tuple[int, int]]:
        joined = {i for _, start, end in self.phrases(doc, allow_missing=True) for i in range(start + 1, end)}
        starts = [i for i in range(len(doc)) if i not in joined]
        return zip(starts, [*starts[1:], len(doc)], strict=False)


def _patterns(ruler: Any) -> list[list[dict[str, Any]]]:
    return [pattern for rule in ruler.patterns for pattern in rule["patterns"]]


def _words(token: dict[str, Any]) -> Sequence[str] | None:
    """Return the words that a token's pattern names, or None if it tests them in another way."""
    test = token.get("LOWER", {"IN": []})
    if isinstance(test, str):
        return [test]
    return test["IN"] if set(test) == {"IN"} else None
