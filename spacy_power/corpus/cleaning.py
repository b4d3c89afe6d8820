"""Make a text fit to parse, and remember where each character came from.

The cleaned text has single spaces, and a blank line between paragraphs.
"""

from __future__ import annotations

import html
import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

PARAGRAPH = "\n\n"

_GUTENBERG_START = re.compile(r"\*{3} ?START OF TH(?:E|IS)\s+PROJECT\s+GUTENBERG[^*]{0,300}\*{3}", re.IGNORECASE)
_GUTENBERG_END = re.compile(r"(?:\*{3} ?|^)END OF (?:TH(?:E|IS) )?PROJECT\s+GUTENBERG", re.IGNORECASE | re.MULTILINE)
# The credit is a short paragraph or, in a text without blank lines, one line.
_GUTENBERG_CREDIT = re.compile(
    r"\s*(?:Produced|E-?text prepared|Transcribed) by (?:(?s:.){0,400}?(?=\r?\n\s*\n)|[^\r\n]{0,400})"
)
_ILLUSTRATION = re.compile(r"\[Illustration(?:[^\[\]]|\[[^\[\]]{0,400}\]){0,600}+\]")
_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
_INLINE_TAG = re.compile(r"</?(?:a|b|i|u|em|strong|span)(?:\s[^<>]{0,500})?>", re.IGNORECASE)
_BLOCK_TAG = re.compile(r"</?(?:p|br|div|h[1-6]|li|ul|ol|blockquote)(?:\s[^<>]{0,500})?/?>", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#\d{2,5}|#x[0-9a-fA-F]{2,4});")
_EMPHASIS = re.compile(r"(?<![\w@#/])_{1,2}(?=[^\s_])|(?<=[^\s_])_{1,2}(?![\w/])|(?<!\*)\*\*(?!\*)")
_ACCENTED = re.compile(r"[^\s][\u0300-\u036f]{1,4}|[\ufb00-\ufb06]")
_LINE_END = re.compile(r"\r\n?|[\x0b\x0c\x85\u2028]")
_SPACES = re.compile(r"[^\S\n]{2,}|[^\S\n ]")
_LINE_EDGE = re.compile(r" ?\n ?")
_BLANK_LINES = re.compile(r"\n{3,}")
_LONE_BREAK = re.compile(r"(?<=[^\n])\n(?=[^\n])")
# Lines are wrapped at hyphens and dashes too, where the unwrapped text has no space. "Pre- and post-war" keeps its.
_SPLIT_AT_DASH = re.compile(r"(?<=\w-) (?!(?:and|or|to) )(?=\w)|(?<=\S--) (?=\w)|(?<=\S—) (?=\w)| (?=(?:--|—)\w)")
# The tokenizer leaves `Lizzy?"--said` in one piece, so dashes get spaces, except before a closing quotation mark.
_GLUED_DASH = re.compile(r"(?<=[^\s—-])(?:-{2,}+|—++)")
_DASH_BEFORE_WORD = re.compile(r"""(?<![—-])(?:-{2,}+|—++)(?=\S)(?!["”’'](?!\w))""")
_WIDEST_WRAP = 160


@dataclass(frozen=True)
class Cleaned:
    """A text, and for each of its characters the stretch of the original that it stands for."""

    text: str
    starts: np.ndarray
    ends: np.ndarray

    @classmethod
    def unchanged(cls, text: str) -> Cleaned:
        """Map a text onto itself."""
        positions = np.arange(len(text) + 1, dtype=np.int32)
        return cls(text, positions[:-1], positions[1:])

    def locate(self, start: int, end: int) -> tuple[int, int]:
        """Return the original's offsets for a stretch of the cleaned text that is not empty."""
        return int(self.starts[start]), int(self.ends[end - 1])

    def find(self, offset: int) -> int:
        """Return where the original's text from this offset on begins in the cleaned text."""
        return int(np.searchsorted(self.starts, offset))

    def cut(self, start: int, end: int) -> Cleaned:
        """Keep only a stretch."""
        return Cleaned(self.text[start:end], self.starts[start:end], self.ends[start:end])

    def sub(self, pattern: re.Pattern[str], replacement: str | Callable[[re.Match[str]], str]) -> Cleaned:
        """Replace every match, as `re.sub` does."""
        texts, starts, ends = [], [], []
        done = 0
        for match in pattern.finditer(self.text):
            new = replacement if isinstance(replacement, str) else replacement(match)
            if new != match[0]:
                start, end = match.span()
                texts += [self.text[done:start], new]
                starts += [self.starts[done:start], self.starts[start : start + 1].repeat(len(new))]
                ends += [self.ends[done:start], self.ends[end - 1 : end].repeat(len(new))]
                done = end
        if not texts:
            return self
        rest = self.cut(done, len(self.text))
        return Cleaned(
            "".join(texts) + rest.text, np.concatenate([*starts, rest.starts]), np.concatenate([*ends, rest.ends])
        )


def body(text: str) -> tuple[int, int]:
    """Return where a text starts and ends without Project Gutenberg's header, credit and licence."""
    start = header.end() if (header := _GUTENBERG_START.search(text)) else 0
    if header and (credit := _GUTENBERG_CREDIT.match(text, start)):
        start = credit.end()
    return start, footer.start() if (footer := _GUTENBERG_END.search(text, start)) else len(text)


def body_lines(text: str) -> Cleaned:
    """Return a text without Project Gutenberg's boilerplate, with plain line ends."""
    return Cleaned.unchanged(text).cut(*body(text)).sub(_LINE_END, "\n")


def clean(text: str, skipped: Iterable[tuple[int, int]] = ()) -> Cleaned:
    """Drop boilerplate, markup and invisible characters, join wrapped lines, and make spaces plain.

    Args:
        text: The user's own text.
        skipped: Offsets of stretches to leave out.
    """
    for start, end in skipped:
        text = text[:start] + "\n" * (end - start) + text[end:]
    cleaned = (
        body_lines(text)
        .sub(_ILLUSTRATION, "")
        .sub(_INLINE_TAG, "")
        .sub(_BLOCK_TAG, PARAGRAPH)
        .sub(_ENTITY, lambda match: html.unescape(match[0]).replace("\r", "\n"))
        .sub(_INVISIBLE, "")
        .sub(_EMPHASIS, "")
        .sub(_ACCENTED, lambda match: unicodedata.normalize("NFC" if len(match[0]) > 1 else "NFKC", match[0]))
        .sub(re.compile("\u2029"), PARAGRAPH)
        .sub(_SPACES, " ")
        .sub(_LINE_EDGE, "\n")
        .sub(_BLANK_LINES, PARAGRAPH)
    )
    cleaned = cleaned.cut(len(cleaned.text) - len(cleaned.text.lstrip()), len(cleaned.text.rstrip()))
    return (
        cleaned.sub(_LONE_BREAK, _LineBreaks(cleaned.text))
        .sub(_SPLIT_AT_DASH, "")
        .sub(_GLUED_DASH, lambda dash: f" {dash[0]}")
        .sub(_DASH_BEFORE_WORD, lambda dash: f"{dash[0]} ")
    )


class _LineBreaks:
    """Decides whether a single line break in a text only wraps a line, or ends a paragraph."""

    def __init__(self, text: str) -> None:
        in_sentence = [text[match.end()].islower() for match in _LONE_BREAK.finditer(text)]
        self.text = text
        self.is_wrapped = sum(in_sentence) > len(in_sentence) / 3
        self.has_blank_lines = text.count(PARAGRAPH) > len(in_sentence) / 100
        self.width = max(map(len, text.split("\n")))

    def __call__(self, match: re.Match[str]) -> str:
        at = match.start()
        if self.text[at + 1].islower() or (self.is_wrapped and self.has_blank_lines):
            return " "
        line = self.text[self.text.rfind("\n", 0, at) + 1 : at]
        next_word = self.text[at + 1 : at + _WIDEST_WRAP].split(maxsplit=1)[0]
        is_full = len(line) + 1 + len(next_word) > self.width and self.width <= _WIDEST_WRAP
        is_unfinished = line[-1].isalnum() or line[-1] in ",-"
        opens_speech = next_word[0] in '"“‘' and not is_unfinished and not self.is_wrapped
        return " " if (is_full and not opens_speech) or (self.is_wrapped and is_unfinished) else PARAGRAPH
