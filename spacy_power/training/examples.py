"""Read the project's own labelled examples, in assets/examples. docs/models.md describes their format."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from spacy_power.errors import PowerError

Place = tuple[int, int]  # Offsets into the example's text.

_KINDS = ("person", "group", "organization", "place", "anyone")
_MARKS = {"noun", "state", "predicate", "negated", "hypothetical", "question"}
_EVENT = re.compile(r"(?P<word>\S+?)(?: \((?P<marks>[a-z, ]+)\))?:(?: (?P<roles>.+))?")
_ROLE = re.compile(r"(?P<role>agent|theme|target|owner) (?P<word>\S+)(?: (?P<power>-?[012]) (?P<agency>-?[012]))?")


class Part(NamedTuple):
    """A participant, with its power and agency from -2 to 2 if they are rated."""

    role: str
    place: Place
    rating: tuple[int, int] | None


class Event(NamedTuple):
    """A trigger, what is said of it in brackets, and its participants."""

    place: Place
    marks: frozenset[str]
    parts: list[Part]


@dataclass
class Example:
    """A short text with all its names, events and entities. An entity is its kind and its mentions' last words."""

    text: str
    names: list[Place]
    events: list[Event] = field(default_factory=list)
    entities: list[tuple[str, list[Place]]] = field(default_factory=list)

    def find(self, word: str) -> Place:
        """Locate "her", or its second occurrence, "her#2"."""
        wording, _, nth = word.partition("#")
        start = r"(?<!\w)" if wording[:1].isalnum() else ""
        found = list(re.finditer(rf"{start}{re.escape(wording)}(?=n['’]t|not\b|\W|$)", self.text))
        if not wording or not 0 < int(nth or 1) <= len(found):
            raise ValueError(f"the text has no {word!r}")
        return found[int(nth or 1) - 1].span()


def read_examples(folder: Path, files: str = "*.txt") -> Iterator[Example]:
    """Yield the examples of a folder's files."""
    for path in sorted(folder.glob(files)):
        for block in path.read_text(encoding="utf-8").split("\n\n"):
            if lines := [line for line in block.splitlines() if line.strip() and not line.startswith("# ")]:
                try:
                    yield parse_example(lines)
                except ValueError as error:
                    raise PowerError(f"In {path}, under {lines[0]!r}: {error}. See docs/models.md.") from None


def parse_example(lines: list[str]) -> Example:
    """Read a text, in which ¶ parts paragraphs, and the indented lines under it."""
    text, names = "", []
    for number, piece in enumerate(re.split(r"[][]", lines[0].replace(" ¶ ", "\n\n"))):
        names += [(len(text), len(text) + len(piece))] * (number % 2)
        text += piece
    example = Example(text, names)
    for line in lines[1:]:
        kind, _, listed = line.strip().partition(": ")
        if kind in _KINDS and not (kind in text and _ROLE.match(listed)):
            example.entities += [(kind, list(map(example.find, each.split()))) for each in listed.split(";")]
        elif event := _EVENT.fullmatch(line.strip()):
            marks = frozenset(event["marks"].split(", ") if event["marks"] else ())
            if not marks <= _MARKS:
                raise ValueError(f"{min(marks - _MARKS)!r} is none of {', '.join(sorted(_MARKS))}")
            parts = [_part(example, each) for each in event["roles"].split(", ")] if event["roles"] else []
            example.events.append(Event(example.find(event["word"]), marks, parts))
        else:
            raise ValueError(f"{line.strip()!r} is neither an event nor a list of entities")
    return example


def _part(example: Example, text: str) -> Part:
    if not (found := _ROLE.fullmatch(text)):
        raise ValueError(f"{text!r} is not a role and one word, with or without two ratings")
    rating = (int(found["power"]), int(found["agency"])) if found["power"] else None
    return Part(found["role"], example.find(found["word"]), rating)
