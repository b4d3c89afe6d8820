"""The agents, themes and targets of a noun that names an event."""

from __future__ import annotations

from spacy_power.frames.nouns.support import Support
from spacy_power.frames.nouns.words import (
    ADDRESSED,
    AGENT_AFTER_FROM,
    BESTOWED,
    EVENT_NOUNS,
    IDIOMS,
    INSTITUTIONS,
    INTRANSITIVE,
    SUBJECTED,
    THEME_AFTER,
    UNDERGONE,
)
from spacy_power.frames.phrases import is_time
from spacy_power.frames.proper_names import is_name
from spacy_power.frames.roles import Roles, heads_of, prepositional_objects
from spacy_power.frames.subjects import antecedent
from spacy_power.frames.tree import Word


def is_event_noun(word: Word) -> bool:
    """Whether a word is a common noun that names an event, and heads its phrase."""
    if word.lemma not in EVENT_NOUNS or word.pos != "NOUN" or word.dep in ("compound", "amod", "nmod"):
        return False
    bare = word.dep == "pobj" and word.head.i == word.i - 1
    return not (bare and word.lemma in IDIOMS.get(word.head.lower, ()))


def is_participant_in_compound(word: Word) -> bool:
    """Whether a word says who takes part in the event that it modifies: "police" in "police killings"."""
    return word.dep == "compound" and is_event_noun(word.head) and _role_in_compound(word.head, word) is not None


def noun_roles(noun: Word, support: Support | None) -> Roles:
    """Return the participants in a noun's own phrase, and those that a verb shares with it."""
    agents: list[Word] = []
    themes: list[Word] = []
    targets: list[Word] = []
    phrases = prepositional_objects(noun)
    if support and support.light:
        # The parser hangs "on the town" in "made an attack on the town" on either word.
        phrases += [(word, head) for word, head in prepositional_objects(support.verb) if word not in ("of", "by")]
    possessor = _possessor(noun)
    has_agent = possessor is not None or bool(support and support.agents)
    for preposition, head in phrases:
        role = _role_after(noun, preposition, head, has_agent)
        if role:
            {"agent": agents, "theme": themes, "target": targets}[role].append(antecedent(head))
    if support:
        # In "has the support of the army" the noun has an agent of its own.
        agents = agents or ([] if possessor else list(support.agents))
        themes = themes or list(support.themes)
        (targets if themes or noun.lemma in ADDRESSED else themes).extend(support.recipients)
    if possessor:
        undergoes = not themes and (noun.lemma in UNDERGONE or (bool(agents) and noun.lemma not in INTRANSITIVE))
        (themes if undergoes else agents).append(possessor)
    for modifier in noun.children:
        if modifier.dep == "compound" and (role := _role_in_compound(noun, modifier)):
            filled = agents if role == "agent" else themes
            if not filled:
                filled.append(modifier)
    theme_heads = heads_of(themes)
    target_heads = [head for head in heads_of(targets) if head not in theme_heads]
    return Roles(noun.lemma, heads_of(agents), theme_heads, target_heads)


def _possessor(noun: Word) -> Word | None:
    """Return "her" in "her arrest", and also for the trial in "her arrest and trial"."""
    possessor = noun.child("poss")
    if possessor is None and noun.dep == "conj" and not noun.child("det") and noun.head.lemma in EVENT_NOUNS:
        possessor = noun.head.child("poss")
    if possessor is None or is_time(possessor):
        return None
    if possessor.lower == "whose":
        return _antecedent_of_whose(noun)
    return possessor


def _antecedent_of_whose(noun: Word) -> Word | None:
    verb = noun.head.head if noun.dep == "pobj" else noun.head
    return verb.head if verb.dep == "relcl" else None


def _role_after(noun: Word, preposition: str, head: Word, has_agent: bool) -> str | None:
    lemma = noun.lemma
    if preposition == "of":
        return _role_after_of(noun, head, has_agent)
    if preposition == "by":
        # "Death by drowning" and "a journey by train" tell how.
        return "agent" if _is_particular(head) and head.lemma not in EVENT_NOUNS else None
    if lemma in THEME_AFTER.get(preposition, ()):
        return "theme"
    if preposition == "from" and lemma in AGENT_AFTER_FROM and not has_agent:
        return "agent"
    if preposition == "between" and lemma in THEME_AFTER["with"]:
        return "agent"
    return "target" if preposition == "against" or (preposition == "to" and lemma in ADDRESSED) else None


def _role_after_of(noun: Word, head: Word, has_agent: bool) -> str | None:
    if head.pos == "NUM" and not head.child("prep"):
        return None  # the election of 1860
    if noun.lemma in INTRANSITIVE:
        # "The cries of the children" tells who, and "a cry of pain" does not.
        names_agent = _is_particular(head) and head.lemma not in EVENT_NOUNS and not noun.has("det", ("a", "an"))
        return "agent" if names_agent and not has_agent else None
    if noun.lemma in BESTOWED and noun.has("det", ("the",)) and (noun.dep in ("dobj", "attr") or _is_condition(noun)):
        return "agent"
    return "theme"


def _is_condition(noun: Word) -> bool:
    return noun.dep == "pobj" and noun.head.lower in ("under", "with", "without", "on", "at", "through", "to")


def _is_particular(noun: Word) -> bool:
    """Whether a phrase could pick out someone, as a bare singular ("by force") does not."""
    if noun.pos == "PRON" or is_name(noun) or noun.tag == "NNS" or noun.lemma in INSTITUTIONS:
        return True
    return noun.child("det", "poss") is not None


def _role_in_compound(noun: Word, modifier: Word) -> str | None:
    if modifier.lemma in INSTITUTIONS:
        return "agent" if noun.lemma not in ("appointment", "death", "defeat", "election", "reform") else None
    if modifier.lemma in SUBJECTED:
        return "agent" if noun.lemma in INTRANSITIVE else "theme"
    if modifier.ent == "PERSON" and noun.lemma in UNDERGONE:
        return "theme"
    # A place mostly tells where: "the Paris attacks".
    return "agent" if modifier.ent in ("PERSON", "ORG") and noun.lemma not in UNDERGONE else None
