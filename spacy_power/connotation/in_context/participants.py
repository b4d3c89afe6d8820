"""The participants of a clause, which are what the in-context models score."""

from typing import Literal, NamedTuple

from spacy_power.frames.clauses import Clause
from spacy_power.frames.tree import Word

Role = Literal["agent", "theme", "target"]


class Participant(NamedTuple):
    """A role in a clause, and the head of the phrase that fills it."""

    role: Role
    head: Word


def participants(clause: Clause) -> list[Participant]:
    """Return a clause's agents, themes and targets."""
    return [
        *(Participant("agent", head) for head in clause.agents),
        *(Participant("theme", head) for head in clause.themes),
        *(Participant("target", head) for head in clause.targets),
    ]
