"""Measure the head on real text: how often context changes a label."""

import random
from collections.abc import Iterable, Sequence
from typing import Any

from spacy.tokens import Span

from spacy_power.connotation.encoders import Encoders
from spacy_power.connotation.head import Head
from spacy_power.connotation.live import LiveHead
from spacy_power.connotation.scores import UNSCORED, Use
from spacy_power.pipeline.loading import load_parser
from spacy_power.training.head.evaluate import disagreement


def uses_with_theme(texts: Iterable[str], model: str = "en_core_web_sm") -> list[Use]:
    """Return the frames that have a theme, copulas and "have" aside."""
    nlp = load_parser(model)
    nlp.add_pipe("power_connotation", config={"triggers": "verbs"})
    return [
        Use(frame.predicate, _words(frame.agents), _words(frame.themes), frame.verb.sent.text)
        for doc in nlp.pipe(texts, batch_size=4)
        for frame in doc._.power_frames
        if frame.themes and frame.predicate not in UNSCORED
    ]


def context_departures(head: Head, encoders: Encoders, uses: Sequence[Use], n_uses: int = 100) -> dict[str, Any]:
    """Return the percentage of a sample of uses that context mode scores differently from the table."""
    covered = [use for use in uses if head.look_up(use.predicate).source]
    sample = random.Random(0).sample(covered, min(n_uses, len(covered)))
    table = [head.look_up(use.predicate) for use in sample]
    return {"frames": len(sample), **disagreement(table, LiveHead(head, encoders).score_uses(sample), head.dimensions)}


def _words(spans: Sequence[Span]) -> str | None:
    return " and ".join(span.text for span in spans) or None
