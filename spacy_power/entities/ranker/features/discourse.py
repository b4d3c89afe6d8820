"""Features of who is in the foreground: main subjects, turns of speech and the text's chief people."""

from __future__ import annotations

import numpy as np

from spacy_power.entities.ranker.features.pair_table import Fact, PairTable, capped, cross, first_of
from spacy_power.entities.ranker.features.table import Bools, Family, Form, Human, MentionTable, Role, bools, ints


def main_subjects(p: PairTable) -> Fact:
    """Whether each is the subject of its sentence, and how many people have been one in between."""
    t = p.t
    main = _is_main_subject(t)
    between = capped(p.between(main & (t.human > Human.NO) & ~t.plural & (t.family <= Family.HE)), 3)
    return cross(main[p.a], main[p.c], between, p.form)


def pronouns_between(p: PairTable) -> Fact:
    """How often the anaphor's pronoun, and the other of "she" and "he", has been used since the candidate."""
    t = p.t
    counts = p.between(t.family == np.arange(len(Family))[:, None])
    pairs, own = np.arange(len(p.a)), t.family[p.a]
    opposite = np.where(own == Family.SHE, Family.HE, Family.SHE)
    other = (t.gender[p.a] != 0) & (counts[opposite, pairs] > 0)
    return cross(capped(counts[own, pairs], 3), other, p.form, p.is_subject)


def turns(p: PairTable) -> Fact:
    """What part each plays in a dialogue, whose speakers alternate by paragraph."""
    t = p.t
    speakers, hearers = {tag.speaker for tag in t.tags}, {tag.hearer for tag in t.tags}
    speaks, hears = bools(m in speakers for m in t.mentions), bools(m in hearers for m in t.mentions)
    own = first_of(speaks[p.a], t.quote[p.a] >= 0)
    theirs = first_of(speaks[p.c], hears[p.c], t.quote[p.c] >= 0)
    return cross(own, theirs, capped(t.paragraph[p.a] - t.paragraph[p.c], 4))


def same_voice(p: PairTable) -> Fact:
    """How far apart the two are if only the narration counts, or for a quoted anaphor only what is quoted."""
    t = p.t
    quoted = t.quote >= 0
    someone = (t.human == Human.SURELY) | (t.gender != 0)
    distance = np.where(quoted[p.a], p.between(someone & quoted), p.between(someone & ~quoted))
    return cross(capped(distance, 5), p.quoting, t.form[p.c] == Form.PRONOUN)


def chief_bearer(p: PairTable) -> Fact:
    """Whether the candidate's bearer is named most, was named first, and is named again before the anaphor."""
    t = p.t
    bearer = np.where((t.human == Human.SURELY) & (t.alias >= 0), t.alias + 1, 0)
    counts = np.bincount(bearer, minlength=1)
    counts[0] = 0
    share = counts[bearer[p.c]] / max(counts.max(), 1)
    standing = first_of(share == 0, share == 1, share > 1 / 3)
    opener = bearer[bearer > 0][:1]
    return cross(standing, (bearer[p.c, None] == opener).any(axis=1), _next_naming(t)[p.c] < p.a, p.near)


def _is_main_subject(t: MentionTable) -> Bools:
    return (t.role == Role.SUBJECT) & bools(head.head.dep == "ROOT" or head.head.dep == "conj" for head in t.heads)


def _next_naming(t: MentionTable) -> np.ndarray:
    """Return the row at which each mention's bearer is next named, or the number of rows."""
    upcoming: dict[int, int] = {}
    found = []
    for row, alias in reversed(list(enumerate(t.alias.tolist()))):
        found.append(upcoming.get(alias, len(t.alias)))
        if alias >= 0:
            upcoming[alias] = row
    return ints(reversed(found))
