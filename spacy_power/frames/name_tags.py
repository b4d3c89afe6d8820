"""Mend the tags of capitalised words by the way that the whole document uses them.

A small model calls "Mrs. March" a date, and "Presently" a name. A title settles the first, and the rest of the text
the second.
"""

from __future__ import annotations

from collections import Counter
from itertools import pairwise
from typing import TYPE_CHECKING

from spacy_power.frames.titles import SHORTENED_TITLES, SURE_TITLES, TITLES
from spacy_power.frames.words import words

if TYPE_CHECKING:
    from spacy_power.frames.tree import Word

# These begin sentences and calls, and are nobody's name.
_INTERJECTIONS = words(
    "o oh ah aha alas lo hey hi hello hallo hullo halloa hush hark behold yes yea nay ay aye no well why pray please "
    "thanks sorry okay ok goodbye farewell adieu bravo hurrah nonsense pooh pshaw tut eh ha hm hum humph ugh "
    "dear dearest darling poor"
)
_OPENING_WORDS = words(
    "presently suddenly finally meanwhile meantime afterward afterwards later thereupon whereupon accordingly "
    "perhaps maybe surely evidently apparently fortunately unfortunately luckily instantly immediately "
    "tis twas thou thy thee ye quoth"
)
_FUNCTION_WORDS = frozenset({"PRON", "DET", "ADP", "CCONJ", "SCONJ", "PART", "PUNCT", "NUM", "SYM"})
_NOT_IN_A_NAME = words("i a an the and but or if when what who how it he she we you they that this there then so")
_SENTENCE_ENDS = tuple(".!?:\"“”‘’'([_-—")
# An ordinary word is someone's name too if it is labelled so twice, and tagged as a name in this share of its uses.
_FEWEST_LABELS = 2
_TAGGED_SHARE = 0.5
_FAR_MORE = 10
_LONGEST_TITLED_NAME = 4


def mend_names(words: list[Word]) -> None:
    """Correct the `pos`, `tag` and `ent` of the words that are, or only look like, people's names."""
    capitalised = [word for word in words if word.text[0].isupper()]
    in_lower_case = Counter(word.text for word in words if word.text.islower())
    inside = Counter(word.lower for word in capitalised if not is_opener(words, word))
    for word in capitalised:
        if (word.pos == "PROPN" or word.ent) and word.lower.rstrip(".") not in TITLES:
            is_ordinary = in_lower_case[word.lower] > max(1, _FAR_MORE * inside[word.lower])
            is_meant = word.ent in ("ORG", "GPE") or (word.ent == "PERSON" and word.dep == "nsubj")
            if not is_opener(words, word):
                continue
            if inside[word.lower] <= _FEWEST_LABELS and (word.lower in _OPENING_WORDS or _is_interjection(words, word)):
                _demote(word, "INTJ", "UH")
            elif is_ordinary and not is_meant and inside[word.lower] <= _FEWEST_LABELS:
                _demote(word, *(("NOUN", "NN") if word.pos == "PROPN" else (word.pos, word.tag)))
    for word in capitalised:
        if word.lower.rstrip(".") in SURE_TITLES and (name := _name_after(words, word)):
            _promote([word, *name])
    uses = Counter(word.text for word in capitalised)
    tagged = Counter(word.text for word in capitalised if word.pos == "PROPN")
    labelled = Counter(word.text for word in capitalised if word.ent == "PERSON")
    for word in capitalised:
        is_usual = labelled[word.text] >= _FEWEST_LABELS and tagged[word.text] >= _TAGGED_SHARE * uses[word.text]
        is_known = is_usual or (labelled[word.text] > 0 and not in_lower_case[word.lower])
        if is_known and word.pos != "PROPN" and word.ent != "NORP" and _may_be_a_name(word):
            may_be_ordinary = is_opener(words, word) and in_lower_case[word.lower] and word.dep != "nsubj"
            if inside[word.lower] and not may_be_ordinary:
                word.pos, word.tag, word.lemma = "PROPN", "NNP", word.lower
        if is_known and word.pos == "PROPN" and word.ent in ("DATE", "TIME", "CARDINAL") and word.dep != "pobj":
            word.ent = ""
    _number_entities(words)


def is_opener(words: list[Word], word: Word) -> bool:
    """Whether a word stands where any word would have a capital."""
    if word.i == 0:
        return True
    before = words[word.i - 1]
    if before.paragraph != word.paragraph:
        return True
    return before.text.endswith(_SENTENCE_ENDS) and not is_shortened(words, before) and before.tag != "HYPH"


def is_shortened(words: list[Word], word: Word) -> bool:
    """Whether a word is, or is the full stop of, an initial or a title such as "Mme."."""
    if word.text == "." and word.i and words[word.i - 1].end == word.start:
        word = words[word.i - 1]
    elif not word.text.endswith("."):
        return False
    letters = word.text.rstrip(".")
    is_initial = all(len(part) == 1 for part in letters.split(".")) and letters.isupper() and letters != "I"
    return is_initial or (letters[:1].isupper() and letters.lower() in SHORTENED_TITLES)


def _is_interjection(words: list[Word], word: Word) -> bool:
    """Tell "O Beth" from "O. Henry" and "Pooh laughed"."""
    is_initial = word.i + 1 < len(words) and is_shortened(words, words[word.i + 1]) and words[word.i + 1].text == "."
    return word.lower in _INTERJECTIONS and not is_initial and word.dep != "nsubj"


def _may_be_a_name(word: Word) -> bool:
    return word.text[0].isupper() and word.pos not in _FUNCTION_WORDS and word.lower not in _NOT_IN_A_NAME


def _name_after(words: list[Word], title: Word) -> list[Word]:
    """Return the capitalised word after a title, and the rest of its entity."""
    following = words[title.i + 1 : title.i + 2 + _LONGEST_TITLED_NAME]
    if following and following[0].text == "." and is_shortened(words, following[0]):
        following = following[1:]
    if not following or following[0].paragraph != title.paragraph or not _may_be_a_name(following[0]):
        return []
    if title.text.isupper() and not title.text.endswith(".") and following[0].pos != "PROPN":
        return []  # "DOCTOR DIES"
    name = following[:1]
    for before, word in pairwise(following):
        belongs = before.head is word or (word.ent and word.ent_start == before.ent_start)
        if not (belongs and word.pos == "PROPN" and _may_be_a_name(word)):
            break
        name.append(word)
    return name


def _promote(name: list[Word]) -> None:
    title, first, *rest = name
    if rest and rest[-1].ent in ("ORG", "FAC") and len(rest) > 1:
        return  # "Sir John Soane Museum"
    title.ent = ""
    for word in name:
        word.pos, word.tag, word.lemma = "PROPN", "NNP", word.lower
    for word in (first, *rest):
        word.ent, word.ent_start = "PERSON", first.i


def _demote(word: Word, pos: str, tag: str) -> None:
    word.pos, word.tag, word.ent = pos, tag, ""


def _number_entities(words: list[Word]) -> None:
    """Point each labelled word at the first word of what is now its entity."""
    before, old_start = None, -1
    for word in words:
        continues = before is not None and before.ent == word.ent and old_start == word.ent_start
        old_start = word.ent_start
        if not word.ent:
            word.ent_start = -1
        else:
            word.ent_start = before.ent_start if before and continues else word.i
        before = word
