"""Read a novel of the Project Dialogism Novel Corpus (Vishnubhotla, Hammond and Hirst 2022)."""

import csv
import re
from ast import literal_eval
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

Row = dict[str, str]

# Left out of training: LitBank evaluates on the first three novels, and PDNC on the other two.
KEPT_APART = re.compile("OliverTwist|Emma|DaisyMiller|alices_adventures|the_awakening")


class Mark(NamedTuple):
    """Characters of the text that mean one person."""

    start: int
    end: int
    person: str


class Novel:
    """The text, the characters and the quotations in a novel's folder."""

    def __init__(self, folder: Path) -> None:
        self.name = folder.name
        self.text = (folder / "novel_text.txt").read_text(encoding="utf-8")
        self.quotations = _read_rows(folder / "quotation_info.csv")
        # A name such as "_narr" is no character's.
        rows = _read_rows(folder / "character_info.csv")
        self.characters = {row["Main Name"]: row for row in rows if not row["Main Name"].startswith("_")}
        self.aliases = {name: {name, *literal_eval(row["Aliases"])} for name, row in self.characters.items()}

    @cached_property
    def _bearers(self) -> dict[str, str]:
        uses = Counter(alias for listed in self.aliases.values() for alias in set(map(plain, listed)))
        pairs = ((plain(alias), name) for name, listed in self.aliases.items() for alias in sorted(listed))
        return {alias: name for alias, name in pairs if alias and uses[alias] == 1}

    def bearer(self, alias: str) -> str | None:
        """Return the one character who has an alias."""
        return self._bearers.get(plain(alias))

    def named(self) -> Iterator[Mark]:
        """Yield each use of an alias that only one character has, in any letter case."""
        return self.uses_of(self._bearers, re.IGNORECASE)

    def uses_of(self, aliases: Iterable[str], flags: int = 0) -> Iterator[Mark]:
        """Yield each use of these aliases, the longest first where they overlap. Each must have one bearer."""
        wordings = (r"\s+".join(map(re.escape, alias.split())) for alias in sorted(aliases, key=len, reverse=True))
        for found in re.finditer(rf"\b(?:{'|'.join(wordings)})\b", self.text, flags):
            yield Mark(*found.span(), self._bearers[plain(found[0])])

    def mentioned(self, quotation: Row) -> Iterator[Mark]:
        """Yield a quotation's mentions that mean one character."""
        spans, meant = (literal_eval(quotation[column]) for column in ("mentionSpansList", "mentionEntitiesList"))
        for part_spans, part_meant in zip(spans, meant, strict=True):
            for (start, end), who in zip(part_spans, part_meant, strict=False):
                if len(who) == 1 and (person := self.bearer(who[0])):
                    yield Mark(start, end, person)


def training_novels(folder: Path) -> list[Novel]:
    """Return the novels that no evaluation uses."""
    return [Novel(path) for path in sorted(folder.iterdir()) if not KEPT_APART.search(path.name)]


def parts_of(quotation: Row) -> list[tuple[int, int]]:
    """Return the offsets of a quotation's parts."""
    return [(start, end) for start, end in literal_eval(quotation["quoteByteSpans"])]


def plain(name: str) -> str:
    """Return a name in lower case, without its article."""
    return " ".join(name.lower().split()).removeprefix("the ")


def _read_rows(path: Path) -> list[Row]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
