"""A phrase that could refer to someone, and a document with all of those."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from spacy_power.entities.mentions.members import CastMember
from spacy_power.entities.names.parsing import Name
from spacy_power.entities.tables import UNKNOWN_NOUN, Noun
from spacy_power.entities.words import STAND_INS
from spacy_power.frames.clauses import Clause
from spacy_power.frames.tree import Tree
from spacy_power.frames.word import Kinds, Word

Form = Literal["NAME", "NOUN", "PRONOUN", "JOINED"]
_FAINT = 0.03


@dataclass(slots=True, eq=False)
class Mention:
    """A phrase that refers.

    Attributes:
        head: Its head word.
        first: Its first word.
        last: Its last word.
        form: "JOINED" is "Helen and Thomas" as a whole, which "they" can refer to.
        key: Its pronoun family ("she" for "her"), its noun's lemma, or its name's last word.
        plural: Whether it is plural in form.
        gender: "f" or "m" where a pronoun, title or noun says so, else "".
        kinds: What the reader takes it for.
        noun: How surely it is a person or a body, and WordNet's category of its head.
        name: Its parts, if it is a name.
        members: The mentions that it joins.
        i: Position among the document's mentions.
        hint: The gender that a given name suggests, or "".
        alias: A number that it shares with the other names of its bearer, or -1. A noun that serves as a name has one.
        personal: Whether it is a person's name.
        acts: The clauses of which it is an agent.
        undergoes: The clauses of which it is a theme.
    """

    head: Word
    first: Word
    last: Word
    form: Form
    key: str
    plural: bool
    kinds: Kinds
    gender: str = ""
    noun: Noun = UNKNOWN_NOUN
    name: Name | None = None
    members: tuple[Mention, ...] = ()
    i: int = -1
    hint: str = ""
    alias: int = -1
    personal: bool = False
    acts: list[Clause] = field(default_factory=list)
    undergoes: list[Clause] = field(default_factory=list)

    @property
    def family(self) -> str:
        """Its family if it is a personal pronoun, else ""."""
        return self.key if self.form == "PRONOUN" and self.key not in STAND_INS else ""

    @property
    def may_be_someone(self) -> bool:
        """False for nouns that are plainly things, which need no further look."""
        return self.form != "NOUN" or self.kinds.someone > _FAINT or self.noun.category == "animal"

    @property
    def known_as(self) -> str:
        """For a name that is no person's: "place", "organization" or "thing". Else ""."""
        kind = self.kinds.likeliest
        return kind if self.name and not self.personal and kind in ("place", "organization", "thing") else ""


@dataclass(frozen=True)
class ParsedDocument:
    """A document as the resolver sees it.

    Attributes:
        tree: The parse.
        clause_of: The clause of each verb, in order.
        mentions: In the order of their heads; a joined mention follows its last member.
        at: The mention that each word heads, or whose name it is part of.
        cast: The people whom the user named. A mention of the nth has the `alias` n.
    """

    tree: Tree
    clause_of: dict[Word, Clause]
    mentions: list[Mention]
    at: dict[Word, Mention]
    cast: tuple[CastMember, ...] = ()

    def owner_of(self, mention: Mention) -> Mention | None:
        """Return "her" for "her doctor"."""
        word = mention.head.child("poss") if mention.form == "NOUN" else None
        return self.at.get(word) if word else None

    def surely_same(self, least: float) -> Iterator[tuple[Mention, Mention]]:
        """Yield the later and the earlier of each pair to which the reader gives these log odds, the surest first."""
        later, earlier, odds = self.tree.reading.pairs()
        sure = np.flatnonzero(odds > least)
        for pair in sure[np.argsort(-odds[sure], kind="stable")].tolist():
            first, second = (self.at.get(self.tree.words[words[pair]]) for words in (later, earlier))
            if first and second and first is not second:
                yield first, second

    def text_of(self, mention: Mention) -> str:
        """Return a mention's words, with single spaces."""
        return " ".join(self.tree.text[mention.first.start : mention.last.end].split())
