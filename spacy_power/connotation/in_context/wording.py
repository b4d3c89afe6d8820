"""What the in-context model reads of an event: its sentence, with everyone in it turned into "they"."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from spacy_power.connotation.in_context.forms import RELATIVES, plural_form
from spacy_power.frames.clauses import Clause
from spacy_power.frames.tree import Tree
from spacy_power.frames.word import Phrase, Word
from spacy_power.frames.words import PRONOUNS, REFLEXIVES, words
from spacy_power.network.heads import MOST_WORDS
from spacy_power.reader.genders import NOUN_GENDERS

# The bits of a word's flags.
TRIGGER, NEGATED, HYPOTHETICAL, QUESTION, PASSIVE, SOMEONE = (1 << bit for bit in range(6))
_PRONOUNS = {"subject": "they", "object": "them", "possessive": "their"}
# A noun is hidden if it is this likely to mean someone.
_PERHAPS = 0.2
# Hidden wherever they stand (model-labelled).
_IDENTITIES = words(
    "aboriginal bisexual black cisgender female feminine foreign gay heterosexual homosexual immigrant indigenous "
    "lesbian male masculine native nonbinary queer trans transgender undocumented white"
)


class Passage(NamedTuple):
    """A sentence or, of a very long one, a part.

    Attributes:
        words: In lower case, with no sign of who anyone is.
        flags: What the reader says of each.
        places: Where in `words` each word of the text went. One that was left out has its phrase's place.
    """

    words: list[str]
    flags: list[int]
    places: dict[Word, int]


def hidden_words(tree: Tree, people_words: Container[str] = frozenset()) -> set[Word]:
    """Return the words that say who someone is: names, and the pronouns and nouns for people and their groups."""
    return {
        word
        for word in tree.words
        if _says_who(word) or (word.phrase and (word.lower in people_words or word.lemma in people_words))
    }


def passages(tree: Tree, clauses: Sequence[Clause], hidden: Container[Word]) -> Iterator[Passage]:
    """Yield the passages that hold a trigger. A sentence that the parser cut between an event's words is mended."""
    at_trigger = {clause.verb: clause for clause in clauses}
    joined = set[int]()
    for clause in clauses:
        numbers = [word.sentence for word in (clause.verb, *(head for _, head in clause.participants))]
        joined.update(range(min(numbers) + 1, max(numbers) + 1))
    runs: list[list[Word]] = []
    for number, sentence in groupby(tree.words, lambda word: word.sentence):
        runs += [] if number in joined and runs else [[]]
        runs[-1] += sentence
    for run in runs:
        n_parts = -(-len(run) // MOST_WORDS)
        for part in (run[n * len(run) // n_parts : (n + 1) * len(run) // n_parts] for n in range(n_parts)):
            if any(word in at_trigger for word in part):
                yield _passage(part, at_trigger, hidden)


def _says_who(word: Word) -> bool:
    if word.lower in RELATIVES:
        return False
    if phrase := word.phrase:
        is_subject = phrase.case != "object" and word.lower in PRONOUNS
        return phrase.form == "NAME" or is_subject or phrase.kinds.someone > _PERHAPS or word.lemma in NOUN_GENDERS
    # "Mexican" has its capital, where a word that only opens a sentence is no more than a noun's modifier.
    is_proper = word.text.istitle() and word.pos in ("ADJ", "PROPN") and word.dep in ("amod", "compound", "acomp")
    return is_proper or word.lower in _IDENTITIES or word.lemma in NOUN_GENDERS


def _passage(run: list[Word], triggers: dict[Word, Clause], hidden: Container[Word]) -> Passage:
    shown_as = {word: word for word in run}
    start = run[0].i
    for place, word in reversed(list(enumerate(run))):
        if word not in hidden or word in triggers or shown_as[word] is not word:
            continue
        # Whatever describes or counts someone goes with them, and so does the "'s" or the "of France" after them.
        first, end = max(word.phrase.first.i - start, 0) if word.phrase else place, place + 1
        while word.phrase and word.phrase.form == "NAME" and first and _describes(run[first - 1], word.phrase):
            first -= 1
        following = run[end : end + 1]
        if following and following[0].lower == "of" and word.phrase and word.phrase.form != "PRONOUN":
            owned = next(
                (each for each in run[end + 1 : end + 8] if each.phrase and each.phrase.first.i == word.i + 2), None
            )
            end = owned.phrase.last.i - start + 1 if owned and owned.phrase and owned not in triggers else end
        end += any(each.tag == "POS" for each in run[end : end + 1])
        shown_as |= {each: word for each in run[first:end] if each not in triggers}
    # An adjective such as "Mexican" leaves no trace.
    shown = [
        word
        for word in run
        if shown_as[word] is word and (word.phrase or word in triggers or word not in hidden or word.pos != "ADJ")
    ]
    own = {word: place for place, word in enumerate(shown)}
    return Passage(
        [_form(word, word in hidden and word not in triggers) for word in shown],
        [_flags(triggers[word]) if word in triggers else SOMEONE * (word in hidden) for word in shown],
        {word: own[shown_as[word]] for word in run if shown_as[word] in own},
    )


def _describes(word: Word, name: Phrase) -> bool:
    return word.dep in ("det", "amod", "compound") and word.i < word.head.i <= name.last.i


def _form(word: Word, is_hidden: bool) -> str:
    if word.lower in REFLEXIVES:
        return "themselves"
    return _PRONOUNS[word.phrase.case if word.phrase else "possessive"] if is_hidden else plural_form(word)


def _flags(clause: Clause) -> int:
    modality = {"actual": 0, "hypothetical": HYPOTHETICAL, "question": QUESTION}[clause.modality]
    return TRIGGER | NEGATED * clause.negated | modality | PASSIVE * clause.passive
