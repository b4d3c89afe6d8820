"""Compress the page's data, and find how much of it fits."""

from __future__ import annotations

import gzip
import json
from base64 import b64encode
from collections.abc import Callable
from typing import Any

import pandas as pd

_DECIMALS = 6
_LEAST_SHARE = 1e-6
_AIM = 0.95  # Sizes are not quite proportional to shares, so a second try aims a little below the limit.


def pack(data: dict[str, Any]) -> str:
    """Write data as gzipped JSON in base64. A DataFrame becomes a list for each column, which compresses best."""
    text = json.dumps(data, default=_plain, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return b64encode(gzip.compress(text.encode(errors="replace"), compresslevel=6, mtime=0)).decode()


def fit(build: Callable[[float], dict[str, Any]], limit: float) -> str:
    """Pack what `build` makes of the largest share of its budget that stays within `limit` bytes."""
    share = 1.0
    while len(packed := pack(build(share))) > limit and share > _LEAST_SHARE:
        share *= _AIM * max(limit, 0) / len(packed)
    return packed


def _plain(value: pd.DataFrame | pd.Series) -> Any:
    if isinstance(value, pd.DataFrame):
        return dict(value.items())
    return json.loads(value.to_json(orient="values", double_precision=_DECIMALS))
