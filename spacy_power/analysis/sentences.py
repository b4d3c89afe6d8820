"""Read the sentences of mentions back from a stored study."""

from __future__ import annotations

import re

import numpy as np
import pandas as pd

from spacy_power.analysis.linked import LinkedStudy

_REACH = 300
_SENTENCE_END = re.compile(r"""(?<![A-Z][a-z])(?<![A-Z])(?<!Mrs)[.!?]["”’')]*\s+|\n\s*\n""")


def sentences_of(linked: LinkedStudy, mention_ids: np.ndarray) -> list[tuple[str, str, str]]:
    """Return each mention between the rest of its sentence, on one line, and cut with an ellipsis if it runs far."""
    mentions = linked.mentions.iloc[mention_ids].reset_index(drop=True)
    found = [("", "", "")] * len(mentions)
    if mentions.empty:
        return found
    bounds = ["sentence_id", "sentence_start", "sentence_end"]
    parts = zip(
        linked.stored.parts("documents", ["text"]), linked.stored.parts("events", ["doc_id", *bounds]), strict=True
    )
    for documents, events in parts:
        here = mentions[mentions["doc"].between(documents.index.start, documents.index.stop - 1)]
        here = here.assign(doc_id=linked.documents["doc_id"].to_numpy()[here["doc"]])
        keys = ["doc_id", "sentence_id"]
        here = here.join(events.drop_duplicates(keys).set_index(keys), on=keys)
        texts = documents["text"].to_dict()
        for row in here.itertuples():
            text = texts[row.doc]
            # Only a sentence with an event has its bounds stored.
            start, end = (
                _around(text, row.start_char) if pd.isna(row.sentence_end) else (row.sentence_start, row.sentence_end)
            )
            found[row.Index] = _excerpt(text, int(start), int(end), row.start_char, row.end_char)
    return found


def _around(text: str, at: int) -> tuple[int, int]:
    low, high = max(at - 2 * _REACH, 0), min(at + 2 * _REACH, len(text))
    start = max((match.end() for match in _SENTENCE_END.finditer(text, low, at)), default=low)
    ending = _SENTENCE_END.search(text, at, high)
    return start, ending.end() if ending else high


def _excerpt(text: str, start: int, end: int, at: int, until: int) -> tuple[str, str, str]:
    low, high = max(start, at - _REACH), min(end, until + _REACH)
    before, mention, after = (re.sub(r"\s+", " ", text[a:b]) for a, b in ((low, at), (at, until), (until, high)))
    before = f"… {before.partition(' ')[2]}" if low > start else before.lstrip()
    return before, mention, f"{after.rpartition(' ')[0]} …" if high < end else after.rstrip()
