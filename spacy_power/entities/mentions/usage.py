"""How the text uses a mention, which tells "the officer left" from "if he were an officer"."""

from __future__ import annotations

from typing import Literal

from spacy_power.entities.mentions.mention import Mention, ParsedDocument
from spacy_power.entities.tables import UNKNOWN_NOUN, nouns
from spacy_power.frames.clauses import stance
from spacy_power.frames.titles import is_title
from spacy_power.frames.tree import Tree
from spacy_power.frames.word import Word

Usage = Literal["reference", "apposition", "predicate", "nonfactual", "address"]

_PREDICATES = ("attr", "oprd")
# What these say of someone is a view, and no fact: "they called him a thief".
_OPINIONS = frozenset({"appear", "believe", "call", "consider", "deem", "feel", "label", "seem", "suppose", "think"})
_UNREAL = frozenset({"alleged", "fake", "false", "future", "imaginary", "own", "potential", "pretended", "supposed"})
_BEFORE_A_NOUN = frozenset({"advmod", "amod", "cc", "compound", "conj", "nmod", "npadvmod", "nummod"})
_LOOSE = frozenset({"npadvmod", "intj", "dep", "ROOT", "appos"})
_LONGEST_DESCRIPTOR = 8


def usage(document: ParsedDocument, mention: Mention) -> Usage:
    """Tell how a mention is used.

    Returns:
        "apposition" for the noun in "Smith, an officer" or "an officer named Smith"; "predicate" for "he is an
        officer"; "nonfactual" for a predicate that is wished, supposed, asked, denied or someone's view; "address"
        for "yes, officer"; and "reference" for all else.
    """
    head = _first_conjunct(mention.head)
    if head.dep in _PREDICATES:
        return "predicate" if _is_fact(document.tree, mention, head.head) else "nonfactual"
    if mention.form == "PRONOUN":
        return "reference"
    if _is_address(document.tree, mention):
        return "address"
    if head.dep == "appos":
        described = _first_conjunct(head.head)
        # In "if he were a king, a tyrant", the second noun is as unreal as the first.
        unreal = mention.form == "NOUN" and described.dep in _PREDICATES
        return "nonfactual" if unreal and not _is_fact(document.tree, mention, described.head) else "apposition"
    restated = mention.head.child("appos") or _name_given(mention.head)
    return "apposition" if restated and restated in document.at and document.at[restated].name else "reference"


def descriptor(document: ParsedDocument, mention: Mention) -> str | None:
    """Return the noun phrase that introduces a name: "police officer" in "police officer John Smith".

    Titles are part of it, as in "Republican Senator", but a title alone is just part of the name.
    """
    if mention.form != "NAME":
        return None
    words = document.tree.words
    first = end = mention.first.i
    while end < mention.head.i and is_title(words[end]):
        end += 1
    while end - first < _LONGEST_DESCRIPTOR and first > 0 and _introduces(words[first - 1], end, mention.head):
        first -= 1
    while first < end and words[first].pos in ("CCONJ", "PUNCT"):
        first += 1
    if first >= mention.first.i or not _says_what_someone_is(words[end - 1]):
        return None
    return " ".join(document.tree.text[words[first].start : words[end - 1].end].split())


def _first_conjunct(word: Word) -> Word:
    """Return "painter" for "poet" in "a painter and poet", which has the pair's place in the sentence."""
    while word.dep == "conj" and word.head.pos in ("NOUN", "PROPN"):
        word = word.head
    return word


def _name_given(noun: Word) -> Word | None:
    """Return "Smith" for "an officer named Smith"."""
    verb = noun.child("acl")
    return verb.child("oprd") if verb and verb.lemma in ("name", "call") else None


def _is_fact(tree: Tree, mention: Mention, verb: Word) -> bool:
    noun = mention.head
    if stance(tree, verb if verb.i in tree.reading.participants else _first_conjunct(noun)) != (False, "actual"):
        return False
    # A name that someone is called is theirs, but whoever is "my own master" is nobody's master.
    return mention.form == "NAME" or not (verb.lemma in _OPINIONS or noun.has("amod", _UNREAL))


def _is_address(tree: Tree, mention: Mention) -> bool:
    """Whether a phrase in a quotation is set off by punctuation, and has no article and no part in the clause."""
    head = mention.head
    if head.quote < 0 or head.dep not in _LOOSE or head.child("det", "prep", "relcl"):
        return False
    if head.dep == "appos" and head.head.pos in ("PROPN", "NOUN"):
        return False
    after = tree.lower_at(mention.last.i + 1)
    return not after[:1].isalnum()


def _introduces(word: Word, end: int, name: Word) -> bool:
    """Whether a word belongs to the phrase that ends before `end`, which parsers make a name's modifier or head."""
    if word.sentence != name.sentence or word.paragraph != name.paragraph:
        return False
    if name.dep == "appos" and word is name.head:
        return True
    within = word.i - _LONGEST_DESCRIPTOR <= word.head.i <= max(end, name.i)
    return within and word.head.pos != "VERB" and (word.dep in _BEFORE_A_NOUN or word.text == "-")


def _says_what_someone_is(word: Word) -> bool:
    noun = nouns().get(word.lemma, UNKNOWN_NOUN)
    if word.pos == "NOUN":
        return noun.category != "time"
    return is_title(word) or (
        word.pos == "PROPN" and noun.person > 0 and not (word.phrase and word.phrase.form == "NAME")
    )
