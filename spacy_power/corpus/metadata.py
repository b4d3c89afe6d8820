"""Give each metadata column one type, the same from every file format."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from typing import Any

from spacy_power.corpus import dates

_MISSING = frozenset({"na", "n/a", "#n/a", "nan", "null", "none", "-", "#div/0!", "#value!", "#ref!"})
# No leading zeros and at most 15 digits: "007" and a tweet's id are labels, which a number would change.
_NUMBER = re.compile(r"[-+]?(?:(?:0|[1-9]\d{0,14})(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d{1,2})?")
_FIGURES = re.compile(r"(?!\d+$)[-+(−]?\d[\d\s,./'-]*\)?")
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
_SPREADSHEET_DAYS = re.compile(r"[2-5]\d{4}(?:\.\d+)?")
_SECTION = re.compile(r"\d+\.\d+")
_MAX_CATEGORIES = 1000
_MAX_DECIMALS = 10_000
_LONGEST_LABEL = 1000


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


_READERS: dict[str, Callable[[str], Any]] = {"boolean": _boolean, "integer": _integer, "number": _number}


class Column:
    """Sees every value of a column, and settles on the first type that reads them all. Otherwise it is text."""

    def __init__(self, name: str, order: str | None = None) -> None:
        self.name = name
        epoch = {"epoch": dates.from_epoch} if dates.names_a_time(name) else {}
        self._readers = {**epoch, **_READERS, **dates.readers(order)}
        self._short_year: str | None = None
        self._decimals: dict[float, str] = {}
        self._sections: tuple[str, str] | None = None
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
        if len(self._spellings) < _MAX_CATEGORIES and len(text) < _LONGEST_LABEL:
            plain = " ".join(unicodedata.normalize("NFKC", text).casefold().rstrip(".").split())
            if (known := self._spellings.setdefault(plain, text)) != text:
                self._twins = self._twins or (known, text)
        if not self._readers:
            return
        self._first = self._first or text
        if "." in text:
            self._points.setdefault(bool(_THOUSANDS.fullmatch(text)), text)
        values = {}
        for kind, reader in self._readers.items():
            try:
                values[kind] = reader(text)
            except (ValueError, OverflowError):
                continue
        self._readers = {kind: self._readers[kind] for kind in values}
        if not values:
            self._misfit = text
        elif "number" in values:
            self._see_number(text, values["number"])
        elif tuple(values) == dates.ORDERS and values["day-first"] != values["month-first"]:
            self._ambiguous = self._ambiguous or text
        if values and dates.has_short_year(text):
            self._short_year = self._short_year or text

    def _see_number(self, text: str, number: float) -> None:
        """Give up on numbers if they would join two labels, such as chapters 1.1 and 1.10."""
        if number.is_integer() or not _SECTION.fullmatch(text) or len(self._decimals) > _MAX_DECIMALS:
            return
        if (other := self._decimals.setdefault(number, text)) != text:
            self._readers, self._sections = {}, (other, text)

    @property
    def _is_ambiguous(self) -> bool:
        return self._ambiguous is not None and tuple(self._readers) == dates.ORDERS

    @property
    def type(self) -> str:
        """One of "text", "boolean", "integer", "number" and "date"."""
        if self._first is None or not self._readers or self._is_ambiguous:
            return "text"
        kind = next(iter(self._readers))
        return kind if kind in _READERS else "date"

    def read(self, text: str | None) -> Any:
        """Convert a value that the column has seen."""
        if text is None or self.type == "text":
            return text
        return None if text.lower() in _MISSING else next(iter(self._readers.values()))(text)

    def doubt(self) -> str | None:
        """Say how the column may have been read otherwise than its author meant."""
        if self._is_ambiguous:
            return (
                f"Column {self.name!r} is kept as text: {self._ambiguous!r} may have the day or the month first. "
                "Pass --dates day-first or --dates month-first (dates= in Python)."
            )
        if self._sections:
            return (
                f"Column {self.name!r} is kept as text, since as numbers {' and '.join(self._sections)} would be one. "
                "If they are, write them alike."
            )
        if self.type == "date" and self._short_year:
            return (
                f"Column {self.name!r} has years of two digits, as in {self._short_year!r}. They were read as "
                f"{dates.FIRST_YEAR} to {dates.FIRST_YEAR + 99}. If that is the wrong century, write all four digits."
            )
        if self.type == "date" and "epoch" in self._readers:
            return (
                f"Column {self.name!r} was read as times since 1970, in UTC: {self._first} is {self.read(self._first)}."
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
