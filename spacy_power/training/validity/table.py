"""Run every test on both kinds of score."""

from collections.abc import Collection, Iterator
from pathlib import Path

from spacy_power.training.metrics.measures import Bench
from spacy_power.training.validity import items
from spacy_power.training.validity.agreement import Agreement, agreement, auc, correlation

# The score that each test judges, and by what measure.
TESTS = {
    "standing": ("power", correlation),
    "victims": ("power", auc),
    "sentences": ("agency", correlation),
    "characters": ("power", correlation),
    "power": ("power", correlation),
    "agency": ("agency", correlation),
}
_ROWS = ("Baseline", "Verb labels", "In context")
_READERS = {
    "standing": items.standing,
    "victims": items.victims,
    "sentences": items.rated_sentences,
    "characters": items.characters,
}


def run_tests(bench: Bench, tests: Collection[str], labels: Path) -> dict[str, list[Agreement]]:
    """Return each test's figures for the baseline, the verb labels and the scores in context."""
    nlp = bench.pipeline()
    tables = {test: read(nlp, bench.data) for test, read in _READERS.items() if test in tests}
    if set(tests) - set(_READERS):
        tables |= items.labelled_events(nlp, bench.data, labels)
    return {
        test: [agreement(tables[test], column, measure) for column in ("baseline", score, f"{score}_in_context")]
        for test, (score, measure) in TESTS.items()
        if test in tests
    }


def rows(bench: Bench, labels: Path) -> Iterator[list[str]]:
    """Yield the table's header and rows."""
    yield ["Score", *map(str.capitalize, TESTS)]
    yield ["---"] * (1 + len(TESTS))
    for name, *figures in zip(_ROWS, *run_tests(bench, TESTS, labels).values(), strict=True):
        yield [name, *map(str, figures)]
