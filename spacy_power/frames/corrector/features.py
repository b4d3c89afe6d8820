"""What the corrector sees of a verb and of each noun that might be its agent or theme.

It never sees a name, a noun or the gender of a pronoun, so it treats everyone alike.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from spacy_power.frames.phrases import NOMINAL, is_time, whole_of
from spacy_power.frames.roles import Roles
from spacy_power.frames.subjects import antecedent
from spacy_power.frames.tree import Tree, Word
from spacy_power.frames.words import INTRANSITIVE, OBJECT_CONTROL, REFLEXIVES, SPEECH_VERBS

# Candidates lie within this many words before and after the verb, and the nearest few are kept.
_REACH_BEFORE, _REACH_AFTER = 40, 10
_MOST_BEFORE, _MOST_AFTER = 6, 3
_LONGEST_CLIMB = 4
_FUNCTION_WORDS = frozenset({"ADP", "AUX", "CCONJ", "DET", "PART", "PUNCT", "SCONJ"})
_PRONOUN_CLASSES = {
    **dict.fromkeys(("i", "we", "he", "she", "they"), "subject"),
    **dict.fromkeys(("me", "us", "him", "her", "them", "my", "our", "his", "their", "your"), "oblique"),
    **dict.fromkeys(("mine", "ours", "hers", "theirs", "yours"), "oblique"),
    **dict.fromkeys(REFLEXIVES, "reflexive"),
}


@dataclass
class Choices:
    """The candidates of some verbs. Each verb's first is None, for having no such argument.

    Attributes:
        verbs: The verbs.
        candidates: For each verb, its candidates.
        verb_features: For each verb.
        word_features: For each word that is a candidate of any verb, after an entry for None.
        pair_features: For each candidate of each verb, in order.
        word_rows: For each of those, its place in `word_features`.
    """

    verbs: list[Word] = field(default_factory=list)
    candidates: list[list[Word | None]] = field(default_factory=list)
    verb_features: list[list[str]] = field(default_factory=list)
    word_features: list[list[str]] = field(default_factory=lambda: [["nobody"]])
    pair_features: list[list[str]] = field(default_factory=list)
    word_rows: list[int] = field(default_factory=list)


def read_choices(tree: Tree, found: Mapping[Word, Roles], verbs: list[Word]) -> Choices:
    """Describe the candidates of some verbs, given what the rules found for all the verbs."""
    choices = Choices(verbs)
    rows: dict[Word | None, int] = {None: 0}
    for verb in verbs:
        roles = found[verb]
        ancestors = _ancestors(verb)
        candidates: list[Word | None] = [None]
        choices.pair_features.append([])
        for word, features in _candidates(tree, verb, roles):
            candidates.append(word)
            features += _path(ancestors, word)
            features.append(f"rules={_role_in(roles, word)}")
            features.append(f"rules={_role_in(roles, word)} {verb.dep} {roles.passive}")
            features.append(f"above={_role_in(found.get(verb.head), word)}")
            choices.pair_features.append(features)
            if word not in rows:
                rows[word] = len(rows)
                choices.word_features.append(_word_features(tree, word))
        choices.candidates.append(candidates)
        choices.word_rows += [rows[word] for word in candidates]
        choices.verb_features.append(_verb_features(tree, verb, roles))
    return choices


def _candidates(tree: Tree, verb: Word, roles: Roles) -> list[tuple[Word, list[str]]]:
    """Return the rules' choices and the nouns nearby, each with what stands between it and the verb."""
    chosen = {*roles.agents, *roles.themes}
    before = tree.words[max(verb.i - _REACH_BEFORE, 0) : verb.i][::-1]
    after = tree.words[verb.i + 1 : verb.i + 1 + _REACH_AFTER]
    found = {word: ["far"] for word in (*roles.agents, *roles.themes)}
    for side, words, most in (("<", before, _MOST_BEFORE), (">", after, _MOST_AFTER)):
        nouns = verbs = commas = 0
        for word in words:
            if word.sentence != verb.sentence:
                break
            if word in chosen or (_may_be_argument(word) and (nouns < most or word.dep.startswith("nsubj"))):
                distance = abs(word.i - verb.i).bit_length()
                found[word] = [
                    f"{side}words={distance}",
                    f"{side}nouns={nouns}",
                    f"{side}{min(verbs, 3)},{min(commas, 3)}",
                ]
                if word.quote != verb.quote:
                    found[word].append("quoted")
                nouns += 1
            verbs += word.pos == "VERB"
            commas += word.pos == "PUNCT"
    return list(found.items())


def _may_be_argument(word: Word) -> bool:
    return word.pos in NOMINAL and word.dep not in ("compound", "nummod", "det", "expl") and antecedent(word) is word


def _role_in(roles: Roles | None, word: Word) -> str:
    if roles is None:
        return "-"
    return "agent" * (word in roles.agents) + "theme" * (word in roles.themes) + "target" * (word in roles.targets)


def _ancestors(word: Word) -> dict[Word, str]:
    """Return a word and the few above it, each with the labels that lead up to it."""
    found, labels = {word: ""}, ""
    for _ in range(_LONGEST_CLIMB):
        labels += word.dep + " "
        word = word.head
        found.setdefault(word, labels)
    return found


def _path(ancestors: dict[Word, str], word: Word) -> list[str]:
    down = ""
    for _ in range(_LONGEST_CLIMB):
        if word in ancestors:
            up = ancestors[word]
            return [f"path={up}/{down}", f"up={up}", f"down={down}"]
        down += word.dep + " "
        word = word.head
    return ["no path"]


def _shape(tree: Tree, position: int) -> str:
    """Return a function word itself, and any other word's tag."""
    if not 0 <= position < len(tree.words):
        return "."
    word = tree.words[position]
    return word.lower if word.pos in _FUNCTION_WORDS else word.tag


def _word_features(tree: Tree, word: Word) -> list[str]:
    features = [
        f"tag={word.tag}",
        f"dep={word.dep}",
        f"entity={word.ent}",
        f"hangs on={_shape(tree, word.head.i)}",
        f"head's dep={word.head.dep}",
        f"before={_shape(tree, word.left - 1)}",
        f"after={_shape(tree, word.i + 1)}",
        *(f"with={child.dep}" for child in word.children),
    ]
    if word.pos in ("PRON", "DET"):
        features.append(f"pronoun={_PRONOUN_CLASSES.get(word.lower, word.lower)}")
    if is_time(word):
        features.append("time")
    if whole_of(word):
        features.append("partitive")
    return features


def _verb_features(tree: Tree, verb: Word, roles: Roles) -> list[str]:
    head = verb.head
    return [
        f"verb={verb.lemma}",
        f"verb's tag={verb.tag}",
        f"verb's dep={verb.dep}",
        f"passive={roles.passive}",
        f"intransitive={verb.lemma in INTRANSITIVE}",
        f"speech={verb.lemma in SPEECH_VERBS}",
        f"governor={head.lemma if head.pos in ('VERB', 'AUX', 'ADP', 'SCONJ') else head.pos}",
        f"governor's tag={head.tag}",
        f"governor's dep={head.dep}",
        f"controls={head.lemma in OBJECT_CONTROL}",
        f"-2={_shape(tree, verb.i - 2)}",
        f"-1={_shape(tree, verb.i - 1)}",
        f"+1={_shape(tree, verb.i + 1)}",
        f"agent={roles.agents[0].dep if roles.agents else ''}",
        f"theme={roles.themes[0].dep if roles.themes else ''}",
        *(f"child={child.dep}" for child in verb.children if child.dep != "punct"),
    ]
