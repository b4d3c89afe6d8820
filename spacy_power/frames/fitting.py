"""Fit a parse to its text's blocks. A parser that saw labels, times and note marks took them for words."""

from __future__ import annotations

from bisect import bisect_right
from itertools import pairwise

from spacy_power.frames.word import Word
from spacy_power.layout.blocks import Block

_ARGUMENTS = ("nsubj", "nsubjpass", "dobj", "dative", "pobj", "attr", "conj")
_NOMINAL = ("NOUN", "PROPN", "PRON")
_SENTENCE_ENDS = (".", "!", "?")
_CLOSING_MARKS = ('"', "”", "’", "'", ")")
# A mark that the parser made an argument stands at most this many words from the real one.
_NEAR = 4


def fit_to_blocks(words: list[Word], blocks: list[Block], text: str, original: str) -> list[Word]:
    """Return the words that are read, with their paragraphs, and with no arc from one sentence to another.

    Args:
        words: With their heads, but not yet their positions and children.
        blocks: The text's blocks.
        text: With spaces for what is not read.
        original: The Doc's own text.
    """
    read = [word for word in words if not text[word.start].isspace()]
    starts = [block.start for block in blocks]
    for word in read:
        word.paragraph = max(bisect_right(starts, word.start) - 1, 0)
        word.kind = blocks[word.paragraph].kind
    _number_sentences(read, text, original)
    if len(read) < len(words):
        _pass_over(words, set(read))
    for word in read:
        if word.head.sentence != word.sentence:
            word.head, word.dep = word, "ROOT"
    return read


def _number_sentences(words: list[Word], text: str, original: str) -> None:
    """A block starts a sentence. Beside a mark, the punctuation knows better than the parser."""
    opens = [False]
    for i, (before, word) in enumerate(pairwise(words)):
        if before.paragraph != word.paragraph:
            opens.append(True)
        elif text is not original and original[before.end : word.start].strip():
            last = words[max(i - 1, 0)] if before.text in _CLOSING_MARKS else before
            opens.append(last.text in _SENTENCE_ENDS and not word.text[0].islower() and word.text not in _CLOSING_MARKS)
        else:
            opens.append(before.sentence != word.sentence)
    sentence = 0
    for word, is_first in zip(words, opens, strict=False):
        word.sentence = sentence = sentence + is_first


def _pass_over(words: list[Word], read: set[Word]) -> None:
    """Give the place of each unread word to the noun beside it, and hang its other children on what is above."""
    for i, mark in enumerate(words):
        if mark not in read and mark.dep in _ARGUMENTS and mark.head in read:
            near = sorted(words[max(i - _NEAR, 0) : i + _NEAR + 1], key=lambda word: abs(word.start - mark.start))
            free = (w for w in near if w in read and w.dep not in ("poss", *_ARGUMENTS) and w.head in (mark, mark.head))
            if heir := next((w for w in free if w.pos in _NOMINAL and w.sentence == mark.head.sentence), None):
                heir.head, heir.dep, mark.head = mark.head, mark.dep, heir
    for word in words:
        above = word.head
        for _ in range(_NEAR):
            above = above if above in read else above.head
        word.head, word.dep = (above, word.dep) if above in read and above is not word else (word, "ROOT")


def make_name(name: list[Word]) -> None:
    """Parse a speaker's label as one name, whatever the tagger made of "Q" or "spk_0"."""
    for word in name:
        word.pos, word.tag, word.lemma = "PROPN", "NNP", word.lower
        word.head, word.dep = name[-1], "ROOT" if word is name[-1] else "compound"
