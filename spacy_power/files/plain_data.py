"""Read YAML and JSON files into plain data."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import yaml

from spacy_power.errors import PowerError

DATA_SUFFIXES = (".yml", ".yaml", ".json")


class _Loader(yaml.BaseLoader):
    """Reads every value as text, so that `no` and `007` stay words, and refuses a repeated key."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict:
        keys = [str(key.value) for key, _ in node.value]
        if repeated := [key for key in keys if keys.count(key) > 1]:
            raise yaml.YAMLError(f"{repeated[0]!r} is given twice; join the two.")
        return super().construct_mapping(node, deep)


def read_data(path: Path) -> Any:
    """Read a YAML or JSON file into dicts, lists and texts. A value that is left out is the empty text."""
    try:
        return yaml.load(path.read_bytes(), _Loader)
    except yaml.YAMLError as error:
        raise PowerError(f"Cannot read {path}: {error}") from None
