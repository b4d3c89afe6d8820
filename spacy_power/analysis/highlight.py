"""Cut an event's sentence into plain and marked pieces."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import Any

SENTENCE_COLUMNS = ["sentence", "sentence_start", "start_char", "end_char", "verb_start", "verb_end"]
_BRACKETS = {"mention": "[{}]", "verb": "*{}*", "": "{}"}


def bracketed(event: Any) -> str:
    """Return the sentence as a sheet shows it, with its [mention] and its *verb*."""
    return "".join(_BRACKETS[mark].format(text) for text, mark in pieces(event, 2000))


def pieces(event: Any, reach: int = 200) -> list[tuple[str, str]]:
    """Return the sentence as (text, mark) pairs, where a mark is "mention", "verb" or "".

    Args:
        event: A row with the `SENTENCE_COLUMNS`.
        reach: Words further than this many characters from both marks give way to an ellipsis.
    """
    text, offset = event.sentence, event.sentence_start
    spans = {"verb": (event.verb_start, event.verb_end), "mention": (event.start_char, event.end_char)}
    cuts = sorted({0, len(text), *(min(max(at - offset, 0), len(text)) for span in spans.values() for at in span)})
    found = []
    for start, end in pairwise(cuts):
        mark = next((name for name, (low, high) in spans.items() if low <= start + offset < high), "")
        piece = re.sub(r"\s+", " ", text[start:end])
        before, after = (reach if mark or start else 0), (reach if mark or end < len(text) else 0)
        if len(piece) > before + after + 20:
            kept = piece[:before].rpartition(" ")[0], piece[len(piece) - after :].partition(" ")[2]
            piece = f"{kept[0]} … {kept[1]}"
        found.append((piece, mark))
    return found
