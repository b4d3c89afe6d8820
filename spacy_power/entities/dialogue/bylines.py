"""Lines that say who wrote a stretch of text: headers such as "Mina's Journal", and signatures."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from spacy_power.entities.mentions.mention import Mention, ParsedDocument
from spacy_power.entities.names.parsing import parse_name
from spacy_power.frames.word import Word

_LONGEST_LINE = 30  # words
_NAME = r"[A-ZÀ-Þ][\w.-]{0,24}(?: (?:[A-ZÀ-Þ][\w.-]{0,24}|de|van|von)){0,4}?"
_PAPER = (
    "(?i:account|confession|cutting|diary|e-?mail|extract|journal|letter|log|memorandum|narrative|note|report|"
    "statement|telegram)"
)
_END = r"(?= ?(?:[,:;(—-]|\.?$)| (?i:continued|to)\b)"
_TO = rf"(?:[^?!]*? (?i:to) (?:the )?(?P<reader>{_NAME}){_END})?"
_CHAPTER = r"(?:(?i:chapter) \w+\W+)?"
_HEADERS = tuple(
    re.compile(_CHAPTER + pattern)
    for pattern in (
        rf".*{_PAPER},? (?i:spoken|written|kept|left) (?i:by) (?P<writer>{_NAME}){_END}",
        rf"(?i:from )?(?P<writer>{_NAME})['’][sS] (?:[A-Z]\w+ )?{_PAPER}{_END}{_TO}",
        rf"(?i:the )?(?=[A-Z]){_PAPER}(?: \([^)]*\))?(?:,| (?i:from|by|of)) (?P<writer>{_NAME}){_END}{_TO}",
        rf"(?P<writer>{_NAME}),? (?i:in continuation)\W*$",
        rf"(?i:from )?(?P<writer>{_NAME}),? (?i:to) (?:the )?(?P<reader>{_NAME})\.?$",
        rf"(?=[A-Z]{{3}}){_PAPER} (?:FROM|OF)\b(?P<writer>)",
    )
)
_FAREWELL = (
    r"(?i:(?:(?:i|am|remain|ever|very|most|with|best|kind|subscribe) ){0,3}"
    r"\b(?:yours?|sincerely|faithfully|affectionately|regards|love|myself)\b[^.!?]{0,60}?)"
)
_SIGNATURE = re.compile(rf"[\"“‘']?(?P<farewell>{_FAREWELL}, )?(?P<writer>{_NAME})(?:\.?[\"”’']?$|\. [A-Z]{{3,}},.*\d)")
_ENDS_IN_FAREWELL = re.compile(rf"{_FAREWELL},$")
_LONGEST_FAREWELL = 80  # characters
_LONGEST_DATE = 10  # words
_OPENING_MARKS, _CLOSING_MARKS = "\"“‘'", "\"”’'"


class Byline(NamedTuple):
    """A header or a signature, by the positions of its words, with the people whom it names if they are known."""

    first: int
    last: int
    writer: Mention | None
    reader: Mention | None = None


def _signer(document: ParsedDocument, line: list[Word]) -> Mention | None:
    """Return the name that opens a line without a verb, as in "Ana Roth, Director"."""
    opener = next(filter(None, map(document.at.get, line[:3])), None)
    is_sentence = any(word.pos in ("VERB", "AUX") and word.text.islower() for word in line)
    return opener if opener and opener.name and opener.first is line[0] and not is_sentence else None


class Bylines:
    """The headers and signatures of a document, each in order."""

    def __init__(self, document: ParsedDocument) -> None:
        self._document = document
        self.headers: list[Byline] = []
        self.signatures: list[Byline] = []
        for _, group in groupby(document.tree.words, key=lambda word: word.paragraph):
            if len(line := list(group)) <= _LONGEST_LINE and line[0].kind != "name":
                self._read(line)

    def _read(self, line: list[Word]) -> None:
        tree = self._document.tree
        text = " ".join(tree.text[line[0].start : line[-1].end].split())
        first, last = line[0].i, line[-1].i
        if first and tree.words[first - 1].kind == "farewell" and (signer := _signer(self._document, line)):
            self.signatures.append(Byline(first, last, signer))
        elif header := next(filter(None, (pattern.match(text) for pattern in _HEADERS)), None):
            writer, reader = (self._bearer(header.groupdict().get(role), line) for role in ("writer", "reader"))
            if re.search(_PAPER, text) or (writer and (reader or "reader" not in header.groupdict())):
                self.headers.append(Byline(first, last, writer, reader))
        elif (signature := _SIGNATURE.match(text)) and (signature["farewell"] or self._closes_a_letter(line)):
            self.signatures.append(Byline(first, last, self._bearer(signature["writer"], line)))

    def _closes_a_letter(self, line: list[Word]) -> bool:
        """Whether a line follows a farewell, ends the text or a long quotation, or ends a section in capitals."""
        words, start = self._document.tree.words, line[0].start
        if self._is_quoted_name(line):
            return True
        before = self._document.tree.text[max(0, start - _LONGEST_FAREWELL) : start]
        if line[-1].i + 1 == len(words) or _ENDS_IN_FAREWELL.search(" ".join(before.split())):
            return True
        return line[0].text.isupper() and words[line[-1].i + 1].section != line[0].section

    def _is_quoted_name(self, line: list[Word]) -> bool:
        """Whether a name has the last paragraph of a quotation of several, or the last before a date."""
        tree, (first, *_) = self._document.tree, line
        if not first.i or first.text[0] not in _OPENING_MARKS:
            return False
        previous, following = tree.words[first.i - 1], tree.words[line[-1].i + 1 : line[-1].i + 1 + _LONGEST_DATE]
        runs_on = first.tale == previous.tale >= 0 or (previous.quote >= 0 and not tree.quotes[previous.quote].closed)
        is_last = line[-1].text[-1] in _CLOSING_MARKS or any(word.text[0].isdigit() for word in following)
        return runs_on and is_last

    def _bearer(self, text: str | None, line: list[Word]) -> Mention | None:
        """Find a name by its wording elsewhere in the text, since parsers make little of such lines."""
        if not text:
            return None
        name = parse_name(text)
        keys = [name.titles + name.words]
        keys += [] if "mrs" in name.titles else [name.words]
        keys += [name.words[-1:]] if len(name.words[0]) == 1 else []
        found = next((self._by_wording[key] for key in keys if key in self._by_wording), None)
        return found or next(
            (m for w in line if (m := self._document.at.get(w)) and m.name == name and m.personal), None
        )

    @cached_property
    def _by_wording(self) -> dict[tuple[str, ...], Mention]:
        uses = Counter(mention.alias for mention in self._document.mentions if mention.personal)
        bearers = defaultdict(list)
        for mention in self._document.mentions:
            if mention.name and mention.personal and uses[mention.alias] > 1:
                bearers[mention.name.titles + mention.name.words].append(mention)
        return {wording: max(found, key=lambda m: uses[m.alias]) for wording, found in bearers.items()}
