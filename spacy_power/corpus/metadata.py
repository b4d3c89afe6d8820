"""Give each metadata column one type, the same from every file format."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import Any

import dateutil.parser

_MISSING = frozenset({"na", "n/a", "#n/a", "nan", "null", "none", "-", "#div/0!", "#value!", "#ref!"})
_TIME = r"(?:[ T,]+\d{1,2}:\d\d[\d:.]* ?(?:[ap]m)?(?: ?(?:Z|UTC|GMT|[+-]\d\d:?\d\d))?)?"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_YEAR_FIRST = re.compile(rf"(\d{{4}})[-/.](\d{{1,2}})[-/.](\d{{1,2}})({_TIME})", re.IGNORECASE)
_YEAR_LAST = re.compile(rf"(\d{{1,2}})([-/.])(\d{{1,2}})\2(\d{{4}})({_TIME})", re.IGNORECASE)
_MONTH_NAME = re.compile(rf"(?:[a-z]+,? )?(?:{_DAY}[ -]{_MONTH}|{_MONTH} {_DAY}),?[ -]\d{{4}}{_TIME}", re.IGNORECASE)
# No leading zeros and at most 15 digits: "007" and a tweet's id are labels, which a number would change.
_NUMBER = re.compile(r"[-+]?(?:(?:0|[1-9]\d{0,14})(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d{1,2})?")
_FIGURES = re.compile(r"(?!\d+$)[-+(−]?\d[\d\s,./'-]*\)?")
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
_SPREADSHEET_DAYS = re.compile(r"[2-5]\d{4}(?:\.\d+)?")
_MAX_CATEGORIES = 1000


def _number(text: str) -> float:
    text = unicodedata.normalize("NFKC", text).replace("−", "-")
    if not _NUMBER.fullmatch(text):
        raise ValueError(text)
    return float(text)


def _integer(text: str) -> int:
    number = _number(text)
    if not number.is_integer() or abs(number) >= 1e15:
        raise ValueError(text)
    return int(number)


def _boolean(text: str) -> bool:
    return bool(("false", "true").index(text.lower()))


def _date(text: str, *, day_first: bool) -> datetime:
    """Read a date and its time of day as written. Converting zones would move some documents to another day."""
    if match := _YEAR_FIRST.fullmatch(text):
        year, month, day, clock = match.groups()
    elif match := _YEAR_LAST.fullmatch(text):
        first, mark, second, year, clock = match.groups()
        day, month = (first, second) if day_first or mark == "." else (second, first)
    elif _MONTH_NAME.fullmatch(text):
        return dateutil.parser.parse(text, ignoretz=True)
    else:
        raise ValueError(text)
    midnight = datetime(int(year), int(month), int(day))
    return dateutil.parser.parse(clock.lstrip(" T,"), default=midnight, ignoretz=True) if clock else midnight


_READERS: dict[str, Callable[[str], Any]] = {
    "boolean": _boolean,
    "integer": _integer,
    "number": _number,
    "day-first": partial(_date, day_first=True),
    "month-first": partial(_date, day_first=False),
}
_DATE_ORDERS = ("day-first", "month-first")


class Column:
    """Sees every value of a column, and settles on the first type that reads them all. Otherwise it is text."""

    def __init__(self, name: str, dates: str | None = None) -> None:
        self.name = name
        self._readers = [kind for kind in _READERS if kind not in _DATE_ORDERS or dates in (None, kind)]
        self._first: str | None = None
        self._misfit: str | None = None
        self._ambiguous: str | None = None
        self._points: dict[bool, str] = {}  # A value with a point, by whether that could separate thousands.
        self._spellings: dict[str, str] = {}
        self._twins: tuple[str, str] | None = None

    def see(self, text: str | None) -> None:
        """Rule out the types that cannot read a value."""
        if text is None or text.lower() in _MISSING:
            return
        if len(self._spellings) < _MAX_CATEGORIES:
            plain = " ".join(unicodedata.normalize("NFKC", text).casefold().rstrip(".").split())
            if (known := self._spellings.setdefault(plain, text)) != text:
                self._twins = self._twins or (known, text)
        if not self._readers:
            return
        self._first = self._first or text
        if "." in text:
            self._points.setdefault(bool(_THOUSANDS.fullmatch(text)), text)
        values = {}
        for kind in self._readers:
            try:
                values[kind] = _READERS[kind](text)
            except (ValueError, OverflowError):
                continue
        self._readers = list(values)
        if not values:
            self._misfit = text
        elif tuple(values) == _DATE_ORDERS and values["day-first"] != values["month-first"]:
            self._ambiguous = self._ambiguous or text

    @property
    def _is_ambiguous(self) -> bool:
        return self._ambiguous is not None and tuple(self._readers) == _DATE_ORDERS

    @property
    def type(self) -> str:
        """One of "text", "boolean", "integer", "number" and "date"."""
        if self._first is None or not self._readers or self._is_ambiguous:
            return "text"
        return "date" if self._readers[0] in _DATE_ORDERS else self._readers[0]

    def read(self, text: str | None) -> Any:
        """Convert a value that the column has seen."""
        if text is None or self.type == "text":
            return text
        return None if text.lower() in _MISSING else _READERS[self._readers[0]](text)

    def doubt(self) -> str | None:
        """Say how the column may have been read otherwise than its author meant."""
        if self._is_ambiguous:
            return (
                f"Column {self.name!r} is kept as text: {self._ambiguous!r} may have the day or the month first. "
                "Pass --dates day-first or --dates month-first (dates= in Python)."
            )
        if self._misfit and (self._misfit != self._first or _FIGURES.fullmatch(self._misfit)):
            return (
                f"Column {self.name!r} is kept as text because of {self._misfit[:80]!r}. "
                "If it holds numbers or dates, write them all like -1234.5 or 2024-01-31."
            )
        if self.type != "text" and list(self._points) == [True]:
            return (
                f"In column {self.name!r}, the point in {self._points[True]} was read as a decimal point. "
                "If it separates thousands, remove it."
            )
        if "date" in self.name.lower() and self._first and _SPREADSHEET_DAYS.fullmatch(self._first):
            return (
                f"Column {self.name!r} holds numbers such as {self._first}, which may be a spreadsheet's dates. "
                "To use them as dates, format the column as dates and save it again."
            )
        if self.type == "text" and self._twins and len(self._spellings) < _MAX_CATEGORIES:
            return (
                f"In column {self.name!r}, {self._twins[0][:80]!r} and {self._twins[1][:80]!r} count as two values. "
                "If they are one, spell them alike."
            )
        return None
