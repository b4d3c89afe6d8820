"""The benchmark's corpora."""

from __future__ import annotations

import csv
import json
import re
from itertools import islice
from pathlib import Path

from spacy_power.assets import fetch

_EVERY_NTH_SPEECH = 8
_SHORT_TEXTS = 20_000
_SENTENCE = re.compile(r"(?<=[.?!] )[A-Z][^.?!]{20,240}[.?!]")
_SAMPLE_CHARS = 2_000


def write_corpora(data: str, folder: Path, share: float) -> dict[str, Path]:
    """Write each corpus, or a share of it, as JSON Lines, so that every method reads the same texts alike."""
    with fetch("corpora/wikinews_2019.csv", data).open(encoding="utf-8", newline="") as file:
        news = [row["text"] for row in csv.DictReader(file)]
    news = news[: max(10, round(len(news) * share))]
    speeches = [path.read_text(encoding="utf-8") for path in sorted(fetch("corpora/sotu", data).glob("*.txt"))]
    novel = _start(fetch("corpora/novels/pride_and_prejudice.txt", data).read_text(encoding="utf-8"), share)
    sentences = (sentence for text in reversed(speeches) for sentence in _SENTENCE.findall(text))
    corpora = {
        "news": news,
        "news, a tenth": news[::10],
        "speeches": [_start(text, share) for text in speeches[::_EVERY_NTH_SPEECH]],
        "novel": [novel],
        "novel, a tenth": [_start(novel, 0.1)],
        "short texts": list(islice(sentences, round(_SHORT_TEXTS * share))),
    }
    corpora["mixed"] = [*news[::6], corpora["speeches"][-1][:60_000], *corpora["novel, a tenth"]]
    corpora["sample"] = [corpora[name][0][:_SAMPLE_CHARS] for name in ("news", "speeches", "novel")]
    paths = {name: folder / f"corpus{number}.jsonl" for number, name in enumerate(corpora)}
    for name, texts in corpora.items():
        paths[name].write_text("".join(json.dumps({"text": text}) + "\n" for text in texts), encoding="utf-8")
    return paths


def _start(text: str, share: float) -> str:
    return text[: round(len(text) * share)]
