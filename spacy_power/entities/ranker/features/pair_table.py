"""Pairs of an anaphor and a candidate, and how facts about them are crossed into one value."""

from __future__ import annotations

from functools import cached_property
from math import prod
from typing import NamedTuple

import numpy as np

from spacy_power.entities.ranker.features.table import Bools, Form, Ints, MentionTable, Role

_STEPS = np.array([1, 2, 3, 4, 5, 7, 10, 14, 20, 30, 45, 70, 110, 200, 400])


class Fact(NamedTuple):
    """A value for each pair, from 0 to below `size`."""

    values: Ints
    size: int


def cross(*facts: Fact | Bools) -> Fact:
    """Give each combination of the facts' values a number. A value outside its range is a ValueError."""
    values = [fact.values if isinstance(fact, Fact) else fact for fact in facts]
    sizes = [fact.size if isinstance(fact, Fact) else 2 for fact in facts]
    return Fact(np.asarray(np.ravel_multi_index(values, sizes)), prod(sizes))


def capped(counts: Ints, most: int) -> Fact:
    """Count up to `most`."""
    return Fact(np.maximum(np.minimum(counts, most), 0), most + 1)


def stepped(distances: Ints) -> Fact:
    """Sort distances into bins that grow wider."""
    return Fact(_STEPS.searchsorted(distances, side="right"), len(_STEPS) + 1)


def first_of(*cases: Bools) -> Fact:
    """Return the number of the first case that holds, or the number of cases."""
    return Fact(np.array([*cases, np.ones(len(cases[0]), bool)]).argmax(axis=0), len(cases) + 1)


class PairTable:
    """What several features ask of the pairs.

    Attributes:
        t: The mentions.
        a: The row of each pair's anaphor.
        c: The row of its candidate.
        rank: The candidate's column among the anaphor's.
    """

    def __init__(self, t: MentionTable, a: Ints, c: Ints, rank: Ints) -> None:
        self.t, self.a, self.c, self.rank = t, a, c, rank
        self.sentences = t.sentence[a] - t.sentence[c]
        self.near = capped(self.sentences, 2)
        self.ahead = c > a
        self.form = Fact(t.form[c], len(Form))
        self.anaphor_role, self.candidate_role = Fact(t.role[a], len(Role)), Fact(t.role[c], len(Role))
        self.is_subject = t.role[c] == Role.SUBJECT
        self.same_verb = self.same(t.verb)
        self.same_key = self.same(t.key)

    def same(self, column: Ints) -> Bools:
        """Whether the two have one value."""
        return column[self.a] == column[self.c]

    def candidate_is(self, rows: Ints) -> Bools:
        """Whether each candidate is the mention in that row, or another name of its bearer."""
        alias = self.t.alias
        return (rows >= 0) & ((rows == self.c) | ((alias[self.c] >= 0) & (alias[rows] == alias[self.c])))

    def between(self, counted: Bools) -> Ints:
        """How many such mentions stand between the two, for each row of `counted` if it has several."""
        total = counted.cumsum(axis=-1)
        return abs(total[..., self.a - 1] - total[..., self.c])

    def holds(self, extents: Ints, rows: Ints) -> Bools:
        """Whether each stretch of words holds the head of the mention in that row."""
        return (extents[:, 0] <= self.t.word[rows]) & (self.t.word[rows] <= extents[:, 1])

    @cached_property
    def commands(self) -> Bools:
        """Whether the candidate c-commands the anaphor."""
        return self.holds(self.t.scope[self.c], self.a)

    @cached_property
    def quoting(self) -> Fact:
        """Which of the two is in a quotation, or that both are in the same."""
        each = cross(self.t.quote[self.a] >= 0, self.t.quote[self.c] >= 0)
        together = (self.t.quote[self.a] >= 0) & self.same(self.t.quote)
        return Fact(np.where(together, each.size, each.values), each.size + 1)
