"""What our components add to the parser's time, on a short document and on one ten times as long."""

from __future__ import annotations

import gc
import json
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from time import process_time
from typing import Any

from scripts.benchmark.markdown import table

# Other work on a machine only ever adds time, so each figure is the least of this many.
ROUNDS = 3
_CHARS = 60_000
_TARGETS = {"none": "", "fast": "≤ 20%", "transformer": "≤ 250%"}


def report(novel: Path) -> str:
    """Time the start of the novel as ten documents and as one, so that both lengths hold the same words."""
    import spacy
    from spacy.tokens import Doc

    from spacy_power.corpus.cleaning import clean

    text = clean(json.loads(novel.read_text(encoding="utf-8"))["text"]).text[:_CHARS]
    step = len(text) // 10 + 1
    nlp = spacy.load("en_core_web_sm")
    nlp(text[:500])
    short, short_parse = _timed(nlp, lambda: [text[start : start + step] for start in range(0, len(text), step)])
    long, long_parse = _timed(nlp, lambda: [text])
    rows = []
    for coref, target in _TARGETS.items():
        component = nlp.create_pipe("entity_power", config={"coref": coref})
        component(nlp(text[:500]))  # The weights are read on first use.
        once, tenfold = (_timed(partial(_score, component), partial(map, Doc.copy, docs))[1] for docs in (short, long))
        shares = f"{once / short_parse:.0%}", f"{tenfold / long_parse:.0%}"
        rows.append((f"`{coref}`", *shares, target, f"{10 * tenfold / once:.1f}"))
    lengths = f"1× ({len(long[0]) // 10:,} tokens)", f"10× ({len(long[0]):,} tokens)"
    return table(
        ("Resolver", *(f"Added to the parser's time at {length}" for length in lengths), "Target", "Time at 10× ÷ 1×"),
        rows,
    )


def _score(component: Any, doc: Any) -> Any:
    return component(doc)._.entity_power


def _timed(function: Callable[[Any], Any], make_items: Callable[[], Iterable[Any]]) -> tuple[list[Any], float]:
    seconds = []
    for _ in range(ROUNDS):
        items = list(make_items())
        gc.collect()  # Or this round pays for collecting what came before it.
        start = process_time()
        outputs = [function(item) for item in items]
        seconds.append(process_time() - start)
    return outputs, min(seconds)
