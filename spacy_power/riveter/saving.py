"""The JSON file that `Riveter.save` writes."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from spacy_power.errors import PowerError
from spacy_power.files.writing import whole_file

DEFAULT_NAME = "riveter.json"
_FORMAT = "spacy_power.riveter/1"


def write(data: Mapping[str, Any], filename: str | Path | None) -> None:
    """Replace the file in one step. Under the default name, only a file that this function wrote is replaced."""
    path = Path(DEFAULT_NAME if filename is None else filename).expanduser().resolve()
    if filename is None and path.exists() and _FORMAT.encode() not in path.read_bytes()[:100]:
        raise PowerError(f"{path} exists and was not written by `save`. Give another filename.")
    with whole_file(path) as draft:
        draft.write_text(json.dumps({"format": _FORMAT, **data}, default=_plain), encoding="utf-8")


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else str(value)


def read(path: Path, keys: Sequence[str]) -> dict[str, Any]:
    """Read a saved file, which must have these keys."""
    if not path.is_file():
        raise PowerError(f"There is no file {path}. Without a filename, `save` writes {DEFAULT_NAME}.")
    content = path.read_bytes()
    if content.startswith(b"\x80"):
        raise PowerError(f"{path} is a pickle, which could run code and is never opened. Run `train` again.")
    try:
        data = json.loads(content)
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict) or data.get("format") != _FORMAT or not set(keys) <= set(data):
        raise PowerError(f"{path} was not saved by this version of the class. Run `train` and `save` again.")
    return {**data, "text_ids": list(map(_hashable, data["text_ids"]))}


def _hashable(text_id: Any) -> Any:
    """An id cannot be a list, so JSON's list was a tuple."""
    return tuple(map(_hashable, text_id)) if isinstance(text_id, list) else text_id
