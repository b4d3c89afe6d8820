"""What we compare with: `python -m ...baselines plain|tune|encoder CORPUS [UNIT BATCH_SIZE]`.

`plain` and `encoder` say when their models are loaded, as `spacy-power analyze` does, and end by printing the tokens
that they read. `tune` prints the unit and the batch size at which the plain parse is fastest.
"""

from __future__ import annotations

import json
import sys
from pathlib import Path
from time import process_time

_ENCODER = "FacebookAI/roberta-base"
_BATCH_SIZES = {"documents": (1, 4, 16, 64, 256), "paragraphs": (8, 32, 128)}
_TUNING_CHARS = 60_000


def plain(texts: list[str], unit: str = "documents", batch_size: str = "0") -> int:
    """Parse with spaCy, by default as it comes."""
    import spacy

    nlp = spacy.load("en_core_web_sm")
    _report("Analysing")
    return sum(len(doc) for doc in nlp.pipe(_cut(texts, unit), batch_size=int(batch_size) or None))


def tune(texts: list[str]) -> tuple[str, int]:
    """Try whole documents and paragraphs, at several batch sizes, on the start of a corpus."""
    import spacy

    nlp, sample, room = spacy.load("en_core_web_sm"), [], _TUNING_CHARS
    for text in texts:
        if room > 0:
            sample.append(text[:room])
            room -= len(text)

    def seconds(setting: tuple[str, int]) -> float:
        unit, size = setting
        start = process_time()
        list(nlp.pipe(_cut(sample, unit), batch_size=size))
        return process_time() - start

    settings = [(unit, size) for unit, sizes in _BATCH_SIZES.items() for size in sizes]
    seconds(settings[0])  # Fills the tokenizer's and the lemmatizer's caches.
    return min(settings, key=seconds)


def encoder(texts: list[str]) -> int:
    """Pass a sample through roberta-base twice, as Riveter's coreference and span models do."""
    import spacy
    import torch
    from transformers import AutoModel, AutoTokenizer

    sample = " ".join(" ".join(texts).split())
    n_tokens = len(spacy.blank("en")(sample))
    tokenizer, model = AutoTokenizer.from_pretrained(_ENCODER), AutoModel.from_pretrained(_ENCODER).eval()
    # Short windows that do not overlap and need no padding: the cheapest way to encode a text.
    windows = torch.tensor([tokenizer(sample, verbose=False)["input_ids"]]).split(256, dim=1)
    with torch.inference_mode():
        model(windows[-1])  # The weights are read from disk on first use.
        _report("Analysing")
        for window in (*windows, *windows):
            model(window)
    return n_tokens


def _cut(texts: list[str], unit: str) -> list[str]:
    """Paragraphs lose their line breaks, which the parser would take for words, as they do in `analyze`."""
    if unit == "documents":
        return texts
    return [" ".join(words) for text in texts for part in text.split("\n\n") if (words := part.split())]


def _report(line: str) -> None:
    print(line, flush=True)


if __name__ == "__main__":
    method, corpus, *setting = sys.argv[1:]
    texts = [json.loads(line)["text"] for line in Path(corpus).read_bytes().splitlines()]
    if method == "tune":
        print(*tune(texts))
    else:
        _report(f"Tokens: {encoder(texts) if method == 'encoder' else plain(texts, *setting)}")
