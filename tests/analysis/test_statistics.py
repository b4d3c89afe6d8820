import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2_contingency

from scripts.worked.simulation import SCENARIOS, simulate
from spacy_power import PowerError
from spacy_power.analysis.stats.comparisons import holm
from spacy_power.analysis.stats.estimates import difference, estimate

SCORES = st.lists(st.sampled_from([-1.0, 0.0, 1.0]), min_size=20, max_size=40).map(np.array)


@pytest.mark.slow
@pytest.mark.parametrize("name", list(SCENARIOS)[:4])
def test_intervals_cover_and_null_tests_reject_as_they_claim(name):
    found = pd.Series(simulate(SCENARIOS[name], runs=1000))
    error = 0.7  # The standard error of a share of 1,000 runs.
    assert found.filter(regex="^covers").between(93 - error, 97 + error).all(), found
    assert found.filter(regex="^rejects").between(2.5, 7).all(), found


@given(SCORES, SCORES)
def test_intervals_hold_their_estimates_and_agree_with_p(a, b):
    first, second = (estimate(scores, np.arange(len(scores)) // 2, samples=100) for scores in (a, b))
    low, high = first.interval()
    assert -1 - 1e-9 <= low <= a.mean() <= high <= 1 + 1e-9
    assert low < high
    low, high, p = difference(first, second)
    assert (p < 0.05) == (low > 0 or high < 0)
    assert difference(second, first) == pytest.approx((-high, -low, p))


def test_the_bootstrap_resamples_whole_documents():
    scores = np.repeat([1.0, -1.0] * 10, 25)
    assert estimate(scores, np.arange(500) // 25).sd == pytest.approx(20**-0.5, rel=0.1)
    assert estimate(scores, np.arange(500)).sd == pytest.approx(500**-0.5, rel=0.1)


def test_the_seed_fixes_intervals_and_leaves_scores_alone(news):
    first, other = news.scores(seed=1), news.scores(seed=2)
    assert first.equals(news.scores(seed=1))
    assert first["power"].equals(other["power"])
    assert not first["power_low"].equals(other["power_low"])
    assert news.scores("newcomers", seed=1)["power_low"][0] == first["power_low"][1]


def test_comparisons_of_groups_of_values_and_within_documents(news):
    within = news.compare("officers", "newcomers", by="outlet").set_index("outlet")
    assert within["low"]["Post"] > 0 > within["high"]["Voice"]
    assert (within["p_holm"] >= within["p"]).all()
    across = news.compare("officers", by="outlet").iloc[0]
    assert across[["entity", "a", "b"]].tolist() == ["officers", "Post", "Voice"]
    assert across["difference"] == pytest.approx(within["score_a"]["Post"] - within["score_a"]["Voice"])
    assert across["effect_size"] > 1
    per_document = news.scores(by="doc_id").pivot(index="doc_id", columns="entity", values="power")
    gaps = per_document["officers"] - per_document["newcomers"]
    paired = news.compare(paired=True).iloc[0]
    assert paired[["difference", "effect_size"]].tolist() == pytest.approx([gaps.mean(), gaps.mean() / gaps.std()])


def test_too_little_data_is_said_and_not_tested(news):
    row = news.filter("doc_id < '009'").compare().iloc[0]
    assert row[["low", "p", "p_holm"]].isna().all()
    assert "scored events in 9 documents" in row["note"]


def test_a_few_long_documents_point_to_passages(make):
    study = make({name: [("Ann Lee", "help", "Bob"), ("Bob", "meet", "Ann Lee")] * 20 for name in "ab"})
    assert "set unit to 'passage'" in study.scores("Ann Lee")["note"][0]
    assert study.scores("Ann Lee", unit="passage")["power_low"][0] > 0


def test_the_lexicon_alone_means_its_ratings_of_that_dimension(news, tmp_path):
    (lexicon := tmp_path / "mine.csv").write_text("verb,power,warmth\narrest,agent,\nhelp,,1\n")
    row = news.rescore(lexicon).sensitivity("officers", "newcomers").set_index("setting").loc["lexicon alone"]
    assert (row["difference"], row["n_a"]) == (2, len(news.sentences("officers", predicate="arrest")))


def test_holm():
    np.testing.assert_allclose(holm(pd.Series([0.04, np.nan, 0.01, 0.03])), [0.06, np.nan, 0.03, 0.06])


def test_the_z_test_is_the_textbook_one(news):
    row = news.z_tests("officers", by="outlet").iloc[0]
    counts = [[row[f"positive_{side}"], row[f"n_{side}"] - row[f"positive_{side}"]] for side in "ab"]
    assert row["p"] == pytest.approx(chi2_contingency(counts, correction=False).pvalue)
    assert row["mark"] == "*"


def test_sensitivity_finds_what_a_result_depends_on(make):
    quoted = [("Ann", "arrest", "Bob", {"in_quote": True})] * 4
    documents = {str(n): [*quoted, ("Ann", "help", "Bob"), ("Bob", "help", "Ann")] for n in range(12)}
    table = make(documents).sensitivity("Ann", "Bob").set_index("setting")
    assert table["verdict"]["as given"] == "Ann higher"
    failed = table.index[~table["survives"]].tolist()
    assert failed[:2] == ["narration only", "without the verb that helps most (arrest)"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda study: study.compare("police"), "Name something to compare"),
        (lambda study: study.compare("police", "police"), "with itself"),
        (lambda study: study.compare(["police", "mayor"]), "argument of its own"),
        (lambda study: study.compare(dimension="might"), "no dimension 'might'"),
        (lambda study: study.scores(avrage="pooled"), "Did you mean 'average'"),
        (lambda study: study.scores(samples=-1), "whole number"),
        (lambda study: study.sensitivity("police", by="date:month"), "two `values`"),
    ],
)
def test_bad_requests_are_explained(news, call, message):
    with pytest.raises(PowerError, match=message):
        call(news)
