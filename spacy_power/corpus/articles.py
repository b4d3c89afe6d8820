"""Take the export of a news database apart: Nexis, in its present and its older form, Factiva and ProQuest."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import dateutil.parser

_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
_DATE = re.compile(rf"\b\d\d? {_MONTH},? \d{{4}}|{_MONTH} \d\d?, ?\d{{4}}|\d{{4}}-\d\d-\d\d")
_DATE_LINE = re.compile(rf"(?m)^(?:\w+day,? )?(?:{_DATE.pattern}|{_MONTH},? \d{{4}}).{{0,40}}$")
_COPYRIGHT = re.compile(
    r"(?im)^(?:copyright:? |\(c\) ?|© ?)(?:.{0,100}\d{4}|.*rights reserved).*$|^all rights reserved\W*$"
)
_BYLINE = re.compile(r"(?im)^(?:byline|authors?): *(.+)")

_NEXIS_BODY = re.compile(r"(?m)^Body$")
_NEXIS_FIELD = re.compile(r"(?im)^(?:section|length|byline|dateline|highlight): .*")
_NEXIS_TAIL = re.compile(
    r"(?m)^(?:(?:Classification|Graphic|Notes)$|Load-Date:|"
    r"(?:LOAD-DATE|LANGUAGE|GRAPHIC|PUBLICATION-TYPE|DOCUMENT-TYPE|JOURNAL-CODE|SUBJECT|URL|CORRECTION-DATE):)"
)
_FACTIVA_LENGTH = re.compile(r"(?m)^(?:WC\s+)?[\d,.]+ words$")
_FACTIVA_CODE = re.compile(r"(?m)^(?:SE|HD|BY|CR|WC|PD|ET|SN|SC|ED|PG|VOL|LA|CY|LP|TD|AN)(?:\s+|$)")
_FACTIVA_TAIL = re.compile(r"(?m)^(?:CO|IN|NS|RE|IPC|IPD|PUB|ART|RF|CT)(?:\t|$)")
_PERSON = re.compile(r"(?i:by) .+|(?:[A-Z][\w.’'-]*(?:,? | and |$)){2,4}")
_PROQUEST_TAIL = re.compile(
    r"(?m)^(?:Credit|Subject|Business indexing term|Location|People|Company / organization|Identifier / keyword|Title|"
    r"Publication title|Publication date|Publication year|ProQuest document ID|Document URL|Copyright|Database):"
)


class Article(NamedTuple):
    """An article's text, and what becomes its metadata."""

    text: str
    title: str | None
    date: str | None
    outlet: str | None
    byline: str | None


def read_articles(text: str) -> list[Article]:
    """Return the articles of an export, or none if the text is no export."""
    for sign, border, read in _DATABASES:
        if sign in text:
            plain = "\n".join(line.replace("\xa0", " ").strip() for line in text.lstrip("\ufeff").splitlines())
            first, *middle = re.split(f"(?m)^(?:{border})$", plain)
            articles = [read(chunk) for chunk in (first, *middle)]
            # What is no article may be a cover page or a summary of the search. Anywhere else it would be lost.
            if (
                middle
                and any(articles)
                and all(each or not chunk.strip() for each, chunk in zip(articles[1:-1], middle[:-1], strict=True))
            ):
                return [_tidied(article) for article in articles if article]
    return []


def _tidied(article: Article) -> Article:
    date = article.date
    if day := _DATE.search(date or ""):
        with suppress(ValueError):
            date = dateutil.parser.parse(day[0]).date().isoformat()
    byline = article.byline and re.sub(r"(?i)^by:? ", "", article.byline)
    return article._replace(text=_COPYRIGHT.sub("", article.text).strip(), date=date, byline=byline)


def _lines(text: str) -> list[str]:
    return [line for line in text.split("\n") if line]


def _before(pattern: re.Pattern[str], text: str) -> str:
    return pattern.split(text, maxsplit=1)[0]


def _first(pattern: str | re.Pattern[str], text: str) -> str | None:
    return match[match.lastindex or 0].strip() if (match := re.search(pattern, text)) else None


def _nexis(chunk: str) -> Article | None:
    """Title, outlet and date, then the fields, "Body" and the text. A cover page may come first."""
    head, *body = _NEXIS_BODY.split(chunk, maxsplit=1)
    if not body:
        return None
    dates = list(_DATE_LINE.finditer(_before(_NEXIS_FIELD, head))) or list(_DATE_LINE.finditer(head))
    above = head[: dates[-1].start()] if dates else _before(_NEXIS_FIELD, _before(_COPYRIGHT, head))
    *titles, outlet = _lines(above) or [""]
    title = " ".join(titles if len(titles) < 3 else titles[-1:])
    return Article(_before(_NEXIS_TAIL, body[0]), title, dates[-1][0] if dates else None, outlet, _first(_BYLINE, head))


def _older_nexis(chunk: str) -> Article | None:
    """Outlet, date, perhaps the edition, and title, then fields in capitals and the text."""
    chunk = _before(_NEXIS_TAIL, chunk)
    if not (fields := [field for field in _NEXIS_FIELD.finditer(chunk, 0, 3000) if field[0][:2].isupper()]):
        return None
    head, body = _COPYRIGHT.sub("", chunk[: fields[0].start()]).strip(), chunk[fields[-1].end() :]
    if chunk[: fields[-1].start()].endswith("\n\n") and "\n\n" in body.rstrip():
        body = body.partition("\n\n")[2]  # The last field may be wrapped.
    date = _DATE_LINE.search(head)
    below = head[date.end() :] if date else head.partition("\n")[2]
    title = " ".join(below.rpartition("\n\n")[2].split())
    return Article(body, title, date and date[0], head.partition("\n")[0], _first(_BYLINE, chunk[: fields[-1].end()]))


def _factiva(chunk: str) -> Article | None:
    """Perhaps a section, the title, perhaps a byline, then length, date, outlet, codes, copyright and the text."""
    if not (length := _FACTIVA_LENGTH.search(chunk)):
        return None
    above, below = chunk[: length.start()], chunk[length.end() :]
    if length[0].startswith("WC"):  # Each field has its code.
        above, below = _FACTIVA_CODE.sub("", above), _FACTIVA_CODE.sub("", _before(_FACTIVA_TAIL, below))
    lines = _lines(above)
    byline = lines.pop() if len(lines) > 1 and _PERSON.fullmatch(lines[-1]) else None
    last = _COPYRIGHT.search(below, 0, 600) or re.search(r"(?m)^English$", below[:600])
    if not last or not lines:
        return None
    date, outlet, *_ = [*(line for line in _lines(below[: last.start()]) if not re.match(r"\d\d?:\d\d", line)), "", ""]
    return Article(below[last.end() :], lines[-1], date, outlet, byline)


def _proquest(chunk: str) -> Article | None:
    """The title, then fields, one of which is the text. Where that is not supplied, the abstract is read."""
    if not re.search(r"(?m)^(?:ProQuest document ID|Publication info|Full text):", chunk):
        return None
    texts = (re.split(rf"(?im)^{field}:", chunk, maxsplit=1)[1:] for field in ("full text", "abstract"))
    bodies = (
        re.split(r"(?im)^(?:links|full text):", _before(_PROQUEST_TAIL, each[0]))[0].strip() for each in texts if each
    )
    text = next((body for body in bodies if body.rstrip(".") not in ("", "Not available", "None available")), "")
    info = _first(r"(?m)^Publication info:(.*)", chunk) or ""
    outlet = _first(r"(?m)^Publication title:([^;\n]*)", chunk) or _first(r"^[^;\[]*", info)
    opening = next((line for line in _lines(chunk) if not re.fullmatch(r"Document \d+ of \d+", line)), None)
    date = _first(r"(?m)^Publication date:(.*)", chunk) or _first(_DATE, info)
    return Article(text, _first(r"(?m)^Title:(.*)", chunk) or opening, date, outlet, _first(_BYLINE, chunk))


# What a text must hold to be looked at, the line between two articles, and the reader of one.
_DATABASES: list[tuple[str, str, Callable[[str], Article | None]]] = [
    ("End of Document", "End of Document", _nexis),
    (" DOCUMENT", r"\d+ of \d+ DOCUMENTS?", _older_nexis),
    (" words", r"(?:AN\s+)?Document [A-Za-z0-9]{20,30}", _factiva),
    ("ProQuest", "_{20,}", _proquest),
]
