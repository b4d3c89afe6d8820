"""Cut datelines out of the parse, which takes the city in "PARIS, Aug. 12--Edith Harlow died" for the subject."""

from __future__ import annotations

import re
from bisect import bisect_left
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy_power.frames.tree import Word

_DATELINE = re.compile(
    r"^[ \t]{0,8}[A-Z][A-Z .'’-]{2,30}"  # the place
    r"(?:, [A-Z][\w .,]{2,40}(?:\(\w+\))?| ?\(\w+\))"  # the state, the date or the agency
    r"[ .]{0,3}(?:--|—|– |- )",
    re.MULTILINE,
)
_SUBJECTS = ("nsubj", "nsubjpass")
_LONGEST_SENTENCE = 100


def cut_datelines(words: list[Word], text: str) -> None:
    """Part each dateline from its sentence. The words have their heads, but not yet their children."""
    for match in _DATELINE.finditer(text):
        first, end = (bisect_left(words, edge, key=lambda word: word.start) for edge in match.span())
        dateline, rest = words[first:end], words[end : end + _LONGEST_SENTENCE]
        inside = set(dateline)
        subject = next((word for word in dateline if word.dep in _SUBJECTS and word.head in rest), None)
        strays = [word for word in rest if word.head in inside]
        for word in strays:
            word.head, word.dep = word, "ROOT"
        if subject:
            before_verb = rest[: rest.index(subject.head)]
            phrases = (word for word in before_verb if word in strays or word.head is subject.head)
            if heir := next((word for word in phrases if word.pos in ("PROPN", "NOUN", "PRON")), None):
                heir.head, heir.dep = subject.head, subject.dep
        for word in dateline:
            if word.head not in inside:
                word.head, word.dep = word, "ROOT"
