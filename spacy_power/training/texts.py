"""The unlabelled text that teachers label for the small models. None of it is used to evaluate anything."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from spacy_power.assets import fetch
from spacy_power.corpus.cleaning import clean
from spacy_power.training.pdnc import training_novels

# The most characters to take from each text of a folder.
_FOLDERS = {"plots": 10**6, "narratives": 10**6, "novels": 400_000, "sotu": 16_000}
_OF_A_NOVEL = 250_000
_STRETCH = 8_000
# The gender swap is measured on it.
_KEPT_APART = {"corpora/novels/pride_and_prejudice.txt"}


def read_source(source: str, data: str | None) -> str:
    """Return a file of the public data or, for "file#row", the text in that row of a CSV file."""
    name, _, row = source.partition("#")
    path = fetch(name, data)
    return pd.read_csv(path)["text"][int(row)] if row else path.read_bytes().decode("utf-8-sig")


def unlabelled_texts(assets: Path, data: str | None) -> Iterator[str]:
    """Yield stretches of news, speeches, film plots, memoirs and novels."""
    left_out = _KEPT_APART | set(pd.read_csv(assets / "in_context" / "dev.tsv", sep="\t")["source"])
    news = pd.read_csv(fetch(name := "corpora/wikinews_2019.csv", data))
    for row, article in enumerate(news.itertuples()):
        if f"{name}#{row}" not in left_out:
            yield f"{article.title}\n\n{article.text}"
    sources = {f"pdnc/train/{each.name}/novel_text.txt": _OF_A_NOVEL for each in training_novels(fetch("pdnc/train", data))}
    for folder, most in _FOLDERS.items():
        sources |= {f"corpora/{folder}/{path.name}": most for path in sorted(fetch(f"corpora/{folder}", data).iterdir())}
    for source, most in sources.items():
        if source not in left_out:
            text = clean(read_source(source, data)).text
            stretches = re.findall(rf"(?s).{{1,{_STRETCH}}}(?:\n\n|[.?!] |\Z)", text)
            yield from random.Random(0).sample(stretches, min(len(stretches), most // _STRETCH))
