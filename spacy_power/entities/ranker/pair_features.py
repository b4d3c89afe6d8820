"""Pair each pronoun and noun with the mentions that it could refer back to, and describe each pair."""

from __future__ import annotations

from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
from numpy.typing import NDArray

from spacy_power.entities.dialogue.speech_tags import Tag
from spacy_power.entities.mentions.finding import Mention, ParsedDocument
from spacy_power.entities.tables import given_names
from spacy_power.frames.tree import Word
from spacy_power.frames.words import REFLEXIVES

Ints = NDArray[np.int64]

# Kinds of anaphor.
_SHE_OR_HE, _THEY, _IT, _NOUN = range(4)
# How many candidates each gets, before it and after it. Fixed numbers keep the work linear in the text's length.
_WINDOWS = {_SHE_OR_HE: (20, 2), _THEY: (16, 1), _IT: (6, 0), _NOUN: (10, 0)}
_SAME_NOUN = 3
_FARTHEST = {_SHE_OR_HE: 40, _THEY: 6, _IT: 2, _NOUN: 12}  # sentences
WIDTH = 22

_ROLES = {"nsubj": 1, "nsubjpass": 1, "dobj": 2, "dative": 2, "poss": 3, "pobj": 4, "appos": 5, "attr": 5, "conj": 6}
_FORMS = {"NAME": 0, "NOUN": 1, "PRONOUN": 2, "JOINED": 3}
_FAMILIES = ("", "she", "he", "they", "it", "I", "we", "you")
_GENDERS = {"": 0, "f": 1, "m": -1}
_STEPS = np.array([1, 2, 3, 4, 5, 7, 10, 14, 20, 30, 45, 70, 110, 200, 400])
# Each feature has this many values at most.
_VALUES = 256
N_FEATURES = 19
N_VALUES = N_FEATURES * _VALUES


@dataclass(frozen=True)
class Pairs:
    """The choices before the resolver. All indices point into `mentions`.

    Attributes:
        mentions: The mentions that the network looks at.
        anaphors: (n_anaphors,) the mentions to resolve, in order.
        candidates: (n_anaphors, WIDTH) their possible antecedents, padded with -1.
        features: (n_pairs, N_FEATURES) value numbers below N_VALUES, for the pairs in row order.
    """

    mentions: list[Mention]
    anaphors: Ints
    candidates: Ints
    features: NDArray[np.int16]

    def indices(self) -> tuple[Ints, Ints]:
        """Return the anaphor and the candidate of each pair."""
        rows, columns = np.nonzero(self.candidates >= 0)
        return self.anaphors[rows], self.candidates[rows, columns]


def find_pairs(document: ParsedDocument, tags: list[Tag]) -> Pairs:
    """List and describe the candidates of every anaphor."""
    mentions = [mention for mention in document.mentions if mention.plural or mention.may_be_someone]
    table = _tabulate(document, mentions, tags)
    candidates = np.full((len(mentions), WIDTH), -1)
    for kind, asking, eligible in _classes(table):
        _fill(candidates, table, kind, np.flatnonzero(asking), np.flatnonzero(eligible))
    _add_same_nouns(candidates, table)
    anaphors = np.flatnonzero((candidates >= 0).any(axis=1))
    candidates = candidates[anaphors]
    rows, ranks = np.nonzero(candidates >= 0)
    return Pairs(mentions, anaphors, candidates, _describe(table, anaphors[rows], candidates[rows, ranks], ranks))


_COLUMNS = (
    "form family plural gender hint human collective definite key alias modifiers role reflexive word sentence "
    "paragraph quote speaker hearer verb verb_lemma verb_agent depth left right scope_left scope_right owner "
    "previous member"
).split()


def _tabulate(document: ParsedDocument, mentions: list[Mention], tags: list[Tag]) -> SimpleNamespace:
    """Return one array for each of `_COLUMNS`, with a value for each mention."""
    index: dict[Mention | None, int] = {mention: i for i, mention in enumerate(mentions)}
    subject = {
        clause.verb: document.at.get(heads[0])
        for clause in document.clause_of.values()
        if (heads := clause.themes if clause.passive else clause.agents)
    }
    members = {member for mention in mentions for member in mention.members}
    numbers: dict[object, int] = {"": 0}
    latest: dict[tuple[str, bool], int] = {}
    rows = []
    for i, mention in enumerate(mentions):
        head, noun, form = mention.head, mention.noun, mention.form
        verb, depth = _governor(head)
        tag = tags[head.quote] if head.quote >= 0 else Tag(None, None)
        key = _descriptor(document, mention) if mention.personal else mention.key
        determiner = head.child("det", "poss")
        modifiers = " ".join([c.lower for c in head.children if c.dep in ("amod", "compound", "nummod")])
        owner = document.at.get(determiner) if determiner else None
        anchor = head.head if head.dep in ("poss", "appos", "conj") else head
        scope = anchor.head.head if anchor.dep == "pobj" else anchor.head
        rows.append((
            _FORMS[form],
            _FAMILIES.index(mention.family),
            mention.plural,
            _GENDERS[mention.gender],
            _GENDERS[mention.hint],
            _humanity(mention),
            not mention.personal and (noun.group > 0 or form == "NAME"),
            0 if determiner is None else 2 if determiner.lower in ("a", "an", "another", "any") else 1,
            numbers.setdefault(key, len(numbers)),
            mention.alias,
            numbers.setdefault(modifiers, len(numbers)),
            _ROLES.get(head.dep, 0),
            head.lower in REFLEXIVES,
            head.i,
            head.sentence,
            head.paragraph,
            head.quote,
            index.get(tag.speaker, -1),
            index.get(tag.hearer, -1),
            verb.i,
            numbers.setdefault(verb.lemma, len(numbers)),
            index.get(subject.get(verb), -1),
            depth,
            head.left,
            head.right,
            scope.left,
            scope.right,
            numbers.setdefault(owner.key, len(numbers)) if owner else 0,
            latest.get((key, mention.plural), -1),
            mention in members,
        ))  # fmt: skip
        if key and form != "PRONOUN":
            latest[key, mention.plural] = i
    columns = np.array(rows, dtype=np.int64).reshape(len(rows), len(_COLUMNS)).T
    return SimpleNamespace(**dict(zip(_COLUMNS, np.ascontiguousarray(columns), strict=True)))


def _humanity(mention: Mention) -> int:
    """Return 2 for what is surely a person, 1 for what may be, and 0 for what is not."""
    noun = mention.noun
    if mention.personal or noun.person >= 3:
        return 2
    if mention.name:
        return int(not mention.name.known_as or mention.name.words[0] in given_names())
    # A singular thing gets this far only if it speaks, as in a fable.
    speaks = not (noun.group or mention.plural)
    return int(mention.form != "NOUN" or noun.person > 0 or noun.category in ("animal", "unknown") or speaks)


def _governor(word: Word) -> tuple[Word, int]:
    """Return the nearest verb above a word, and how many steps up it is."""
    steps = 0
    while steps < 4 and word.head is not word:
        word, steps = word.head, steps + 1
        if word.pos in ("VERB", "AUX"):
            break
    return word, steps


def _descriptor(document: ParsedDocument, mention: Mention) -> str:
    """Return the noun that a name comes with, and by which its bearer may be called later: "singer Madonna"."""
    if mention.name and mention.name.titles:
        # A vice president is not "the president".
        return "" if {"vice", "deputy"}.intersection(mention.name.titles) else mention.name.titles[-1]
    before = document.tree.words[mention.first.i - 1]
    return before.lemma if before.dep in ("compound", "nmod") and before.head is mention.head else ""


def _classes(t: SimpleNamespace) -> list[tuple[int, NDArray[np.bool_], NDArray[np.bool_]]]:
    """Return each kind of anaphor with a mask of its mentions and a mask of what they can refer to."""
    she, he, they, it = (t.family == _FAMILIES.index(family) for family in ("she", "he", "they", "it"))
    worded = t.family == 0
    single = worded & (t.plural == 0)
    person, body = single & (t.human > 0), single & (t.collective > 0)
    phrase = (t.form <= _FORMS["NOUN"]) & ((t.human > 0) | (t.collective > 0))
    # After "Helen and Thomas", "they" is not Helen alone.
    singular_they = (body | (single & (t.human == 2) & (t.gender == 0))) & (t.member == 0)
    asking = phrase & (t.form == _FORMS["NOUN"]) & (t.definite != 2) & (t.role != _ROLES["appos"])
    return [
        (_SHE_OR_HE, she, she | (person & (t.gender >= 0))),
        (_SHE_OR_HE, he, he | (person & (t.gender <= 0))),
        (_THEY, they, they | (worded & (t.plural == 1)) | singular_they),
        (_IT, it, it | body),
        (_NOUN, asking & (t.plural == 0), phrase & (t.plural == 0)),
        (_NOUN, asking & (t.plural == 1), (phrase | (t.form == _FORMS["JOINED"])) & (t.plural == 1)),
    ]


def _fill(candidates: Ints, t: SimpleNamespace, kind: int, anaphors: Ints, eligible: Ints) -> None:
    if not len(anaphors) or not len(eligible):
        return
    back, ahead = _WINDOWS[kind]
    before = np.searchsorted(eligible, anaphors)[:, None] - 1 - np.arange(back)
    after = np.searchsorted(eligible, anaphors, side="right")[:, None] + np.arange(ahead)
    slots = np.hstack([before, after])
    found = eligible[slots.clip(0, len(eligible) - 1)]
    gap = t.sentence[anaphors, None] - t.sentence[found]
    valid = (slots >= 0) & (slots < len(eligible)) & (gap >= 0) & (gap <= _FARTHEST[kind])
    valid[:, back:] &= t.family[found[:, back:]] == 0
    if kind == _NOUN:
        # Only a definite noun can restate another: "the chief", but not "migrants" after "workers".
        valid &= (t.definite[anaphors] == 1)[:, None] & (t.key[found] != t.key[anaphors, None])
        candidates[anaphors, -1] = -2
    candidates[anaphors, : back + ahead] = np.where(valid, found, -1)


def _add_same_nouns(candidates: Ints, t: SimpleNamespace) -> None:
    """Offer each noun the last few uses of its lemma, however far back."""
    nouns = np.flatnonzero(candidates[:, -1] == -2)
    earlier = nouns
    for column in range(WIDTH - _SAME_NOUN, WIDTH):
        earlier = np.where(earlier >= 0, t.previous[earlier], -1)
        candidates[nouns, column] = earlier


def _describe(t: SimpleNamespace, a: Ints, c: Ints, rank: Ints) -> NDArray[np.int16]:
    """Describe the pairs of anaphors `a` and candidates `c`, each feature crossed with the kind of anaphor."""
    kind = np.array([_NOUN, _SHE_OR_HE, _SHE_OR_HE, _THEY, _IT])[t.family[a]]
    sentences = t.sentence[a] - t.sentence[c]
    near = np.minimum(sentences, 2)
    ahead = c > a
    role_a, role_c, form = t.role[a], t.role[c], t.form[c]
    word_a, word_c = t.word[a], t.word[c]
    quoted_a, quoted_c = t.quote[a] >= 0, t.quote[c] >= 0
    quoting = np.where(quoted_a & (t.quote[a] == t.quote[c]), 4, 2 * quoted_a + quoted_c)
    same_verb = t.verb[a] == t.verb[c]
    commands = (t.scope_left[c] <= word_a) & (word_a <= t.scope_right[c])
    commanded = (t.scope_left[a] <= word_c) & (word_c <= t.scope_right[a])
    inside = (t.left[c] <= word_a) & (word_a <= t.right[c])
    subjects = np.cumsum((t.role == 1) & (t.human > 0) & (t.plural == 0) & (t.family <= 2))
    names = np.cumsum((t.human == 2) & (t.form == 0))
    same_key = t.key[a] == t.key[c]
    modifiers = np.where(
        t.modifiers[a] == t.modifiers[c],
        t.modifiers[a] > 0,
        2 + (t.modifiers[a] > 0) + (t.modifiers[a] * t.modifiers[c] > 0),
    )
    owners = np.where(t.owner[a] == t.owner[c], t.owner[a] > 0, 2 + (t.owner[a] * t.owner[c] > 0))
    agreement = np.where(t.gender[c] != 0, 2 * t.gender[a] * t.gender[c], t.gender[a] * t.hint[c]) + 2
    features = [
        rank + WIDTH * ahead,
        _step(sentences) * 4 + form,
        _step(abs(word_a - word_c)) * 2 + ahead,
        np.minimum(t.paragraph[a] - t.paragraph[c], 3).clip(0) * 5 + quoting,
        np.where(near == 0, role_a * 7 + role_c, 49),
        np.where(near == 1, role_a * 7 + role_c, 49),
        agreement * 8 + form * 2 + t.plural[c],
        (_is_same(t, t.speaker[a], c) + 2 * _is_same(t, t.hearer[a], c) + 4 * (t.speaker[c] == a)) * 5 + quoting,
        (_is_same(t, t.verb_agent[a], c) * 2 + t.reflexive[a]) * 14 + role_a * 2 + (t.depth[a] > 2),
        same_verb * (1 + np.minimum(t.depth[a], 3) * 14 + role_c * 2 + (role_a == 3)),
        (commands + 2 * commanded + 4 * inside) * 7 + role_c,
        (commands + 2 * ahead + 4 * same_verb) * 7 + role_a,
        np.minimum(abs(subjects[a - 1] - subjects[c]), 4) * 12 + (role_c == 1) * 6 + near * 2 + (form == 2),
        np.minimum(abs(names[a - 1] - names[c]), 5) * 8 + form * 2 + (role_c == 1),
        (same_key * 5 + modifiers) * 6 + t.definite[a] * 3 + t.definite[c],
        (same_key * 4 + owners) * 8 + np.minimum(_step(sentences) // 2, 7),
        (t.verb_lemma[a] == t.verb_lemma[c]) * ~same_verb * 2 + (role_a == role_c) + 4 * near,
        _recent_uses(t, a, c) * 6 + near * 2 + (role_c == 1),
        (t.human[c] * 2 + t.collective[c]) * 8 + t.plural[c] * 4 + np.minimum(_plurals_nearby(t, a), 3),
    ]
    values = np.stack(features, axis=1) + (kind * (_VALUES // 4))[:, None] + np.arange(N_FEATURES) * _VALUES
    return values.astype(np.int16)


def _step(distance: Ints) -> Ints:
    return np.searchsorted(_STEPS, distance, side="right")


def _is_same(t: SimpleNamespace, known: Ints, c: Ints) -> Ints:
    """Whether each candidate is a known mention, or another name of its bearer."""
    return ((known >= 0) & ((known == c) | ((t.alias[c] >= 0) & (t.alias[known] == t.alias[c])))).astype(np.int64)


def _recent_uses(t: SimpleNamespace, a: Ints, c: Ints) -> Ints:
    """How often the candidate's bearer is named among the 40 mentions before the anaphor."""
    size = len(t.alias)
    stamps = np.sort(t.alias * size + np.arange(size))
    base = t.alias[c] * size
    uses = np.searchsorted(stamps, base + a) - np.searchsorted(stamps, base + np.maximum(a - 40, 0))
    return np.where(t.alias[c] < 0, 0, 1 + np.minimum(uses, 5))


def _plurals_nearby(t: SimpleNamespace, a: Ints) -> Ints:
    """How many plurals come shortly before the anaphor; with none, "they" may be singular."""
    plurals = np.concatenate([[0], np.cumsum(t.plural * (t.family == 0))])
    return plurals[a] - plurals[np.maximum(a - 12, 0)]
