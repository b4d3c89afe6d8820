"""What we compare with: `python -m ...baselines plain|encoder CORPUS`.

Each says when its models are loaded, as `spacy-power analyze` does, and ends by printing the tokens that it read.
"""

from __future__ import annotations

import json
import sys
from pathlib import Path

_ENCODER = "FacebookAI/roberta-base"


def plain(texts: list[str]) -> int:
    """Parse with spaCy as it comes."""
    import spacy

    nlp = spacy.load("en_core_web_sm")
    _report("Analysing")
    return sum(len(doc) for doc in nlp.pipe(texts))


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


def _report(line: str) -> None:
    print(line, flush=True)


if __name__ == "__main__":
    method, corpus = sys.argv[1:]
    lines = Path(corpus).read_bytes().splitlines()
    run = {"plain": plain, "encoder": encoder}[method]
    _report(f"Tokens: {run([json.loads(line)['text'] for line in lines])}")
