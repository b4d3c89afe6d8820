"""Floors under the figures of docs/accuracy.md, docs/validity.md and the model card, a little below each."""

from pathlib import Path

import pytest

import spacy_power
from spacy_power.connotation.head import BUNDLED, Head
from spacy_power.connotation.lexica import load_lexicon
from spacy_power.training.head.evaluate import table_fit
from spacy_power.training.metrics import measures
from spacy_power.training.validity.table import run_tests

CASES = Path(__file__).parent.parent / "assets" / "cases.jsonl"
FLOORS = {
    measures.roles: {"roles_f1": (88.5, 100)},
    measures.credits: {"attribution_f1": (79, 100)},
    measures.cases: {"cases_head": (94, 100), "cases_sap": (94, 100), "identity_cases": (94, 100)},
    measures.hard_cases: {"reported_cases": (83, 100), "sign_cases": (78, 100)},
    measures.nouns: {"nouns_f1": (59, 100)},
    measures.happened: {"happened_f1": (84, 100)},
    measures.obituaries: {"subjects": (88, 100)},
    measures.books: {"books_names": (95, 100), "books_speakers": (84, 100), "books_others": (69, 100)},
    measures.coverage: {"coverage": (98, 100)},
    measures.gap: {"gap_f1": (76, 100), "gap_ratio": (0.97, 1.03)},
    measures.winobias: {"winobias_gap": (0, 3), "winobias_anti_2": (84, 100)},
    measures.litbank: {"litbank_conll": (68, 100)},
}


@pytest.fixture
def bench(data):
    return measures.Bench("en_core_web_sm", "fast", str(data), CASES)


@pytest.mark.parametrize("measure", FLOORS, ids=lambda measure: measure.__name__)
def test_a_figure_stays_in_its_range(bench, measure):
    figures, ranges = measure(bench), FLOORS[measure]
    assert {name: figures[name] for name, (low, high) in ranges.items() if not low <= figures[name] <= high} == {}


def test_swapping_genders_reverses_the_gap(bench):
    figures = measures.gender_swap(bench)
    assert figures["she_less_he_swapped"] == pytest.approx(-figures["she_less_he"], abs=0.02)


def test_the_scores_in_context_agree_with_readers(bench):
    # On the present guide's labels, the model of 0.1.0 has 64.8 for power and 78.0 for agency.
    floors = {"power": 68, "agency": 79.5, "sentences": 60}
    figures = run_tests(bench, floors, CASES.parent / "in_context" / "dev.tsv")
    assert {test: ours.value for test, (_, _, ours) in figures.items() if ours.value < floors[test]} == {}


def test_the_bundled_table_fits_the_lexicon(data):
    fit = table_fit(Head.from_disk(BUNDLED), load_lexicon("sap", str(data)))
    assert min(fit["power"], fit["agency"]) >= 90


def test_the_people_of_pride_and_prejudice_are_told_apart(data):
    mentions = spacy_power.analyze(data / "corpora/novels/pride_and_prejudice.txt", in_context="none").mentions

    def bearer(wording):
        return mentions.loc[mentions["wording"] == wording, "entity"].mode()[0]

    assert bearer("Elizabeth") == bearer("Lizzy") == bearer("Eliza") == mentions["entity"].mode()[0]
    assert (bearer("Darcy"), bearer("Bingley")) == (bearer("Mr. Darcy"), bearer("Mr. Bingley"))
    cast = "Elizabeth,Jane,Lydia,Mr. Bennet,Mrs. Bennet,Mr. Darcy,Miss Darcy,Mr. Bingley,Miss Bingley".split(",")
    assert len(set(map(bearer, cast))) == len(cast)
