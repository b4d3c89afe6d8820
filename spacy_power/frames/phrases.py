"""Noun phrases: their extent, their conjuncts, and what a partitive stands for."""

from __future__ import annotations

from spacy_power.frames.proper_names import is_name, name_extent
from spacy_power.frames.tree import Tree, Word
from spacy_power.frames.words import QUANTIFIERS, TIME_NOUNS

NOMINAL = frozenset({"NOUN", "PROPN", "PRON", "NUM"})
_MODIFIERS = frozenset({"det", "amod", "compound", "poss", "nummod", "nmod", "predet"})


def is_time(word: Word) -> bool:
    """Whether a word heads an expression of time."""
    return word.lemma in TIME_NOUNS or (word.ent in ("DATE", "TIME") and word.pos != "PRON" and word.tag != "NNS")


def extent(tree: Tree, head: Word) -> tuple[Word, Word]:
    """Return the first and last word of the phrase that `head` heads, less any clause or apposition after it."""
    if head.pos == "PRON":
        return head, head
    if is_name(head):
        return name_extent(tree, head)
    first = head
    while modifier := next((c for c in first.children if c.i < first.i and _modifies(c, first is head)), None):
        first = modifier
    return first, head


def _modifies(word: Word, directly: bool) -> bool:
    return word.dep in _MODIFIERS or (not directly and word.dep in ("advmod", "npadvmod", "quantmod"))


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
            joined = (child.dep == "conj" or is_listed(child) or _follows_but_also(child)) and (
                child.pos in NOMINAL or is_name(child)
            )
            # "The Food and Drug Administration" is one name, and "but not Tom" takes no part.
            one_name = child.ent == "ORG" and child.ent_start == member.ent_start
            if joined and not one_name and not is_contrasted(child):
                found.append(child)
    return found


def _follows_but_also(word: Word) -> bool:
    """Whether a supposed apposition is "Helen" in "not only Maria but also Helen"."""
    return word.dep == "appos" and word.head.has("preconj", ("not",)) and word.head.has("cc", ("but",))


def is_rejected(word: Word) -> bool:
    """Whether a phrase is named only to be put right: "Maria" in "not Maria but Helen"."""
    replacement = word.child("conj")
    if replacement is None or not word.has("cc", ("but",)) or replacement.pos in ("VERB", "AUX"):
        return False
    # The parser hangs the "not" on the phrase or on its verb.
    near = [other for other in (*word.children, *word.head.children) if other.i < word.i]
    if any(other.lower in ("only", "just", "merely") for other in near):
        return False
    return any(other.lower == "not" and (other.head is word or other.i == word.left - 1) for other in near)


def _possession(word: Word) -> Word | None:
    """Return "pensions" for "workers" in "workers' and retirees' pensions", which parsers read as a list of two."""
    near = (*word.children, *word.head.children)
    marked = (other for other in near if other.i == word.i + 1)
    if not any(mark.tag == "POS" or (mark.text in ("'", "’") and word.tag == "NNS") for mark in marked):
        return None
    # After the mark comes "and", and then the second possessor.
    return next((other for other in near if other.left == word.i + 3 and other.child("poss")), None)


def referents(word: Word) -> list[Word]:
    """Return the heads that an argument stands for: each conjunct, with partitives looked through."""
    found = []
    pending = conjuncts(_possession(word) or word)[::-1]
    while pending:
        member = pending.pop()
        if whole := whole_of(member):
            pending.extend(conjuncts(whole)[::-1])
        elif not is_rejected(member):
            found.append(member)
    return found
