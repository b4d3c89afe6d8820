"""Decide which of a text's possible labels are speakers', by the way that they come back, and who each speaker is."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from itertools import pairwise
from statistics import median

from spacy_power.layout.cleaned import Stretch
from spacy_power.layout.labels import STAMP, Label, Style, ends_sentence, read_labels

SCENE = re.compile(r"(?m)^(?P<margin>[ \t]*+(?:\w{1,4}\.?[ \t]+)?)(?:INT|EXT|I/E|INTERIOR|EXTERIOR)\b[./:\s-].{1,120}$")
TRANSITION = re.compile(r"(?m)^[ \t]*+(?:[A-Z ]{1,20} TO:|(?:FADE|CUT|DISSOLVE) [A-Z ]{2,20}[.:]?)[ \t]*$")
TALK = re.compile(r"\b(?:I|i|[Mm][ey]|[Ww]e|us|[Oo]ur|[Yy]our?|[Tt]h(?:ou|ee|y)|ME|MY|WE|YOU)\b|\?")
_PROSE_LINE = re.compile(r"(?:\A|[.?!\"”’] *\n|\n\n)\s*+(?=\S)")
_BELOW_A_NAME = re.compile(rf"[ \t]*\n[ \t]*(?:\([A-Z][^()\n]{{1,80}}\)|{STAMP.pattern})")
_INITIALS = re.compile(r"[A-Z]{2,3}")
_FULL_NAME = re.compile(r"\b[A-Z][a-z]+(?: [A-Z][a-z]+){1,3}")
_OFFICE_HOLDER = re.compile(r"\s{0,3}\((?P<name>(?:[A-Z][\w’'-]*[a-z]\.?\s+){1,3}[A-Z][\w’'-]+)\)")
_EXAMINER = re.compile(r"(?m)^[ \t]*+(?:[A-Z -]{0,30} )?(?i:by) (?P<name>(?:M[RrSs]{1,2}|DR)\.? [A-Z][\w ’'-]{1,30}):")
_WITNESS = re.compile(
    r"(?m)^[ \t]*+(?P<name>[A-Z][A-Z.’'-]+(?: [A-Z.’'-]+){1,3})[,\n][^.?:]{0,200}?\b(?i:sworn|affirmed)\b"
)

# So much of a speech is read to see whether it is one.
_OPENING = 400
# Of labels that could be prose, this share is followed by talk, and they are usually at most so many characters apart.
_TALKING_SHARE = 0.25
_USUAL_TURN, _USUAL_SPEECH = 1000, 6000
# If they are plain capitalised words, they also open this share of the paragraphs among which they stand.
_OPENING_SHARE = {"own line": 0.1, "stop": 0.3, "gap": 0.3}
_FEWEST_CHANGES = 3
# Any labels that are usually further apart than this are a book's stray lines.
_LONGEST_SPEECH = 15_000


def find_labels(text: str) -> list[Label]:
    """Return the labels of a text's speakers, in order, or none if it is no conversation."""
    taken = {match.start() for pattern in (SCENE, TRANSITION) for match in pattern.finditer(text)}
    possible = [label for label in read_labels(text) if label.start not in taken]
    if not any(label.wording == "Q" for label in possible):  # An outline has its "A." too.
        possible = [label for label in possible if label.wording != "A" or text[label.end - 1] == ":"]
    by_style: dict[Style, list[Label]] = defaultdict(list)
    for label in possible:
        by_style[label.style].append(label)
    is_screenplay = bool(SCENE.search(text))
    judged = [
        _sure(text, labels) if style == "sure" else _doubtful(text, labels, is_screenplay=is_screenplay)
        for style, labels in by_style.items()
    ]
    found = max(judged, key=len, default=[])
    if found and not (is_screenplay and found[0].style == "own line"):
        found = _apart(sorted(found + _in_other_styles(found, possible), key=lambda label: label.start))
    return found


def _apart(labels: list[Label]) -> list[Label]:
    kept: list[Label] = []
    for label in labels:
        if not kept or label.start >= kept[-1].end:
            kept.append(label)
    return kept


def _speeches(text: str, labels: list[Label]) -> list[str]:
    """Return how each label's speech opens."""
    ends = [*(label.start for label in labels), len(text)][1:]
    return [text[label.end : min(end, label.end + _OPENING)].strip() for label, end in zip(labels, ends, strict=True)]


def _sure(text: str, labels: list[Label]) -> list[Label]:
    """Keep labels with a colon, brackets or a time, if their bearers talk as people do."""
    labels = _apart(labels)
    uses = Counter(label.key for label in labels)
    if all(label.in_line for label in labels):
        return []
    labels = [label for label in labels if uses[label.key] > 1 or _may_speak_once(label)]
    regular = [label for label in labels if uses[label.key] > 1]
    # One who speaks once is written as the others are.
    if regular and all(label.timed for label in regular):
        labels = [label for label in labels if label.timed or uses[label.key] > 1]
    elif regular and all(label.wording.isupper() and label.wording[3:] for label in regular):
        labels = [label for label in labels if any(word.isupper() for word in label.wording.split()) or label.dressed]
    openings = [speech.partition("\n\n")[0] for speech in _speeches(text, labels)]
    talkers = {label.key for label, words in zip(labels, openings, strict=True) if TALK.search(words)}
    tellers = {label.key for label, words in zip(labels, openings, strict=True) if _is_sentence(words)}
    returning = {key for key in talkers | tellers if uses[key] > 1}
    people = talkers | returning
    if returning & talkers:
        is_alone = all(label.timed or label.wording in ("Q", "Question") for label in regular)
        is_talk = len(returning) > 1 or (
            any(each.proper or each.timed for each in regular) and (is_alone or len(people) > 1)
        )
    elif len(returning) > 1 and _share_of_paragraphs(text, labels) > 1 / 2:
        is_talk = True
    elif talkers and all(label.timed for label in labels):
        is_talk = len(uses) > 1 and (len(talkers) > 1 or not text[: labels[0].start].strip())
    else:
        stand_out = all(label.wording.isupper() for label in labels if label.key in talkers)
        is_talk = len(talkers) > 1 and (stand_out or not text[: labels[0].start].strip())
    is_talk = is_talk and median(b.start - a.start for a, b in pairwise([*labels, labels[-1]])) <= _LONGEST_SPEECH
    return labels if is_talk else [label for label in labels if label.certain]


def _may_speak_once(label: Label) -> bool:
    is_long = len(label.wording.split()) > 4 and not label.dressed
    return label.dated or (label.proper and not is_long and (label.wording.isupper() or not label.in_line))


def _is_sentence(text: str) -> bool:
    return len(text.split(maxsplit=3)) > 3 and (ends_sentence(text) or len(text) > _OPENING / 2)


def _doubtful(text: str, labels: list[Label], *, is_screenplay: bool) -> list[Label]:
    """Keep labels that could be headings or the first words of sentences, if a few keep coming back before talk."""
    style = labels[0].style
    has_numerals = any(label.wording == "II" for label in labels)
    numeral = re.compile("[IVXLC]+|[A-Z]" if style == "stop" or has_numerals else "[IVXLC]{2,}")
    labels = [label for label in labels if not numeral.fullmatch(label.wording)]
    if style == "own line":
        labels = [
            label._replace(dressed=label.dressed or bool(_BELOW_A_NAME.match(text, label.end))) for label in labels
        ]
    uses = Counter(label.key for label in labels)
    if is_screenplay and style == "own line":
        return _cues(text, labels, uses)
    labels = [label for label in labels if label.proper or (uses[label.key] > 1 and " " not in label.wording)]
    regular = _above_speech(text, [label for label in labels if uses[label.key] > 1 or label.dressed])
    if sum(a.key != b.key for a, b in pairwise(regular)) < _FEWEST_CHANGES:
        return _short_exchange(text, labels)
    talking = [label for label, speech in zip(regular, _speeches(text, regular), strict=True) if TALK.search(speech)]
    stand_out = 2 * sum(label.dressed or label.wording.isupper() for label in regular) > len(regular)
    longest = _USUAL_SPEECH if 2 * sum(label.dressed for label in regular) > len(regular) else _USUAL_TURN
    if (
        len({label.key for label in talking}) < 2
        or not any(uses[label.key] > 1 for label in talking)
        or len(talking) < _TALKING_SHARE * len(regular)
        or median(b.start - a.start for a, b in pairwise(regular)) > longest
        or _share_of_paragraphs(text, regular) < _OPENING_SHARE[style] / (3 if stand_out else 1)
    ):
        return []
    in_capitals = all(label.wording.isupper() for label in regular if uses[label.key] > 1)
    known = set(regular)
    once = [
        label
        for label, speech in zip(labels, _speeches(text, labels), strict=True)
        if label.start > regular[0].start
        and (label.wording.isupper() if in_capitals else " " in label.wording and TALK.search(speech))
    ]
    return _above_speech(text, sorted(known.union(once)))


def _short_exchange(text: str, labels: list[Label]) -> list[Label]:
    """Nobody need come back in a text that is nothing but names that stand out, and talk."""
    labels = [label for label in labels if label.dressed or (label.wording.isupper() and " " not in label.wording)]
    is_talk = len({label.key for label in labels}) > 1 and all(map(TALK.search, _speeches(text, labels)))
    is_all = is_talk and not text[: labels[0].start].strip() and _share_of_paragraphs(text, labels) >= 1 / 2
    return labels if is_all else []


def _cues(text: str, labels: list[Label], uses: Counter[str]) -> list[Label]:
    """Tell a screenplay's cues from its other lines in capitals, such as shots, by where they stand."""
    labels = [label for label in labels if label.wording.replace("Mc", "").isupper() and len(label.wording.split()) < 5]
    places = {label: _place(text, label) for label in labels}
    usual = Counter(places[label] for label in labels if uses[label.key] > 1) or Counter(places.values())
    if not usual:
        return []
    [((is_indented, is_close), _)] = usual.most_common(1)
    fitting = {label for label in labels if places[label][0] >= is_indented and places[label][1] >= is_close}
    regular = Counter(label.key for label in fitting)  # The end of a page may part one of their cues from its speech.
    labels = [
        label for label in labels if label in fitting or (regular[label.key] > 1 and places[label][0] >= is_indented)
    ]
    return [
        label
        for label, speech in zip(labels, _speeches(text, labels), strict=True)
        if is_indented or is_close or uses[label.key] > 1 or label.dressed or TALK.search(speech.partition("\n\n")[0])
        if speech and (is_indented or not speech[0].islower())
    ]


def _place(text: str, label: Label) -> tuple[bool, bool]:
    """Whether a cue stands to the right of the line below it, and whether no blank line parts the two."""
    gap = re.match(r"\s*", text[label.end : label.end + _OPENING])
    *blank, indent = gap[0].split("\n") if gap else [""]
    return len(text[label.start : label.name[0]].expandtabs()) > len(indent.expandtabs()), len(blank) < 2


def _above_speech(text: str, labels: list[Label]) -> list[Label]:
    """Of two labels with nothing between them, the second is a short speech, or the first is a heading."""
    uses = Counter(label.key for label in labels)
    kept: list[Label] = []
    for label in labels:
        if kept and not text[kept[-1].end : label.start].strip():
            kept[-1] = max(label, kept[-1], key=lambda each: (each.proper, uses[each.key]))
        else:
            kept.append(label)
    return kept


def _share_of_paragraphs(text: str, labels: list[Label]) -> float:
    start = labels[0].start
    return (len(labels) - 1) / max(1, len(_PROSE_LINE.findall(text[start : labels[-1].start])) - 1)


def _in_other_styles(found: list[Label], possible: list[Label]) -> list[Label]:
    """Return the labels that are set otherwise than the rest: a judge's "THE COURT:", or initials that were bold."""
    known = {label.key for label in found if len(label.key) > 1}
    others = [label for label in possible if label.style != found[0].style]
    uses = Counter(label.key for label in others)
    initials = {label.wording for label in others if uses[label.key] > 1 and _INITIALS.fullmatch(label.wording)}
    return [
        label
        for label in others
        if label.key in known
        or (label.style == "sure" and label.wording.isupper() and not label.in_line)
        or (label.style == "gap" and not found[0].timed and initials & {label.wording, _initials(label.wording)})
    ]


def _initials(name: str) -> str:
    return "".join(word[0] for word in name.split())


def find_names(text: str, labels: list[Label]) -> list[Stretch]:
    """Return where each label's speaker is named.

    That is the label itself, but for initials, an office whose holder is given, and the "Q" and "A" of a court.
    """
    first = {label.wording: label.name for label in reversed(labels)}
    introduced = {m[0]: m.span() for m in reversed(list(_FULL_NAME.finditer(text, 0, labels[0].start + _OPENING)))}
    meant = {short: name for short in first if (name := _spelt_out(short, first, introduced))}
    changes = sorted(
        [(match.start(), ("Q",), match.span("name")) for match in _EXAMINER.finditer(text)]
        + [(match.start(), ("A", "THE WITNESS"), match.span("name")) for match in _WITNESS.finditer(text)],
        reverse=True,
    )
    if "Q" not in first:
        changes = []
    elif "A" in first and "THE WITNESS" in first:
        meant["A"] = first["THE WITNESS"]
    names = []
    for label in labels:
        while changes and changes[-1][0] < label.start:
            _, wordings, name = changes.pop()
            meant |= dict.fromkeys(wordings, name)
        is_office = label.wording.startswith(("The ", "Madam ")) or label.wording.endswith(" Speaker")
        if is_office and (holder := _OFFICE_HOLDER.match(text, label.name[1])):
            meant[label.wording] = holder.span("name")
        start = label.name[0]
        names.append(meant.get(label.wording, (start, start + len(re.sub(r"\.\d+$", "", label.wording)))))
    return names


def _spelt_out(short: str, labelled: dict[str, Stretch], introduced: dict[str, Stretch]) -> Stretch | None:
    """Return the one earlier label or name that initials abbreviate: Ana Roth for "AR", Wikinews for "WN"."""
    if not _INITIALS.fullmatch(short):
        return None
    at = labelled[short][0]
    abridges = re.compile("[a-z]+".join(short.lower()) + "[a-z]+")
    endings = ((" ".join(name.split()[-len(short) :]), end) for name, (_, end) in introduced.items() if end < at)
    fitting = (
        {name: place for name, place in labelled.items() if _initials(name) == short}
        or {name: (end - len(name), end) for name, end in endings if _initials(name) == short}
        or {name: place for name, place in labelled.items() if name.istitle() and abridges.fullmatch(name.lower())}
    )
    return next(iter(fitting.values())) if len(fitting) == 1 else None
