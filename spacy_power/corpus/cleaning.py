"""Make a text fit to parse, and remember where each character came from.

The cleaned text has single spaces, and a blank line between blocks.
"""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

from spacy_power.layout.blocks import Layout, read_layout
from spacy_power.layout.cleaned import Cleaned
from spacy_power.layout.headings import is_headline
from spacy_power.layout.hyphens import is_word, join_broken_words

PARAGRAPH = "\n\n"

_ACCENTED = re.compile(r"[^\s][\u0300-\u036f]{1,4}|[\ufb00-\ufb06]")
_SPACES = re.compile(r"\s{2,}|[\t\n]")
# Lines are wrapped at dashes too, where the unwrapped text has no space.
_SPLIT_AT_DASH = re.compile(r"(?<=\S--) (?=\w)|(?<=\S—) (?=\w)| (?=(?:--|—)\w)")
# The tokenizer leaves `Lizzy?"--said` in one piece, so dashes get spaces, except before a closing quotation mark.
_GLUED_DASH = re.compile(r"(?<=[^\s—-])(?:-{2,}+|—++)")
_DASH_BEFORE_WORD = re.compile(r"""(?<![—-])(?:-{2,}+|—++)(?=\S)(?!["”’'](?!\w))""")
# Stands between blocks while their own line breaks go. No page holds it.
_BETWEEN = "\x00"
_IN_CAPITALS = re.compile(r"(?<![^\W\d])(?!I\b)[A-Z]+(?!\w)")
_INSIDE_SENTENCE = re.compile(r"(?<=[a-z,] )[A-Za-z]+")


def clean(text: str) -> Cleaned:
    """Return what is read of a text."""
    return clean_layout(read_layout(text))


def clean_layout(layout: Layout) -> Cleaned:
    """Return a text's blocks, with wrapped lines joined and spaces and letters made plain."""
    page = layout.page.edit(_lowered(layout))
    edges = [0, *(edge for block in layout.blocks for edge in (block.start, block.end)), len(page.text)]
    gaps = list(zip(edges[::2], edges[1::2], strict=True))
    page = page.edit((*gap, _BETWEEN * (0 < number < len(gaps) - 1)) for number, gap in enumerate(gaps))
    return (
        join_broken_words(page)
        .sub(_ACCENTED, lambda match: unicodedata.normalize("NFC" if len(match[0]) > 1 else "NFKC", match[0]))
        .sub(_SPACES, " ")
        .sub(re.compile(_BETWEEN), PARAGRAPH)
        .sub(_SPLIT_AT_DASH, "")
        .sub(_GLUED_DASH, lambda dash: f" {dash[0]}")
        .sub(_DASH_BEFORE_WORD, lambda dash: f"{dash[0]} ")
    )


def _lowered(layout: Layout) -> Iterator[tuple[int, int, str]]:
    """Yield the letters to write small in a headline or a speech in capitals, which a tagger takes for names."""
    text = layout.page.text
    in_capitals = (b for b in layout.blocks if b.kind not in ("heading", "name") and text[b.start : b.end].isupper())
    shouted = [block for block in in_capitals if block.kind == "turn" or is_headline(text[block.start : block.end])]
    uses = Counter(_INSIDE_SENTENCE.findall(text) if shouted else ())
    usual = {word.upper(): word for word, _ in reversed(uses.most_common())}
    for block in shouted:
        for word in _IN_CAPITALS.finditer(text, block.start, block.end):
            start, lower = word.start(), word[0].lower()
            is_ordinary = is_word(lower) or text[start - 1] in "'’" or text.startswith(("'T", "’T"), word.end())
            spelt = usual.get(word[0]) or (lower if is_ordinary else lower.capitalize())
            opens = start == block.start or text[start - 2] in ".?!"
            yield from ((at, at + 1, letter) for at, letter in enumerate(spelt[opens:], start + opens))
