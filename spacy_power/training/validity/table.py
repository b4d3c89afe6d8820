"""Run every test on every kind of score."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language

from spacy_power.training.metrics.measures import Bench
from spacy_power.training.validity import items
from spacy_power.training.validity.agreement import Agreement, agreement, auc, correlation


class Scoring(NamedTuple):
    """The settings of `power_connotation`, and what follows "power" and "agency" in the names of the scores to read."""

    settings: Mapping[str, Any]
    suffix: str = "_in_context"


SCORINGS = {
    "Verb labels": Scoring({"in_context": "none"}, ""),
    'Verb labels, `mode="context"`': Scoring({"in_context": "none", "mode": "context"}, ""),
    "In context, `fast`": Scoring({}),
    "In context, `fast`, all triggers": Scoring({"triggers": "all"}),
    "In context, `transformer`, all triggers": Scoring({"in_context": "transformer", "triggers": "all"}),
}
# The score that each test judges, and by what measure.
TESTS = {
    "victims": ("power", auc),
    "sentences": ("agency", correlation),
    "characters": ("power", correlation),
    "power": ("power", correlation),
    "agency": ("agency", correlation),
}


def run_tests(
    nlp: Language, suffix: str, data: str, labels: Path, *, with_characters: bool = True
) -> dict[str, tuple[Agreement, Agreement]]:
    """Return each test's figure for a pipeline's scores, and for the baseline."""
    tables = items.labelled_events(nlp, data, labels)
    tables |= {"victims": items.victims(nlp, data), "sentences": items.rated_sentences(nlp, data)}
    if with_characters:
        tables["characters"] = items.characters(nlp, data)
    return {
        test: (agreement(tables[test], score + suffix, measure), agreement(tables[test], "baseline", measure))
        for test, (score, measure) in TESTS.items()
        if test in tables
    }


def rows(bench: Bench, labels: Path) -> Iterator[list[str]]:
    """Yield the table's header, the baselines on the events of verbs, and a row for each of `SCORINGS`."""
    yield ["Score", *map(str.capitalize, TESTS)]
    yield ["---"] * (1 + len(TESTS))
    for number, (name, (settings, suffix)) in enumerate(SCORINGS.items()):
        figures, baselines = zip(
            *run_tests(bench.pipeline(**settings), suffix, bench.data, labels).values(), strict=True
        )
        if number == 0:
            yield ["Baseline", *map(str, baselines)]
        yield [name, *map(str, figures)]
