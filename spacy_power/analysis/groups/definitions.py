"""Read and check the definitions of groups."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from os import PathLike
from pathlib import Path
from typing import Any

import yaml

from spacy_power import conditions
from spacy_power.analysis.columns import VOCABULARY
from spacy_power.corpus.spreadsheets import read_sheet
from spacy_power.errors import PowerError, require

BUILT_IN: dict[str, dict[str, Any]] = {
    "pronouns": {pronoun: {"pronouns": pronoun} for pronoun in VOCABULARY["pronouns"]},
    "narrator": {"narrator": {"narrator": True}},
}
_SYNONYMS = {"name": "group", "word": "words", "phrase": "words", "phrases": "words", "regexes": "regex"}
_REMARKS = ("note", "notes", "comment", "comments", "remark", "remarks", "description")


@dataclass(frozen=True)
class Group:
    """A persona. An entity is in it if it meets every condition that is given.

    Attributes:
        name: What tables call it.
        words: Words or phrases, one of which must hold a mention's head.
        regex: Patterns to search for in whole mentions, as an alternative to `words`.
        column: A metadata column that gives such words for each document, such as the name of its subject.
        exclude: Words or phrases that keep an entity out, wherever they stand in any of its mentions.
        pronouns: Any of "she", "he" and "they", as the text uses them.
        narrator: Whether the entity must be the narrator.
        documents: A filter on the documents' columns, or their ids.
    """

    name: str
    words: tuple[str, ...] = ()
    regex: tuple[str, ...] = ()
    column: str = ""
    exclude: tuple[str, ...] = ()
    pronouns: tuple[str, ...] = ()
    narrator: bool = False
    documents: str | tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        """Return the conditions as a groups file gives them."""
        return {key: value for key, value in vars(self).items() if value and key != "name"}


GroupSource = str | PathLike[str] | Mapping[str, Any] | Sequence[Group] | None


def read_groups(source: GroupSource) -> tuple[Group, ...]:
    """Read a YAML, CSV or Excel file, a mapping like the YAML file's, or the name of a built-in grouping."""
    if isinstance(source, str | PathLike):
        source = BUILT_IN.get(str(source)) or _read_file(Path(source).expanduser())
    if isinstance(source, Mapping):
        return tuple(_group(str(name).strip(), definition) for name, definition in source.items())
    if not all(isinstance(group, Group) for group in source or ()):
        raise PowerError("Give groups as a file or as a mapping from names to words: {'police': ['police', 'cop']}.")
    return tuple(source or ())


class _Loader(yaml.BaseLoader):
    """Reads every value as text, so that `no` and `007` stay words, and refuses a repeated key."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict:
        keys = [str(key.value) for key, _ in node.value]
        if repeated := [key for key in keys if keys.count(key) > 1]:
            raise yaml.YAMLError(f"{repeated[0]!r} is given twice; join the two.")
        return super().construct_mapping(node, deep)


def _read_file(path: Path) -> Mapping[str, Any]:
    if not path.is_file():
        raise PowerError(f"There is no groups file {path}. Give a YAML or CSV file, 'pronouns' or 'narrator'.")
    if path.suffix.lower() in (".yml", ".yaml", ".json"):
        try:
            groups = yaml.load(path.read_bytes(), _Loader)
        except yaml.YAMLError as error:
            raise PowerError(f"Cannot read the groups in {path}: {error}") from None
    else:
        groups = _read_table(path)
    if not groups or not isinstance(groups, Mapping):
        raise PowerError(f"{path} defines no groups. Each needs a name and its words, as in: police: [police, cop]")
    return groups


def _read_table(path: Path) -> Mapping[str, Any]:
    groups: dict[str, dict[str, Any]] = defaultdict(dict)
    spellings: dict[str, str] = {}
    for record in read_sheet(path, "group"):
        row = {_SYNONYMS.get(key, key): value for key, value in record.items() if key not in _REMARKS}
        if not row:
            continue
        if "group" not in row:
            raise PowerError(f"In {path}, the row {record} has nothing in the column 'group'. Name its group.")
        name = row.pop("group")
        group = groups[spellings.setdefault(" ".join(name.casefold().split()).rstrip("."), name)]
        for key, value in row.items():
            if key in ("documents", "narrator", "column"):
                if group.setdefault(key, value) != value:
                    raise PowerError(f"In {path}, a group has two values of {key!r}: {group[key]!r} and {value!r}.")
            else:
                group.setdefault(key, []).extend([value] if key == "regex" else _split(value))
    return groups


def _group(name: str, definition: Any) -> Group:
    given = definition if isinstance(definition, Mapping) else {"words": definition}
    keys = [field.name for field in fields(Group)[1:]]
    try:
        values: dict[str, Any] = {}
        for key, value in given.items():
            key = require(_SYNONYMS.get(str(key).lower(), str(key).lower()), keys, "setting")
            values[key] = values[key] + _value(key, value) if key in values else _value(key, value)
        group = Group(name, **values)
        if not name or not (group.words or group.regex or group.column or group.pronouns or group.narrator):
            raise PowerError("It needs a name, and words, regex, column, pronouns or narrator.")
    except PowerError as error:
        raise PowerError(f"The group {name!r}: {error}") from None
    return group


def _value(key: str, value: Any) -> Any:
    if key == "narrator":
        return require(str(value).lower(), ("true", "yes", "false", "no"), "narrator setting") in ("true", "yes")
    if key == "column":
        return str(value)
    if key == "documents" and isinstance(value, str):
        conditions.parse(value)
        return value
    if isinstance(value, str):
        value = [value] if key == "regex" else _split(value)
    if not isinstance(value, list | tuple | set) or not all(isinstance(item, str) and item for item in value):
        raise PowerError(f"{key} must be a list of texts, not {value!r}.")
    items = tuple(sorted(value) if isinstance(value, set) else value)
    if key == "pronouns":
        return tuple(require(item.lower(), VOCABULARY["pronouns"], "pronoun") for item in items)
    for item in items:
        if key == "regex":
            try:
                re.compile(item)
            except re.error as error:
                raise PowerError(f"{item!r} is not a regular expression: {error}.") from None
        elif key != "documents" and (re.search(r"[*?|\\^\[]", item) or not re.search(r"\w", item)):
            raise PowerError(f"{item!r} is not a word or a phrase. Plurals match anyway; put patterns under 'regex'.")
    return items


def _split(text: str) -> list[str]:
    return [word.strip() for word in re.split(r"[;,\n]", text) if word.strip()]
