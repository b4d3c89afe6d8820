"""Replace a verb's agents or themes where the network is sure that the rules are wrong."""

from __future__ import annotations

from collections.abc import Mapping

from spacy_power.frames.corrector.features import read_choices
from spacy_power.frames.corrector.network import Network
from spacy_power.frames.roles import Roles, heads_of
from spacy_power.frames.subjects import inverted_speaker, is_compound_participle
from spacy_power.frames.tree import Tree, Word
from spacy_power.frames.words import SPEECH_VERBS

# Another choice must be this much likelier than the rules' own.
MARGIN = 0.35
_CLOSE = 3


def corrected(tree: Tree, found: Mapping[Word, Roles], network: Network) -> dict[Word, Roles]:
    """Return the roles of each verb, given those that the rules found."""
    result = dict(found)
    if not (verbs := [verb for verb, roles in found.items() if is_doubtful(tree, verb, roles)]):
        return result
    choices = read_choices(tree, found, verbs)
    as_agent, as_theme = map(iter, network.probabilities(choices).T.tolist())
    for verb, candidates in zip(verbs, choices.candidates, strict=True):
        roles = found[verb]
        agents = _choose(roles.agents, dict(zip(candidates, as_agent, strict=False)))
        themes = _choose(roles.themes, dict(zip(candidates, as_theme, strict=False)))
        # A passive has a theme, though the treebanks often leave that of a bare participle unmarked.
        if has_theme_by_convention(verb, roles) or (roles.passive and not themes):
            themes = roles.themes
        if (agents is not roles.agents or themes is not roles.themes) and set(agents).isdisjoint(themes):
            targets = [word for word in roles.targets if word not in agents and word not in themes]
            result[verb] = roles._replace(agents=agents, themes=themes, targets=targets)
    return result


def is_doubtful(tree: Tree, verb: Word, roles: Roles) -> bool:
    """Whether the network need look. The rules are seldom wrong where a verb's own arguments stand next to it."""
    tags_speech = verb.lemma in SPEECH_VERBS and inverted_speaker(tree, verb) is not None
    if tags_speech or is_compound_participle(verb):
        return False
    subjects, objects = (roles.themes, roles.agents) if roles.passive else (roles.agents, roles.themes)
    if not subjects or not _is_close(subjects[0], verb):
        return True
    if objects:
        return not roles.passive and not _is_close(objects[0], verb)
    if roles.passive or verb.i + 1 == len(tree.words):
        return False
    return verb.dep == "relcl" or tree.words[verb.i + 1].pos not in ("ADP", "PART", "PUNCT", "SCONJ")


def _is_close(argument: Word, verb: Word) -> bool:
    return argument.head is verb and abs(argument.i - verb.i) <= _CLOSE


def has_theme_by_convention(verb: Word, roles: Roles) -> bool:
    """Whether the theme is of a kind that treebanks count otherwise: "bowed to him", "made him go"."""
    if not roles.themes:
        return False
    theme = roles.themes[0]
    raised = theme.dep.startswith("nsubj") and theme.head.head is verb and theme.head is not verb
    return raised or (" " in roles.predicate and theme.dep == "pobj" and roles.predicate.endswith(theme.head.lower))


def _choose(by_rule: list[Word], chances: dict[Word | None, float]) -> list[Word]:
    best = max(chances, key=chances.__getitem__)
    chance_of_rule = sum(chances[word] for word in by_rule) if by_rule else chances[None]
    if chances[best] - chance_of_rule < MARGIN:
        return by_rule
    return heads_of([best]) if best else []
