"""Read YAML and JSON into plain data, within the limits."""

from __future__ import annotations

import json
import re
from collections import Counter
from pathlib import Path
from typing import Any

import yaml

from spacy_power.errors import PowerError
from spacy_power.files.cells import storable
from spacy_power.files.limits import MAX_DEPTH, MAX_SETTINGS_CHARS, too_deep
from spacy_power.files.options import typed_by_hand
from spacy_power.files.text import read_text, suffix

DATA_SUFFIXES = (".yml", ".yaml", ".json")
_ONLY_WORDS = re.compile(r"[\w\s'’.-]+")


def read_data(path: Path) -> Any:
    """Read a YAML or JSON file into dicts, lists and texts, so that `no` and `007` stay words.

    A value that is left out is the empty text. A repeated key is refused.
    """
    with typed_by_hand() as options:
        text = read_text(path, options, MAX_SETTINGS_CHARS + 1)
    if len(text) > MAX_SETTINGS_CHARS:
        raise _too_large(path)
    try:
        if suffix(path) == ".json":
            return _as_texts(parse_json(text, path, parse_int=str, parse_float=str, object_pairs_hook=_unique))
        _check_yaml(text, path)
        return yaml.load(text, _Loader)
    except yaml.YAMLError as error:
        if "nesting depth" in str(error):  # libyaml looks ahead, and may meet its own limit before ours.
            raise too_deep(path) from None
        raise PowerError(f"Cannot read {path}: {str(error).replace('<unicode string>', path.name)}") from None


def parse_json(text: str, path: Path, first_line: int = 1, **hooks: Any) -> Any:
    """Parse one JSON value, which starts on `first_line` of a file."""
    try:
        value = json.loads(text.rstrip(), strict=False, **hooks)
    except RecursionError:
        raise too_deep(path) from None
    except ValueError as error:
        line = first_line + getattr(error, "lineno", 1) - 1
        raise PowerError(
            f"{path}, line {line}, is not JSON ({getattr(error, 'msg', error)}). "
            "Check its commas, brackets and quotation marks, and that the file is whole."
        ) from None
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        nests = [each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list)]
        if not nests:
            return value
        level = [inner for nest in nests for inner in nest]
    raise too_deep(path)


def _as_texts(value: Any) -> Any:
    if isinstance(value, dict):
        return {storable(name): _as_texts(each) for name, each in value.items()}
    if isinstance(value, list):
        return list(map(_as_texts, value))
    return storable(value) if isinstance(value, str) else "" if value is None else json.dumps(value)


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if repeated := [name for name, count in Counter(name for name, _ in pairs).items() if count > 1]:
        raise yaml.YAMLError(f"{repeated[0]!r} is given twice; join the two.")
    return dict(pairs)


class _Loader(yaml.CBaseLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict:
        _unique([(name.value, None) for name, _ in node.value if isinstance(name, yaml.ScalarNode)])
        return super().construct_mapping(node, deep)


def _check_yaml(text: str, path: Path) -> None:
    """Measure the data as its aliases would spell it out, without building it."""
    size = deepest = 0
    opened: list[tuple[str | None, int]] = []  # The anchor of each open list or mapping, and the size before it.
    anchored: dict[str | None, tuple[int, int]] = {}  # The size of each anchor's data, and at most its depth.
    for event in yaml.parse(text, _Loader):
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, size))
            size, deepest = size + 1, max(deepest, len(opened))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            anchored[anchor] = size - before, deepest - len(opened)
        elif isinstance(event, yaml.AliasEvent):
            length, depth = anchored.get(event.anchor, (0, 0))
            size, deepest = size + length, max(deepest, len(opened) + depth)
        elif isinstance(event, yaml.ScalarEvent):
            _require_dashes(event, path)
            anchored[event.anchor] = len(event.value) + 1, 0
            size += len(event.value) + 1
        if deepest > MAX_DEPTH:
            raise too_deep(path)
        if size > MAX_SETTINGS_CHARS:
            raise _too_large(path)


def _require_dashes(event: Any, path: Path) -> None:
    """YAML joins words on lines of their own into one phrase, where their author meant a list."""
    if not event.style and event.end_mark.line > event.start_mark.line and _ONLY_WORDS.fullmatch(event.value):
        raise PowerError(
            f"{path}, line {event.start_mark.line + 1}: several lines would be read as the one phrase "
            f"{event.value[:80]!r}. For a list, start each line with a dash and a space."
        )


def _too_large(path: Path) -> PowerError:
    return PowerError(
        f"{path} has more than {MAX_SETTINGS_CHARS:,} characters, counting what its aliases (*name) stand for, "
        "which is the limit. Shorten it, or give a table."
    )
