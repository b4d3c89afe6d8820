"""The features of an anaphor and a candidate. Saved resolvers depend on them, so a new meaning needs a new function."""

from __future__ import annotations

import numpy as np

from spacy_power.entities.ranker.features.candidates import WIDTH
from spacy_power.entities.ranker.features.pair_table import Fact, PairTable, capped, cross, first_of, stepped
from spacy_power.entities.ranker.features.table import Article, Family, Form, Human, Role

# How many mentions before an anaphor count as recent, for a name's prominence and for plurals.
_RECENT_FOR_NAMES = 40
_RECENT_FOR_PLURALS = 12


def rank(p: PairTable) -> Fact:
    """How many candidates are nearer."""
    return cross(p.ahead, Fact(p.rank, WIDTH))


def rank_with_bearers(p: PairTable) -> Fact:
    """The candidate's column, where the earlier bearers follow the nearest mentions."""
    return cross(p.ahead, capped(p.rank, WIDTH + 2))


def sentences_apart(p: PairTable) -> Fact:
    """The distance in sentences."""
    return cross(stepped(p.sentences), p.form)


def words_apart(p: PairTable) -> Fact:
    """The distance in words."""
    return cross(stepped(abs(p.t.word[p.a] - p.t.word[p.c])), p.ahead)


def paragraphs_apart(p: PairTable) -> Fact:
    """The distance in paragraphs."""
    return cross(capped(p.t.paragraph[p.a] - p.t.paragraph[p.c], 3), p.quoting)


def roles_in_one_sentence(p: PairTable) -> Fact:
    """The two roles, if they share a sentence."""
    return _roles_at(p, 0)


def roles_in_next_sentence(p: PairTable) -> Fact:
    """The two roles, if the candidate is in the sentence before."""
    return _roles_at(p, 1)


def agreement(p: PairTable) -> Fact:
    """From a clash of genders, through a given name that suggests one, to a match. It never says which gender."""
    own, theirs = p.t.gender[p.a], p.t.gender[p.c]
    match = np.where(theirs != 0, 2 * own * theirs, own * p.t.hint[p.c])
    return cross(Fact(match + 2, 5), p.form, p.t.plural[p.c])


def speaker_or_hearer(p: PairTable) -> Fact:
    """Whether the anaphor utters the candidate, or the candidate hears or utters the anaphor."""
    t = p.t
    return cross(t.speaker[p.c] == p.a, p.candidate_is(t.hearer[p.a]), p.candidate_is(t.speaker[p.a]), p.quoting)


def own_subject(p: PairTable) -> Fact:
    """Whether the candidate is the subject of the anaphor's verb, as a reflexive needs."""
    t = p.t
    return cross(p.candidate_is(t.verb_subject[p.a]), t.reflexive[p.a], p.anaphor_role, t.depth[p.a] > 2)


def under_one_verb(p: PairTable) -> Fact:
    """Where each stands, if they have the same verb."""
    places = cross(capped(p.t.depth[p.a], 3), p.candidate_role, p.t.role[p.a] == Role.OWNER)
    return Fact(p.same_verb * (1 + places.values), places.size + 1)


def nesting(p: PairTable) -> Fact:
    """Whether the anaphor is inside the candidate, and which c-commands the other."""
    inside, commanded = p.holds(p.t.phrase[p.c], p.a), p.holds(p.t.scope[p.a], p.c)
    return cross(inside, commanded, p.commands, p.candidate_role)


def binding(p: PairTable) -> Fact:
    """Whether the candidate could bind the anaphor in its role."""
    return cross(p.same_verb, p.ahead, p.commands, p.anaphor_role)


def subjects_between(p: PairTable) -> Fact:
    """How many single people have been a subject since the candidate."""
    t = p.t
    subjects = (t.role == Role.SUBJECT) & (t.human > Human.NO) & ~t.plural & (t.family <= Family.HE)
    return cross(capped(p.between(subjects), 4), p.is_subject, p.near, t.form[p.c] == Form.PRONOUN)


def names_between(p: PairTable) -> Fact:
    """How many people have been named since the candidate."""
    names = (p.t.human == Human.SURELY) & (p.t.form == Form.NAME)
    return cross(capped(p.between(names), 5), p.form, p.is_subject)


def wording(p: PairTable) -> Fact:
    """Whether the noun is the same, whose modifiers there are, and the articles."""
    t = p.t
    own, theirs = t.modifiers[p.a] > 0, t.modifiers[p.c] > 0
    modifiers = first_of(~own & ~theirs, p.same(t.modifiers), ~own, ~theirs)
    return cross(p.same_key, modifiers, capped(t.article[p.a], Article.DEFINITE), Fact(t.article[p.c], len(Article)))


def owners(p: PairTable) -> Fact:
    """Whether neither has a possessor, both have the same, one has or they differ."""
    own, theirs = p.t.owner[p.a] > 0, p.t.owner[p.c] > 0
    owned = first_of(~own & ~theirs, p.same(p.t.owner), own != theirs)
    return cross(p.same_key, owned, capped(stepped(p.sentences).values // 2, 7))


def parallelism(p: PairTable) -> Fact:
    """Whether the anaphor repeats the candidate's verb, and its role."""
    return cross(p.near, p.same(p.t.verb_lemma) & ~p.same_verb, p.same(p.t.role))


def prominence(p: PairTable) -> Fact:
    """How often the candidate's bearer has been named lately."""
    alias = p.t.alias
    stamps = np.sort(alias * len(alias) + np.arange(len(alias)))
    base = alias[p.c] * len(alias)
    start = np.maximum(p.a - _RECENT_FOR_NAMES, 0)
    uses = np.searchsorted(stamps, base + p.a) - np.searchsorted(stamps, base + start)
    return cross(capped(np.where(alias[p.c] < 0, 0, 1 + uses), 6), p.near, p.is_subject)


def animacy(p: PairTable) -> Fact:
    """What sort of thing the candidate is, and how many plurals are about; with none, "they" may be singular."""
    t = p.t
    plurals = np.concatenate([[0], np.cumsum(t.plural & (t.family == Family.NONE))])
    nearby = plurals[p.a] - plurals[np.maximum(p.a - _RECENT_FOR_PLURALS, 0)]
    return cross(Fact(t.human[p.c], len(Human)), t.collective[p.c], t.plural[p.c], capped(nearby, 3))


def _roles_at(p: PairTable, distance: int) -> Fact:
    roles = cross(p.anaphor_role, p.candidate_role)
    return Fact(np.where(p.sentences == distance, roles.values, roles.size), roles.size + 1)
