"""Bound a name by what the rest of its document shows, where a capital letter says nothing.

"Jo Meets Apollyon" is a headline about Jo, and "Hitherto Gino had been silent" a sentence about Gino.
"""

from __future__ import annotations

from collections import Counter
from itertools import groupby

from spacy_power.entities.tables import gazetteer, given_names
from spacy_power.frames.name_tags import is_opener, is_shortened
from spacy_power.frames.proper_names import is_name, is_title
from spacy_power.frames.tree import Tree, Word

_LONGEST_HEADLINE = 30
# Title case leaves "of", "the" and "with" in lower case.
_LONGEST_SMALL_WORD = 4
_SMALL_CLASSES = frozenset({"ADP", "DET", "CCONJ", "SCONJ", "PART"})


class Boundaries:
    """The headlines of a document, and the words that its prose uses as names."""

    def __init__(self, tree: Tree) -> None:
        self._words = tree.words
        paragraphs = groupby(tree.words, key=lambda word: word.paragraph)
        self._headlines = {number for number, words in paragraphs if _is_headline(list(words))}
        prose = [word for word in tree.words if word.paragraph not in self._headlines]
        names = [word for word in prose if word.text[0].isupper() and is_name(word)]
        self._names = Counter(word.lower for word in names)
        self._people = {word.lower for word in names if word.ent == "PERSON"}
        self._inside = {word.lower for word in names if not is_opener(tree.words, word)}
        self._ordinary = {word.text for word in prose if word.text.islower()}

    def trim(self, words: list[Word], head: Word) -> list[Word]:
        """Return those of the words of a supposed name that belong to it."""
        if head.paragraph in self._headlines:
            return self._in_headline(words, head)
        if self._is_two_people(words):
            return words[:1] if head is words[0] else words[2:]
        if len(words) > 1 and words[0] is not head and self._only_opens(words[0], words[1]):
            words = words[1:]
        if len(words) > 2 and words[0] is not head and self._ends_an_office(words[0], words[1]):
            words = words[1:]
        while len(words) > 1 and words[-1].text.islower() and not words[0].text.islower():
            words = words[:-1]
        return words

    def _is_two_people(self, words: list[Word]) -> bool:
        """Whether one label covers two names and a preposition: "mistook Shing for Kit"."""
        if len(words) != 3 or words[1].pos != "ADP" or words[1].lower == "of":
            return False
        return words[0].lower in self._people and words[2].lower in self._people

    def _ends_an_office(self, word: Word, following: Word) -> bool:
        """Whether a word is the place in "Prime Minister of Norway Helen Varga"."""
        if word.i < 2 or self._words[word.i - 1].lower != "of" or not is_title(self._words[word.i - 2]):
            return False
        return gazetteer().get(word.lower) in ("country", "place") and following.lower in given_names()

    def _only_opens(self, word: Word, following: Word) -> bool:
        """Whether a word has its capital only for beginning the sentence, before a name that stands alone elsewhere."""
        if (
            word.lower in self._inside
            or word.lower in given_names()
            or is_title(word)
            or word.ent not in ("", "PERSON")
        ):
            return False
        if not following.text[0].isupper() or self._names[following.lower] <= self._names[word.lower]:
            return False
        from lemminflect import getAllLemmas  # It is slow to import, and many texts never get this far.

        classes = getAllLemmas(word.lower)
        return bool(classes) and ("NOUN" not in classes or word.pos != "PROPN")

    def _in_headline(self, words: list[Word], head: Word) -> list[Word]:
        """Keep the part, around the head if possible, that the prose has for a name too."""
        runs = [list(run) for fits, run in groupby(words, key=self._fits) if fits]
        known = [run[: ends[-1] + 1] for run in runs if (ends := [i for i, w in enumerate(run) if self._is_known(w)])]
        if not known:
            return words
        run = next((run for run in known if head in run), known[0])
        return run[next(i for i, word in enumerate(run) if word.text[0].isupper()) :]

    def _is_known(self, word: Word) -> bool:
        return word.lower in self._names and not is_title(word) and word.text[0].isupper()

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
