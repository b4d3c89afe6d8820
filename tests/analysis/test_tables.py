import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_power import PowerError

CLAUSES = st.tuples(
    st.sampled_from(["Ann", "Ann Lee", "she", "she|Ann", "police", "<b>"]),
    st.sampled_from(["arrest", "fear", "meet", "run"]),
    st.sampled_from(["Bob", "migrants", None]),
)


@settings(max_examples=8)
@given(st.lists(st.lists(CLAUSES, max_size=5), min_size=1, max_size=3))
def test_every_score_is_the_mean_of_its_events(make, documents):
    study = make({str(number): clauses for number, clauses in enumerate(documents)})
    scores = study.scores().set_index("entity").sort_index()
    events = study.events.groupby("entity")
    assert scores.index.is_unique
    np.testing.assert_allclose(scores[["power", "agency"]], events[["power", "agency"]].mean())
    assert scores["n_events"].tolist() == events.size().tolist()


def test_a_score_and_what_stands_beside_it(make):
    study = make(
        {
            "a": [
                ("Ann", "arrest", "Bob"),
                ("Ann", "help", "Bob"),
                ("Ann", "meet", "Bob", {"counterpart_kind": "thing"}),
            ],
            "b": [("Bob", "arrest", "Ann"), ("Ann", "run", None)],
        }
    )
    ann = study.scores("Ann").iloc[0]
    assert ann[["power", "power_by_document", "power_between_people"]].tolist() == pytest.approx([1 / 4, -1 / 6, 1 / 3])
    assert ann[["agency", "agent_share", "power_baseline", "power_positive_rate"]].tolist() == [0.75, 0.8, 0, 0.5]
    assert ann[["n_power_positive", "n_power_neutral", "n_power_negative", "n_documents"]].tolist() == [2, 1, 1, 2]
    assert pd.isna(ann["rank"])
    assert "too little data" in ann["note"]
    assert study.scores("Ann", average="documents")["power"][0] == pytest.approx(-1 / 6)
    assert study.scores("Ann", min_mentions_per_document=3)["power"][0] == pytest.approx(2 / 3)
    assert study.scores(min_events=5)["entity"].tolist() == study.scores(min_mentions=5)["entity"].tolist() == ["Ann"]


def test_only_entities_with_enough_data_are_ranked(make):
    documents = {
        str(number): [("police", "arrest", "migrants"), ("police", "meet", "migrants")] for number in range(10)
    }
    table = make({**documents, "x": [("Ann", "arrest", "Bob")]}).scores()
    assert table["entity"].tolist() == ["police", "migrants", "Ann", "Bob"]
    assert table["rank"].dropna().tolist() == [1, 2]


@pytest.mark.parametrize(
    ("by", "columns", "rows"),
    [
        ("outlet", ["outlet"], 2),
        ("date:month", ["month"], 3),
        (["outlet", "date:year"], ["outlet", "year"], 2),
        ("in_quote", ["in_quote"], 2),
        ("page count", ["page count"], 30),
        ("kind", ["by_kind"], 1),
    ],
)
def test_a_breakdown_loses_no_event(news, by, columns, rows):
    table = news.scores("newcomers", by=by)
    assert (list(table)[1 : 1 + len(columns)], len(table)) == (columns, rows)
    assert table["n_events"].sum() == news.scores("newcomers")["n_events"][0]


def test_text_cannot_be_split_by_period(news):
    with pytest.raises(PowerError, match="not read as dates"):
        news.scores(by="outlet:month")


@pytest.mark.parametrize("average", ["pooled", "documents"])
def test_verbs_add_up_to_the_score(news, average):
    contributions = news.verbs(average=average).groupby("entity", sort=False)["contribution"].sum()
    np.testing.assert_allclose(contributions, news.scores(average=average)["power"])


def test_pairs_mirror_each_other_and_obey_filters(news):
    pairs = news.pairs("entities").set_index(["entity", "other"])
    assert pairs["power"]["mayor", "migrants"] == -pairs["power"]["migrants", "mayor"] == 1
    assert news.filter("role == 'agent'").pairs()["power"].tolist() == [1, 1]


def test_an_arc_follows_the_text_and_resamples_passages(make):
    arc = make({"book": [("Ann", "fear", "Bob")] * 50 + [("Ann", "help", "Bob")] * 50}).arcs("Ann", segments=2)
    assert arc[["segment", "power", "power_unit"]].values.tolist() == [[1, -1, "passage"], [2, 1, "passage"]]
    assert -1 < arc["power_high"][0] < arc["power_low"][1] < 1


def test_coverage_explains_each_unscored_event(make):
    clauses = [("Ann", "help", "Bob"), ("Ann", "run", None), ("Ann", "help", "Bob", {"negated": True})]
    study = make({"d": [*clauses, ("Bob", "shout", "Ann", {"second": "target"}), ("Ann", "glorp", "Bob")]})
    assert study.coverage("Ann")[["n_events", "n_scored", "n_trained"]].values.tolist() == [[5, 1, 1]]
    reasons = study.unscored("Ann").set_index("predicate")["reason"].to_dict()
    assert reasons == {"run": "no theme", "help": "negated", "shout": "target", "glorp": "verb has no score"}
