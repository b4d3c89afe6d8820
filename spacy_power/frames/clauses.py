"""Turn each verb, and on request each noun and state that names an event, into a clause."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import dataclass
from typing import Literal

from spacy_power.frames.nouns.finding import is_event_noun, noun_roles
from spacy_power.frames.nouns.stance import noun_stance
from spacy_power.frames.nouns.support import Support, support_of
from spacy_power.frames.roles import Roles
from spacy_power.frames.stance import Modality, Stance, verb_stance
from spacy_power.frames.states import find_states
from spacy_power.frames.tree import Tree, Word
from spacy_power.frames.verbs import displaced_verb, is_semi_auxiliary, verb_roles
from spacy_power.frames.words import REFLEXIVES

Trigger = Literal["verb", "noun", "state"]
Triggers = Literal["verbs", "all"]


@dataclass(slots=True)
class Clause:
    """A trigger and the heads of its arguments, before scoring. See `Frame` for the fields that they share."""

    verb: Word
    predicate: str
    agents: list[Word]
    themes: list[Word]
    targets: list[Word]
    passive: bool
    reflexive: bool
    auxiliary: bool
    negated: bool
    modality: Modality
    trigger: Trigger = "verb"


def find_clauses(tree: Tree, phrases: Container[str] = frozenset(), triggers: Triggers = "verbs") -> list[Clause]:
    """Return a clause for every verb but "be" and the auxiliaries, in order.

    Args:
        tree: The parse.
        phrases: Prepositional verbs to recognise beside the built-in ones.
        triggers: "all" adds the events that nouns and states name.
    """
    clauses = []
    for word, roles in verb_roles(tree, phrases).items():
        verb = displaced_verb(tree, word) or word
        if verb is not word:
            roles = roles._replace(predicate=verb.lemma, themes=[theme for theme in roles.themes if theme is not verb])
        clauses.append(_clause(tree, verb, "verb", roles, verb_stance(tree, word)))
    return add_nouns_and_states(tree, clauses) if triggers == "all" else clauses


def add_nouns_and_states(tree: Tree, verb_clauses: list[Clause]) -> list[Clause]:
    """Return the clauses of all triggers, in order.

    A verb that only carries a noun or a state ("made an arrest", "felt helpless") gives way to it.
    """
    verbs = {c.verb: Roles(c.predicate, c.agents, c.themes, c.targets, c.passive) for c in verb_clauses}
    clauses = {clause.verb: clause for clause in verb_clauses}
    carriers = set()
    for state in find_states(tree):
        if state.word not in clauses:
            clauses[state.word] = _clause(tree, state.word, "state", state.roles, state.stance)
            carriers.add(state.copula)
    for word in tree.words:
        if word in clauses or word.in_heading or not is_event_noun(word):
            continue
        support = support_of(word, verbs)
        roles = noun_roles(word, support)
        if roles.agents or roles.themes or roles.targets:
            clauses[word] = _clause(tree, word, "noun", roles, noun_stance(tree, word, support))
            if support and _only_carries(support, verbs[support.verb]):
                carriers.add(support.verb)
    return [clauses[word] for word in sorted(clauses.keys() - carriers, key=lambda word: word.i)]


def _only_carries(support: Support, roles: Roles) -> bool:
    """In "made a speech and a cake" the verb is still needed for the cake."""
    return support.light and all(map(is_event_noun, roles.themes))


def _clause(tree: Tree, word: Word, trigger: Trigger, roles: Roles, stance: Stance) -> Clause:
    others = [theme for theme in roles.themes if not _is_reflexive(theme)]
    return Clause(
        verb=word,
        predicate=roles.predicate,
        agents=roles.agents,
        themes=others or roles.themes,
        targets=roles.targets,
        passive=roles.passive,
        reflexive=bool(roles.themes) and not others,
        auxiliary=is_semi_auxiliary(tree, word),
        negated=stance.negated,
        modality=stance.modality,
        trigger=trigger,
    )


def _is_reflexive(word: Word) -> bool:
    reciprocal = word.lower in ("other", "another") and any(c.lower in ("each", "one") for c in word.children)
    return word.lower in REFLEXIVES or reciprocal
