"""Noun phrases: their extent, their conjuncts, and what a partitive stands for."""

from __future__ import annotations

from spacy_power.frames.tree import Tree, Word
from spacy_power.frames.words import QUANTIFIERS, TIME_NOUNS, TITLES

NOMINAL = frozenset({"NOUN", "PROPN", "PRON", "NUM"})
_MODIFIERS = frozenset({"det", "amod", "compound", "poss", "nummod", "nmod", "predet"})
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


def is_time(word: Word) -> bool:
    """Whether a word heads an expression of time."""
    return word.lemma in TIME_NOUNS or (word.ent in ("DATE", "TIME") and word.pos != "PRON" and word.tag != "NNS")


def extent(tree: Tree, head: Word) -> tuple[Word, Word]:
    """Return the first and last word of the phrase that `head` heads, less any clause or apposition after it."""
    if head.pos == "PRON":
        return head, head
    if is_name(head):
        return _name_extent(tree, head)
    first = head
    while modifier := next((c for c in first.children if c.i < first.i and _modifies(c, first is head)), None):
        first = modifier
    return first, head


def _modifies(word: Word, directly: bool) -> bool:
    return word.dep in _MODIFIERS or (not directly and word.dep in ("advmod", "npadvmod", "quantmod"))


def _name_extent(tree: Tree, head: Word) -> tuple[Word, Word]:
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


def whole_of(word: Word) -> Word | None:
    """Return the noun that a partitive counts: "protesters" for "thousands (of protesters)"."""
    if word.lower not in QUANTIFIERS and word.pos != "NUM":
        return None
    # "A militant group of ..." names something of its own.
    if word.lower == "group" and word.child("compound", "poss"):
        return None
    for child in word.children:
        if child.lower == "of" and child.dep == "prep":
            return child.child("pobj")
    return None


def is_listed(word: Word) -> bool:
    """Whether a supposed apposition is the second item of a list: "Laura" in "Helen, Laura and Tom"."""
    following = word.child("conj") if word.dep == "appos" else None
    if following is None or not is_name(word) == is_name(word.head) == is_name(following):
        return False
    # In "two women, a nurse and a doctor" the list spells out its head.
    return not (word.head.tag in ("NNS", "NNPS", "CD") and word.tag not in ("NNS", "NNPS"))


def is_contrasted(word: Word) -> bool:
    """Whether a conjunct or an apposition is set against its head: "landlords" in "tenants, not landlords"."""
    head = word.head
    # The parser hangs the "not" on either noun, or on the verb.
    between = (c for parent in (word, head, head.head) for c in parent.children if head.i < c.i < word.i)
    return any(c.dep == "neg" or (c.dep == "cc" and c.lower in ("than", "of")) for c in between)


def conjuncts(word: Word) -> list[Word]:
    """Return a noun and the nouns joined to it, in order."""
    found = [word]
    for member in found:
        for child in member.children:
            joined = (child.dep == "conj" or is_listed(child)) and (child.pos in NOMINAL or is_name(child))
            # "The Food and Drug Administration" is one name, and "but not Tom" takes no part.
            one_name = child.ent == "ORG" and child.ent_start == member.ent_start
            if joined and not one_name and not is_contrasted(child):
                found.append(child)
    return found


def referents(word: Word) -> list[Word]:
    """Return the heads that an argument stands for: each conjunct, with partitives looked through."""
    found = []
    pending = conjuncts(word)[::-1]
    while pending:
        member = pending.pop()
        if whole := whole_of(member):
            pending.extend(conjuncts(whole)[::-1])
        else:
            found.append(member)
    return found
