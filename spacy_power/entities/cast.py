"""Read and check a cast: the people whom the user names, with their aliases, pronouns and parts."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from os import PathLike
from pathlib import Path
from typing import Any, get_args

from spacy_power.entities.mentions.members import Pronouns
from spacy_power.errors import PowerError, require
from spacy_power.files.plain_data import DATA_SUFFIXES, read_data
from spacy_power.files.user_sheets import read_sheet

MAX_NAMES = 20_000  # Members and aliases together.
FIELDS = ("aliases", "pronouns", "narrates", "documents")

CastSource = Mapping[str, Any] | Sequence[str | Mapping[str, Any]] | str | PathLike[str]

_YES, _NO = ("true", "yes"), ("false", "no", "")
_EXAMPLE = "Jo March: {aliases: [Jo, Josephine], pronouns: she}"


@dataclass(frozen=True)
class CastEntry:
    """What a cast says of one member.

    Attributes:
        narrates: Whether it is the "I" outside quotations, or a filter that says where.
        documents: A filter for the documents that it is in, or None for all.
    """

    name: str
    aliases: tuple[str, ...] = ()
    pronouns: Pronouns | None = None
    narrates: bool | str = False
    documents: str | None = None

    @property
    def filters(self) -> list[str]:
        """The filters among its fields."""
        return [text for text in (self.narrates, self.documents) if isinstance(text, str)]

    def goes_by(self, name: str) -> bool:
        """Whether this is its name or one of its aliases."""
        return plain_name(name) in map(plain_name, (self.name, *self.aliases))

    def to_dict(self) -> dict[str, Any]:
        """Return JSON-ready data, a list of which `read_cast` reads."""
        return {**asdict(self), "aliases": list(self.aliases)}


def read_cast(source: CastSource | None) -> tuple[CastEntry, ...]:
    """Read a mapping from names to fields, a list of names or of rows with a `name`, or a file of either.

    Raises:
        PowerError: If a field is unknown or wrong, or two members who can meet share an alias.
    """
    if source is None:
        return ()
    data = _read_file(Path(source).expanduser()) if isinstance(source, str | PathLike) else source
    entries = tuple(_entry(name, fields) for name, fields in _rows(data))
    if (count := sum(1 + len(entry.aliases) for entry in entries)) > MAX_NAMES:
        raise PowerError(f"The cast has {count:,} names and aliases, and {MAX_NAMES:,} is the most. Shorten it.")
    if twice := [name for name, uses in Counter(entry.name for entry in entries).items() if uses > 1]:
        raise PowerError(f"The cast lists {twice[0]!r} twice. Join the two.")
    # Members with different `documents` may never meet, which only the documents can show.
    for documents in dict.fromkeys(entry.documents for entry in entries):
        require_distinct(entry for entry in entries if entry.documents in (None, documents))
    return entries


def require_distinct(entries: Iterable[CastEntry]) -> None:
    """Raise if members of one document share an alias, or both narrate all of it."""
    bearers: dict[str, str] = {}
    narrators = []
    for entry in entries:
        for alias in (entry.name, *entry.aliases):
            if (other := bearers.setdefault(plain_name(alias), entry.name)) != entry.name:
                raise PowerError(
                    f"The cast gives the alias {alias!r} to both {other!r} and {entry.name!r}. "
                    "Take it from one of them, or give each their own `documents`."
                )
        narrators += [entry.name] * (entry.narrates is True)
    if len(narrators) > 1:
        raise PowerError(
            f"In the cast, {narrators[0]!r} and {narrators[1]!r} both narrate everything. "
            'Say where, as in narrates: "section <= 4", or give each their own `documents`.'
        )


def plain_name(name: str) -> str:
    """Return a name in the form in which two aliases count as the same."""
    return " ".join(name.casefold().replace("’", "'").split())


def _read_file(path: Path) -> Any:
    if not path.is_file():
        raise PowerError(f"There is no cast file {str(path)!r}. Give a YAML, CSV or Excel file, or a mapping.")
    return read_data(path) if path.suffix.lower() in DATA_SUFFIXES else read_sheet(path, "name")


def _rows(data: Any) -> Iterator[tuple[Any, Any]]:
    if isinstance(data, Mapping):
        yield from data.items()
    elif isinstance(data, list | tuple):
        for row in data:
            if isinstance(row, Mapping):
                yield row.get("name"), {field: value for field, value in row.items() if field != "name"}
            else:
                yield row, None
    else:
        raise PowerError(f"A cast has a line for each member, such as: {_EXAMPLE}")


def _entry(name: Any, given: Any) -> CastEntry:
    if not isinstance(name, str) or not name.strip():
        raise PowerError(f"A member of the cast has no name, but {name!r}. Write each like this: {_EXAMPLE}")
    name = " ".join(name.split())
    if given and not isinstance(given, Mapping):
        raise PowerError(f"The cast gives {name!r} the value {given!r}. Name its field, as in: {_EXAMPLE}")
    advice = f" It is given for {name!r}."
    fields = {
        require(str(field).strip().lower(), FIELDS, "cast field", advice): value
        for field, value in (given or {}).items()
        if field != "notes"  # A drafted cast has its evidence there.
    }
    entry = CastEntry(
        name,
        _aliases(name, fields.get("aliases")),
        _pronouns(name, fields.get("pronouns")),
        _narrates(fields.get("narrates")),
        str(fields.get("documents") or "").strip() or None,
    )
    if entry.filters:
        from spacy_power import conditions  # It needs pandas, which a cast without filters can do without.

        for text in entry.filters:
            conditions.parse(text)
    return entry


def _aliases(name: str, value: Any) -> tuple[str, ...]:
    listed = re.split("[;\n]" if ";" in value else "[,\n]", value) if isinstance(value, str) else value or ()
    if not isinstance(listed, list | tuple | set) or not all(isinstance(alias, str) for alias in listed):
        raise PowerError(f"The aliases of {name!r} are {value!r}. Give a list of names, such as [Jo, Josephine].")
    ordered = sorted(listed) if isinstance(listed, set) else listed
    return tuple(dict.fromkeys(" ".join(alias.split()) for alias in ordered if alias.strip()))


def _pronouns(name: str, value: Any) -> Any:
    first = str(value or "").partition("/")[0].strip().lower()  # "she/her"
    return require(first, get_args(Pronouns), "pronoun", f" It is given for {name!r}.") if first else None


def _narrates(value: Any) -> bool | str:
    text = "" if value is None else str(value).strip()
    return text.lower() in (*_YES, "1") if text.lower() in (*_YES, *_NO, "0", "1") else text
