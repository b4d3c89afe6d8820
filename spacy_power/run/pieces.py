"""Cut a cleaned text into pieces that can be parsed apart."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

_SHORT = 1_000
_LONG = 5_000

_PARAGRAPH = re.compile(r"(?s).+?(?:\n\n|\Z)")
# spaCy's tokenizer takes quadratic time on a line of marks such as "=====".
_UNBROKEN = re.compile(r"\S{250}(?=\S)")
# A long lower-case word before the stop rules out "Mr." and "U.S."; a capital after it rules out `"Go!" she said`.
_SENTENCE_END = re.compile(r"(?<= )(?!approx)[a-z]{4,40}(?:[.?!] |\.[\"”] )(?=[\"“]?[A-Z][a-z ])")
_WEAKER_ENDS = (re.compile(r"[.?!][\"”’]? "), re.compile(r"[;:,] "), re.compile(" "))


def pieces(text: str) -> Iterator[str]:
    """Yield a text's paragraphs, the long ones cut between sentences. Joined, they are the text.

    Only 5,000 characters with no sure end of a sentence, or 250 with no space, are cut elsewhere.
    """
    ends = {match.end() for pattern in (_PARAGRAPH, _UNBROKEN) for match in pattern.finditer(text)}
    for start, end in pairwise([0, *sorted(ends)]):
        while end - start > _SHORT:
            cut = _next_cut(text, start, end)
            yield text[start:cut]
            start = cut
        if start < end:
            yield text[start:end]


def _next_cut(text: str, start: int, end: int) -> int:
    limit = min(start + _LONG, end)
    if match := _SENTENCE_END.search(text, start + _SHORT // 2, limit):
        return match.end()
    if limit == end:
        return end
    weaker = (pattern.search(text, start + _LONG // 2, limit) for pattern in _WEAKER_ENDS)
    return next((match.end() for match in weaker if match), limit)
