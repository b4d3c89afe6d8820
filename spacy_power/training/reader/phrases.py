"""The mentions of a sentence with a gold tree of Universal Dependencies."""

from __future__ import annotations

import calendar
from collections import defaultdict

from spacy_power.entities.tables import ALWAYS, UNKNOWN_NOUN, nouns
from spacy_power.frames.titles import TITLES
from spacy_power.frames.words import words
from spacy_power.training.metrics.conllu import Sentence
from spacy_power.training.reader.marked import Marked

# "Of" after one of these passes the role on to its object: "thousands of protesters".
_QUANTIFIERS = words(
    "all any both bunch couple dozen each either few group half handful hundred lot majority many million minority "
    "more most much number pair percent % plenty rest score several some ten thousand total"
)
_TIMES = {name.lower() for name in (*calendar.month_name, *calendar.month_abbr, *calendar.day_name)}
_MODIFIERS = ("det", "amod", "compound", "nummod", "nmod:poss", "det:predet")
_FORMS = {"NOUN": "NOUN", "PROPN": "NOUN", "PRON": "PRONOUN"}


class Phrases:
    """A gold sentence, whose words are known by their numbers.

    Attributes:
        names: The words of the name that each word is part of.
    """

    def __init__(self, sentence: Sentence) -> None:
        self.words = sentence
        self._children = defaultdict(list)
        for i, word in sentence.items():
            self._children[word.head].append(i)
        self.names: dict[int, range] = {}
        spans = (self._name(i) for i, word in sentence.items() if word.upos == "PROPN")
        for span in sorted(filter(None, spans), key=len, reverse=True):
            if self.names.keys().isdisjoint(span):
                self.names |= dict.fromkeys(span, span)

    def children(self, i: int, *relations: str) -> list[int]:
        """Return a word's dependents with these relations, or with any."""
        return [child for child in self._children[i] if not relations or self.words[child].relation in relations]

    def preposition(self, i: int) -> str:
        """Return the preposition before a noun, or ""."""
        return next((self.words[c].lemma for c in self.children(i, "case") if c < i), "")

    def last(self, i: int) -> int:
        """Return the offset of the last character of a word, or of the name that it is part of."""
        return self.words[self.names[i][-1] if i in self.names else i].end - 1

    def counted(self, i: int) -> int:
        """Return "protesters" for "thousands (of protesters)", and any other word as it is."""
        if self.words[i].lemma in _QUANTIFIERS or self.words[i].upos == "NUM":
            return next((self.counted(c) for c in self.children(i, "nmod") if self.preposition(c) == "of"), i)
        return i

    def mark(self, marked: Marked, arguments: set[int]) -> None:
        """Label the form, the case and the first word of every mention. Any of the `arguments` is one."""
        for i, word in self.words.items():
            name, relation = self.names.get(i), word.relation
            is_head = (
                word.head not in name if name else word.upos in _FORMS and relation not in ("compound", "nmod:desc")
            )
            if not (is_head or (i in arguments and not name)):
                continue
            whole = word.head if word.head and word.head != i == self.counted(word.head) else i
            first = name[0] if name and whole == i else self._first(whole)
            last = self.last(i)
            if whole == i and self.counted(i) != i:
                continue
            marked.tags["form"][last] = ["NAME" if name else _FORMS.get(word.upos, "NOUN")]
            marked.link("first", last, [self.words[name[0] if name else first].offset])
            relation = self.words[self.words[whole].head if relation == "conj" else whole].relation
            is_owner = relation in ("nmod:poss", "compound")
            marked.tags["case"][last] = ["subject" if "subj" in relation else "possessive" if is_owner else "object"]

    def _first(self, i: int) -> int:
        modifiers = [c for c in self.children(i, *_MODIFIERS) if c < i and self.words[i].upos != "PRON"]
        while modifiers:
            i = modifiers[0]
            modifiers = [c for c in self.children(i) if c < i and self.words[c].upos != "PUNCT"]
        return self.names[i][0] if i in self.names else i

    def _name(self, head: int) -> range | None:
        span = self._parts(head)
        first, last = min(span), max(span)
        while first > 1 and self._is_title(first - 1):
            first -= 1
        lemma = self.words[head].lemma
        is_office = self._is_title(head) or (
            nouns().get(lemma, UNKNOWN_NOUN).person == ALWAYS and self.children(head, "det", "nmod:poss")
        )
        if (is_office and not self.children(head, "flat")) or (first == last and lemma in _TIMES):
            # "Miss King" is a name, where "the King" and "Attorney General" are not.
            return range(first, last + 1) if self.children(head, "nmod:desc") else None
        return range(first, last + 1)

    def _parts(self, head: int) -> list[int]:
        if flat := self.children(head, "flat"):
            return [head, *flat]
        parts = [head]
        for child in self.children(head, "compound", "amod", "nummod", "nmod"):
            word = self.words[child]
            if word.relation == "nmod":
                joins = self.preposition(child) in ("of", "for") and self.words[head].lemma in nouns()
                parts += self._parts(child) if joins and word.upos == "PROPN" and 0 < child - head < 6 else []
            elif word.upos == "PROPN" or word.columns[4].startswith("NNP"):
                parts += self._parts(child)
        return parts

    def _is_title(self, i: int) -> bool:
        text = self.words[i].columns[1]
        return text[0].isupper() and text.lower().rstrip(".") in TITLES
