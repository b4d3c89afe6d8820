"""Find the documents that are copies or near copies of earlier ones, as wire stories and reposts are."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import islice
from zlib import crc32

import numpy as np
import pandas as pd

SHINGLE_WORDS = 5
# A copy has this share of the shorter text's runs of words in common with its original, and they are alike in length.
SHARED = 0.75
_LENGTH_RATIO = 0.45
# Texts are compared if all the hashes of one band agree, which misses one in fifty of the least alike copies.
_BANDS, _BAND = 42, 3
_AT_ONCE = 20_000
_WORD = re.compile(r"\w+")


def find_originals(texts: Iterable[str]) -> np.ndarray:
    """Return for each text the position of its original, which is its own if it is no copy. Time is linear."""
    from datasketch import MinHash  # Slow to import.

    blank, signatures, sizes = MinHash(_BANDS * _BAND, hashfunc=crc32), [], []
    for text in texts:
        words = _WORD.findall(text.casefold()) or [text]
        starts = range(max(len(words) - SHINGLE_WORDS, 0) + 1)
        shingles = {" ".join(words[start : start + SHINGLE_WORDS]).encode() for start in starts}
        sketch, remaining = blank.copy(), iter(shingles)
        while batch := list(islice(remaining, _AT_ONCE)):
            sketch.update_batch(batch)
        signatures.append(sketch.hashvalues)
        sizes.append(len(shingles))
    originals = np.arange(len(sizes))
    if not sizes:
        return originals
    # The library's index takes kilobytes for each text. This keeps only the first text with each value of each band.
    hashes, lengths = np.array(signatures), np.array(sizes)
    bands = (pd.DataFrame(band, copy=False) for band in np.split(hashes, _BANDS, axis=1))
    buckets = (pd.util.hash_pandas_object(band, index=False) for band in bands)
    firsts = np.column_stack([pd.Series(originals, dtype="int32").groupby(each).transform("first") for each in buckets])
    for at in np.flatnonzero(firsts.min(axis=1) < originals):
        # Only originals are compared with, so that a chain of small changes never joins two different texts.
        others = np.unique(originals[firsts[at]])
        jaccard = (hashes[others] == hashes[at]).mean(axis=1)
        shorter, longer = np.minimum(lengths[others], lengths[at]), np.maximum(lengths[others], lengths[at])
        shared = jaccard / (1 + jaccard) * (shorter + longer)
        originals[at] = others[(shared >= SHARED * shorter) & (shorter >= _LENGTH_RATIO * longer)][0]
    return originals
