"""Check the definitions of groups."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from os import PathLike
from pathlib import Path
from typing import Any

from spacy_power import conditions
from spacy_power.analysis.columns import VOCABULARY
from spacy_power.analysis.groups.patterns import compile_pattern
from spacy_power.analysis.groups.reading import SYNONYMS, read_groups_file
from spacy_power.errors import PowerError, require
from spacy_power.phrasing import clip

MAX_GROUPS = 1_000
MAX_RULES = 2_000
MAX_WORDS = 100_000
MATCHES = ("identified", "described", "mentions", "any")
BUILT_IN: dict[str, dict[str, Any]] = {
    "pronouns": {pronoun: {"pronouns": pronoun} for pronoun in VOCABULARY["pronouns"]},
    "narrator": {"narrator": {"narrator": True}},
}
_SHOWN = 80


@dataclass(frozen=True)
class Rule:
    """One way into a group. An entity must meet every condition, but `words`, `regex` and `entities` are alternatives.

    Attributes:
        words: Words or phrases, one of which must hold a mention's head.
        regex: Patterns to search for in whole mentions.
        column: A metadata column that gives such words for each document, such as the name of its subject.
        of: Whose the matching mention must be: "narrator", or the names of entities.
        exclude: Words or phrases that keep an entity out, wherever they stand in any of its mentions.
        pronouns: Any of "she", "he" and "they", as the text uses them.
        narrator: Whether the entity must be the narrator or must not, or None for either.
        documents: A filter on the documents' columns, or their ids.
        entities: The names of entities.
        match: Which matching mentions admit an entity: one of `MATCHES`.
    """

    words: tuple[str, ...] = ()
    regex: tuple[str, ...] = ()
    column: str = ""
    of: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    pronouns: tuple[str, ...] = ()
    narrator: bool | None = None
    documents: str | tuple[str, ...] = ()
    entities: tuple[str, ...] = ()
    match: str = MATCHES[0]

    @property
    def matches_mentions(self) -> bool:
        """Whether `match` has any bearing."""
        return bool(self.words or self.regex or self.column)

    def to_dict(self) -> dict[str, Any]:
        """Return the conditions as a groups file gives them."""
        return {field.name: value for field in fields(self) if (value := getattr(self, field.name)) != field.default}


@dataclass(frozen=True)
class Group:
    """A persona: its name in tables, and the rules of which any admits an entity."""

    name: str
    rules: tuple[Rule, ...]

    def to_data(self) -> dict[str, Any] | list[dict[str, Any]]:
        """Return the definition as a groups file gives it."""
        return self.rules[0].to_dict() if len(self.rules) == 1 else [rule.to_dict() for rule in self.rules]

    def with_match(self, match: str) -> Group:
        """Return the group with one `match` for all its words."""
        rules = (replace(rule, match=match) if rule.matches_mentions else rule for rule in self.rules)
        return replace(self, rules=tuple(rules))


GroupSource = str | PathLike[str] | Mapping[str, Any] | Sequence[Group] | None


def read_groups(source: GroupSource) -> tuple[Group, ...]:
    """Read a YAML, CSV or Excel file, a mapping like the YAML file's, or the name of a built-in grouping."""
    if isinstance(source, str | PathLike):
        source = BUILT_IN.get(str(source)) or read_groups_file(Path(source).expanduser())
    if not isinstance(source, Mapping):
        if not all(isinstance(group, Group) for group in source or ()):
            raise PowerError("Give groups as a file, or as a mapping from names to words: {'police': ['cop']}.")
        return tuple(source or ())
    _require_at_most(len(source), MAX_GROUPS, "groups")
    given = {name: _rules_in(definition) for name, definition in source.items()}
    rules = [rule for each in given.values() for rule in each]
    _require_at_most(len(rules), MAX_RULES, "rules in the groups")
    lists = [value for rule in rules for value in rule.values() if isinstance(value, list | tuple | set)]
    _require_at_most(sum(map(len, lists)), MAX_WORDS, "words and names in the groups")
    return tuple(_group(str(name).strip(), each) for name, each in given.items())


def _require_at_most(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise PowerError(f"There are {count:,} {what}, and the limit is {limit:,}. Use them a part at a time.")


def _rules_in(definition: Any) -> list[Mapping[str, Any]]:
    """Take a rule, a list of rules, or just words. Bare words among rules are a rule of their own."""
    if isinstance(definition, Mapping):
        return [definition]
    items = definition if isinstance(definition, list | tuple) else ()
    if not (rules := [item for item in items if isinstance(item, Mapping)]):
        return [{"words": definition}]
    words = [item for item in items if not isinstance(item, Mapping)]
    return [{"words": words}, *rules] if words else rules


def _group(name: str, rules: list[Mapping[str, Any]]) -> Group:
    try:
        if not name:
            raise PowerError("It needs a name.")
        return Group(name, tuple(map(_rule, rules)))
    except PowerError as error:
        raise PowerError(f"The group {clip(name, _SHOWN)!r}: {error}") from None


def _rule(given: Mapping[str, Any]) -> Rule:
    keys = [field.name for field in fields(Rule)]
    values: dict[str, Any] = {}
    for key, value in given.items():
        key = require(SYNONYMS.get(str(key).lower(), str(key).lower()), keys, "setting")
        value = _value(key, value)
        values[key] = values[key] + value if key in values and isinstance(value, tuple) else value
    rule = Rule(**values)
    if rule.of and not rule.matches_mentions:
        raise PowerError("`of` says whose the matching mentions are, so it needs words or a regex.")
    if not (rule.matches_mentions or rule.entities or rule.pronouns or rule.narrator is not None):
        raise PowerError("It needs a name, and words, regex, column, entities, pronouns or narrator.")
    return rule


def _value(key: str, value: Any) -> Any:
    if key == "narrator":
        return require(str(value).lower(), ("true", "yes", "false", "no"), "narrator setting") in ("true", "yes")
    if key == "match":
        return require(str(value).strip().lower(), MATCHES, "match")
    if key == "column":
        return str(value)
    if key == "documents" and isinstance(value, str):
        conditions.parse(value)
        return value
    items = _items(key, value)
    if key == "pronouns":
        return tuple(require(item.lower(), VOCABULARY["pronouns"], "pronoun") for item in items)
    for item in items:
        if key == "regex":
            compile_pattern(item)
        elif key in ("words", "exclude"):
            _check_word(item)
    return items


def _items(key: str, value: Any) -> tuple[str, ...]:
    if isinstance(value, str) and key == "regex":
        value = [value]
    elif isinstance(value, str):
        # A name may hold a comma: "Martin Luther King, Jr."
        value = [
            item.strip()
            for item in re.split(r"[;\n]" if key in ("entities", "of") else r"[;,\n]", value)
            if item.strip()
        ]
    if not isinstance(value, list | tuple | set) or not all(isinstance(item, str) and item for item in value):
        raise PowerError(f"{key} must be a list of texts, not {clip(repr(value), _SHOWN)}.")
    return tuple(sorted(value) if isinstance(value, set) else value)


def _check_word(word: str) -> None:
    shown = repr(clip(word, _SHOWN))
    if ";" in word:
        raise PowerError(f"{shown} is read as one phrase. In a list, put commas between the words: [migrant, refugee].")
    if re.search(r"[*?|\\^\[]", word) or not re.search(r"\w", word):
        raise PowerError(f"{shown} is not a word or a phrase. Plurals match anyway; put patterns under 'regex'.")
