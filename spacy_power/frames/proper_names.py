"""Proper names in a parse: which words head one, and where it starts and ends."""

from __future__ import annotations

from spacy_power.frames.name_tags import is_shortened
from spacy_power.frames.titles import NOBLE_TITLES, TITLES
from spacy_power.frames.tree import Tree, Word
from spacy_power.frames.words import words

NAME_PARTICLES = words("de van von der den bin ibn al el da di du la le del della des dos")

_NAME_LABELS = frozenset({"PERSON", "ORG", "GPE", "NORP", "FAC", "LOC", "EVENT", "WORK_OF_ART", "PRODUCT", "LAW"})
# The name of an institution or a work may hold these, and no other word in lower case.
_SMALL_WORDS = NAME_PARTICLES | words("the of for on and in to at against & 's ’s ' ’ / + v v. upon")
_HYPHENS = ("-", "‐")
_QUOTATION_MARKS = ('"', "“", "”", "'", "‘", "’")
ENDEARMENTS = words("dear dearest darling poor oh o")
# Those that are given names too.
_MONTHS = words("april may june august")
_DAYS = words("monday tuesday wednesday thursday friday saturday sunday")
_NUMBERED = words("chapter book part volume act scene letter section article war")
_GENERATIONS = words("jr jr. sr sr.")
_LONGEST_NAME = 10


def is_name(word: Word) -> bool:
    """Whether a word heads a proper name, by its tag or, where the tagger slipped, by its entity label."""
    if word.pos == "PROPN":
        return not word.text.islower() or word.ent in ("PERSON", "ORG")
    return word.ent in ("PERSON", "ORG", "GPE") and word.text[0].isupper() and word.pos not in ("PRON", "DET")


def is_title(word: Word) -> bool:
    """Whether a word is a capitalised title such as "Mrs." or "Senator"."""
    return word.text[0].isupper() and word.lower.rstrip(".") in TITLES


def name_extent(tree: Tree, head: Word) -> tuple[Word, Word]:
    """Return the first and last word of the name that a word heads, with its titles."""
    first = last = head
    while head.i - first.i < _LONGEST_NAME and (word := _before(tree.words, first, head)):
        first = word
    while last.i - head.i < _LONGEST_NAME and (word := _after(tree.words, last, head)):
        last = word
    while last is not head and not last.text[0].isupper() and not last.text[0].isdigit():
        last = tree.words[last.i - 1]
    while first is not head and not _may_begin(first):
        first = tree.words[first.i + 1]
    return first, last


def is_fragment(tree: Tree, word: Word) -> bool:
    """Whether a word is only the first half of a hyphenated one: "co" in "co-author"."""
    return word.i + 1 < len(tree.words) and _is_hyphen(tree.words, tree.words[word.i + 1])


def _may_begin(word: Word) -> bool:
    return word.text[0].isalnum() and (word.lower not in _SMALL_WORDS or word.lower in NAME_PARTICLES)


def _before(words: list[Word], first: Word, head: Word) -> Word | None:
    """Return the new first word of a name that reaches further left than `first`."""
    if first.i == 0 or words[first.i - 1].paragraph != head.paragraph:
        return None
    word = words[first.i - 1]
    if word.text == "." and is_shortened(words, word):
        word = words[word.i - 1]
    if _is_hyphen(words, word):
        return words[word.i - 1]  # al-Assad, Jean-Luc
    earlier = words[word.i - 1] if word.i else word
    if word.lower == "of" and earlier.lower in NOBLE_TITLES and is_title(earlier):
        return earlier  # the Duke of Wellington
    if is_title(word):
        return word
    in_entity = head.ent in _NAME_LABELS and word.ent_start == head.ent_start
    if is_title(first) and first is not head and not (in_entity and head.ent != "PERSON"):
        return None  # What comes before a title describes the person: "Labour Leader Helen Varga".
    if word.lower in ENDEARMENTS or (word.ent == "DATE" and _is_date(word, earlier)):
        return None
    if nicknamed := _before_nickname(words, word):
        return nicknamed
    if word.lower in NAME_PARTICLES:
        return word if in_entity or earlier.text[0].isupper() or word.head is head else None
    if not word.text[0].isupper():
        return word if in_entity and _is_small_word(word, head) else None
    if word.pos == "PRON" and not in_entity:
        return None
    if is_shortened(words, words[first.i - 1]) and "." not in word.text[:-1] and first.lower not in TITLES:
        return None if earlier.lower in _NUMBERED else word  # An initial, but not in "Chapter V. Anne".
    joined = first.i <= word.head.i <= head.i and word.dep not in ("poss", "det", "case")
    if in_entity:
        stands_apart = word.sentence != head.sentence or (word.dep in ("dative", "pobj") and head.dep == "nsubj")
        is_verb = head.ent == "PERSON" and word.pos in ("VERB", "AUX", "ADV", "INTJ", "ADP", "SCONJ", "CCONJ", "PRON")
        return word if not is_verb and (joined or not stands_apart) else None
    if first.head is word and word.pos == "PROPN" and head.ent == "PERSON" and word.ent in ("", "PERSON"):
        return word if first.dep in ("appos", "pobj", "dep") else None  # The parser has put the head first.
    # Another label marks a description: "Arsenal's Mesut Özil", "American Jane Doe".
    describes = head.ent == "PERSON" and word.ent not in ("", "PERSON")
    return word if joined and word.dep in ("compound", "nmod") and word.pos != "INTJ" and not describes else None


def _after(words: list[Word], last: Word, head: Word) -> Word | None:
    """Return the new last word of a name that reaches further right than `last`."""
    following = [word for word in words[last.i + 1 : last.i + 3] if word.paragraph == head.paragraph]
    if not following:
        return None
    word, later = following[0], following[-1]
    if word.lower in _GENERATIONS or (word.text == "," and later.lower in _GENERATIONS):
        return word if word.text != "," else later
    if word.lower == "of" and last is head and head.lower in NOBLE_TITLES and is_name(later):
        return later
    if head.ent not in _NAME_LABELS or word.ent_start != head.ent_start or not _descends(word, head):
        return None
    if _is_hyphen(words, word):
        return later
    if word.text[0].isupper() or word.text[0].isdigit():
        return word if head.ent != "PERSON" or word.pos == "PROPN" else None
    return word if _is_small_word(word, head) or word.lower in NAME_PARTICLES else None


def _is_small_word(word: Word, head: Word) -> bool:
    """Whether a word in lower case, or a mark, may lie inside this name. "Mary and Kitty" are two."""
    if head.ent == "PERSON" or (word.pos == "CCONJ" and head.ent != "ORG"):
        return False
    return word.lower in _SMALL_WORDS or word.text[0].isdigit()


def _is_date(word: Word, earlier: Word) -> bool:
    """In April Helen left."""
    return word.lower in _DAYS or (word.lower in _MONTHS and earlier.lower in ("in", "of", "by", "last"))


def _is_hyphen(words: list[Word], word: Word) -> bool:
    """Whether a mark joins two words, with no space on either side."""
    if word.text not in _HYPHENS or not 0 < word.i < len(words) - 1:
        return False
    before, after = words[word.i - 1], words[word.i + 1]
    return before.end == word.start == after.start - 1 and before.text[-1].isalnum() and after.text[0].isalnum()


def _before_nickname(words: list[Word], mark: Word) -> Word | None:
    """Return "William" for the closing mark in 'William "Bill" Reed'."""
    if mark.text not in _QUOTATION_MARKS or mark.i < 3:
        return None
    given, opening, nickname = words[mark.i - 3 : mark.i]
    is_quoted = opening.text in _QUOTATION_MARKS and opening.end == nickname.start and nickname.text.istitle()
    return given if is_quoted and given.pos == "PROPN" and given.text.istitle() else None


def _descends(word: Word, ancestor: Word) -> bool:
    for _ in range(_LONGEST_NAME):
        word = word.head
        if word is ancestor:
            return True
    return False
