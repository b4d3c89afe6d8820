"""Read passages of PDNC's novels, in which names, speech tags and quoted pronouns are marked."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from spacy_power.training.coref.gold import Gold
from spacy_power.training.pdnc import Mark, Novel, parts_of

_PRONOUNS = ("she", "her", "hers", "herself", "he", "him", "his", "himself")
_PASSAGE_CHARACTERS = 3000
# A speech tag is sought this many characters from its quotation.
_TAG_REACH = 60


def passages_of(novel: Novel, n_passages: int) -> list[Gold]:
    """Return the passages with the most marked uses of "she" and "he", in order."""
    # Lines are unwrapped, and italics unmarked, without moving any offset.
    text = re.sub(r"(?<!\n)\n(?!\n)|_", " ", novel.text)
    marks = sorted({*(mark for mark in novel.named() if text[mark.start].isupper()), *_quoted(novel, text)})
    passages = []
    for start, end in _passages(text):
        inside = marks[bisect_left(marks, (start,)) : bisect_left(marks, (end,))]
        gold = Gold(f"pdnc/{novel.name}/{start}", text[start:end], {}, partial=True)
        for first, last, character in inside:
            gold.clusters.setdefault(character, ("person", []))[1].append((first - start, last - start))
        passages.append((sum(text[first:last].lower() in _PRONOUNS for first, last, _ in inside), start, gold))
    richest = sorted(passages, key=lambda passage: -passage[0])[:n_passages]
    return [gold for _, _, gold in sorted(richest, key=lambda passage: passage[1])]


def _passages(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    for gap in re.finditer(r"\n\s*\n", text):
        if gap.start() - start >= _PASSAGE_CHARACTERS:
            yield start, gap.start()
            start = gap.end()


def _quoted(novel: Novel, text: str) -> Iterator[Mark]:
    """Yield the third persons whom quotations mention, and the "she" or "he" of their tags."""
    for quotation in novel.quotations:
        for mark in novel.mentioned(quotation):
            if text[mark.start : mark.end].lower() not in ("you", "your", "yours", "yourself"):
                yield mark
        tag, speaker = quotation["referringExpression"], novel.bearer(quotation["speaker"])
        if speaker and (pronoun := re.match(r"(?:\w+ed |said )?\b(s?he)\b", tag, re.IGNORECASE)):
            _, end = parts_of(quotation)[0]
            after = text.find(pronoun[0] if pronoun.start(1) else tag[: pronoun.end() + 4], end, end + _TAG_REACH)
            if after >= 0 and "\n" not in text[end:after]:
                yield Mark(after + pronoun.start(1), after + pronoun.end(1), speaker)
