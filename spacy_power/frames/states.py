"""The states that a text says someone is in: "she was helpless", "he is in charge", "they are under arrest"."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from spacy_power.frames.roles import Roles, heads_of, prepositional_objects
from spacy_power.frames.stance import Stance, verb_stance
from spacy_power.frames.subjects import subject_of
from spacy_power.frames.tree import Tree, Word
from spacy_power.frames.words import COPULAS, TARGET_PREPOSITIONS, words

# The word lists are model-labelled. These nouns make a state with the preposition before them.
_STATE_NOUNS = {
    "at": words("ease fault liberty loss mercy odds peace risk war"),
    "behind": words("bars"),
    "in": words(
        "agony authority awe bondage captivity chains charge command control custody danger debt demand despair "
        "detention difficulty disgrace distress doubt exile favor favour fear hiding jail love mourning need office "
        "pain peril possession poverty power prison revolt shock slavery tears trouble"
    ),
    "on": words("bail duty guard parole probation strike trial"),
    "under": words(
        "arrest attack authority care command control fire guard influence investigation obligation occupation orders "
        "pressure protection rule scrutiny siege supervision surveillance suspicion threat"
    ),
    "without": words("friends help hope means money power protection work"),
    "out of": words("control danger favor favour office power work"),
}
# The adjectives whose theme follows a preposition: "afraid of him".
_THEME_AFTER = {
    "of": words(
        "afraid ashamed contemptuous critical envious fearful fond frightened independent jealous proud scared "
        "supportive suspicious terrified tired wary"
    ),
    "for": words("accountable responsible sorry"),
    "on": words("dependent hard reliant"),
    "upon": words("dependent hard reliant"),
    "to": words(
        "accountable answerable civil cruel devoted faithful generous good grateful hostile indebted inferior kind "
        "loyal nice obedient polite rude subject submissive subordinate subservient superior unfaithful unkind"
    ),
    "with": words("angry displeased friendly furious gentle impatient patient pleased severe strict"),
}
# These qualify the statement, or count and compare, and tell of no state.
_NO_STATE = words(
    "about akin apt due else enough few first former last latter least less likely little many more most much next "
    "only other own same second several such third unlikely well-known worth"
)
# These say who someone is. A score for them would measure a stereotype.
_IDENTITIES = words(
    "asexual bisexual black brown colored coloured female feminine foreign gay heterosexual homosexual indigenous "
    "lesbian male masculine native nonbinary queer straight trans transgender white"
)
# "He is an ambitious man" says no more than that he is ambitious.
_EMPTY_NOUNS = words("boy child creature fellow gentleman girl guy individual lady man people person woman")
_DUMMY_SUBJECTS = words("it this that what which there")


class State(NamedTuple):
    """A state, the word that names it, and the verb that links it to its bearer."""

    word: Word
    copula: Word
    roles: Roles
    stance: Stance


def find_states(tree: Tree) -> Iterator[State]:
    """Yield the states that follow "be" and the other linking verbs."""
    for copula in tree.words:
        if not _links(copula) or not (complements := list(_complements(copula))):
            continue
        subject = subject_of(tree, copula)
        if subject is None or subject.lower in _DUMMY_SUBJECTS or not (bearers := heads_of([subject])):
            continue
        stance = verb_stance(tree, copula)
        for word, wording in complements:
            themes, targets = _others(word)
            roles = Roles(f"be {wording}", bearers, heads_of(themes), heads_of(targets))
            yield State(word, copula, roles, Stance(_is_negated(tree, word, stance.negated), stance.modality))


def _links(word: Word) -> bool:
    if word.lemma != "be" and (word.lemma not in COPULAS or word.child("dobj", "prt")):
        return False
    return word.pos in ("AUX", "VERB") and word.dep not in ("aux", "auxpass") and not word.in_heading


def _complements(copula: Word) -> Iterator[tuple[Word, str]]:
    """Yield the head and the wording of each state after a linking verb."""
    pending = [child for child in copula.children if child.dep in ("acomp", "oprd", "attr", "prep")]
    for word in pending:
        if word.pos == "ADP":
            yield from _prepositional_state(word, copula)
        elif word.pos == "ADJ":
            if _names_state(word):
                yield word, word.lemma if word.tag in ("JJR", "JJS") else word.lower
        elif word.dep == "attr" and word.lemma in _EMPTY_NOUNS and word.child("det") and not word.has("det", ("the",)):
            pending += [child for child in word.children if child.dep == "amod"]
        pending += [child for child in word.children if child.dep == "conj" and child.pos in ("ADJ", "ADP")]


def _names_state(adjective: Word) -> bool:
    # Nationalities and faiths have a capital.
    identifies = adjective.lower in _IDENTITIES or adjective.ent == "NORP" or adjective.text.istitle()
    measures = adjective.child("npadvmod") is not None and adjective.lower in ("old", "tall", "long", "high", "wide")
    is_noun = adjective.child("det") is not None
    return not (identifies or measures or is_noun or adjective.lower in _NO_STATE) and adjective.text[0].isalpha()


def _prepositional_state(preposition: Word, copula: Word) -> Iterator[tuple[Word, str]]:
    inner = preposition.child("prep") if preposition.lower == "out" else None
    wording = f"out {inner.lower}" if inner else preposition.lower
    noun = (inner or preposition).child("pobj")
    if noun is None or noun.lower not in _STATE_NOUNS.get(wording, ()) or preposition.i < copula.i:
        return
    # "In the office" is a place, and "looked in despair at him" tells how he looked.
    is_place = wording != "under" and noun.child("det", "poss") and noun.lower not in ("mercy", "loss", "power")
    if not is_place and copula.lemma in ("be", "remain", "stay", "seem", "feel"):
        yield noun, f"{wording} {noun.lower}"


def _others(state: Word) -> tuple[list[Word], list[Word]]:
    """Return the themes and the targets of a state."""
    themes, targets = [], []
    if state.pos != "ADJ" and (possessor := state.child("poss")):
        themes.append(possessor)  # at his mercy
    for preposition, noun in prepositional_objects(state):
        of_noun = state.pos != "ADJ" and preposition in ("of", "over", "with")
        if of_noun or state.lower in _THEME_AFTER.get(preposition, ()):
            themes.append(noun)
        elif preposition in TARGET_PREPOSITIONS:
            targets.append(noun)
    return themes, targets


def _is_negated(tree: Tree, state: Word, copula_negated: bool) -> bool:
    if state.dep == "conj" and state.head.has("cc", ("but", "yet")):
        copula_negated = False  # not rich but happy
    before = state.left - 1 if state.pos == "ADJ" else state.i
    own = state.child("neg") is not None or state.has("preconj", ("neither",)) or tree.lower_at(before) == "nor"
    return copula_negated or own
