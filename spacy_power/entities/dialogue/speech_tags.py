"""Speech tags and forms of address: what a quotation's own surroundings say of who speaks, and to whom."""

from __future__ import annotations

from bisect import bisect_left
from typing import NamedTuple

from spacy_power.entities.mentions.finding import Mention, ParsedDocument
from spacy_power.frames.clauses import Clause
from spacy_power.frames.quotes import Quote
from spacy_power.frames.tree import Word
from spacy_power.frames.words import SPEECH_VERBS

_REACH = 40
_SENTENCE_ENDS = (".", "!", "?")
_CLOSING_MARKS = "\"”’'»"


class Tag(NamedTuple):
    """The speaker and the hearer of a quotation, where the text names them."""

    speaker: Mention | None
    hearer: Mention | None


def find_tags(document: ParsedDocument) -> list[Tag]:
    """Return a tag for each quotation."""
    narrated = [clause for clause in document.clause_of.values() if clause.verb.quote < 0 and _agent(document, clause)]
    positions = [clause.verb.i for clause in narrated]
    tags = []
    for quote in document.tree.quotes:
        after = _narration(document, quote, quote.last, step=1)
        before = _narration(document, quote, quote.first, step=-1)
        following = narrated[bisect_left(positions, quote.last) : bisect_left(positions, after + 1)]
        preceding = narrated[bisect_left(positions, before) : bisect_left(positions, quote.first)]
        clause = _tag_clause(document, quote, following, preceding)
        speaker = _agent(document, clause) if clause else _cited(document, before, after)
        tags.append(Tag(speaker, _vocative(document, quote) or (_hearer(document, clause) if clause else None)))
    return tags


def ending(document: ParsedDocument, quote: Quote) -> str:
    """Return the last character inside a quotation."""
    words = document.tree.words
    return document.tree.text[words[max(quote.first, quote.last - 2)].start : words[quote.last].end].rstrip(
        _CLOSING_MARKS + " "
    )[-1:]


def _narration(document: ParsedDocument, quote: Quote, edge: int, step: int) -> int:
    """Return the farthest word of the narrated sentence that touches one edge of a quotation."""
    words = document.tree.words
    reached = edge
    while 0 <= reached + step < len(words) and abs(reached - edge) < _REACH:
        word = words[reached + step]
        introduces = step < 0 and document.tree.lower_at(quote.first - 1)[-1:] in (":", ",", "-", "—")
        if word.paragraph != words[reached].paragraph and not (introduces and reached == edge):
            break
        if word.text in _SENTENCE_ENDS and word.quote < 0:
            break
        if word.quote >= 0 and (step > 0 or word.text in _SENTENCE_ENDS or word.sentence != words[edge].sentence):
            break
        reached += step
    return reached


def _tag_clause(
    document: ParsedDocument, quote: Quote, following: list[Clause], preceding: list[Clause]
) -> Clause | None:
    last = ending(document, quote)
    said_before = next((clause for clause in reversed(preceding) if clause.verb.lemma in SPEECH_VERBS), None)
    said_after = next((clause for clause in following[:2] if clause.verb.lemma in SPEECH_VERBS), None)
    if said_after and said_after.verb.i - quote.last <= 12:
        runs_on = last != "." or said_after.agents[0].i > said_after.verb.i
        # A new sentence that reports speech of its own is no tag: '"Go." Helen said that she would.'
        if (runs_on and not said_before) or last == "," or not (said_before or said_after.verb.child("ccomp", "xcomp")):
            return said_after
    if said_before:
        return said_before
    if following and last in ",!?" and document.tree.words[quote.last + 1].text.islower():
        return following[0]
    return preceding[-1] if preceding and document.tree.lower_at(quote.first - 1) in (":", ",") else None


def _agent(document: ParsedDocument, clause: Clause) -> Mention | None:
    mention = document.at.get(clause.agents[0]) if clause.agents else None
    return mention if mention and mention.head.quote < 0 and mention.may_be_someone and mention.key != "it" else None


def _cited(document: ParsedDocument, first: int, last: int) -> Mention | None:
    """Return the source in "according to Helen"."""
    for word in document.tree.words[first : last + 1]:
        if word.lower == "according" and word.quote < 0 and (to := word.child("prep")) and (noun := to.child("pobj")):
            return document.at.get(noun)
    return None


def _hearer(document: ParsedDocument, clause: Clause) -> Mention | None:
    told = clause.themes if clause.verb.lemma in ("tell", "ask", "warn", "answer", "beg", "speak") else []
    addressed = [word for word in clause.targets if word.head.lower == "to"]
    found = (document.at.get(word) for word in (*told, *addressed) if word.quote < 0)
    return next((mention for mention in found if mention and mention.may_be_someone), None)


def _vocative(document: ParsedDocument, quote: Quote) -> Mention | None:
    """Return a personal name that commas set off from the sentence: "Come here, Lizzy"."""
    words = document.tree.words
    for word in words[quote.first + 1 : quote.last]:
        mention = document.at.get(word)
        if not mention or mention.head is not word or not mention.personal or mention.last.i + 1 >= len(words):
            continue
        start = mention.first.i - 1
        while start > quote.first and words[start].lower in ("my", "dear", "dearest", "oh", "poor"):
            start -= 1
        if _is_pause(words[start]) and _is_pause(words[mention.last.i + 1]) and not _is_listed(word):
            return mention
    return None


def _is_pause(word: Word) -> bool:
    return not word.text[0].isalnum() and word.tag != "POS"


def _is_listed(word: Word) -> bool:
    in_list = word.child("conj") is not None or (word.dep == "conj" and word.head.pos == "PROPN")
    return in_list or (word.dep == "appos" and word.head.dep in ("nsubj", "nsubjpass") and word.head.pos == "NOUN")
