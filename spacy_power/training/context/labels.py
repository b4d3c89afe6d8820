"""The project's own ratings: those kept as offsets into public texts, and those of its examples."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from spacy_power.assets import fetch
from spacy_power.corpus.cleaning import clean
from spacy_power.training.context.rated import LABEL_SCALE, Rated, Rating
from spacy_power.training.examples import read_examples

_SENTENCE_END = re.compile(r"\n\n|(?<=[a-z]{3}[.?!]) (?=\W?[A-Z])|(?<=[.?!][\"”]) (?=\W?[A-Z])")


def read_labels(*paths: Path) -> pd.DataFrame:
    """Return the rows that have labels. The others mark a wrong role, or no person."""
    return pd.concat([pd.read_csv(path, sep="\t") for path in paths], ignore_index=True).dropna()


def read_source(source: str, data: str | None) -> str:
    """Return a file of the public data or, for "file#row", the text in that row of a CSV file."""
    name, _, row = source.partition("#")
    path = fetch(name, data)
    return _texts(path)[int(row)] if row else path.read_bytes().decode("utf-8-sig")


@cache
def _texts(path: Path) -> list[str]:
    return pd.read_csv(path)["text"].tolist()


def labelled_sentences(labels: pd.DataFrame, data: str | None) -> Iterator[Rated]:
    """Yield the sentences of the labels' sources that hold one."""
    for source, rows in labels.groupby("source"):
        cleaned = clean(read_source(str(source), data))
        edges = np.array([0, *(end.end() for end in _SENTENCE_END.finditer(cleaned.text)), len(cleaned.text) + 1])
        offsets = np.searchsorted(cleaned.starts, rows[["verb_start", "start", "end"]].to_numpy())
        table = rows.assign(verb_start=offsets[:, 0], start=offsets[:, 1], end=offsets[:, 2])
        starts, ends = edges[edges.searchsorted(offsets.min(1), "right") - 1], edges[edges.searchsorted(offsets.max(1))]
        for (start, end), own in table.groupby([starts, ends]):
            places = (own[["verb_start", "start", "end"]] - start).to_numpy().tolist()
            scores = (own[["power", "agency"]] / LABEL_SCALE).to_numpy().tolist()
            yield cleaned.text[start:end].rstrip(), [Rating(*a, *b) for a, b in zip(places, scores, strict=True)]


def rated_examples(folder: Path) -> Iterator[Rated]:
    """Yield the examples that have ratings."""
    for example in read_examples(folder):
        if ratings := [
            Rating(event.place[0], *part.place, part.rating[0] / LABEL_SCALE, part.rating[1] / LABEL_SCALE)
            for event in example.events
            for part in event.parts
            if part.rating
        ]:
            yield example.text, ratings
