"""Bound the names in headlines, where a capital says nothing: "Jo Meets Apollyon" holds the name Jo."""

from __future__ import annotations

from itertools import groupby

from spacy_power.entities.tables import given_names
from spacy_power.frames.name_tags import is_shortened
from spacy_power.frames.proper_names import is_name, is_title
from spacy_power.frames.tree import Tree, Word

_LONGEST_HEADLINE = 30
# Title case leaves "of", "the" and "with" in lower case.
_LONGEST_SMALL_WORD = 4
_SMALL_CLASSES = frozenset({"ADP", "DET", "CCONJ", "SCONJ", "PART"})


class Headlines:
    """The paragraphs of a document that are in capitals or in title case, and the names that its prose uses."""

    def __init__(self, tree: Tree) -> None:
        self._words = tree.words
        paragraphs = groupby(tree.words, key=lambda word: word.paragraph)
        self._paragraphs = {number for number, words in paragraphs if _is_headline(list(words))}
        prose = [word for word in tree.words if word.paragraph not in self._paragraphs] if self._paragraphs else []
        self._names = {word.lower for word in prose if is_name(word) and word.text[0].isupper()}
        self._ordinary = {word.text for word in prose if word.text.islower()}

    def __contains__(self, word: Word) -> bool:
        return word.paragraph in self._paragraphs

    def trim(self, first: Word, last: Word, head: Word) -> tuple[Word, Word]:
        """Cut a supposed name down to the part, around its head if possible, that the prose has for a name too."""
        runs = [list(run) for fits, run in groupby(self._words[first.i : last.i + 1], key=self._fits) if fits]
        known = [run[: ends[-1] + 1] for run in runs if (ends := [i for i, w in enumerate(run) if self._is_known(w)])]
        if not known:
            return first, last
        run = next((run for run in known if head in run), known[0])
        return next(word for word in run if word.text[0].isalnum()), run[-1]

    def _is_known(self, word: Word) -> bool:
        return word.lower in self._names and not is_title(word) and word.text[0].isalnum()

    def _fits(self, word: Word) -> bool:
        is_given = word.lower in given_names() and word.lower not in self._ordinary
        is_link = not word.text[0].isupper() or is_shortened(self._words, word)
        return word.lower in self._names or is_title(word) or is_given or is_link


def _is_headline(words: list[Word]) -> bool:
    if len(words) > _LONGEST_HEADLINE or words[0].quote >= 0:
        return False
    lower = [word for word in words if word.text.islower() and word.text[0].isalpha()]
    is_title_case = all(len(word.text) <= _LONGEST_SMALL_WORD and word.pos in _SMALL_CLASSES for word in lower)
    return is_title_case and sum(word.text[0].isupper() for word in words) > 1
