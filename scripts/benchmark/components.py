"""What each part of the analysis costs, and what each of the parser's speed-ups saves, in one process."""

from __future__ import annotations

import gc
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from time import process_time
from typing import Any
from unittest.mock import patch

from scripts.benchmark.markdown import table

_SETTINGS: dict[str, dict[str, Any]] = {
    '`in_context="none"`': {"power_connotation": {"in_context": "none"}},
    '`triggers="verbs"`': {"power_connotation": {"triggers": "verbs"}},
    '`coref="none"`': {"entity_power": {"coref": "none"}},
}


def report(corpus: Path, n_rounds: int) -> str:
    """Time the analysis of a corpus with one change at a time, without writing anything."""
    texts = [json.loads(line)["text"] for line in corpus.read_bytes().splitlines()]
    # Other work on a machine only ever adds time, so each figure is the least of its rounds.
    rounds = [dict(_trials(texts)) for _ in range(n_rounds)]
    default, *_ = (seconds := {name: min(each[name] for each in rounds) for name in rounds[0]}).values()
    return table(("Change", "Time ÷ the default's"), [(name, f"{t / default:.2f}") for name, t in seconds.items()][1:])


def _trials(texts: list[str]) -> Iterator[tuple[str, float]]:
    from spacy_power.run.speedups import SPEEDUPS

    yield "default", _seconds(_analysis(texts, {}))
    for name, settings in _SETTINGS.items():
        yield name, _seconds(_analysis(texts, settings))
    for name in list(SPEEDUPS):
        with patch.dict(SPEEDUPS, {name: lambda pipe: pipe}):
            yield f"Without the speed-up: {name}", _seconds(_analysis(texts, {}))


def _analysis(texts: list[str], settings: dict[str, Any]) -> Callable[[], object]:
    from spacy_power.corpus.document import Document
    from spacy_power.run.annotating import Annotator
    from spacy_power.run.pipeline import build_pipeline

    annotator = Annotator(build_pipeline(None, settings))
    return lambda: [annotator(Document("", text, {})).doc._.entity_power for text in texts]


def _seconds(function: Callable[[], object]) -> float:
    gc.collect()  # Or this trial pays for collecting what came before it.
    start = process_time()
    function()
    return process_time() - start
