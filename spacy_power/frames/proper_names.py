"""Proper names in a parse: which words head one, and where it starts and ends."""

from __future__ import annotations

from spacy_power.frames.titles import TITLES
from spacy_power.frames.tree import Tree, Word

_NAME_LABELS = frozenset({"PERSON", "ORG", "GPE", "NORP", "FAC", "LOC", "EVENT", "WORK_OF_ART", "PRODUCT", "LAW"})
_NAME_LINKS = frozenset({"de", "van", "von", "der", "bin", "al", "el", "da", "di", "du", "la", "le", "del", "-", "&"})
_HYPHENS = ("-", "‐")
_ENDEARMENTS = frozenset({"dear", "dearest", "poor", "oh"})
# Those that are given names too.
_MONTHS = frozenset({"april", "may", "june", "august"})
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
    words = tree.words
    first = last = head.i
    labelled = head.ent in _NAME_LABELS
    while first > 0 and head.i - first < _LONGEST_NAME:
        word = words[first - 1]
        if word.paragraph != head.paragraph:
            break
        if is_title(word):
            if head.ent == "ORG" and word.ent_start == head.ent_start and not word.text.endswith("."):
                first -= 1
                continue
            first -= 1
            while first > 0 and is_title(words[first - 1]):
                first -= 1
            break
        inside = labelled and word.ent_start == head.ent_start
        joined = first <= word.head.i <= head.i and word.dep not in ("poss", "det", "case")
        capital = word.text[0].isupper() and word.pos != "PRON"
        linking = word.lower in _NAME_LINKS and first > 1 and words[first - 2].text[0].isupper()
        # "Mary and Kitty" are two, and "dearest" is no part of Lizzy, whatever their label says.
        if head.ent != "ORG" and (word.pos == "CCONJ" or word.lower in _ENDEARMENTS):
            break
        if word.ent == "DATE" and word.lower in _MONTHS and tree.lower_at(word.i - 1) in ("in", "of", "by", "last"):
            break  # In April Helen left.
        if word.text in _HYPHENS and first > 1 and words[first - 2].end == word.start == words[first].start - 1:
            first -= 2  # al-Assad, Jean-Luc
            continue
        if inside:
            keep = joined or (head.ent != "PERSON" and word.dep in ("poss", "case")) or word.head.i == word.i - 1
        else:
            # Another label marks a description: "Arsenal's Mesut Özil", "American Jane Doe".
            keep = joined and word.dep in ("compound", "punct", "nmod") and not (head.ent == "PERSON" and word.ent)
            keep = keep and (capital or linking)
        if not keep:
            break
        first -= 1
    while labelled and last + 1 < len(words) and last - head.i < _LONGEST_NAME:
        word = words[last + 1]
        if (
            word.ent_start != head.ent_start
            or not _descends(word, head)
            or (head.ent == "PERSON" and word.pos not in ("PROPN", "PUNCT"))
        ):
            break
        last += 1
    while last > head.i and not words[last].text[0].isupper() and not words[last].text[0].isdigit():
        last -= 1
    while first < head.i and not words[first].text[0].isalnum():
        first += 1
    return words[first], words[last]


def is_fragment(tree: Tree, word: Word) -> bool:
    """Whether a word is only the first half of a hyphenated one: "co" in "co-author"."""
    after = tree.words[word.i + 1 : word.i + 3]
    return len(after) == 2 and after[0].text in _HYPHENS and word.end == after[0].start == after[1].start - 1


def _descends(word: Word, ancestor: Word) -> bool:
    for _ in range(_LONGEST_NAME):
        word = word.head
        if word is ancestor:
            return True
    return False
