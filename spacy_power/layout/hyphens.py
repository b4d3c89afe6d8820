"""Join the words that are broken at a line's end, and keep the hyphens that are their own."""

from __future__ import annotations

import re

from spacy_power.layout.cleaned import Cleaned

# "Pre-" in "pre- and post-war" is not broken. Some texts have had their lines joined already.
_BROKEN = re.compile(r"-(?<=\w-)\s++(?!(?:and|or|to) )(?=(?P<second>\w+))")
_LAST_WORD = re.compile(r"\w*\Z")
_WORD = re.compile(r"\w+(?:-\w+)?")
_LONGEST_HALF = 30
# Where this share of the halves are no words, a typesetter broke them. Elsewhere lines were wrapped at real hyphens.
_TYPESET_SHARE = 0.25


def join_broken_words(page: Cleaned) -> Cleaned:
    """Make "arrested" of "ar-" above "rested", and "asylum-seekers" of "asylum-" above "seekers"."""
    text = page.text
    if not (breaks := list(_BROKEN.finditer(text))):
        return page
    firsts = (_LAST_WORD.findall(text[max(0, each.start() - _LONGEST_HALF) : each.start()])[0] for each in breaks)
    halves = [(first.lower(), each["second"].lower()) for first, each in zip(firsts, breaks, strict=True)]
    used = set(_WORD.findall(_BROKEN.sub("_", text).lower()))
    are_words = [all(half in used or is_word(half) for half in pair) for pair in halves]
    is_typeset = are_words.count(False) >= _TYPESET_SHARE * len(breaks)

    def is_one_word(first: str, second: str, both_are_words: bool) -> bool:
        if f"{first}-{second}" in used or not (first + second).isalpha() or not is_typeset:
            return False
        return first + second in used or is_word(first + second) or not (both_are_words or is_word(second))

    return page.without(
        (each.start() + (each["second"][0].isupper() or not is_one_word(*pair, both)), each.end())
        for each, pair, both in zip(breaks, halves, are_words, strict=True)
    )


def is_word(word: str) -> bool:
    """Whether a word in lower case is an ordinary English one."""
    from lemminflect import getAllLemmas
    from spacy.lang.en.stop_words import STOP_WORDS

    return word in STOP_WORDS or bool(getAllLemmas(word))
