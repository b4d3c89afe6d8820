"""The names and nouns by which speakers call their hearers, and the names that they give themselves."""

from __future__ import annotations

import re

from spacy_power.entities.mentions.mention import Mention, ParsedDocument
from spacy_power.frames.word import Word
from spacy_power.frames.words import words as word_set

# Words that may stand between a pause and a form of address, or after it.
_LEADS = word_set(
    "my dear dearest darling poor good old little young friend cousin o oh ah hello hullo hi hey morning evening night "
    "bye you yes no well why please thank thanks"
)
_TRAILS = word_set("dear darling dearest")
_LONGEST_LEAD = 3
_INTRODUCTION = re.compile(
    r"""(?:\bmy\ (?:\w+\ )?name\ ?(?:is|was|be|['’]s)
    | \bi\ ?(?:am|['’]m)
    | \b(?:call|calls|called|named|christened)\ me
    | \b(?:call|called|sign|subscribe)\ myself,?
    | \bi\ (?:am|was|have\ been|had\ been)\ (?:\w+\ )?(?:called|named|christened|known\ as|known\ by\ the\ name\ of)
    )\s+["“‘']?$""",
    re.VERBOSE,
)
_LONGEST_INTRODUCTION = 50  # characters


def find_vocatives(document: ParsedDocument, first: int, last: int) -> tuple[Mention, ...]:
    """Return the names and nouns between two words that pauses set off from the sentence: "Come here, Lizzy"."""
    mentions = (m for word in document.tree.words[first : last + 1] if (m := document.at.get(word)) and m.head is word)
    return tuple(m for m in mentions if _may_call(m) and _is_set_off(document, m) and not _is_listed(m.head))


def names_the_speaker(document: ParsedDocument, mention: Mention) -> bool:
    """Whether a name follows words such as "my name is" or "call me"."""
    start = mention.first.start
    owns = document.tree.lower_at(mention.last.i + 1) in ("'s", "’s") or mention.head.dep == "poss"
    before = document.tree.text[max(0, start - _LONGEST_INTRODUCTION) : start]
    return not owns and bool(_INTRODUCTION.search(re.sub(r"\s+", " ", before.lower())))


def _may_call(mention: Mention) -> bool:
    head = mention.head
    if mention.name:
        return (mention.personal or not mention.known_as) and not head.child("det")
    owner = head.child("det", "poss")
    return mention.noun.person >= 3 and not mention.plural and (owner is None or owner.lower == "my")


def _is_set_off(document: ParsedDocument, mention: Mention) -> bool:
    tree = document.tree
    before, after = mention.first.i - 1, mention.last.i + 1
    while mention.first.i - before <= _LONGEST_LEAD and tree.lower_at(before) in _LEADS:
        before -= 1
    after += tree.lower_at(after) in _TRAILS
    return all(not tree.lower_at(i)[:1].isalnum() and tree.lower_at(i) not in ("'s", "’s") for i in (before, after))


def _is_listed(word: Word) -> bool:
    in_list = word.has("cc", ("and", "or")) and any(c.dep == "conj" and c.pos == word.pos for c in word.children)
    in_list = in_list or (word.dep == "conj" and word.head.pos == "PROPN")
    return in_list or (word.dep == "appos" and word.head.dep in ("nsubj", "nsubjpass") and word.head.pos == "NOUN")
