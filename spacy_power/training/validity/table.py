"""Run every test on every kind of score."""

from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from spacy_power.training.metrics.measures import Bench
from spacy_power.training.validity import items
from spacy_power.training.validity.agreement import Agreement, agreement, auc, correlation

# The score that each test judges, and by what measure.
TESTS = {
    "victims": ("power", auc),
    "standing": ("power", correlation),
    "sentences": ("agency", correlation),
    "characters": ("power", correlation),
    "power": ("power", correlation),
    "agency": ("agency", correlation),
}


class Scoring(NamedTuple):
    """A kind of score.

    Attributes:
        settings: Of `power_connotation`.
        suffix: What follows "power" and "agency" in the names of the scores to read.
        tests: Those to run.
    """

    settings: Mapping[str, Any]
    suffix: str = "_in_context"
    tests: Collection[str] = tuple(TESTS)


SCORINGS = {
    "Verb labels": Scoring({"in_context": "none", "triggers": "verbs"}, ""),
    # At about a second for each verb, the other tests would take many hours.
    'Verb labels, `mode="context"`': Scoring(
        {"in_context": "none", "mode": "context", "triggers": "verbs"}, "", ["sentences"]
    ),
    "In context": Scoring({}),
}


def run_tests(bench: Bench, scoring: Scoring, labels: Path) -> dict[str, tuple[Agreement, Agreement]]:
    """Return each test's figure for a kind of score, and for the baseline."""
    nlp = bench.pipeline(**scoring.settings)
    readers = {
        "victims": items.victims,
        "standing": items.standing,
        "sentences": items.rated_sentences,
        "characters": items.characters,
    }
    tables = {test: read(nlp, bench.data) for test, read in readers.items() if test in scoring.tests}
    if set(scoring.tests) - set(readers):
        tables |= items.labelled_events(nlp, bench.data, labels)
    return {
        test: (agreement(tables[test], score + scoring.suffix, measure), agreement(tables[test], "baseline", measure))
        for test, (score, measure) in TESTS.items()
        if test in scoring.tests
    }


def rows(bench: Bench, labels: Path) -> Iterator[list[str]]:
    """Yield the table's header, the baselines on the events of verbs, and a row for each of `SCORINGS`."""
    yield ["Score", *map(str.capitalize, TESTS)]
    yield ["---"] * (1 + len(TESTS))
    for number, (name, scoring) in enumerate(SCORINGS.items()):
        figures = run_tests(bench, scoring, labels)
        if number == 0:
            yield ["Baseline", *(str(baseline) for _, baseline in figures.values())]
        yield [name, *(str(figures[test][0]) if test in figures else "not run" for test in TESTS)]
