"""Name what cannot be read: another language, and dialogue, data or articles that could not be taken apart."""

from __future__ import annotations

import re
from collections import Counter

from turbohtml.detect import LanguageDetection, detect_language

from spacy_power.layout.headings import is_headline
from spacy_power.layout.labels import STAMP, read_labels
from spacy_power.layout.marks import without_marks
from spacy_power.layout.speakers import TALK, find_labels

_SAMPLE = 3000  # characters
# A long text's language is judged by this many stretches of this length, so that no one quotation decides.
_PARTS, _PART = 12, 400
_NO_WORDS = re.compile(r"(?<!\S)\S{0,200}?[/@_=]\S*")
_IN_LOWER_CASE = re.compile(r"\b[^\W\dA-Z]{2,}\b")
# The library errs on short and informal English, so a text with enough of these, or too few words, is given the doubt.
_ENGLISH = frozenset("the and of to that you it with for this have my she his not be are they from what would".split())
_ENGLISH_SHARE, _FEWEST_WORDS, _FEWEST_LETTERS = 0.1, 20, 10

_DATA = re.compile(r'"\w{1,40}": ?["\[{\d]|</(?!(?:[abiup]|em|strong|span|div|li|h\d)>)[\w:]{1,30}>|\\(?:par|fs\d+)\b')
_ARTICLE = re.compile(r"(?im)^[ \t]*+(?:(byline|length|load-date|headline|full text):|(copyright|©) .{0,40}\d{4})")
_TITLE = re.compile(r"(?m)^[A-Z][A-Z ,’'-]{10,100}(?=\r?\n\r?\n\W?[A-Z]?[a-z ])")
_DASHED = re.compile(r"[—–-] ?[A-Z].*[.?!]$")
# Among a text's lines, at least this many and this share show a pattern.
_FEWEST_LINES, _SHARE = 4, 0.2

SPEAKERS_UNKNOWN = (
    'No speakers could be told apart in {}, which may be dialogue, so one "I" says it all. '
    'If several people speak, start each turn with a name and a colon, as in "Ana: I left."'
)
_LOOKS_LIKE_DATA = (
    "The text of {} looks like data or markup, and was read as prose. "
    "Give the file its format's extension, such as .csv, .json or .html, or save only the texts."
)
_LOOKS_LIKE_ARTICLES = (
    "There may be several articles in {}, which was read as one. "
    "Part them with --split-sections, and --sections for the line that starts each (the same names in Python)."
)


def foreign_language(text: str) -> str | None:
    """Return the name of a text's language, if it is surely not English."""
    step = len(text) // _PARTS
    parts = [text] if step <= _PART else [text[at : at + _PART] for at in range(step // 2, len(text), step)]
    sample = _NO_WORDS.sub("", " ".join(parts))
    words = re.findall(r"[^\W\d]+", sample.lower())
    if sum(word in _ENGLISH for word in words) >= _ENGLISH_SHARE * len(words):
        return None
    found = detect_language(sample)
    if found.language in (None, "eng"):
        return None
    if found.script != "Latin":
        return found.name if sum(len(word) for word in words if not word.isascii()) >= _FEWEST_LETTERS else None
    against_english = detect_language(sample, LanguageDetection(allowed=frozenset({"eng", str(found.language)})))
    return (
        found.name
        if against_english.confidence == 1 and len(set(_IN_LOWER_CASE.findall(sample))) >= _FEWEST_WORDS
        else None
    )


def layout_doubt(text: str) -> str | None:
    """Return a note, with "{}" for the document, if a text seems to have a structure that was not understood."""
    if len(_DATA.findall(text, 0, _SAMPLE)) >= _FEWEST_LINES and text.lstrip()[0] in "{[<":
        return _LOOKS_LIKE_DATA
    if text.count("\n") < _FEWEST_LINES - 1:
        return None
    lines = [line for line in map(str.strip, text[: 2 * _SAMPLE].splitlines()) if line]
    enough = max(_FEWEST_LINES, _SHARE * len(lines))
    if _looks_spoken(text[: 2 * _SAMPLE], lines, enough):
        return None if find_labels(without_marks(text).text) else SPEAKERS_UNKNOWN
    for mark in "\t,;|":
        if lines and lines[0].count(mark) > lines[0].count(f"{mark} ") and not lines[0].endswith((".", ",", ";")):
            widths = Counter(re.sub('"[^"]*"', "", line).count(mark) for line in lines)
            if widths[lines[0].count(mark)] >= max(_FEWEST_LINES - 1, 0.8 * len(lines)):
                return _LOOKS_LIKE_DATA
    fields = Counter((match[1] or match[2]).lower() for match in _ARTICLE.finditer(text))
    titles = set(_TITLE.findall(text))
    has_headlines = len(titles) > 2 and 2 * sum(map(is_headline, titles)) > len(titles)
    return (
        _LOOKS_LIKE_ARTICLES
        if has_headlines or any(count > 1 + (name in ("copyright", "©")) for name, count in fields.items())
        else None
    )


def _looks_spoken(opening: str, lines: list[str], enough: float) -> bool:
    """Whether there is talk, and many lines have a time or a dash, or start or end with the same few names."""
    if len(TALK.findall(opening)) < _FEWEST_LINES:
        return False
    timed = sum(":" in stamp[0] for line in lines if (stamp := STAMP.search(line[:40])))
    names = Counter(label.key for label in read_labels(opening) if label.proper and label.style != "gap")
    edges = Counter(
        word for line in lines for word in re.findall(r"^\W?([A-Z]\w+)\W*[=>/\\|]|[\t(—] ?([A-Z][\w ]+)\)?$", line)
    )
    recurring = sum(count for count in (names + edges).values() if count > 1)
    return max(timed, recurring, sum(bool(_DASHED.match(line)) and bool(TALK.search(line)) for line in lines)) >= enough
