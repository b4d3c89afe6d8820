"""Take out what stands among a text's words and is none of them: markup, note marks, cue times, line numbers."""

from __future__ import annotations

import html
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from spacy_power.layout.cleaned import Cleaned, Stretch

_GUTENBERG_START = re.compile(r"\*{3} ?START OF TH(?:E|IS)\s+PROJECT\s+GUTENBERG[^*]{0,300}\*{3}", re.IGNORECASE)
_GUTENBERG_END = re.compile(r"(?:\*{3} ?|^)END OF (?:TH(?:E|IS) )?PROJECT\s+GUTENBERG", re.IGNORECASE | re.MULTILINE)
# The credit is a short paragraph or, in a text without blank lines, one line.
_GUTENBERG_CREDIT = re.compile(
    r"\s*(?:Produced|E-?text prepared|Transcribed) by (?:(?s:.){0,400}?(?=\r?\n\s*\n)|[^\r\n]{0,400})"
)
_LINE_END = re.compile(r"\r\n?|[\x0b\x0c\x85\u2028]")
FRONT_MATTER = re.compile(r"\A\ufeff?---[ \t]*\r?\n(?P<fields>[\w-]+:(?s:.){0,5000}?)\n(?:---|\.\.\.)[ \t\r]*(?=\n|\Z)")

_CUE_TIME = r"\d\d?:\d\d?(?::\d\d?)?[.,]\d{1,3}"
# The line above a cue's times is its number or id, in which Webex names the speaker.
CUE = re.compile(
    r'(?m)^(?:(?:\d+ "(?P<voice>[^"\n]{1,60})".*|\d+ *|(?<=\n\n)\S*\d\S*)\n)?'
    rf"{_CUE_TIME}(?: *--> *|,){_CUE_TIME}.*\n?"
)
_CUE_NOTES = re.compile(r"(?m)(?:\A\ufeff?WEBVTT|(?<=\n\n)(?:NOTE|STYLE|REGION))\b.*(?:\n(?!.*-->).+)*")
_VOICE = re.compile(r"<v(?:\.[\w.-]{1,60})? +(?P<voice>[^<>\n]{1,60})>")
_CUE_STYLE = re.compile(r"\{\\[^{}\n]{1,60}\}|</?(?:v|c|font|lang)\b[^<>\n]{0,80}>|<[\d:.]{5,12}>|[♪♫]")
_SHOWN_AGAIN = re.compile(r"(?m)^(.++)(?P<again>(?:\n\1$)+)")
_BETWEEN_CUES = re.compile(r"\n\s*\n")

_INLINE_TAG = re.compile(r"</?(?:a|b|i|u|em|strong|span)(?:\s[^<>]{0,500})?>", re.IGNORECASE)
_BLOCK_TAG = re.compile(r"</?(?:p|br|div|h[1-6]|li|ul|ol|blockquote)(?:\s[^<>]{0,500})?/?>|\u2029", re.IGNORECASE)
# Forums' dumps escape some entities twice.
_ENTITY = re.compile(r"&(?:amp;)?(?P<name>[a-zA-Z]{2,8}|#\d{2,5}|#x[0-9a-fA-F]{2,4});")
_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
_ODD_SPACE = re.compile(r"[^\S\n\t ]")

_ADDRESS = r"\((?:\w+:|www\.|[/#.]|[\w/-]+\.\w)(?:[^()\n]|\([^()\n]{0,200}\)){0,1000}+\)"
_UNREAD = re.compile(
    r"\[Illustration(?:[^\[\]]|\[[^\[\]]{0,400}\]){0,600}+\]"
    rf"|!\[[^\[\]]{{0,500}}\]{_ADDRESS}"  # a picture
    r"|^\[[^\[\]\n]{1,100}\]: +https?://.*"  # a link's definition
    r"|^```\w*\n(?:(?!```).*\n){0,200}+```$"
    r"|~~(?=\w)[^~\n]{1,500}(?<=\S)~~",
    re.MULTILINE,
)
# In each of these, all but the group `words` is markup.
_ROUND_WORDS = (
    re.compile(rf"\[(?P<words>[^\[\]]{{1,500}})\]{_ADDRESS}"),
    re.compile(r"\*(?<![\w*]\*)\*{0,2}(?P<words>[^\s*](?:[^*\n]{0,300}[^\s*])?)\*{1,3}(?![\w*])"),
    re.compile(r">!(?P<words>[^\n]{1,1000}?)!<"),
)
_EMPHASIS = re.compile(r"(?<![\w@#/])_{1,2}(?=[^\s_])|(?<=[^\s_])_{1,2}(?![\w/])|(?<!\*)\*\*(?!\*)|\\(?=[][*_#>()~.-])")

_NOTE_MARK = re.compile(
    r" ?\[(?:(?:note |nb? )?\d{1,3}(?:[,–-] ?\d{1,3}){0,9}|\^[\w-]{1,20}|[a-z ]{1,20} needed|edit|[a-z ]{3,12}\?)\]"
    r"(?:(?<=\]):(?= ))??"
    r"|\[(?<=[.,;:!?\"”\]]\[)(?:[a-z]|[ivx]{1,4})\](?!\w)"
    r"|[⁰¹²³⁴-⁹†‡](?<=\S.)[⁰¹²³⁴-⁹†‡]*"
    r"|\d(?:(?<=[A-Za-z][a-z]{2}[.,]\d)|(?<=[a-z][.,][\"”]\d))\d{0,2}(?= [A-Za-z]|\n|\Z)"
)
_AGE = r"(?:(?:early|mid|late)[ -])?\d\d?(?:['’]?s| ?y/?o)?"
_GENDER = r"(?:[mfx]|nb|ftm|mtf|male|female)"
_TAG = rf"(?:{_AGE}[ ,/]{{0,2}}{_GENDER}|{_GENDER}[ ,/]{{0,2}}{_AGE})"
_AGE_AND_GENDER = re.compile(rf"(?i)[\[(] ?(?:both )?{_TAG}(?:(?:, ?| ?[/&] ?| and ){_TAG}){{0,3}} ?[\])]")
# Without brackets, "26M" may be a sum.
_BARE_AGE_AND_GENDER = re.compile(
    r"(?i)\b(?:i|me|my(?: [a-z-]{2,15}){0,2}?)(?P<tag>, (?:\d\d[mf]|[mf]\d\d),| (?:\d\d[mf]|[mf]\d\d)\b)"
)

_PAGE_MARK = re.compile(
    r"(?m)^[ \t]*+(?:\[{0,2}(?i:page) [A-Z]?\d{1,5}(?: of \d{1,5})?\]{0,2}|\((?:MORE|CONTINUED)\)"
    r"|(?:\w{1,4}[ \t]+)?CONTINUED:.{0,80}|Transcribed by https?://\S+)[ \t]*$"
)
_NUMBERED_LINE = re.compile(r"(?m)^[ \t·]*+(?:(?P<number>\d{1,5})(?![^\s·])[ \t·]*+)?(?P<rest>.*)")
_FEWEST_NUMBERED = 4
_NUMBERED_SHARE = 0.6


def without_marks(text: str) -> Cleaned:
    """Return what a reader reads of a text, line by line as it stands."""
    page = Cleaned.unchanged(text).edit((start, end, "\n\n") for start, end in gutenberg_boilerplate(text))
    page = without_cues(page.sub(_LINE_END, "\n").sub(FRONT_MATTER, ""))
    page = page.sub(_INLINE_TAG, "").sub(_BLOCK_TAG, "\n\n").sub(_ENTITY, _unescape).sub(_INVISIBLE, "")
    page = page.sub(_ODD_SPACE, " ").sub(_UNREAD, "")
    for pattern in _ROUND_WORDS:
        sides = (((m.start(), m.start("words")), (m.end("words"), m.end())) for m in pattern.finditer(page.text))
        page = page.without(side for both in sides for side in both)
    page = page.sub(_EMPHASIS, "").sub(_NOTE_MARK, "").sub(_AGE_AND_GENDER, " ").sub(_PAGE_MARK, "")
    page = page.without(match.span("tag") for match in _BARE_AGE_AND_GENDER.finditer(page.text))
    return page.without(_line_numbers(page.text))


def gutenberg_boilerplate(text: str) -> Iterator[Stretch]:
    """Yield Project Gutenberg's headers, credits and licences: what stands before, between and after its books."""
    headers = list(_GUTENBERG_START.finditer(text))
    limits = [*(header.start() for header in headers), len(text)][1:]
    footer = None if headers else _GUTENBERG_END.search(text)
    skip_from = footer.start() if footer else 0 if headers else len(text)
    for header, limit in zip(headers, limits, strict=True):
        start = (_GUTENBERG_CREDIT.match(text, header.end(), limit) or header).end()
        yield skip_from, start
        skip_from = footer.start() if (footer := _GUTENBERG_END.search(text, start, limit)) else limit
    if skip_from < len(text):
        yield skip_from, len(text)


def without_cues(page: Cleaned) -> Cleaned:
    """Turn subtitles into lines of speech, with each voice as a label. Any other text stays as it is."""
    if not CUE.search(page.text):
        return page
    page = page.sub(_CUE_NOTES, "")
    for pattern in (CUE, _VOICE):
        page = page.edit(edit for match in pattern.finditer(page.text) for edit in _as_label(match))
    is_rolling = "<c>" in page.text  # Automatic captions show each line again above the next.
    page = page.sub(_CUE_STYLE, "").sub(_BETWEEN_CUES, "\n")
    return page.without(match.span("again") for match in _SHOWN_AGAIN.finditer(page.text)) if is_rolling else page


def _as_label(match: re.Match[str]) -> list[tuple[int, int, str]]:
    if not match["voice"]:
        return [(*match.span(), "")]
    return [(match.start(), match.start("voice"), "\n(("), (match.end("voice"), match.end(), ")) ")]


def _unescape(entity: re.Match[str]) -> str:
    return html.unescape(f"&{entity['name']};").replace("\r", "\n")


def _line_numbers(text: str) -> list[Stretch]:
    """Find the numbers of a text whose lines count up, as a court's do, and the heads and feet of its pages."""
    lines = [line for line in _NUMBERED_LINE.finditer(text) if line["number"] or line["rest"]]
    numbers = [int(line["number"]) for line in lines if line["number"]]
    counting = 1 + sum(number == before + 1 for before, number in pairwise(numbers))
    if counting < max(_FEWEST_NUMBERED, _NUMBERED_SHARE * len(lines)):
        return []
    wordings = [None if line["number"] else re.sub(r"[\d\s]", "", line["rest"]) for line in lines]
    uses = Counter(wordings)
    return [
        (line.start(), line.end() if wording and len(wording) > 10 and uses[wording] > 1 else line.start("rest"))
        for line, wording in zip(lines, wordings, strict=True)
    ]
