"""Find the mentions that a word, a phrase or a pattern matches."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd
from lemminflect import getAllLemmas

from spacy_power.analysis.groups import patterns
from spacy_power.entities.names.parsing import parse_name
from spacy_power.entities.tables import MOSTLY, UNKNOWN_NOUN, nouns
from spacy_power.frames.titles import KINSHIP_TITLES, TITLES
from spacy_power.reader.genders import given_names

# Heads that say only that these are people. The word before decides: "police officers" are police and "migrant
# families" are migrants, which "police critics" and "migrant smugglers" are not.
_PLAIN_HEADS = {
    *("adult", "boy", "child", "community", "family", "folk", "force", "girl", "group", "individual", "man", "member"),
    *("officer", "people", "person", "personnel", "population", "staff", "woman", "worker", "youth"),
}
_WORD = re.compile(r"\w+")
_DOTTED = re.compile(r"\b(?:\w\.)+\w\b")
_NOT_PRONOUNS = ("US", "IT")
# After one of these a noun means someone else: a vice president is no president.
_OTHER_THAN = frozenset({"anti", "deputy", "fake", "non", "pro", "shadow", "vice"})
_LONGEST_PHRASE = 8


class Wordings:
    """The distinct wordings of some phrases, by which each is found once.

    Attributes:
        of_phrase: The number of each phrase's wording.
        texts: The wordings.
    """

    def __init__(self, phrases: pd.DataFrame, *, nouns_match_names: bool = False) -> None:
        """Take each phrase's `wording` and `head`, whether it is a `personal` name, and if that `is_shortened`."""
        phrases = phrases[["wording", "head", "personal", "is_shortened"]]
        self._nouns_match_names = nouns_match_names
        self.of_phrase = phrases.groupby(list(phrases), sort=False, dropna=False).ngroup().to_numpy()
        self._rows = list(phrases.drop_duplicates().itertuples(index=False, name=None))
        self.texts: list[str] = [row[0] for row in self._rows]

    def headed_by(self, phrase: str, *, strictly: bool = False) -> list[int]:
        """Return the wordings whose head is in a word or phrase, in either number; `strictly`, not after "vice"."""
        found = [number for key in _keys(phrase) for number in self._index.get(key, ())]
        if phrase.islower() and _is_common_noun(noun := _singular(phrase.removeprefix("the "))):
            found = [number for number in found if self._nouns_match_names or not self._is_name(noun, number)]
        if not strictly or not found:
            return found
        others = [f" {word}{_plain(phrase)}" for word in _OTHER_THAN]
        return [number for number in found if not any(map(_plain(self.texts[number]).__contains__, others))]

    def matching(self, pattern: str) -> list[int]:
        """Return the wordings in which a regular expression is found."""
        return patterns.search(pattern, self.texts)

    def containing(self, phrases: Sequence[str]) -> list[int]:
        """Return the wordings that hold any of some phrases, wherever they stand."""
        wanted = [_plain(phrase) for phrase in phrases]
        return [number for number, text in enumerate(self._plain_texts) if any(each in text for each in wanted)]

    def phrases(self, numbers: Sequence[int]) -> np.ndarray:
        """Tell for each phrase whether it has one of these wordings."""
        return np.isin(self.of_phrase, numbers)

    def _is_name(self, noun: str, number: int) -> bool:
        """Tell whether a wording has a noun as someone's name ("Aaron Judge"), and not as a title ("Judge Ruiz")."""
        wording, _, personal, is_shortened = self._rows[number]
        words, name = _words(wording), parse_name(wording)
        if not personal or noun not in words or words[0] == "the" or noun in name.titles:
            return False
        if len(words) == 1:  # "Mother" and "Police" name nobody in particular.
            return is_shortened or (noun not in KINSHIP_TITLES and nouns()[noun].group < MOSTLY)
        if noun == name.core[-1]:
            return True
        return noun in given_names() and noun not in TITLES

    @cached_property
    def _plain_texts(self) -> list[str]:
        return [_plain(text) for text in self.texts]

    @cached_property
    def _index(self) -> dict[tuple[str, ...], list[int]]:
        index = defaultdict(list)
        for number, row in enumerate(self._rows):
            for phrase in set(_phrases(*row[:3])):
                index[phrase].append(number)
        return index


def plain_words(text: str) -> tuple[str, ...]:
    """Return a text's words in the singular and in lower case."""
    return tuple(map(_singular, _words(text)))


def _is_common_noun(word: str) -> bool:
    """Tell whether a word is mostly used of people, bodies of them or animals, as "trump" and "bush" are not."""
    noun = nouns().get(word, UNKNOWN_NOUN)
    return max(noun.person, noun.group) >= MOSTLY or noun.category == "animal"


def _plain(text: str) -> str:
    return f" {' '.join(plain_words(text))} "


def _phrases(wording: str, head: str, personal: bool) -> Iterator[tuple[str, ...]]:
    """Yield every run of a mention's words that names it."""
    words, heads = _words(wording), _words(head)
    if not heads or heads[-1] not in words:
        yield words
        return
    at = words.index(heads[-1])
    # Any word of a personal name stands for the person, and none is a plural.
    anchors = range(len(words)) if personal else [at, at - 1] if at and _singular(words[at]) in _PLAIN_HEADS else [at]
    for anchor in anchors:
        spellings = {words[anchor]} if personal else {words[anchor], _singular(words[anchor])}
        for start in range(max(anchor - _LONGEST_PHRASE, 0), anchor + 1):
            for end in range(anchor + 1, min(anchor + _LONGEST_PHRASE, len(words)) + 1):
                yield from ((*words[start:anchor], each, *words[anchor + 1 : end]) for each in spellings)


def _keys(phrase: str) -> set[tuple[str, ...]]:
    words = _words(phrase)
    words = words[1:] if len(words) > 1 and words[0] == "the" else words
    return {words, *((*words[:at], _singular(word), *words[at + 1 :]) for at, word in enumerate(words))}


def _words(text: str) -> tuple[str, ...]:
    words = _WORD.findall(_DOTTED.sub(lambda match: match[0].upper(), text).replace(".", ""))
    return tuple(word if word in _NOT_PRONOUNS else word.casefold() for word in words)


@lru_cache(maxsize=100_000)
def _singular(word: str) -> str:
    if word in ("us", "its", "his", "hers", "ours", "yours", "theirs", "people", "police"):
        return word
    known = getAllLemmas(word, upos="NOUN").get("NOUN")
    if known:
        return next((lemma for lemma in known if lemma != word), word)
    return word[:-1] if len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is")) else word
