"""Divide what follows each speaker's label into speech and action."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from spacy_power.layout.cleaned import Stretch
from spacy_power.layout.labels import STAMP, Label, ends_sentence
from spacy_power.layout.speakers import SCENE, TALK, TRANSITION

_BRACKETS = re.compile(r"\(\([^()]{1,200}\)\)|\([^()]{1,600}\)|\[[^\[\]]{1,1500}\]")
_NOT_SPOKEN = re.compile(
    "|".join(
        [
            TRANSITION.pattern.removeprefix("(?m)"),
            r"(?<=[\w,]\n)[ \t]*+\([^()]{1,80}\)(?=[ \t]*\n\s*+[a-z])",  # "(beat)", in the middle of a sentence
            r"^[%@][A-Za-z][\w ]{0,20}(?::\t.*(?:\n\t.*)*|$)",  # the tiers and headers of CHAT
            r"^[ \t]*+(?:\d{1,4}[A-Z]?\.?|(?:\*\*\*|-!-|-->|<--) .*|(?:\d+\. )?(?:S?FX|SOUND|MUSIC):.*)[ \t]*$",
            r"(?i:[\[(]{1,2}(?:inaudible|unintelligible|indistinct|crosstalk|laugh|pause|sic|edited|read by)"
            r"[^()\[\]\n]{0,60}[\])]{1,2})|\([\d.]{1,5}\)|\[/+\]|\||\b\d{3,8}_\d{3,8}\b|&[=+-]\w+",
            r"<(?:Media omitted|attached: [^<>\n]{1,100}|This message was edited)>",
            r"\b(?:image|video|audio|sticker|GIF) omitted$|(?:This message was deleted|You deleted this message)\.?$",
        ]
    ),
    re.MULTILINE,
)
_STAGE_DIRECTION = re.compile(r"(?m)^[ \t]*+(?:\[?(?:Enter|Re-enter|Exit|Exeunt)\b(?! the\b).*|\[[^\]\n]*$)")
_LINE = re.compile(r"(?m)^(?P<indent>[ \t]*+)(?P<words>.+)")
_BLANK_LINE = re.compile(r"\n[ \t]*\n")
_SPEECH = re.compile(r"\b(?:I|[Mm][ey]|[Yy]our?|[Tt]h(?:ou|ee|y))\b")
# If fewer of a play's unlabelled paragraphs than this share say "I" or "you", they are all action.
_SPOKEN_SHARE = 0.25
# A last turn that is so much longer than any other is a conversation's end and the prose that follows it.
_TIMES_LONGER, _LONG = 3, 2000


class Part(NamedTuple):
    """A stretch that follows a label, whose number it has."""

    kind: Literal["turn", "action"]
    start: int
    end: int
    label: int


def blank_unspoken(text: str, labels: list[Label]) -> tuple[str, list[Label]]:
    """Put spaces in the place of a transcript's times, notes and repeated labels, and return the labels that stay."""
    start = labels[0].start
    is_chat = labels[0].dated and labels[0].name[0] > start + 5
    stamps = [stamp for stamp in STAMP.finditer(text, start) if _stands_apart(stamp)]
    stretches = [stamp.span() for stamp in stamps] + [match.span() for match in _NOT_SPOKEN.finditer(text)]
    if is_chat:  # A dated line without a speaker is the service's own: "Ana added Ben".
        labelled = {label.start for label in labels}
        lines = (line for line in _LINE.finditer(text) if line.start() not in labelled)
        stretches += [line.span() for line in lines if (stamp := STAMP.match(line[0])) and stamp["date"]]
    text = _blanked(text, stretches)
    # Captions repeat the label in the middle of a sentence, and so does a screenplay on a new page.
    repeated = {
        label
        for before, label in pairwise(labels)
        if before.key == label.key and not label.dated and _is_cut_short(text, before, label)
    }
    return _blanked(text, [label[:2] for label in repeated]), [label for label in labels if label not in repeated]


def _stands_apart(stamp: re.Match[str]) -> bool:
    """Tell a time stamp from the time in "we met at 9:30"."""
    before = stamp.string[max(0, stamp.start() - 20) : stamp.start()].rstrip(" ")[-1:]
    after = stamp.string[stamp.end() : stamp.end() + 20].lstrip(" ")[:1]
    return stamp[0][0] in "[(#<{" or (before in "\n\t:|" and not (after.islower() or after in tuple(".,?")))


def _is_cut_short(text: str, before: Label, label: Label) -> bool:
    speech = text[before.end : label.start].strip()
    return bool(speech) and not ends_sentence(speech) and not text[label.end : label.end + 80].lstrip()[:1].isupper()


def _blanked(text: str, stretches: list[Stretch]) -> str:
    characters = list(text)
    for start, end in stretches:
        characters[start:end] = re.sub(".", " ", text[start:end])
    return "".join(characters)


def find_parts(text: str, labels: list[Label], headings: list[Stretch]) -> Iterator[Part]:
    """Yield the speech and the action of a conversation, in order. A heading ends a turn."""
    stops = sorted([*(label.start for label in labels), *(start for start, _ in headings), len(text)])
    spans = [(label.end, stops[bisect_left(stops, label.end)]) for label in labels]
    scene = SCENE.search(text)
    margin = len(scene["margin"].expandtabs()) if scene else None
    firsts = [_end_of_first_paragraph(text, *span, margin) for span in spans]
    rests = [text[first:end] for first, (_, end) in zip(firsts, spans, strict=True) if text[first:end].strip()]
    cues = sum(each.wording.isupper() and each.style != "sure" and text.startswith("\n", each.end) for each in labels)
    has_action = bool(scene) or (
        2 * cues > len(labels) and sum(bool(_SPEECH.search(rest)) for rest in rests) < _SPOKEN_SHARE * len(rests)
    )
    # If only the questions are labelled, what follows one is someone else's.
    asks = sum(text[start:first].rstrip().endswith("?") for (start, _), first in zip(spans, firsts, strict=True))
    one_sided = len({label.key for label in labels}) == 1 and not labels[0].timed and 2 * asks >= len(labels)
    *lengths, last = (end - start for start, end in spans)
    runs_out = len(lengths) > 2 and last > max(_LONG, _TIMES_LONGER * max(lengths))
    for number, ((start, end), first) in enumerate(zip(spans, firsts, strict=True)):
        is_cut = has_action or one_sided or (runs_out and number == len(lengths))
        yield from _without_directions(text, start, first if is_cut else end, number)
        if has_action:
            yield Part("action", first, end, number)


def _end_of_first_paragraph(text: str, start: int, end: int, margin: int | None) -> int:
    """Return where the speech that follows a label ends, if all that is set otherwise is action.

    Args:
        text: The text.
        start: Where the label ends.
        end: Where the next label or heading starts.
        margin: In a screenplay, where its action starts. There, action may follow with no blank line.
    """
    stretch = _BRACKETS.sub(lambda aside: re.sub(r"\S", "\x00", aside[0]), text[start:end])
    lines = [line for line in _LINE.finditer(stretch) if line["words"].strip("\x00 \t")]
    for above, line in pairwise(lines):
        indent, usual = (len(each["indent"].expandtabs()) for each in (line, lines[0]))
        gap = stretch[above.end() : line.start()]
        is_over = ends_sentence(above["words"]) or line["words"][0].isupper()
        if margin is not None and indent < usual - 2:
            return start + above.end()
        goes_on = margin is not None and ("\x00" in gap or indent == usual > margin + 2)
        if _BLANK_LINE.search(gap) and is_over and not goes_on:
            return start + above.end()
        is_flat = margin is not None and usual <= margin and end - start < _LONG and not _BLANK_LINE.search(stretch)
        if is_flat and ends_sentence(above["words"]) and not TALK.search(stretch, line.start()):
            return start + above.end()
    return end


def _without_directions(text: str, start: int, end: int, label: int) -> Iterator[Part]:
    """Part a speech at its stage directions: whatever is bracketed between two sentences, and lines such as "Exit"."""
    asides = [aside.span() for aside in _BRACKETS.finditer(text, start, end) if _is_direction(aside, start)]
    for first, last in sorted(asides + [line.span() for line in _STAGE_DIRECTION.finditer(text, start, end)]):
        if first >= start:
            yield Part("turn", start, first, label)
            yield Part("action", first, last, label)
            start = last
    yield Part("turn", start, end, label)


def _is_direction(aside: re.Match[str], speech_start: int) -> bool:
    """Tell "(He locks the door.)" from "[My manager] fired me" and from "(I hated her.)"."""
    before = aside.string[max(speech_start, aside.start() - 80) : aside.start()]
    after = aside.string[aside.end() : min(aside.endpos, aside.end() + 80)].lstrip(" .")
    between_sentences = (not before.strip() or ends_sentence(before)) and not after[:1].islower()
    return between_sentences and not _SPEECH.search(aside[0])
