"""The copy of a text that the reader sees, in which everyone has one gender.

A pretrained encoder takes a nurse for "she", and a parser misreads "her" where it cannot misread "him". So pronouns,
titles and nouns all take one form, and a flag says only whether a word has the gender of the first that has any.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from spacy_power.reader.genders import GENDER_PAIRS, MARKED_PAIRS, given_names
from spacy_power.reader.windows import Word

# The bits of a word's flags.
CAPITAL, CAPITALS, OPENS_PARAGRAPH, JOINED, FIRST_GENDER, SECOND_GENDER = (1 << bit for bit in range(6))

_PAIRS = [
    *GENDER_PAIRS,
    *((f"{masculine}s", f"{feminine}s") for masculine, feminine in GENDER_PAIRS),
    *(pair.split("/") for pair in "men/women gentlemen/ladies husbands/wives lord/lady".split()),
    *(pair.split("/") for pair in "he/she him/her his/her himself/herself monsieur/madame mr./mrs. mr/mrs".split()),
]
# Each word's stand-in and its gender.
_BLINDED = {
    **{masculine: (feminine, "m") for masculine, feminine in _PAIRS},
    **{feminine: (feminine, "f") for _, feminine in _PAIRS},
    **{feminine: (neutral, "f") for neutral, feminine in MARKED_PAIRS},
    **{"ms.": ("mrs.", "f"), "ms": ("mrs", "f"), "hers": ("her", "f")},
}
_PLAIN_MARKS = str.maketrans("“”‘’", "\"\"''")


def layout(words: Sequence[Word]) -> list[int]:
    """Return the flags that say what lies before each word."""
    return [
        OPENS_PARAGRAPH
        if not i or word.paragraph != words[i - 1].paragraph
        else JOINED * (word.start == words[i - 1].end)
        for i, word in enumerate(words)
    ]


def blind(texts: Sequence[str], flags: Sequence[int]) -> tuple[list[str], list[int]]:
    """Return a window's words in lower case and one gender, and all their flags."""
    forms, cases, genders = zip(*map(_blind, texts), strict=True)
    first = next(filter(None, genders), "")
    bits = {"f": SECOND_GENDER, "m": SECOND_GENDER, first: FIRST_GENDER, "": 0}
    return list(forms), [own | case | bits[gender] for own, case, gender in zip(flags, cases, genders, strict=True)]


@lru_cache(2**16)
def _blind(text: str) -> tuple[str, int, str]:
    lower, capital = text.lower().translate(_PLAIN_MARKS), text[0].isupper()
    form, gender = _BLINDED.get(lower) or (lower, given_names().get(lower, "") if capital else "")
    if text == "Miss":
        form, gender = "miss", "f"
    return form, CAPITAL * capital | CAPITALS * (len(text) > 1 and text.isupper()), gender
