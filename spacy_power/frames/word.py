"""A word of the parse, and the phrase that the reader finds it in."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from spacy_power.layout.blocks import Kind


class Kinds(NamedTuple):
    """How likely a mention is to be of each of the reader's kinds."""

    thing: float
    place: float
    person: float
    group: float
    organization: float
    anyone: float

    @property
    def someone(self) -> float:
        """How likely it is to mean one or more people, or an organisation."""
        return 1 - self.thing - self.place

    @property
    def likeliest(self) -> str:
        """The name of its kind."""
        return self._fields[self.index(max(self))]


@dataclass(slots=True, eq=False)
class Phrase:
    """A "NAME", a "NOUN" with the words before it that describe or count it, or a "PRONOUN".

    Attributes:
        case: "subject", "possessive" or "object".
    """

    first: Word
    last: Word
    head: Word
    form: str
    kinds: Kinds
    case: str


@dataclass(slots=True, eq=False, init=False, repr=False)
class Word:
    """A token that is read, as white space, boilerplate and marks are not, or one word of a token that holds several.

    Attributes:
        i: Position among the words.
        token: Position among the Doc's tokens.
        start: Offset of its first character.
        head: Its parent; a root is its own.
        left: Position of the first word below it, or its own.
        right: Position of the last word below it, or its own.
        phrase: The name that it is part of, or the other mention that it ends.
        sentence: Number of its sentence.
        paragraph: Number of its block.
        kind: The kind of its block.
        quote: Number of its quotation, or -1.
        tale: Number of the tale that it is part of, or -1.
        section: Number of its chapter, from 1, or 0 before the first heading.
    """

    i: int
    token: int
    start: int
    text: str
    lower: str
    lemma: str
    pos: str
    tag: str
    dep: str
    head: Word
    children: list[Word]
    left: int
    right: int
    phrase: Phrase | None
    sentence: int
    paragraph: int
    quote: int
    tale: int
    section: int
    kind: Kind

    @property
    def end(self) -> int:
        """Offset just past its last character."""
        return self.start + len(self.text)

    @property
    def in_heading(self) -> bool:
        """Whether it is part of a chapter's heading, which is not prose."""
        return self.kind == "heading"

    def child(self, *deps: str) -> Word | None:
        """Return its first child with one of these dependency labels."""
        for child in self.children:
            if child.dep in deps:
                return child
        return None

    def has(self, dep: str, forms: frozenset[str] | tuple[str, ...]) -> bool:
        """Whether a child with this label is one of these lower-cased words."""
        return any(child.dep == dep and child.lower in forms for child in self.children)

    def __repr__(self) -> str:
        return f"{self.text}/{self.dep}"
