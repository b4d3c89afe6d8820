"""Turn the reader's view of each word into names, noun phrases and pronouns, and mend the parser's tags by it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from itertools import takewhile
from statistics import mode
from typing import NamedTuple

from spacy_power.frames.titles import is_title
from spacy_power.frames.word import Kinds, Phrase, Word
from spacy_power.frames.words import PRONOUNS
from spacy_power.reader.genders import given_names
from spacy_power.reader.reader import LONGEST_PHRASE, Reading


class Named(NamedTuple):
    """Words that the user's own pipeline, or a speaker's label, says are a name, and what kind they name."""

    words: list[Word]
    kind: str


def find_phrases(words: list[Word], reading: Reading, given: Iterable[Named]) -> None:
    """Set the `phrase` of each word of a name, and of the last word of any other mention."""
    forms = {last: reading.tag("form", last) for last in reading.firsts}
    forms |= dict.fromkeys(_uncapitalised_names(words, reading, forms), "NOUN")
    forms |= _usual_forms(words, forms)
    for name, kind in given:
        if not any(word.phrase for word in name):
            _add_name(name, Kinds(**dict.fromkeys(Kinds._fields, 0.0) | {kind: 1.0}), reading)
    # Of "Department of Justice" and "Justice", the longer is the name.
    for last in sorted((i for i in forms if forms[i] == "NAME"), key=lambda i: (reading.firsts[i], -i)):
        first = reading.firsts[last]
        while first and _is_title_of(words[first - 1], words[first], forms):
            first -= 1
        # "Henry rejoiced" is no name.
        runs_on = (
            words[last].text.islower() and words[last - 1].text.istitle() and reading.tag("kind", last) == "person"
        )
        name = words[first : last + 1 - (runs_on and first < last)]
        taken = max((place for place, word in enumerate(name, 1) if word.phrase), default=0)
        if name := [word for word in name[taken:] if word.text[0].isalnum() or word is not name[taken]]:
            _add_name(name, Kinds(*reading.tags["kind"][last].tolist()), reading)
    _spread_names(words, reading)
    for last, form in forms.items():
        if not (word := words[last]).phrase and any(map(str.isalnum, word.text)):
            kinds = Kinds(*reading.tags["kind"][last].tolist())
            word.phrase = Phrase(words[reading.firsts[last]], word, word, form, kinds, reading.tag("case", last))
            _mend_tags(word)
    for word in (words[i] for i in reading.participants if reading.tag("trigger", i) == "verb"):
        if word.pos not in ("VERB", "AUX") and not (word.phrase and word.phrase.form == "NAME"):
            _retag(word, "VERB")


def extent(head: Word) -> tuple[Word, Word]:
    """Return the first and last word of a participant, less any clause or apposition after it."""
    return (head.phrase.first, head.phrase.last) if head.phrase else (head, head)


def top(words: list[Word]) -> Word:
    """Return the word by which a phrase hangs in its sentence."""
    inside = range(words[0].i, words[-1].i + 1)
    tops = (word for word in reversed(words) if word.head is word or word.head.i not in inside)
    return next((word for word in tops if word.text[0].isalnum()), words[-1])


def _uncapitalised_names(words: list[Word], reading: Reading, forms: dict[int, str]) -> list[int]:
    """Return the lone words that lack the capital which most names have. The reader cannot see the whole text."""
    names = [i for i in forms if forms[i] == "NAME"]
    small = [i for i in names if words[i].text.islower()]
    alone = [i for i in small if reading.firsts[i] == i or words[i - 1].pos == "DET"]
    return [i for i in alone if words[i].lower not in given_names()] if 2 * len(small) < len(names) else []


def _usual_forms(words: list[Word], forms: dict[int, str]) -> dict[int, str]:
    """Give each wording such as "the Queen" one form. It may pass for a name or a noun, but is two people if both."""
    uses = defaultdict(list)
    for last in (i for i in forms if words[i].text.istitle() and forms[i] != "PRONOUN"):
        run = [*takewhile(_is_capitalised, reversed(words[max(last - LONGEST_PHRASE, 0) : last + 1]))]
        if words[last - len(run)].lower == "the":
            uses[tuple(word.lower for word in run)].append(last)
    usual = {wording: mode(forms[last] for last in lasts) for wording, lasts in uses.items()}
    return {last: usual[wording] for wording, lasts in uses.items() for last in lasts}


def _is_capitalised(word: Word) -> bool:
    return word.text.istitle() and word.lower != "the"


def _spread_names(words: list[Word], reading: Reading) -> None:
    """Take a word for someone's name where the reader missed it, if it mostly is one in the rest of the text."""
    uses = defaultdict(list)
    for word in words:
        if word.text.istitle() and (word.phrase or word.pos == "PROPN"):
            uses[word.text].append(word)
    for own in uses.values():
        named = [
            each.phrase
            for each in own
            if each.phrase and each.phrase.last is each and each.phrase.kinds.likeliest == "person"
        ]
        for word in own if len(named) > max(len(own) / 2, 1) else ():
            if not word.phrase and word.dep != "compound":
                _add_name([word], named[0].kinds, reading)


def _is_title_of(word: Word, name: Word, forms: dict[int, str]) -> bool:
    """Whether it is the "Senator" before a name, and not the end of another name, as in "told Miss King Tom left"."""
    return is_title(word) and word.sentence == name.sentence and forms.get(word.i) != "NAME"


def _retag(word: Word, pos: str) -> None:
    """Make a noun or a verb of a word that the tagger took for something else, as it does in a headline."""
    from lemminflect import getAllLemmas  # It is slow to load, and many texts never need it.

    word.pos, word.lemma = pos, getAllLemmas(word.lower, pos).get(pos, [word.lower])[0]
    inflected = word.lemma != word.lower
    word.tag = ("NNS" if inflected else "NN") if pos == "NOUN" else "VBD" if inflected else "VB"


def _add_name(name: list[Word], kinds: Kinds, reading: Reading) -> None:
    phrase = Phrase(name[0], name[-1], top(name), "NAME", kinds, reading.tag("case", name[-1].i))
    for word in name:
        word.phrase = phrase
        if word.pos != "PROPN" and word.text[0].isupper():
            word.pos, word.tag, word.lemma = "PROPN", "NNPS" if word.tag == "NNS" else "NNP", word.lower


def _mend_tags(word: Word) -> None:
    assert word.phrase
    if word.phrase.form == "PRONOUN" and word.lower in PRONOUNS:
        word.pos = "PRON"
        if word.lower == "her" and (word.dep == "poss") != (word.phrase.case == "possessive"):
            word.tag, word.dep = ("PRP", "dobj") if word.dep == "poss" else ("PRP$", "poss")
    elif word.phrase.form == "NOUN" and (word.pos == "VERB" or (word.pos == "PROPN" and word.lower.endswith("s"))):
        _retag(word, "NOUN")
