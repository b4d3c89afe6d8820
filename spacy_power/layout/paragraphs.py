"""Find where paragraphs end, in a text whose lines may be wrapped."""

from __future__ import annotations

import re
from collections.abc import Iterator

from spacy_power.layout.cleaned import Stretch
from spacy_power.layout.labels import ends_sentence

_LINE = re.compile(r"\S(?:[^\n]*\S)?")
_LONE_BREAK = re.compile(r"\S[ \t]*+\n[ \t]*+(?=(\S))")
_BLANK_LINE = re.compile(r"\n[ \t]*+\n")
_BULLET = re.compile(r"(?:[-*+•]|#{1,6}|\d{1,2}[.)])[ \t]+(?=\S)")
_FIELD = re.compile(r"[A-Z][\w -]{1,20}:\s")
_RULE = re.compile(r"(?:[-*_=~#][ \t]*+){3,}")
SIGN_OFF = re.compile(
    r"(?=[A-Z])(?i:(?:(?:with|all|the|my|our|many|much|lots|of|very|best|kind|good|warm)(?:est)? ){0,4}"
    r"(?:yours|sincerely|faithfully|respectfully|cordially|warmly|regards|wishes|love|thanks|cheers|best|take care|"
    r"thank you|gratefully|affectionately)(?: [a-z]+){0,2})[,!]?"
)
# Lines as narrow as the first are verse or a column, in which only a blank line ends a paragraph.
_NARROW, _WIDEST_WRAP = 30, 160


class Paragraphs:
    """Decides whether a single line break in a text only wraps a line, or ends a paragraph."""

    def __init__(self, text: str) -> None:
        in_sentence = [first.islower() for first in _LONE_BREAK.findall(text)]
        self.text = text
        self.is_wrapped = sum(in_sentence) > len(in_sentence) / 3
        self.has_blank_lines = len(_BLANK_LINE.findall(text)) > len(in_sentence) / 100
        self.width = max(len(" ".join(line.split())) for line in text.split("\n"))

    def within(self, start: int, end: int, *, is_speech: bool = False) -> Iterator[Stretch]:
        """Yield the paragraphs of a stretch, without their bullets. In a speech, no sentence is cut."""
        lines = [line for line in _LINE.finditer(self.text, start, end) if not _RULE.fullmatch(line[0])]
        opening, is_item = start, False
        for above, line in zip([None, *lines], lines, strict=False):
            bullet = _BULLET.match(line[0])
            # A dash may start a wrapped line, and a number and its stop may end a sentence there.
            opens_item = bullet and (is_item or not above or line[0][0] in "*•#" or ends_sentence(above[0]))
            if not above or opens_item or above[0][0] == "#" or self._ends(above, line, is_speech):
                if above:
                    yield opening, above.end()
                is_credit = above and line[0][0] == "-" and above[0][-1] in '"”'
                opening, is_item = line.start() + (bullet.end() if bullet and not is_credit else 0), bool(bullet)
        if lines:
            yield opening, lines[-1].end()

    def _ends(self, above: re.Match[str], below: re.Match[str], is_speech: bool) -> bool:
        is_apart = self.text.count("\n", above.end(), below.start()) > 1
        if _FIELD.match(below[0]) and (_FIELD.match(above[0]) or (is_speech and len(above[0]) < _NARROW)):
            return True
        if is_speech:
            return ends_sentence(above[0]) and (is_apart or len(above[0]) > _WIDEST_WRAP) and not below[0][0].islower()
        if is_apart or (SIGN_OFF.fullmatch(above[0]) and below[0][0].isupper()):
            return True
        if below[0][0].islower() or (self.is_wrapped and self.has_blank_lines):
            return False
        line, next_word = " ".join(above[0].split()), below[0].split(maxsplit=1)[0]
        is_full = len(line) + 1 + len(next_word) > self.width and self.width <= _WIDEST_WRAP
        is_unfinished = line[-1].isalnum() or line[-1] in ",-"
        if self.is_wrapped:
            return not (is_full or is_unfinished or self.width < _NARROW)
        return not (is_full and is_unfinished and next_word[0].isalnum())
