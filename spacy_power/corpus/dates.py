"""Read dates as they are written. Converting time zones would move some documents to another day."""

from __future__ import annotations

import re
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial

import dateutil.parser

ORDERS = ("day-first", "month-first")
FIRST_YEAR = 1969  # Of the century in which a year of two digits lies, as POSIX has it.

_ZONE = r"(?: ?(?:Z|UTC?|GMT|[ECMP][SD]T|[BC]E?ST|CET))?(?: ?[+-]\d\d(?::?\d\d)?)?(?: \([a-z ]+\))?"
_CLOCK = rf"(?:(?:[ T,]+| at )(?P<clock>\d{{1,2}}:\d\d[\d:.]* ?(?:[ap]m)?){_ZONE})?"
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_WEEKDAY = r"(?:[a-z]+,? )?"
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"(?P<year>\d{{4}})[-/.](?P<month>\d{{1,2}})[-/.](?P<day>\d{{1,2}}){_CLOCK}",
        rf"(?P<first>\d{{1,2}})(?P<mark>[-/.])(?P<second>\d{{1,2}})(?P=mark)(?P<year>\d{{4}}){_CLOCK}",
        rf"(?P<first>\d{{1,2}})(?P<mark>/)(?P<second>\d{{1,2}})/(?P<year>\d\d){_CLOCK}",
        rf"(?P<first>\d\d)(?P<mark>[-.])(?P<second>\d\d)(?P=mark)(?P<year>\d\d){_CLOCK}",  # 1.2.10 is a section.
        rf"{_WEEKDAY}{_DAY}[ -]{_MONTH},?[ -]{_YEAR}{_CLOCK}",  # Mail has this form.
        rf"{_WEEKDAY}{_MONTH} {_DAY},?[ -]{_YEAR}{_CLOCK}",
        rf"{_WEEKDAY}{_MONTH} {_DAY}{_CLOCK} (?P<year>\d{{4}})",  # Twitter has this.
    )
]

_TIME_WORDS = frozenset("date time datetime timestamp ts epoch unix utc created published posted updated".split())
_EPOCH = re.compile(r"-?[1-9]\d{8,18}(?:\.\d+)?")
_PACKED_DATE = re.compile(r"(?:19|20)\d\d(?:0\d|1[0-2])[0-3]\d[0-2]\d[0-5]\d(?:[0-5]\d)?")  # 203101091200
_MAX_SECONDS = 10**10


def readers(order: str | None) -> dict[str, Callable[[str], datetime]]:
    """Return the ways to read a column of dates, best first. Dots mean day first, unless the user says otherwise."""
    day_first, month_first = partial(_date, month_first=""), partial(_date, month_first="-/")
    if order == "month-first":
        return {"month-first": partial(_date, month_first="-/."), "month-first but for dots": month_first}
    return {"day-first": day_first} if order else {"day-first": day_first, "month-first": month_first}


def _fields(text: str) -> dict[str, str]:
    text = " ".join(text.split(maxsplit=20))
    return next((match.groupdict() for form in _FORMS if (match := form.fullmatch(text))), {})


def _date(text: str, *, month_first: str) -> datetime:
    """Read a date, whose month comes first if its numbers are separated by one of the marks in `month_first`."""
    if not (fields := _fields(text)):
        raise ValueError(text)
    if "mark" in fields:
        pair = fields["first"], fields["second"]
        fields["month"], fields["day"] = pair if fields["mark"] in month_first else pair[::-1]
    month = int(fields["month"]) if fields["month"].isdigit() else _MONTHS.index(fields["month"].lower()) + 1
    year = int(fields["year"])
    if len(fields["year"]) == 2:
        year = FIRST_YEAR + (year - FIRST_YEAR) % 100
    midnight = datetime(year, month, int(fields["day"]))
    return dateutil.parser.parse(fields["clock"], default=midnight) if fields["clock"] else midnight


def has_short_year(text: str) -> bool:
    """Tell whether a text is a date that leaves out its century."""
    return len(_fields(text).get("year", "")) == 2


def names_a_time(column: str) -> bool:
    """Tell whether a column's name, such as created_utc or pubDate, says that its large numbers are times."""
    words = {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", column)}
    return bool(words & _TIME_WORDS) and not words & {"id", "by"}


def from_epoch(text: str) -> datetime:
    """Read the seconds since 1970, or their thousandths, millionths or billionths."""
    if not _EPOCH.fullmatch(text) or _PACKED_DATE.fullmatch(text):
        raise ValueError(text)
    seconds = float(text)
    while abs(seconds) >= _MAX_SECONDS:
        seconds /= 1000
    return datetime(1970, 1, 1) + timedelta(seconds=seconds)
