"""Read the start of a line as a speaker's label, in each way that it could be one."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from spacy_power.layout.cleaned import Stretch

# What parts a label from its speech. "Sure" is a colon, brackets or a time; the others occur in prose as well.
Style = Literal["sure", "own line", "stop", "gap"]

_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
_DAY = r"(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6}|Today|Yesterday)"
_DATE = (
    rf"(?:\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}|\d\d?[- ]{_MONTH},?[- ]\d{{2,4}}|{_MONTH} \d\d?(?:st|nd|rd|th)?,? \d{{4}})"
)
_CLOCK = r"\d{1,3}:\d\d?(?::\d\d?)?(?:[.,:-]\d{1,3}(?!:))?(?: ?[AaPp]\.?[Mm]\b\.?)?(?:Z| UTC| GMT| [A-Z]{1,2}[SD]T\b)?"
_SECONDS = r"\d{1,5}\.\d{1,3}s?"
_UNTIL = r"(?: ?(?:-{1,2}>|[-–]) ?|[ \t]{1,4})"
_TIME = (
    rf"(?:{_DAY},? (?:at )?)?(?:(?P<date>{_DATE})(?:(?:,? {{1,2}}|T|,? at ){_CLOCK})?"
    rf"|{_CLOCK}(?:{_UNTIL}{_CLOCK}|,? {_DATE})?|{_SECONDS}{_UNTIL}{_SECONDS})"
)
STAMP = re.compile(rf"(?<!\w)(?:[\[(#<{{] ?)?{_TIME}(?!\w)(?: ?[\])#>}}])?")
_ASIDE = re.compile(r"(?<=\S) {0,2}(?:\((?!\d{3}\) \d)[^()\n]{1,100}\)|\[[^\[\]\n]{1,100}\])")
_WRAPPED_ASIDE = re.compile(r"\([^()\n]{1,60}\n[^()\n]{1,60}\)(?: \(\w+\))?:")
# Times and asides are masked with these, so that the colons and stops in them part nothing.
_T, _A = "\x00", "\x01"

_TITLE = r"(?i:mrs?|ms|mx|dr|prof|sen|rep|gov|hon|rev|st|sgt|lt|col|gen|capt|det|mme|amb|sec|adm|maj)\."
_WORD = rf"(?:{_TITLE}|[A-Z]\.(?= [A-Z][\w’'-]*[.:,{_A}{_T}\n])|(?![-–—]+ )[^\s:;,.!?\"“”()\[\]<>|{_T}{_A}]+(?:\.\w+)*)"
_LEAD = rf"[\s>*|•~–-]*+(?:Q?\d{{1,4}}[.)]?\s+(?=\S))?(?:{_T}+[\s|:~–—-]*+(?:From\s+)?)?"
_NAME = rf"(?P<name>\+\d[\d ()-]{{6,18}}\d|[A-Z][\w’'-]+, [A-Z][a-z]+(?= ?[:\n{_A}{_T}])|{_WORD}(?: {_WORD}){{0,11}}?)"
_ROLE = (
    rf"(?P<role>(?:,| --?| [–—|]) [^:.?!\n{_T}]{{2,90}}?| to [A-Z][^:.?!\n]{{1,60}}?| (?:said|says|wrote)(?: on)?)??"
)
_BESIDE = rf"(?P<beside>(?:[ \t,|·•–—-]*+[{_T}{_A}]++)*+)"
_BRACKETED = re.compile(
    rf"{_LEAD}(?P<open>\(\(|[\[<(])[@+ ]?(?P<name>[^\[\]<>():\n{_T}]{{1,40}}?) ?(?:\)\)|[\]>)])(?:[ \t]*{_T}+)?:?(?=\s)"
)
_OPENER = r"(?:I|We|It|The|Yes|No|Well|My)\b"
_ENDS: dict[Style, str] = {
    "sure": rf"(?: ?:(?=[\s{_A}]|[A-Z][a-z ])|(?<={_T})(?=\s))",
    "own line": r"[ \t]*(?=\n)",
    "stop": r"\.(?:(?: ?[–—]| ?--| -)+|(?=\s))",
    "gap": rf"(?:\t| {{2}}| [|–—-]+ |—|(?<=[A-Z\d{_A}]) (?=[A-Z][a-z’']|I )|(?<=[a-z]) (?={_OPENER}))",
}
_PLAIN = {
    style: re.compile(f"{_LEAD}{_NAME}{'' if style == 'gap' else _ROLE}{_BESIDE}{end}") for style, end in _ENDS.items()
}
_IN_LINE = re.compile(r"[.?!…\])] +(?=(?:[A-Z][\w’'-]{0,20}\.? ){0,3}[A-Z\d][\w’'-]{0,20}(?: ?\([^()\n]{1,60}\))?: )")
_TITLED = re.compile(rf"{_TITLE}|(?i:mrs?|ms|dr|senator|lord|lady|baroness|sir|dame|madam|chairman|the) ")
_SENTENCE_END = re.compile(r"(?:[.?!…:—\])]|--)[\"”’']?\s*$")

_PARTICLES = frozenset("of the for and de la van von der bin al pro tempore from".split())
_NO_NAME = frozenset("i me my we us our you your he she it they this that there what who how why is are was".split())
# The fields of forms and letters, the parts of books, and the words with which a reply may open.
_NO_SPEAKERS = frozenset(
    """abstract act address age also answers appendix article attendees author background bcc book by byline caption cc
    chapter comment conclusion cons contact correction credit date day description duration edit email example fig
    enter exeunt exit figure finally from fx image introduction item keywords letter location method methods music
    n.b name nb note notes
    p.s page part participants phone photo place pros ps re read related result results scene section see sent setting
    sfx sound source sources speakers step subject summary table tags text time tip title tl to topic transcript update
    url video volume warning monday tuesday wednesday thursday friday saturday sunday
    absolutely ah alright correct exactly good great hello hi lol no oh ok okay right so sorry sure thanks well yeah yep
    yes""".split()
)
_QUOTATION_MARKS = tuple("\"“‘'")
_LONGEST_LABEL = 200
# A line of this length may be wrapped, and the next then has a label only if it holds one of these.
_FULL_LINE = 45
_HINT = re.compile(r"[:\[<\d\t]|[A-Z](?![a-z])")
_LONGEST_LOOSE_NAME = 3


class Label(NamedTuple):
    """What may be a speaker's label.

    Attributes:
        start: Where it starts, with whatever stands before the name.
        end: Where the speech may start.
        name: Where the name is.
        wording: The name.
        style: What parts it from the speech.
        proper: Whether the name is written as names are, which "ana_r" and "Female participant" are not.
        timed: Whether a time stands beside it.
        dated: Whether a date does, as in a chat.
        dressed: Whether it has a title, a role or an aside.
        in_line: Whether it follows a sentence on the same line.
        certain: Whether nothing but a speaker is written so.
    """

    start: int
    end: int
    name: Stretch
    wording: str
    style: Style
    proper: bool
    timed: bool = False
    dated: bool = False
    dressed: bool = False
    in_line: bool = False
    certain: bool = False

    @property
    def key(self) -> str:
        """What all of one speaker's labels share. Some corpora number the turns: "A.17"."""
        return re.sub(r"\.\d+$", "", self.wording).casefold()


def ends_sentence(text: str) -> bool:
    """Whether a text ends as a sentence or an interrupted speech does."""
    return bool(_SENTENCE_END.search(text.rstrip()[-4:]))


def read_labels(text: str) -> Iterator[Label]:
    """Yield every possible label of a text, in order. A line may give several, of different styles."""
    start, is_fresh = 0, True
    for line in _WRAPPED_ASIDE.sub(lambda aside: aside[0].replace("\n", " "), text).split("\n"):
        may_have_one = is_fresh or len(line) < _FULL_LINE or _HINT.search(line, 0, _LONGEST_LABEL)
        found = list(_labels_at(line[:_LONGEST_LABEL], start, is_fresh=is_fresh)) if line and may_have_one else []
        yield from found
        for match in _IN_LINE.finditer(line) if ": " in line else ():
            inner = _labels_at(line[match.end() : match.end() + _LONGEST_LABEL], start + match.end(), is_fresh=True)
            yield from (label._replace(in_line=True) for label in inner if label.style == "sure" and label.proper)
        start += len(line) + 1
        is_fresh = len(line.strip()) < _FULL_LINE or ends_sentence(line) or any(each.style == "sure" for each in found)


def _labels_at(line: str, offset: int, *, is_fresh: bool) -> Iterator[Label]:
    """Read one line, which `is_fresh` unless it goes on with the sentence above."""
    stamps = list(STAMP.finditer(line))
    masked = STAMP.sub(lambda stamp: _T * len(stamp[0]), line) if stamps else line
    masked += "\n" * (len(line) < _LONGEST_LABEL)
    matches: list[tuple[Style, re.Match[str] | None]] = [("sure", _BRACKETED.match(masked))]
    if not matches[0][1]:
        masked = _ASIDE.sub(lambda aside: _A * len(aside[0]), masked)
        matches = [(style, pattern.match(masked)) for style, pattern in _PLAIN.items()]
    for style, match in matches:
        if not match or (proper := _is_proper(name := match["name"])) is None:
            continue
        parts = match.groupdict()
        timed = _T in match[0]
        is_question = name in ("Q", "A")
        is_closed = match[0].endswith(":") or parts.get("open") in ("((", "<")
        if parts.get("open") and not (is_closed or (parts["open"] == "[" and (timed or proper))):
            continue
        if parts.get("role") and not _is_role(parts["role"], line[match.end() :], has_colon=is_closed):
            continue
        has_speech = bool(line[match.end() :].strip())
        if not (is_fresh or timed or is_question or name.isupper() or (style == "sure" and proper and has_speech)):
            continue
        if style == "gap" and match[0][-2:-1].islower() and match[0][-1] == " " and " " not in name:
            continue  # "Then I left."
        if not (proper or timed) and (style == "stop" or line[match.end() :].lstrip().startswith(_QUOTATION_MARKS)):
            continue
        yield Label(
            offset,
            offset + min(match.end(), len(line)),
            (offset + match.start("name"), offset + match.end("name")),
            name,
            "sure" if timed or is_question else style,
            proper,
            timed,
            dated=any(stamp["date"] and stamp.start() < match.end() for stamp in stamps),
            dressed=bool(parts.get("role") or parts.get("beside") or _TITLED.match(name)),
            certain=parts.get("open") == "((" and proper,
        )
        if timed or is_question or style == "sure":
            return


def _is_proper(name: str) -> bool | None:
    """Whether a name is written as names are, or None if it can be no name at all."""
    words = name.split()
    lower = name.lower().split()
    if not any(map(str.isalpha, name)):
        return name.startswith("+") or None
    if lower[0] in _NO_SPEAKERS or (name not in ("I", "Me", "me", "You") and not _NO_NAME.isdisjoint(lower)):
        return None
    if not words[0].islower() and all(not word.islower() or word in _PARTICLES for word in words):
        return True
    return False if len(words) <= _LONGEST_LOOSE_NAME else None


def _is_role(role: str, speech: str, *, has_colon: bool) -> bool:
    """Tell "Ana Roth, CNN anchor:" from 'Ana Roth, a nurse, said: "I left."' and from the start of a sentence."""
    words = [word for word in re.findall(r"[^\W\d][\w’'&-]*", role) if word not in _PARTICLES]
    if not words or speech.lstrip().startswith(_QUOTATION_MARKS) or not _NO_NAME.isdisjoint(map(str.lower, words)):
        return False
    is_titled = 2 * sum(map(str.islower, words)) <= len(words) or "on behalf of" in role
    return is_titled or words[0] in ("said", "says", "wrote") or (has_colon and len(words) <= _LONGEST_LOOSE_NAME)
