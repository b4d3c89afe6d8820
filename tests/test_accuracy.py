"""Floors under the figures of docs/accuracy.md, docs/validity.md and the model card, a little below each."""

from pathlib import Path

import pytest

import spacy_power
from spacy_power.connotation.head import BUNDLED, Head
from spacy_power.connotation.lexica import load_lexicon
from spacy_power.training.head.evaluate import table_fit
from spacy_power.training.metrics import measures
from spacy_power.training.validity.table import Scoring, run_tests

CASES = Path(__file__).parent.parent / "assets" / "cases.jsonl"
FLOORS = [
    ("fast", measures.roles, {"roles_f1": (87, 100)}),
    ("fast", measures.credits, {"attribution_f1": (78, 100)}),
    ("fast", measures.cases, {"cases_head": (94, 100), "cases_sap": (94, 100), "identity_cases": (94, 100)}),
    ("fast", measures.nouns, {"nouns_f1": (59, 100)}),
    ("fast", measures.happened, {"happened_f1": (80, 100)}),
    ("fast", measures.obituaries, {"subjects": (88, 100)}),
    ("fast", measures.books, {"books_names": (95, 100), "books_speakers": (84, 100), "books_others": (69, 100)}),
    ("fast", measures.coverage, {"coverage": (98, 100)}),
    ("fast", measures.gap, {"gap_f1": (73, 100), "gap_ratio": (0.97, 1.03)}),
    ("fast", measures.winobias, {"winobias_gap": (0, 3), "winobias_anti_2": (76, 100)}),
    ("fast", measures.litbank, {"litbank_conll": (68, 100)}),
    ("transformer", measures.credits, {"attribution_f1": (79, 100)}),
    ("transformer", measures.winobias, {"winobias_gap": (0, 3), "winobias_anti_2": (78, 100)}),
]


@pytest.mark.parametrize(("coref", "measure", "ranges"), FLOORS, ids=[f"{c}-{m.__name__}" for c, m, _ in FLOORS])
def test_a_figure_stays_in_its_range(data, coref, measure, ranges):
    figures = measure(measures.Bench("en_core_web_sm", coref, str(data), CASES))
    assert {name: figures[name] for name, (low, high) in ranges.items() if not low <= figures[name] <= high} == {}


def test_swapping_genders_reverses_the_gap(data):
    figures = measures.gender_swap(measures.Bench("en_core_web_sm", "fast", str(data), CASES))
    assert figures["she_less_he_swapped"] == pytest.approx(-figures["she_less_he"], abs=0.02)


@pytest.mark.parametrize(
    ("model", "floors"), [("fast", {"power": 72, "agency": 82, "sentences": 50}), ("transformer", {"sentences": 56})]
)
def test_the_scores_in_context_agree_with_readers(data, model, floors):
    bench = measures.Bench("en_core_web_sm", "fast", str(data), CASES)
    scoring = Scoring({"in_context": model, "triggers": "all"}, tests=floors)
    figures = run_tests(bench, scoring, CASES.parent / "in_context" / "dev.tsv")
    assert {test: ours.value for test, (ours, _) in figures.items() if ours.value < floors[test]} == {}


def test_the_bundled_table_fits_the_lexicon(data):
    fit = table_fit(Head.from_disk(BUNDLED), load_lexicon("sap", str(data)))
    assert min(fit["power"], fit["agency"]) >= 90


def test_the_people_of_pride_and_prejudice_are_told_apart(data):
    mentions = spacy_power.analyze(data / "corpora/novels/pride_and_prejudice.txt").mentions

    def bearer(wording):
        return mentions.loc[mentions["wording"] == wording, "entity"].mode()[0]

    assert bearer("Elizabeth") == bearer("Lizzy") == bearer("Eliza") == mentions["entity"].mode()[0]
    assert (bearer("Darcy"), bearer("Bingley")) == (bearer("Mr. Darcy"), bearer("Mr. Bingley"))
    cast = "Elizabeth,Jane,Lydia,Mr. Bennet,Mrs. Bennet,Mr. Darcy,Miss Darcy,Mr. Bingley,Miss Bingley".split(",")
    assert len(set(map(bearer, cast))) == len(cast)
