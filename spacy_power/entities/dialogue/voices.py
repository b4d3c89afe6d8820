"""Divide a document among the voices that say "I" outside quotations."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Literal

from spacy_power.entities.dialogue.bylines import Byline, Bylines
from spacy_power.entities.mentions.mention import Mention, ParsedDocument

_ABOUT_THE_BOOK = re.compile(r"\W*(?:preface|foreword|introduction|dedication|afterword|letter from)\b", re.IGNORECASE)
_LETTER = re.compile(r"\W*letter\b", re.IGNORECASE)
# A voice with this share of its words in quotation marks is the voice of those quotations: a quoted letter.
_MOSTLY = 0.8
# What comes before the first heading is front matter if it is at most this share of the text.
_FRONT_MATTER = 0.1
# The sources that say nothing of who the voice is.
SECTIONS = ("body", "front matter", "letter")


@dataclass(eq=False)
class Voice:
    """Whoever says "I" in some stretches of a text.

    Attributes:
        source: What sets these stretches apart.
        speaker: A mention of the person, once one is known.
        hearer: A mention of whoever is "you", if the text says so.
        member: Position in the cast, if the user said who it is.
        owns_quotations: Whether the outermost quotations are its own words too.
    """

    source: Literal["body", "front matter", "letter", "header", "cast", "tale", "label"]
    speaker: Mention | None = None
    hearer: Mention | None = None
    member: int | None = None
    owns_quotations: bool = False


def find_voices(document: ParsedDocument, bylines: Bylines) -> list[Voice]:
    """Return the voice of each word. Speaker labels come first, then tales, the cast, headers and sections."""
    tree = document.tree
    voices = _by_section(document)
    headed = _headed_stretches(document, bylines.headers)
    stretches = [*headed, *_cast_stretches(document)]
    # A header can part two of the cast's narrators where the user's filter cannot: in the middle of a chapter.
    narrators = {number for number, member in enumerate(document.cast) if member.narrates}
    stretches += [each for each in headed if each[2].speaker and each[2].speaker.alias in narrators]
    for start, end, voice in stretches:
        voices[start:end] = [voice] * (end - start)
    _give_tales_voices(document, voices)
    for label, voice in zip(tree.labels, _labelled_voices(document), strict=True):
        voices[label.first : label.last + 1] = [voice] * (label.last + 1 - label.first)
    return voices


def _by_section(document: ParsedDocument) -> list[Voice]:
    """A preface or a letter need not have the narrator of the chapters."""
    voices: list[Voice] = []
    body = Voice("body")
    for section, group in groupby(document.tree.words, key=lambda word: word.section):
        words = list(group)
        heading = " ".join(word.text for word in words if word.in_heading)
        if _ABOUT_THE_BOOK.match(heading) or (not section and len(words) < _FRONT_MATTER * len(document.tree.words)):
            voice = Voice("front matter")
        else:
            voice = Voice("letter") if _LETTER.match(heading) else body
        voices += [voice] * len(words)
    return voices


def _headed_stretches(document: ParsedDocument, headers: list[Byline]) -> list[tuple[int, int, Voice]]:
    """A header holds until the next one or the end of its section, unless its writer is told of there."""
    words = document.tree.words
    stretches = []
    limits = [*(header.first for header in headers), len(words)][1:]
    for header, limit in zip(headers, limits, strict=True):
        section = words[header.first].section
        end = bisect_left(words, section + 1, header.first, limit, key=lambda word: word.section)
        narrated = (document.at.get(word) for word in words[header.last + 1 : end] if word.dep == "nsubj")
        subjects = Counter(m.family or m.alias for m in narrated if m and m.head.quote < 0 and m.head.tale < 0)
        if not header.writer or subjects[header.writer.alias] <= subjects["I"] / 10:
            stretches.append((header.first, end, Voice("header", header.writer, header.reader)))
    return stretches


def _cast_stretches(document: ParsedDocument) -> list[tuple[int, int, Voice]]:
    """Where two members' stretches overlap, the one who narrates less comes last, and so wins."""
    starts = [word.start for word in document.tree.words] if document.cast else []
    members = sorted(enumerate(document.cast), key=lambda pair: sum(start - end for start, end in pair[1].narrates))
    stretches = []
    for number, member in members:
        voice = Voice("cast", member=number)
        stretches += [(bisect_left(starts, start), bisect_left(starts, end), voice) for start, end in member.narrates]
    return stretches


def _give_tales_voices(document: ParsedDocument, voices: list[Voice]) -> None:
    """A tale has a voice of its own, unless it is nearly all that a named voice has."""
    tree = document.tree
    sizes = Counter(voices)
    told: Counter[Voice] = Counter()
    for tale in tree.tales:
        told[voices[tale.first]] += tale.last + 1 - tale.first
    quoted = told.copy()
    for quote in (quote for quote in tree.quotes if tree.words[quote.first].tale < 0):
        quoted[voices[quote.first]] += quote.last + 1 - quote.first
    for voice, size in sizes.items():
        own = {"header": quoted[voice], "cast": told[voice]}.get(voice.source, 0)
        voice.owns_quotations = own > _MOSTLY * size
    for tale in tree.tales:
        if not voices[tale.first].owns_quotations:
            voices[tale.first : tale.last + 1] = [Voice("tale")] * (tale.last + 1 - tale.first)


def _labelled_voices(document: ParsedDocument) -> list[Voice]:
    """A question is put to whoever speaks next, and anything else is said to whoever spoke last."""
    tree = document.tree
    speakers = [document.at.get(tree.words[label.name]) for label in tree.labels]
    before, after = _last_other(speakers), _last_other(speakers[::-1])[::-1]
    voices = []
    shared: dict[object, Voice] = {}
    for label, speaker, last, following in zip(tree.labels, speakers, before, after, strict=True):
        asks = tree.words[label.last].text == "?"
        hearer = (following or last) if asks else (last or following)
        voices.append(shared.setdefault((label.name, hearer), Voice("label", speaker, hearer)))
    return voices


def _last_other(speakers: list[Mention | None]) -> list[Mention | None]:
    """Return for each turn the latest speaker before it who is someone else."""
    others: list[Mention | None] = []
    for previous, speaker in pairwise([None, *speakers]):
        goes_on = previous and speaker and (previous.alias, previous.key) == (speaker.alias, speaker.key)
        others.append(others[-1] if goes_on else previous)
    return others
