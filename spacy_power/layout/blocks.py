"""Read a text as blocks. This is the one place where layout is found; all that comes later reads the blocks."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from spacy_power.layout.cleaned import Cleaned, Stretch
from spacy_power.layout.headings import Heading, Outline, find_headings
from spacy_power.layout.labels import Label
from spacy_power.layout.marks import without_marks
from spacy_power.layout.paragraphs import SIGN_OFF, Paragraphs
from spacy_power.layout.speakers import SCENE, find_labels, find_names
from spacy_power.layout.turns import blank_unspoken, find_parts

Kind = Literal["prose", "heading", "name", "turn", "action", "quoted", "farewell"]

# Markdown lets a quoted paragraph go on without the mark, but a reply in a mail may follow at once.
_QUOTED = re.compile(r"(?m)^ {0,3}>(?![.:_<=\d]).*(?:\n(?: {0,3}>(?!\d).*|[a-z].*))*")
_QUOTE_MARK = re.compile(r"(?m)^ {0,3}>(?![.:_<=\d])[> ]*")
_DATELINE = re.compile(
    r"[A-Z][A-Z .'’-]{2,30}"  # the place
    r"(?:, [A-Z][\w .,]{2,40}(?:\(\w+\))?| ?\(\w+\))"  # the state, the date or the agency
    r"[ .]{0,3}(?:--|—|– |- ) *(?=\S)"
)
# Marks round a whole turn or a stage direction say nothing more than its kind does.
_ENCLOSED = {
    "turn": re.compile(r'\s*+["“](?P<words>[^"“”]+)["”]\s*+'),
    "action": re.compile(r"[(\[]++(?P<words>[^()\[\]]+)[)\]]*+"),
}


class Block(NamedTuple):
    """A paragraph. Whatever is in no block is boilerplate.

    Attributes:
        kind: A "name" is what names a speaker, such as the "Ana" of "[00:12] Ana (laughing):". A "farewell"
            is the "Kind regards" above a signature.
        start: Offset of its first character.
        end: Offset just past its last.
        speaker: For a turn, the offset at which its speaker is named.
    """

    kind: Kind
    start: int
    end: int
    speaker: int = -1


class Layout(NamedTuple):
    """A text's structure.

    Attributes:
        page: The text without its marks, in which the other two have their offsets.
        blocks: In order.
        headings: Each opens a section.
    """

    page: Cleaned
    blocks: list[Block]
    headings: list[Heading]

    def in_original(self, original: str) -> tuple[str, list[Block]]:
        """Return the original with spaces for all that is not read, and the blocks in its offsets."""
        is_read = np.zeros(len(self.page.text), dtype=bool)
        for block in self.blocks:
            is_read[block.start : block.end] = True
        is_read &= _code_points(self.page.text) > ord(" ")
        edges = np.bincount(self.page.starts[is_read], minlength=len(original) + 1)
        edges -= np.bincount(self.page.ends[is_read], minlength=len(original) + 1)
        points = _code_points(original)
        is_kept = (edges.cumsum()[:-1] > 0) | (points == ord("\n"))
        text = np.where(is_kept, points, ord(" ")).astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")
        return text, self.moved(lambda offset: offset)

    def moved(self, move: Callable[[int], int]) -> list[Block]:
        """Return the blocks in the offsets that `move` gives for the original's."""
        starts, ends = self.page.starts.item, self.page.ends.item
        return [
            Block(kind, move(starts(start)), move(ends(end - 1)), move(starts(speaker)) if speaker >= 0 else -1)
            for kind, start, end, speaker in self.blocks
        ]


def _code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype="<u4")


def read_layout(text: str, outline: Callable[[Cleaned, Outline], Outline] | None = None) -> Layout:
    """Find a text's blocks.

    Args:
        text: The text as the user has it.
        outline: Takes the page and the headings that were found on it, and returns those to use.
    """
    page = without_marks(text)
    labels = find_labels(page.text)
    found = _outline(page.text, labels)
    headings, contents, _ = outline(page, found) if outline else found
    fixed = [Block("heading", start, end) for start, end, _ in headings]
    if labels:
        names = dict(zip(labels, find_names(page.text, labels), strict=True))
        spoken, labels = blank_unspoken(page.text, labels)
        # The name that initials stand for may be part of a sentence.
        alone = (
            name for label in labels if (name := names[label])[0] >= label.start or page.text[slice(*name)].isupper()
        )
        fixed += [Block("name", *name) for name in sorted(set(alone))]
        page = Cleaned(_restored(spoken, page.text, fixed), page.starts, page.ends)
        parts = find_parts(page.text, labels, [heading[:2] for heading in headings])
        flowing = [
            Block(kind, start, end, names[labels[n]][0] if kind == "turn" else -1) for kind, start, end, n in parts
        ]
    else:
        flowing = [Block("quoted", *match.span()) for match in _QUOTED.finditer(page.text)]
        if flowing:
            page = Cleaned(_QUOTE_MARK.sub(lambda mark: " " * len(mark[0]), page.text), page.starts, page.ends)
    skipped = [*contents, *(label[:2] for label in labels)]
    return Layout(page, list(_blocks(page.text, fixed, flowing, skipped)), headings)


def _outline(text: str, labels: list[Label]) -> Outline:
    """A screenplay's sections are its scenes. In any conversation, lines in capitals and bare numbers are not."""
    if labels and (scenes := list(SCENE.finditer(text))):
        return Outline([Heading(*scene.span(), _scene_title(scene[0])) for scene in scenes], [], are_worded=True)
    return find_headings(text, only_worded=bool(labels))


def _scene_title(line: str) -> str:
    """Drop the scene's number, which a shooting script has in both margins."""
    words = line.split()
    return " ".join(words[1:-1] if words[0] == words[-1] else words)


def _restored(text: str, original: str, blocks: list[Block]) -> str:
    characters = list(text)
    for block in blocks:
        characters[block.start : block.end] = original[block.start : block.end]
    return "".join(characters)


def _blocks(text: str, fixed: list[Block], flowing: list[Block], skipped: list[Stretch]) -> Iterator[Block]:
    """Yield the `fixed` blocks, and the paragraphs of the rest, which is prose unless it is `flowing` or `skipped`."""
    stretches = [Block("prose", 0, len(text)), *flowing, *(Block("prose", *each) for each in skipped), *fixed]
    owners = np.zeros(len(text), dtype=np.int32)
    for number, stretch in enumerate(stretches):
        owners[stretch.start : stretch.end] = number
    edges = [0, *(np.flatnonzero(np.diff(owners)) + 1).tolist(), len(text)] if text else []
    paragraphs = Paragraphs(text)
    for start, end in pairwise(edges):
        kind, _, _, speaker = stretches[number := owners[start]]
        if number >= len(stretches) - len(fixed):
            if words := re.compile(r"[^\s#](?s:.*\S)?").search(text, start, end):
                yield Block(kind, *words.span())
        elif number <= len(flowing):
            if enclosed := kind in _ENCLOSED and _ENCLOSED[kind].fullmatch(text, start, end):
                start, end = enclosed.span("words")
            for first, last in paragraphs.within(start, end, is_speech=kind == "turn"):
                if kind == "prose" and (dateline := _DATELINE.match(text, first, last)):
                    first = dateline.end()
                if kind == "prose" and last < end - 1 and SIGN_OFF.fullmatch(text, first, last):
                    yield Block("farewell", first, last)
                elif kind == "prose" or any(map(str.isalnum, text[first:last])):
                    yield Block(kind, first, last, speaker)
