"""Find who is credited with a quotation that stands alone, on the line below it or above it."""

from __future__ import annotations

from spacy_power.entities.dialogue.turns import Turn
from spacy_power.entities.mentions.mention import Mention, ParsedDocument
from spacy_power.frames.word import Word

_LONGEST_LINE = 20  # words
_DASHES = tuple("-—–―~")


def find_credited(document: ParsedDocument, turns: list[Turn]) -> dict[Turn, Mention]:
    """Return whoever is named by "— Ana Roth, mayor" below a turn, or else by a line without a verb beside it."""
    credited = {}
    taken: list[Word] = []  # The line that the turn before has used.
    for turn in turns:
        above, below = _line(document, turn.first, -1), _line(document, turn.last, 1)
        if turn.tag.speaker or above is None or below is None:
            continue
        is_signed = bool(below) and below[0].text.startswith(_DASHES)
        for line in [below] if is_signed else [above, below]:
            is_free = line != taken and not (line is above and line and line[0].text.startswith(_DASHES))
            if is_free and (person := _only_person(document, line, is_signed=is_signed)):
                credited[turn], taken = person, line
                break
    return credited


def _line(document: ParsedDocument, edge: int, step: int) -> list[Word] | None:
    """Return the line next to one edge of a turn, empty if it is long, or None if the turn is part of a paragraph."""
    words, text = document.tree.words, document.tree.text
    line: list[Word] = []
    at = edge
    while 0 <= at + step < len(words) and len(line) <= _LONGEST_LINE:
        first, second = sorted((at, at + step))
        is_new = words[first].paragraph != words[second].paragraph
        if line and is_new:
            break
        has_break = is_new or "\n" in text[words[first].end : words[second].start]
        if not (line or has_break or (step > 0 and words[second].text.startswith(_DASHES))):
            return None
        line.append(words[at := at + step])
    return line[::step] if len(line) <= _LONGEST_LINE else []


def _only_person(document: ParsedDocument, line: list[Word], *, is_signed: bool) -> Mention | None:
    if any(word.quote >= 0 or word.kind != "prose" for word in line):
        return None
    if not is_signed and any(word.tag in ("VBD", "VBZ", "VBP", "MD") and word.text.islower() for word in line):
        return None
    names = list(dict.fromkeys(m for word in line if (m := document.at.get(word)) and m.name))
    people = [name for name in names if name.personal]
    if is_signed:
        return next(iter(names if names and names[0].first.i <= line[0].i + 1 else people), None)
    return people[0] if len(people) == 1 else None
