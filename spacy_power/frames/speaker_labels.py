"""Find the labels that say who speaks in a transcript or a play, and take them out of the parse."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median
from typing import TYPE_CHECKING, NamedTuple

from spacy_power.frames.words import words as word_set

if TYPE_CHECKING:
    from spacy_power.frames.tree import Word

_NAME_WORD = r"(?:(?:Mrs?|MRS?|Ms|MS|Dr|DR|Prof|PROF|Sen|SEN|Rep|REP|Gov|GOV|St|ST)\.|[^\W\d_][\w’'-]{0,24})"
_NAME = rf"(?P<name>{_NAME_WORD}(?: (?:[A-Z]\.(?= \w+:)|{_NAME_WORD}|\d\d?)){{0,3}}?)"
_TIME = r"[\[(]?\d\d?:\d\d(?::\d\d)?[\])]?"
_ASIDE = rf"(?: ?(?:[\[(][^\])\n]{{1,60}}[\])]|{_TIME}))?"
_LINE_START = rf"(?m)^[ \t]*(?:{_TIME} )?"
_BRACKETED = re.compile(rf"{_LINE_START}\(\({_NAME}\)\):?")
_WITH_COLON = re.compile(rf"{_LINE_START}{_NAME}{_ASIDE}:(?=\s)")
_WITH_STOP = re.compile(rf"{_LINE_START}{_NAME}{_ASIDE}(?:\.(?=\s)|[ \t\r]*$)")
# Where lines were joined, a label follows the end of a sentence.
_IN_LINE = re.compile(rf"(?<=[.?!…\])] ){_NAME}{_ASIDE}[:.](?=\s)")
_INITIALS = re.compile(r"[A-Z]{2,3}")
_TALK = word_set("i me my we us our you your thou thee thy ?")
_PARTICLES = word_set("of the de van von and")
_NO_SPEAKERS = word_set(
    "act address answers appendix article author book by caption cc chapter conclusion contact correction credit date "
    "edit email example fig figure from image introduction item letter location methods n.b nb note notes p.s page "
    "part phone photo place ps re read related results scene section see sent setting source sources step subject "
    "summary table tags time tip title to topic update video volume warning"
)
# Labels without a colon look like headings, and are told from them by recurring at most this many words apart.
_LONGEST_USUAL_TURN = 150


@dataclass(frozen=True)
class SpeakerLabel:
    """A label such as "ANA:", and the turn that follows it.

    Attributes:
        first: Position of the label's first word.
        last: Position of the last word of the turn.
        name: Position of the last word of the speaker's name. For initials it is where the name is spelt out.
    """

    first: int
    last: int
    name: int


class _Found(NamedTuple):
    """Positions of a label's words, and of those that name the speaker."""

    label: range
    name: range
    text: str


def read_speaker_labels(words: list[Word], text: str) -> list[SpeakerLabel]:
    """Return the labels in order, and make each in `words` a name that takes part in no clause."""
    found = _find(words, text)
    spelt_out = _spell_out(words, found) if found else {}
    for each in found:
        _cut_out(words, each.label)
        if each.text not in spelt_out:
            _make_name([words[i] for i in each.name])
    names = [spelt_out.get(each.text, each.name[-1]) for each in found]
    # If only the questions are labelled, what follows one is someone else's.
    one_sided = len({words[name].lower for name in names}) == 1
    return [
        SpeakerLabel(each.label[0], _turn_end(words, each.label[-1], end, one_sided), name)
        for each, end, name in zip(found, _next_labels(words, found), names, strict=True)
    ]


def _find(words: list[Word], text: str) -> list[_Found]:
    starts = [word.start for word in words]
    found = list(_matches(_BRACKETED, words, starts, text))
    with_colon = list(_matches(_WITH_COLON, words, starts, text))
    in_line = list(_matches(_IN_LINE, words, starts, text)) if with_colon or found else []
    known = {each.text for each in with_colon}
    with_colon += [f for f in in_line if words[f.label[-1]].text == ":" and (f.text in known or f.text.isupper())]
    if _is_conversation(words, sorted(found + with_colon, key=_position)):
        found += with_colon
    elif not found and (found := _in_capitals(words, list(_matches(_WITH_STOP, words, starts, text)))):
        known = {each.text for each in found}
        found += [each for each in _matches(_IN_LINE, words, starts, text) if each.text in known]
    found.sort(key=_position)
    found = sorted(found + _bare_initials(words, found), key=_position)
    return found[:1] + [each for before, each in pairwise(found) if each.label[0] > before.label[-1]]


def _next_labels(words: list[Word], found: list[_Found]) -> list[int]:
    """Return where the label after each starts, or the text ends."""
    return [*map(_position, found), len(words)][1:]


def _position(found: _Found) -> int:
    return found.label[0]


def _matches(pattern: re.Pattern[str], words: list[Word], starts: list[int], text: str) -> Iterator[_Found]:
    for match in pattern.finditer(text):
        parts = match["name"].split()
        capitalised = not parts[0].islower() and all(not part.islower() or part in _PARTICLES for part in parts)
        if capitalised and parts[0].lower() not in _NO_SPEAKERS and not re.search(r"['’][sS]\b", match["name"]):
            label, name = (
                range(bisect_left(starts, match.start(group)), bisect_left(starts, match.end(group)))
                for group in (0, "name")
            )
            if name and words[name[0]].lower not in _TALK:
                yield _Found(label, name, match["name"])


def _is_conversation(words: list[Word], found: list[_Found]) -> bool:
    """Whether two of the labels' bearers talk as people do, and either one comes back or all are in capitals."""
    talkers = {
        each.text
        for each, end in zip(found, _next_labels(words, found), strict=True)
        if any(word.lower in _TALK and word.text != "US" for word in _first_paragraph(words, each.label[-1] + 1, end))
    }
    counts = Counter(each.text for each in found)
    returning = {text for text, count in counts.items() if count > 1}
    if returning & talkers:
        return len(talkers | returning) > 1
    return len(talkers) > 1 and (all(map(str.isupper, talkers)) or found[0].label[0] == 0)


def _first_paragraph(words: list[Word], start: int, end: int) -> Iterator[Word]:
    for i in range(start, end):
        if words[i].paragraph != words[start].paragraph:
            return
        yield words[i]


def _in_capitals(words: list[Word], found: list[_Found]) -> list[_Found]:
    """Keep a play's labels, "HAMLET." or "HAMLET" on its own line, and the "Q." and "A." of a hearing."""
    found = [each for each in found if each.text.isupper() and not re.fullmatch("[IVXLC]+", each.text)]
    if not {"Q", "A"} <= {each.text for each in found}:
        found = [each for each in found if len(each.text) > 1]
    counts = Counter(each.text for each in found)
    recurring = [each for each in found if counts[each.text] > 1]
    if not _is_conversation(words, recurring):
        return []
    if median(b.label[0] - a.label[0] for a, b in pairwise(recurring)) > _LONGEST_USUAL_TURN:
        return []
    return [each for each in found if recurring[0].label[0] <= each.label[0]]


def _bare_initials(words: list[Word], found: list[_Found]) -> list[_Found]:
    """Find labels that only bold type marked: the same initials, or their name, after question upon question."""
    answers = []
    for each, end in zip(found, _next_labels(words, found), strict=True):
        start = each.label[-1] + 1 + sum(1 for _ in _first_paragraph(words, each.label[-1] + 1, end))
        if start < end:
            answers.append(start)
    counts = Counter(words[i].text for i in answers if _INITIALS.fullmatch(words[i].text))
    recurring = {text for text, count in counts.items() if count > 1}
    bare = []
    for start in answers:
        for size in (1, 2, 3):
            name = words[start : start + size]
            if (name[0].text if size == 1 else _initials(name)) in recurring:
                place = range(start, start + len(name))
                bare.append(_Found(place, place, " ".join(word.text for word in name)))
                break
    return bare


def _is_name(word: Word) -> bool:
    return word.pos == "PROPN"


def _initials(name: list[Word]) -> str:
    return "".join(word.text[0] for word in name)


def _spell_out(words: list[Word], found: list[_Found]) -> dict[str, int]:
    """Map initials to the one earlier label or name that they abbreviate: "AR" to Ana Roth, "WN" to Wikinews."""
    runs = [list(run) for is_name, run in groupby(words[: found[0].label[0]], _is_name) if is_name]
    introduced = {" ".join(word.text for word in run[-size:]): run[-size:] for run in runs for size in (2, 3)}
    labelled = {each.text: [words[i] for i in each.name] for each in reversed(found)}
    spelt_out = {}
    for short in filter(_INITIALS.fullmatch, labelled):
        abridges = re.compile("[a-z]+".join(short.lower()) + "[a-z]+")
        fitting = (
            [name for name in labelled.values() if _initials(name) == short]
            or [name for name in introduced.values() if _initials(name) == short]
            or [name for text, name in labelled.items() if text.istitle() and abridges.fullmatch(text.lower())]
        )
        if len(fitting) == 1 and fitting[0][0].i < labelled[short][0].i:
            spelt_out[short] = fitting[0][-1].i
    return spelt_out


def _turn_end(words: list[Word], label_end: int, next_label: int, one_paragraph: bool) -> int:
    if one_paragraph:
        return label_end + sum(1 for _ in _first_paragraph(words, label_end + 1, next_label))
    return next((i for i in range(label_end + 1, next_label) if words[i].in_heading), next_label) - 1


def _cut_out(words: list[Word], label: range) -> None:
    """Make each word of a label, and whatever hung on it, a root."""
    for word in (words[i] for i in label):
        above = word
        while above.head is not above:
            above = above.head
            above.left = label.stop if above.left in label and above.i >= label.stop else above.left
            above.right = label.start - 1 if above.right in label and above.i < label.start else above.right
        if word.head is not word:
            word.head.children.remove(word)
        for orphan in (word, *word.children):
            orphan.head, orphan.dep = orphan, "ROOT"
        word.children, word.left, word.right = [], word.i, word.i
        word.pos, word.tag, word.ent, word.ent_start = "X", "XX", "", -1
    for i in range(label.stop, len(words)):
        if words[i].ent_start not in label:
            break
        words[i].ent_start = label.stop


def _make_name(name: list[Word]) -> None:
    *modifiers, head = name
    for word in name:
        word.pos, word.tag, word.ent, word.ent_start, word.lemma = "PROPN", "NNP", "PERSON", name[0].i, word.lower
    for word in modifiers:
        word.head, word.dep = head, "compound"
    head.children, head.left = modifiers, name[0].i
